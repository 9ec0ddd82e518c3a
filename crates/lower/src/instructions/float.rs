//! Float arithmetic in every format: widen and flush the sources, compute, then round and clamp.

use warploom_ir::{BinaryOp, Comparison, DirectedOp, Op, Rounding, Type, UnaryOp};

use super::approximate;
use super::formats::{Format, Round, flush_where, rectify, saturate, sum_to_odd};
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Translator, width};

fn format(i: &Instruction) -> Result<Format> {
    Format::of(i.ty()?).map_or_else(|| invalid("expected a float type"), Ok)
}

/// The elements of a source as singles or doubles, flushed if the instruction says so.
pub(super) fn elements<'b>(i: &Instruction, format: Format, source: Term<'b>) -> Vec<Term<'b>> {
    let wide = source.unpack(format.ty()).into_iter().map(|bits| format.widen(bits));
    wide.map(|x| if i.has("ftz") { format.flush(x) } else { x }).collect()
}

/// Applies `compute` to each element of the `N` sources.
fn map<'b, const N: usize>(
    t: &mut Translator<'b>,
    i: &Instruction,
    mut compute: impl FnMut(&mut Translator<'b>, [Term<'b>; N]) -> Term<'b>,
) -> Result<Term<'b>> {
    let (ty, format) = (i.ty()?, format(i)?);
    let sources = t.sources::<N>(i, ty)?.map(|source| elements(i, format, source));
    // These cannot make a subnormal out of sources that are none.
    let shrinks = !matches!(i.name, "abs" | "neg" | "min" | "max" | "sqrt" | "rsqrt" | "lg2" | "cos");
    let scales = matches!(i.name, "mul" | "fma" | "mad" | "div") && !i.has("approx") && !i.has("full");
    let element = |index: usize| {
        let args = sources.each_ref().map(|source| source[index]);
        let mut x = compute(t, args);
        if i.has("ftz") && scales && format == Format::Single {
            // What is subnormal is decided before the range limits the digits, so look at twice the result.
            let doubled =
                compute(t, std::array::from_fn(|k| if k == 1 { args[k] } else { args[k].fadd(args[k]) }));
            x = flush_where(doubled.fabs().flt(2.0 * format.least_normal()), x);
        } else if i.has("ftz") && shrinks {
            x = format.flush(x);
        }
        x = if i.has("sat") { saturate(x) } else { x };
        x = if i.has("relu") { rectify(x) } else { x };
        format.round(x, Round::Nearest)
    };
    Ok(Term::pack(&(0..sources[0].len()).map(element).collect::<Vec<_>>(), width(ty)))
}

/// `nearest`, unless the instruction rounds in another direction.
fn rounded<'b>(i: &Instruction, nearest: Op, op: DirectedOp, args: &[Term<'b>]) -> Term<'b> {
    let direction = i.modifiers.iter().find_map(|modifier| Rounding::from_name(modifier));
    args[0].builder.pure(direction.map_or(nearest, |direction| Op::Directed(op, direction)), args, args[0].ty)
}

fn divide<'b>(i: &Instruction, a: Term<'b>, b: Term<'b>) -> Term<'b> {
    rounded(i, Op::Binary(BinaryOp::FDiv), DirectedOp::Div, &[a, b])
}

pub fn binary<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let add = |a, b| rounded(i, Op::Binary(BinaryOp::FAdd), DirectedOp::Add, &[a, b]);
    map(t, i, |_, [a, b]| match i.name {
        "add" => add(a, b),
        "sub" if Round::of(i) == Round::Nearest => a.fsub(b),
        "sub" => add(a, b.fneg()),
        "mul" => rounded(i, Op::Binary(BinaryOp::FMul), DirectedOp::Mul, &[a, b]),
        // PTX says that the reciprocal of a huge divisor is zero.
        _ if i.has("approx") => a.fdiv(b.unless(b.fabs().fgt(2f64.powi(126)), b.fmul(f64::INFINITY))),
        _ => divide(i, a, b),
    })
}

pub fn fused<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let format = format(i)?;
    let is = |x: Term, value: f32| x.constant() == Some(value.to_bits().into());
    map(t, i, |_, [a, b, c]| match format {
        Format::Single | Format::Double => rounded(i, Op::Fma, DirectedOp::Fma, &[a, b, c]),
        // Before compute capability 9.0 this is how bfloat16 values are added and multiplied.
        _ if is(b, 1.0) || is(b, -1.0) || is(c, -0.0) => a.fma(b, c),
        Format::Half => sum_to_odd(a.fmul(b), c),
        Format::Brain => {
            let [a, b, c] = [a, b, c].map(|x| Format::Double.round(x, Round::Nearest));
            Format::Single.round(sum_to_odd(a.fmul(b), c), Round::Odd)
        }
    })
}

pub fn unary<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    map(t, i, |t, [a]| match i.name {
        "abs" => a.fabs(),
        "neg" => a.fneg(),
        // These two look at the upper word alone, and give no more.
        "rcp" | "rsqrt" if a.ty == Type::B64 && i.has("ftz") => {
            let upper = a & !0u64 << 32;
            a.with(1.0).fdiv(if i.name == "rcp" { upper } else { upper.unary(UnaryOp::FSqrt) }) & !0u64 << 32
        }
        "rcp" => divide(i, a.with(1.0), a),
        "sqrt" => rounded(i, Op::Unary(UnaryOp::FSqrt), DirectedOp::Sqrt, &[a]),
        "rsqrt" => a.with(1.0).fdiv(a.unary(UnaryOp::FSqrt)),
        "sin" => approximate::sine(a),
        "cos" => approximate::cosine(a),
        "lg2" => approximate::log2(a, &mut t.state.any_nan_will_do),
        "ex2" => approximate::exp2(a, &mut t.state.any_nan_will_do),
        _ => approximate::tanh(a, &mut t.state.any_nan_will_do),
    })
}

/// `min` and `max`.
pub fn extreme<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let op = if i.name == "min" { BinaryOp::FMin } else { BinaryOp::FMax };
    let result = map(t, i, |_, [a, b]| {
        let x = if i.has("abs") { a.fabs().binary(op, b.fabs()) } else { a.binary(op, b) };
        if i.has("NaN") { x.unless(a.compare(Comparison::Unordered, b), x.with(x.ty.mask() >> 1)) } else { x }
    })?;
    if !i.has("xorsign") {
        return Ok(result);
    }
    let (format, [a, b]) = (format(i)?, t.sources(i, i.ty()?)?);
    let signed =
        |(x, sign): (Term<'b>, Term<'b>)| format.widen(x).is_nan().select(x, x | sign & x.sign_bit());
    let elements = result.unpack(format.ty()).into_iter().zip((a ^ b).unpack(format.ty()));
    Ok(Term::pack(&elements.map(signed).collect::<Vec<_>>(), result.ty))
}

/// `size` with the sign of `sign`.
pub fn copy_sign<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [sign, size] = t.sources(i, i.ty()?)?;
    Ok(sign & sign.sign_bit() | size & !size.sign_bit())
}

pub fn test<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a] = t.sources(i, i.ty()?)?;
    let finite = a.fabs().flt(f64::INFINITY);
    // Zero counts as normal.
    let subnormal = a.fabs().flt(format(i)?.least_normal()) & a.compare(Comparison::FNe, 0.0);
    i.require(&[
        ("finite", finite),
        ("infinite", a.fabs().feq(f64::INFINITY)),
        ("number", !a.is_nan()),
        ("notanumber", a.is_nan()),
        ("normal", finite & !subnormal),
        ("subnormal", subnormal),
    ])
}
