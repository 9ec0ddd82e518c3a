//! The approximate functions of a single, within PTX's bounds. Each is a short polynomial with no
//! branch and no table, so it vectorises, and gives the same bits on every CPU.
//!
//! Some read the bits of a float that they computed. They list it in `any_nan_will_do`, since the
//! result is a NaN in that case whatever the bits were.

use std::f64::consts::{LN_2, LOG2_E, TAU};

use warploom_ir::{Conversion, Type, UnaryOp, Value};

use crate::build::Term;

/// Horner's rule, with the highest power first.
fn polynomial<'b>(x: Term<'b>, coefficients: &[f64]) -> Term<'b> {
    coefficients[1..].iter().fold(x.with(coefficients[0]), |sum, &coefficient| sum.fma(x, coefficient))
}

pub fn exp2<'b>(x: Term<'b>, any_nan_will_do: &mut Vec<Value>) -> Term<'b> {
    /// Adding this leaves the nearest whole number in the low bits.
    const SHIFTER: f32 = 12_582_912.0;
    let x = x.unless(x.flt(-160.0), -160.0);
    let x = x.unless(x.fgt(160.0), 160.0);
    let shifted = x.fadd(f64::from(SHIFTER));
    any_nan_will_do.push(shifted.value);
    let fraction = x.fsub(shifted.fsub(f64::from(SHIFTER)));
    let power = polynomial(
        fraction,
        &[1.545_316_29e-4, 1.339_086_34e-3, 9.618_082_56e-3, 0.055_503_571_1, 0.240_226_508, LN_2, 1.0],
    );
    // Scaling in two steps reaches the subnormals and infinity.
    let exponents = shifted - (SHIFTER.to_bits() - 2 * 127);
    let first = exponents.sshr(1);
    power.fmul(first << 23).fmul((exponents - first) << 23)
}

pub fn log2<'b>(x: Term<'b>, any_nan_will_do: &mut Vec<Value>) -> Term<'b> {
    const COEFFICIENTS: &[f64] = &[
        0.123_109_685,
        -0.205_861_88,
        0.216_078_226,
        -0.239_169_881,
        0.287_903_261,
        -0.360_693_268,
        0.480_910_753,
        -0.721_347_468,
        LOG2_E,
    ];
    let tiny = x.flt(f64::from(f32::MIN_POSITIVE));
    let normal = x.fmul(tiny.select(x.with(16_777_216.0), 1.0));
    any_nan_will_do.push(normal.value);
    // The rest lies between the square roots of a half and of two.
    let exponent = (normal - 0x3f35_04f3).sshr(23);
    let rest = (normal - (exponent << 23)).fsub(1.0);
    let whole = (exponent - tiny.select(x.with(24), 0)).convert(Conversion::SignedToFloat, Type::B32);
    let result = polynomial(rest, COEFFICIENTS).fma(rest, whole);
    let not_positive = x.feq(0.0).select(x.with(f64::NEG_INFINITY), i32::MAX);
    x.fgt(0.0).select(result.unless(x.feq(f64::INFINITY), f64::INFINITY), not_positive)
}

/// An angle as a part of a turn, from -1/2 to 1/2. The hardware reduces it in the same rough way.
fn turns(angle: Term) -> Term {
    let turns = angle.fmul(1.0 / TAU);
    turns.fsub(turns.unary(UnaryOp::FNearest))
}

/// The sine of at most a quarter turn either way.
fn quarter_sine(turns: Term) -> Term {
    polynomial(turns.fmul(turns), &[39.710_915, -76.574_99, 81.602_234, -41.341_68, TAU]).fmul(turns)
}

pub fn sine(angle: Term) -> Term {
    let turns = turns(angle);
    let half = turns.flt(0.0).select(turns.with(-0.5), 0.5);
    quarter_sine(turns.unless(turns.fabs().fgt(0.25), half.fsub(turns)))
}

pub fn cosine(angle: Term) -> Term {
    quarter_sine(angle.with(0.25).fsub(turns(angle).fabs()))
}

pub fn tanh<'b>(x: Term<'b>, any_nan_will_do: &mut Vec<Value>) -> Term<'b> {
    let far = x.with(1.0).fsub(x.with(2.0).fdiv(exp2(x.fmul(2.0 * LOG2_E), any_nan_will_do).fadd(1.0)));
    let near = x.fmul(x).fma(-1.0 / 3.0, 1.0).fmul(x);
    x.fabs().flt(0.0625).select(near, far)
}
