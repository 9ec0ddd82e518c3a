//! Asks early for the memory that a later block, or a later trip of a loop, will read.
//!
//! ```text
//! before:  x = load in + f(blockIdx.x)      after:  load in + f(blockIdx.x + 2)
//!                                                   x = load in + f(blockIdx.x)
//! ```
//!
//! The processor's own prefetcher follows long runs of neighbours. It has nothing to go by in a
//! kernel that reads in short bursts between barriers, or in a loop that goes from row to row of a matrix.
//! Writing a tile far from the last one waits for memory too, unless it is streamed.

use std::collections::HashSet;

use warploom_ir::{Access, Axis, BinaryOp, Inst, Op, Scope, Space, Special, Type, Value, Values};

use super::induction::step;
use super::interchange::{is_pitched, marches, strides_by_grid};
use super::sums::Sum;
use super::{Uniformity, outputs};
use crate::layout::Layout;
use crate::tree::{
    Builder, Copier, If, Loop, Rewrite, Tree, ValueTable, Verbatim, has_barrier, has_loop, rewrite,
};

/// How many blocks or trips ahead to look.
const LOOKAHEAD: u64 = 2;
const PAGE_BYTES: i64 = 4096;

pub fn run(tree: &Tree, layout: &Layout) -> Tree {
    let (uniformity, bursts) = (&Uniformity::new(tree, true), has_barrier(&tree.body));
    // The rows of a taller grid read the same data, which is then in the cache already.
    let is_line = !tree.reads(|op| op == Op::Special(Special::BlockIdx(Axis::Y))) && layout.shape[1] == 1;
    let successor = is_line.then_some(match bursts {
        true => (Special::BlockIdx(Axis::X), 1),
        false => (Special::ThreadIdx(Axis::X), layout.run),
    });
    let outputs = &outputs::find(tree);
    rewrite(
        tree,
        &mut Prefetch { outputs, uniformity, advancing: Vec::new(), bursts, successor, only_rows_of: None },
    )
}

/// Whether a prefetch is for a store that would go past the caches, if the launch streams and its lines are whole.
pub fn is_for_output(access: Access) -> bool {
    access.scope == Scope::Block
}

/// Whether the next block's address is far from this one's, as in a transpose's output.
fn leaps(values: &ValueTable, address: Value) -> bool {
    let sum = Sum::of(values, address, 0);
    let (along_x, down_y) = (Special::BlockIdx(Axis::X), Special::BlockIdx(Axis::Y));
    let next = sum.factor(values, along_x);
    (1..PAGE_BYTES).contains(&sum.factor(values, down_y)) && (next == 0 || next >= PAGE_BYTES)
}

struct Prefetch<'a> {
    outputs: &'a HashSet<Value>,
    uniformity: &'a Uniformity,
    /// The values that change from one block or trip to the next, each with its step.
    advancing: Vec<(Value, Value)>,
    bursts: bool,
    /// The index that tells the threads which will read on where these stop, and its step. Not in an inner loop.
    successor: Option<(Special, u32)>,
    only_rows_of: Option<&'a Loop>,
}

impl Rewrite for Prefetch<'_> {
    fn leaf(&mut self, copier: &mut Copier, op: Op, ty: Type) -> Value {
        let leaf = copier.builder.pure(op, &[], ty);
        if self.bursts && op == Op::Special(Special::BlockIdx(Axis::X)) {
            self.advancing.push((leaf, copier.builder.constant(ty, 1)));
        }
        leaf
    }

    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        if let Op::Load(access) | Op::Store(access) = inst.op
            && access.space == Space::Global
            && (matches!(inst.op, Op::Load(_)) || !self.bursts || leaps(copier.old, inst.args[0]))
            && self.only_rows_of.is_none_or(|it| is_pitched(self.uniformity, copier.old, it, inst.args[0]))
            && let Some(later) = self.later(&mut copier.builder, args[0]).filter(|&later| later != args[0])
        {
            let is_output = self.bursts && self.outputs.contains(&inst.args[0]);
            let scope = if is_output { Scope::Block } else { Scope::System };
            copier.builder.inst(Op::Load(Access { scope, ..access }), &[later], &[]);
        }
        copier.inst(inst, inst.op, args)
    }

    /// What a few threads read for the rest, such as a tile's halo, lies beside what is asked for anyway.
    fn branch(&mut self, copier: &mut Copier, it: &If) -> Vec<Value> {
        let is_brief = it.arms.iter().all(|arm| !has_barrier(&arm.body) && !has_loop(&arm.body));
        match copier.old.evaluate_in_thread(it.condition, [0; 3]) {
            Some(_) if is_brief => copier.branch(&mut Verbatim, it),
            _ => copier.branch(self, it),
        }
    }

    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        copier.repeat_with(it, |copier, _| {
            let wanted =
                self.bursts && strides_by_grid(copier.old, it) || marches(self.uniformity, copier.old, it);
            let counters = it.carried.iter().filter(|_| wanted);
            let counters =
                counters.filter_map(|carried| Some([carried.param, step(copier.old, it, carried)?]));
            let mut advancing: Vec<_> =
                counters.map(|counter| counter.map(|old| copier.get(old)).into()).collect();
            let successor =
                self.successor.filter(|_| !wanted && !has_loop(&it.body) && !strides_by_grid(copier.old, it));
            advancing.extend(successor.map(|(index, step)| {
                (copier.builder.special(index), copier.builder.constant(Type::B32, step.into()))
            }));
            let only_rows_of = successor.map(|_| it);
            copier.body(&mut Prefetch { advancing, successor: None, only_rows_of, ..*self }, &it.body);
        })
    }
}

impl Prefetch<'_> {
    /// What `value` will be, as far as it is computed from what advances.
    fn later(&self, builder: &mut Builder, value: Value) -> Option<Value> {
        let advance = |&(known, step): &(Value, Value)| {
            let distance = builder.immediate(BinaryOp::Mul, step, LOOKAHEAD);
            (known, builder.binary(BinaryOp::Add, known, distance))
        };
        let pairs: Vec<_> = self.advancing.iter().map(advance).collect();
        builder.substitute(value, &pairs)
    }
}
