//! The headers and libraries that programs are built with, laid out as a CUDA toolkit is.
//!
//! The command carries them, and unpacks them under the user's data folder. Programs that it has linked
//! keep using that copy, so each version and content has a folder of its own, which is never changed.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use warploom_cache::{Scratch, private_folder};

use crate::{Result, cannot};

/// One file of the toolkit, inside the command.
#[derive(Clone, Copy)]
pub enum Packed {
    Data(&'static [u8]),
    Program(&'static [u8]),
    Link(&'static str),
}

/// An unpacked toolkit.
#[derive(Clone, Debug)]
pub struct Toolkit {
    root: PathBuf,
}

impl Toolkit {
    /// The toolkit `name` in `data_folder`, which is first made from `files` if it is not there.
    pub fn unpack(data_folder: &Path, name: &str, files: &[(&str, Packed)]) -> Result<Self> {
        let root = data_folder.join(name);
        if !root.exists() {
            let work = Scratch::inside(data_folder)?;
            for &(file, contents) in files {
                unpack_file(&work.join(file), contents).map_err(cannot("unpack into", data_folder))?;
            }
            // The folder appears whole. If another process was quicker, its copy is as good.
            let renamed = fs::rename(&*work, &root).map_err(cannot("unpack into", data_folder));
            renamed.or_else(|error| if root.exists() { Ok(()) } else { Err(error) })?;
        }
        Ok(Self { root: private_folder(&root)? })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn headers(&self) -> PathBuf {
        self.root.join("include")
    }

    pub fn libraries(&self) -> PathBuf {
        self.root.join("lib64")
    }
}

fn unpack_file(path: &Path, contents: Packed) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let (bytes, mode) = match contents {
        Packed::Link(target) => return symlink(target, path),
        Packed::Data(bytes) => (bytes, 0o644),
        Packed::Program(bytes) => (bytes, 0o755),
    };
    fs::write(path, bytes)?;
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn racing_commands_each_see_a_whole_toolkit() {
        let folder = tempfile::tempdir().unwrap();
        let files =
            [("lib64/a.so.1", Packed::Program(&[1; 100_000])), ("lib64/a.so", Packed::Link("a.so.1"))];
        std::thread::scope(|scope| {
            for _ in 0..16 {
                scope.spawn(|| {
                    let toolkit = Toolkit::unpack(folder.path(), "1.0", &files).unwrap();
                    assert_eq!(fs::read(toolkit.libraries().join("a.so")).unwrap().len(), 100_000);
                });
            }
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
