//! What this library does for cuBLAS and its like, which are loaded only by programs that use them.

use warploom_api::*;
use warploom_routine::{Core, Routine};

use crate::{boundary, choice, nvidia, staging};

#[allow(unsafe_code)]
#[unsafe(export_name = "warploom_for_libraries")]
static CORE: Core = Core { driver, submit, nvidias, failed: boundary::report };

fn driver() -> Result<&'static DriverTable> {
    warploom_runtime::over(choice::for_runtime);
    warploom_runtime::driver_in_context()
}

fn submit(stream: CUstream, routine: Routine) -> Result<()> {
    let driver = driver()?;
    if choice::is_gpu() {
        staging::run(driver, stream, &routine)
    } else {
        warploom_driver::submit_routine(stream, routine)
    }
}

/// Of several names the first is CUDA 13's, which an older driver cannot serve.
fn nvidias(names: &[&str]) -> Option<warploom_os::Library> {
    if !choice::is_gpu() || choice::setting("WARPLOOM_LIBRARIES").is_some_and(|value| value == "own") {
        return None;
    }
    let version = fetch(|version| choice::for_runtime()?.cuDriverGetVersion(version)).ok()?;
    let too_new = usize::from(version < 13_000 && names.len() > 1);
    names[too_new..].iter().find_map(|name| nvidia::libraries(name).next()).map(|(_, library)| library)
}
