//! The float formats, and rounding into them.
//!
//! The IR computes in single and double precision, and rounds to nearest. Half and bfloat16 values
//! are widened to single, which has enough bits to make the second rounding of a sum or a product
//! harmless. Any other rounding takes the nearest value, and steps to its neighbour if it must.

use warploom_ir::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp};
use warploom_ptx as ptx;

use crate::build::Term;
use crate::opcodes::Opcode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Half,
    Brain,
    Single,
    Double,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Round {
    Nearest,
    Zero,
    Down,
    Up,
    /// Towards zero, with the last bit set if anything was lost. A later rounding is then as good as one.
    Odd,
}

impl Round {
    pub fn of(opcode: &Opcode) -> Self {
        opcode.choose(&[("rz", Self::Zero), ("rm", Self::Down), ("rp", Self::Up)]).unwrap_or(Self::Nearest)
    }

    /// Corrects the bits of the `nearest` float, whose magnitude is `too_large`, `too_small` or right.
    pub fn adjust<'b>(self, nearest: Term<'b>, too_large: Term<'b>, too_small: Term<'b>) -> Term<'b> {
        let [inward, outward] = [nearest - too_large.to(nearest.ty), nearest + too_small.to(nearest.ty)];
        match self {
            Self::Nearest => nearest,
            Self::Zero => inward,
            Self::Down => nearest.slt(0).select(outward, inward),
            Self::Up => nearest.slt(0).select(inward, outward),
            Self::Odd => inward | (too_large | too_small).to(nearest.ty),
        }
    }

    /// Corrects the bits of the float `nearest` to `exact`, whose value in `exact`'s format is `back`.
    pub fn adjust_towards<'b>(self, exact: Term<'b>, nearest: Term<'b>, back: Term<'b>) -> Term<'b> {
        self.adjust(nearest, exact.fabs().flt(back.fabs()), back.fabs().flt(exact.fabs()))
    }
}

impl Format {
    /// The format of a type's elements; `None` for an integer.
    pub fn of(ty: ptx::Type) -> Option<Self> {
        use ptx::Type::{BF16, BF16x2, F16, F16x2, F32, F64};
        match ty {
            F16 | F16x2 => Some(Self::Half),
            BF16 | BF16x2 => Some(Self::Brain),
            F32 => Some(Self::Single),
            F64 => Some(Self::Double),
            _ => None,
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Half | Self::Brain => Type::B16,
            Self::Single => Type::B32,
            Self::Double => Type::B64,
        }
    }

    pub fn least_normal(self) -> f64 {
        match self {
            Self::Half => 1.0 / 16384.0,
            Self::Brain | Self::Single => f32::MIN_POSITIVE.into(),
            Self::Double => f64::MIN_POSITIVE,
        }
    }

    /// The single or double with the value of `bits`.
    pub fn widen(self, bits: Term) -> Term {
        match self {
            Self::Half => bits.convert(Conversion::FloatWiden, Type::B32),
            Self::Brain => bits.to(Type::B32) << 16,
            Self::Single | Self::Double => bits,
        }
    }

    /// Rounds a single or a double into this format.
    pub fn round(self, x: Term, round: Round) -> Term {
        match (x.ty, self) {
            (Type::B32, Self::Single) | (Type::B64, Self::Double) => x,
            (_, Self::Double) => x.convert(Conversion::FloatWiden, Type::B64),
            (_, Self::Single) => {
                let nearest = x.convert(Conversion::FloatNarrow, Type::B32);
                round.adjust_towards(x, nearest, Self::Double.round(nearest, round))
            }
            // Only a NaN that comes from a double keeps its sign and its payload.
            (Type::B64, _) => self.shorten(Self::Single.round(x, Round::Odd), round),
            _ => self.shorten(x.unary(UnaryOp::CanonicalNan), round),
        }
    }

    /// From single to 16 bits.
    fn shorten(self, x: Term, round: Round) -> Term {
        let nearest = match self {
            Self::Half => x.convert(Conversion::FloatNarrow, Type::B16),
            _ => (round_off(x, 16).unless(x.is_nan(), x) >> 16).to(Type::B16),
        };
        round.adjust_towards(x, nearest, self.widen(nearest))
    }

    /// `x`, widened from this format, or a zero of its sign if it is subnormal there.
    pub fn flush(self, x: Term) -> Term {
        // A half is computed as a single, and may yet round up to a normal number.
        let limit = self.least_normal() * if self == Self::Half { 1.0 - 1.0 / 4096.0 } else { 1.0 };
        if is_flushed(x) { x } else { flush_where(x.fabs().flt(limit), x) }
    }
}

pub fn flush_where<'b>(tiny: Term<'b>, x: Term<'b>) -> Term<'b> {
    x.unless(tiny, x.fmul(0.0))
}

/// Whether [`flush_where`] made `x`, so that a chain of `.ftz` instructions flushes each value once.
fn is_flushed(x: Term) -> bool {
    let Some([tiny, zero, value]) = x.made_by(Op::Select) else { return false };
    let limit = tiny.made_by(Op::Compare(Comparison::FLt)).and_then(|[_, limit]| limit.constant());
    matches!(limit, Some(0x80_0000 | 0x100_0000))
        && zero
            .made_by(Op::Binary(BinaryOp::FMul))
            .is_some_and(|[a, b]| a.value == value.value && b.constant() == Some(0))
}

/// Adds what makes cutting off the low `bits` bits round to nearest even.
pub fn round_off(x: Term, bits: u32) -> Term {
    x + ((1u32 << (bits - 1)) - 1) + (x >> bits & 1)
}

/// Clamps to [0, 1]. A NaN and -0 become +0.
pub fn saturate(x: Term) -> Term {
    let positive = x.fgt(0.0).select(x, 0);
    positive.flt(1.0).select(positive, 1.0)
}

/// Clamps to +0 from below. A NaN stays.
pub fn rectify(x: Term) -> Term {
    x.unless(x.compare(Comparison::FLe, 0.0), 0)
}

/// `a + b` rounded to odd, by Knuth's two-sum.
pub fn sum_to_odd<'b>(a: Term<'b>, b: Term<'b>) -> Term<'b> {
    let sum = a.fadd(b);
    let share = sum.fsub(a);
    let error = a.fsub(sum.fsub(share)).fadd(b.fsub(share));
    let outward = error.unless(sum.flt(0.0), error.fneg());
    Round::Odd.adjust(sum, outward.flt(0.0), outward.fgt(0.0))
}

/// An 8-bit float, by its bits of fraction: 3 for `e4m3`, and 2 for `e5m2`.
#[derive(Clone, Copy)]
pub struct Quarter(u32);

impl Quarter {
    pub fn of(ty: ptx::Type) -> Option<Self> {
        match ty {
            ptx::Type::E4M3x2 => Some(Self(3)),
            ptx::Type::E5M2x2 => Some(Self(2)),
            _ => None,
        }
    }

    /// The byte nearest to a single, or the largest finite one.
    pub fn encode(self, x: Term) -> Term {
        let (bias, largest) = if self.0 == 3 { (7, 448.0) } else { (15, 57344.0) };
        let (size, dropped) = (x.fabs().fmin(largest), 23 - self.0);
        let normal = (round_off(size, dropped) >> dropped) - ((127 - bias) << self.0);
        // Adding a number whose last place is the least subnormal does the rounding.
        let subnormal = size.fadd(2f64.powi(1 - bias + dropped as i32));
        let byte = size.flt(2f64.powi(1 - bias)).select(subnormal, normal) | x >> 24 & 0x80;
        byte.unless(x.is_nan(), 0x7f).to(Type::B8)
    }

    /// The single that a byte stands for.
    pub fn decode(self, byte: Term) -> Term {
        let bits = byte.to(Type::B16);
        if self.0 == 2 {
            return Format::Half.widen(bits << 8);
        }
        let scaled = Format::Half.widen((bits & 0x80) << 8 | (bits & 0x7f) << 7);
        scaled.fmul(256.0).unless((bits & 0x7f).eq(0x7f), i32::MAX)
    }
}
