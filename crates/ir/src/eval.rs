//! What one lane computes: the definition that both engines must meet.
//!
//! A value travels as a `u64` whose bits above its type's width are zero. The functions are
//! inlined, so a caller that passes a constant operation and type gets only that arm.

mod directed;

pub use directed::directed;
use half::f16;

use crate::{AtomicOp, BinaryOp, Comparison, Conversion, Op, Type, UnaryOp};

/// Evaluates `$body` with the named values read as floats of the type's width.
macro_rules! floats {
    ($ty:expr, |$($name:ident),*| $body:expr) => {
        if $ty == Type::B32 {
            $(let $name = f32::from_bits($name as u32);)*
            Bits::bits($body)
        } else {
            $(let $name = f64::from_bits($name);)*
            Bits::bits($body)
        }
    };
}

trait Bits {
    fn bits(self) -> u64;
}

impl Bits for f32 {
    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }
}

impl Bits for f64 {
    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits()
    }
}

impl Bits for bool {
    #[inline(always)]
    fn bits(self) -> u64 {
        self.into()
    }
}

/// The result of `op`, if it follows from the arguments alone. `from` is the type of the last
/// argument and `to` that of the result.
pub fn pure(op: Op, from: Type, to: Type, args: &[u64]) -> Option<u64> {
    Some(match (op, args) {
        (Op::Const(bits), []) => bits,
        (Op::Unary(op), &[a]) => unary(op, to, a),
        (Op::Binary(op), &[a, b]) => binary(op, to, a, b),
        (Op::Compare(op), &[a, b]) => compare(op, from, a, b).into(),
        (Op::Fma, &[a, b, c]) => fma(to, a, b, c),
        (Op::Select, &[condition, a, b]) => [b, a][usize::from(condition != 0)],
        (Op::Convert(op), &[a]) => convert(op, from, to, a),
        (Op::Directed(op, rounding), _) => directed(op, rounding, to, args),
        _ => return None,
    })
}

#[inline(always)]
pub fn unary(op: UnaryOp, ty: Type, a: u64) -> u64 {
    let (unused, sign) = (64 - ty.bits(), 1 << (ty.bits() - 1));
    match op {
        UnaryOp::Popcount => a.count_ones().into(),
        UnaryOp::LeadingZeros => (a.leading_zeros() - unused).into(),
        UnaryOp::ReverseBits => a.reverse_bits() >> unused,
        UnaryOp::FNeg => a ^ sign,
        UnaryOp::FAbs => a & !sign,
        UnaryOp::FSqrt => floats!(ty, |a| a.sqrt()),
        UnaryOp::FFloor => floats!(ty, |a| a.floor()),
        UnaryOp::FCeil => floats!(ty, |a| a.ceil()),
        UnaryOp::FTrunc => floats!(ty, |a| a.trunc()),
        UnaryOp::FNearest => floats!(ty, |a| a.round_ties_even()),
        UnaryOp::CanonicalNan if f32::from_bits(a as u32).is_nan() => 0x7fff_ffff,
        UnaryOp::CanonicalNan => a,
    }
}

#[inline(always)]
pub fn binary(op: BinaryOp, ty: Type, a: u64, b: u64) -> u64 {
    let (sa, sb, width) = (ty.signed(a), ty.signed(b), u64::from(ty.bits()));
    let result = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::SMulHigh => ((i128::from(sa) * i128::from(sb)) >> width) as u64,
        BinaryOp::UMulHigh => ((u128::from(a) * u128::from(b)) >> width) as u64,
        BinaryOp::SDiv | BinaryOp::UDiv | BinaryOp::SRem | BinaryOp::URem if b == 0 => u64::MAX,
        BinaryOp::SDiv => sa.wrapping_div(sb) as u64,
        BinaryOp::UDiv => a / b,
        BinaryOp::SRem => sa.wrapping_rem(sb) as u64,
        BinaryOp::URem => a % b,
        BinaryOp::SMin => sa.min(sb) as u64,
        BinaryOp::SMax => sa.max(sb) as u64,
        BinaryOp::UMin => a.min(b),
        BinaryOp::UMax => a.max(b),
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl | BinaryOp::UShr if b >= width => 0,
        BinaryOp::Shl => a << b,
        BinaryOp::UShr => a >> b,
        BinaryOp::SShr => (sa >> b.min(width - 1)) as u64,
        BinaryOp::FAdd => floats!(ty, |a, b| a + b),
        BinaryOp::FSub => floats!(ty, |a, b| a - b),
        BinaryOp::FMul => floats!(ty, |a, b| a * b),
        BinaryOp::FDiv => floats!(ty, |a, b| a / b),
        // Equal numbers differ at most in the sign of zero.
        BinaryOp::FMin if compare(Comparison::FEq, ty, a, b) => a | b,
        BinaryOp::FMax if compare(Comparison::FEq, ty, a, b) => a & b,
        BinaryOp::FMin => floats!(ty, |a, b| if a < b || b.is_nan() { a } else { b }),
        BinaryOp::FMax => floats!(ty, |a, b| if a > b || b.is_nan() { a } else { b }),
    };
    result & ty.mask()
}

#[inline(always)]
pub fn compare(op: Comparison, ty: Type, a: u64, b: u64) -> bool {
    let unordered = || floats!(ty, |a, b| a.is_nan() | b.is_nan()) != 0;
    let equal = || floats!(ty, |a, b| a == b) != 0;
    let less = |a: u64, b: u64| floats!(ty, |a, b| a < b) != 0;
    let at_most = |a: u64, b: u64| floats!(ty, |a, b| a <= b) != 0;
    match op {
        Comparison::Eq => a == b,
        Comparison::Ne => a != b,
        Comparison::SLt => ty.signed(a) < ty.signed(b),
        Comparison::SLe => ty.signed(a) <= ty.signed(b),
        Comparison::ULt => a < b,
        Comparison::ULe => a <= b,
        Comparison::FEq => equal(),
        Comparison::FNe => less(a, b) | less(b, a),
        Comparison::FLt => less(a, b),
        Comparison::FLe => at_most(a, b),
        Comparison::FEqU => !(less(a, b) | less(b, a)),
        Comparison::FNeU => !equal(),
        Comparison::FLtU => !at_most(b, a),
        Comparison::FLeU => !less(b, a),
        Comparison::Ordered => !unordered(),
        Comparison::Unordered => unordered(),
    }
}

#[inline(always)]
pub fn fma(ty: Type, a: u64, b: u64, c: u64) -> u64 {
    floats!(ty, |a, b, c| a.mul_add(b, c))
}

#[inline(always)]
pub fn convert(op: Conversion, from: Type, to: Type, a: u64) -> u64 {
    let single = f32::from_bits(a as u32);
    let real = || if from == Type::B32 { f64::from(single) } else { f64::from_bits(a) };
    let result = match (op, to) {
        (Conversion::ZeroExtend | Conversion::Truncate, _) => a,
        (Conversion::SignExtend, _) => from.signed(a) as u64,
        (Conversion::SignedToFloat, Type::B32) => (from.signed(a) as f32).bits(),
        (Conversion::SignedToFloat, _) => (from.signed(a) as f64).bits(),
        (Conversion::UnsignedToFloat, Type::B32) => (a as f32).bits(),
        (Conversion::UnsignedToFloat, _) => (a as f64).bits(),
        (Conversion::FloatToSigned, Type::B32) => real() as i32 as u64,
        (Conversion::FloatToSigned, _) => real() as i64 as u64,
        (Conversion::FloatToUnsigned, Type::B32) => (real() as u32).into(),
        (Conversion::FloatToUnsigned, _) => real() as u64,
        (Conversion::FloatWiden, Type::B32) => f16::from_bits(a as u16).to_f32().bits(),
        (Conversion::FloatWiden, _) => real().bits(),
        (Conversion::FloatNarrow, Type::B16) => f16::from_f32(single).to_bits().into(),
        (Conversion::FloatNarrow, _) => (real() as f32).bits(),
    };
    result & to.mask()
}

/// What an atomic leaves in memory that held `old`. Only `cas` reads `second`.
#[inline(always)]
pub fn atomic(op: AtomicOp, ty: Type, old: u64, first: u64, second: u64) -> u64 {
    let arithmetic = |op| binary(op, ty, old, first);
    match op {
        AtomicOp::Add => arithmetic(BinaryOp::Add),
        AtomicOp::FAdd if ty == Type::B64 => arithmetic(BinaryOp::FAdd),
        AtomicOp::FAdd => unary(UnaryOp::CanonicalNan, ty, arithmetic(BinaryOp::FAdd)),
        AtomicOp::FAddFlush => {
            let flush = |bits: u64| if bits & 0x7f80_0000 == 0 { bits & 0x8000_0000 } else { bits };
            unary(UnaryOp::CanonicalNan, ty, flush(binary(BinaryOp::FAdd, ty, flush(old), flush(first))))
        }
        AtomicOp::And => old & first,
        AtomicOp::Or => old | first,
        AtomicOp::Xor => old ^ first,
        AtomicOp::SMin => arithmetic(BinaryOp::SMin),
        AtomicOp::SMax => arithmetic(BinaryOp::SMax),
        AtomicOp::UMin => old.min(first),
        AtomicOp::UMax => old.max(first),
        AtomicOp::Increment if old >= first => 0,
        AtomicOp::Increment => old + 1,
        AtomicOp::Decrement if old == 0 || old > first => first,
        AtomicOp::Decrement => old - 1,
        AtomicOp::Exchange => first,
        AtomicOp::CompareExchange if old == first => second,
        AtomicOp::CompareExchange => old,
    }
}
