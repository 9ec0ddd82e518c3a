//! Device memory that other processes use too.
//!
//! To share an allocation, its whole region moves into an anonymous file. Another process of the same user opens
//! that file through `/proc`, and maps it.

use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::AtomicU64;

use warploom_api::{CUDA_ERROR_INVALID_CONTEXT, CUDA_ERROR_INVALID_HANDLE};
use warploom_os::SharedPages;

use super::{Allocation, GRANULE, Memory, PhysicalMemory};
use crate::error::{Result, invalid, no_memory};
use crate::observer::observe;

/// How another process finds a shared byte: a process, its descriptor, that file's inode, and an offset.
pub type Ticket = [u64; 4];

fn ticket(file: &File, offset: u64) -> Result<Ticket> {
    Ok([
        std::process::id().into(),
        file.as_raw_fd() as u64,
        file.metadata().map_err(no_memory)?.ino(),
        offset,
    ])
}

impl Memory {
    /// Lets other processes open an allocation of device memory. The first time for a region, the bytes move, so
    /// `quiesce` must stop the devices from using them.
    pub fn share(&self, allocation: &Allocation, quiesce: impl FnOnce()) -> Result<Ticket> {
        let gone = || invalid("the allocation is freed");
        let start = self.books.read().heap.region(allocation.address).ok_or_else(gone)?.pages.start;
        if !self.books.read().heap.shared.contains_key(&start) {
            quiesce();
        }
        let heap = &mut self.books.write().heap;
        let region = heap.regions.get(&start).ok_or_else(gone)?.clone();
        if let Entry::Vacant(place) = heap.shared.entry(start) {
            let first = start.wrapping_add(self.offset(allocation.holder.device)) as *const u8;
            // SAFETY: the region is backed in its own device's view, and the books are locked.
            let bytes = unsafe { std::slice::from_raw_parts(first, (region.pages.end - start) as usize) };
            let moved = || -> io::Result<File> {
                let pages = SharedPages::new(bytes.len())?;
                let mut file = File::from(pages.export()?);
                file.write_all(bytes)?;
                self.space.back_shared(&region.pages, &pages, 0, false)?;
                self.space.permit(&region.pages, region.readers).map(|()| file)
            };
            place.insert(moved().map_err(no_memory)?);
        }
        observe(|observer| observer.shared(allocation));
        ticket(&heap.shared[&start], allocation.address - start)
    }
}

/// Shared memory that is mapped for one device, until this is dropped.
#[derive(Debug)]
pub struct SharedMapping {
    memory: &'static Memory,
    pages: Range<u64>,
    offset: u64,
    device: usize,
    file: File,
}

impl SharedMapping {
    /// Some new memory, all zero.
    pub fn new(memory: &'static Memory, device: usize) -> Result<Self> {
        let file = SharedPages::new(GRANULE as usize).and_then(|pages| pages.export()).map_err(no_memory)?;
        Self::of(memory, device, file.into(), 0)
    }

    /// Another process's memory.
    pub fn open(memory: &'static Memory, device: usize, ticket: Ticket) -> Result<Self> {
        let [process, descriptor, inode, offset] = ticket;
        if process == u64::from(std::process::id()) {
            return Err(CUDA_ERROR_INVALID_CONTEXT.because("a process cannot open its own handle"));
        }
        // The descriptor may have come to mean another file, which must not be opened at all.
        let path = format!("/proc/{process}/fd/{descriptor}");
        let is_ours = |file: std::fs::Metadata| file.ino() == inode && file.is_file() && offset < file.len();
        let opened = || File::options().read(true).write(true).open(&path).ok();
        let file = std::fs::metadata(&path).is_ok_and(is_ours).then(opened).flatten().ok_or_else(|| {
            CUDA_ERROR_INVALID_HANDLE
                .because("the handle is not of memory that a process of this user still shares")
        })?;
        Self::of(memory, device, file, offset)
    }

    fn of(memory: &'static Memory, device: usize, file: File, offset: u64) -> Result<Self> {
        let size = file.metadata().map_err(no_memory)?.len();
        let source = PhysicalMemory::import(memory, device, file.as_raw_fd())?;
        let start = memory.reserve(size, 0, 0)?;
        let mapping = Self { memory, pages: start..start + size, offset, device, file };
        memory.map(start, size, &source, 0)?;
        memory.permit(start, size, device, true, true).map(|()| mapping)
    }

    /// With which other processes open it.
    pub fn ticket(&self) -> Result<Ticket> {
        ticket(&self.file, self.offset)
    }

    /// The device address of the byte that its ticket names.
    pub fn address(&self) -> u64 {
        self.pages.start + self.offset
    }

    /// Its first two words, and the device address of the second.
    pub fn counters(&self) -> (&[AtomicU64; 2], u64) {
        let first = self.pages.start.wrapping_add(self.memory.offset(self.device));
        // SAFETY: the pages are mapped for as long as `self` lives, and any bits are valid atomics.
        (unsafe { &*(first as *const [AtomicU64; 2]) }, self.pages.start + 8)
    }
}

impl Drop for SharedMapping {
    fn drop(&mut self) {
        let size = self.pages.end - self.pages.start;
        _ = self.memory.unmap(self.pages.start, size);
        _ = self.memory.unreserve(self.pages.start, size);
    }
}
