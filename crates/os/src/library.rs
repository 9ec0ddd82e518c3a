//! Shared libraries opened at run time.

use std::ffi::{CStr, CString, OsStr, c_void};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

/// An open shared library. Dropping it unloads the code.
#[derive(Debug)]
pub struct Library(NonNull<c_void>);

// SAFETY: the loader's handles may be used from any thread.
unsafe impl Send for Library {}
// SAFETY: looking up a symbol is thread-safe.
unsafe impl Sync for Library {}

impl Library {
    /// Opens a library and binds its imports, without adding its symbols to the global scope.
    /// A path without a slash is searched for as the loader does.
    ///
    /// # Safety
    /// The library's initialisers run, so the caller must trust the file.
    pub unsafe fn open(path: &Path) -> io::Result<Self> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the path is a C string, and the caller vouches for the code.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL) };
        NonNull::new(handle).map(Self).ok_or_else(|| {
            // SAFETY: after a failure `dlerror` gives a C string, valid until this thread next calls the loader.
            io::Error::other(unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy().into_owned())
        })
    }

    /// The address of an exported symbol, valid while the library is open.
    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the handle is open, and the name is a C string.
        NonNull::new(unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) })
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { libc::dlclose(self.0.as_ptr()) };
    }
}

/// The files whose code is mapped into this process, by their real paths.
pub fn loaded_files() -> Vec<PathBuf> {
    let maps = std::fs::read("/proc/self/maps").unwrap_or_default();
    let file = |line: &[u8]| {
        let (fields, path) = line.split_at(line.iter().position(|&byte| byte == b'/')?);
        fields.contains(&b'x').then(|| OsStr::from_bytes(path).into())
    };
    maps.split(|&byte| byte == b'\n').filter_map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_symbols_and_names_a_missing_file() {
        // SAFETY: the C library is loaded already, and the other file does not exist.
        let [libc, missing] =
            ["libc.so.6", "/no/such.so"].map(|path| unsafe { Library::open(path.as_ref()) });
        let libc = libc.unwrap();
        assert!(libc.symbol(c"malloc").is_some());
        assert!(libc.symbol(c"no_such_function").is_none());
        assert!(missing.unwrap_err().to_string().contains("/no/such.so"));
    }
}
