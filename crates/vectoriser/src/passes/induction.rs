//! Splits a counter that differs between threads, but steps alike in all, into a part that never
//! changes and a part that is the same everywhere.
//!
//! ```text
//! before:  loop (p = start) {           after:  loop (k = 0) {
//!              load p                               load start + k
//!          } with (p + step)                    } with (k + step)
//! ```
//!
//! The loop then carries one scalar in place of a vector, and `start` keeps its shape.

use warploom_ir::{BinaryOp, Op, Value};

use super::Uniformity;
use crate::tree::{Carried, Copier, Loop, Rewrite, Tree, ValueTable, rewrite};

pub fn run(tree: &Tree) -> Tree {
    rewrite(tree, &mut Split(Uniformity::new(tree, true)))
}

/// What each trip adds to a carried value, if that is one value known before the loop.
pub fn step(values: &ValueTable, it: &Loop, carried: &Carried) -> Option<Value> {
    let (Op::Binary(BinaryOp::Add), &[a, b]) = values.parts(carried.next)? else { return None };
    let step = [(a, b), (b, a)].into_iter().find(|&(from, _)| from == carried.param)?.1;
    it.is_invariant(values, step).then_some(step)
}

struct Split(Uniformity);

impl Rewrite for Split {
    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        copier.repeat_with(it, |copier, all| {
            let mut counters: Vec<(Value, Value)> = Vec::new();
            for carried in it.carried.iter().filter(|carried| !self.0.is_uniform(carried.initial)) {
                let Some(step) = step(copier.old, it, carried).filter(|&step| self.0.is_uniform(step)) else {
                    continue;
                };
                let (step, start) = (copier.get(step), copier.get(carried.initial));
                let builder = &mut copier.builder;
                let known = counters.iter().find(|(known, _)| *known == step).map(|&(_, param)| param);
                let param = known.unwrap_or_else(|| {
                    let ty = builder.values.ty(step);
                    let (param, initial) = (builder.fresh(ty), builder.constant(ty, 0));
                    all.push(Carried { param, initial, next: builder.binary(BinaryOp::Add, param, step) });
                    counters.push((step, param));
                    param
                });
                let sum = builder.binary(BinaryOp::Add, start, param);
                copier.set(carried.param, sum);
            }
            copier.body(self, &it.body);
        })
    }
}
