//! Address space and the pages behind it.
//!
//! A [`Reservation`] is a range of addresses that faults when touched. Parts of it are then backed by private
//! pages, or by [`SharedPages`], which can appear at several addresses at once.

use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::LazyLock;

use libc::{MAP_ANONYMOUS, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, MAP_SHARED};
use libc::{PROT_NONE, PROT_READ, PROT_WRITE, c_int, c_void};

/// The size and alignment at which the system can use transparent huge pages.
pub const HUGE_PAGE: usize = 2 << 20;

const UNBACKED: c_int = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

/// The size of an ordinary page.
pub fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    static SIZE: LazyLock<usize> = LazyLock::new(|| unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize);
    *SIZE
}

/// Whether every page of the range belongs to some mapping of this process.
pub fn is_mapped(range: Range<usize>) -> bool {
    let start = range.start & !(page_size() - 1);
    // SAFETY: an asynchronous `msync` changes nothing, and fails where a page is not mapped.
    unsafe { libc::msync(start as *mut c_void, range.end - start, libc::MS_ASYNC) == 0 }
}

/// A range of addresses that nothing else in the process will be given. All of it faults at first.
///
/// Its methods take absolute, page-aligned addresses, and panic on any outside the reservation. It hands out
/// no references, so whoever dereferences its addresses answers for their being backed.
#[derive(Debug)]
pub struct Reservation {
    start: usize,
    len: usize,
}

impl Reservation {
    /// Reserves `len` bytes anywhere, aligned to `align`, a power of two.
    pub fn new(len: usize, align: usize) -> io::Result<Self> {
        let len = len.next_multiple_of(page_size());
        let padded = Self::near(0, len + align)?;
        let start = padded.start.next_multiple_of(align);
        let (head, tail) = (padded.start..start, start + len..padded.range().end);
        std::mem::forget(padded);
        for unwanted in [head, tail] {
            drop(Self { start: unwanted.start, len: unwanted.len() });
        }
        Ok(Self { start, len })
    }

    /// Reserves `len` bytes at exactly `start`, unless something is there already.
    pub fn at(start: usize, len: usize) -> io::Result<Self> {
        let reservation = Self::near(start, len)?;
        if reservation.start == start { Ok(reservation) } else { Err(io::ErrorKind::AddrInUse.into()) }
    }

    fn near(hint: usize, len: usize) -> io::Result<Self> {
        let len = len.next_multiple_of(page_size());
        // SAFETY: without `MAP_FIXED` the system picks addresses that are not in use.
        let start = mapped(unsafe { libc::mmap(hint as *mut c_void, len, PROT_NONE, UNBACKED, -1, 0) })?;
        Ok(Self { start, len })
    }

    /// The reserved addresses.
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.len
    }

    /// Makes pages readable and writable. Those that were never backed read as zero.
    pub fn commit(&self, pages: Range<usize>) -> io::Result<()> {
        self.protect(pages, true, true)
    }

    /// Sets what may be done with pages, and keeps their contents.
    pub fn protect(&self, pages: Range<usize>, read: bool, write: bool) -> io::Result<()> {
        let protection =
            if read { PROT_READ } else { PROT_NONE } | if write { PROT_WRITE } else { PROT_NONE };
        // SAFETY: the pages are this reservation's, and it lends no references to them.
        succeeded(unsafe { libc::mprotect(self.pointer(&pages), pages.len(), protection) })
    }

    /// Gives pages back to the system. They fault again.
    pub fn release(&self, pages: Range<usize>) -> io::Result<()> {
        // SAFETY: the pages are this reservation's, and it lends no references to them.
        let at =
            unsafe { libc::mmap(self.pointer(&pages), pages.len(), PROT_NONE, UNBACKED | MAP_FIXED, -1, 0) };
        mapped(at).map(drop)
    }

    /// Asks for huge pages. The system is free to ignore it.
    pub fn prefer_huge_pages(&self, pages: Range<usize>) {
        // SAFETY: the advice changes no contents.
        unsafe { libc::madvise(self.pointer(&pages), pages.len(), libc::MADV_HUGEPAGE) };
    }

    /// Makes `source`, from its byte `offset` on, appear at `pages`, readable and writable.
    /// The mapping outlives `source`.
    pub fn map(&self, pages: Range<usize>, source: &SharedPages, offset: usize) -> io::Result<()> {
        let (protection, flags, file) =
            (PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, source.file.as_raw_fd());
        // SAFETY: the pages are this reservation's, and it lends no references to them.
        let at =
            unsafe { libc::mmap(self.pointer(&pages), pages.len(), protection, flags, file, offset as _) };
        mapped(at).map(drop)
    }

    fn pointer(&self, pages: &Range<usize>) -> *mut c_void {
        assert!(self.start <= pages.start && pages.end <= self.range().end, "pages outside the reservation");
        pages.start as *mut c_void
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.len > 0 {
            // SAFETY: the range is this reservation's own.
            unsafe { libc::munmap(self.start as *mut c_void, self.len) };
        }
    }
}

/// Zeroed pages without an address, which [`Reservation::map`] can show at any number of them.
#[derive(Debug)]
pub struct SharedPages {
    file: OwnedFd,
}

impl SharedPages {
    /// Creates `len` bytes. They take up memory only once touched.
    pub fn new(len: usize) -> io::Result<Self> {
        let mut largest_file = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: it only writes to `largest_file`.
        unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut largest_file) };
        // The pages are a file to the system, which would end the process.
        if len as u64 > largest_file.rlim_cur {
            return Err(io::Error::other("shared pages count against the limit on the size of files"));
        }
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"warploom".as_ptr(), libc::MFD_CLOEXEC) };
        succeeded(descriptor)?;
        // SAFETY: the descriptor is open, and nothing else owns it.
        let file = unsafe { std::fs::File::from_raw_fd(descriptor) };
        file.set_len(len as u64)?;
        Ok(Self { file: file.into() })
    }

    /// A new descriptor for the same pages, which another process can import.
    pub fn export(&self) -> io::Result<OwnedFd> {
        self.file.try_clone()
    }

    /// The pages behind a descriptor that [`export`](Self::export) made, and their size.
    /// The caller keeps its descriptor.
    pub fn import(descriptor: i32) -> io::Result<(Self, usize)> {
        // SAFETY: duplicating fails cleanly if the number is not an open descriptor.
        let copy = unsafe { libc::fcntl(descriptor, libc::F_DUPFD_CLOEXEC, 0) };
        succeeded(copy)?;
        // SAFETY: the copy is open, and nothing else owns it.
        let file = unsafe { std::fs::File::from_raw_fd(copy) };
        let len = file.metadata()?.len() as usize;
        Ok((Self { file: file.into() }, len))
    }
}

fn mapped(result: *mut c_void) -> io::Result<usize> {
    if result == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(result as usize) }
}

fn succeeded(result: c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_pages_appear_at_two_addresses() {
        let page = page_size();
        let space = Reservation::new(2 * page, HUGE_PAGE).unwrap();
        let (first, second) = (space.range().start, space.range().start + page);
        assert_eq!(first % HUGE_PAGE, 0);
        let pages = SharedPages::new(page).unwrap();
        space.map(first..second, &pages, 0).unwrap();
        space.map(second..second + page, &pages, 0).unwrap();
        drop(pages);
        // SAFETY: both addresses were just mapped.
        let seen = unsafe {
            (first as *mut u32).write_volatile(42);
            (second as *const u32).read_volatile()
        };
        assert_eq!(seen, 42);
    }

    #[test]
    fn taken_addresses_are_refused() {
        let first = Reservation::new(1 << 20, 1).unwrap();
        assert!(is_mapped(first.range()));
        assert!(!is_mapped(0..1));
        assert!(Reservation::at(first.range().start, 1 << 20).is_err());
    }
}
