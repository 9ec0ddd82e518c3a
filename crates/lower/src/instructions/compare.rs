//! Comparisons and selections.

use warploom_ir::{Comparison, Type};
use warploom_ptx as ptx;

use super::float::elements;
use super::formats::{Format, Round};
use super::integer::operation;
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Translator, width};

/// The comparison that the instruction names, of floats or of integers.
pub(super) fn compare<'b>(
    i: &Instruction,
    a: Term<'b>,
    b: Term<'b>,
    float: bool,
    signed: bool,
) -> Result<Term<'b>> {
    use Comparison::*;
    let [less, at_most] = if float {
        [FLt, FLe]
    } else if signed {
        [SLt, SLe]
    } else {
        [ULt, ULe]
    };
    let meaning = |modifier: &&str| match (*modifier, float) {
        ("eq", _) => Some(a.compare(if float { FEq } else { Eq }, b)),
        ("ne", _) => Some(a.compare(if float { FNe } else { Ne }, b)),
        ("lt", _) => Some(a.compare(less, b)),
        ("le", _) => Some(a.compare(at_most, b)),
        ("gt", _) => Some(b.compare(less, a)),
        ("ge", _) => Some(b.compare(at_most, a)),
        ("lo", false) => Some(a.ult(b)),
        ("ls", false) => Some(a.ule(b)),
        ("hi", false) => Some(b.ult(a)),
        ("hs", false) => Some(b.ule(a)),
        ("equ", true) => Some(a.compare(FEqU, b)),
        ("neu", true) => Some(a.compare(FNeU, b)),
        ("ltu", true) => Some(a.compare(FLtU, b)),
        ("leu", true) => Some(a.compare(FLeU, b)),
        ("gtu", true) => Some(b.compare(FLtU, a)),
        ("geu", true) => Some(b.compare(FLeU, a)),
        ("num", true) => Some(a.compare(Ordered, b)),
        ("nan", true) => Some(a.compare(Unordered, b)),
        _ => None,
    };
    i.modifiers
        .iter()
        .find_map(meaning)
        .map_or_else(|| invalid("expected a comparison that suits the type"), Ok)
}

/// The two outcomes of `setp`, each joined with `c` if there is one: those for the two elements of
/// a packed type, or else the comparison and its opposite.
fn outcomes<'b>(t: &mut Translator<'b>, i: &Instruction, ty: ptx::Type) -> Result<[Term<'b>; 2]> {
    let join = i.modifiers.iter().find_map(|modifier| operation(modifier, false));
    let ([a, b], joined) = match join {
        Some(op) => t.mixed_sources(i, [ty, ty, ptx::Type::Pred]).map(|[a, b, c]| ([a, b], Some((op, c))))?,
        None => (t.sources(i, ty)?, None),
    };
    let format = Format::of(ty);
    let [a, b] = [a, b].map(|source| format.map_or(vec![source], |format| elements(i, format, source)));
    let element = |index: usize| compare(i, a[index], b[index], format.is_some(), i.signed());
    let outcomes = [element(0)?, if a.len() == 2 { element(1)? } else { !element(0)? }];
    Ok(outcomes.map(|outcome| joined.map_or(outcome, |(op, c)| outcome.binary(op, c))))
}

pub fn to_predicate(t: &mut Translator, i: &Instruction) -> Result {
    let [first, second] = outcomes(t, i, i.ty()?)?;
    t.write_pair(i.operand(0)?, first, second)
}

/// True is 1 in a float, and all ones in an integer.
pub fn to_number<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [to, from] = i.types()?;
    let packed = matches!(from, ptx::Type::F16x2 | ptx::Type::BF16x2);
    let truth = match Format::of(to) {
        Some(format) => format.round(t.b.word(1f32.to_bits()), Round::Nearest),
        None => t.b.constant(if packed { Type::B16 } else { width(to) }, u64::MAX),
    };
    let numbers = outcomes(t, i, from)?.map(|outcome| outcome.select(truth, 0));
    Ok(Term::pack(&numbers[..=packed.into()], width(to)))
}

pub fn select<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, b, c] = t.mixed_sources(i, [i.ty()?, i.ty()?, ptx::Type::Pred])?;
    Ok(c.select(a, b))
}

pub fn select_by_sign<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [ty, tested] = i.types()?;
    let [a, b, c] = t.mixed_sources(i, [ty, ty, tested])?;
    let not_negative = match Format::of(tested) {
        Some(format) => c.with(0).compare(Comparison::FLe, elements(i, format, c)[0]),
        None => c.with(0).sle(c),
    };
    Ok(not_negative.select(a, b))
}
