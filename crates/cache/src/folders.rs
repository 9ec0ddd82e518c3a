//! Folders that only their user can change.

use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, RandomState};
use std::ops::Deref;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::{env, process};

use crate::Error;

/// Makes `path` if it is missing, refuses it unless it is private, and gives its absolute form.
pub fn private_folder(path: &Path) -> Result<PathBuf, Error> {
    let make =
        |_| DirBuilder::new().recursive(true).mode(0o700).create(path).and_then(|()| fs::metadata(path));
    let folder = fs::metadata(path).or_else(make).map_err(Error::at(path))?;
    // Another user's link could be turned to a different folder after this check.
    let link_owner = fs::symlink_metadata(path).map_err(Error::at(path))?.uid();
    let user = warploom_os::user_id();
    if folder.uid() != user || folder.mode() & 0o022 != 0 || ![user, 0].contains(&link_owner) {
        return Err(Error::NotPrivate(path.to_owned()));
    }
    std::path::absolute(path).map_err(Error::at(path))
}

/// The private folder that the variable `ours` names; or else `warploom` in the one that the variable `xdg`
/// names, or in `in_home` under the home folder. Where those cannot be written, a temporary folder serves.
pub fn user_folder(ours: &str, xdg: &str, in_home: &str) -> Result<PathBuf, Error> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable(ours) {
        return private_folder(&chosen);
    }
    let usual = variable(xdg).or_else(|| Some(variable("HOME")?.join(in_home)));
    match usual.map(|base| private_folder(&base.join("warploom"))) {
        Some(Ok(folder)) if Scratch::inside(&folder).is_ok() => Ok(folder),
        Some(Err(refusal @ Error::NotPrivate(_))) => Err(refusal),
        _ => {
            let temporary = env::temp_dir().join(format!("warploom-{}", warploom_os::user_id()));
            private_folder(&private_folder(&temporary)?.join(in_home.trim_start_matches('.')))
        }
    }
}

/// A new private folder, which is removed with its contents when dropped.
#[derive(Debug)]
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn inside(parent: &Path) -> Result<Self, Error> {
        let path = parent.join(format!("warploom-{:016x}", RandomState::new().hash_one(process::id())));
        DirBuilder::new().mode(0o700).create(&path).map_err(Error::at(parent))?;
        Ok(Self(path))
    }
}

impl Deref for Scratch {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
