//! The place in the program from which this library was called.

use std::ffi::{CStr, c_void};
use std::{fmt, mem, ptr};

/// A return address, as `addr2line` wants it.
#[derive(Debug)]
pub struct Caller {
    /// The executable or shared library.
    pub file: String,
    /// From the start of that file's mapping.
    pub offset: usize,
}

impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{:#x}", self.file, self.offset)
    }
}

/// The innermost return address outside this library. It unwinds the stack, so it is for failures only.
pub fn caller() -> Option<Caller> {
    let mut frames = [ptr::null_mut(); 32];
    // SAFETY: the buffer has the length given.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as i32) };
    let own = file_at(caller as *const c_void)?.dli_fbase;
    let frames = frames.iter().take(count as usize).filter_map(|&frame| Some((frame, file_at(frame)?)));
    let (frame, file) =
        frames.skip_while(|(_, file)| file.dli_fbase != own).find(|(_, file)| file.dli_fbase != own)?;
    // SAFETY: the loader keeps the name, a C string, while the file is loaded, as one with a live frame is.
    let name = unsafe { CStr::from_ptr(file.dli_fname) };
    Some(Caller {
        file: name.to_string_lossy().into_owned(),
        offset: frame as usize - file.dli_fbase as usize,
    })
}

fn file_at(address: *const c_void) -> Option<libc::Dl_info> {
    // SAFETY: `dladdr` takes any address, and zeros are a valid `Dl_info`.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null()).then_some(info)
    }
}
