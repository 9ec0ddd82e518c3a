//! Turns a grid-stride loop inside out, so that memory is walked in order.
//!
//! ```text
//! before:  for each thread { for each trip { body } }
//! after:   for each trip { for each thread { body } }
//! ```
//!
//! One thread's trips lie a whole grid apart, which defeats a CPU's caches. The pass only adds a
//! barrier to the loop: that is always legal, and the passes after it do the rest.

use warploom_ir::{Barrier, BarrierKind, Op, Space, Special, Type, Value};

use super::induction::step;
use crate::tree::{Copier, Loop, Rewrite, Tree, Verbatim, contains, has_barrier, rewrite, size, space};

/// A longer body has enough work in each trip to hide the wait for memory.
const MOST_STATEMENTS: usize = 200;

pub fn run(tree: &Tree) -> Tree {
    rewrite(tree, &mut Interchange)
}

struct Interchange;

impl Rewrite for Interchange {
    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        let by_grid =
            |step| copier.old.derives_from(step, |op| matches!(op, Op::Special(Special::GridDim(_))));
        let strides = it.carried.iter().any(|carried| step(copier.old, it, carried).is_some_and(by_grid));
        let streams =
            contains(&it.body, &|inst| matches!(space(inst.op), Some(Space::Global | Space::Generic)));
        if !(strides && streams && size(&it.body) <= MOST_STATEMENTS) || has_barrier(&it.body) {
            return copier.repeat(&mut Verbatim, it);
        }
        copier.repeat_with(it, |copier, _| {
            let number = copier.builder.constant(Type::B32, 0);
            copier.builder.inst(
                Op::Barrier(Barrier { kind: BarrierKind::Sync, counted: false }),
                &[number],
                &[],
            );
            copier.body(&mut Verbatim, &it.body);
        })
    }
}
