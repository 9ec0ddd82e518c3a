//! Unrolls a short loop around barriers once the block's shape has made its trip count known.
//!
//! ```text
//! before:  loop (s = 128) {                  after:  if threadIdx.x < 128 { ... }; barrier
//!              if threadIdx.x < s { ... }            if threadIdx.x < 64 { ... }; barrier
//!              barrier                               ...
//!          } while s > 1 with (s >> 1)
//! ```
//!
//! Guards and indices become constants, so the groups of threads with nothing to do vanish.

use warploom_ir::Value;

use crate::tree::{Copier, Loop, Rewrite, Tree, has_barrier, has_loop, rewrite, size};

const MOST_TRIPS: usize = 12;
const MOST_STATEMENTS: usize = 600;

pub fn run(tree: &Tree) -> Tree {
    rewrite(tree, &mut Unroll)
}

struct Unroll;

impl Rewrite for Unroll {
    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        let mut values = copier.get_all(it.carried.iter().map(|carried| carried.initial));
        let worthwhile = |trips: &usize| {
            *trips == 1
                || has_barrier(&it.body) && !has_loop(&it.body) && trips * size(&it.body) <= MOST_STATEMENTS
        };
        let Some(trips) = trip_count(copier, it, &values).filter(worthwhile) else {
            return copier.repeat(self, it);
        };
        for _ in 0..trips {
            copier.set_all(it.carried.iter().map(|carried| carried.param), values);
            copier.body(self, &it.body);
            values = copier.get_all(it.carried.iter().map(|carried| carried.next));
        }
        copier.get_all(it.exits.iter().map(|exit| exit.inner))
    }
}

fn trip_count(copier: &Copier, it: &Loop, initial: &[Value]) -> Option<usize> {
    let mut state: Vec<Option<u64>> =
        initial.iter().map(|&value| copier.builder.values.constant(value)).collect();
    for trips in 1..=MOST_TRIPS {
        let known = |value| state[it.carried.iter().position(|carried| carried.param == value)?];
        if copier.old.evaluate(it.repeat, &known)? == 0 {
            return Some(trips);
        }
        state = it.carried.iter().map(|carried| copier.old.evaluate(carried.next, &known)).collect();
    }
    None
}
