//! Finds clang and runs it. Nothing in warploom links against LLVM: clang is always a process.
//!
//! Finding it only looks at files, so it is cheap enough for the path of a cache hit. No shell is involved
//! anywhere, so no argument is ever anything but text.

#![forbid(unsafe_code)]

use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs};

/// The oldest major version that works.
pub const OLDEST: u32 = 19;
/// The newest major version that is tested. A newer one is used only where there is no other.
pub const NEWEST: u32 = 22;

/// Why clang could not be found or did not do its work.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("warploom needs clang {OLDEST} or later, and found none\n  help: {}", install_hint())]
    Missing,
    #[error("warploom needs clang {OLDEST} or later, but {} is clang {version}\n  help: {}", path.display(), install_hint())]
    TooOld { path: PathBuf, version: u32 },
    #[error("WARPLOOM_CLANG names {}, which is not a clang\n  help: unset it, or {}", .0.display(), install_hint())]
    NotClang(PathBuf),
    #[error("cannot run {}: {source}", path.display())]
    Start { path: PathBuf, source: io::Error },
    #[error("clang failed ({status}):\n{messages}")]
    Failed { status: ExitStatus, messages: String },
}

/// An installed clang of a version that works.
#[derive(Clone, Debug)]
pub struct Clang {
    path: PathBuf,
    version: u32,
    identity: String,
}

impl Clang {
    /// The clang that `WARPLOOM_CLANG` names, or else the newest tested one on `PATH` or in a usual place.
    pub fn find() -> Result<Self, Error> {
        let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
        folders.extend(["/usr/bin", "/usr/local/bin"].map(PathBuf::from));
        folders.retain(|folder| folder.is_absolute());
        match env::var_os("WARPLOOM_CLANG").filter(|name| !name.is_empty()) {
            Some(name) => Self::named(Path::new(&name), &folders),
            None => Self::search(&folders),
        }
    }

    fn named(name: &Path, folders: &[PathBuf]) -> Result<Self, Error> {
        let found = match name.components().count() {
            1 => folders.iter().find_map(|folder| Self::at(&folder.join(name))),
            _ => Self::at(name),
        };
        found.ok_or_else(|| Error::NotClang(name.to_owned()))?.recent_enough()
    }

    fn search(folders: &[PathBuf]) -> Result<Self, Error> {
        let called = |name: String| folders.iter().map(move |folder| folder.join(&name));
        let numbered = |version| called(format!("clang-{version}"));
        let tested = (OLDEST..=NEWEST).rev().flat_map(numbered);
        let others = (NEWEST + 1..NEWEST + 10).chain((10..OLDEST).rev()).flat_map(numbered);
        let mut too_old = None;
        for clang in tested.chain(called("clang".into())).chain(others).filter_map(|path| Self::at(&path)) {
            match clang.recent_enough() {
                Ok(clang) => return Ok(clang),
                Err(error) => _ = too_old.get_or_insert(error),
            }
        }
        Err(too_old.unwrap_or(Error::Missing))
    }

    fn at(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok().filter(|file| file.is_file() && file.mode() & 0o111 != 0)?;
        let real = fs::canonicalize(path).ok()?;
        let version = version_from_layout(&real).or_else(|| version_from_banner(path))?;
        let identity = format!("{} {version} {} {}", real.display(), file.len(), file.mtime());
        Some(Self { path: std::path::absolute(path).ok()?, version, identity })
    }

    fn recent_enough(self) -> Result<Self, Error> {
        match self.version {
            OLDEST.. => Ok(self),
            version => Err(Error::TooOld { path: self.path, version }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The major version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Text that changes whenever this clang is replaced, for cache keys.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// A command with no arguments yet, kept from the caller's input and from its preloaded sanitizers.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.stdin(Stdio::null()).env_remove("LD_PRELOAD");
        warploom_os::let_wait_for_children(&mut command);
        command
    }

    /// Runs a [`command`](Self::command) that writes its result to a file, and gives its warnings.
    pub fn run(&self, command: &mut Command) -> Result<String, Error> {
        let failed = |source| Error::Start { path: self.path.clone(), source };
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().map_err(failed)?;
        let mut bytes = Vec::new();
        let read = child.stderr.take().map_or(Ok(0), |mut pipe| pipe.read_to_end(&mut bytes));
        let messages = String::from_utf8_lossy(&bytes).into_owned();
        match read.and(child.wait()) {
            Ok(status) if status.success() => Ok(messages),
            Ok(status) => Err(Error::Failed { status, messages }),
            // A host program that ignores SIGCHLD, or reaps every child, takes the status from us.
            Err(_) if !messages.contains("error:") => Ok(messages),
            Err(source) => Err(failed(io::Error::other(format!("{source}\n{messages}")))),
        }
    }
}

/// Reads the version from the real file's name (`clang-22`), or from the only `../lib/clang/<version>`.
fn version_from_layout(real: &Path) -> Option<u32> {
    let major = |name: &str| name.split('.').next()?.parse().ok();
    let suffix = real.file_name()?.to_str()?.strip_prefix("clang")?;
    if let Some(version) = suffix.strip_prefix('-').and_then(major) {
        return Some(version);
    }
    let mut resources = fs::read_dir(real.parent()?.parent()?.join("lib/clang")).ok()?.flatten();
    let first = major(resources.next()?.file_name().to_str()?)?;
    resources.all(|other| other.file_name().to_str().and_then(major) == Some(first)).then_some(first)
}

/// Asks the program itself, which only a wrapper script or an unusual layout makes necessary.
fn version_from_banner(path: &Path) -> Option<u32> {
    let banner = Command::new(path).arg("--version").stdin(Stdio::null()).output().ok()?.stdout;
    String::from_utf8_lossy(&banner).split_once("clang version ")?.1.split('.').next()?.parse().ok()
}

fn install_hint() -> String {
    format!(
        "install one with `{}`",
        install_command(&fs::read_to_string("/etc/os-release").unwrap_or_default())
    )
}

fn install_command(os_release: &str) -> &'static str {
    const BY_FAMILY: [(&str, &str); 5] = [
        ("fedora", "sudo dnf install clang gcc-c++"),
        ("rhel", "sudo dnf install clang gcc-c++"),
        ("arch", "sudo pacman -S clang gcc"),
        ("suse", "sudo zypper install clang gcc-c++"),
        ("alpine", "sudo apk add clang g++"),
    ];
    let families =
        os_release.lines().filter_map(|line| line.strip_prefix("ID=").or(line.strip_prefix("ID_LIKE=")));
    let mut families = families.flat_map(|names| names.trim_matches('"').split(' '));
    let known = families.find_map(|family| BY_FAMILY.iter().find(|(name, _)| *name == family));
    known.map_or("sudo apt-get install clang-19 g++", |(_, command)| command)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn folder_with(programs: &[&str]) -> (tempfile::TempDir, [PathBuf; 1]) {
        let root = tempfile::tempdir().unwrap();
        let bin = root.path().join("bin");
        fs::create_dir(&bin).unwrap();
        for name in programs {
            fs::write(bin.join(name), "").unwrap();
            fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        (root, [bin])
    }

    #[test]
    fn prefers_the_newest_tested_version() {
        let (_root, folders) = folder_with(&["clang-14", "clang-19", "clang-21", "clang-23"]);
        assert_eq!(Clang::search(&folders).unwrap().version(), 21);
        assert_eq!(Clang::named("clang-19".as_ref(), &folders).unwrap().version(), 19);
    }

    #[test]
    fn reads_a_plain_name_s_version_from_its_resource_folder() {
        let (root, folders) = folder_with(&["clang"]);
        fs::create_dir_all(root.path().join("lib/clang/20")).unwrap();
        assert_eq!(Clang::search(&folders).unwrap().version(), 20);
    }

    #[test]
    fn a_missing_or_old_clang_gives_the_command_that_installs_one() {
        let (_root, folders) = folder_with(&["clang-14"]);
        let old = Clang::search(&folders).unwrap_err().to_string();
        assert!(old.contains("is clang 14") && old.contains("`sudo "), "{old}");
        assert!(Clang::search(&[]).unwrap_err().to_string().contains("`sudo "));
        assert_eq!(
            install_command("ID=\"rocky\"\nID_LIKE=\"rhel centos\""),
            "sudo dnf install clang gcc-c++"
        );
        assert_eq!(install_command("ID=ubuntu"), "sudo apt-get install clang-19 g++");
    }

    #[test]
    fn a_failure_carries_clang_s_message() {
        let clang = Clang::find().unwrap();
        let error = clang.run(clang.command().arg("$(no such file).c")).unwrap_err();
        assert!(error.to_string().contains("$(no such file).c"), "{error}");
    }
}
