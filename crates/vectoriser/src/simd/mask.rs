//! Which lanes are on, and questions about a predicate across the whole group.

use std::rc::Rc;

use warploom_ir::BinaryOp::{And, Or, Shl, UShr};
use warploom_ir::{Comparison, Type};

use super::{Chunks, Lanes, Recipe, Row, Shape, Simd, Tested, fork};
use crate::llvm::{Reg, Ty};

/// The lanes that are on. Code under a mask runs only if at least one is, so a scalar load that all
/// rows share is safe there.
#[derive(Clone)]
pub struct Mask(pub Lanes);

impl Mask {
    pub fn is_full(&self) -> bool {
        self.0.iter().all(|row| row.known() == Some(1))
    }
}

impl Simd {
    pub fn full_mask(&mut self) -> Mask {
        let row = self.constant(Type::Pred, 1);
        Mask(self.repeated(row))
    }

    /// The lanes of `mask` where `condition` holds.
    pub fn restrict(&mut self, mask: &Mask, condition: &Lanes) -> Mask {
        let restrict = |(on, condition): (&Row, &Row)| {
            let on = self.binary(And, on, condition);
            if on.affine().is_some() {
                return on;
            }
            let stored: Chunks = self.vector(&on).into_iter().map(|chunk| self.f.store_form(chunk)).collect();
            let chunks = stored.into_iter().map(|chunk| self.f.use_form(chunk)).collect();
            self.row_of(Type::Pred, chunks)
        };
        Mask(mask.0.iter().zip(condition).map(restrict).collect())
    }

    pub fn not(&mut self, condition: &Lanes) -> Lanes {
        condition.iter().map(|row| self.immediate(warploom_ir::BinaryOp::Xor, row, 1)).collect()
    }

    /// A cheap test that `condition` is `truth` in every lane. It may fail although that is so.
    pub fn surely(&mut self, condition: &[Row], truth: bool) -> Reg {
        let (mut sure, mut chunks) = (self.f.constant(Ty::int(1), 1), Chunks::new());
        for row in condition {
            match self.tests(row) {
                Some((all, none, _)) => sure = self.f.binary(And, sure, if truth { all } else { none }),
                None => chunks.extend(self.vector(row)),
            }
        }
        if let Some(joined) =
            chunks.into_iter().reduce(|a, b| self.f.binary(if truth { And } else { Or }, a, b))
        {
            let bits = self.f.lane_bits(joined);
            let agree = self.f.test(Comparison::Eq, bits, if truth { u64::MAX } else { 0 });
            sure = self.f.binary(And, sure, agree);
        }
        sure
    }

    /// Whether `condition` holds in any lane.
    pub fn any(&mut self, condition: &[Row]) -> Reg {
        let exact: Lanes = condition.iter().map(|row| self.compact(row)).collect();
        let none = self.surely(&exact, false);
        self.f.not(none)
    }

    /// The same predicate, with tests that are exact and cheap to keep.
    pub fn compact(&mut self, row: &Row) -> Row {
        if !matches!(row.shape, Shape::Tested(_)) {
            return row.clone();
        }
        let bits = self.bits(row);
        self.row_of_bits(bits)
    }

    pub(super) fn row_of_bits(&mut self, bits: Reg) -> Row {
        if let Some(bits) = self.f.known(bits) {
            return self.affine(Type::Pred, None, |lane| bits >> lane & 1);
        }
        let all = self.f.test(Comparison::Eq, bits, u64::MAX >> (64 - self.layout.run));
        let none = self.f.test(Comparison::Eq, bits, 0);
        Row {
            ty: Type::Pred,
            shape: Shape::Tested(Rc::new(Tested { all, none, exact: Recipe::Bits(bits), cost: 1 })),
        }
    }

    /// A 64-bit integer with a bit for each lane of a predicate.
    pub fn bits(&mut self, row: &Row) -> Reg {
        let [none, all] =
            [0, u64::MAX >> (64 - self.layout.run)].map(|bits| self.f.constant(Ty::int(64), bits));
        match &row.shape {
            Shape::Tested(tested) => {
                if let Recipe::Bits(bits) = tested.exact {
                    return bits;
                }
                let agree = self.f.binary(Or, tested.all, tested.none);
                let merged = fork(self, agree, true, |simd, agree| {
                    let bits =
                        if agree { simd.f.select(tested.all, all, none) } else { simd.vector_bits(row) };
                    vec![vec![simd.uniform(Type::B64, bits)]]
                });
                self.first(&merged[0][0])
            }
            _ if row.is_uniform() => {
                let holds = self.first(row);
                self.f.select(holds, all, none)
            }
            _ => self.vector_bits(row),
        }
    }

    fn vector_bits(&mut self, row: &Row) -> Reg {
        let mut all = self.f.constant(Ty::int(64), 0);
        for (index, chunk) in (0..).zip(self.vector(row)) {
            let bits = match self.f.elements(chunk) {
                Some(lanes) => {
                    self.f.constant(Ty::int(64), lanes.iter().rev().fold(0, |bits, lane| bits << 1 | lane))
                }
                None => {
                    let bits = self.f.lane_bits(chunk);
                    self.f.resize(bits, 64, false)
                }
            };
            let placed = self.f.immediate(Shl, bits, index * u64::from(self.layout.width));
            all = self.f.binary(Or, all, placed);
        }
        all
    }

    pub(super) fn expand_bits(&mut self, bits: Reg) -> Chunks {
        let width = self.layout.width;
        let own = self.f.constants(Ty::int(32).times(width), (0..width).map(|lane| 1 << lane));
        let chunk = |chunk: u32| {
            let shifted = self.f.immediate(UShr, bits, (chunk * width).into());
            let word = self.f.resize(shifted, 32, false);
            let everywhere = self.f.splat(word, width);
            let picked = self.f.binary(And, everywhere, own);
            self.f.compare(Comparison::Eq, picked, own)
        };
        (0..self.layout.run / width).map(chunk).collect()
    }
}
