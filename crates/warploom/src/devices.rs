//! `warploom devices`. It asks a small CUDA program in the toolkit, so it shows what any program would see.

use std::fs;
use std::path::Path;
use std::process::Command;

use warploom_cache::{Cache, Key};
use warploom_toolchain::{Error, Toolkit};

use crate::{Result, help, print, settings, toolkit};

/// NVIDIA's driver has one of these files: the second under WSL.
const DRIVER_FILES: [&str; 2] = ["/dev/nvidiactl", "/dev/dxg"];

pub fn main(arguments: &[String]) -> Result {
    match arguments.first().map(String::as_str) {
        Some("-h" | "--help") => return print(&help()),
        Some(other) => return Err(Error::Usage(format!("`devices` takes no `{other}`"))),
        None => {}
    }
    let toolkit = toolkit::unpacked()?;
    let cpu = query(&toolkit, "cpu", &[]).map_err(Error::Program)?;
    let gpu = query(&toolkit, "gpu", &[]).unwrap_or_else(|why| {
        format!("none: {}\n", why.trim().trim_start_matches("warploom: ").trim_start_matches("error: "))
    });
    print(&format!("CPU (--device cpu)\n{cpu}\nGPU (--device gpu)\n{gpu}"))
}

/// The lowest compute capability among the GPUs. Starting the driver is slow, so it is asked once each boot.
pub fn gpu_architecture(toolkit: &Toolkit) -> Option<u32> {
    DRIVER_FILES.iter().find(|file| Path::new(file).exists())?;
    let boot = fs::read("/proc/sys/kernel/random/boot_id").unwrap_or_default();
    let key =
        Key::new("architecture").with(boot).with(std::env::var("CUDA_VISIBLE_DEVICES").unwrap_or_default());
    let ask = |file: &Path| {
        let answer = query(toolkit, "gpu", &["architecture"]).unwrap_or_default();
        fs::write(file, answer).map_err(|source| Error::File { verb: "write", path: file.into(), source })
    };
    fs::read_to_string(Cache::open().ok()?.get_or_create(&key, ask).ok()?).ok()?.parse().ok()
}

/// The tool's output for one kind of device, or the reason why there is none.
fn query(toolkit: &Toolkit, device: &str, arguments: &[&str]) -> std::result::Result<String, String> {
    let mut tool = Command::new(toolkit.root().join("libexec/devices"));
    // These would select the CPU.
    tool.env_remove("WARPLOOM_ENGINE").env_remove("WARPLOOM_MODEL");
    let output = tool.args(arguments).env(settings::DEVICE, device).output();
    let output = output.map_err(|error| format!("cannot run {}: {error}\n", tool.get_program().display()))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}
