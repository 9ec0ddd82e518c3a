//! Where every call from C comes in and its answer goes out. No panic passes, and [`failed`] sees each error.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{LazyLock, Mutex, PoisonError};

use warploom_api::*;
use warploom_os as os;

#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    Driver,
    Runtime,
}

/// For a function that returns a status. Both APIs' are the same 32 bits.
#[inline]
pub fn status(api: Api, name: &str, per_thread: bool, call: impl FnOnce() -> Result<()>) -> CUresult {
    match guarded(per_thread, call) {
        Ok(()) => CUDA_SUCCESS,
        Err(error) => failed(api, name, error),
    }
}

/// For a function that returns something else, and zeros if it fails.
#[inline]
pub fn value<T: Default>(api: Api, name: &str, per_thread: bool, call: impl FnOnce() -> Result<T>) -> T {
    guarded(per_thread, call).map_err(|error| failed(api, name, error)).unwrap_or_default()
}

#[inline]
fn guarded<T>(per_thread: bool, call: impl FnOnce() -> Result<T>) -> Result<T> {
    let caught = || panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err(own_bug()));
    if per_thread { with_per_thread_default(caught) } else { caught() }
}

#[cold]
fn own_bug() -> Error {
    CUDA_ERROR_UNKNOWN.because("the panic above is a bug in warploom, not in the program").aloud()
}

/// Runs on the calling thread, so `os::caller` gives the place in the program that made the call.
#[cold]
#[inline(never)]
fn failed(api: Api, name: &str, error: Error) -> CUresult {
    if api == Api::Runtime {
        warploom_runtime::record_error(&error);
    }
    let code = if api == Api::Runtime { error.runtime_code().name() } else { error.code().name() };
    report(name, &code.unwrap_or_default().to_string_lossy(), &error);
    error.code()
}

/// Tells the observer and the user, as far as they want to know, that a function has failed with `code`.
pub fn report(name: &str, code: &str, error: &Error) {
    static LOG_ERRORS: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("WARPLOOM_LOG_ERRORS").is_some_and(|value| value == "1"));
    if let Some(observer) = warploom_device::observer() {
        observer.call_failed(name, code, error);
    }
    if *LOG_ERRORS && error.code() != CUDA_ERROR_NOT_READY {
        let place = os::caller().map(|caller| format!(" at {caller}")).unwrap_or_default();
        let separator = if error.reason().is_empty() { "" } else { ": " };
        say(&format!("{name}{place} gives {code}{separator}{}", error.reason()));
    } else if error.is_aloud() {
        let reason = error.to_string();
        say_once(if reason.starts_with(name) { reason } else { format!("{name}: {reason}") });
    }
}

pub fn say(message: &str) {
    os::write_stderr(format!("warploom: {message}\n").as_bytes());
}

/// A program that ignores an error may repeat it a million times.
pub fn say_once(message: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut said = SAID.lock().unwrap_or_else(PoisonError::into_inner);
    if !said.contains(&message) {
        say(&message);
        said.insert(message);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_restores_the_default_stream() {
        assert_eq!(status(Api::Driver, "cuInit", true, || panic!("on purpose")), CUDA_ERROR_UNKNOWN);
        assert!(!per_thread_default());
    }
}
