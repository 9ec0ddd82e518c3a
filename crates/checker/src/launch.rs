//! What the blocks of one launch share: the shadow of global memory, what its flags carry, and its findings.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use warploom_device::sync::Mutex;
use warploom_device::{Blocks, Launch, LaunchObserver, Stream};
use warploom_engine::Fault;
use warploom_findings::{Finding, Kind, Severity};

use crate::Checker;
use crate::block::Block;
use crate::clock::Clock;
use crate::plan::{Plan, SiteId};
use crate::progress::{Baton, Meter};
use crate::regions::Region;
use crate::shadow::{PAGE, Page};
use crate::streams::Footprint;

/// A smaller launch is checked on one core, so that even the threads that a race names are always the same.
const PARALLEL_THREADS: u64 = 1 << 17;
/// So is the first part of a larger one, and all the rest if that part has a race.
const FIRST_PART: u64 = 32;
/// What an H100 holds at once, and how many blocks of a larger grid may all wait before the first has ended.
const RESIDENT_THREADS: u64 = 132 * 2048;
const WAITING_BLOCKS: u64 = 132;
const SHARDS: usize = 64;

/// Some of the shadow's pages, by their region's id and their number in it.
#[derive(Default)]
pub struct Shard {
    pages: FxHashMap<(u64, u64), Box<Page>>,
    regions: FxHashMap<u64, Arc<Region>>,
}

impl Shard {
    #[inline(always)]
    pub fn page(&mut self, region: &Arc<Region>, number: u64) -> &mut Page {
        self.pages.entry((region.id, number)).or_insert_with(|| {
            self.regions.entry(region.id).or_insert_with(|| region.clone());
            let mut page = Box::<Page>::default();
            page.reset(region.size() - number * PAGE);
            page
        })
    }
}

/// Makes a finding one of a kind: the sites that it is about.
pub type Topic = (Kind, Severity, [SiteId; 2]);

/// Findings, each with the first block in which it was made.
pub type Found = BTreeMap<Topic, (u64, Finding)>;

pub struct Watch {
    pub checker: &'static Checker,
    pub plan: Arc<Plan>,
    /// Held while a block runs, if blocks run in order.
    pub baton: Option<Baton>,
    pub meter: Meter,
    /// What a thread learns by reading each flag in global memory.
    pub flags: Mutex<FxHashMap<u64, Clock>>,
    shadow: [Mutex<Shard>; SHARDS],
    found: Mutex<Found>,
    /// No GPU holds all the blocks at once, and none has ended yet.
    is_oversized: AtomicBool,
    /// In a launch with no baton: how many blocks were checked in order, before all cores took up the rest.
    checked_in_order: OnceLock<u64>,
    /// The stream's id, and the position in it.
    place: OnceLock<(u64, u64)>,
}

impl Watch {
    pub fn new(checker: &'static Checker, launch: &Launch) -> Self {
        let (plan, shape) = (checker.plan(launch.function().shared_kernel()), launch.shape());
        let is_small = shape.blocks().saturating_mul(shape.threads().into()) < PARALLEL_THREADS;
        let baton = (plan.communicates || shape.cooperative || is_small).then(Baton::default);
        let (flags, found, checked_in_order, place) = Default::default();
        let shadow = std::array::from_fn(|_| Mutex::default());
        let is_oversized = (shape.blocks() > RESIDENT_THREADS / u64::from(shape.threads().max(64))).into();
        Self {
            checker,
            plan,
            baton,
            meter: Meter::new(shape.blocks()),
            flags,
            shadow,
            found,
            is_oversized,
            checked_in_order,
            place,
        }
    }

    /// Whether a block that waits is part of a barrier across a grid that is too large for one.
    pub fn is_hopeless(&self, block: u64) -> bool {
        block >= WAITING_BLOCKS && self.is_oversized.load(Relaxed)
    }

    #[inline(always)]
    pub fn shard(&self, region: &Region, page: u64) -> &Mutex<Shard> {
        // A worker stays with one shard for a while, which keeps its lock in that core's cache.
        &self.shadow[(page >> 6 ^ page >> 12).wrapping_add(region.id * 7) as usize % SHARDS]
    }

    fn check(&self, blocks: &mut Blocks, range: Range<u64>) -> Result<(), Fault> {
        if range.is_empty() {
            return Ok(());
        }
        let frees = self.place.get().map_or(0, |&(id, at)| self.checker.streams.lock().frees_before(id, at));
        let mut block = Block::new(self, blocks, frees);
        let outcome = blocks.run(range, Some(&mut block));
        self.is_oversized.store(false, Relaxed);
        if let Err(fault) = &outcome {
            self.checker.faulted.store(true, Relaxed);
            block.explain(fault);
        }
        let mut all = self.found.lock();
        for (topic, (first, mut finding)) in std::mem::take(&mut block.found) {
            match all.get_mut(&topic) {
                Some((known, earlier)) if *known <= first => earlier.count += finding.count,
                later => {
                    finding.count += later.map_or(0, |(_, later)| later.count);
                    all.insert(topic, (first, finding));
                }
            }
        }
        outcome.map(drop)
    }

    fn footprint(&mut self) -> Footprint {
        let (mut pages, mut regions) = (Vec::new(), FxHashMap::default());
        for shard in self.shadow.iter().map(|shard| std::mem::take(&mut *shard.lock())) {
            pages.extend(shard.pages);
            regions.extend(shard.regions);
        }
        pages.sort_unstable_by_key(|(key, _)| *key);
        let mut footprint = Footprint::of_kernel(&self.plan);
        for ((id, number), page) in pages {
            page.trace(&regions[&id], number * PAGE, &self.plan, &mut footprint);
        }
        footprint
    }
}

impl LaunchObserver for Watch {
    fn in_block_order(&self) -> bool {
        self.baton.is_some()
    }

    fn queued(&self, stream: &Stream, position: u64) {
        _ = self.place.set((stream.id(), position));
    }

    fn run(&self, mut blocks: Blocks) -> Result<(), Fault> {
        let (range, all) = (blocks.range(), blocks.launch().shape().blocks());
        if self.baton.is_some() {
            return self.check(&mut blocks, range);
        }
        let mut outcome = Ok(());
        let done = *self.checked_in_order.get_or_init(|| {
            let first_part = (all / FIRST_PART).max(8).min(all);
            outcome = self.check(&mut blocks, 0..first_part);
            if outcome.is_ok() && self.found.lock().keys().all(|topic| topic.0 != Kind::Race) {
                return first_part;
            }
            outcome = outcome.clone().and_then(|()| self.check(&mut blocks, first_part..all));
            all
        });
        outcome.and_then(|()| self.check(&mut blocks, range.start.max(done)..range.end))
    }

    fn explains_faults(&self) -> bool {
        true
    }

    fn finish(mut self: Box<Self>) {
        let mut found: Vec<_> = std::mem::take(&mut *self.found.lock()).into_iter().collect();
        // That some threads of a race happened to write the same value is no news.
        let races: Vec<_> =
            found.iter().filter(|(topic, _)| topic.1 == Severity::Error).map(|it| it.0.2).collect();
        found.retain(|((_, severity, sites), _)| {
            *severity == Severity::Error || !races.iter().flatten().any(|site| sites.contains(site))
        });
        found.sort_by_key(|((.., sites), _)| *sites);
        if self.checker.ledger.add_all(found.into_iter().map(|(_, (_, finding))| finding)) {
            self.checker.save();
        }
        if let Some(&(stream, position)) = self.place.get() {
            self.checker.complete(stream, position, self.footprint());
        }
    }
}
