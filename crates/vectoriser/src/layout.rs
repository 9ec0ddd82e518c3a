//! How a block's threads are dealt to vector lanes.
//!
//! The threads that run together are a *group*: a few *rows*, each a *run* of neighbours along x,
//! each run a few *chunks* of one register. A row never spans two values of `threadIdx.y`, so what
//! depends on y alone is a scalar in it, and what depends on x alone is shared between rows.
//!
//! ```text
//! a 16 x 16 block, 8 lanes a register:   run = 16, rows = 4
//!
//!     y = 0   [x = 0..8] [x = 8..16]     one group; the block has four
//!     y = 1   [x = 0..8] [x = 8..16]
//!     y = 2   [x = 0..8] [x = 8..16]
//!     y = 3   [x = 0..8] [x = 8..16]
//! ```

use std::collections::BTreeSet;

use warploom_ir::{Op, Ordering, Space, Special, Type, Value, WARP_SIZE};

use crate::Target;
use crate::passes::{Uniformity, step, walks_columns};
use crate::tree::{Loop, Statement, Tree, access, contains, has_loop, size, space, walk};

/// About how many vector instructions one copy of a kernel may grow to.
const SIZE_BUDGET: usize = 3_000;
/// With more statements than this, four registers of each double spill.
const LONG_FORMULA: usize = 80;
/// About how many threads fused blocks have in all.
const FUSED_THREADS: u32 = 16_384;

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The launch's `blockDim`.
    pub block: [u32; 3],
    /// The shape that is run: the block, with x padded to whole runs.
    pub shape: [u32; 3],
    /// Whether `shape` has all the block's threads along x, in their order in warps.
    pub flattened: bool,
    /// Whether several neighbouring blocks go through each region together.
    pub fused: bool,
    /// Lanes in a chunk.
    pub width: u32,
    /// Lanes in a row: a power of two, at most 64.
    pub run: u32,
    pub rows: u32,
}

impl Layout {
    /// A group gets about this many `registers` of each value.
    pub fn choose(tree: &Tree, block: [u32; 3], target: &Target, registers: u32) -> Self {
        let ([x, y, _], threads) = (block, block.iter().product::<u32>());
        let flat = |run: u32| Self {
            block,
            shape: [threads.next_multiple_of(run), 1, 1],
            flattened: x != threads,
            fused: false,
            width: target.lanes.min(run),
            run,
            rows: 1,
        };
        let tiled = |run: u32, rows: u32| Self {
            shape: [x.next_multiple_of(run), block[1], block[2]],
            flattened: false,
            rows,
            ..flat(run)
        };
        if needs_warps(tree) {
            let rows = WARP_SIZE / x.min(WARP_SIZE);
            let whole = x % WARP_SIZE == 0 || (x >= 4 && x * rows == WARP_SIZE && y % rows == 0);
            return if whole { tiled(WARP_SIZE / rows, rows) } else { flat(WARP_SIZE) };
        }

        let lanes = (registers * target.lanes).min(64);
        if x == threads || x < 4 {
            return flat(longest_run(threads, lanes, target.lanes));
        }
        // In a loop, rows that run together share their loads.
        let longest = if has_loop(&tree.body) { lanes.min(16.max(target.lanes)) } else { lanes };
        let run = longest_run(x, longest, target.lanes);
        let most_rows = registers / run.div_ceil(target.lanes);
        tiled(run, 1 << most_rows.max(1).ilog2().min(y.trailing_zeros()))
    }

    pub fn chunks(&self) -> usize {
        (self.run / self.width) as usize
    }

    /// How many groups a block has along each axis.
    pub fn groups(&self) -> [u32; 3] {
        [self.shape[0] / self.run, self.shape[1] / self.rows, self.shape[2]]
    }

    /// The most blocks that run together.
    pub fn fused_blocks(&self) -> u32 {
        if self.fused { (FUSED_THREADS / self.shape.iter().product::<u32>()).max(1) } else { 1 }
    }
}

/// The longest run of at most `most` lanes that leaves few of them idle in a row of `length`.
fn longest_run(length: u32, most: u32, register: u32) -> u32 {
    let least = register.min(length.next_power_of_two()).max(4);
    let runs = std::iter::successors(Some(most), |run| Some(run / 2)).take_while(|&run| run > least);
    runs.into_iter().find(|&run| length.next_multiple_of(run) - length <= length / 8).unwrap_or(least)
}

/// Whether a group must be exactly one warp.
fn needs_warps(tree: &Tree) -> bool {
    tree.reads(|op| op == Op::Special(Special::LaneId))
        || contains(&tree.body, &|inst| {
            matches!(inst.op, Op::Shuffle | Op::Ballot | Op::WarpSync | Op::ActiveMask)
                || access(inst.op).is_some_and(|access| access.ordering == Ordering::Volatile)
        })
}

/// Whether nothing ties a thread to its block but its indices.
pub fn blocks_can_fuse(tree: &Tree) -> bool {
    !tree.reads(|op| matches!(op, Op::Special(Special::SharedWindow | Special::LocalWindow)))
        && !contains(&tree.body, &|inst| {
            matches!(inst.op, Op::Barrier(_) | Op::Fence(_) | Op::Service(_))
                || matches!(space(inst.op), Some(Space::Shared | Space::Local))
                || matches!(inst.op, Op::Load(access) if access.ordering != Ordering::Weak)
        })
}

/// How many registers of each value to compute side by side. More hide more latency, until the
/// busiest loop's values no longer fit the processor's registers or the code grows too large.
pub fn registers_together(tree: &Tree, target: &Target) -> u32 {
    let uniformity = Uniformity::new(tree, false);
    let (mut busiest, mut most) = (None, 8);
    walk(&tree.body, &mut |statement| match statement {
        Statement::Loop(it) if !has_loop(&it.body) => {
            busiest = busiest.max(Some(pressure(tree, it, &uniformity)));
            // Each lane then reads lines of its own, and a cache has room for few with one alignment.
            if walks_columns(&tree.values, &it.body) {
                most = 1;
            }
            // The more lanes, the longer most of them wait for the last to leave.
            let wide = it
                .carried
                .iter()
                .any(|it| tree.values.ty(it.param) == Type::B64 && !uniformity.is_uniform(it.param));

            if !uniformity.is_uniform(it.repeat)
                && it.carried.iter().any(|carried| step(&tree.values, it, carried).is_none())
            {
                most = most.min(if wide { 2 } else { 4 });
            }
        }
        _ => {}
    });
    let doubles = contains(&tree.body, &|inst| {
        is_float_arithmetic(inst.op) && tree.values.ty(inst.results[0]) == Type::B64
    });
    if doubles && busiest.is_none() && size(&tree.body) > LONG_FORMULA {
        most = 2;
    }
    let fitting = busiest
        .map_or(8, |halves| 2 * target.registers / halves.max(1))
        .min(if busiest.is_some() && !doubles { most } else { most.min(4) });
    1 << fitting.min((SIZE_BUDGET / size(&tree.body).max(1)) as u32).max(1).ilog2()
}

/// The vector registers that a loop keeps busy for each register of threads, in halves. A value
/// that is only read can be an operand in memory, and counts for less; counters and the indices
/// made from them need no vector at all.
fn pressure(tree: &Tree, it: &Loop, uniformity: &Uniformity) -> u32 {
    let halves = |value: Value| match tree.values.ty(value) {
        _ if uniformity.is_uniform(value) => 0,
        Type::B64 => 2,
        _ => 1,
    };
    let carried = it.carried.iter().filter(|carried| step(&tree.values, it, carried).is_none());
    let written: u32 = carried.map(|carried| 2 * halves(carried.param)).sum();
    let mut read = BTreeSet::new();
    walk(&it.body, &mut |statement| match statement {
        Statement::Inst(inst) if is_float_arithmetic(inst.op) => {
            read.extend(
                inst.args.iter().filter(|&&arg| it.carried.first().is_some_and(|first| arg < first.param)),
            );
        }
        _ => {}
    });
    written + read.into_iter().map(|&value| halves(value)).sum::<u32>()
}

fn is_float_arithmetic(op: Op) -> bool {
    use warploom_ir::BinaryOp::{FAdd, FDiv, FMul, FSub};
    matches!(op, Op::Fma | Op::Binary(FAdd | FSub | FMul | FDiv))
}
