//! nvcc's command line and dialect, over clang.
//!
//! ```text
//!             ┌─ device: front end ─ IR edits ─┬─ PTX ─────┬─ fat binary ─┐
//! source.cu ──┤            ▲  │                └─ bitcode ─┘              ▼
//!             │      dialect fixes                                        │
//!             │            │  ▼                                           │
//!             └─ host:   front end ─────────── IR edits ──────────────────┴─ object ─ link
//! ```
//!
//! [`Options`] reads the command line, and a [`Toolchain`] carries it out. This crate runs no device code.

#![forbid(unsafe_code)]

mod assemble;
mod back_edges;
mod cccl;
mod dependencies;
mod device_code;
mod device_link;
mod diagnostics;
mod dialect;
mod edits;
mod front_end;
mod goals;
mod host_flags;
mod in_memory;
mod link;
mod openmp;
mod options;
mod process;
mod toolkit;
mod unit;
mod utf16;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io};

use warploom_cache::{Cache, Scratch};
use warploom_clang::Clang;

pub use assemble::assemble;
pub use in_memory::{Compiled, InMemory, Text};
pub use options::{Goal, Options};
pub use toolkit::{Packed, Toolkit};

/// Why nothing was built.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The command line cannot be carried out.
    #[error("{0}")]
    Usage(String),
    /// The program has a mistake. These are the compiler's or linker's messages, ready to print as they are.
    #[error("{0}")]
    Program(String),
    #[error("cannot {verb} {path}: {source}")]
    File { verb: &'static str, path: PathBuf, source: io::Error },
    #[error(transparent)]
    Clang(#[from] warploom_clang::Error),
    #[error(transparent)]
    Cache(#[from] warploom_cache::Error),
    #[error(transparent)]
    Package(#[from] warploom_packages::Error),
}

type Result<T, E = Error> = std::result::Result<T, E>;

/// One command line, with the tools to carry it out.
#[derive(Clone)]
pub struct Toolchain {
    options: Options,
    toolkit: Toolkit,
    clang: Clang,
    cache: Cache,
    /// Where warnings go in place of standard error.
    log: Option<Arc<Mutex<String>>>,
    host_flags_for_clang: OnceLock<Vec<String>>,
    wrapper_flags: OnceLock<Vec<String>>,
}

impl Toolchain {
    pub fn new(options: Options, toolkit: Toolkit) -> Result<Self> {
        let (clang, cache) = (Clang::find()?, Cache::open()?);
        Ok(Self {
            options,
            toolkit,
            clang,
            cache,
            log: None,
            host_flags_for_clang: OnceLock::new(),
            wrapper_flags: OnceLock::new(),
        })
    }

    fn scratch(&self) -> Result<Scratch> {
        Ok(self.cache.scratch()?)
    }
}

fn cannot(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::File { verb, path: path.to_owned(), source }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(cannot("read", path))
}

/// Reads an options file, or what clang wrote, which escapes all bytes that are not ASCII.
fn read_text(path: &Path) -> Result<String> {
    Ok(warploom_text::decode(&read(path)?).into_owned())
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).map_err(cannot("write", path))
}
