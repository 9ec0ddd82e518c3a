//! Chooses between NVIDIA's driver and the CPU's, once for the process, when a call first needs one.

use std::env;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use warploom_api::*;

use crate::boundary::say;
use crate::common::with_common_functions;
use crate::{fit, nvidia};

pub static CPU: DriverTable = with_common_functions(&warploom_driver::TABLE);
static GPU: DriverTable = with_common_functions(&nvidia::TABLE);

static CHOSEN: LazyLock<Result<&'static DriverTable>> =
    LazyLock::new(|| choose().inspect_err(|error| say(error.reason())));

/// Whether the program has initialised CUDA. Choosing a GPU initialises its driver, which must not show.
static INITIALISED: AtomicBool = AtomicBool::new(false);

#[inline]
pub fn for_runtime() -> Result<&'static DriverTable> {
    let driver = CHOSEN.clone()?;
    if !INITIALISED.load(Ordering::Acquire) {
        driver.cuInit(0)?;
        INITIALISED.store(true, Ordering::Release);
    }
    Ok(driver)
}

#[inline]
pub fn for_driver_function(function: &str) -> Result<&'static DriverTable> {
    if INITIALISED.load(Ordering::Acquire) { CHOSEN.clone() } else { before_initialisation(function) }
}

/// Until `cuInit`, the CPU driver answers "not initialised" for both.
#[cold]
fn before_initialisation(function: &str) -> Result<&'static DriverTable> {
    match function {
        "cuInit" => for_runtime(),
        "cuDriverGetVersion" | "cuGetExportTable" => CHOSEN.clone(),
        _ => Ok(&CPU),
    }
}

/// Whether the program runs on a GPU. Asking makes the choice.
pub fn is_gpu() -> bool {
    CHOSEN.as_ref().is_ok_and(|&chosen| std::ptr::eq(chosen, &GPU))
}

pub fn setting(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().into_owned();
    (!value.is_empty() && value != "auto").then_some(value)
}

fn choose() -> Result<&'static DriverTable> {
    if let Some(tool) = setting("WARPLOOM_TOOL") {
        return crate::tools::attach(&tool).map(|()| &CPU);
    }
    let needs_cpu = ["WARPLOOM_ENGINE", "WARPLOOM_MODEL", "WARPLOOM_TIME_LIMIT"]
        .into_iter()
        .find(|name| setting(name).is_some());
    let forced = |code: CUresult, why: String| code.because(format!("WARPLOOM_DEVICE is gpu, but {why}"));
    match (setting("WARPLOOM_DEVICE").as_deref(), needs_cpu) {
        (Some("cpu"), _) | (None, Some(_)) => Ok(&CPU),
        (Some("gpu"), Some(name)) => Err(forced(CUDA_ERROR_INVALID_VALUE, format!("{name} is for the CPU"))),
        (Some("gpu"), None) => {
            nvidia::open().map_err(|absence| forced(CUDA_ERROR_NO_DEVICE, absence.to_string()))?;
            fit::check(&GPU).map_err(|why| forced(CUDA_ERROR_NO_BINARY_FOR_GPU, why))?;
            Ok(&GPU)
        }
        (None, None) => Ok(gpu_if_it_can()),
        (Some(other), _) => {
            Err(CUDA_ERROR_INVALID_VALUE
                .because(format!("WARPLOOM_DEVICE is `{other}`, not auto, cpu or gpu")))
        }
    }
}

fn gpu_if_it_can() -> &'static DriverTable {
    let why_not = match nvidia::open().map(|()| fit::check(&GPU)) {
        Ok(Ok(())) => return &GPU,
        Err(nvidia::Absence::NoDriver | nvidia::Absence::NoDevice) => return &CPU,
        Err(broken) => broken.to_string(),
        Ok(Err(why)) => why,
    };
    say(&format!("running on the CPU, because {why_not}"));
    &CPU
}
