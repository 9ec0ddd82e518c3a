//! Branches and loops inside a group.
//!
//! A condition that is one scalar stays a real branch. Any other is linearised: each arm runs under
//! a mask, and is skipped if no lane is on. While all lanes are on, a scalar test first picks a
//! copy of the code with no masks at all, which is the path that almost all groups take.

use warploom_ir::{Op, Value};

use super::{Emitter, Site};
use crate::Slowness;
use crate::llvm::Reg;
use crate::simd::{Form, Lanes, Mask, Row, fork};
use crate::tree::{Arm, If, Loop, Statement, contains, has_loop, walk};

/// How many nested branches may each have a copy without masks.
const MOST_VERSIONS: u32 = 4;
/// Past this many instructions, no more copies are made.
const VERSION_BUDGET: usize = 60_000;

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
        let affordable = self.versions < MOST_VERSIONS && self.simd.f.size() < VERSION_BUDGET;
        mask.is_full() && affordable && (has_loop(body) || contains(body, &|inst| !inst.op.is_pure()))
    }

    fn branch(&mut self, it: &If, mask: &Mask) -> Vec<Lanes> {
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
            this.versions += 1;
            let yields = this.arm(taken, mask);
            this.versions -= 1;
            yields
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
        let initial = self.get_all(it.carried.iter().map(|carried| carried.initial));
        let results: Vec<Value> = it.exits.iter().map(|exit| exit.result).collect();
        if !self.guesses.divergent.contains(&it.repeat) {
            return self.coherent_loop(it, initial, mask).exits;
        }
        self.note(Slowness::DivergentLoop, it.location);
        if !self.worth_a_version(&it.body, mask) {
            return self.masked_loop(it, initial, self.undefined(&results), mask);
        }
        self.versions += 1;
        let LastTrip { next, repeat, exits } = self.coherent_loop(it, initial, mask);
        self.versions -= 1;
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
    fn coherent_loop(&mut self, it: &Loop, initial: Vec<Lanes>, mask: &Mask) -> LastTrip {
        let keys = it.carried.iter().map(|carried| (carried.param, Site::CoherentLoop)).collect();
        let mut last = LastTrip::default();
        self.carry(keys, initial, |this, params| {
            last = this.trip(it, params, mask);
            let again = this.simd.scalar(&last.repeat).unwrap_or_else(|| {
                this.guesses.wrong |= this.guesses.divergent.insert(it.repeat);
                this.simd.surely(&last.repeat, true)
            });
            (last.next.clone(), again)
        });
        last
    }

    /// Runs a loop until its last lane leaves. Lanes that have left go on computing rubbish; only
    /// the values that are used after the loop are blended, starting from `kept`.
    fn masked_loop(&mut self, it: &Loop, initial: Vec<Lanes>, kept: Vec<Lanes>, mask: &Mask) -> Vec<Lanes> {
        let mut keys: Vec<(Value, Site)> =
            it.carried.iter().map(|carried| (carried.param, Site::MaskedLoop)).collect();
        // A vector that the loop carries anyway can keep its own last value.
        let in_vectors =
            |key| self.guesses.forms.get(key).is_some_and(|(form, _)| Form::is_all_vectors(form));
        let own = |inner: Value| {
            it.carried.iter().zip(&keys).position(|(it, key)| it.next == inner && in_vectors(key))
        };
        let owners: Vec<Option<usize>> = it.exits.iter().map(|exit| own(exit.inner)).collect();
        keys.extend(
            it.exits.iter().map(|exit| (exit.result, Site::Kept)).chain([(it.repeat, Site::LoopMask)]),
        );
        let mut results = Vec::new();
        self.carry(keys, [initial, kept, vec![mask.0.clone()]].concat(), |this, mut params| {
            let mask = Mask(params.pop().expect("the mask is carried last"));
            let kept = params.split_off(it.carried.len());
            let LastTrip { mut next, repeat, exits } = this.trip(it, params.clone(), &mask);
            for ((exit, kept), owner) in exits.iter().zip(&kept).zip(&owners) {
                let result = this.blend(&mask.0, exit, owner.map_or(kept, |owner| &params[owner]));
                owner.iter().for_each(|&owner| next[owner] = result.clone());
                results.push(result);
            }
            let staying = this.simd.restrict(&mask, &repeat);
            let again = this.simd.any(&staying.0);
            ([next, results.clone(), vec![staying.0]].concat(), again)
        });
        results
    }

    fn trip(&mut self, it: &Loop, params: Vec<Lanes>, mask: &Mask) -> LastTrip {
        self.set_all(it.carried.iter().map(|carried| carried.param), params);
        self.body(&it.body, mask);
        LastTrip {
            next: self.get_all(it.carried.iter().map(|carried| carried.next)),
            repeat: self.get(it.repeat),
            exits: self.get_all(it.exits.iter().map(|exit| exit.inner)),
        }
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
        let (next, again) = body(self, params);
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
struct LastTrip {
    next: Vec<Lanes>,
    repeat: Lanes,
    exits: Vec<Lanes>,
}
