//! Choosing, configuring and resetting devices.

use warploom_api::*;

use crate::context::{self, driver, driver_of, enter};
use crate::{properties, registry};

/// Programs often ignore the status, so the count is zero when there is no driver.
pub fn count(count: Out<i32>) -> Result<()> {
    count.write(0)?;
    driver()?.cuDeviceGetCount(count)
}

/// As on a machine without a driver, the version is zero when there is none.
pub fn driver_version(version: Out<i32>) -> Result<()> {
    version.write(0)?;
    driver().map_or(Ok(()), |driver| driver.cuDriverGetVersion(version))
}

pub fn reset() -> Result<()> {
    let result = driver()?.cuDevicePrimaryCtxReset_v2(context::device()?);
    registry::forget_addresses();
    result
}

pub fn flags(flags: Out<u32>) -> Result<()> {
    let (driver, device) = (driver()?, context::device()?);
    let set = fetch(|flags| driver.cuDevicePrimaryCtxGetState(device, flags, (&mut 0).into()))?;
    flags.write(set | cudaDeviceMapHost)
}

/// Host memory can always be mapped, so the driver is not asked for that.
pub fn set_flags(device: CUdevice, flags: u32) -> Result<()> {
    if flags & !cudaDeviceMask != 0 || (flags & cudaDeviceScheduleMask).count_ones() > 1 {
        return Err(cudaErrorInvalidValue.because(format!("{flags:#x} is not a set of device flags")));
    }
    driver_of(device)?.cuDevicePrimaryCtxSetFlags_v2(device, flags & !cudaDeviceMapHost)
}

pub fn initialise(device: CUdevice, device_flags: u32, flags: u32) -> Result<()> {
    match flags {
        0 => {}
        cudaInitDeviceFlagsAreValid => set_flags(device, device_flags)?,
        _ => return Err(cudaErrorInvalidValue.because(format!("{flags:#x} is not a flag of cudaInitDevice"))),
    }
    context::primary(device).map(drop)
}

/// The first device that has most of what `wanted` asks for. A zero asks for nothing.
pub fn choose(chosen: Out<i32>, wanted: In<cudaDeviceProp>) -> Result<()> {
    let wanted = wanted.read()?;
    let mut best = (0, 0);
    for device in 0..fetch(count)? {
        let has = fetch(|has| properties::current(has, device))?;
        let merits = [
            has.name == wanted.name,
            (has.major, has.minor) >= (wanted.major, wanted.minor),
            has.totalGlobalMem >= wanted.totalGlobalMem,
            has.multiProcessorCount >= wanted.multiProcessorCount,
        ];
        let score = merits.into_iter().filter(|&merit| merit).count();
        if score > best.0 {
            best = (score, device);
        }
    }
    chosen.write(best.1)
}

/// Makes the first listed device current, unless the thread has a context already.
pub fn set_valid(devices: Out<i32>, length: i32) -> Result<()> {
    let devices = devices.slice(length.try_into().map_err(|_| cudaErrorInvalidValue)?)?;
    devices.iter().try_for_each(|&device| driver_of(device).map(drop))?;
    match devices.first() {
        Some(&first) if fetch(|current| driver()?.cuCtxGetCurrent(current))?.is_null() => {
            context::set_device(first)
        }
        _ => Ok(()),
    }
}

pub fn enable_peer(peer: CUdevice, flags: u32) -> Result<()> {
    enter()?.cuCtxEnablePeerAccess(context::primary(peer)?, flags)
}

pub fn disable_peer(peer: CUdevice) -> Result<()> {
    enter()?.cuCtxDisablePeerAccess(context::primary(peer)?)
}

pub fn entry_point(
    name: In<u8>,
    address: Out<Pointer>,
    version: u32,
    flags: u64,
    status: Out<CUdriverProcAddressQueryResult>,
) -> Result<()> {
    let default_flags = if per_thread_default() { cudaEnablePerThreadDefaultStream.0.into() } else { 0 };
    let flags = if flags == 0 { default_flags } else { flags };
    driver()?.cuGetProcAddress_v2(name, address, version as i32, flags, status)
}
