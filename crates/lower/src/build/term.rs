//! A value together with its builder, so that `(a >> 8) & 0xff` emits two instructions.
//!
//! The operators are the integer ones, and `>>` shifts zeros in. Float operations start with `f`.

use smallvec::SmallVec;
use warploom_ir::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, Value};

use super::Builder;

#[derive(Clone, Copy)]
pub struct Term<'b> {
    pub builder: &'b Builder,
    pub value: Value,
    pub ty: Type,
}

/// A term, or a number that becomes a constant as wide as the term beside it.
pub trait Like<'b>: Copy {
    fn like(self, other: Term<'b>) -> Term<'b>;
}

impl<'b> Like<'b> for Term<'b> {
    fn like(self, other: Term<'b>) -> Term<'b> {
        debug_assert_eq!(self.ty, other.ty);
        self
    }
}

impl<'b> Like<'b> for f64 {
    fn like(self, other: Term<'b>) -> Term<'b> {
        if other.ty == Type::B64 { self.to_bits().like(other) } else { (self as f32).to_bits().like(other) }
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl<'b> Like<'b> for $integer {
            fn like(self, other: Term<'b>) -> Term<'b> {
                other.builder.constant(other.ty, self as u64)
            }
        }
    )*};
}
integers!(i32, u32, i64, u64);

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        impl<'b, Other: Like<'b>> std::ops::$trait<Other> for Term<'b> {
            type Output = Self;

            fn $method(self, other: Other) -> Self {
                self.binary(BinaryOp::$op, other)
            }
        }
    )*};
}
operators! {
    Add add Add, Sub sub Sub, Mul mul Mul, Shl shl Shl, Shr shr UShr,
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor,
}

impl std::ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self ^ -1
    }
}

impl std::ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(0) - self
    }
}

macro_rules! methods {
    ($emit:ident $kind:ident: $($method:ident $op:ident),*) => {$(
        pub fn $method(self, other: impl Like<'b>) -> Self {
            self.$emit($kind::$op, other)
        }
    )*};
}

impl<'b> Term<'b> {
    methods!(binary BinaryOp: sshr SShr, smin SMin, smax SMax, umin UMin, umax UMax);
    methods!(binary BinaryOp: fadd FAdd, fsub FSub, fmul FMul, fdiv FDiv, fmin FMin);
    methods!(compare Comparison: eq Eq, ne Ne, slt SLt, sle SLe, ult ULt, ule ULe, feq FEq, flt FLt);

    /// A constant of the same width.
    pub fn with(self, number: impl Like<'b>) -> Self {
        number.like(self)
    }

    /// The bits, if this is a constant.
    pub fn constant(self) -> Option<u64> {
        if let Some((Op::Const(bits), _)) = self.builder.0.borrow().definitions[self.value] {
            Some(bits)
        } else {
            None
        }
    }

    /// The pure instruction that computes this, if one does.
    pub fn definition(self) -> Option<(Op, SmallVec<[Self; 3]>)> {
        let state = self.builder.0.borrow();
        let (op, args) = state.definitions[self.value].as_ref()?;
        Some((*op, args.iter().map(|&arg| self.builder.term(arg)).collect()))
    }

    /// The arguments, if `op` computes this.
    pub fn made_by<const N: usize>(self, op: Op) -> Option<[Self; N]> {
        self.definition().filter(|(own, _)| *own == op)?.1[..].try_into().ok()
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        self.builder.pure(Op::Unary(op), &[self], self.ty)
    }

    pub fn binary(self, op: BinaryOp, other: impl Like<'b>) -> Self {
        self.builder.pure(Op::Binary(op), &[self, other.like(self)], self.ty)
    }

    pub fn compare(self, op: Comparison, other: impl Like<'b>) -> Self {
        self.builder.pure(Op::Compare(op), &[self, other.like(self)], Type::Pred)
    }

    pub fn convert(self, op: Conversion, to: Type) -> Self {
        self.builder.pure(Op::Convert(op), &[self], to)
    }

    /// `if_true` where this predicate holds.
    pub fn select(self, if_true: Self, if_false: impl Like<'b>) -> Self {
        self.builder.pure(Op::Select, &[self, if_true, if_false.like(if_true)], if_true.ty)
    }

    /// This, except `other` where `condition` holds.
    pub fn unless(self, condition: Self, other: impl Like<'b>) -> Self {
        condition.select(other.like(self), self)
    }

    /// Truncates, or extends with the sign if `signed`.
    pub fn resize(self, to: Type, signed: bool) -> Self {
        match (self.ty.bits().cmp(&to.bits()), signed) {
            (std::cmp::Ordering::Equal, _) => self,
            (std::cmp::Ordering::Greater, _) => self.convert(Conversion::Truncate, to),
            (_, true) => self.convert(Conversion::SignExtend, to),
            (_, false) => self.convert(Conversion::ZeroExtend, to),
        }
    }

    /// Truncates, or extends with zeros.
    pub fn to(self, to: Type) -> Self {
        self.resize(to, false)
    }

    /// `length` bits from `start` up, extended to this term's width.
    pub fn field(self, start: u32, length: u32, signed: bool) -> Self {
        let above = self.ty.bits() - start - length;
        match (signed, above) {
            (true, _) => (self << above).sshr(above + start),
            (false, 0) => self >> start,
            (false, _) => (self >> start) & (u64::MAX >> (64 - length)),
        }
    }

    pub fn bit(self, index: u32) -> Self {
        (self & (1u64 << index)).ne(0)
    }

    /// The parts of type `ty`, lowest first.
    pub fn unpack(self, ty: Type) -> Vec<Self> {
        (0..self.ty.bits() / ty.bits()).map(|part| (self >> (part * ty.bits())).to(ty)).collect()
    }

    /// Joins parts, lowest first, into a `ty`. There must be at least one.
    pub fn pack(parts: &[Self], ty: Type) -> Self {
        (1..)
            .zip(&parts[1..])
            .fold(parts[0].to(ty), |whole, (place, part)| whole | part.to(ty) << (place * part.ty.bits()))
    }

    pub fn sign_bit(self) -> Self {
        self.with(1u64 << (self.ty.bits() - 1))
    }

    pub fn leading_zeros(self) -> Self {
        self.unary(UnaryOp::LeadingZeros)
    }

    /// The width, for zero.
    pub fn trailing_zeros(self) -> Self {
        (!self & (self - 1)).unary(UnaryOp::Popcount)
    }

    pub fn fma(self, factor: impl Like<'b>, addend: impl Like<'b>) -> Self {
        self.builder.pure(Op::Fma, &[self, factor.like(self), addend.like(self)], self.ty)
    }

    pub fn fabs(self) -> Self {
        self.unary(UnaryOp::FAbs)
    }

    pub fn fneg(self) -> Self {
        self.unary(UnaryOp::FNeg)
    }

    pub fn fgt(self, other: impl Like<'b>) -> Self {
        other.like(self).flt(self)
    }

    pub fn is_nan(self) -> Self {
        self.compare(Comparison::Unordered, self)
    }
}
