//! Races between streams: which operations are ordered, and whether two that are not touch the same bytes.
//!
//! Each stream and the host have a vector clock. All host threads count as one, so what any of them has waited
//! for comes before what any of them does next.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warploom_device::{Mark, Operation, Stream, StreamKind, Work};
use warploom_findings::{Finding, Kind, Place};
use warploom_os::Stack;

use crate::clock::Clock;
use crate::ledger::host_place;
use crate::plan::{Plan, SiteId};
use crate::regions::Region;

/// So much is remembered of operations that the host has not waited for.
const MOST_OPERATIONS: usize = 1024;
const MOST_RUNS: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    Read,
    Write,
    /// Atomic or volatile.
    Strong,
}

/// What one operation touched.
#[derive(Default)]
pub struct Footprint {
    name: String,
    plan: Option<Arc<Plan>>,
    /// By the region's id. Each manner has runs of bytes in rising order.
    regions: BTreeMap<u64, (Arc<Region>, [Vec<Run>; 3])>,
}

struct Run {
    bytes: Range<u64>,
    site: SiteId,
}

impl Footprint {
    pub fn of_host(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn of_kernel(plan: &Arc<Plan>) -> Self {
        Self { name: format!("kernel `{}`", plan.name), plan: Some(plan.clone()), ..Self::default() }
    }

    pub fn add(&mut self, manner: Manner, region: &Arc<Region>, bytes: Range<u64>, site: SiteId) {
        let (_, runs) = self.regions.entry(region.id).or_insert_with(|| (region.clone(), Default::default()));
        match runs[manner as usize].last_mut() {
            Some(last) if last.bytes.start <= bytes.start && bytes.end <= last.bytes.end => {}
            Some(last) if last.site == site && (last.bytes.start..=last.bytes.end).contains(&bytes.start) => {
                last.bytes.end = bytes.end
            }
            _ => runs[manner as usize].push(Run { bytes, site }),
        }
    }

    fn len(&self) -> usize {
        self.regions.values().flat_map(|(_, runs)| runs).map(Vec::len).sum()
    }

    /// The first common byte for each pair of sites, where this one touches it as `ours` and the other as `theirs`.
    fn overlaps(
        &self,
        ours: Manner,
        other: &Self,
        theirs: Manner,
    ) -> BTreeMap<[SiteId; 2], (Arc<Region>, u64)> {
        let mut found = BTreeMap::new();
        for (id, (region, runs)) in &self.regions {
            let Some((_, others)) = other.regions.get(id) else { continue };
            let (mut left, mut right) = (&runs[ours as usize][..], &others[theirs as usize][..]);
            while let ([one, after_one @ ..], [two, after_two @ ..]) = (left, right) {
                let start = one.bytes.start.max(two.bytes.start);
                if start < one.bytes.end.min(two.bytes.end) {
                    found.entry([one.site, two.site]).or_insert_with(|| (region.clone(), start));
                }
                (left, right) =
                    if one.bytes.end <= two.bytes.end { (after_one, right) } else { (left, after_two) };
            }
        }
        found
    }
}

/// An operation, as it was given to its stream.
struct Entry {
    stream: u64,
    position: u64,
    is_default: bool,
    /// All that comes before it.
    clock: Clock,
    call: Stack,
    footprint: Footprint,
}

impl Entry {
    fn follows(&self, other: &Self) -> bool {
        self.clock.get(other.stream) >= other.position
    }

    fn places(&self, site: SiteId, manner: Manner) -> Vec<Place> {
        let verb = ["read", "written", "accessed atomically"][manner as usize];
        let label = format!("{verb} by {}", self.footprint.name);
        let stream =
            if self.is_default { "the default stream".into() } else { format!("stream {}", self.stream) };
        match &self.footprint.plan {
            Some(plan) => {
                vec![plan.place(site, label), host_place(&self.call, format!("launched into {stream}"))]
            }
            None => vec![host_place(&self.call, format!("{label} in {stream}"))],
        }
    }

    fn races_with(&self, earlier: &Self) -> Vec<Finding> {
        use Manner::{Read, Strong, Write};
        let (ours, theirs) = (&self.footprint, &earlier.footprint);
        // Kernels that share a flag, and have fences, may well have ordered themselves.
        let has_fences = [ours, theirs].iter().any(|it| it.plan.as_ref().is_some_and(|plan| plan.releases));
        let shares_flag = |other| !ours.overlaps(Strong, theirs, other).is_empty();
        if has_fences && shares_flag(Strong) {
            return Vec::new();
        }
        let mut races = Vec::new();
        let pairs = [
            (Read, Write),
            (Write, Read),
            (Write, Write),
            (Strong, Write),
            (Write, Strong),
            (Read, Strong),
            (Strong, Read),
        ];
        for (our, their) in pairs {
            for ([one, other], (region, byte)) in ours.overlaps(our, theirs, their) {
                // A copy is how the host raises, or looks at, a flag of a running kernel.
                let is_flag =
                    |it: &Footprint, manner| manner == Strong && it.plan.as_ref().is_some_and(|it| it.waits);
                if is_flag(ours, our) && theirs.plan.is_none()
                    || is_flag(theirs, their) && ours.plan.is_none()
                {
                    continue;
                }
                let message = format!("{} races with {} in another stream", ours.name, theirs.name);
                let help = "use one stream, or record an event after the first and have the second stream wait for it";
                let places = [self.places(one, our), earlier.places(other, their)].concat();
                let note = format!("both touch byte {byte} of {region}, and nothing orders the two streams");
                races.push(
                    Finding::error(Kind::StreamRace, message, help)
                        .at(places)
                        .at(region.history())
                        .note(note),
                );
            }
        }
        races
    }
}

#[derive(Default)]
struct Timeline {
    context: u64,
    /// What comes before each position, from the latest that the host has waited for.
    clocks: VecDeque<(u64, Clock)>,
}

impl Timeline {
    fn clock_at(&self, position: u64) -> Clock {
        let after = self.clocks.partition_point(|(at, _)| *at <= position);
        after.checked_sub(1).map(|index| self.clocks[index].1.clone()).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Streams {
    host: Clock,
    timelines: FxHashMap<u64, Timeline>,
    /// For each context: all that its legacy stream has been given, and all that its blocking streams have.
    implied: FxHashMap<u64, [Clock; 2]>,
    /// Work that is not complete, with how many frees came before it.
    queued: FxHashMap<(u64, u64), (Entry, u64)>,
    complete: VecDeque<Entry>,
    runs: usize,
}

impl Streams {
    pub fn submit(&mut self, stream: &Stream, position: u64, operation: &Operation, frees: u64) {
        let (id, context) = (stream.id(), stream.context().id());
        let mut clock = self.clock_at(id, position).join(&self.host).with(id, position);
        match operation {
            Operation::Wait(mark) => clock = clock.join(&self.clock_at(mark.stream().id(), mark.position())),
            // We cannot tell who will write the value.
            Operation::Work(Work::Watch(_)) => {
                clock = self.timelines.values().fold(clock, |clock, it| clock.join(&it.clock_at(u64::MAX)));
            }
            _ => {}
        }
        let is_default = stream.kind() == StreamKind::Legacy;
        if stream.kind() != StreamKind::NonBlocking {
            let (implied, own) = (self.implied.entry(context).or_default(), usize::from(!is_default));
            clock = clock.join(&implied[1 - own]);
            implied[own] = implied[own].join(&clock);
        }
        let timeline =
            self.timelines.entry(id).or_insert_with(|| Timeline { context, ..Timeline::default() });
        timeline.clocks.push_back((position, clock.clone()));
        match operation {
            // A host function can tell the host's threads anything.
            Operation::Host(_) => self.host = self.host.join(&clock),
            Operation::Work(Work::Watch(_)) => {}
            Operation::Work(work) => {
                // Programs take `cudaMemcpy` from pageable memory to be complete when it returns.
                if is_default && matches!(work, Work::Copy(copy) if copy.from().kind().is_none()) {
                    self.host = self.host.join(&clock);
                }
                let (call, footprint) = (Stack::capture(), Footprint::default());
                let entry = Entry { stream: id, position, is_default, clock, call, footprint };
                self.queued.insert((id, position), (entry, frees));
            }
            _ => {}
        }
    }

    /// How many frees came before some queued work.
    pub fn frees_before(&self, stream: u64, position: u64) -> u64 {
        self.queued.get(&(stream, position)).map_or(0, |(_, frees)| *frees)
    }

    /// Where the host asked for some queued work.
    pub fn call_of(&self, stream: u64, position: u64) -> Stack {
        self.queued.get(&(stream, position)).map(|(entry, _)| entry.call.clone()).unwrap_or_default()
    }

    fn clock_at(&self, stream: u64, position: u64) -> Clock {
        self.timelines.get(&stream).map(|timeline| timeline.clock_at(position)).unwrap_or_default()
    }

    pub fn host_waited(&mut self, stream: u64, position: u64) {
        self.host = self.host.join(&self.clock_at(stream, position));
        self.forget();
    }

    pub fn host_waited_for_all(&mut self, context: u64) {
        for timeline in self.timelines.values().filter(|timeline| timeline.context == context) {
            self.host = self.host.join(&timeline.clock_at(u64::MAX));
        }
        self.forget();
    }

    /// Drops what comes before all that is queued, and all that ever will be.
    fn forget(&mut self) {
        let Self { host, timelines, queued, complete, runs, .. } = self;
        timelines.retain(|&id, timeline| {
            timeline.clocks.drain(..timeline.clocks.partition_point(|(at, _)| *at <= host.get(id)));
            !timeline.clocks.is_empty()
        });
        complete.retain(|entry| {
            let matters = host.get(entry.stream) < entry.position
                || queued.values().any(|(other, _)| !other.follows(entry));
            *runs -= if matters { 0 } else { entry.footprint.len() };
            matters
        });
    }

    /// Gives the races of queued work, now that its footprint is known.
    pub fn complete(&mut self, stream: u64, position: u64, footprint: Footprint) -> Vec<Finding> {
        let entry = self.queued.remove(&(stream, position));
        entry.map(|(entry, _)| self.compare(Entry { footprint, ..entry })).unwrap_or_default()
    }

    /// A free in stream order is like a write of everything.
    pub fn free(&mut self, mark: &Mark, region: &Arc<Region>) -> Vec<Finding> {
        let (stream, position) = (mark.stream().id(), mark.position());
        let mut footprint = Footprint::of_host("`cudaFreeAsync`");
        footprint.add(Manner::Write, region, 0..region.size(), 0);
        let (clock, call) = (self.clock_at(stream, position).join(&self.host), Stack::capture());
        let is_default = mark.stream().kind() == StreamKind::Legacy;
        self.compare(Entry { stream, position, is_default, clock, call, footprint })
    }

    fn compare(&mut self, entry: Entry) -> Vec<Finding> {
        let unordered = self.complete.iter().filter(|other| !entry.follows(other) && !other.follows(&entry));
        let races = unordered.flat_map(|other| entry.races_with(other)).collect();
        self.runs += entry.footprint.len();
        self.complete.push_back(entry);
        while self.complete.len() > MOST_OPERATIONS || self.runs > MOST_RUNS && self.complete.len() > 1 {
            self.runs -= self.complete.pop_front().map_or(0, |oldest| oldest.footprint.len());
        }
        races
    }
}
