//! What a device and a library such as cuBLAS know of each other.
//!
//! A library checks a call's arguments, and gives a stream a [`Routine`]: host code that does the work when the
//! stream gets there. It finds its operands only then, because a pointer may itself lie in device memory.
//!
//! These types pass between two shared libraries, which is sound because one `cargo build` makes both and they
//! are unpacked together. Each has its own `std`, so no panic may pass.

mod team;

use std::sync::Arc;

pub use team::{Crew, Team};
use warploom_api::{CUstream, DriverTable, Error, Result};

/// The work of a routine. A graph runs it many times.
pub type Body = dyn Fn(&dyn Memory, &Team) -> Result<()> + Send + Sync;

/// A library's counterpart of a launch. If it fails, so does its context.
#[derive(Clone)]
pub struct Routine {
    /// The function that the program called.
    pub name: &'static str,
    /// Whether it is worth more than one thread.
    pub is_large: bool,
    pub body: Arc<Body>,
}

/// Evenly spaced runs of bytes, of which there is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub address: u64,
    pub width: usize,
    pub rows: usize,
    pub pitch: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// And perhaps read.
    Write,
}

/// Device memory, as a running routine sees it.
///
/// # Safety
/// What `locate` gives stays readable and writable until the routine returns.
pub unsafe trait Memory {
    /// Where the bytes of a device's area are in this process, and their pitch there. They may be a copy, so what is
    /// written through one answer need not show through another.
    fn locate(&self, area: Area, access: Access) -> Result<Area>;
}

/// What the core library does for the others. It exports one as `warploom_for_libraries`.
pub struct Core {
    /// The driver, with a context current on this thread.
    pub driver: fn() -> Result<&'static DriverTable>,
    /// Puts a routine in a stream.
    pub submit: fn(CUstream, Routine) -> Result<()>,
    /// NVIDIA's library of one of these names, if it is installed and the program runs on a GPU.
    pub nvidias: fn(&[&str]) -> Option<warploom_os::Library>,
    /// Hears that a function has failed, with the name of its status.
    pub failed: fn(function: &str, status: &str, &Error),
}
