//! Lets threads that each walk along a row of their own read several trips' elements at once.
//!
//! ```text
//! before:  loop {                              after:  loop {
//!              x = load row[k]; use x                      x0, x1, x2, x3 = load row[k]
//!          } while ++k < n                                 use x0; use x1; use x2; use x3
//!                                                      } while (k += 4) + 3 < n
//!                                                      the first loop, for what is left
//! ```
//!
//! Four gathers become one short load for each lane and a few shuffles. Needs the counters that `induction` makes, and
//! that no allocation is so large that an index can wrap inside it.

use std::collections::HashMap;

use warploom_ir::{Access, BinaryOp, Inst, Op, Ordering, Scope, Space, Value, Values};

use super::Uniformity;
use super::columns::lanes_lie_apart;
use super::induction::step;
use super::sums::Sum;
use crate::simd::RECORD_BYTES;
use crate::tree::{
    Arm, Copier, Loop, Origin, Rewrite, Statement, Tree, ValueTable, Verbatim, contains, has_loop, rewrite,
    size,
};

const MOST_STATEMENTS: usize = 80;

pub fn run(tree: &Tree) -> Tree {
    rewrite(tree, &mut ReadAhead(Uniformity::new(tree, false)))
}

struct ReadAhead(Uniformity);

impl Rewrite for ReadAhead {
    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        let walks = self.walks(copier.old, it);
        let Some(trips) = walks.iter().map(|&value| RECORD_BYTES / copier.old.ty(value).bytes()).max() else {
            return copier.repeat(self, it);
        };
        let initial = copier.get_all(it.carried.iter().map(|carried| carried.initial));
        let enough = goes_on(copier, it, &initial, trips);
        let scope = copier.builder.open();
        let yields = copier.repeat_from(it, &initial, |copier| {
            let mut batch = Batch { walks: &walks, trips, read: HashMap::new() };
            let mut state = copier.get_all(it.carried.iter().map(|carried| carried.param));
            for _ in 0..trips {
                copier.set_all(it.carried.iter().map(|carried| carried.param), state);
                copier.body(&mut batch, &it.body);
                state = copier.get_all(it.carried.iter().map(|carried| carried.next));
            }
            let kept = [
                copier.get_all(it.exits.iter().map(|exit| exit.inner)),
                state.clone(),
                vec![copier.get(it.repeat)],
            ];
            let (again, enough) = (copier.get(it.repeat), goes_on(copier, it, &state, trips));
            (copier.builder.binary(BinaryOp::And, again, enough), kept.concat())
        });
        let batches = Arm { body: copier.builder.close(scope), yields };
        let nothing =
            it.exits.iter().map(|exit| copier.builder.undefined(copier.old.ty(exit.inner))).collect();
        let skipped =
            Arm { body: Vec::new(), yields: [nothing, initial, vec![copier.builder.truth(true)]].concat() };
        let mut results = copier.builder.branch(enough, [batches, skipped], Origin::default());
        let again = results.pop().expect("it was kept last");
        let state = results.split_off(it.exits.len());
        copier.resume(it, again, &state, results)
    }
}

impl ReadAhead {
    /// The results of the loads that are worth making early, if it is safe to.
    fn walks(&self, values: &ValueTable, it: &Loop) -> Vec<Value> {
        let disturbs = |inst: &Inst| match inst.op {
            Op::Load(access) => access.ordering != Ordering::Weak,
            op => !op.is_pure(),
        };
        let is_foreseen = |source: Value| {
            it.is_invariant(values, source)
                || it
                    .carried
                    .iter()
                    .any(|carried| carried.param == source && step(values, it, carried).is_some())
        };
        let is_counted = values.ancestors(it.repeat).count() < 32
            && values.sources(it.repeat).into_iter().all(is_foreseen);
        if has_loop(&it.body)
            || size(&it.body) > MOST_STATEMENTS
            || contains(&it.body, &disturbs)
            || !is_counted
            || !self.0.is_uniform(it.repeat)
        {
            return Vec::new();
        }
        let walk = |statement: &Statement| {
            let Statement::Inst(Inst { op: Op::Load(access), args, results, .. }) = statement else {
                return None;
            };
            let (&[address], &[value]) = (&args[..], &results[..]) else { return None };
            let bytes = values.ty(value).bytes();
            let walks = matches!(access.space, Space::Global | Space::Shared)
                && bytes >= 4
                && Sum::of(values, address, 0).advance(values, it) == Some(bytes.into());
            (walks && lanes_lie_apart(values, address)).then_some(value)
        };
        it.body.iter().filter_map(walk).collect()
    }
}

/// Whether the loop makes at least so many `trips`, if it starts one with this `state`.
fn goes_on(copier: &mut Copier, it: &Loop, state: &[Value], trips: u32) -> Value {
    let bindings = copier.bindings();
    let mut all = copier.builder.truth(true);
    for trip in 0..trips - 1 {
        for (carried, &start) in it.carried.iter().zip(state) {
            let Some(step) = step(copier.old, it, carried) else { continue };
            let distance = copier.builder.immediate(BinaryOp::Mul, copier.get(step), trip.into());
            let counter = copier.builder.binary(BinaryOp::Add, start, distance);
            copier.set(carried.param, counter);
        }
        let needed: Vec<Value> = copier.old.ancestors(it.repeat).collect();
        copier.body(
            &mut Verbatim,
            it.body.iter().filter(|it| it.is_pure() && needed.contains(&it.results()[0])),
        );
        all = copier.builder.binary(BinaryOp::And, all, copier.get(it.repeat));
    }
    copier.rebind(bindings);
    all
}

/// Copies the trips of one batch.
struct Batch<'a> {
    walks: &'a [Value],
    trips: u32,
    /// What each load has read for the trips to come, the next one last.
    read: HashMap<Value, Values>,
}

impl Rewrite for Batch<'_> {
    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        let (Op::Load(access), &[value]) = (inst.op, &inst.results[..]) else {
            return copier.inst(inst, inst.op, args);
        };
        if !self.walks.contains(&value) {
            return copier.inst(inst, inst.op, args);
        }
        let read = self.read.entry(value).or_insert_with(|| {
            let (merged, types) =
                (Access { scope: Scope::Block, ..access }, vec![copier.old.ty(value); self.trips as usize]);
            copier.builder.inst(Op::Load(merged), args, &types).into_iter().rev().collect()
        });
        read.pop().into_iter().collect()
    }
}
