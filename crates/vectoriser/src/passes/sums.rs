//! An address as a sum of multiples of values.
//!
//! ```text
//! in + 4 * (long)(blockIdx.x * 512 + threadIdx.x + 256)     is     in + 2048 blockIdx.x + 4 threadIdx.x + 1024
//! ```
//!
//! It is exact unless a 32-bit index wraps, which takes an access 4 GiB or more away.

use std::collections::BTreeMap;

use warploom_ir::BinaryOp::{Add, Mul, Shl};
use warploom_ir::Conversion::{SignExtend, ZeroExtend};
use warploom_ir::{Op, Special, Type, Value};

use super::induction::step;
use crate::tree::{Loop, ValueTable};

#[derive(Default)]
pub struct Sum {
    pub terms: BTreeMap<Value, i64>,
    pub constant: i64,
}

impl Sum {
    pub fn of(values: &ValueTable, address: Value, offset: i32) -> Self {
        let mut sum = Self { constant: offset.into(), ..Self::default() };
        sum.add(values, address, 1, &mut 64);
        sum
    }

    fn add(&mut self, values: &ValueTable, value: Value, times: i64, steps: &mut u32) {
        let ty = values.ty(value);
        *steps = steps.saturating_sub(1);
        let scaled = match values.parts(value).filter(|_| *steps > 0) {
            Some((Op::Const(bits), _)) => {
                return self.constant = self.constant.wrapping_add(times.wrapping_mul(ty.signed(bits)));
            }
            Some((Op::Binary(Add), &[a, b])) => {
                return [a, b].into_iter().for_each(|part| self.add(values, part, times, steps));
            }
            Some((Op::Convert(SignExtend | ZeroExtend), &[a])) if values.ty(a) == Type::B32 => Some((a, 1)),
            Some((Op::Binary(Mul), &[a, b])) => values.constant(b).map(|bits| (a, ty.signed(bits))),
            Some((Op::Binary(Shl), &[a, b])) => {
                values.constant(b).filter(|&bits| bits < 31).map(|bits| (a, 1 << bits))
            }
            _ => None,
        };
        match scaled {
            Some((inner, by)) => self.add(values, inner, times.wrapping_mul(by), steps),
            None => {
                let factor = self.terms.entry(value).or_default();
                *factor = factor.wrapping_add(times);
            }
        }
    }

    pub fn factor(&self, values: &ValueTable, of: Special) -> i64 {
        let term = self.terms.iter().find(|&(&value, _)| values.leaf(value) == Some(Op::Special(of)));
        term.map_or(0, |(_, &factor)| factor)
    }

    /// What each trip of a loop adds, if that is a constant.
    pub fn advance(&self, values: &ValueTable, it: &Loop) -> Option<i64> {
        self.terms.iter().try_fold(0i64, |advance, (&term, factor)| {
            let Some(carried) = it.carried.iter().find(|carried| carried.param == term) else {
                return it.is_invariant(values, term).then_some(advance);
            };
            let step = values.ty(term).signed(values.constant(step(values, it, carried)?)?);
            Some(advance.wrapping_add(factor.wrapping_mul(step)))
        })
    }
}
