//! Advice on what a kernel computes, and on the shape of its launch.

use warploom_ir::WARP_SIZE;
use warploom_model::{Gpu, Limit};

use super::{Advice, place};
use crate::counters::Counter::*;
use crate::counters::ratio;
use crate::estimate::{LAUNCH_SECONDS, atomic_seconds, link_seconds, shared_out};
use crate::profile::{Profile, line_of};
use crate::request::{Action, SECTOR};
use crate::tally::SLICE;
use crate::units::{bytes, count, figure, percent, several};

const LARGER_BLOCKS: &str = "use blocks of 128 to 256 threads";

pub fn advice<'a>(profile: &'a Profile, gpu: &'a Gpu) -> impl Iterator<Item = Advice> + 'a {
    let rules = [contention, reuse, host_memory, idle_lanes, double_precision, small_grid, low_occupancy];
    divergence(profile, gpu).chain(rules.into_iter().filter_map(|rule| rule(profile, gpu)))
}

fn divergence<'a>(profile: &'a Profile, gpu: &'a Gpu) -> impl Iterator<Item = Advice> + 'a {
    let (all, threads) = (&profile.counters, profile.setup.shape.threads());
    let possible = f64::from(threads) / f64::from(profile.setup.warps_per_block());
    let idle = 1.0 - all.lanes() / possible;
    profile.lines.iter().filter_map(move |(&location, line)| {
        let share = ratio(line[DivergentBranches], line[Branches]);
        let blame = ratio(line[DivergentBranches], all[DivergentBranches]);
        let (cause, cure) = if ratio(line[LoneBranches], line[DivergentBranches]) >= 0.9 {
            // Someone has to store a block's result.
            if all[Instructions] as f64 * idle < 32.0 * line[LoneBranches] as f64 {
                return None;
            }
            (
                "leaves work to one lane of the warp: the others wait".to_owned(),
                "share that work among the threads, as a tree or shuffles do for a sum",
            )
        } else if line[LoopBranches] > 0 && line.lanes() < 0.85 * possible {
            // A loop need split the warp only once, even before its first round, to leave most of it waiting.
            (
                "keeps some lanes in a loop that others have left: those wait".to_owned(),
                "give a warp's threads equal work: sort the items by length, or let a whole warp take each long one",
            )
        } else if share >= 0.1 {
            (
                format!("splits the warp in {} of its branches: both ways run in turn", percent(share)),
                "give the threads of a warp the same decision, as `tid < n` does and `tid % 2` does not",
            )
        } else {
            return None;
        };
        (idle >= 0.15 && blame >= 0.2).then(|| Advice {
            kind: "divergence",
            location,
            message: format!("{} {cause}, and the kernel averages {} of 32 lanes", place(location), figure(all.lanes())),
            cure,
            seconds: shared_out(gpu, all[Instructions] as f64 * idle * blame / gpu.rates.issue),
        })
    })
}

fn contention(profile: &Profile, gpu: &Gpu) -> Option<Advice> {
    let turns = profile.estimate.hottest_atomic;
    let seconds = atomic_seconds(gpu, &profile.setup, turns);
    let (key, traffic) = profile.global(Action::Atomic).max_by_key(|(_, traffic)| traffic.cost.units)?;
    let location = line_of(key.location);
    let (target, cure) = if traffic.worst.request.distinct().len() == 1 {
        (
            "one address",
            "combine values in the warp or in shared memory, and make one atomic update for each block",
        )
    } else {
        (
            "a few neighbouring addresses",
            "let each block update its own copy in shared memory, and add that in at the end",
        )
    };
    // No fewer will do than one for each block, at each sector.
    let fewest =
        profile.blocks * (traffic.bytes / traffic.requests.max(1)).div_ceil(SECTOR).min(SLICE / SECTOR);
    (turns >= 8 * fewest && seconds > profile.estimate.seconds / 4.0).then(|| Advice {
        kind: "atomic-contention",
        location,
        message: format!(
            "{} sends atomics to {target}: {} of them take turns",
            place(location),
            count(turns)
        ),
        cure,
        seconds,
    })
}

fn reuse(profile: &Profile, gpu: &Gpu) -> Option<Advice> {
    let (key, _) = profile.global(Action::Load).max_by_key(|(_, traffic)| traffic.lane_bytes)?;
    let (location, times) = (line_of(key.location), profile.rereads());
    let cure = match profile.estimate.bound() {
        "memory bandwidth" | "traffic to the L2 cache" if gpu.rates.first_cache_bytes == 0 => {
            "let the block load a tile into shared memory once, and work from there"
        }
        "shared memory and the L1 cache" if profile.counters.wavefronts() == 0 => {
            "let the block load a tile into shared memory, and each thread make several results of what it takes from there"
        }
        _ => return None,
    };
    (times >= 8.0).then(|| Advice {
        kind: "reuse",
        location,
        message: format!(
            "{} loads the same data again and again: a block asks global memory for each byte {} times",
            place(location),
            figure(times)
        ),
        cure,
        seconds: working(profile) / 2.0,
    })
}

fn host_memory(profile: &Profile, gpu: &Gpu) -> Option<Advice> {
    let (&location, _) = profile.lines.iter().max_by_key(|(_, line)| line[HostSectors])?;
    let moved = profile.counters[HostSectors] * SECTOR;
    (profile.estimate.bound() == "the link to the host").then(|| Advice {
        kind: "host-memory",
        location,
        message: format!(
            "{} reaches into the host's pinned memory: {} cross the link",
            place(location),
            bytes(moved)
        ),
        cure: "keep what is used more than once in memory from cudaMalloc",
        seconds: link_seconds(gpu, moved),
    })
}

/// The part of a kernel's time that its code and its shape decide.
fn working(profile: &Profile) -> f64 {
    profile.estimate.seconds - profile.launches as f64 * LAUNCH_SECONDS
}

fn idle_lanes(profile: &Profile, _: &Gpu) -> Option<Advice> {
    let (threads, lanes) = (profile.setup.shape.threads(), profile.setup.warps_per_block() * WARP_SIZE);
    let idle = ratio((lanes - threads).into(), lanes.into());
    (idle >= 0.1 && profile.setup.shape.blocks() > 1).then(|| Advice {
        kind: "partial-warp",
        location: None,
        message: format!(
            "{} of the lanes never work: a block of {threads} takes {lanes} lanes, in whole warps",
            percent(idle)
        ),
        cure: if threads < WARP_SIZE { LARGER_BLOCKS } else { "make the block's size a multiple of 32" },
        seconds: working(profile) * idle / 2.0,
    })
}

fn double_precision(profile: &Profile, gpu: &Gpu) -> Option<Advice> {
    let (all, rates) = (&profile.counters, &gpu.rates);
    let (&location, line) =
        profile.lines.iter().filter(|(_, line)| line[Double] > 0).max_by_key(|(_, line)| line[Double])?;
    let through = |count: u64, lanes: u32| shared_out(gpu, ratio(count * u64::from(WARP_SIZE), lanes.into()));
    let (cause, seconds) = match rates.single.checked_div(rates.double) {
        None => ("this GPU has none, and would round to single".to_owned(), 0.0),
        Some(slower @ 8..) => {
            (format!("this GPU is {slower} times slower at that"), through(all[Double], rates.double))
        }
        // Where doubles are fast, the way there and back is not.
        Some(_) if line[Conversions] >= line[Double] => (
            "each conversion from or to float costs more than the arithmetic".to_owned(),
            through(all[Conversions], rates.special),
        ),
        Some(_) => return None,
    };
    (rates.double == 0 || seconds > working(profile) / 4.0).then(|| Advice {
        kind: "double-precision",
        location,
        message: format!("{} computes in double precision: {cause}", place(location)),
        cure: "where single precision will do, use float, and write 0.1f and sqrtf for 0.1 and sqrt",
        seconds,
    })
}

fn small_grid(profile: &Profile, gpu: &Gpu) -> Option<Advice> {
    let (blocks, places) = (profile.setup.shape.blocks(), u64::from(gpu.model.multiprocessors));
    let idle = 1.0 - ratio(blocks, blocks.next_multiple_of(places));
    let (grid, last) = (several(blocks, "block", "blocks"), blocks % places);
    // A launch that is over in a moment gains nothing from more blocks.
    (idle >= 0.25 && working(profile) > profile.estimate.seconds / 2.0).then(|| Advice {
        kind: "small-grid",
        location: None,
        message: if blocks < places {
            format!("{} of {places} multiprocessors have nothing to do: the grid has {grid}", places - blocks)
        } else {
            format!(
                "the multiprocessors idle {} of the time: of {grid}, the last round has only {last}",
                percent(idle)
            )
        },
        cure: "cut the work into more blocks, several for each multiprocessor",
        seconds: working(profile) * idle,
    })
}

fn low_occupancy(profile: &Profile, gpu: &Gpu) -> Option<Advice> {
    let setup = &profile.setup;
    let (occupied, (limit, blocks)) = (setup.occupied(gpu), setup.occupancy(gpu).tightest());
    let (cause, cure) = match limit {
        Limit::Registers => (
            format!(
                "each thread takes {}{} registers",
                if setup.registers_known { "" } else { "about " },
                setup.usable_registers(gpu)
            ),
            "keep fewer values alive at once, or set a limit with __launch_bounds__",
        ),
        Limit::SharedMemory => (
            format!("each block takes {} of shared memory", bytes(setup.shared_bytes.into())),
            "use a smaller tile, or more threads for the same tile",
        ),
        Limit::Blocks | Limit::Warps => (
            format!("each block has {}", several(setup.shape.threads().into(), "thread", "threads")),
            LARGER_BLOCKS,
        ),
    };
    let held = several(blocks.into(), "block", "blocks");
    (occupied <= 0.5 && setup.waves(gpu) > 1.0).then(|| Advice {
        kind: "occupancy",
        location: None,
        message: format!("occupancy is {}, with {held} on a multiprocessor: {cause}", percent(occupied)),
        cure,
        seconds: working(profile)
            * (1.0 - occupied)
            * if profile.estimate.bound() == "latency" { 1.0 } else { 0.1 },
    })
}
