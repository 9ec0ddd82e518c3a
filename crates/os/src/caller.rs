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

/// The innermost return address outside our libraries. It unwinds the stack, so it is for failures only.
pub fn caller() -> Option<Caller> {
    Stack::capture().callers().into_iter().find(|caller| !caller.file.contains("/libwarploom_"))
}

/// A thread's return addresses, innermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stack(Vec<usize>);

impl Stack {
    /// Unwinds the calling thread's stack, through a signal's frame too.
    pub fn capture() -> Self {
        let mut frames = [ptr::null_mut(); 48];
        // SAFETY: the buffer has the length given.
        let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as i32) };
        Self(frames.iter().take(count as usize).map(|&frame| frame as usize).collect())
    }

    /// Those that lie outside this library, in files that are still loaded.
    pub fn callers(&self) -> Vec<Caller> {
        let base_at = |address| file_at(address).map(|file| file.dli_fbase);
        // SAFETY: `getauxval` has no preconditions.
        let program = base_at(unsafe { libc::getauxval(libc::AT_PHDR) } as *const c_void);
        let own = base_at(caller as *const c_void);
        let frames = self.0.iter().filter_map(|&frame| Some((frame, file_at(frame as *const c_void)?)));
        let frames = frames.skip_while(|(_, file)| Some(file.dli_fbase) != own);
        let describe = |(frame, file): (usize, libc::Dl_info)| {
            // SAFETY: while a file is loaded the loader keeps its name, a C string, and its header is mapped.
            let (name, header) =
                unsafe { (CStr::from_ptr(file.dli_fname), &*file.dli_fbase.cast::<libc::Elf64_Ehdr>()) };
            // The loader knows the program only by its first argument.
            let path = std::env::current_exe().ok().filter(|_| Some(file.dli_fbase) == program);
            Caller {
                file: path.map_or(name.to_string_lossy().into_owned(), |path| path.display().to_string()),
                offset: frame - if header.e_type == libc::ET_EXEC { 0 } else { file.dli_fbase as usize },
            }
        };
        frames.filter(|(_, file)| Some(file.dli_fbase) != own).map(describe).collect()
    }
}

fn file_at(address: *const c_void) -> Option<libc::Dl_info> {
    // SAFETY: `dladdr` takes any address, and zeros are a valid `Dl_info`.
    unsafe {
        let mut info: libc::Dl_info = mem::zeroed();
        (libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null()).then_some(info)
    }
}
