//! Virtual memory management: the program reserves addresses, creates memory, and maps one into the other.

use std::ops::Range;
use std::os::fd::OwnedFd;

use warploom_api::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY};
use warploom_os::SharedPages;

use super::heap::{GRANULE, Owner, Region};
use super::{Allocation, Books, DeviceSet, Holder, Memory, MemoryKind};
use crate::error::{Result, invalid, no_memory, require};

/// Device memory that has no address until it is mapped. Its mappings keep the bytes alive.
#[derive(Debug)]
pub struct PhysicalMemory {
    memory: &'static Memory,
    pages: SharedPages,
    device: usize,
    size: u64,
}

impl PhysicalMemory {
    /// Creates `size` bytes, a multiple of [`GRANULE`].
    pub fn new(memory: &'static Memory, device: usize, size: u64) -> Result<Self> {
        require(size > 0 && size.is_multiple_of(GRANULE), "the size is no multiple of the granularity")?;
        Self::charge(memory, device, size, || SharedPages::new(size as usize))
    }

    /// The memory behind a descriptor that some process exported.
    pub fn import(memory: &'static Memory, device: usize, descriptor: i32) -> Result<Self> {
        let (pages, size) = SharedPages::import(descriptor)
            .map_err(|error| CUDA_ERROR_INVALID_VALUE.because(error.to_string()))?;
        require(
            size > 0 && (size as u64).is_multiple_of(GRANULE),
            "the descriptor is not of exported memory",
        )?;
        Self::charge(memory, device, size as u64, || Ok(pages))
    }

    fn charge(
        memory: &'static Memory,
        device: usize,
        size: u64,
        pages: impl FnOnce() -> std::io::Result<SharedPages>,
    ) -> Result<Self> {
        let used = &mut memory.books.write().used[device];
        if size > memory.capacity - *used {
            return Err(CUDA_ERROR_OUT_OF_MEMORY.because("the device has not that much memory left"));
        }
        let pages = pages().map_err(no_memory)?;
        *used += size;
        Ok(Self { memory, pages, device, size })
    }

    /// A descriptor that another process can import.
    pub fn export(&self) -> Result<OwnedFd> {
        self.pages.export().map_err(no_memory)
    }
}

impl Drop for PhysicalMemory {
    fn drop(&mut self) {
        self.memory.books.write().used[self.device] -= self.size;
    }
}

impl Books {
    /// The starts of the mappings that make up exactly `range`.
    fn mappings(&self, range: Range<u64>) -> Result<Vec<u64>> {
        let (mut starts, mut next) = (Vec::new(), range.start);
        while let Some(region) =
            self.heap.regions.get(&next).filter(|region| next < range.end && region.owner == Owner::Program)
        {
            starts.push(next);
            next = region.pages.end;
        }
        require(!starts.is_empty() && next == range.end, "the range is not made of whole mappings")?;
        Ok(starts)
    }
}

impl Memory {
    /// Reserves addresses, at `hint` if they are free.
    pub fn reserve(&self, size: u64, alignment: u64, hint: u64) -> Result<u64> {
        require(size > 0 && size.is_multiple_of(GRANULE), "the size is no multiple of the granularity")?;
        require(alignment == 0 || alignment.is_power_of_two(), "the alignment is no power of two")?;
        let alignment = alignment.max(GRANULE);
        let mut books = self.books.write();
        let free = &mut books.heap.addresses;
        let hinted =
            hint.is_multiple_of(alignment).then(|| free.take_at(hint..hint.saturating_add(size))).flatten();
        let taken = hinted.or_else(|| free.take(size.checked_add(alignment - GRANULE)?));
        let taken =
            taken.ok_or_else(|| CUDA_ERROR_OUT_OF_MEMORY.because("the device has no addresses left"))?;
        let start = taken.start.next_multiple_of(alignment);
        self.note_size(size);
        books.reservations.insert(start, (start + size, taken));
        Ok(start)
    }

    /// Gives back exactly what one call of [`reserve`](Self::reserve) returned. Nothing may be mapped there.
    pub fn unreserve(&self, address: u64, size: u64) -> Result<()> {
        let mut books = self.books.write();
        let range = address..address.saturating_add(size);
        require(
            books.reservations.get(&address).is_some_and(|(end, _)| *end == range.end),
            "the range is not a reservation",
        )?;
        require(!books.overlaps(&range), "part of the range is still mapped")?;
        if let Some((_, taken)) = books.reservations.remove(&address) {
            books.heap.addresses.give(taken);
        }
        Ok(())
    }

    /// Maps `source`, from `offset` on, at reserved addresses. No device may touch them until it is permitted.
    pub fn map(&self, address: u64, size: u64, source: &PhysicalMemory, offset: u64) -> Result<()> {
        let pages = address..address.saturating_add(size);
        require(size > 0 && (address | size | offset).is_multiple_of(GRANULE), "the range is not aligned")?;
        require(offset.saturating_add(size) <= source.size, "the range is larger than the memory")?;
        let mut books = self.books.write();
        let mut reserved_to = address;
        while let Some((_, &(end, _))) =
            books.reservations.range(..=reserved_to).next_back().filter(|(_, (end, _))| *end > reserved_to)
        {
            reserved_to = end;
        }
        require(
            pages.end <= reserved_to && !books.overlaps(&pages),
            "the range is not reserved, or is mapped already",
        )?;
        let nobody = DeviceSet::default();
        self.space.back_shared(&pages, &source.pages, offset, false).map_err(no_memory)?;
        self.space.permit(&pages, nobody).map_err(no_memory)?;
        books
            .heap
            .regions
            .insert(address, Region { pages, owner: Owner::Program, readers: nobody, writers: nobody });
        let holder = Holder { device: source.device, context: None };
        books.enter(Allocation { address, size, kind: MemoryKind::Mapped, holder, id: 0, flags: 0 }, None);
        Ok(())
    }

    /// Removes whole mappings.
    pub fn unmap(&self, address: u64, size: u64) -> Result<()> {
        let mut books = self.books.write();
        let pages = address..address.saturating_add(size);
        for start in books.mappings(pages.clone())? {
            books.heap.regions.remove(&start);
            books.remove(start);
        }
        self.space.release(&pages).map_err(no_memory)
    }

    /// Sets what `device` may do with whole mappings. The engines do not tell reads from writes, so one that may
    /// only read is not stopped from writing.
    pub fn permit(&self, address: u64, size: u64, device: usize, read: bool, write: bool) -> Result<()> {
        let mut books = self.books.write();
        for start in books.mappings(address..address.saturating_add(size))? {
            let Some(region) = books.heap.regions.get_mut(&start) else { continue };
            (region.readers, region.writers) =
                (region.readers.with(device, read), region.writers.with(device, write));
            self.space.permit(&region.pages, region.readers).map_err(no_memory)?;
        }
        Ok(())
    }

    /// Whether kernels of `device` may read, and may write, the byte at `address`.
    pub fn permissions(&self, device: usize, address: u64) -> (bool, bool) {
        let read_only =
            self.books.read().heap.region(address).is_some_and(|region| !region.writers.contains(device));
        let readable = self.accessible(device, address).is_some();
        (readable, readable && !read_only)
    }

    /// A device that sees all of `range`.
    pub(super) fn view_of_mappings(&self, range: Range<u64>) -> Result<usize> {
        let sees = |&device: &usize| {
            let mut next = range.start;
            while let Some(pages) = self.accessible(device, next).filter(|_| next < range.end) {
                next = pages.end;
            }
            next >= range.end
        };
        (0..self.space.device_count())
            .find(sees)
            .ok_or_else(|| invalid("no device has access to the whole range"))
    }
}
