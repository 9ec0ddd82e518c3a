//! What is known of a launch once it has run, or of several launches together.

use std::collections::BTreeMap;
use std::sync::Arc;

use warploom_device::Shape;
use warploom_ir::{Location, Space, WARP_SIZE};
use warploom_model::{Gpu, Occupancy};

use crate::counters::Counter::*;
use crate::counters::{Counters, ratio};
use crate::estimate::{self, Estimate};
use crate::plan::{Plan, Role};
use crate::request::{Action, Cost, SECTOR};
use crate::tally::{Tally, Traffic};

/// A launch as it was asked for.
#[derive(Clone)]
pub struct Setup {
    pub plan: Arc<Plan>,
    pub name: String,
    pub shape: Shape,
    pub shared_bytes: u32,
    pub registers: u32,
    /// Whether the user gave that count.
    pub registers_known: bool,
}

impl Setup {
    pub fn warps_per_block(&self) -> u32 {
        self.shape.threads().div_ceil(WARP_SIZE)
    }

    /// The launch did run, so an estimate of more registers than its blocks can have is cut to fit.
    pub fn usable_registers(&self, gpu: &Gpu) -> u32 {
        self.registers.min(gpu.model.most_registers(self.shape.threads()))
    }

    pub fn occupancy(&self, gpu: &Gpu) -> Occupancy {
        gpu.model.occupancy(self.shape.threads(), self.usable_registers(gpu), self.shared_bytes)
    }

    /// The share of a multiprocessor's places for warps that its blocks can fill.
    pub fn occupied(&self, gpu: &Gpu) -> f64 {
        let warps = self.occupancy(gpu).blocks() * self.warps_per_block();
        f64::from(warps * WARP_SIZE) / f64::from(gpu.model.per_multiprocessor.threads)
    }

    /// How many times over the grid fills the device.
    pub fn waves(&self, gpu: &Gpu) -> f64 {
        self.shape.blocks() as f64
            / f64::from(self.occupancy(gpu).blocks().max(1) * gpu.model.multiprocessors)
    }
}

/// Accesses of one kind from one place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AccessKey {
    pub location: Option<Location>,
    pub space: Space,
    pub action: Action,
}

/// A line is a location without a column.
pub fn line_of(location: Option<Location>) -> Option<Location> {
    location.map(|location| Location { column: 0, ..location })
}

#[derive(Clone)]
pub struct Profile {
    /// Of several launches, that of the slowest.
    pub setup: Setup,
    slowest: f64,
    pub launches: u64,
    /// Whether the launches differ in shape.
    pub mixed: bool,
    /// Whether a thread faulted, which leaves the counts incomplete.
    pub failed: bool,
    pub blocks: u64,
    /// If these are fewer, the counts are scaled up from them.
    pub watched_blocks: u64,
    pub counters: Counters,
    pub lines: BTreeMap<Option<Location>, Counters>,
    pub accesses: BTreeMap<AccessKey, Traffic>,
    pub estimate: Estimate,
}

impl Profile {
    /// `allocated` bytes of memory existed, which bounds what a sample can be scaled up to.
    pub fn new(setup: Setup, tally: &Tally, failed: bool, gpu: &Gpu, allocated: u64) -> Self {
        let blocks = if failed { tally.blocks } else { setup.shape.blocks() };
        let scale =
            |count: u64| (u128::from(count) * u128::from(blocks) / u128::from(tally.blocks.max(1))) as u64;
        let mut lines = BTreeMap::<_, Counters>::new();
        for (site, runs) in setup.plan.sites.iter().zip(&tally.runs).filter(|(_, runs)| runs.warps > 0) {
            if site.price.instructions.is_empty() && matches!(site.role, Role::Other) {
                continue;
            }
            let (line, warps, lanes) =
                (lines.entry(line_of(site.location)).or_default(), scale(runs.warps), scale(runs.lanes));
            for &(kind, count) in &site.price.instructions {
                let count = u64::from(count);
                add(
                    line,
                    [(kind, warps * count), (Instructions, warps * count), (ActiveLanes, lanes * count)],
                );
            }
            line[LoadWaits] += warps * u64::from(site.waits);
            if let Some((precision, each)) = site.price.flops {
                line[precision] += lanes * u64::from(each);
            }
            match site.role {
                Role::Branch { leaves_loop } => {
                    add(line, [(Branches, warps), (DivergentBranches, scale(runs.divergent))]);
                    add(
                        line,
                        [(LoopBranches, warps * u64::from(leaves_loop)), (LoneBranches, scale(runs.lone))],
                    );
                }
                Role::Texture => add(line, [(TextureRequests, warps), (TextureFetches, lanes)]),
                Role::Barrier => line[Barriers] += warps,
                Role::Conversion => line[Conversions] += warps,
                Role::Access(_) | Role::Other => {}
            }
        }
        let mut by_site: Vec<_> = tally.traffic.iter().collect();
        by_site.sort_unstable_by_key(|&(key, _)| key);
        let mut accesses = BTreeMap::<_, Traffic>::new();
        for (&(site, space, action), traffic) in by_site {
            let traffic = Traffic {
                requests: scale(traffic.requests),
                cost: Cost { units: scale(traffic.cost.units), ideal: scale(traffic.cost.ideal) },
                bytes: scale(traffic.bytes),
                lines: scale(traffic.lines),
                lane_bytes: scale(traffic.lane_bytes),
                host_sectors: scale(traffic.host_sectors),
                worst: traffic.worst.clone(),
            };
            let key = AccessKey { location: setup.plan.sites[site].location, space, action };
            count_traffic(lines.entry(line_of(key.location)).or_default(), key, &traffic);
            accesses.entry(key).and_modify(|sum| sum.add(&traffic)).or_insert(traffic);
        }
        let mut counters = Counters::default();
        lines.values().for_each(|line| counters += line);
        let estimate = estimate::run(gpu, &setup, &counters, &estimate::Reuse::of(tally, scale, allocated));
        let (slowest, watched_blocks) = (estimate.seconds, tally.blocks);
        Self {
            setup,
            slowest,
            launches: 1,
            mixed: false,
            failed,
            blocks,
            watched_blocks,
            counters,
            lines,
            accesses,
            estimate,
        }
    }

    /// Adds further launches of the same kernel.
    pub fn add(&mut self, other: &Self) {
        self.mixed |= self.setup.shape != other.setup.shape;
        self.failed |= other.failed;
        if other.slowest > self.slowest {
            (self.setup, self.slowest) = (other.setup.clone(), other.slowest);
        }
        self.launches += other.launches;
        self.blocks += other.blocks;
        self.watched_blocks += other.watched_blocks;
        self.counters += &other.counters;
        self.estimate.add(&other.estimate);
        other.lines.iter().for_each(|(&line, more)| *self.lines.entry(line).or_default() += more);
        for (&key, more) in &other.accesses {
            self.accesses.entry(key).and_modify(|sum| sum.add(more)).or_insert_with(|| more.clone());
        }
    }

    pub fn is_sampled(&self) -> bool {
        self.watched_blocks < self.blocks
    }

    pub fn global(&self, action: Action) -> impl Iterator<Item = (&AccessKey, &Traffic)> {
        self.accesses.iter().filter(move |(key, _)| (key.space, key.action) == (Space::Global, action))
    }

    /// How many times a block's threads ask for each byte of the sectors that it reads.
    pub fn rereads(&self) -> f64 {
        let wanted = self.global(Action::Load).map(|(_, traffic)| traffic.lane_bytes).sum();
        ratio(wanted, self.estimate.sectors_read_by_blocks * SECTOR)
    }

    /// Floating-point operations for each byte to or from the device's memory, if any moves.
    pub fn intensity(&self) -> Option<f64> {
        let bytes = self.estimate.memory_bytes;
        (bytes > 0).then(|| self.counters.flops() as f64 / bytes as f64)
    }

    /// The peak rate of the precision that it uses most.
    pub fn peak_flops(&self, gpu: &Gpu) -> f64 {
        let units = [
            (SingleFlops, gpu.rates.single),
            (DoubleFlops, gpu.rates.double),
            (TensorFlops, gpu.tensor_lanes()),
        ];
        let most = units
            .into_iter()
            .rev()
            .filter(|&(_, lanes)| lanes > 0)
            .max_by_key(|&(kind, _)| self.counters[kind]);
        gpu.peak_flops(most.map_or(0, |(_, lanes)| lanes))
    }

    pub fn file(&self, location: Location) -> &str {
        &self.setup.plan.kernel.files[location.file]
    }
}

fn add<const N: usize>(line: &mut Counters, counts: [(crate::counters::Counter, u64); N]) {
    counts.into_iter().for_each(|(counter, count)| line[counter] += count);
}

fn count_traffic(line: &mut Counters, key: AccessKey, traffic: &Traffic) {
    let (requests, units) = match (key.space, key.action) {
        (Space::Shared, Action::Load) => (SharedLoadRequests, SharedLoadWavefronts),
        (Space::Shared, Action::Store) => (SharedStoreRequests, SharedStoreWavefronts),
        (Space::Shared, Action::Atomic) => (SharedAtomicRequests, SharedAtomicWavefronts),
        (Space::Local, Action::Load) => (LocalLoadRequests, LocalLoadSectors),
        (Space::Local, _) => (LocalStoreRequests, LocalStoreSectors),
        (Space::Constant | Space::Param, _) => (ConstantRequests, ConstantAddresses),
        (_, Action::Load) => (GlobalLoadRequests, GlobalLoadSectors),
        (_, Action::Store) => (GlobalStoreRequests, GlobalStoreSectors),
        (_, Action::Atomic) => (GlobalAtomicRequests, GlobalAtomicSectors),
    };
    add(line, [(requests, traffic.requests), (units, traffic.cost.units), (GlobalLines, traffic.lines)]);
    match (key.space, key.action) {
        (Space::Global, Action::Load) => line[GlobalLoadBytes] += traffic.bytes,
        (Space::Global, Action::Store) => line[GlobalStoreBytes] += traffic.bytes,
        _ => {}
    }
    match key.space {
        Space::Global => {
            add(line, [(ExcessSectors, traffic.cost.excess()), (HostSectors, traffic.host_sectors)])
        }
        Space::Shared => line[BankConflicts] += traffic.cost.excess(),
        _ => {}
    }
}
