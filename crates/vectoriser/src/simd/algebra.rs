//! Pure operations on rows: the rules that keep a result out of vector registers.

use std::rc::Rc;

use warploom_ir::BinaryOp::{Add, And, Mul, Or, SShr, Shl, Sub, UShr, Xor};
use warploom_ir::Conversion::{SignExtend, Truncate, ZeroExtend};
use warploom_ir::{BinaryOp, Comparison, Op, Type, eval};

use super::address::stride;
use super::{Affine, Indexed, Recipe, Row, Shape, Simd, Term, Tested};
use crate::llvm::{Reg, Ty};

const MOST_TERMS: usize = 3;
const COSTLIEST_TEST: u32 = 24;

/// An affine row as `high | low[lane]`, where `high` has zeros in all the bits that `low` may use.
struct Split {
    high: Reg,
    low: Vec<u64>,
}

impl Simd {
    pub fn apply(&mut self, op: Op, args: &[&Row], to: Type) -> Row {
        match (op, args) {
            (Op::Select, [_, kept, other] | [_, other, kept]) if other.is_undefined() || kept == other => {
                return (*kept).clone();
            }
            (Op::Select, [condition, a, b]) if condition.known().is_some() => {
                return (*if condition.known() == Some(1) { a } else { b }).clone();
            }
            (Op::Directed(op, rounding), _) => return self.directed(op, rounding, args),
            _ => {}
        }
        let defined = |row: &&Row| if row.is_undefined() { self.constant(row.ty, 0) } else { (*row).clone() };
        let args: Vec<Row> = args.iter().map(defined).collect();
        if let Some(constants) = args.iter().map(Row::constants).collect::<Option<Vec<_>>>() {
            let from = args[args.len() - 1].ty;
            let lane =
                |lane| eval::pure(op, from, to, &constants.iter().map(|arg| arg[lane]).collect::<Vec<_>>());
            return self.affine(to, None, |index| lane(index).unwrap_or(0));
        }
        if let Some(row) = self.linear(op, &args, to) {
            return row;
        }
        if args.iter().all(Row::is_uniform) {
            let scalars: Vec<Reg> = args.iter().map(|arg| self.first(arg)).collect();
            let scalar = self.f.compute(op, &scalars, to);
            return self.uniform(to, scalar);
        }
        self.by_parts(op, &args, to)
            .or_else(|| self.stepped(op, &args, to))
            .or_else(|| self.widen(op, &args, to))
            .or_else(|| self.tested(op, &args))
            .unwrap_or_else(|| {
                let chunks = self.chunkwise(op, &args, to);
                self.row_of(to, chunks)
            })
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Row, b: &Row) -> Row {
        self.apply(Op::Binary(op), &[a, b], a.ty)
    }

    pub fn immediate(&mut self, op: BinaryOp, a: &Row, bits: u64) -> Row {
        let b = self.constant(a.ty, bits);
        self.binary(op, a, &b)
    }

    pub fn is_nonzero(&mut self, row: &Row) -> Row {
        let zero = self.constant(row.ty, 0);
        self.apply(Op::Compare(Comparison::Ne), &[row, &zero], Type::Pred)
    }

    pub fn select(&mut self, condition: &Row, a: &Row, b: &Row) -> Row {
        self.apply(Op::Select, &[condition, a, b], a.ty)
    }

    /// Sums, constant multiples and truncations keep a row affine or indexed.
    fn linear(&mut self, op: Op, args: &[Row], ty: Type) -> Option<Row> {
        match (op, args) {
            (Op::Binary(op @ (And | Or)), [a, b] | [b, a])
                if b.known() == Some(if op == And { ty.mask() } else { 0 }) =>
            {
                Some(a.clone())
            }
            (Op::Binary(op @ (And | Or)), [_, b] | [b, _])
                if b.known() == Some(if op == And { 0 } else { ty.mask() }) =>
            {
                Some(b.clone())
            }
            _ if ty == Type::Pred => None,
            (Op::Binary(Add), [a, b]) => self.sum(a, b),
            (Op::Binary(Sub), [a, b]) if as_indexed(a).is_some() => {
                let negated = self.scale(b, u64::MAX)?;
                self.sum(a, &negated)
            }
            (Op::Binary(Mul), [a, b] | [b, a]) if b.known().is_some() => self.scale(a, b.known()?),
            (Op::Binary(Shl), [a, b]) => self.scale(a, 1u64.checked_shl(b.known()?.try_into().ok()?)?),
            (Op::Convert(Truncate), [a]) => {
                let Indexed { start, terms } = as_indexed(a)?;
                let base = start.base.map(|base| self.f.resize(base, ty.bits(), false));
                let mut sum = self.affine(ty, base, |lane| start.offsets[lane]);
                for term in &terms {
                    let index =
                        if ty == Type::B32 { term.index.clone() } else { self.apply(op, &[&term.index], ty) };
                    let scaled = self.immediate(Mul, &index, term.scale);
                    sum = self.binary(Add, &sum, &scaled);
                }
                Some(sum)
            }
            (Op::Select, [condition, a, b]) if condition.is_uniform() => {
                let distances = a.affine()?.distances(ty);
                (b.affine()?.distances(ty) == distances).then(|| {
                    let [condition, a, b] = [condition, a, b].map(|row| self.first(row));
                    let base = self.f.select(condition, a, b);
                    self.affine(ty, Some(base), |lane| distances[lane] as u64)
                })
            }
            _ => None,
        }
    }

    fn indexed(&mut self, start: Row, terms: Vec<Term>) -> Row {
        match start.shape {
            Shape::Affine(affine) if !terms.is_empty() => {
                Row { ty: start.ty, shape: Shape::Indexed(Rc::new(Indexed { start: affine, terms })) }
            }
            _ => start,
        }
    }

    fn sum(&mut self, a: &Row, b: &Row) -> Option<Row> {
        let (ty, a, b) = (a.ty, as_indexed(a)?, as_indexed(b)?);
        let terms = Some([a.terms, b.terms].concat()).filter(|terms| terms.len() <= MOST_TERMS)?;
        let base = a.start.base.into_iter().chain(b.start.base).reduce(|a, b| self.f.binary(Add, a, b));
        let start = self.affine(ty, base, |lane| a.start.offsets[lane].wrapping_add(b.start.offsets[lane]));
        Some(self.indexed(start, terms))
    }

    fn scale(&mut self, row: &Row, factor: u64) -> Option<Row> {
        let Indexed { start, mut terms } = as_indexed(row)?;
        terms.iter_mut().for_each(|term| term.scale = term.scale.wrapping_mul(factor));
        let base = start.base.map(|base| self.f.immediate(Mul, base, factor));
        let start = self.affine(row.ty, base, |lane| start.offsets[lane].wrapping_mul(factor));
        Some(self.indexed(start, terms))
    }

    /// Cuts rows at the highest bit below which all their bases are zero.
    fn split<const N: usize>(&mut self, rows: [&Row; N]) -> Option<[Split; N]> {
        let mut zeros = 63;
        for row in rows {
            zeros = row.affine()?.base.map_or(zeros, |base| zeros.min(self.f.zeros(base)));
        }
        let low = (1u64 << zeros.min(rows[0].ty.bits() - 1)) - 1;
        let splits = rows.iter().map(|row| {
            let Affine { base, offsets } = row.affine()?;
            offsets.iter().all(|offset| offset & !low == offsets[0] & !low).then(|| Split {
                high: self.affine_lane(row.ty, *base, offsets[0] & !low),
                low: offsets.iter().map(|offset| offset & low).collect(),
            })
        });
        splits.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// Where the lanes differ only in bits that are zero in the base, no carry joins the two
    /// parts, and each can go through the operation alone. So `threadIdx.x / 32` is a scalar and
    /// `threadIdx.x % 32` a constant.
    fn by_parts(&mut self, op: Op, args: &[Row], to: Type) -> Option<Row> {
        let ty = args[0].ty;
        match (op, args) {
            _ if ty == Type::Pred => None,
            (Op::Binary(op @ (And | Or | Xor)), [a, b]) => {
                let [a, b] = self.split([a, b])?;
                let high = self.f.binary(op, a.high, b.high);
                Some(self.affine(to, Some(high), |lane| eval::binary(op, ty, a.low[lane], b.low[lane])))
            }
            (Op::Binary(op @ (UShr | SShr)), [a, count]) => {
                let (count, [a]) = (count.known()?, self.split([a])?);
                let high = self.f.immediate(op, a.high, count);
                Some(self.affine(to, Some(high), |lane| eval::binary(UShr, ty, a.low[lane], count)))
            }
            (Op::Convert(op @ (ZeroExtend | SignExtend)), [a]) => {
                let [a] = self.split([a])?;
                let high = self.f.convert(op, a.high, to.bits());
                Some(self.affine(to, Some(high), |lane| a.low[lane]))
            }
            (Op::Compare(op), [a, b]) => {
                let (strict, lax) = orders(op)?;
                let [a, b] = self.split([a, b])?;
                let on_tie = |lane: usize| eval::compare(op, ty, a.low[lane], b.low[lane]);
                (0..a.low.len()).all(|lane| on_tie(lane) == on_tie(0)).then(|| {
                    let holds = self.f.compare(if on_tie(0) { lax } else { strict }, a.high, b.high);
                    self.uniform(to, holds)
                })
            }
            _ => None,
        }
    }

    /// An index that is multiplied by a row's length, as where each thread has a row of a matrix.
    fn stepped(&mut self, op: Op, args: &[Row], ty: Type) -> Option<Row> {
        let parts = |row: &Row| match &row.shape {
            Shape::Stepped(start, step) => Some((Row { ty, shape: Shape::Affine(start.clone()) }, *step)),
            _ => None,
        };
        let (start, step) = match (op, args) {
            _ if ty < Type::B32 => return None,
            (Op::Binary(Add), [a, b] | [b, a]) if b.affine().is_some() => {
                let (start, step) = parts(a)?;
                (self.binary(Add, &start, b), step)
            }
            (Op::Binary(op @ (Mul | Shl)), [a, b]) if b.known().is_some() => {
                let (start, step) = parts(a)?;
                (self.binary(op, &start, b), self.f.immediate(op, step, b.known()?))
            }
            (Op::Binary(Mul), [a, b] | [b, a]) if b.is_uniform() => {
                let stride = stride(&a.affine()?.distances(ty))?;
                let (first, factor) = (self.first(a), self.first(b));
                let start = self.f.binary(Mul, first, factor);
                (self.uniform(ty, start), self.f.immediate(Mul, factor, stride as u64))
            }
            _ => return None,
        };
        Some(Row { ty, shape: Shape::Stepped(start.affine()?.clone(), step) })
    }

    fn widen(&mut self, op: Op, args: &[Row], to: Type) -> Option<Row> {
        let (Op::Convert(conversion @ (ZeroExtend | SignExtend)), [narrow], Type::B64) = (op, args, to)
        else {
            return None;
        };
        let term = match narrow.ty {
            Type::B32 => Term { index: narrow.clone(), signed: conversion == SignExtend, scale: 1 },
            _ => Term { index: self.apply(op, &[narrow], Type::B32), signed: true, scale: 1 },
        };
        let start = self.constant(to, 0);
        Some(self.indexed(start, vec![term]))
    }

    /// Comparing the ends of affine rows tells whether all lanes, or none, will pass.
    fn tested(&mut self, op: Op, args: &[Row]) -> Option<Row> {
        let (all, none, cost) = match (op, args) {
            (Op::Compare(op), [a, b]) => {
                let (all, none) = self.compare_ends(op, a, b)?;
                (all, none, 1)
            }
            (Op::Binary(op @ (And | Or | Xor)), [a, b]) if a.ty == Type::Pred => {
                let (a, b) = (self.tests(a)?, self.tests(b)?);
                let mut either = |pairs: [(Reg, Reg); 2]| {
                    let [first, second] = pairs.map(|(a, b)| self.f.binary(And, a, b));
                    self.f.binary(Or, first, second)
                };
                let (all, none) = match op {
                    Xor => (either([(a.0, b.1), (a.1, b.0)]), either([(a.0, b.0), (a.1, b.1)])),
                    And => (self.f.binary(And, a.0, b.0), self.f.binary(Or, a.1, b.1)),
                    _ => (self.f.binary(Or, a.0, b.0), self.f.binary(And, a.1, b.1)),
                };
                (all, none, a.2 + b.2 + 1)
            }
            _ => return None,
        };
        let tested = Tested { all, none, exact: Recipe::Apply(op, args.to_vec()), cost };
        (cost <= COSTLIEST_TEST).then(|| Row { ty: Type::Pred, shape: Shape::Tested(Rc::new(tested)) })
    }

    /// Scalars that say "all lanes" and "no lane" without a look at any vector, and the row's cost.
    pub(super) fn tests(&mut self, row: &Row) -> Option<(Reg, Reg, u32)> {
        match &row.shape {
            Shape::Tested(tested) => Some((tested.all, tested.none, tested.cost)),
            Shape::Affine(affine) if affine.is_uniform() => {
                let holds = self.first(row);
                Some((holds, self.f.not(holds), 0))
            }
            Shape::Affine(_) => {
                let never = self.f.constant(Ty::int(1), 0);
                Some((never, never, 0))
            }
            _ => None,
        }
    }

    fn compare_ends(&mut self, op: Comparison, a: &Row, b: &Row) -> Option<(Reg, Reg)> {
        let equality = matches!(op, Comparison::Eq | Comparison::Ne);
        let (strict, lax) = orders(if equality { Comparison::SLt } else { op })?;
        let ((a_least, a_most), (b_least, b_most)) = (self.ends(a)?, self.ends(b)?);
        let (a_unbroken, b_unbroken) =
            (self.unbroken(lax, a_least, a_most), self.unbroken(lax, b_least, b_most));
        let f = &mut self.f;
        let (all, none) = if equality {
            let (below, above) = (f.compare(strict, a_most, b_least), f.compare(strict, b_most, a_least));
            let (never, apart) = (f.constant(Ty::int(1), 0), f.binary(Or, below, above));
            if op == Comparison::Eq { (never, apart) } else { (apart, never) }
        } else {
            (
                f.compare(op, a_most, b_least),
                f.compare(if op == strict { lax } else { strict }, b_most, a_least),
            )
        };
        let unbroken = f.binary(And, a_unbroken, b_unbroken);
        Some((f.binary(And, all, unbroken), f.binary(And, none, unbroken)))
    }

    /// The lowest and highest lanes, provided that the row does not wrap between them.
    fn ends(&mut self, row: &Row) -> Option<(Reg, Reg)> {
        let affine = row.affine()?;
        let distances = affine.distances(row.ty);
        let [least, most] = [distances.iter().min()?, distances.iter().max()?].map(|&distance| {
            self.affine_lane(row.ty, affine.base, affine.offsets[0].wrapping_add(distance as u64))
        });
        Some((least, most))
    }

    fn unbroken(&mut self, at_most: Comparison, least: Reg, most: Reg) -> Reg {
        if least == most { self.f.constant(Ty::int(1), 1) } else { self.f.compare(at_most, least, most) }
    }
}

/// An affine row is an indexed one with no terms.
pub(super) fn as_indexed(row: &Row) -> Option<Indexed> {
    match &row.shape {
        Shape::Affine(affine) => Some(Indexed { start: affine.clone(), terms: Vec::new() }),
        Shape::Indexed(indexed) => Some(Indexed::clone(indexed)),
        _ => None,
    }
}

/// "Less" and "at most" in the order that an integer comparison uses.
fn orders(op: Comparison) -> Option<(Comparison, Comparison)> {
    match op {
        Comparison::SLt | Comparison::SLe => Some((Comparison::SLt, Comparison::SLe)),
        Comparison::ULt | Comparison::ULe => Some((Comparison::ULt, Comparison::ULe)),
        _ => None,
    }
}
