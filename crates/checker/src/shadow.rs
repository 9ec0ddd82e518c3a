//! Who has touched each word of memory during a launch, and whether a new access races with them.
//!
//! A cell keeps its last store, two loads and two atomics. Of many loads that nothing orders, it keeps the two
//! that are furthest apart, which is enough: no barrier orders a third thread after both and not after the rest.

use std::sync::Arc;

use crate::plan::{Plan, SiteId};
use crate::regions::Region;
use crate::streams::Footprint;

pub const PAGE: u64 = 1024;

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

/// The cells of up to [`PAGE`] bytes. Each list is empty until it is needed.
#[derive(Default)]
pub struct Page {
    bytes: usize,
    /// A cell has four bytes until something narrower comes.
    halvings: u32,
    stores: Vec<Store>,
    loads: Vec<[Stamp; 2]>,
    atomics: Vec<[Stamp; 2]>,
}

impl Page {
    pub fn reset(&mut self, bytes: u64) {
        (self.bytes, self.halvings) = (bytes.min(PAGE).next_multiple_of(4) as usize, 0);
        self.stores.clear();
        self.loads.clear();
        self.atomics.clear();
    }

    /// Makes room for accesses of this kind and size.
    #[inline(always)]
    pub fn prepare(&mut self, action: Action, size: usize) {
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
        let mut runs = Vec::new();
        let mut scan = |stamps: &mut dyn Iterator<Item = Stamp>| {
            let first = runs.len();
            for (cell, stamp) in (0..).zip(stamps).filter(|(_, stamp)| stamp.time != 0) {
                match runs[first..].last_mut() {
                    Some((_, end, site)) if (*end, *site) == (cell, stamp.site()) => *end += 1,
                    _ => runs.push((cell, cell + 1, stamp.site())),
                }
            }
        };
        scan(&mut self.stores.iter().map(|store| store.stamp));
        scan(&mut self.loads.iter().map(|pair| pair[0]));
        scan(&mut self.atomics.iter().map(|pair| pair[0]));
        runs.sort_unstable();
        let byte = |cell: u64| start + (cell << (2 - self.halvings));
        for (first, end, site) in runs {
            footprint.add(plan.site(site).manner(), region, byte(first)..byte(end), site);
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
