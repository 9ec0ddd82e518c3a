//! Turns a loop that takes long strides through memory inside out, so that memory is walked in order.
//!
//! ```text
//! before:  for each thread { for each trip { body } }
//! after:   for each trip { for each thread { body } }
//! ```
//!
//! One thread's trips lie a whole grid or a whole plane apart, which defeats a CPU's caches. The
//! pass adds a barrier to the loop: that is always legal, and the passes after it do the rest.

use warploom_ir::{BinaryOp, Inst, Op, Space, Special, Value};

use super::Uniformity;
use super::induction::step;
use super::lockstep::Lockstep;
use crate::layout::{Layout, blocks_can_fuse};
use crate::tree::{
    Copier, Loop, Rewrite, Statement, Tree, ValueTable, Verbatim, contains, has_barrier, has_loop, rewrite,
    size, space, walk,
};

/// A longer body has enough work in each trip to hide the wait for memory.
pub const MOST_STATEMENTS: usize = 200;
const STATEMENTS_FOR_AN_ACCESS: usize = 10;

pub fn run(tree: &Tree, layout: &Layout) -> Tree {
    let lockstep = Lockstep::new(tree, layout, blocks_can_fuse(tree));
    rewrite(tree, &mut Interchange { across_blocks: Uniformity::new(tree, true), lockstep })
}

pub fn strides_by_grid(values: &ValueTable, it: &Loop) -> bool {
    let by_grid = |step| {
        values
            .follows_from(step, |value| matches!(values.leaf(value), Some(Op::Special(Special::GridDim(_)))))
    };
    it.carried.iter().any(|carried| step(values, it, carried).is_some_and(by_grid))
}

struct Interchange {
    across_blocks: Uniformity,
    lockstep: Lockstep,
}

/// Whether each trip writes a row or a plane further on. A loop that only reads is better left
/// alone, with its sums in registers.
pub fn marches(uniformity: &Uniformity, values: &ValueTable, it: &Loop) -> bool {
    let writes = |inst: &Inst| {
        matches!(inst.op, Op::Store(_)) && is_global(inst) && is_pitched(uniformity, values, it, inst.args[0])
    };
    uniformity.is_uniform(it.repeat) && !has_loop(&it.body) && contains(&it.body, &writes)
}

/// Whether an address moves on by a row or a plane with each trip.
pub fn is_pitched(uniformity: &Uniformity, values: &ValueTable, it: &Loop, address: Value) -> bool {
    let counts = |value: Value| it.carried.iter().any(|it| it.param == value && uniformity.is_uniform(value));
    let pitch =
        |value: Value| uniformity.is_uniform(value) && !counts(value) && values.constant(value).is_none();
    let strides = |value: Value| match values.parts(value) {
        Some((Op::Binary(BinaryOp::Mul), &[a, b])) => [(a, b), (b, a)]
            .into_iter()
            .any(|(index, length)| pitch(length) && values.follows_from(index, counts)),
        _ => it
            .carried
            .iter()
            .any(|carried| carried.param == value && step(values, it, carried).is_some_and(pitch)),
    };
    values.follows_from(address, strides)
}

fn is_global(inst: &Inst) -> bool {
    matches!(space(inst.op), Some(Space::Global | Space::Generic))
}

/// A body that is long only because it was unrolled has no more work for each access than before.
fn hides_memory(body: &[Statement]) -> bool {
    let mut accesses = 0;
    walk(body, &mut |it| accesses += usize::from(matches!(it, Statement::Inst(inst) if is_global(inst))));
    size(body) > (accesses * STATEMENTS_FOR_AN_ACCESS).clamp(MOST_STATEMENTS, 4 * MOST_STATEMENTS)
}

impl Rewrite for Interchange {
    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        let strides = strides_by_grid(copier.old, it) && contains(&it.body, &is_global)
            || marches(&self.across_blocks, copier.old, it);
        if !strides || hides_memory(&it.body) || has_barrier(&it.body) {
            return copier.repeat(&mut Verbatim, it);
        }
        self.lockstep.copy(copier, it)
    }
}
