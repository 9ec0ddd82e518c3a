//! The heap behind device `malloc` and `free`. Its records are kept outside the memory that it hands
//! out, where a kernel's stray writes cannot reach them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use warploom_engine::FaultKind;

/// What CUDA promises of every pointer from `malloc`.
const ALIGNMENT: u64 = 16;

/// Hands out parts of a range of device addresses, each from the smallest gap that has room.
#[derive(Debug, Default)]
pub struct Heap {
    addresses: Range<u64>,
    /// The size of each allocation, by address.
    taken: HashMap<u64, u64>,
    /// The size of each gap by address, and the same gaps as `(size, address)`.
    gaps: BTreeMap<u64, u64>,
    gaps_by_size: BTreeSet<(u64, u64)>,
}

impl Heap {
    pub fn new(addresses: Range<u64>) -> Self {
        let mut heap = Self { addresses: addresses.clone(), ..Self::default() };
        let start = addresses.start.next_multiple_of(ALIGNMENT);
        heap.add_gap(start, addresses.end.saturating_sub(start));
        heap
    }

    /// `None` if there is no room, for which a kernel gets a null pointer.
    pub fn allocate(&mut self, size: u64) -> Option<u64> {
        let size = size.max(1).checked_next_multiple_of(ALIGNMENT)?;
        let (room, address) = *self.gaps_by_size.range((size, 0)..).next()?;
        self.remove_gap(address);
        self.add_gap(address + size, room - size);
        self.taken.insert(address, size);
        Some(address)
    }

    /// Null is ignored. Anything else that is not a live allocation fails the launch, as on a GPU.
    pub fn free(&mut self, address: u64) -> Result<(), FaultKind> {
        if address == 0 {
            return Ok(());
        }
        if !self.addresses.contains(&address) {
            return Err(FaultKind::IllegalAddress(Some(address)));
        }
        let size = self.taken.remove(&address).ok_or(FaultKind::Trap)?;
        let before = self.gaps.range(..address).next_back().filter(|&(start, size)| start + size == address);
        let start = before.map_or(address, |(&start, _)| start);
        let joined = self.remove_gap(start) + size + self.remove_gap(address + size);
        self.add_gap(start, joined);
        Ok(())
    }

    fn add_gap(&mut self, address: u64, size: u64) {
        if size > 0 {
            self.gaps.insert(address, size);
            self.gaps_by_size.insert((size, address));
        }
    }

    /// Returns the size of the gap at `address`, or zero if there was none.
    fn remove_gap(&mut self, address: u64) -> u64 {
        let size = self.gaps.remove(&address).unwrap_or(0);
        self.gaps_by_size.remove(&(size, address));
        size
    }
}
