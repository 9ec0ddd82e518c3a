//! Removes what has no effect and feeds nothing that has one.

use warploom_ir::{Inst, Op, Ordering, SecondaryMap, Value};

use crate::tree::{Statement, Tree, contains};

pub fn run(mut tree: Tree) -> Tree {
    let mut live = Live::default();
    while {
        live.mark_body(&tree.body);
        std::mem::take(&mut live.changed)
    } {}
    live.sweep(&mut tree.body);
    tree
}

fn has_effect(inst: &Inst) -> bool {
    !(inst.op.is_pure()
        || matches!(inst.op, Op::Shuffle | Op::Ballot | Op::ActiveMask)
        || matches!(inst.op, Op::Load(access) if access.ordering == Ordering::Weak && !inst.results.is_empty()))
}

#[derive(Default)]
struct Live {
    values: SecondaryMap<Value, bool>,
    /// Whether a loop's next value was marked after its body had been visited.
    changed: bool,
}

impl Live {
    fn is_needed(&self, statement: &Statement) -> bool {
        // A loop without effects may still be meant to hang.
        matches!(statement, Statement::Loop(_))
            || statement.results().iter().any(|&result| self.values[result])
            || contains(std::slice::from_ref(statement), &has_effect)
            || statement.bodies().any(crate::tree::has_loop)
    }

    fn mark_body(&mut self, body: &[Statement]) {
        for statement in body.iter().rev() {
            if !self.is_needed(statement) {
                continue;
            }
            match statement {
                Statement::Inst(inst) => inst.args.iter().for_each(|&arg| self.values[arg] = true),
                Statement::If(it) => {
                    self.values[it.condition] = true;
                    for arm in &it.arms {
                        for (&result, &value) in it.results.iter().zip(&arm.yields) {
                            self.values[value] |= self.values[result];
                        }
                        self.mark_body(&arm.body);
                    }
                }
                Statement::Loop(it) => {
                    self.values[it.repeat] = true;
                    it.exits.iter().for_each(|exit| self.values[exit.inner] |= self.values[exit.result]);
                    self.mark_body(&it.body);
                    for carried in &it.carried {
                        if self.values[carried.param] {
                            self.values[carried.initial] = true;
                            self.changed |= !std::mem::replace(&mut self.values[carried.next], true);
                        }
                    }
                }
            }
        }
    }

    fn sweep(&self, body: &mut Vec<Statement>) {
        body.retain(|statement| self.is_needed(statement));
        for statement in body {
            match statement {
                Statement::Inst(inst) if matches!(inst.op, Op::Atomic(..)) => {
                    inst.results.retain(|result| self.values[*result])
                }
                Statement::Inst(_) => {}
                Statement::If(it) => {
                    for arm in &mut it.arms {
                        let mut results = it.results.iter();
                        arm.yields.retain(|_| results.next().is_some_and(|&result| self.values[result]));
                        self.sweep(&mut arm.body);
                    }
                    it.results.retain(|&result| self.values[result]);
                }
                Statement::Loop(it) => {
                    it.carried.retain(|carried| self.values[carried.param]);
                    it.exits.retain(|exit| self.values[exit.result]);
                    self.sweep(&mut it.body);
                }
            }
        }
    }
}
