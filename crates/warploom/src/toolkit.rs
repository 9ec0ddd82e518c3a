//! The toolkit that the build script has packed into the command.

use std::env;
use std::path::{Path, PathBuf};

use warploom_cache::{private_folder, user_folder};
use warploom_toolchain::{Packed, Toolkit};

use crate::Result;

include!(concat!(env!("OUT_DIR"), "/toolkit.rs"));

const VARIABLE: &str = "WARPLOOM_DATA_DIR";

pub fn unpacked() -> Result<Toolkit> {
    let folder =
        development_folder().map_or_else(|| user_folder(VARIABLE, "XDG_DATA_HOME", ".local/share"), Ok)?;
    Toolkit::unpack(&folder, NAME, FILES)
}

/// Each build of a developer's has another toolkit, so those go where `cargo clean` removes them.
fn development_folder() -> Option<PathBuf> {
    let build_folder = Path::new(option_env!("DEVELOPMENT_FOLDER")?);
    let is_wanted = build_folder.exists() && env::var_os(VARIABLE).is_none();
    is_wanted.then(|| private_folder(&build_folder.join("toolkits")).ok())?
}
