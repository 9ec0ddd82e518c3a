//! Makes a block go through its own stretch of memory from one end to the other.
//!
//! ```text
//! before:  a = load p[i]                     after:  a = load p[i]
//!          b = load p[i + blockDim.x]                barrier
//!                                                    b = load p[i + blockDim.x]
//! ```
//!
//! Without the barrier each group hops ahead and the next one comes back, and a processor's prefetcher loses
//! track: from memory that takes twice as long. A loop that steps by the block's size is turned inside out too.

use warploom_ir::{Axis, Inst, Op, Space, Special, Value, Values};

use super::interchange::MOST_STATEMENTS;
use super::lockstep::Lockstep;
use super::sums::Sum;
use crate::layout::Layout;
use crate::tree::{
    Copier, Loop, Rewrite, Tree, ValueTable, Verbatim, access, contains, has_barrier, has_loop, rewrite, size,
};

/// The most bytes that one thread takes of a sweep.
const WIDEST_ELEMENT: i64 = 16;
/// Accesses that are more sweeps apart than this are streams of their own.
const MOST_SWEEPS: i64 = 32;

/// `None` if there is nothing to put in order.
pub fn run(tree: &Tree, layout: &Layout) -> Option<Tree> {
    if layout.block[1..] != [1, 1] || layout.groups()[0] == 1 {
        return None;
    }
    let lockstep = Lockstep::new(tree, layout, false);
    let mut pass = InOrder { lockstep, changed: false, threads: layout.block[0].into(), seen: Vec::new() };
    Some(rewrite(tree, &mut pass)).filter(|_| pass.changed)
}

struct InOrder {
    lockstep: Lockstep,
    changed: bool,
    threads: i64,
    /// The addresses since the last barrier.
    seen: Vec<Sum>,
}

impl Rewrite for InOrder {
    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        if matches!(inst.op, Op::Barrier(_)) {
            self.seen.clear();
        } else if let Some(address) = swept(copier.old, inst) {
            if self.seen.iter().any(|earlier| self.hops(copier.old, earlier, &address)) {
                copier.builder.barrier();
                self.changed = true;
                self.seen.clear();
            }
            self.seen.push(address);
            self.seen.drain(..self.seen.len().saturating_sub(MOST_SWEEPS as usize));
        }
        copier.inst(inst, inst.op, args)
    }

    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        self.seen.clear();
        let plain = !has_loop(&it.body) && !has_barrier(&it.body) && size(&it.body) <= MOST_STATEMENTS;
        if plain && contains(&it.body, &|inst| self.sweeps_on(copier.old, it, inst)) {
            self.changed = true;
            self.lockstep.copy(copier, it)
        } else if self.lockstep.uniformity.is_uniform(it.repeat) {
            copier.repeat(self, it)
        } else {
            copier.repeat(&mut Verbatim, it)
        }
    }
}

impl InOrder {
    /// Whether `later` is a sweep or more past `earlier`, but short of where the next block starts.
    fn hops(&self, values: &ValueTable, earlier: &Sum, later: &Sum) -> bool {
        let sweep = later.factor(values, Special::ThreadIdx(Axis::X)) * self.threads;
        let reach = match later.factor(values, Special::BlockIdx(Axis::X)) {
            0 => MOST_SWEEPS * sweep,
            next_block => next_block.min(MOST_SWEEPS * sweep),
        };
        earlier.terms == later.terms
            && (sweep..reach).contains(&later.constant.wrapping_sub(earlier.constant))
    }

    /// Whether in each trip an access starts where it ended in the last.
    fn sweeps_on(&self, values: &ValueTable, it: &Loop, inst: &Inst) -> bool {
        swept(values, inst).is_some_and(|address| {
            address.advance(values, it)
                == Some(address.factor(values, Special::ThreadIdx(Axis::X)) * self.threads)
        })
    }
}

/// The address of an access to global memory in which neighbouring threads take neighbouring elements.
fn swept(values: &ValueTable, inst: &Inst) -> Option<Sum> {
    let access = access(inst.op).filter(|access| access.space == Space::Global)?;
    let sum = Sum::of(values, inst.args[0], access.offset);
    (1..=WIDEST_ELEMENT).contains(&sum.factor(values, Special::ThreadIdx(Axis::X))).then_some(sum)
}
