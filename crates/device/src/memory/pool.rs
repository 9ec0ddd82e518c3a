//! Stream-ordered allocation.
//!
//! An address is needed at once, so a pool allocates at once. A freed block stays in the pool, with the point in
//! its stream from which it is unused. That stream may have it again immediately, and any other once the point is
//! reached. So a host that runs far ahead of the device needs no more memory than one that waits.

use std::collections::HashMap;
use std::sync::Arc;

use warploom_api::CUDA_ERROR_OUT_OF_MEMORY;

use super::{Holder, Memory, MemoryKind};
use crate::error::Result;
use crate::stream::{Mark, Stream};
use crate::sync::Mutex;

/// Beyond this many freed blocks, the pool gives back the unused ones whatever its threshold.
const MOST_FREED_BLOCKS: usize = 256;

/// A pool of device memory. Dropping it frees the blocks that it keeps.
#[derive(Debug)]
pub struct Pool {
    memory: &'static Memory,
    device: usize,
    blocks: Mutex<Blocks>,
}

/// A pool's byte counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoolUsage {
    /// What the program holds.
    pub used: u64,
    /// The most that `used` has been.
    pub used_peak: u64,
    /// What the program holds, and what the pool keeps for it.
    pub reserved: u64,
    /// The most that `reserved` has been.
    pub reserved_peak: u64,
}

#[derive(Debug, Default)]
struct Blocks {
    /// Sizes by address.
    live: HashMap<u64, u64>,
    freed: Vec<Freed>,
    usage: PoolUsage,
}

#[derive(Debug)]
struct Freed {
    address: u64,
    size: u64,
    unused_from: Mark,
}

impl Pool {
    /// An empty pool.
    pub fn new(memory: &'static Memory, device: usize) -> Self {
        Self { memory, device, blocks: Mutex::default() }
    }

    /// The ordinal of the device whose memory it holds.
    pub fn device(&self) -> usize {
        self.device
    }

    /// Allocates for work that `stream` is given from now on.
    pub fn allocate(&self, size: u64, stream: &Stream) -> Result<u64> {
        let address = self.reuse(size, stream).map_or_else(|| self.grow(size), Ok)?;
        let Blocks { live, usage, .. } = &mut *self.blocks.lock();
        live.insert(address, size);
        usage.used += size;
        usage.used_peak = usage.used_peak.max(usage.used);
        Ok(address)
    }

    fn reuse(&self, size: u64, stream: &Stream) -> Option<u64> {
        if super::guard_zone(size) > 0 {
            return None;
        }
        let freed = &mut self.blocks.lock().freed;
        let usable = |mark: &Mark| mark.stream.id() == stream.id() || mark.is_reached();
        let index = freed.iter().rposition(|block| block.size == size && usable(&block.unused_from))?;
        Some(freed.swap_remove(index).address)
    }

    fn grow(&self, size: u64) -> Result<u64> {
        let holder = Holder { device: self.device, context: None };
        let allocate = || self.memory.allocate(holder, MemoryKind::Pooled, size, 0);
        if self.blocks.lock().freed.len() > MOST_FREED_BLOCKS {
            self.trim(0);
        }
        let allocation = allocate().or_else(|error| {
            if error.code() != CUDA_ERROR_OUT_OF_MEMORY || size > self.memory.capacity() {
                return Err(error);
            }
            self.drain();
            allocate()
        })?;
        let usage = &mut self.blocks.lock().usage;
        usage.reserved += size;
        usage.reserved_peak = usage.reserved_peak.max(usage.reserved);
        Ok(allocation.address)
    }

    /// Whether the program holds a block of this pool that starts at `address`.
    pub fn holds(&self, address: u64) -> bool {
        self.blocks.lock().live.contains_key(&address)
    }

    /// Takes a block back once `stream` has done what it holds now. Returns false if the block is not live here.
    pub fn free(&self, address: u64, stream: &Arc<Stream>) -> bool {
        let mut blocks = self.blocks.lock();
        let Some(size) = blocks.live.remove(&address) else { return false };
        blocks.usage.used -= size;
        let unused_from = stream.mark();
        crate::observer::observe(|observer| observer.freed_in_stream(address, &unused_from));
        blocks.freed.push(Freed { address, size, unused_from });
        true
    }

    /// Gives back unused blocks for as long as the pool reserves more than `keep` bytes.
    pub fn trim(&self, keep: u64) {
        let Blocks { freed, usage, .. } = &mut *self.blocks.lock();
        freed.retain(|block| {
            let surplus = usage.reserved > keep && block.unused_from.is_reached();
            if surplus {
                usage.reserved -= block.size;
                _ = self.memory.free(block.address, &[MemoryKind::Pooled]);
            }
            !surplus
        });
    }

    /// Waits until every freed block is unused, and gives them all back.
    fn drain(&self) {
        let marks: Vec<Mark> =
            self.blocks.lock().freed.iter().map(|block| block.unused_from.clone()).collect();
        marks.iter().for_each(Mark::wait);
        self.trim(0);
    }

    /// The byte counts.
    pub fn usage(&self) -> PoolUsage {
        self.blocks.lock().usage
    }

    /// Sets the chosen peaks back to the present counts.
    pub fn reset_peaks(&self, used: bool, reserved: bool) {
        let usage = &mut self.blocks.lock().usage;
        usage.used_peak = if used { usage.used } else { usage.used_peak };
        usage.reserved_peak = if reserved { usage.reserved } else { usage.reserved_peak };
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.drain();
    }
}
