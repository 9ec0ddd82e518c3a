//! `cvt`, by the kinds of its two types.

use warploom_ir::{Conversion, Type, UnaryOp};
use warploom_ptx::{self as ptx, Kind};

use super::formats::{Format, Quarter, Round, rectify, round_off, saturate};
use super::integer::clamp;
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Translator, width};

const TO_WHOLE: &[(&str, UnaryOp)] = &[
    ("rni", UnaryOp::FNearest),
    ("rzi", UnaryOp::FTrunc),
    ("rmi", UnaryOp::FFloor),
    ("rpi", UnaryOp::FCeil),
];

pub fn convert(t: &mut Translator, i: &Instruction) -> Result {
    let [to, from] = i.types()?;
    let signed = to.kind() == Kind::Signed;
    let result = if from.kind() == Kind::Float {
        let sources = float_sources(t, i, from, element_count(to))?;
        let results: Result<Vec<_>> = sources.into_iter().map(|x| from_float(i, x, from, to)).collect();
        Term::pack(&results?, width(to))
    } else {
        let [a] = t.sources(i, from)?;
        match Format::of(to) {
            Some(format) if element_count(to) == 1 => {
                let x = to_float(a, i.signed(), format, Round::of(i));
                if i.has("sat") { format.round(saturate(format.widen(x)), Round::Nearest) } else { x }
            }
            _ if to.kind() == Kind::Float => return invalid(format!("an integer cannot become a {to}")),
            _ if i.has("sat") => clamp(a, i.signed(), to.bits(), signed).resize(width(to), i.signed()),
            _ => a.resize(width(to), i.signed()),
        }
    };
    t.write_vector(i.operand(0)?, &[result], signed)
}

fn element_count(ty: ptx::Type) -> usize {
    if ty.spelling().ends_with("x2") { 2 } else { 1 }
}

/// The singles or doubles to convert, lowest first.
fn float_sources<'b>(
    t: &mut Translator<'b>,
    i: &Instruction,
    from: ptx::Type,
    count: usize,
) -> Result<Vec<Term<'b>>> {
    match (Format::of(from), Quarter::of(from)) {
        (Some(Format::Single), _) if count == 2 => t.sources(i, from).map(|[high, low]| vec![low, high]),
        (Some(format), _) if count == element_count(from) => t
            .sources(i, from)
            .map(|[a]| a.unpack(format.ty()).into_iter().map(|bits| format.widen(bits)).collect()),
        (_, Some(quarter)) if count == 2 => t
            .sources(i, from)
            .map(|[a]| a.unpack(Type::B8).into_iter().map(|byte| quarter.decode(byte)).collect()),
        _ => invalid("these types cannot be converted"),
    }
}

fn from_float<'b>(i: &Instruction, mut x: Term<'b>, from: ptx::Type, to: ptx::Type) -> Result<Term<'b>> {
    // `.ftz` concerns singles alone, and the hardware ignores it on the way to a half.
    if i.has("ftz") && x.ty == Type::B32 && to != ptx::Type::F16 {
        x = Format::Single.flush(x.unary(UnaryOp::CanonicalNan));
    }
    let whole = i.choose(TO_WHOLE);
    if to.kind() != Kind::Float {
        let x = whole.filter(|&op| op != UnaryOp::FTrunc).map_or(x, |op| x.unary(op));
        return i.require(TO_WHOLE).map(|_| to_integer(x, to));
    }
    x = whole.map_or(x, |op| x.unary(op));
    x = if i.has("sat") { saturate(x) } else { x };
    x = if i.has("relu") { rectify(x) } else { x };
    match (Format::of(to), Quarter::of(to)) {
        (Some(Format::Single), _) if i.has("ftz") && from == ptx::Type::F64 => {
            let [single, doubled] = [x, x.fadd(x)].map(|x| Format::Single.round(x, Round::of(i)));
            Ok(single
                .unless(doubled.fabs().flt(2.0 * Format::Single.least_normal()), single & single.sign_bit()))
        }
        (Some(format @ (Format::Half | Format::Brain)), _) if i.has("satfinite") => {
            let (bits, infinity) =
                (format.round(x, Round::of(i)), if format == Format::Half { 0x7c00 } else { 0x7f80 });
            Ok(bits - (bits & 0x7fff).eq(infinity).to(Type::B16))
        }
        (Some(format), _) => Ok(format.round(x, Round::of(i))),
        _ if x.ty != Type::B32 => invalid(format!("a double cannot become a {to}")),
        (_, Some(quarter)) => Ok(quarter.encode(x)),
        _ => Ok(to_tensor_float(i, x)),
    }
}

/// A single with ten bits of fraction.
fn to_tensor_float<'b>(i: &Instruction, x: Term<'b>) -> Term<'b> {
    let rounded = match (i.has("rna"), i.has("rn")) {
        (true, _) => x.fabs().flt(f64::INFINITY).select(x + 0x1000, x),
        (_, true) => round_off(x, 13).unless(x.is_nan(), i32::MAX),
        _ => x.unary(UnaryOp::CanonicalNan),
    };
    let bits = rounded & !0x1fff;
    if i.has("satfinite") { bits.fabs().flt(f64::INFINITY).select(bits, bits - 0x2000) } else { bits }
}

/// Rounds towards zero and saturates. A NaN gives 0, but only the top bit if either side has 64 bits.
fn to_integer(x: Term, to: ptx::Type) -> Term {
    let signed = to.kind() == Kind::Signed;
    let op = if signed { Conversion::FloatToSigned } else { Conversion::FloatToUnsigned };
    let integer = clamp(x.convert(op, width(to).max(Type::B32)), signed, to.bits(), signed).to(width(to));
    if x.ty == Type::B64 || integer.ty == Type::B64 {
        integer.unless(x.is_nan(), integer.sign_bit())
    } else {
        integer
    }
}

fn to_float(a: Term, signed: bool, format: Format, round: Round) -> Term {
    let (there, back) = match signed {
        true => (Conversion::SignedToFloat, Conversion::FloatToSigned),
        false => (Conversion::UnsignedToFloat, Conversion::FloatToUnsigned),
    };
    let exact = a.ty.bits() < if format == Format::Double { 53 } else { 24 };
    let (a, wide) = (a.resize(a.ty.max(Type::B32), signed), format.ty().max(Type::B32));
    let nearest = a.convert(there, wide);
    let first = match format {
        // What a single cannot hold exactly is far beyond a half's range.
        _ if exact || format == Format::Half => Round::Nearest,
        Format::Brain => Round::Odd,
        _ => round,
    };
    let (again, beyond) = (nearest.convert(back, a.ty), 2f64.powi(a.ty.bits() as i32 - i32::from(signed)));
    let [size, size_again] = [a, again].map(|n| if signed { n.smax(-n) } else { n });
    format
        .round(first.adjust(nearest, size.ult(size_again) | nearest.feq(beyond), size_again.ult(size)), round)
}

/// Saturates `a` and `b` to a few bits each, and puts them below what fits of `c`.
pub fn pack<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    const SIZES: &[(&str, u32)] =
        &[("u2", 2), ("s2", 2), ("u4", 4), ("s4", 4), ("u8", 8), ("s8", 8), ("u16", 16), ("s16", 16)];
    let (bits, signed) = (i.require(SIZES)?, ["s2", "s4", "s8", "s16"].iter().any(|ty| i.has(ty)));
    let [a, b, c] = match bits {
        16 => t.sources(i, ptx::Type::S32).map(|[a, b]| [a, b, a])?,
        _ => t.sources(i, ptx::Type::S32)?,
    };
    let [a, b] = [a, b].map(|n| clamp(n, true, bits, signed).field(0, bits, false));
    Ok(c << (2 * bits) | a << bits | b)
}
