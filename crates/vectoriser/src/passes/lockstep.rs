//! Copies a loop so that the whole block goes through each trip before the next.
//!
//! A barrier in the body is enough for that. But threads that leave at different times then need a mask, a vote, and
//! their results kept apart, in every trip. So the block goes round together only while all its threads do:
//!
//! ```text
//! before:  loop { body } while again         after:  loop { body; barrier } while again in all threads
//!                                                    if again { loop { body } while again }
//! ```

use warploom_ir::BinaryOp::{Add, And, Sub, Xor};
use warploom_ir::Comparison::{Eq, SLe, SLt, ULe, ULt};
use warploom_ir::Conversion::{SignExtend, ZeroExtend};
use warploom_ir::{Axis, BarrierKind, Op, Special, Type, Value};

use super::Uniformity;
use crate::layout::Layout;
use crate::tree::{Builder, Copier, Loop, Tree, ValueTable, Verbatim};

const THREAD: Special = Special::ThreadIdx(Axis::X);

pub struct Lockstep {
    pub uniformity: Uniformity,
    last_thread: u32,
}

/// A loop's condition that compares a uniform limit with a `counter` which is one more in each thread along x.
struct Bound {
    counter: Value,
    signed: bool,
}

impl Lockstep {
    pub fn new(tree: &Tree, layout: &Layout, fused: bool) -> Self {
        Self { uniformity: Uniformity::new(tree, fused), last_thread: layout.shape[0] - 1 }
    }

    pub fn copy(&self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        let bound = self.bound(copier.old, it.repeat, 16);
        if self.uniformity.is_uniform(it.repeat) || bound.is_none() && it.exits.is_empty() {
            return copier.repeat_with(it, |copier, _| {
                copier.builder.barrier();
                copier.body(&mut Verbatim, &it.body);
            });
        }
        let (results, state, again) = self.together(copier, it, bound);
        copier.resume(it, again, &state, results)
    }

    /// The trips that all threads make. Gives the loop's results so far, what it would carry on with, and whether it would.
    fn together(
        &self,
        copier: &mut Copier,
        it: &Loop,
        bound: Option<Bound>,
    ) -> (Vec<Value>, Vec<Value>, Value) {
        let initial = copier.get_all(it.carried.iter().map(|carried| carried.initial));
        let mut sources = Vec::new();
        let mut results = copier.repeat_from(it, &initial, |copier| {
            copier.body(&mut Verbatim, &it.body);
            let again = copier.get(it.repeat);
            let all = match bound.and_then(|bound| self.at_both_ends(copier, again, bound)) {
                Some(all) => {
                    copier.builder.barrier();
                    // The condition is cheaper to compute again from these than to save in each trip.
                    sources = copier.builder.values.sources(again);
                    all
                }
                None => {
                    sources.push(again);
                    copier.builder.vote(BarrierKind::All, again)
                }
            };
            let kept =
                it.exits.iter().map(|exit| exit.inner).chain(it.carried.iter().map(|carried| carried.next));
            (all, [copier.get_all(kept), sources.clone()].concat())
        });
        let outside = results.split_off(it.exits.len() + it.carried.len());
        let state = results.split_off(it.exits.len());
        let (again, pairs) = (copier.get(it.repeat), Vec::from_iter(sources.into_iter().zip(outside)));
        (results, state, copier.builder.substitute(again, &pairs).expect("it was short enough before"))
    }

    /// What holds in the first thread and in the last holds in all, if the counter does not wrap between them.
    fn at_both_ends(
        &self,
        copier: &mut Copier,
        again: Value,
        Bound { counter, signed }: Bound,
    ) -> Option<Value> {
        let (counter, builder) = (copier.get(counter), &mut copier.builder);
        let in_thread = |builder: &mut Builder, index: u32| {
            let pair = [(builder.special(THREAD), builder.constant(Type::B32, index.into()))];
            builder.substitute(counter, &pair).zip(builder.substitute(again, &pair))
        };
        let ((first, first_again), (last, last_again)) =
            (in_thread(builder, 0)?, in_thread(builder, self.last_thread)?);
        let span = builder.binary(Sub, last, first);
        let whole = builder.constant(builder.values.ty(span), self.last_thread.into());
        let tests = [
            last_again,
            builder.compare(Eq, span, whole),
            builder.compare(if signed { SLe } else { ULe }, first, last),
        ];
        Some(tests.into_iter().fold(first_again, |all, test| builder.binary(And, all, test)))
    }

    fn bound(&self, values: &ValueTable, condition: Value, steps: u32) -> Option<Bound> {
        match values.parts(condition)? {
            (Op::Binary(Xor), &[inner, one]) if values.constant(one).is_some() => {
                self.bound(values, inner, steps.checked_sub(1)?)
            }
            (Op::Compare(test @ (SLt | SLe | ULt | ULe)), &[a, b]) => {
                let counter =
                    self.varying_one(a, b).filter(|&counter| self.counts_threads(values, counter, steps))?;
                Some(Bound { counter, signed: matches!(test, SLt | SLe) })
            }
            _ => None,
        }
    }

    fn counts_threads(&self, values: &ValueTable, value: Value, steps: u32) -> bool {
        let inner = match values.parts(value) {
            Some((Op::Special(THREAD), _)) => return true,
            Some((Op::Convert(SignExtend | ZeroExtend), &[inner])) => Some(inner),
            Some((Op::Binary(Add), &[a, b])) => self.varying_one(a, b),
            _ => None,
        };
        steps > 0 && inner.is_some_and(|inner| self.counts_threads(values, inner, steps - 1))
    }

    /// Of two values, the only one that is not uniform.
    fn varying_one(&self, a: Value, b: Value) -> Option<Value> {
        match [a, b].map(|value| self.uniformity.is_uniform(value)) {
            [false, true] => Some(a),
            [true, false] => Some(b),
            _ => None,
        }
    }
}
