//! Estimates a launch's time on a GPU. Each part of the GPU would need some time for its share of the work if
//! nothing else were in its way, and the launch takes about as long as the slowest.
//!
//! Caches start empty and are ideal: the first keeps all that one block reads, and the second all that the
//! launch touches. The constants are round figures for recent GPUs; docs/profiler.md has the error.

use warploom_ir::{Space, WARP_SIZE};
use warploom_model::Gpu;

use crate::counters::Counter::*;
use crate::counters::Counters;
use crate::plan::TENSOR_STEP;
use crate::profile::Setup;
use crate::request::SECTOR;
use crate::tally::Tally;

/// From a kernel's start to its end, if it does nothing.
pub const LAUNCH_SECONDS: f64 = 2.5e-6;
/// The share of its peak rate that memory sustains.
const MEMORY_EFFICIENCY: f64 = 0.85;
/// The share of its peak rate that the link to the host sustains.
const LINK_EFFICIENCY: f64 = 0.8;
/// The share of its peak rate that a multiprocessor's unit sustains.
const UNIT_EFFICIENCY: f64 = 0.85;
/// The cycles of one multiprocessor for a sector from the second cache, and for one to it.
const CYCLES_TO_READ: f64 = 1.4;
const CYCLES_TO_WRITE: f64 = 1.5;
/// The further cycles for a sector that is written in part.
const CYCLES_TO_MERGE: f64 = 3.0;
/// And for a sector of atomics.
const CYCLES_TO_UPDATE: f64 = 2.5;
/// Cycles from one instruction of a warp to its next, and for a load that the first cache answers.
const CYCLES_TO_ISSUE: f64 = 3.0;
const CYCLES_TO_HIT: f64 = 35.0;
/// Cycles between atomics that take turns, on integers and on floats.
const CYCLES_PER_ATOMIC: [f64; 2] = [1.5, 3.5];
/// Shared memory adds floats in a loop around a comparison and swap, which takes this many cycles for a turn.
const CYCLES_TO_SWAP: f64 = 14.0;
const CYCLES_PER_CONSTANT: f64 = 2.0;
/// Cycles between the starts of two blocks, anywhere on the device.
const CYCLES_PER_BLOCK: f64 = 1.2;

/// What a launch can be waiting for.
const BOUNDS: [&str; 8] = [
    "memory bandwidth",
    "the link to the host",
    "traffic to the L2 cache",
    "shared memory and the L1 cache",
    "arithmetic",
    "atomics on one address",
    "latency",
    "launch overhead",
];

#[derive(Clone, Debug)]
pub struct Estimate {
    pub seconds: f64,
    /// In the order of [`BOUNDS`].
    parts: [f64; BOUNDS.len()],
    /// What moves to and from the device's memory.
    pub memory_bytes: u64,
    /// The most sectors of atomics that take turns at one place in global memory.
    pub hottest_atomic: u64,
    /// The sum over the blocks of the distinct sectors that each reads.
    pub sectors_read_by_blocks: u64,
}

impl Estimate {
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, f64)> {
        BOUNDS.into_iter().zip(self.parts)
    }

    pub fn bound(&self) -> &'static str {
        self.parts().max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(name, _)| name)
    }

    pub fn add(&mut self, other: &Self) {
        self.seconds += other.seconds;
        self.parts.iter_mut().zip(other.parts).for_each(|(sum, more)| *sum += more);
        self.memory_bytes += other.memory_bytes;
        self.hottest_atomic += other.hottest_atomic;
        self.sectors_read_by_blocks += other.sectors_read_by_blocks;
    }
}

/// How much of global memory a launch touches, in distinct sectors.
pub struct Reuse {
    read: u64,
    written: u64,
    read_by_blocks: u64,
    hottest_atomic: u64,
}

impl Reuse {
    pub fn of(tally: &Tally, scale: impl Fn(u64) -> u64, allocated: u64) -> Self {
        let whole = |sectors: u64| scale(sectors).min(allocated / SECTOR).max(sectors);
        Self {
            read: whole(tally.read.paired_sectors()),
            written: whole(tally.written.paired_sectors()),
            read_by_blocks: scale(tally.sectors_read_by_blocks),
            // A count that the watched blocks could have reached alone says nothing about the others.
            hottest_atomic: match tally.atomics.values().copied().max().unwrap_or(0) {
                most if most >= tally.blocks => scale(most),
                most => most,
            },
        }
    }
}

/// The seconds of the whole device that these cycles take, if its multiprocessors share them evenly.
pub fn shared_out(gpu: &Gpu, cycles: f64) -> f64 {
    cycles / f64::from(gpu.model.multiprocessors) / (1e3 * f64::from(gpu.model.clock_khz))
}

/// The cycles of one multiprocessor that a further sector costs. With no cache it goes all the way to memory.
pub fn cycles_per_sector(gpu: &Gpu) -> f64 {
    let to_memory = SECTOR as f64 / gpu.model.bandwidth() / shared_out(gpu, 1.0);
    if gpu.model.cache_bytes == 0 { to_memory } else { CYCLES_TO_WRITE }
}

/// What it takes to move pinned bytes to or from the host.
pub fn link_seconds(gpu: &Gpu, bytes: u64) -> f64 {
    bytes as f64 / (1e9 * f64::from(gpu.rates.link) * LINK_EFFICIENCY)
}

pub fn atomic_seconds(gpu: &Gpu, setup: &Setup, turns: u64) -> f64 {
    let each = CYCLES_PER_ATOMIC[usize::from(setup.plan.adds_floats_in.contains(&Space::Global))];
    turns as f64 * each / (1e3 * f64::from(gpu.model.clock_khz))
}

pub fn run(gpu: &Gpu, setup: &Setup, counters: &Counters, reuse: &Reuse) -> Estimate {
    let (model, rates) = (&gpu.model, &gpu.rates);
    let (count, hertz) = (|counter| counters[counter] as f64, 1e3 * f64::from(model.clock_khz));
    let blocks = setup.shape.blocks() as f64;
    // The busiest multiprocessor sets the time.
    let busiest = |cycles: f64| cycles / blocks * (blocks / f64::from(model.multiprocessors)).ceil() / hertz;
    let textures = counters[TextureFetches] * 4 / SECTOR;
    let loaded = counters[GlobalLoadSectors] + counters[LocalLoadSectors];
    let missed = textures + if rates.first_cache_bytes == 0 { loaded } else { reuse.read_by_blocks };
    let stored = counters.sum(&[GlobalStoreSectors, GlobalAtomicSectors, LocalStoreSectors]);
    let partly_stored =
        counters[GlobalStoreSectors].saturating_sub(counters[GlobalStoreBytes].div_ceil(SECTOR));
    // What is written only in part must be read first.
    let has_gaps = 4 * counters[GlobalStoreBytes] < 3 * reuse.written * SECTOR && partly_stored > 0;
    let written = reuse.written << u32::from(has_gaps);
    let moved = if model.cache_bytes == 0 { missed + stored } else { textures + reuse.read + written };

    let memory = (moved * SECTOR) as f64 / (MEMORY_EFFICIENCY * model.bandwidth());
    let second_cache = missed as f64 * CYCLES_TO_READ
        + stored as f64 * CYCLES_TO_WRITE
        + partly_stored as f64 * CYCLES_TO_MERGE
        + count(GlobalAtomicSectors) * CYCLES_TO_UPDATE;
    let first_cache = counters.wavefronts() as f64
        + count(GlobalLines)
        + if setup.plan.adds_floats_in.contains(&Space::Shared) {
            count(SharedAtomicWavefronts) * CYCLES_TO_SWAP
        } else {
            0.0
        }
        + (count(ConstantAddresses) - count(ConstantRequests)) * CYCLES_PER_CONSTANT
        + counters.local_sectors() as f64 / 4.0
        + count(TextureFetches) / 4.0
        + count(Warp);
    let through = |counter, lanes: u32| count(counter) * f64::from(WARP_SIZE) / f64::from(lanes.max(1));
    let arithmetic = (count(Instructions) / rates.issue)
        .max(through(Single, rates.single))
        // Some of the lanes for floats take integers too.
        .max(through(Integer, rates.single.min(64).max(rates.single * 3 / 4)))
        // A GPU without double precision does it in single.
        .max(through(Double, if rates.double == 0 { rates.single } else { rates.double }))
        .max(through(Special, rates.special))
        .max(count(Tensor) * f64::from(TENSOR_STEP) / f64::from(gpu.tensor_lanes().max(rates.single)));
    let misses = (missed as f64 / (loaded + textures).max(1) as f64).min(1.0);
    let wait = CYCLES_TO_HIT + f64::from(rates.latency) * (1.0 - (1.0 - misses).powi(4));
    let one_warp = (count(Instructions) * CYCLES_TO_ISSUE + count(LoadWaits) * wait)
        / (blocks * f64::from(setup.warps_per_block()));

    let parts = [
        memory,
        link_seconds(gpu, counters[HostSectors] * SECTOR),
        if model.cache_bytes == 0 { 0.0 } else { busiest(second_cache) },
        busiest(first_cache / rates.wavefronts / UNIT_EFFICIENCY),
        busiest(arithmetic / UNIT_EFFICIENCY),
        atomic_seconds(gpu, setup, reuse.hottest_atomic),
        one_warp * setup.waves(gpu).max(1.0) / hertz,
        blocks * CYCLES_PER_BLOCK / hertz,
    ];
    // Parts overlap, but not perfectly, so those that are nearly the slowest count too.
    let seconds = LAUNCH_SECONDS + parts.iter().map(|part| part.powi(4)).sum::<f64>().powf(0.25);
    let mut estimate = Estimate {
        seconds,
        parts,
        memory_bytes: moved * SECTOR,
        hottest_atomic: reuse.hottest_atomic,
        sectors_read_by_blocks: reuse.read_by_blocks,
    };
    estimate.parts[BOUNDS.len() - 1] += LAUNCH_SECONDS;
    estimate
}
