//! Whether the GPU can take the device code that the program has registered.

use warploom_api::*;
use warploom_fatbin::{self as fatbin, Kind};

/// The runtime needs context ids, which came with this version.
const OLDEST_DRIVER: u32 = 12_000;

/// Versions are in CUDA's form, as in `12080`, and compute capabilities in PTX's, as in `80`.
#[derive(Clone, Copy)]
struct Gpu {
    driver: u32,
    capability: u32,
}

/// Says why not, in words that can follow "because".
pub fn check(driver: &DriverTable) -> Result<(), String> {
    let gpu = describe(driver).map_err(|error| format!("NVIDIA's driver answers {error}"))?;
    if gpu.driver < OLDEST_DRIVER {
        return Err("NVIDIA's driver is older than CUDA 12".to_owned());
    }
    warploom_runtime::with_containers(|containers| {
        let mut texts = containers.iter().filter_map(|container| ptx_alone(container, gpu.capability));
        texts.try_for_each(|ptx| check_ptx(&String::from_utf8_lossy(&ptx), gpu))
    })
}

fn describe(driver: &DriverTable) -> Result<Gpu> {
    let version = fetch(|version| driver.cuDriverGetVersion(version))?;
    Ok(Gpu { driver: version as u32, capability: capability(driver, 0)? })
}

pub fn capability(driver: &DriverTable, device: CUdevice) -> Result<u32> {
    let get = |attribute| fetch(|value| driver.cuDeviceGetAttribute(value, attribute, device));
    let major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    Ok((major * 10 + get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?) as u32)
}

/// The PTX of a container without machine code. One with machine code is NVIDIA's, for their driver to read.
pub fn ptx_alone(container: &[u8], capability: u32) -> Option<Vec<u8>> {
    if fatbin::entries(container).ok()?.iter().any(|entry| entry.kind == Kind::ELF) {
        return None;
    }
    Some(fatbin::ptx(container, capability).ok()?.into_owned())
}

fn check_ptx(ptx: &str, gpu: Gpu) -> Result<(), String> {
    let directive = |name| ptx.lines().find_map(|line| line.trim_start().strip_prefix(name)).map(str::trim);
    let number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok();
    let target = directive(".target").and_then(|target| number(target.strip_prefix("sm_")?));
    if let Some(target) = target.filter(|&target| target > gpu.capability) {
        let has = gpu.capability;
        return Err(format!(
            "the program is built for sm_{target} and the GPU is sm_{has} (use -arch=sm_{has})"
        ));
    }
    // PTX 8.0 came with CUDA 12.0, 8.1 with 12.1, and so on.
    let version = directive(".version").and_then(|version| version.split_once('.'));
    let needed = version.and_then(|(major, minor)| Some((number(major)?.saturating_add(4), number(minor)?)));
    if let Some((major, minor)) =
        needed.filter(|&needed| needed > (gpu.driver / 1000, gpu.driver % 1000 / 10))
    {
        return Err(format!("the program needs a driver for CUDA {major}.{minor}"));
    }
    if ptx.contains("cudaLaunchDevice") {
        return Err("the program's kernels launch kernels, which needs NVIDIA's toolkit on a GPU".to_owned());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_what_a_gpu_lacks() {
        let why = |ptx| check_ptx(ptx, Gpu { driver: 12_020, capability: 75 }).err().unwrap_or_default();
        assert_eq!(why(".version 8.2\n.target sm_75, debug"), "");
        assert!(why(".version 8.0\n.target sm_90a").contains("built for sm_90 and the GPU is sm_75"));
        assert!(why(".version 8.3\n.target sm_70").contains("CUDA 12.3"));
        assert!(why(".target sm_70\n.extern .func cudaLaunchDevice").contains("launch kernels"));
    }
}
