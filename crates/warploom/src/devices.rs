//! `warploom devices`. It asks a small CUDA program in the toolkit, so it shows what any program would see.

mod properties;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use warploom_cache::{Cache, Key};
use warploom_model::{GPUS, Gpu};
use warploom_toolchain::{Error, Toolkit};

pub use self::properties::Device;
use self::properties::{comparison, listing};
use crate::settings::{self, Settings};
use crate::{Result, help, print, toolkit};

/// NVIDIA's driver has one of these files: the second under WSL.
const DRIVER_FILES: [&str; 2] = ["/dev/nvidiactl", "/dev/dxg"];

pub fn main(arguments: &[String]) -> Result {
    let (settings, rest) = Settings::extract(arguments)?;
    let json_file = match rest.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => None,
        ["-h" | "--help"] => return print(&help()),
        ["--json"] => Some("-"),
        ["--json", file] => Some(file),
        [flag] if flag.starts_with("--json=") => flag.strip_prefix("--json="),
        [.., other] => return Err(Error::Usage(format!("`devices` takes no `{other}`"))),
    };
    let toolkit = toolkit::unpacked()?;
    let of_model = |name: &str| devices(&toolkit, "cpu", name).map_err(Error::Program);
    let (devices, text) =
        match settings.value(settings::MODEL).filter(|name| !["", "auto"].contains(&&**name)) {
            Some(name) => {
                let devices = of_model(&name)?;
                let text = listing(&devices);
                (devices, text)
            }
            None => {
                let (cpus, gpus) = (of_model("")?, devices(&toolkit, "gpu", ""));
                let models = GPUS.iter().map(|gpu| Ok(of_model(gpu.name)?.into_iter().next()));
                let models = models.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
                let gpu_text = gpus.as_deref().map_or_else(|why| none_because(why), listing);
                let text = format!(
                    "CPU (--device cpu)\n{}\nGPU (--device gpu)\n{gpu_text}\nModels (--model NAME)\n{}",
                    listing(&cpus),
                    comparison(&models)
                );
                (cpus.into_iter().chain(gpus.unwrap_or_default()).chain(models).collect(), text)
            }
        };
    let json = format!("{:#}\n", json!({ "devices": devices.iter().map(Device::json).collect::<Vec<_>>() }));
    match json_file {
        None => print(&text),
        Some("-") => print(&json),
        Some(path) => {
            fs::write(path, json).map_err(|source| Error::File {
                verb: "write",
                path: path.into(),
                source,
            })?;
            print(&text)
        }
    }
}

fn none_because(why: &str) -> String {
    // It was this command that forced the choice, not the user.
    let starts = ["warploom: ", "error: ", "WARPLOOM_DEVICE is gpu, but "];
    format!("none: {}\n", starts.iter().fold(why.trim(), |why, start| why.trim_start_matches(start)))
}

pub fn devices(
    toolkit: &Toolkit,
    kind: &'static str,
    model: &str,
) -> std::result::Result<Vec<Device>, String> {
    let answer = query(toolkit, kind, model, &[])?;
    Ok(answer.lines().filter_map(|line| Device::parse(kind, Gpu::named(model).ok(), line)).collect())
}

/// The lowest compute capability among the GPUs. Starting the driver is slow, so it is asked once each boot.
pub fn gpu_architecture(toolkit: &Toolkit) -> Option<u32> {
    DRIVER_FILES.iter().find(|file| Path::new(file).exists())?;
    let boot = fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let key =
        Key::new("architecture").with(boot).with(std::env::var("CUDA_VISIBLE_DEVICES").unwrap_or_default());
    let ask = |file: &Path| {
        let answer = query(toolkit, "gpu", "", &["architecture"]).unwrap_or_default();
        fs::write(file, answer).map_err(|source| Error::File { verb: "write", path: file.into(), source })
    };
    fs::read_to_string(Cache::open().ok()?.get_or_create(&key, ask).ok()?).ok()?.parse().ok()
}

/// The tool's output for one kind of device, or the reason why there is none.
fn query(
    toolkit: &Toolkit,
    device: &str,
    model: &str,
    arguments: &[&str],
) -> std::result::Result<String, String> {
    let mut tool = Command::new(toolkit.root().join("libexec/devices"));
    // These would select the CPU.
    tool.env_remove("WARPLOOM_ENGINE").env_remove("WARPLOOM_MODEL").env_remove("WARPLOOM_TOOL");
    let output = tool.args(arguments).env(settings::DEVICE, device).env(settings::MODEL, model).output();
    let output = output.map_err(|error| format!("cannot run {}: {error}\n", tool.get_program().display()))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
