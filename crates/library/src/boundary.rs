//! Where calls from C come into a library, and where the library calls the core. No panic passes either way.

use std::cell::Cell;
use std::ffi::CStr;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::{LazyLock, OnceLock};

use warploom_api::*;
use warploom_os::Library;
use warploom_routine::Core;

/// In an [`Error`], a library's own statuses count from here, above all of the driver's.
pub const OWN_STATUS: u32 = 1 << 16;

/// A function of a library, as it is declared.
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
}

thread_local!(static FUNCTION: Cell<Function> = const { Cell::new(Function { name: "", parameters: &[] }) });

/// One library's statuses for the errors that all libraries have, and its way to NVIDIA's.
pub struct Boundary {
    pub invalid: u32,
    pub unsupported: u32,
    pub failed: u32,
    pub internal: u32,
    pub name_of: fn(u32) -> Option<&'static CStr>,
    pub nvidias_names: &'static [&'static str],
    pub nvidias: OnceLock<Option<Library>>,
}

impl Boundary {
    /// NVIDIA's function of this name, which ends in a zero byte, if calls are to go there.
    pub fn nvidias(&self, symbol: &str) -> Option<NonNull<c_void>> {
        let names = Some(self.nvidias_names).filter(|names| !names.is_empty())?;
        let library = self.nvidias.get_or_init(|| (core().ok()?.nvidias)(names)).as_ref()?;
        library.symbol(CStr::from_bytes_with_nul(symbol.as_bytes()).ok()?)
    }

    /// Runs the body of a function. A failure is reported, and becomes a status.
    pub fn call<T>(&self, function: Function, body: &dyn Fn() -> Result<T>) -> Result<T, u32> {
        FUNCTION.set(function);
        guarded(body).map_err(|error| self.report(function.name, &error))
    }

    #[cold]
    fn report(&self, name: &str, error: &Error) -> u32 {
        let status = match error.code() {
            CUresult(code @ OWN_STATUS..) => code - OWN_STATUS,
            CUDA_ERROR_INVALID_VALUE => self.invalid,
            CUDA_ERROR_NOT_SUPPORTED => self.unsupported,
            CUDA_ERROR_UNKNOWN => self.internal,
            _ => self.failed,
        };
        if let Ok(core) = core() {
            (core.failed)(name, &(self.name_of)(status).unwrap_or_default().to_string_lossy(), error);
        }
        status
    }
}

/// The function that this thread is in.
pub fn current_function() -> Function {
    FUNCTION.get()
}

pub fn guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    let bug = || CUDA_ERROR_UNKNOWN.because("panicked, which is a bug in warploom and not in the program");
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| Err(bug().aloud()))
}

/// The driver, with a context current on this thread.
pub fn driver() -> Result<&'static DriverTable> {
    (core()?.driver)()
}

pub fn core() -> Result<&'static Core> {
    static CORE: LazyLock<Option<&'static Core>> = LazyLock::new(|| {
        // SAFETY: our shim has loaded this file already, and it is never unloaded.
        let library = unsafe { Library::open("libwarploom_core.so".as_ref()) }.ok()?;
        // SAFETY: the core library gives this name to a static `Core`.
        Some(unsafe { library.symbol(c"warploom_for_libraries")?.cast().as_ref() })
    });
    CORE.ok_or_else(|| CUDA_ERROR_NOT_INITIALIZED.because("the core library is not loaded"))
}
