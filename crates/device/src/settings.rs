//! The environment variables that shape the CPU devices. They are read once.

use std::env;
use std::time::Duration;

use warploom_api::CUDA_ERROR_INVALID_VALUE;
use warploom_model::{Gpu, KnownRegisters};

use crate::error::{Error, Result};

/// As many devices as the preferred address space has views for.
const MOST_DEVICES: usize = 16;

/// Which engine runs kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineChoice {
    Auto,
    Interpreter,
    Compiled,
}

#[derive(Debug)]
pub(crate) struct Settings {
    /// The devices that the program sees, in its order, each by its number among all of them.
    pub visible_devices: Vec<usize>,
    pub engine: EngineChoice,
    pub gpu: Option<&'static Gpu>,
    pub registers: KnownRegisters,
    pub explain: bool,
    pub launch_blocking: bool,
    pub time_limit: Option<Duration>,
}

impl Settings {
    pub fn from_environment() -> Result<Self> {
        let devices = match variable("WARPLOOM_CPU_DEVICES") {
            None => 1,
            Some(text) => {
                (text.parse().ok().filter(|count| (1..=MOST_DEVICES).contains(count))).ok_or_else(|| {
                    bad("WARPLOOM_CPU_DEVICES", &text, &format!("a number from 1 to {MOST_DEVICES}"))
                })?
            }
        };
        let engine = match variable("WARPLOOM_ENGINE").as_deref() {
            None | Some("auto") => EngineChoice::Auto,
            Some("interpreter") => EngineChoice::Interpreter,
            Some("compiled") => EngineChoice::Compiled,
            Some(other) => return Err(bad("WARPLOOM_ENGINE", other, "auto, interpreter or compiled")),
        };
        let gpu = (variable("WARPLOOM_MODEL").filter(|name| name != "auto"))
            .map(|name| Gpu::named(&name).map_err(|expected| bad("WARPLOOM_MODEL", &name, &expected)));
        let registers = variable("WARPLOOM_REGISTERS")
            .map(|text| text.parse().map_err(|expected| bad("WARPLOOM_REGISTERS", &text, expected)));
        let time_limit = variable("WARPLOOM_TIME_LIMIT").map(|text| {
            let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            let expected = || bad("WARPLOOM_TIME_LIMIT", &text, "a number of seconds above 0");
            limit.filter(|limit| !limit.is_zero()).ok_or_else(expected)
        });
        let visible_devices = match env::var_os("CUDA_VISIBLE_DEVICES") {
            Some(list) => visible(&list.to_string_lossy(), devices),
            None => (0..devices).collect(),
        };
        let switch = |name| variable(name).is_some_and(|text| text != "0");
        Ok(Self {
            visible_devices,
            engine,
            gpu: gpu.transpose()?,
            registers: registers.transpose()?.unwrap_or_default(),
            explain: switch("WARPLOOM_EXPLAIN"),
            launch_blocking: switch("CUDA_LAUNCH_BLOCKING"),
            time_limit: time_limit.transpose()?,
        })
    }
}

fn variable(name: &str) -> Option<String> {
    env::var_os(name).filter(|text| !text.is_empty()).map(|text| text.to_string_lossy().into_owned())
}

fn bad(name: &str, value: &str, expected: &str) -> Error {
    CUDA_ERROR_INVALID_VALUE.because(format!("{name} is `{value}`, and must be {expected}"))
}

/// The list ends at its first entry that names no device, and one that names a device twice is void.
fn visible(list: &str, devices: usize) -> Vec<usize> {
    let named = |entry: &str| match entry.trim().strip_prefix("GPU-") {
        Some(prefix) => {
            let hex = |number| uuid(number).map(|byte| format!("{byte:02x}")).concat();
            let matching: Vec<_> =
                (0..devices).filter(|&number| hex(number).starts_with(&prefix.replace('-', ""))).collect();
            (matching.len() == 1).then(|| matching[0])
        }
        None => entry.trim().parse().ok().filter(|&number| number < devices),
    };
    let numbers: Vec<usize> = list.split(',').map_while(named).collect();
    let repeats = (0..numbers.len()).any(|index| numbers[..index].contains(&numbers[index]));
    if repeats { Vec::new() } else { numbers }
}

/// The identifier of the CPU device with this number.
pub(crate) fn uuid(number: usize) -> [u8; 16] {
    let mut bytes = *b"?warploom-device";
    bytes[0] = number as u8;
    bytes
}

#[cfg(test)]
mod tests {
    use super::visible;

    #[test]
    fn visible_devices_follow_cudas_rules() {
        assert_eq!(visible("2, 0", 3), [2, 0]);
        assert_eq!(visible("0,2,-1,1", 3), [0, 2]);
        assert_eq!(visible("GPU-01776172-706c,0", 3), [1, 0]);
        for nothing in ["", "-1", "3", "1,1", "GPU-0"] {
            assert_eq!(visible(nothing, 3), [], "{nothing}");
        }
    }
}
