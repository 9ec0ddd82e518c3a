//! The toolkit that the build script has packed into the command.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use warploom_cache::{private_folder, user_folder};
use warploom_packages::CCCL;
use warploom_toolchain::{Packed, Toolkit};

use crate::Result;
use crate::stand_ins::STAND_INS;
use crate::tool::cannot;

include!(concat!(env!("OUT_DIR"), "/toolkit.rs"));

const VARIABLE: &str = "WARPLOOM_DATA_DIR";

pub fn unpacked() -> Result<Toolkit> {
    if let Some(toolkit) = env::current_exe().ok().and_then(|program| around(&program)) {
        return Ok(toolkit);
    }
    let folder =
        development_folder().map_or_else(|| user_folder(VARIABLE, "XDG_DATA_HOME", ".local/share"), Ok)?;
    Toolkit::unpack(&folder, NAME, FILES)
}

/// The toolkit, with this command in its `bin`. That is a copy, so that a build which was configured with this
/// toolkit keeps a compiler that matches it when the command is upgraded.
pub fn with_commands() -> Result<Toolkit> {
    let toolkit = unpacked()?;
    let command = env::current_exe().map_err(cannot("find", "this command".as_ref()))?;
    toolkit.install(&command, &STAND_INS.map(|(name, _)| name))?;
    Ok(toolkit)
}

/// Installs CCCL ahead of need, because a host compiler or CMake that misses it cannot tell us. Most builds do
/// without, so a failure is only a warning, and only our own compiler ever tries again.
pub fn offer_cccl() -> Result {
    let toolkit = unpacked()?;
    let (folder, tried) = (toolkit.data_folder(), toolkit.data_folder().join("offered-cccl"));
    if CCCL.find(folder).is_none()
        && warploom_packages::may_install()
        && File::create_new(tried).is_ok()
        && let Err(error) = CCCL.install(folder)
    {
        eprintln!("warploom: warning: {error}");
    }
    Ok(())
}

/// The toolkit whose `bin` holds `program`.
pub fn around(program: &Path) -> Option<Toolkit> {
    Toolkit::at(program.parent().filter(|folder| folder.ends_with("bin"))?.parent()?)
}

/// Each build of a developer's has another toolkit, so those go where `cargo clean` removes them.
fn development_folder() -> Option<PathBuf> {
    let build_folder = Path::new(option_env!("DEVELOPMENT_FOLDER")?);
    let is_wanted = build_folder.exists() && env::var_os(VARIABLE).is_none();
    is_wanted.then(|| private_folder(&build_folder.join("toolkits")).ok())?
}
