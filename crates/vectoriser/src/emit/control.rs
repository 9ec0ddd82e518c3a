//! Branches and loops inside a group.
//!
//! A condition that is one scalar stays a real branch. Any other is linearised: each arm runs under
//! a mask, and is skipped if no lane is on. While all lanes are on, a scalar test first picks a
//! copy of the code with no masks at all, which is the path that almost all groups take.

use warploom_ir::BinaryOp::And;
use warploom_ir::{Op, Value};

use super::{Emitter, Site};
use crate::Slowness;
use crate::llvm::Reg;
use crate::simd::{Form, Lanes, Mask, Row, fork};
use crate::tree::{Arm, If, Loop, Statement, contains, has_loop, walk};

impl Emitter<'_> {
    pub(super) fn statement(&mut self, statement: &Statement, mask: &Mask) {
        let results = match statement {
            Statement::Inst(inst) => self.instruction(inst, mask),
            Statement::If(it) => self.branch(it, mask),
            Statement::Loop(it) => self.repeat(it, mask),
        };
        self.set_all(statement.results(), results);
    }

    fn body(&mut self, body: &[Statement], mask: &Mask) {
        body.iter().for_each(|statement| self.statement(statement, mask));
    }

    fn arm(&mut self, arm: &Arm, mask: &Mask) -> Vec<Lanes> {
        self.body(&arm.body, mask);
        self.get_all(arm.yields.iter().copied())
    }

    /// Whether masks would cost `body` enough to earn it a second copy.
    fn worth_a_version(&self, body: &[Statement], mask: &Mask) -> bool {
        mask.is_full() && self.versions > 0 && (has_loop(body) || contains(body, &|inst| !inst.op.is_pure()))
    }

    fn in_version<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let versions = self.versions;
        self.versions = versions.saturating_sub(1);
        let emitted = emit(self);
        self.versions = versions;
        emitted
    }

    fn branch(&mut self, it: &If, mask: &Mask) -> Vec<Lanes> {
        if self.assumed.contains(&it.condition) {
            return self.arm(&it.arms[0], mask);
        }
        let condition = self.get(it.condition);
        if let Some(scalar) = self.simd.scalar(&condition) {
            return fork(self, scalar, false, |this, truth| this.arm(&it.arms[usize::from(!truth)], mask));
        }
        self.check_warps_meet(it);
        self.try_agreed(it, &condition, mask, 0)
    }

    /// Tests whether all lanes take `arm`, then likewise for the next, and masks if they do neither.
    fn try_agreed(&mut self, it: &If, condition: &Lanes, mask: &Mask, arm: usize) -> Vec<Lanes> {
        let Some(taken) = it.arms.get(arm) else { return self.masked_branch(it, condition, mask) };
        if !(self.worth_a_version(&taken.body, mask) || taken.body.is_empty() && mask.is_full() && arm == 1) {
            return self.try_agreed(it, condition, mask, arm + 1);
        }
        let agreed = self.simd.surely(condition, arm == 0);
        fork(self, agreed, arm == 0 && it.arms[1].body.is_empty(), |this, agreed| {
            if !agreed {
                return this.try_agreed(it, condition, mask, arm + 1);
            }
            this.in_version(|this| this.arm(taken, mask))
        })
    }

    fn masked_branch(&mut self, it: &If, condition: &Lanes, mask: &Mask) -> Vec<Lanes> {
        let conditions = [condition.clone(), self.simd.not(condition)];
        let [taken, other] = [0, 1].map(|index| {
            let arm = &it.arms[index];
            if arm.body.is_empty() {
                return self.arm(arm, mask);
            }
            let mask = self.simd.restrict(mask, &conditions[index]);
            self.if_anyone(&mask, &arm.yields, |this| this.arm(arm, &mask))
        });
        taken.iter().zip(&other).map(|(taken, other)| self.blend(condition, taken, other)).collect()
    }

    /// Emits `body`, which gives `results`, to run only if a lane is on.
    fn if_anyone(
        &mut self,
        mask: &Mask,
        results: &[Value],
        mut body: impl FnMut(&mut Self) -> Vec<Lanes>,
    ) -> Vec<Lanes> {
        let anyone = self.simd.any(&mask.0);
        fork(self, anyone, false, |this, anyone| if anyone { body(this) } else { this.undefined(results) })
    }

    fn undefined(&self, values: &[Value]) -> Vec<Lanes> {
        values.iter().map(|&value| self.simd.repeated(Row::undefined(self.values.ty(value)))).collect()
    }

    fn blend(&mut self, condition: &Lanes, a: &Lanes, b: &Lanes) -> Lanes {
        condition.iter().zip(a).zip(b).map(|((condition, a), b)| self.simd.select(condition, a, b)).collect()
    }

    /// On a GPU, lanes in the two arms can meet in one shuffle. Here the arms run in turn.
    fn check_warps_meet(&mut self, it: &If) {
        let [first, second] = it.arms.each_ref().map(|arm| {
            let mut members = 0;
            walk(&arm.body, &mut |statement| match statement {
                Statement::Inst(inst) if matches!(inst.op, Op::Shuffle | Op::Ballot | Op::WarpSync) => {
                    members |= self.values.constant(inst.args[0]).unwrap_or(0);
                }
                _ => {}
            });
            members
        });
        if first & second != 0 {
            self.refusal =
                crate::refuse::<()>("lanes of a warp meet from both sides of a branch", it.origin.location)
                    .err();
        }
    }

    fn repeat(&mut self, it: &Loop, mask: &Mask) -> Vec<Lanes> {
        if self.is_better_serial(it) {
            self.note(Slowness::SerialLoop, it.location);
            return self.serial_loop(it, mask);
        }
        let initial = self.get_all(it.carried.iter().map(|carried| carried.initial));
        let results: Vec<Value> = it.exits.iter().map(|exit| exit.result).collect();
        if !self.guesses.divergent.contains(&it.repeat) {
            return self.coherent_loop(it, initial, mask, Site::CoherentLoop).exits;
        }
        self.note(Slowness::DivergentLoop, it.location);
        if !self.worth_a_version(&it.body, mask) {
            return self.masked_loop(it, initial, self.undefined(&results), mask);
        }
        let LastTrip { next, repeat, exits } =
            self.in_version(|this| this.coherent_loop(it, initial, mask, Site::CoherentLoop));
        let done = self.simd.surely(&repeat, false);
        fork(self, done, false, |this, done| {
            if done {
                return exits.clone();
            }
            let mask = this.simd.restrict(mask, &repeat);
            let anyone = this.simd.any(&mask.0);
            fork(this, anyone, true, |this, anyone| {
                if anyone { this.masked_loop(it, next.clone(), exits.clone(), &mask) } else { exits.clone() }
            })
        })
    }

    /// Runs a loop for as long as all lanes of `mask` go on.
    pub(super) fn coherent_loop(
        &mut self,
        it: &Loop,
        initial: Vec<Lanes>,
        mask: &Mask,
        site: Site,
    ) -> LastTrip {
        let keys = it.carried.iter().map(|carried| (carried.param, site)).collect();
        let mut last = LastTrip::default();
        self.carry(keys, initial, |this, params| {
            this.set_all(it.carried.iter().map(|carried| carried.param), params);
            this.body(&it.body, mask);
            last = LastTrip {
                next: this.get_all(it.carried.iter().map(|carried| carried.next)),
                repeat: this.get(it.repeat),
                exits: this.get_all(it.exits.iter().map(|exit| exit.inner)),
            };
            if this.simd.scalar(&last.repeat).is_none() {
                this.guesses.wrong |= this.guesses.divergent.insert(it.repeat);
            }
            (last.next.clone(), this.holds_throughout(it.repeat, mask, 4))
        });
        last
    }

    /// Tests that `condition` holds in all lanes of `mask`. The parts of an `and` are tested apart,
    /// as one of them is often a scalar.
    fn holds_throughout(&mut self, condition: Value, mask: &Mask, depth: u32) -> Reg {
        let lanes = self.get(condition);
        if let Some(scalar) = self.simd.scalar(&lanes) {
            return scalar;
        }
        if let Some((Op::Binary(And), &[a, b])) = self.values.parts(condition)
            && depth > 0
            && self.current[condition].is_some()
        {
            let [a, b] = [a, b].map(|part| self.holds_throughout(part, mask, depth - 1));
            return self.simd.f.binary(And, a, b);
        }
        let fails = self.simd.not(&lanes);
        let fails: Lanes =
            fails.iter().zip(&mask.0).map(|(fails, on)| self.simd.binary(And, fails, on)).collect();
        if mask.is_full() { self.simd.surely(&lanes, true) } else { self.simd.surely(&fails, false) }
    }

    /// Runs a loop until its last lane leaves, as a coherent loop for each mask in turn. Lanes that
    /// have left go on computing rubbish. Only the values that are used after the loop are blended,
    /// starting from `kept`, and only in the trips where a lane leaves.
    fn masked_loop(&mut self, it: &Loop, initial: Vec<Lanes>, kept: Vec<Lanes>, mask: &Mask) -> Vec<Lanes> {
        let params = it.carried.iter().map(|carried| (carried.param, Site::MaskedLoop));
        let keys = params.chain(it.exits.iter().map(|exit| (exit.result, Site::Kept)));
        let keys = keys.chain([(it.repeat, Site::LoopMask)]).collect();
        let mut results = Vec::new();
        self.carry(keys, [initial, kept, vec![mask.0.clone()]].concat(), |this, mut params| {
            let mask = Mask(params.pop().expect("the mask is carried last"));
            let kept = params.split_off(it.carried.len());
            let LastTrip { next, repeat, exits } = this.coherent_loop(it, params, &mask, Site::MaskedLoop);
            results = exits.iter().zip(&kept).map(|(exit, kept)| this.blend(&mask.0, exit, kept)).collect();
            let staying = this.simd.restrict(&mask, &repeat);
            let again = this.simd.any(&staying.0);
            ([next, results.clone(), vec![staying.0]].concat(), again)
        });
        results
    }

    /// A loop that carries shaped values. `body` gives the next ones, and whether to go on.
    fn carry(
        &mut self,
        keys: Vec<(Value, Site)>,
        initial: Vec<Lanes>,
        body: impl FnOnce(&mut Self, Vec<Lanes>) -> (Vec<Lanes>, Reg),
    ) {
        let forms = self.admit_all(&keys, &initial);
        let entering = self.flatten_all(&initial, &forms);
        let f = &mut self.simd.f;
        let (before, header, after) = (f.here(), f.label(), f.label());
        f.jump(header);
        f.move_to(header);
        let phis = self.simd.phis(&entering, before);
        let params = phis.iter().zip(&forms).map(|(phis, form)| self.simd.rebuild(phis, form)).collect();
        self.loops += 1;
        let (next, again) = body(self, params);
        self.loops -= 1;
        if self.admit_all(&keys, &next) == forms {
            let returning = self.flatten_all(&next, &forms);
            self.simd.feed_phis(&phis, &returning, self.simd.f.here());
        } else {
            self.guesses.wrong = true;
        }
        self.simd.f.branch(again, [header, after], false);
        self.simd.f.move_to(after);
    }

    fn admit_all(&mut self, keys: &[(Value, Site)], values: &[Lanes]) -> Vec<Form> {
        let admit = |(&(value, site), lanes): (&(Value, Site), &Lanes)| {
            self.guesses.admit(value, site, self.simd.form(lanes)).0
        };
        keys.iter().zip(values).map(admit).collect()
    }

    fn flatten_all(&mut self, values: &[Lanes], forms: &[Form]) -> Vec<Vec<Reg>> {
        values.iter().zip(forms).map(|(lanes, form)| self.simd.flatten(lanes, form)).collect()
    }
}

/// What a loop's body gave.
#[derive(Default)]
pub(super) struct LastTrip {
    next: Vec<Lanes>,
    repeat: Lanes,
    pub exits: Vec<Lanes>,
}
