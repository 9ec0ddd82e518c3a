//! The last error of each thread.

use std::cell::Cell;

use warploom_api::*;

thread_local!(static LAST: Cell<cudaError> = const { Cell::new(cudaSuccess) });

/// Notes the failure of a runtime call. "Not ready" answers a query, and is no failure.
pub fn record(error: &Error) {
    if error.runtime_code() != cudaErrorNotReady {
        LAST.set(error.runtime_code());
    }
}

pub fn take() -> Result<cudaError> {
    Ok(LAST.replace(cudaSuccess))
}

pub fn peek() -> Result<cudaError> {
    Ok(LAST.get())
}

pub fn name(error: cudaError) -> Result<In<'static, u8>> {
    Ok(error.name().unwrap_or(UNKNOWN_CODE).into())
}

pub fn message(error: cudaError) -> Result<In<'static, u8>> {
    Ok(error.message().unwrap_or(UNKNOWN_CODE).into())
}

const UNKNOWN_CODE: &std::ffi::CStr = c"unrecognized error code";
