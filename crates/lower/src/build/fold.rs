//! What a pure instruction simplifies to. With these rules one general expansion serves both for
//! constant operands, which are the common case, and for variable ones.

use smallvec::SmallVec;
use warploom_ir::BinaryOp::{self, Add, And, Mul, Or, SShr, Shl, Sub, UMin, UShr, Xor};
use warploom_ir::Conversion::{self, SignExtend, Truncate, ZeroExtend};
use warploom_ir::{Comparison, Op, Special, Type, UnaryOp, WARP_SIZE, eval};

use super::Term;
use crate::passes::is_single_arithmetic;

pub fn fold<'b>(op: Op, args: &[Term<'b>], ty: Type) -> Option<Term<'b>> {
    let last = args.last()?;
    if let Some(constants) = args.iter().map(|arg| arg.constant()).collect::<Option<SmallVec<[u64; 3]>>>() {
        let bits = eval::pure(op, last.ty, ty, &constants)?;
        let canonical = || eval::unary(UnaryOp::CanonicalNan, ty, bits);
        return Some(
            last.builder.constant(ty, if is_single_arithmetic(op, ty) { canonical() } else { bits }),
        );
    }
    match (op, args) {
        (Op::Binary(op), &[a, b]) => binary(op, a, b),
        (Op::Compare(op), &[a, b]) => compare(op, a, b.constant()?),
        (Op::Select, &[condition, a, b]) => select(condition, a, b),
        (Op::Convert(op), &[a]) => convert(op, a, ty),
        _ => None,
    }
}

fn binary<'b>(op: BinaryOp, a: Term<'b>, b: Term<'b>) -> Option<Term<'b>> {
    if a.constant().is_some() && matches!(op, Add | Mul | And | Or | Xor) {
        return Some(b.binary(op, a));
    }
    let Some(k) = b.constant() else { return if op == Sub { cancel(a, b) } else { None } };
    let width = u64::from(a.ty.bits());
    match (op, k) {
        (Add | Sub | Or | Xor | Shl | UShr | SShr, 0) | (Mul, 1) => Some(a),
        (Mul | And, 0) => Some(b),
        (Or, _) if k == a.ty.mask() => Some(b),
        (And, _) if ceiling(a) & !k == 0 => Some(a),
        (UMin, _) if ceiling(a) <= k => Some(a),
        (Shl | UShr, _) if k >= width => Some(a.with(0)),
        (UShr, _) if 2 * k == width => halves(a).map(|[_, high]| high.to(a.ty)),
        (Xor, _) => a.made_by(Op::Binary(Xor)).filter(|[_, j]| j.value == b.value).map(|[x, _]| x),
        _ => None,
    }
}

/// `x + window + offset - window`: an address that was made generic, and then taken back.
fn cancel<'b>(a: Term<'b>, b: Term<'b>) -> Option<Term<'b>> {
    let without =
        |sum: Term<'b>| sum.made_by(Op::Binary(Add)).filter(|[_, y]| y.value == b.value).map(|[x, _]| x);
    without(a).or_else(|| a.made_by(Op::Binary(Add)).and_then(|[x, offset]| Some(without(x)? + offset)))
}

/// The bits that `a` may have set, by a look at its definition alone.
fn ceiling(a: Term) -> u64 {
    let known = a.definition().and_then(|(op, args)| match op {
        Op::Special(Special::LaneId) => Some(u64::from(WARP_SIZE - 1)),
        Op::Convert(ZeroExtend) => Some(args[0].ty.mask()),
        Op::Binary(And) => args[1].constant(),
        Op::Binary(UShr) => args[1].constant().map(|count| a.ty.mask() >> count),
        _ => None,
    });
    known.unwrap_or(a.ty.mask())
}

/// The low and the high half, if `a` was packed from them.
fn halves(a: Term) -> Option<[Term; 2]> {
    let [low, shifted] = a.made_by(Op::Binary(Or))?;
    let [high, count] = shifted.made_by(Op::Binary(Shl))?;
    let ([low], [high]) = (low.made_by(Op::Convert(ZeroExtend))?, high.made_by(Op::Convert(ZeroExtend))?);
    let half = a.ty.bits() / 2;
    (count.constant()? == half.into() && low.ty.bits() == half && high.ty.bits() == half)
        .then_some([low, high])
}

fn compare(op: Comparison, a: Term, k: u64) -> Option<Term> {
    if op == Comparison::ULe && ceiling(a) <= k {
        return Some(a.builder.truth(true));
    }
    // A predicate that was turned into a number, and is now tested.
    let [condition, x, y] = a.made_by(Op::Select)?;
    let [if_true, if_false] = [x.constant()?, y.constant()?].map(|bits| eval::compare(op, a.ty, bits, k));
    Some(if if_true == if_false { a.builder.truth(if_true) } else { condition ^ a.builder.truth(if_false) })
}

fn select<'b>(condition: Term<'b>, a: Term<'b>, b: Term<'b>) -> Option<Term<'b>> {
    match condition.constant() {
        Some(holds) => Some(if holds == 1 { a } else { b }),
        None if a.value == b.value => Some(a),
        None => condition.negated().map(|opposite| opposite.select(b, a)),
    }
}

fn convert(op: Conversion, a: Term, to: Type) -> Option<Term> {
    match (op, a.definition()?) {
        (Truncate, (Op::Convert(inner @ (ZeroExtend | SignExtend | Truncate)), args)) => {
            Some(args[0].resize(to, inner == SignExtend))
        }
        (Truncate, _) => halves(a).filter(|[low, _]| low.ty >= to).map(|[low, _]| low.to(to)),
        (ZeroExtend | SignExtend, (Op::Convert(ZeroExtend), args)) => Some(args[0].to(to)),
        (SignExtend, (Op::Convert(SignExtend), args)) => Some(args[0].resize(to, true)),
        _ => None,
    }
}

impl Term<'_> {
    /// The predicate that this one is the negation of.
    pub fn negated(self) -> Option<Self> {
        self.made_by(Op::Binary(Xor))
            .filter(|[_, all]| all.constant() == Some(1))
            .map(|[opposite, _]| opposite)
    }
}
