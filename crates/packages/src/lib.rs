//! NVIDIA's packages that some programs need, installed when one first does.
//!
//! pip fetches each from the index that the user has set it up for, and checks it against the hash pinned here.
//! Nothing in a package runs while it is installed. Each gets a folder beside the toolkits, which appears whole.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};

use warploom_cache::Scratch;

/// Where they are, in the data folder.
pub const FOLDER: &str = "packages";

/// One release of a Python wheel that holds no Python.
#[derive(Debug)]
pub struct Package {
    /// What users know it as.
    title: &'static str,
    name: &'static str,
    version: &'static str,
    sha256: &'static str,
    /// Where its headers or libraries are, inside it.
    pub contents: &'static str,
}

/// The CCCL of the CUDA version that we stand in for.
pub const CCCL: Package = Package {
    title: "Thrust, CUB and libcu++ 3.0",
    name: "nvidia-cuda-cccl",
    version: "13.0.85",
    sha256: "e0da7ad981f3a8aff08241b5bfc1af868742a63e2762f53a5171c492ef242649",
    contents: "nvidia/cu13",
};

/// The last CCCL that takes C++11, and that has `thrust::unary_function`, `cub::Sum` and their like.
pub const OLDER_CCCL: Package = Package {
    title: "Thrust, CUB and libcu++ 2.8",
    name: "nvidia-cuda-cccl-cu12",
    version: "12.9.27",
    sha256: "37869e17ce2e1ecec6eddf1927cca0f8c34e64fd848d40453df559091e2d7117",
    contents: "nvidia/cuda_cccl",
};

/// The library that takes Numba's LLVM IR to PTX.
pub const NVVM: Package = Package {
    title: "NVIDIA's libnvvm",
    name: "nvidia-nvvm",
    version: "13.0.88",
    sha256: "c5f41ffeb6466944a026dfa5317d7d85355c119bbec279205d22f1869d1054e0",
    contents: "nvidia/cu13",
};

/// The ways in which a machine may have pip.
const INSTALLERS: [&[&str]; 4] = [&["python3", "-m", "pip"], &["pip3"], &["pip"], &["uv", "pip"]];

/// Why a package is not there, with the command that would put it there.
#[derive(Debug, thiserror::Error)]
#[error("cannot install {title}: {cause}\n  help: this does the same by hand: pip install --no-deps --target {} {pin}", folder.display())]
pub struct Error {
    title: &'static str,
    cause: String,
    folder: PathBuf,
    pin: String,
}

impl Package {
    /// Its folder, from the data folder.
    pub fn folder(&self) -> String {
        format!("{FOLDER}/{}-{}", self.name, self.version)
    }

    /// Its [`contents`](Self::contents), if it is installed in `data_folder`.
    pub fn find(&self, data_folder: &Path) -> Option<PathBuf> {
        Some(data_folder.join(self.folder()).join(self.contents)).filter(|contents| contents.exists())
    }

    /// The same, after installing it if need be. That is announced on standard error.
    pub fn install(&self, data_folder: &Path) -> Result<PathBuf, Error> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(contents) = self.find(data_folder) {
            return Ok(contents);
        }
        let (folder, pin) = (data_folder.join(self.folder()), format!("{}=={}", self.name, self.version));
        let fetched = self.fetch(&pin, data_folder, &folder);
        // If another process was quicker, its copy is as good.
        self.find(data_folder).ok_or_else(|| {
            let cause = fetched.err().map_or("the package is empty".into(), |error| error.to_string());
            Error { title: self.title, cause, folder, pin }
        })
    }

    fn fetch(&self, pin: &str, data_folder: &Path, folder: &Path) -> io::Result<()> {
        if !may_install() {
            return Err(io::Error::other("WARPLOOM_INSTALL is 0"));
        }
        let work = Scratch::inside(data_folder).map_err(io::Error::other)?;
        let mut pip = installer(&work).ok_or_else(|| {
            io::Error::other("this machine has no pip (on Debian: `sudo apt-get install python3-pip`)")
        })?;
        eprintln!("warploom: installing {} ({pin}) with pip, once, into {}", self.title, folder.display());
        fs::write(work.join("pin.txt"), format!("{pin} --hash=sha256:{}\n", self.sha256))?;
        pip.args(["install", "--quiet", "--no-deps", "--require-hashes", "--only-binary=:all:"]);
        let output = pip.args(["--target", "wheel", "-r", "pin.txt"]).output()?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr).trim_end().replace('\n', "\n    ");
            return Err(io::Error::other(format!("pip failed\n    {messages}")));
        }
        folder.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::rename(work.join("wheel"), folder)
    }
}

/// Whether the user lets packages be installed.
pub fn may_install() -> bool {
    env::var_os("WARPLOOM_INSTALL").is_none_or(|value| value != "0")
}

/// The first pip that starts. It runs in `work`, where Python can import nothing of the user's project.
fn installer(work: &Path) -> Option<Command> {
    let command = |words: &[&str]| {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(work).stdin(Stdio::null()).env_remove("LD_PRELOAD");
        // The first two would forbid `--target`. With the last, a machine without a network fails in good time.
        command.envs([("PIP_USER", "0"), ("PIP_REQUIRE_VIRTUALENV", "0"), ("PIP_RETRIES", "2")]);
        command
    };
    let starts = |words: &&[&str]| command(words).arg("--help").output().is_ok_and(|it| it.status.success());
    INSTALLERS.into_iter().find(starts).map(command)
}
