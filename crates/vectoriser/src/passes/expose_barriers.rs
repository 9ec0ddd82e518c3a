//! Moves barriers out from under conditions that differ between threads.
//!
//! ```text
//! before:  if i < n { A; barrier; B }      after:  if i < n { A }; barrier; if i < n { B }
//!
//! before:  loop { A; barrier } while c     after:  loop (on = true) {
//!                                                      if on { A }; barrier
//!                                                  } while barrier.any(on & c) with (on & c)
//! ```
//!
//! Afterwards the whole block agrees on every condition around a barrier, so the block can run in
//! lockstep. That is what a GPU does too, as long as the threads that skip a barrier meet no other
//! while the rest wait. Where they plainly do, the kernel is refused.

use warploom_engine::Refusal;
use warploom_ir::BinaryOp::{And, Or};
use warploom_ir::{Barrier, BarrierKind, Inst, Location, Op, SecondaryMap, Value};

use super::Uniformity;
use crate::refuse;
use crate::tree::{
    Arm, Builder, Carried, Copier, If, Loop, Origin, Rewrite, Statement, Tree, Verbatim, has_barrier,
    rewrite, walk,
};

pub fn run(tree: &Tree, uniformity: &Uniformity) -> Result<Tree, Refusal> {
    check(&tree.body, uniformity)?;
    Ok(rewrite(tree, &mut Expose(uniformity)))
}

fn check(body: &[Statement], uniformity: &Uniformity) -> Result<(), Refusal> {
    let mut some_wait = false;
    for statement in body.iter().filter(|statement| statement.has_barrier()) {
        match statement {
            Statement::Inst(Inst { op: Op::Barrier(barrier), location, .. }) if barrier.counted => {
                return refuse("a barrier is for only part of the block", *location);
            }
            Statement::If(it) if !uniformity.is_uniform(it.condition) => {
                if it.arms.iter().all(|arm| has_barrier(&arm.body)) || some_wait && it.origin.resumes {
                    return refuse(
                        "threads of one block can wait at different barriers",
                        first_barrier(statement),
                    );
                }
                some_wait = true;
            }
            _ => {}
        }
        statement.bodies().try_for_each(|inner| check(inner, uniformity))?;
    }
    Ok(())
}

fn first_barrier(statement: &Statement) -> Option<Location> {
    let mut first = None;
    walk(std::slice::from_ref(statement), &mut |statement| {
        if let Statement::Inst(Inst { op: Op::Barrier(_), location, .. }) = statement {
            first = first.or(*location);
        }
    });
    first
}

struct Expose<'a>(&'a Uniformity);

impl Rewrite for Expose<'_> {
    fn kernel(&mut self, copier: &mut Copier, body: &[Statement]) {
        let everyone = copier.builder.truth(true);
        self.guarded(copier, body, everyone);
    }
}

impl Expose<'_> {
    /// Adds `body` for the threads that are `on`. In the others its values are undefined.
    fn guarded(&self, copier: &mut Copier, body: &[Statement], on: Value) {
        for piece in body.split_inclusive(Statement::has_barrier) {
            let (last, before) = piece.split_last().expect("a piece is never empty");
            if !last.has_barrier() {
                return guard(copier, piece, on);
            }
            guard(copier, before, on);
            let results = match last {
                Statement::Inst(inst) => barrier(copier, inst, on),
                Statement::If(it) => self.branch(copier, it, on),
                Statement::Loop(it) => self.repeat(copier, it, on),
            };
            copier.set_all(last.results(), results);
        }
    }

    fn branch(&self, copier: &mut Copier, it: &If, on: Value) -> Vec<Value> {
        let condition = copier.get(it.condition);
        if self.0.is_uniform(it.condition) {
            let arms = it.arms.each_ref().map(|arm| {
                let scope = copier.builder.open();
                self.guarded(copier, &arm.body, on);
                Arm { yields: copier.get_all(arm.yields.iter().copied()), body: copier.builder.close(scope) }
            });
            return copier.builder.branch(condition, arms, it.origin);
        }
        // The threads that go around the barriers do not wait, so they go first.
        let conditions = [condition, copier.builder.not(condition)];
        for arm in if has_barrier(&it.arms[0].body) { [1, 0] } else { [0, 1] } {
            let on = copier.builder.binary(And, on, conditions[arm]);
            self.guarded(copier, &it.arms[arm].body, on);
        }
        let [a, b] = it.arms.each_ref().map(|arm| copier.get_all(arm.yields.iter().copied()));
        a.into_iter().zip(b).map(|(a, b)| copier.builder.select(condition, a, b)).collect()
    }

    /// A loop that no thread enters must not run: its trip count may be anything.
    fn repeat(&self, copier: &mut Copier, it: &Loop, on: Value) -> Vec<Value> {
        let someone = anyone(&mut copier.builder, on);
        let scope = copier.builder.open();
        let yields = if self.0.is_uniform(it.repeat) {
            copier.repeat_with(it, |copier, _| self.guarded(copier, &it.body, on))
        } else {
            self.divergent_loop(copier, it, on)
        };
        let body = copier.builder.close(scope);
        only_if(&mut copier.builder, someone, Arm { body, yields })
    }

    fn divergent_loop(&self, copier: &mut Copier, it: &Loop, entering: Value) -> Vec<Value> {
        let mut initial = copier.get_all(it.carried.iter().map(|carried| carried.initial));
        initial.push(entering);
        initial.extend(it.exits.iter().map(|exit| copier.builder.undefined(copier.old.ty(exit.inner))));
        let params: Vec<Value> =
            initial.iter().map(|&value| copier.builder.fresh(copier.builder.values.ty(value))).collect();
        let (on, kept) = (params[it.carried.len()], &params[it.carried.len() + 1..]);
        copier.set_all(it.carried.iter().map(|carried| carried.param), params.iter().copied());

        let scope = copier.builder.open();
        self.guarded(copier, &it.body, on);
        let (mut next, repeat) = (copier.get_all(it.carried.iter().map(|it| it.next)), copier.get(it.repeat));
        let inner = copier.get_all(it.exits.iter().map(|exit| exit.inner));
        let builder = &mut copier.builder;
        let staying = builder.binary(And, on, repeat);
        let exits: Vec<Value> =
            inner.iter().zip(kept).map(|(&new, &old)| builder.select(on, new, old)).collect();
        let again = anyone(builder, staying);
        let body = builder.close(scope);

        next.extend([staying].iter().chain(&exits));
        let carried = params.iter().zip(initial).zip(next);
        let carried = carried.map(|((&param, initial), next)| Carried { param, initial, next }).collect();
        builder.repeat(carried, body, again, &exits, it.location)
    }
}

/// Adds statements without barriers under `if on`. Pure ones that can go ahead of the `if` do, so
/// that what is uniform stays so.
fn guard(copier: &mut Copier, body: &[Statement], on: Value) {
    if copier.builder.values.constant(on) == Some(1) {
        return copier.body(&mut Verbatim, body);
    }
    let (mut inside, mut defined_inside) = (Vec::new(), SecondaryMap::<Value, bool>::new());
    for statement in body {
        if statement.is_pure() && !statement.uses().iter().any(|&value| defined_inside[value]) {
            copier.body(&mut Verbatim, [statement]);
        } else {
            statement.results().into_iter().for_each(|result| defined_inside[result] = true);
            inside.push(statement);
        }
    }
    let results: Vec<Value> = inside.iter().flat_map(|statement| statement.results()).collect();
    let scope = copier.builder.open();
    copier.body(&mut Verbatim, inside);
    let arm = Arm { yields: copier.get_all(results.iter().copied()), body: copier.builder.close(scope) };
    let copies = only_if(&mut copier.builder, on, arm);
    copier.set_all(results, copies);
}

fn only_if(builder: &mut Builder, condition: Value, arm: Arm) -> Vec<Value> {
    if builder.values.constant(condition) == Some(1) {
        builder.append(arm.body);
        return arm.yields;
    }
    let yields = arm.yields.iter().map(|&value| builder.undefined(builder.values.ty(value))).collect();
    builder.branch(condition, [arm, Arm { body: Vec::new(), yields }], Origin::default())
}

/// Threads that are not `on` must not sway a barrier that reduces.
fn barrier(copier: &mut Copier, inst: &Inst, on: Value) -> Vec<Value> {
    let mut args = copier.get_all(inst.args.iter().copied());
    let builder = &mut copier.builder;
    builder.location = inst.location;
    match (inst.op, &mut args[..]) {
        (Op::Barrier(Barrier { kind: BarrierKind::All, .. }), [_, vote]) => {
            let off = builder.not(on);
            *vote = builder.binary(Or, *vote, off);
        }
        (_, [_, vote]) => *vote = builder.binary(And, *vote, on),
        _ => {}
    }
    copier.inst(inst, inst.op, &args).to_vec()
}

fn anyone(builder: &mut Builder, vote: Value) -> Value {
    if builder.values.constant(vote).is_some() { vote } else { builder.vote(BarrierKind::Any, vote) }
}
