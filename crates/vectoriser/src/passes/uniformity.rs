//! Finds the values that are the same in all threads of a block.
//!
//! This is the coarse question that barriers ask. The finer shapes of lanes inside a group are
//! found as code is emitted.

use warploom_ir::{Axis, Op, Ordering, SecondaryMap, Space, Special, Value};

use crate::tree::{Statement, Tree};

pub struct Uniformity {
    varying: SecondaryMap<Value, bool>,
    changed: bool,
}

impl Uniformity {
    /// With `fused`, a row of blocks runs as one, so that `blockIdx.x` varies too.
    pub fn new(tree: &Tree, fused: bool) -> Self {
        let mut analysis = Self { varying: SecondaryMap::new(), changed: true };
        for value in tree.values.all() {
            analysis.varying[value] = match tree.values.leaf(value) {
                Some(Op::Special(Special::ThreadIdx(_) | Special::LaneId | Special::LocalWindow)) => true,
                Some(Op::Special(Special::BlockIdx(Axis::X))) => fused,
                _ => false,
            };
        }
        while std::mem::take(&mut analysis.changed) {
            analysis.visit(&tree.body, false);
        }
        analysis
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        !self.varying[value]
    }

    /// `guarded` says that the body holds a barrier and that some threads may skip it. What is read
    /// from memory there never reaches those threads, though they go through the barriers too.
    fn visit(&mut self, body: &[Statement], guarded: bool) {
        for statement in body {
            let (waits, divergent) = match statement {
                Statement::Inst(inst) => (matches!(inst.op, Op::Barrier(_)), false),
                Statement::If(it) => (statement.has_barrier(), self.varying[it.condition]),
                Statement::Loop(it) => (statement.has_barrier(), self.varying[it.repeat]),
            };
            statement.bodies().for_each(|inner| self.visit(inner, waits && (guarded || divergent)));
            if guarded && !waits && !statement.is_pure() {
                statement.results().into_iter().for_each(|result| self.varying[result] = true);
            }
            match statement {
                Statement::Inst(inst) => {
                    let varies = match inst.op {
                        Op::Barrier(_) => false,
                        Op::Load(access)
                            if access.ordering != Ordering::Weak || access.space == Space::Local =>
                        {
                            true
                        }
                        op if op.is_pure() || matches!(op, Op::Load(_)) => self.any(&inst.args),
                        _ => true,
                    };
                    inst.results.iter().for_each(|&result| self.varying[result] |= varies);
                }
                Statement::If(it) => {
                    for (index, &result) in it.results.iter().enumerate() {
                        let [a, b] = it.arms.each_ref().map(|arm| arm.yields[index]);
                        self.varying[result] |= self.any(&[it.condition, a, b]);
                    }
                }
                Statement::Loop(it) => {
                    self.changed |= self.varying[it.repeat] != divergent;
                    for carried in &it.carried {
                        if self.any(&[carried.initial, carried.next]) {
                            self.changed |= !std::mem::replace(&mut self.varying[carried.param], true);
                        }
                    }
                    it.exits
                        .iter()
                        .for_each(|exit| self.varying[exit.result] |= self.any(&[it.repeat, exit.inner]));
                }
            }
        }
    }

    fn any(&self, values: &[Value]) -> bool {
        values.iter().any(|&value| self.varying[value])
    }
}
