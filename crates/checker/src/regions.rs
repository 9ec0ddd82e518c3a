//! Every allocation of global memory, live or freed: where it was made, and which of its bytes are defined.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use warploom_device::sync::{Mutex, RwLock};
use warploom_device::{Allocation, MemoryKind, Platform, Span, Work};
use warploom_findings::{Finding, Kind, Place};
use warploom_os::Stack;

use crate::ledger::host_place;
use crate::streams::{Footprint, Manner};

/// An address further than this from an allocation is not blamed on it.
const NEARBY: u64 = 64 << 20;

/// A bit for each byte, set once it has been given a value.
#[derive(Default)]
pub struct Defined(Vec<AtomicU64>);

impl Defined {
    pub fn reset(&mut self, bytes: u64) {
        self.0.clear();
        self.0.resize_with(bytes.div_ceil(64) as usize, AtomicU64::default);
    }

    /// A bit for each undefined byte among `size`, which lie within one aligned run of 64.
    #[inline(always)]
    pub fn missing(&self, offset: u64, size: u64) -> u64 {
        !self.0[(offset / 64) as usize].load(Relaxed) >> (offset % 64) & ones(size)
    }

    /// Whether all of `len` bytes are defined.
    #[inline(always)]
    pub fn covers(&self, mut offset: u64, len: u64) -> bool {
        let end = offset + len;
        while offset < end {
            let size = (64 - offset % 64).min(end - offset);
            if self.missing(offset, size) != 0 {
                return false;
            }
            offset += size;
        }
        true
    }

    /// Defines such bytes, but for those in `missing`.
    #[inline(always)]
    pub fn set(&self, offset: u64, size: u64, missing: u64) {
        let (word, before) = (&self.0[(offset / 64) as usize], self.missing(offset, size));
        if before & !missing != 0 {
            word.fetch_or((before & !missing) << (offset % 64), Relaxed);
        }
        if missing & !before != 0 {
            word.fetch_and(!(missing << (offset % 64)), Relaxed);
        }
    }

    /// Makes `len` bytes as defined as those of `from`, or else defines them all.
    pub fn copy(&self, offset: u64, len: u64, from: Option<(&Self, u64)>) {
        let mut done = 0;
        while done < len {
            let room = |start: u64| 64 - (start + done) % 64;
            let size = room(offset).min(from.map_or(64, |(_, start)| room(start))).min(len - done);
            self.set(offset + done, size, from.map_or(0, |(from, start)| from.missing(start + done, size)));
            done += size;
        }
    }
}

#[inline(always)]
fn ones(count: u64) -> u64 {
    u64::MAX >> (64 - count)
}

pub struct Region {
    pub id: u64,
    pub range: Range<u64>,
    /// `None` for a block of the device's heap.
    pub kind: Option<MemoryKind>,
    /// `None` where all bytes count as defined: the host may write them unseen, or they start as zero.
    pub defined: Option<Defined>,
    made: Origin,
    /// With how many frees came before.
    freed: OnceLock<(u64, Origin)>,
    abandoned: AtomicBool,
}

pub enum Origin {
    Host(Stack),
    Device(Place),
}

impl Origin {
    fn place(&self, label: &str) -> Place {
        match self {
            Self::Host(stack) => host_place(stack, label.into()),
            Self::Device(place) => Place { label: label.into(), ..place.clone() },
        }
    }
}

impl Region {
    pub fn size(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Whether it is gone for work that was queued after `frees` frees.
    pub fn is_freed(&self, frees: u64) -> bool {
        self.freed.get().is_some_and(|(number, _)| *number < frees || self.kind != Some(MemoryKind::Pooled))
    }

    /// Where the program allocated it.
    pub fn history(&self) -> Option<Place> {
        let implicit = matches!(self.kind, Some(MemoryKind::Internal | MemoryKind::ManagedVariable));
        (!implicit).then(|| self.made.place("allocated here"))
    }

    pub fn end(&self) -> Option<Place> {
        self.freed.get().map(|(_, origin)| origin.place("freed here"))
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_variable = matches!(self.kind, Some(MemoryKind::Internal | MemoryKind::ManagedVariable));
        write!(
            formatter,
            "{} of {} bytes",
            if is_variable { "a variable" } else { "an allocation" },
            self.size()
        )
    }
}

/// Regions that do not overlap, by their starts.
#[derive(Default)]
struct Map(RwLock<BTreeMap<u64, Arc<Region>>>);

impl Map {
    /// Forgets the freed regions whose addresses it takes.
    fn insert(&self, region: Region) {
        let mut map = self.0.write();
        while let Some((&start, last)) = map.range(..region.range.end.max(region.range.start + 1)).next_back()
            && last.range.end > region.range.start
        {
            map.remove(&start);
        }
        map.insert(region.range.start, Arc::new(region));
    }

    fn find(&self, address: u64) -> Option<Arc<Region>> {
        let map = self.0.read();
        map.range(..=address).next_back().map(|it| it.1).filter(|it| it.range.contains(&address)).cloned()
    }

    fn nearest(&self, address: u64) -> Option<Arc<Region>> {
        let map = self.0.read();
        let neighbours = map.range(..=address).next_back().into_iter().chain(map.range(address..).next());
        // Indices run past the end far more often than they go negative.
        let distance = |it: &&Arc<Region>| {
            address.saturating_sub(it.range.end) + 4 * it.range.start.saturating_sub(address)
        };
        neighbours.map(|it| it.1).min_by_key(distance).filter(|it| distance(it) < NEARBY).cloned()
    }
}

#[derive(Default)]
pub struct Regions {
    allocations: Map,
    /// What kernels have allocated, all inside one of `allocations`.
    heap: Map,
    heaps: Mutex<Vec<u64>>,
    last_id: AtomicU64,
    frees: AtomicU64,
}

/// Where kernels find an allocation.
pub fn device_address(allocation: &Allocation) -> u64 {
    let pointer =
        |it: &Platform| it.memory.device_pointer(allocation.holder.device, allocation, allocation.address);
    Platform::started().map_or(allocation.address, pointer)
}

impl Regions {
    fn region(&self, start: u64, size: u64, kind: Option<MemoryKind>, made: Origin) -> Region {
        let mut defined =
            matches!(kind, None | Some(MemoryKind::Device | MemoryKind::Pooled)).then(Defined::default);
        defined.iter_mut().for_each(|defined| defined.reset(size));
        let (id, (freed, abandoned)) = (self.last_id.fetch_add(1, Relaxed) + 1, Default::default());
        Region { id, range: start..start + size, kind, defined, made, freed, abandoned }
    }

    pub fn allocate(&self, allocation: &Allocation) {
        let (start, made) = (device_address(allocation), Origin::Host(Stack::capture()));
        self.allocations.insert(self.region(start, allocation.size, Some(allocation.kind), made));
    }

    pub fn abandon(&self, allocation: &Allocation) {
        self.find(device_address(allocation)).inspect(|region| region.abandoned.store(true, Relaxed));
    }

    pub fn free(&self, address: u64) -> Option<Arc<Region>> {
        let region = self.allocations.find(address)?;
        region.freed.get_or_init(|| (self.frees.fetch_add(1, Relaxed), Origin::Host(Stack::capture())));
        Some(region)
    }

    pub fn frees(&self) -> u64 {
        self.frees.load(Relaxed)
    }

    pub fn allocate_on_heap(&self, address: u64, size: u64, place: Place) {
        if let Some(heap) = self.allocations.find(address) {
            self.heap.insert(self.region(address, size, None, Origin::Device(place)));
            let mut heaps = self.heaps.lock();
            if !heaps.contains(&heap.id) {
                heaps.push(heap.id);
            }
        }
    }

    pub fn free_on_heap(&self, address: u64, place: Place) {
        self.heap.find(address).inspect(|block| _ = block.freed.set((0, Origin::Device(place))));
    }

    pub fn find(&self, address: u64) -> Option<Arc<Region>> {
        self.allocations
            .find(address)
            .and_then(|it| if self.is_heap(&it) { self.heap.find(address) } else { Some(it) })
    }

    pub fn nearest(&self, address: u64) -> Option<Arc<Region>> {
        let nearest = self.allocations.nearest(address)?;
        if self.is_heap(&nearest) { self.heap.nearest(address) } else { Some(nearest) }
    }

    fn is_heap(&self, region: &Region) -> bool {
        region.kind == Some(MemoryKind::Internal) && self.heaps.lock().contains(&region.id)
    }

    /// Lets a copy or a memset define what it writes, and gives what it touches.
    pub fn transfer(&self, work: &Work) -> Footprint {
        let (name, from, to) = match work {
            Work::Copy(copy) => ("a copy", Some(copy.from()), copy.to()),
            Work::Fill(fill) => ("a memset", None, fill.to()),
            _ => return Footprint::default(),
        };
        let (mut footprint, extent) = (Footprint::of_host(name), to.extent());
        let (source, target) = (from.and_then(|from| self.under(from)), self.under(to));
        let len = extent.width as u64;
        for (slice, row) in
            (0..extent.depth).flat_map(|slice| (0..extent.height).map(move |row| (slice, row)))
        {
            let start = |(region, span, first): &(Arc<Region>, &Span, u64)| {
                let offset = first + (slice * span.pitch().slice + row * span.pitch().row) as u64;
                (offset + len <= region.size()).then(|| (region.clone(), offset))
            };
            let (source, target) = (source.as_ref().and_then(start), target.as_ref().and_then(start));
            for (side, manner) in [(&source, Manner::Read), (&target, Manner::Write)] {
                side.iter().for_each(|(region, start)| footprint.add(manner, region, *start..start + len, 0));
            }
            if let Some((target, start)) = &target
                && let Some(defined) = &target.defined
            {
                defined.copy(
                    *start,
                    len,
                    source.as_ref().and_then(|(it, start)| Some((it.defined.as_ref()?, *start))),
                );
            }
        }
        footprint
    }

    /// The region that a box lies in, and where in it the box starts.
    pub fn under<'a>(&self, span: &'a Span) -> Option<(Arc<Region>, &'a Span, u64)> {
        let address = match span.kind()? {
            MemoryKind::Registered => span.address().wrapping_sub(Platform::started()?.memory.offset(0)),
            _ => span.address(),
        };
        self.find(address).map(|region| (region.clone(), span, address - region.range.start))
    }

    /// One finding for each place whose allocations were not freed.
    pub fn leaks(&self) -> Vec<Finding> {
        use MemoryKind::{Device, Managed, Pinned, Pooled};
        let (allocations, heap) = (self.allocations.0.read(), self.heap.0.read());
        let mut leaked: Vec<_> = (allocations.values().chain(heap.values()))
            .filter(|it| matches!(it.kind, None | Some(Device | Managed | Pinned | Pooled)))
            .filter(|it| it.freed.get().is_none() || it.abandoned.load(Relaxed))
            .collect();
        leaked.sort_by_key(|region| region.id);
        let mut groups: Vec<(&Region, u64, u64)> = Vec::new();
        for region in leaked {
            let is_alike = |first: &Region| match (&first.made, &region.made) {
                (Origin::Host(one), Origin::Host(other)) => one == other,
                (Origin::Device(one), Origin::Device(other)) => {
                    (&one.file, one.line) == (&other.file, other.line)
                }
                _ => false,
            };
            match groups.iter_mut().find(|group| is_alike(group.0)) {
                Some((_, count, bytes)) => (*count, *bytes) = (*count + 1, *bytes + region.size()),
                None => groups.push((region, 1, region.size())),
            }
        }
        let leak = |(first, count, bytes): (&Region, u64, u64)| {
            let free = match first.kind {
                None => "free",
                Some(Pinned) => "cudaFreeHost",
                Some(_) => "cudaFree",
            };
            let help = format!("call `{free}` when the memory is no longer needed");
            let finding = Finding::error(Kind::Leak, "memory is never freed".into(), &help).mild_if(true);
            Finding { count, ..finding.at(first.history()).note(format!("{bytes} bytes are lost")) }
        };
        groups.into_iter().map(leak).collect()
    }
}
