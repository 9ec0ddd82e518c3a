//! Decides where allocations go, and backs them with pages.
//!
//! A large allocation has a region to itself, with a gap after it, and faults again once freed. Small ones are
//! cut from slabs with no system call. Both are staggered: arrays of equal size that started at the same place
//! in a page would compete for the same cache sets, and their loads and stores would seem to depend on each other.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::ops::Range;

use warploom_api::CUDA_ERROR_OUT_OF_MEMORY;
use warploom_os::{HUGE_PAGE, SharedPages};

use super::ranges::FreeRanges;
use super::space::{AddressSpace, DeviceSet};
use crate::error::{Result, no_memory};

/// What every allocation is aligned to. Textures over linear memory need this much.
pub const ALIGNMENT: u64 = 512;
/// The unit in which address space is handed out.
pub const GRANULE: u64 = HUGE_PAGE as u64;

const SLAB: u64 = 16 << 20;
/// Larger allocations get fresh pages, which are zero.
pub(super) const LARGEST_IN_SLAB: u64 = 2 << 20;
const PAGE: u64 = 4096;
/// Eight multiples of this differ in every cache's set index.
const STAGGER: u64 = 8192 + 3 * ALIGNMENT;

/// Whose pages a region has. Slabs are never shared between owners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    /// One device, and the peers that it admits.
    Device(usize),
    /// The host and every device.
    Everyone,
    /// The program, which maps the pages itself.
    Program,
}

/// A run of backed pages.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub pages: Range<u64>,
    pub owner: Owner,
    pub readers: DeviceSet,
    pub writers: DeviceSet,
}

/// Where an allocation was put.
#[derive(Clone, Debug)]
pub(super) struct Place {
    pub address: u64,
    taken: Range<u64>,
}

#[derive(Debug, Default)]
struct Slabs {
    free: FreeRanges,
    /// One slab is kept when it empties, so that a loop of allocating and freeing stays out of the system.
    spare: Option<Range<u64>>,
}

#[derive(Debug)]
pub(super) struct Heap {
    space: &'static AddressSpace,
    pub addresses: FreeRanges,
    pub regions: BTreeMap<u64, Region>,
    /// The files of the regions that other processes may open, by their starts.
    pub shared: HashMap<u64, File>,
    /// For each device, the devices that may touch its memory.
    admitted: Vec<DeviceSet>,
    slabs: HashMap<Owner, Slabs>,
    large_count: u64,
    /// Of the live large allocations, by their regions' starts.
    large_sizes: HashMap<u64, u64>,
}

impl Heap {
    pub fn new(space: &'static AddressSpace) -> Self {
        let mut addresses = FreeRanges::default();
        addresses.give(space.addresses().start + GRANULE..space.addresses().end);
        let admitted =
            (0..space.device_count()).map(|device| DeviceSet::default().with(device, true)).collect();
        let (regions, shared, slabs, large_sizes) = Default::default();
        Self { space, addresses, regions, shared, admitted, slabs, large_count: 0, large_sizes }
    }

    pub fn place(&mut self, owner: Owner, size: u64) -> Result<Place> {
        if size > LARGEST_IN_SLAB {
            self.large_count += 1;
            let stagger = (self.large_count % 7 + 1) * STAGGER;
            // On a GPU these start at a page, and Taichi's arena of whole pages relies on that.
            let is_arena =
                size.is_multiple_of(PAGE) && !self.large_sizes.values().any(|&other| other == size);
            let stagger = if is_arena { stagger.next_multiple_of(PAGE) } else { stagger };
            let taken = self.add_region(owner, stagger + size)?;
            self.large_sizes.insert(taken.start, size);
            return Ok(Place { address: taken.start + stagger, taken });
        }
        let rounded = size.next_multiple_of(ALIGNMENT);
        let len = if rounded.is_multiple_of(16 << 10) { rounded + 3 * ALIGNMENT } else { rounded };
        loop {
            let slabs = self.slabs.entry(owner).or_default();
            if let Some(taken) = slabs.free.take(len) {
                return Ok(Place { address: taken.start, taken });
            }
            let slab = slabs.spare.take().map_or_else(|| self.add_region(owner, SLAB), Ok)?;
            // A GPU seldom faults just outside a small allocation, so a slab's ends stay unused.
            self.slabs.entry(owner).or_default().free.give(slab.start + ALIGNMENT..slab.end - ALIGNMENT);
        }
    }

    pub fn free(&mut self, owner: Owner, place: Place) {
        if self.large_sizes.remove(&place.taken.start).is_some() {
            return self.remove_region(place.taken);
        }
        let slabs = self.slabs.entry(owner).or_default();
        let merged = slabs.free.give(place.taken);
        if merged.end - merged.start == SLAB - 2 * ALIGNMENT {
            slabs.free.take_at(merged.clone());
            if let Some(surplus) = slabs.spare.replace(merged.start - ALIGNMENT..merged.end + ALIGNMENT) {
                self.remove_region(surplus);
            }
        }
    }

    /// The region that `address` lies in.
    pub fn region(&self, address: u64) -> Option<&Region> {
        self.regions
            .range(..=address)
            .next_back()
            .map(|entry| entry.1)
            .filter(|region| address < region.pages.end)
    }

    /// Lets `peer` touch the memory of `device`, or stops it.
    pub fn admit(&mut self, device: usize, peer: usize, admitted: bool) -> Result<()> {
        let devices = self.admitted[device].with(peer, admitted);
        self.admitted[device] = devices;
        for region in self.regions.values_mut().filter(|region| region.owner == Owner::Device(device)) {
            self.space.permit(&region.pages, devices).map_err(no_memory)?;
            (region.readers, region.writers) = (devices, devices);
        }
        Ok(())
    }

    fn add_region(&mut self, owner: Owner, used: u64) -> Result<Range<u64>> {
        let len = used.next_multiple_of(GRANULE);
        let with_gap = self.addresses.take(len + GRANULE);
        let start = with_gap
            .ok_or_else(|| CUDA_ERROR_OUT_OF_MEMORY.because("the device has no addresses left"))?
            .start;
        let pages = start..start + len;
        let devices = if let Owner::Device(device) = owner { self.admitted[device] } else { DeviceSet::ALL };
        let backed = if owner != Owner::Everyone && self.space.device_count() == 1 {
            // A huge page that is mostly unused would only waste memory.
            self.space.back_privately(&pages, &(start..start + (used + GRANULE / 4) / GRANULE * GRANULE))
        } else {
            SharedPages::new(len as usize)
                .and_then(|source| self.space.back_shared(&pages, &source, 0, owner == Owner::Everyone))
                .and_then(|()| self.space.permit(&pages, devices))
        };
        self.regions
            .insert(start, Region { pages: pages.clone(), owner, readers: devices, writers: devices });
        backed.inspect_err(|_| self.remove_region(pages.clone())).map_err(no_memory)?;
        Ok(pages)
    }

    fn remove_region(&mut self, pages: Range<u64>) {
        self.regions.remove(&pages.start);
        self.shared.remove(&pages.start);
        // Addresses whose pages the system would not take back are never handed out again.
        if self.space.release(&pages).is_ok() {
            self.addresses.give(pages.start..pages.end + GRANULE);
        }
    }
}
