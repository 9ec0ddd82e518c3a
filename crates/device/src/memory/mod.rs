//! The memory of all devices: one address space, as under CUDA's unified addressing, and a record of every
//! allocation in it.
//!
//! `space` keeps device memory apart from the host's, `heap` places allocations, `mapping` lets a program place
//! them itself, `pool` recycles them in stream order, and `sharing` shows them to other processes.

mod buffer;
mod heap;
mod mapping;
mod pool;
mod ranges;
mod sharing;
mod space;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::{
    CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED,
    CUDA_ERROR_OUT_OF_MEMORY,
};

pub use self::buffer::Buffer;
pub use self::heap::{ALIGNMENT, GRANULE};
use self::heap::{Heap, Owner, Place};
pub use self::mapping::PhysicalMemory;
pub use self::pool::{Pool, PoolUsage};
pub use self::sharing::{SharedMapping, Ticket};
use self::space::AddressSpace;
pub use self::space::DeviceSet;
use crate::error::{Result, no_memory, require};
use crate::observer::observe;
use crate::sync::RwLock;

const FREED_REMEMBERED: usize = 64;
const QUARANTINE_BYTES: u64 = 256 << 20;

/// The bytes to leave unused after an allocation.
fn guard_zone(size: u64) -> u64 {
    let wanted = crate::observer().is_some_and(|observer| observer.wants_guard_zones());
    if wanted { size.clamp(4 << 10, 1 << 20) } else { 0 }
}

/// What an allocation is for, which decides who may touch it and which call frees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryKind {
    /// Ordinary device memory.
    Device,
    /// Device memory from a stream-ordered pool.
    Pooled,
    /// Device memory that the program cannot free: a module's variable, an array, the device heap.
    Internal,
    /// Device memory that the program mapped into addresses that it reserved.
    Mapped,
    /// Memory that the host and every device share.
    Managed,
    /// A module's `__managed__` variable.
    ManagedVariable,
    /// Host memory that every device can touch, at the same address.
    Pinned,
    /// The program's own host memory, which devices touch at another address.
    Registered,
}

impl MemoryKind {
    /// Whether CUDA calls it host memory.
    pub fn is_host(self) -> bool {
        matches!(self, Self::Pinned | Self::Registered)
    }

    /// Whether CUDA calls it managed memory.
    pub fn is_managed(self) -> bool {
        matches!(self, Self::Managed | Self::ManagedVariable)
    }

    /// Whether host code may dereference it.
    pub fn is_host_accessible(self) -> bool {
        self.is_host() || self.is_managed()
    }
}

/// Whom an allocation is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    /// The device's ordinal.
    pub device: usize,
    /// The context whose end frees it. Pools and mappings outlive contexts.
    pub context: Option<u64>,
}

/// A live allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// Its first byte. For registered memory, the host's address.
    pub address: u64,
    /// The size that was asked for.
    pub size: u64,
    /// What it is for.
    pub kind: MemoryKind,
    /// Whom it was made for.
    pub holder: Holder,
    /// Never repeats within the process.
    pub id: u64,
    /// The flags of the call that made it, which only that API understands.
    pub flags: u32,
}

impl Allocation {
    /// The addresses of its bytes.
    pub fn range(&self) -> Range<u64> {
        self.address..self.address + self.size
    }

    fn owner(&self) -> Owner {
        if self.kind.is_host_accessible() { Owner::Everyone } else { Owner::Device(self.holder.device) }
    }
}

/// The memory of all devices.
#[derive(Debug)]
pub struct Memory {
    space: &'static AddressSpace,
    /// The bytes that each device has.
    capacity: u64,
    /// Some allocation has spanned 4 GiB or more.
    huge: AtomicBool,
    books: RwLock<Books>,
}

#[derive(Debug)]
struct Books {
    heap: Heap,
    allocations: BTreeMap<u64, (Allocation, Option<Place>)>,
    /// The ends of the address ranges that the program reserved, by their starts.
    reservations: BTreeMap<u64, (u64, Range<u64>)>,
    /// The latest allocations to lose their pages, to explain faults with.
    freed: VecDeque<Allocation>,
    quarantine: VecDeque<(Allocation, Place)>,
    quarantined_bytes: u64,
    used: Vec<u64>,
    last_id: u64,
}

impl Books {
    fn find(&self, address: u64) -> Option<Allocation> {
        let (allocation, _) = self.allocations.range(..=address).next_back()?.1;
        allocation.range().contains(&address).then_some(*allocation)
    }

    fn overlaps(&self, range: &Range<u64>) -> bool {
        self.allocations
            .range(..range.end)
            .next_back()
            .is_some_and(|(_, (last, _))| last.range().end > range.start)
    }

    fn enter(&mut self, mut allocation: Allocation, place: Option<Place>) -> Allocation {
        self.last_id += 1;
        allocation.id = self.last_id;
        self.allocations.insert(allocation.address, (allocation, place));
        observe(|observer| observer.allocated(&allocation));
        allocation
    }

    /// Gives a place back to the heap, after a time in quarantine if the observer asks for that.
    fn release(&mut self, allocation: Allocation, place: Place) {
        let bytes = |allocation: &Allocation| allocation.size + guard_zone(allocation.size);
        if guard_zone(allocation.size) == 0 {
            return self.heap.free(allocation.owner(), place);
        }
        self.quarantined_bytes += bytes(&allocation);
        self.quarantine.push_back((allocation, place));
        while self.quarantined_bytes > QUARANTINE_BYTES
            && let Some((oldest, place)) = self.quarantine.pop_front()
        {
            self.quarantined_bytes -= bytes(&oldest);
            self.heap.free(oldest.owner(), place);
        }
    }

    fn remove(&mut self, address: u64) {
        let Some((allocation, place)) = self.allocations.remove(&address) else { return };
        observe(|observer| observer.freed(&allocation));
        if let Some(place) = place {
            self.release(allocation, place);
            if self.heap.region(address).is_none() {
                self.freed.truncate(FREED_REMEMBERED);
                self.freed.push_front(allocation);
            }
            if !allocation.kind.is_host_accessible() {
                self.used[allocation.holder.device] -= allocation.size.next_multiple_of(ALIGNMENT);
            }
        }
    }
}

impl Memory {
    /// Without a `capacity` for each, the devices share the machine's memory equally.
    pub(crate) fn new(devices: usize, capacity: Option<u64>) -> Result<Self> {
        let space = &*Box::leak(Box::new(AddressSpace::new(devices).map_err(no_memory)?));
        let addresses = space.addresses();
        let share = |bytes: u64| bytes / devices as u64 / GRANULE * GRANULE;
        let capacity = capacity.unwrap_or_else(|| share(warploom_os::memory_size()));
        let (allocations, reservations, freed) = Default::default();
        let books = Books {
            heap: Heap::new(space),
            allocations,
            reservations,
            freed,
            quarantine: VecDeque::new(),
            quarantined_bytes: 0,
            used: vec![0; devices],
            last_id: 0,
        };
        Ok(Self {
            space,
            capacity: capacity.min(share(addresses.end - addresses.start)),
            huge: AtomicBool::new(false),
            books: RwLock::new(books),
        })
    }

    /// The bytes that each device has: its model's, or its share of what the machine and the cgroup allow.
    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// The bytes that `device` has left.
    pub fn available(&self, device: usize) -> u64 {
        self.capacity - self.books.read().used[device]
    }

    /// What `device` adds, wrapping, to an address to find the byte in this process.
    pub fn offset(&self, device: usize) -> u64 {
        self.space.offset(device)
    }

    /// Whether `address` is in the range that device pointers come from, whether or not it is allocated.
    pub fn is_device_address(&self, address: u64) -> bool {
        self.space.addresses().contains(&address)
    }

    /// Allocates `size` bytes, which is not zero, aligned to [`ALIGNMENT`].
    pub fn allocate(&self, holder: Holder, kind: MemoryKind, size: u64, flags: u32) -> Result<Allocation> {
        require(size > 0, "an allocation cannot be empty")?;
        let mut allocation = Allocation { address: 0, size, kind, holder, id: 0, flags };
        let mut books = self.books.write();
        let shared = kind.is_host_accessible();
        let left = if shared {
            self.capacity * books.used.len() as u64
        } else {
            self.capacity - books.used[holder.device]
        };
        if size > left {
            return Err(
                CUDA_ERROR_OUT_OF_MEMORY.because(format!("{size} bytes were asked for, and {left} are left"))
            );
        }
        let place = books.heap.place(allocation.owner(), size + guard_zone(size))?;
        if !shared {
            books.used[holder.device] += size.next_multiple_of(ALIGNMENT);
        }
        self.note_size(size);
        allocation.address = place.address;
        Ok(books.enter(allocation, Some(place)))
    }

    fn note_size(&self, size: u64) {
        if size >= 1 << 32 {
            self.huge.store(true, Relaxed);
        }
    }

    /// Whether a 32-bit index could wrap around inside some allocation.
    pub(crate) fn has_huge_allocations(&self) -> bool {
        self.huge.load(Relaxed)
    }

    /// Frees the allocation that starts at `address`, if it is of one of the `kinds`.
    /// Work that still uses it may fault.
    pub fn free(&self, address: u64, kinds: &[MemoryKind]) -> Result<()> {
        let mut books = self.books.write();
        let found =
            books.allocations.get(&address).is_some_and(|(allocation, _)| kinds.contains(&allocation.kind));
        require(found, "the pointer is not the start of a live allocation of the kind that this call frees")?;
        books.remove(address);
        Ok(())
    }

    /// Frees all that a context holds.
    pub(crate) fn free_all(&self, context: u64) {
        let mut books = self.books.write();
        let held =
            books.allocations.values().filter(|(allocation, _)| allocation.holder.context == Some(context));
        let held = held.inspect(|(allocation, _)| observe(|observer| observer.abandoned(allocation)));
        let addresses: Vec<u64> = held.map(|(allocation, _)| allocation.address).collect();
        addresses.into_iter().for_each(|address| books.remove(address));
    }

    /// Lets devices touch a range of the program's own memory.
    pub fn register(&self, holder: Holder, address: u64, size: u64, flags: u32) -> Result<()> {
        let range = address..address.saturating_add(size);
        require(address != 0 && size > 0, "the range to register is null or empty")?;
        require(
            !self.is_device_address(address),
            "the range to register is device, pinned or managed memory",
        )?;
        let mapped = warploom_os::is_mapped(range.start as usize..range.end as usize);
        require(mapped, "the range to register is not all mapped")?;
        let mut books = self.books.write();
        if books.overlaps(&range) {
            return Err(
                CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED.because("part of the range is registered already")
            );
        }
        self.note_size(size);
        books.enter(Allocation { address, size, kind: MemoryKind::Registered, holder, id: 0, flags }, None);
        Ok(())
    }

    /// Undoes [`register`](Self::register).
    pub fn unregister(&self, address: u64) -> Result<()> {
        match self.find(address) {
            None => Err(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED.because("the pointer is not registered")),
            Some(_) => self.free(address, &[MemoryKind::Registered]),
        }
    }

    /// The allocation that `address` lies in. Registered memory is found by its host address.
    pub fn find(&self, address: u64) -> Option<Allocation> {
        self.books.read().find(address)
    }

    /// Like [`find`](Self::find), and also knows registered memory by the pointers that devices have to it.
    /// Gives the address in the allocation's own terms too.
    pub fn resolve(&self, address: u64) -> Option<(Allocation, u64)> {
        let books = self.books.read();
        let registered = |device| {
            let host = address.wrapping_add(self.offset(device));
            books.find(host).filter(|found| found.kind == MemoryKind::Registered).map(|found| (found, host))
        };
        let direct = books.find(address).map(|found| (found, address));
        direct.or_else(|| (0..self.space.device_count()).find_map(registered))
    }

    /// The allocation that a bad `address` most likely came from, and whether it is live. Does not wait for the
    /// books, and so may find none.
    pub(crate) fn try_find_nearest(&self, address: u64) -> Option<(Allocation, bool)> {
        let books = self.books.try_read()?;
        let neighbours = books
            .allocations
            .range(..=address)
            .next_back()
            .into_iter()
            .chain(books.allocations.range(address..).next());
        let candidates = neighbours
            .map(|(_, (live, _))| (*live, true))
            .chain(books.freed.iter().map(|freed| (*freed, false)));
        // Indices run past the end far more often than they go negative.
        let distance = |range: Range<u64>| {
            address.saturating_sub(range.end - 1) + 16 * range.start.saturating_sub(address)
        };
        candidates.min_by_key(|(allocation, _)| distance(allocation.range()))
    }

    /// The pointer by which kernels of `device` reach the byte at `address` of an allocation.
    pub fn device_pointer(&self, device: usize, allocation: &Allocation, address: u64) -> u64 {
        if allocation.kind == MemoryKind::Registered {
            address.wrapping_sub(self.offset(device))
        } else {
            address
        }
    }

    /// The addresses around `address` that a kernel of `device` can touch without a fault.
    pub(crate) fn accessible(&self, device: usize, address: u64) -> Option<Range<u64>> {
        let books = self.books.read();
        if let Some(region) = books.heap.region(address) {
            return region.readers.contains(device).then(|| region.pages.clone());
        }
        let offset = self.offset(device);
        let host = books
            .find(address.wrapping_add(offset))
            .filter(|found| found.kind == MemoryKind::Registered)?
            .range();
        Some(host.start.wrapping_sub(offset)..host.end.wrapping_sub(offset))
    }

    /// Where in this process the `len` bytes from `address` are, for the device's own copies. Fails unless they
    /// are within one allocation, or within neighbouring mappings.
    pub(crate) fn locate(&self, allocation: &Allocation, address: u64, len: u64) -> Result<usize> {
        let end = address.saturating_add(len);
        let view = match allocation.kind {
            MemoryKind::Mapped => self.view_of_mappings(address..end)?,
            _ => {
                require(end <= allocation.range().end, "the range goes past the end of its allocation")?;
                allocation.holder.device
            }
        };
        let direct = allocation.kind.is_host_accessible();
        Ok(if direct { address } else { address.wrapping_add(self.offset(view)) } as usize)
    }

    /// Lets kernels of `peer` touch the memory of `device`, or stops them.
    pub fn admit_peer(&self, device: usize, peer: usize, admitted: bool) -> Result<()> {
        self.books.write().heap.admit(device, peer, admitted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOLDER: Holder = Holder { device: 0, context: Some(1) };

    fn peek(address: u64) -> Option<u8> {
        // SAFETY: the closure owns nothing, and the test is about which addresses fault.
        unsafe { warploom_os::catch_fault(|| (address as *const u8).read_volatile()) }.ok()
    }

    #[test]
    fn each_party_sees_only_the_memory_that_it_may() {
        let memory = Memory::new(2, None).unwrap();
        let seen_by = |address: u64| {
            let kernels = [0, 1].map(|device| peek(address.wrapping_add(memory.offset(device))).is_some());
            assert_eq!(kernels, [0, 1].map(|device| memory.accessible(device, address).is_some()));
            (peek(address).is_some(), kernels)
        };
        let private = memory.allocate(HOLDER, MemoryKind::Device, 5 << 20, 0).unwrap().address;
        let managed = memory.allocate(HOLDER, MemoryKind::Managed, 100, 0).unwrap().address;
        assert_eq!(seen_by(private), (false, [true, false]));
        assert_eq!(seen_by(managed), (true, [true, true]));
        assert_eq!(seen_by(0), (false, [false, false]));
        memory.admit_peer(0, 1, true).unwrap();
        assert_eq!(seen_by(private), (false, [true, true]));
        memory.free(private, &[MemoryKind::Device]).unwrap();
        assert_eq!(seen_by(private), (false, [false, false]));
    }

    #[test]
    fn equal_arrays_start_at_different_places_in_a_page() {
        let memory = Memory::new(1, None).unwrap();
        for size in [64 << 10, 4 << 20] {
            let allocate = |_| memory.allocate(HOLDER, MemoryKind::Device, size, 0).unwrap().address % 4096;
            assert_eq!((0..8).map(allocate).collect::<std::collections::BTreeSet<_>>().len(), 8);
        }
    }

    #[test]
    fn freeing_gives_back_the_bytes_and_the_slabs() {
        let memory = Memory::new(1, None).unwrap();
        (0..100).for_each(|_| _ = memory.allocate(HOLDER, MemoryKind::Device, 1 << 20, 0).unwrap());
        assert_eq!(memory.available(0), memory.capacity() - (100 << 20));
        memory.free_all(1);
        assert_eq!(memory.available(0), memory.capacity());
        assert_eq!(memory.books.read().heap.regions.len(), 1);
    }
}
