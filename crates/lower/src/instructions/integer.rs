//! Integer arithmetic and logic.

use warploom_ir::{BinaryOp, Type, UnaryOp};
use warploom_ptx::{self as ptx, Kind};

use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Translator, width};

/// The operation that an opcode, or the modifier of a reduction, names.
pub(super) fn operation(name: &str, signed: bool) -> Option<BinaryOp> {
    use BinaryOp::*;
    let [for_unsigned, for_signed] = match name {
        "add" => [Add; 2],
        "sub" => [Sub; 2],
        "and" => [And; 2],
        "or" => [Or; 2],
        "xor" => [Xor; 2],
        "min" => [UMin, SMin],
        "max" => [UMax, SMax],
        "div" => [UDiv, SDiv],
        "rem" => [URem, SRem],
        _ => return None,
    };
    Some(if signed { for_signed } else { for_unsigned })
}

/// Clamps `value` to the range of an integer of `bits` bits, and keeps its width.
pub(super) fn clamp(value: Term, value_signed: bool, bits: u32, signed: bool) -> Term {
    let highest = |bits: u32, signed: bool| u64::MAX >> (64 - bits + u32::from(signed));
    let top = highest(bits, signed);
    let can_exceed = top < highest(value.ty.bits(), value_signed);
    match (value_signed, signed, can_exceed) {
        (false, _, true) => value.umin(top),
        (false, _, false) | (true, true, false) => value,
        (true, true, true) => value.smin(top).smax(!top),
        (true, false, true) => value.smin(top).smax(0),
        (true, false, false) => value.smax(0),
    }
}

pub fn binary<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, b] = t.sources(i, i.ty()?)?;
    operation(i.name, i.signed()).map_or_else(|| invalid("this is no operation"), |op| Ok(a.binary(op, b)))
}

pub fn unary<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a] = t.sources(i, i.ty()?)?;
    Ok(match i.name {
        "abs" => a.smax(-a),
        "neg" => -a,
        "not" => !a,
        "cnot" => a.eq(0).to(a.ty),
        "popc" => a.unary(UnaryOp::Popcount).to(Type::B32),
        "clz" => a.leading_zeros().to(Type::B32),
        _ => a.unary(UnaryOp::ReverseBits),
    })
}

pub(super) fn add_saturating<'b>(a: Term<'b>, b: Term<'b>) -> Term<'b> {
    let sum = a + b;
    sum.unless(((sum ^ a) & (sum ^ b)).slt(0), a.sshr(31) ^ i32::MAX)
}

pub fn saturating<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, b] = t.sources(i, ptx::Type::S32)?;
    Ok(if i.name == "add" { add_saturating(a, b) } else { !add_saturating(!a, b) })
}

fn product<'b>(i: &Instruction, a: Term<'b>, b: Term<'b>) -> Result<Term<'b>> {
    let signed = i.signed();
    let high = i.require(&[("lo", false), ("hi", true), ("wide", false)])?;
    if i.name.ends_with("24") {
        let [a, b] = [a, b].map(|factor| factor.field(0, 24, signed));
        let whole = || a.resize(Type::B64, signed) * b.resize(Type::B64, signed);
        return Ok(if high { (whole() >> 16).to(Type::B32) } else { a * b });
    }
    Ok(match a.ty {
        _ if high => a.binary(if signed { BinaryOp::SMulHigh } else { BinaryOp::UMulHigh }, b),
        Type::B16 if i.has("wide") => a.resize(Type::B32, signed) * b.resize(Type::B32, signed),
        Type::B32 if i.has("wide") => a.resize(Type::B64, signed) * b.resize(Type::B64, signed),
        _ if i.has("wide") => return invalid("a product of 128 bits has no register"),
        _ => a * b,
    })
}

pub fn multiply<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let ty = i.ty()?;
    if i.name.starts_with("mul") {
        let [a, b] = t.sources(i, ty)?;
        return product(i, a, b);
    }
    let wide = if width(ty) == Type::B16 { ptx::Type::B32 } else { ptx::Type::B64 };
    let [a, b, c] = t.mixed_sources(i, [ty, ty, if i.has("wide") { wide } else { ty }])?;
    let product = product(i, a, b)?;
    if product.ty != c.ty {
        return invalid("`.wide` goes with neither `.lo` nor `.hi`");
    }
    Ok(if i.has("sat") { add_saturating(product, c) } else { product + c })
}

pub fn absolute_difference<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, b, c] = t.sources(i, i.ty()?)?;
    Ok(c + if i.signed() { a.smax(b) - a.smin(b) } else { a.umax(b) - a.umin(b) })
}

/// `dp4a` multiplies bytes by bytes; `dp2a` the halves of `a` by two of the bytes of `b`.
pub fn dot_product<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a_signed, b_signed] = i.types()?.map(|ty| ty.kind() == Kind::Signed);
    let [a, b, c] = t.sources(i, ptx::Type::B32)?;
    let (bits, first_byte) =
        if i.name == "dp4a" { (8, 0) } else { (16, i.require(&[("lo", 0), ("hi", 2)])?) };
    let term = |k: u32| a.field(k * bits, bits, a_signed) * b.field((first_byte + k) * 8, 8, b_signed);
    Ok((0..32 / bits).fold(c, |sum, k| sum + term(k)))
}

/// The hardware subtracts by adding the complement, so after a subtraction the flag means "no
/// borrow". Only a chain that mixes the two can tell.
pub fn with_carry<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let subtracts = i.name.starts_with("sub");
    let [a, b] = if i.name.starts_with("mad") {
        let [a, b, c] = t.sources(i, i.ty()?)?;
        [product(i, a, b)?, c]
    } else {
        t.sources(i, i.ty()?)?
    };
    let flag = t.state.carry.unwrap_or_else(|| t.new_register(Type::Pred));
    t.state.carry = Some(flag);

    let (mut result, mut wrapped) = if subtracts { (a - b, a.ult(b)) } else { (a + b, (a + b).ult(a)) };
    if i.name.ends_with('c') {
        let carry = t.get(flag);
        let extra = if subtracts { !carry } else { carry }.to(a.ty);
        wrapped = wrapped | if subtracts { result.ult(extra) } else { (result + extra).ult(result) };
        result = if subtracts { result - extra } else { result + extra };
    }
    if i.has("cc") {
        t.set(flag, if subtracts { !wrapped } else { wrapped });
    }
    Ok(result)
}
