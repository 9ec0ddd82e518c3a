//! Happens-before among threads. A block has one logical time, which moves on at each synchronisation.
//!
//! Barriers and warp syncs are the common case, and only raise a *floor*: all that the block or the warp did
//! earlier is then known to all its threads. What travels by flags and counted barriers needs a [`Clock`], whose
//! agents are whole blocks, whole warps and single threads.
//!
//! A flag carries what its block had fenced when it was written. An atomic learns that at once, since CUDA's own
//! examples count on it; a volatile or relaxed load learns it at the next fence or barrier.

use rustc_hash::FxHashMap;
use warploom_ir::Scope;

use crate::clock::Clock;
use crate::shadow::Stamp;
use crate::{Lanes, each_lane};

#[derive(Default)]
pub struct Order {
    block: u32,
    now: u32,
    floor: u32,
    warps: Vec<Warp>,
    /// What the whole block has learned of others.
    known: Clock,
    /// Empty until some thread learns something of its own.
    threads: Vec<Thread>,
    /// What has been fenced for the block, and for the device.
    fenced: [Clock; 2],
    /// What flags carry to the block's own threads, by generic address.
    flags: FxHashMap<u64, Clock>,
    /// What has been brought to each counted barrier.
    brought: [Clock; 16],
}

#[derive(Clone, Default)]
struct Warp {
    floor: u32,
    /// For each lane, its floor for each other lane. Empty until part of the warp meets.
    floors: Vec<[u32; 32]>,
}

#[derive(Clone, Default)]
struct Thread {
    known: Clock,
    /// Read from flags, and not yet fenced.
    glimpsed: Clock,
}

/// The agents that a thread is part of: its block, its warp and itself.
fn agents(block: u32, thread: usize) -> [u64; 3] {
    [2047, 1024 + thread / 32, thread].map(|agent| u64::from(block) << 11 | agent as u64)
}

impl Order {
    pub fn start(&mut self, block: u32, threads: usize) {
        let mut warps = std::mem::take(&mut self.warps);
        warps.clear();
        warps.resize(threads.div_ceil(32), Warp::default());
        *self = Self { block, now: 1, floor: 1, warps, ..Self::default() };
    }

    #[inline(always)]
    pub fn stamp(&self, site: u32, thread: usize) -> Stamp {
        Stamp::new(self.block, self.now, site, thread)
    }

    /// All that the block did before this time is known to all its threads.
    pub fn floor(&self) -> u32 {
        self.floor
    }

    /// Whether an access happens before what `thread` does now.
    #[inline(always)]
    pub fn is_before(&self, access: Stamp, thread: usize) -> bool {
        let is_ours = access.block == self.block;
        if access.time == 0 || is_ours && (access.time < self.floor || access.thread() == thread) {
            return true;
        }
        let is_recent = is_ours && access.time == self.now;
        !is_recent && self.is_known(access, thread)
    }

    fn is_known(&self, access: Stamp, thread: usize) -> bool {
        let warp = &self.warps[thread / 32];
        let floor =
            warp.floors.get(thread % 32).map_or(0, |floors| floors[access.thread() % 32]).max(warp.floor);
        let covers = |clock: &Clock| {
            !clock.is_empty()
                && agents(access.block, access.thread()).iter().any(|&it| clock.get(it) > access.time.into())
        };
        (access.block == self.block && access.thread() / 32 == thread / 32 && access.time < floor)
            || covers(&self.known)
            || self.threads.get(thread).is_some_and(|thread| covers(&thread.known))
    }

    fn tick(&mut self) -> u32 {
        self.now = self.now.saturating_add(1);
        self.now
    }

    fn thread(&mut self, thread: usize) -> &mut Thread {
        self.threads.resize(self.warps.len() * 32, Thread::default());
        &mut self.threads[thread]
    }

    /// All threads of the block meet.
    pub fn barrier(&mut self) {
        self.floor = self.tick();
        for thread in self.threads.drain(..) {
            self.known = self.known.join(&thread.known).join(&thread.glimpsed);
        }
    }

    /// Lanes come to a barrier that only some warps take part in.
    pub fn arrive(&mut self, number: usize, warp: usize, lanes: Lanes) {
        let whole = agents(self.block, warp * 32)[1];
        self.brought[number] =
            self.knowledge(warp, lanes).with(whole, self.now.into()).join(&self.brought[number]);
    }

    pub fn open(&mut self, number: usize, warps: u32) {
        let brought = std::mem::take(&mut self.brought[number]);
        for thread in each_lane(warps).flat_map(|warp| warp * 32..warp * 32 + 32) {
            self.learn(thread, &brought, true);
        }
    }

    /// Lanes meet. If they are the `whole` warp, but for those that have exited, its floor will do.
    pub fn meet(&mut self, index: usize, lanes: Lanes, whole: bool) {
        let now = self.tick();
        let warp = &mut self.warps[index];
        if whole {
            warp.floor = now;
        } else {
            warp.floors.resize(32, [0; 32]);
            let mut joined = [0; 32];
            for lane in each_lane(lanes) {
                joined = std::array::from_fn(|other| joined[other].max(warp.floors[lane][other]));
                joined[lane] = now;
            }
            each_lane(lanes).for_each(|lane| warp.floors[lane] = joined);
        }
        if let Some(threads) = self.threads.get_mut(index * 32..index * 32 + 32) {
            let join = |all: Clock, lane: usize| all.join(&threads[lane].known).join(&threads[lane].glimpsed);
            let known = each_lane(lanes).fold(Clock::default(), join);
            each_lane(lanes).for_each(|lane| threads[lane].known = known.clone());
        }
    }

    /// All that happens before what these lanes do next.
    fn knowledge(&mut self, index: usize, lanes: Lanes) -> Clock {
        let (now, warp) = (self.tick(), &self.warps[index]);
        let [block, whole, first] = agents(self.block, index * 32);
        let mut all = self.known.with(block, self.floor.into());
        if lanes == Lanes::MAX || warp.floor > self.floor {
            all = all.with(whole, if lanes == Lanes::MAX { now } else { warp.floor }.into());
        }
        for lane in 0..32 {
            let seen = each_lane(lanes).filter_map(|by| Some(warp.floors.get(by)?[lane])).max().unwrap_or(0);
            let time = if lanes >> lane & 1 != 0 { now } else { seen };
            if lanes != Lanes::MAX && time > warp.floor.max(self.floor) {
                all = all.with(first + lane as u64, time.into());
            }
        }
        for lane in each_lane(lanes) {
            if let Some(thread) = self.threads.get_mut(index * 32 + lane) {
                thread.known = thread.known.join(&std::mem::take(&mut thread.glimpsed));
                all = all.join(&thread.known);
            }
        }
        all
    }

    pub fn fence(&mut self, warp: usize, lanes: Lanes, scope: Scope) {
        let known = self.knowledge(warp, lanes);
        let reach = if scope == Scope::Block { 1 } else { 2 };
        self.fenced[..reach].iter_mut().for_each(|fenced| *fenced = fenced.join(&known));
    }

    /// Writes a flag, and gives what it carries to other blocks.
    pub fn signal(&mut self, address: u64) -> &Clock {
        if !self.fenced[0].is_empty() {
            let carried = self.flags.entry(address).or_default();
            *carried = carried.join(&self.fenced[0]);
        }
        &self.fenced[1]
    }

    /// Reads a flag, which carries `from_others` and what this block has put there.
    pub fn observe(&mut self, thread: usize, address: u64, from_others: Option<&Clock>, at_once: bool) {
        let own = self.flags.get(&address).cloned();
        from_others.into_iter().chain(&own).for_each(|carried| self.learn(thread, carried, at_once));
    }

    fn learn(&mut self, thread: usize, news: &Clock, at_once: bool) {
        let thread = self.thread(thread);
        let clock = if at_once { &mut thread.known } else { &mut thread.glimpsed };
        *clock = clock.join(news);
    }
}
