//! Ways to fail. A device reports CUDA's own error codes, each with its reason.

use std::{fmt, io};

use warploom_api::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY};
pub(crate) use warploom_api::{Error, Result};

/// Fails with an invalid value unless `condition` holds.
#[inline]
pub fn require(condition: bool, reason: &'static str) -> Result<()> {
    if condition { Ok(()) } else { Err(invalid(reason)) }
}

/// The error for an argument that is out of range, or names something that it must not.
pub fn invalid(reason: &'static str) -> Error {
    CUDA_ERROR_INVALID_VALUE.because(reason)
}

/// The system refuses us nothing but memory, address space and descriptors.
pub(crate) fn no_memory(error: io::Error) -> Error {
    CUDA_ERROR_OUT_OF_MEMORY.because(format!("the system has no memory to give: {error}"))
}

/// Tells the user something on standard error, in one write so that threads do not interleave.
pub fn say(message: impl fmt::Display) {
    warploom_os::write_stderr(format!("warploom: {message}\n").as_bytes());
}
