//! The headers and libraries that programs are built with, laid out as a CUDA toolkit is.
//!
//! The command carries them, and unpacks them under the user's data folder. Programs that it has linked
//! keep using that copy, so each version and content has a folder of its own, which is never changed.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use warploom_cache::{Scratch, private_folder};

use crate::{Result, cannot};

/// In a [`Packed::Located`] file, room for a path follows this.
const PLACE_OF_ROOT: &[u8] = b"@WARPLOOM_TOOLKIT@";
const LONGEST_PATH: usize = 4096;

/// One file of the toolkit, inside the command.
#[derive(Clone, Copy)]
pub enum Packed {
    Data(&'static [u8]),
    Program(&'static [u8]),
    /// Data that is told where the toolkit is.
    Located(&'static [u8]),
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
                unpack_file(&work.join(file), contents, &root).map_err(cannot("unpack into", data_folder))?;
            }
            // The folder appears whole. If another process was quicker, its copy is as good.
            let renamed = fs::rename(&*work, &root).map_err(cannot("unpack into", data_folder));
            renamed.or_else(|error| if root.exists() { Ok(()) } else { Err(error) })?;
        }
        Ok(Self { root: private_folder(&root)? })
    }

    /// The toolkit in `root`, if that holds one. A whole toolkit may be copied anywhere.
    pub fn at(root: &Path) -> Option<Self> {
        root.join("libexec/loader.c").exists().then(|| Self { root: root.to_owned() })
    }

    /// Puts a copy of `program` into `bin` under each of `names`, unless it is there.
    pub fn install(&self, program: &Path, names: &[&str]) -> Result<()> {
        let stamp = |file: &Path| fs::metadata(file).and_then(|file| Ok((file.len(), file.modified()?)));
        let (bin, wanted) = (self.root.join("bin"), stamp(program).map_err(cannot("read", program))?);
        if names.iter().all(|name| stamp(&bin.join(name)).is_ok_and(|found| found == wanted)) {
            return Ok(());
        }
        let work = Scratch::inside(&self.root)?;
        let install = || {
            let copy = work.join("copy");
            fs::create_dir_all(&bin)?;
            fs::copy(program, &copy)?;
            File::open(&copy)?.set_modified(wanted.1)?;
            // Not symbolic links, because build systems follow those, and the name says what the program does.
            names.iter().try_for_each(|name| {
                let link = work.join(name);
                fs::hard_link(&copy, &link).or_else(|_| fs::copy(&copy, &link).map(drop))?;
                fs::rename(&link, bin.join(name))
            })
        };
        install().map_err(cannot("write to", &bin))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where it lies, with the packages that it links to.
    pub fn data_folder(&self) -> &Path {
        self.root.parent().unwrap_or(&self.root)
    }

    pub fn headers(&self) -> PathBuf {
        self.root.join("include")
    }

    pub fn libraries(&self) -> PathBuf {
        self.root.join("lib64")
    }
}

fn unpack_file(path: &Path, contents: Packed, root: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let (bytes, mode) = match contents {
        Packed::Link(target) => return symlink(target, path),
        Packed::Data(bytes) => (bytes, 0o644),
        Packed::Located(bytes) => (&located(bytes, root)[..], 0o644),
        Packed::Program(bytes) => (bytes, 0o755),
    };
    fs::write(path, bytes)?;
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

fn located(bytes: &[u8], root: &Path) -> Vec<u8> {
    let (mut bytes, mut root) = (bytes.to_vec(), root.as_os_str().as_bytes().to_vec());
    root.resize(LONGEST_PATH - 1, 0);
    if let Some(start) = bytes.windows(PLACE_OF_ROOT.len()).position(|text| text == PLACE_OF_ROOT) {
        bytes[start..][..root.len()].copy_from_slice(&root);
    }
    bytes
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
