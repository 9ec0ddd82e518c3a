//! Attaches a tool to the CPU device. The command names it in `WARPLOOM_TOOL`, and reads what each process leaves
//! in the folder `WARPLOOM_TOOL_OUTPUT`.

use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use warploom_api::*;
use warploom_device::{Observer, observer, set_observer};

/// Makes a tool that writes its results to the given file.
type Start = fn(&Path) -> &'static dyn Observer;

const TOOLS: &[(&str, Start)] = &[("check", warploom_checker::start), ("profile", warploom_profiler::start)];

pub fn attach(name: &str) -> Result<()> {
    let invalid = |why: String| CUDA_ERROR_INVALID_VALUE.because(why);
    let tool = TOOLS.iter().find(|(known, _)| *known == name);
    let (_, start) = tool.ok_or_else(|| invalid(format!("WARPLOOM_TOOL is `{name}`, which is no tool")))?;
    let folder = std::env::var_os("WARPLOOM_TOOL_OUTPUT").map(PathBuf::from);
    let folder = folder.ok_or_else(|| invalid(format!("WARPLOOM_TOOL is for `warploom {name}` to set")))?;
    // A long test suite uses a process id more than once.
    let started = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    set_observer(start(&folder.join(format!("{started:020}-{}", std::process::id()))));
    warploom_os::at_exit(exit);
    Ok(())
}

extern "C" fn exit() {
    _ = std::panic::catch_unwind(|| observer().inspect(|observer| observer.exit()).is_some());
}
