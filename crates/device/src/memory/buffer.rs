//! Device memory that belongs to a value and not to the program.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use super::heap::LARGEST_IN_SLAB;
use super::{ALIGNMENT, Allocation, Holder, Memory, MemoryKind};
use crate::error::Result;

/// An allocation that is freed when dropped.
#[derive(Debug)]
pub struct Buffer {
    memory: &'static Memory,
    allocation: Allocation,
    range: Range<u64>,
}

impl Buffer {
    /// Zeroed memory of a device.
    pub fn new(memory: &'static Memory, device: usize, size: u64) -> Result<Self> {
        Self::of_kind(memory, device, MemoryKind::Internal, size, ALIGNMENT)
    }

    pub(crate) fn of_kind(
        memory: &'static Memory,
        device: usize,
        kind: MemoryKind,
        size: u64,
        align: u64,
    ) -> Result<Self> {
        let padded = size.max(1).saturating_add(align.saturating_sub(ALIGNMENT));
        let allocation = memory.allocate(Holder { device, context: None }, kind, padded, 0)?;
        let start = allocation.address.next_multiple_of(align.max(1));
        let buffer = Self { memory, allocation, range: start..start + size };
        if padded <= LARGEST_IN_SLAB {
            // SAFETY: the bytes were just allocated, and nobody else knows of them.
            unsafe { buffer.bytes().write_bytes(0, size as usize) };
        }
        Ok(buffer)
    }

    /// Its device addresses.
    pub fn range(&self) -> Range<u64> {
        self.range.clone()
    }

    /// Its first four bytes.
    pub fn word(&self) -> &AtomicU32 {
        assert!(self.range.end - self.range.start >= 4);
        // SAFETY: the buffer is that long, is aligned as every allocation is, and lives as long as the borrow.
        unsafe { AtomicU32::from_ptr(self.bytes().cast()) }
    }

    /// Sets its first bytes, before any work can know of it.
    pub(crate) fn initialise(&mut self, bytes: &[u8]) {
        assert!(bytes.len() as u64 <= self.range.end - self.range.start);
        // SAFETY: the buffer is at least that long, and its owner has not shared it yet.
        unsafe { self.bytes().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    fn bytes(&self) -> *mut u8 {
        self.range.start.wrapping_add(self.memory.offset(self.allocation.holder.device)) as *mut u8
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        _ = self.memory.free(self.allocation.address, &[self.allocation.kind]);
    }
}
