//! Who has touched each word of memory during a launch, and whether a new access races with them.
//!
//! A cell keeps its last store, two loads and two atomics. Of many loads that nothing orders, it keeps the two
//! that are furthest apart, which is enough: no barrier orders a third thread after both and not after the rest.
//!
//! Most pages never get cells. While only [`Sweep`]s come, and none can race with another, a list of them will do.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::plan::{Plan, SiteId};
use crate::regions::Region;
use crate::streams::Footprint;

pub const PAGE: u64 = 1024;
const MOST_SWEEPS: usize = 48;

/// One thread's access. Time zero is none at all.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    pub block: u32,
    pub time: u32,
    /// The site, above ten bits for the thread.
    who: u32,
}

impl Stamp {
    #[inline(always)]
    pub fn new(block: u32, time: u32, site: SiteId, thread: usize) -> Self {
        Self { block, time, who: site << 10 | thread as u32 }
    }

    #[inline(always)]
    pub fn thread(self) -> usize {
        (self.who & 1023) as usize
    }

    /// The same access, by a later lane.
    #[inline(always)]
    pub fn plus(self, lanes: usize) -> Self {
        Self { who: self.who + lanes as u32, ..self }
    }

    pub fn site(self) -> SiteId {
        self.who >> 10
    }

    /// Within a warp, within a block, or further.
    #[inline(always)]
    fn distance(self, other: Self) -> u8 {
        if self.block != other.block { 2 } else { u8::from(self.thread() / 32 != other.thread() / 32) }
    }
}

#[derive(Clone, Copy, Default)]
struct Store {
    stamp: Stamp,
    value: u32,
    /// The lanes of its warp that stored that value too.
    lanes: u32,
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    Load,
    Store(&'a [u8]),
    /// One that `observes` the earlier atomics on its word comes after them.
    Atomic {
        observes: bool,
    },
}

/// A plain access by a row of threads, to neighbouring elements of one page. A load may also be of one element.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub first: Stamp,
    /// All that its block did before this time comes before it.
    pub floor: u32,
    pub shape: Shape,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub start: u16,
    pub threads: u8,
    pub size: u8,
    pub stride: u8,
    pub stores: bool,
}

impl Shape {
    #[inline(always)]
    fn bytes(self) -> Range<usize> {
        let last = usize::from(self.start) + usize::from(self.threads - 1) * usize::from(self.stride);
        self.start.into()..last + usize::from(self.size)
    }
}

impl Sweep {
    /// Whether it comes before a later one, wherever they touch the same bytes.
    #[inline(always)]
    fn precedes(&self, later: &Self) -> bool {
        let deal = |it: &Self| (it.first.thread(), it.shape.start, it.shape.stride, it.shape.size);
        self.first.block == later.first.block && (self.first.time < later.floor || deal(self) == deal(later))
    }
}

/// The cells of up to [`PAGE`] bytes. Each list is empty until it is needed.
#[derive(Default)]
pub struct Page {
    bytes: usize,
    /// A cell has four bytes until something narrower comes.
    halvings: u32,
    stores: Vec<Store>,
    loads: Vec<[Stamp; 2]>,
    atomics: Vec<[Stamp; 2]>,
    has_cells: bool,
    /// Until it has, in order of time, with the bytes that they stored.
    sweeps: Vec<Sweep>,
    swept: Vec<u8>,
}

impl Page {
    pub fn reset(&mut self, bytes: u64) {
        (self.bytes, self.halvings) = (bytes.min(PAGE).next_multiple_of(4) as usize, 0);
        self.stores.clear();
        self.loads.clear();
        self.atomics.clear();
        self.sweeps.clear();
        self.has_cells = false;
    }

    /// Notes a sweep that stores `values`, unless it takes cells to judge it.
    #[inline(always)]
    pub fn sweep(&mut self, new: Sweep, values: &[u8]) -> bool {
        if self.has_cells || self.sweeps.len() == MOST_SWEEPS {
            return false;
        }
        // As in a cell, it replaces the like one that it follows, and of unordered loads two are enough.
        let (bytes, mut stale, mut twins) = (new.shape.bytes(), None, [None; 2]);
        for (index, old) in self.sweeps.iter().enumerate() {
            let theirs = old.shape.bytes();
            if theirs.end <= bytes.start || bytes.end <= theirs.start {
                continue;
            }
            match (old.precedes(&new), old.shape == new.shape) {
                (false, _) if old.shape.stores || new.shape.stores => return false,
                (false, true) => twins = [twins[1], Some((index, old.first))],
                (true, true) => stale = Some(index),
                (_, false) => {}
            }
        }
        if let (None, [Some((_, one)), Some((index, other))]) = (stale, twins) {
            if new.first.distance(one) <= other.distance(one) {
                return true;
            }
            stale = Some(index);
        }
        stale.map(|index| self.sweeps.remove(index));
        if self.sweeps.capacity() == 0 {
            self.sweeps.reserve_exact(8);
        }
        self.sweeps.push(new);
        if new.shape.stores {
            self.swept.resize(self.bytes, 0);
            self.swept[bytes].copy_from_slice(values);
        }
        true
    }

    #[cold]
    fn make_cells(&mut self) {
        self.has_cells = true;
        let swept = std::mem::take(&mut self.swept);
        for Sweep { first, floor, shape } in std::mem::take(&mut self.sweeps) {
            for lane in 0..shape.threads.into() {
                let (now, size) = (first.plus(lane), shape.size.into());
                let offset = usize::from(shape.start) + lane * usize::from(shape.stride);
                let action = if shape.stores { Action::Store(&swept[offset..]) } else { Action::Load };
                let before = |it: Stamp| {
                    it.time == 0 || it.block == now.block && (it.time < floor || it.thread() == now.thread())
                };
                self.prepare(action, size);
                self.touch((offset, size), action, now, before, |_, _| {});
            }
        }
    }

    /// Makes room for accesses of this kind and size.
    #[inline(always)]
    pub fn prepare(&mut self, action: Action, size: usize) {
        if !self.has_cells {
            self.make_cells();
        }
        while size < 4 >> self.halvings {
            self.halve();
        }
        let cells = (self.bytes / 4) << self.halvings;
        match action {
            Action::Load => self.loads.resize(cells, Default::default()),
            Action::Store(_) => self.stores.resize(cells, Default::default()),
            Action::Atomic { .. } => self.atomics.resize(cells, Default::default()),
        }
    }

    #[cold]
    fn halve(&mut self) {
        self.halvings += 1;
        let bits = 32 >> self.halvings;
        let halves =
            |it: &Store| [it.value & ((1 << bits) - 1), it.value >> bits].map(|value| Store { value, ..*it });
        self.stores = self.stores.iter().flat_map(halves).collect();
        for pairs in [&mut self.loads, &mut self.atomics] {
            *pairs = pairs.iter().flat_map(|&pair| [pair; 2]).collect();
        }
    }

    /// Notes an access. Calls `unordered` with each earlier one that does not come `before` it, and with whether
    /// their order makes no difference because the value is the same.
    #[inline(always)]
    pub fn touch(
        &mut self,
        (offset, size): (usize, usize),
        action: Action,
        now: Stamp,
        before: impl Fn(Stamp) -> bool,
        mut unordered: impl FnMut(Stamp, bool),
    ) {
        let (shift, lane) = (2 - self.halvings, 1 << (now.thread() % 32));
        for cell in offset >> shift..(offset + size) >> shift {
            let last = self.stores.get(cell).copied().unwrap_or_default();
            let is_neighbour = last.stamp.distance(now) == 0 && last.stamp.time == now.time;
            let mut harmless = false;
            match action {
                Action::Load => remember(&mut self.loads[cell], now, &before),
                Action::Atomic { observes: false } => remember(&mut self.atomics[cell], now, &before),
                Action::Atomic { observes: true } => {}
                Action::Store(bytes) => {
                    let bytes = &bytes[(cell << shift) - offset..][..1 << shift];
                    let value = bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte));
                    harmless = last.stamp.time != 0 && last.value == value;
                    let lanes = if harmless && is_neighbour { last.lanes | lane } else { lane };
                    self.stores[cell] = Store { stamp: now, value, lanes };
                }
            }
            if !before(last.stamp) {
                let wrote_it_too = matches!(action, Action::Load) && is_neighbour && last.lanes & lane != 0;
                unordered(last.stamp, harmless || wrote_it_too);
            }
            if let (Some(loads), false) = (self.loads.get(cell), matches!(action, Action::Load)) {
                loads.iter().filter(|&&load| !before(load)).for_each(|&load| unordered(load, harmless));
            }
            if let Some(atomics) = self.atomics.get_mut(cell) {
                atomics
                    .iter()
                    .filter(|&&atomic| !before(atomic))
                    .for_each(|&atomic| unordered(atomic, false));
                if let Action::Atomic { observes: true } = action {
                    *atomics = [now, Stamp::default()];
                }
            }
        }
    }

    /// Adds what was touched, given where the page starts in its region.
    pub fn trace(&self, region: &Arc<Region>, start: u64, plan: &Plan, footprint: &mut Footprint) {
        let mut runs = SmallVec::<[_; 16]>::new();
        let mut scan = |found: &mut dyn Iterator<Item = (Range<usize>, Stamp)>| {
            let first = runs.len();
            found.filter(|(_, stamp)| stamp.time != 0).for_each(|(bytes, stamp)| {
                match runs[first..].last_mut() {
                    Some((_, end, site)) if (*end, *site) == (bytes.start, stamp.site()) => *end = bytes.end,
                    _ => runs.push((bytes.start, bytes.end, stamp.site())),
                }
            });
        };
        let shift = 2 - self.halvings;
        let cells = || (0..).map(|cell: usize| cell << shift..(cell + 1) << shift);
        scan(&mut self.sweeps.iter().map(|sweep| (sweep.shape.bytes(), sweep.first)));
        scan(&mut cells().zip(self.stores.iter().map(|store| store.stamp)));
        scan(&mut cells().zip(self.loads.iter().map(|pair| pair[0])));
        scan(&mut cells().zip(self.atomics.iter().map(|pair| pair[0])));
        runs.sort_unstable();
        for (first, end, site) in runs {
            footprint.add(plan.site(site).manner(), region, start + first as u64..start + end as u64, site);
        }
    }
}

#[inline(always)]
fn remember(pair: &mut [Stamp; 2], now: Stamp, before: impl Fn(Stamp) -> bool) {
    if before(pair[0]) {
        pair[0] = now;
    } else if before(pair[1]) || now.distance(pair[0]) > pair[1].distance(pair[0]) {
        pair[1] = now;
    }
}
