//! Turns a row of addresses into one pointer and what each lane adds to it.

use warploom_ir::BinaryOp::{Add, And, Mul, Sub, UMin};
use warploom_ir::{Comparison, Conversion, Op, Type};

use super::algebra::as_indexed;
use super::{Affine, Chunks, Indexed, Row, Shape, Simd, Term};
use crate::llvm::{Reg, Ty};

/// No access whose lanes lie further apart than this is taken to be inside one allocation.
const FARTHEST: i64 = 1 << 28;

/// A state space, as generated code reaches it.
#[derive(Clone, Copy)]
pub struct Memory {
    /// Where its address 0 is. A 32-bit address counts from here with its sign.
    pub origin: Reg,
    /// Whether a 32-bit index can wrap without leaving its allocation.
    pub huge: bool,
    /// Whether no other block can reach it.
    pub private: bool,
    /// Whether, besides, whole vectors around all lanes are mapped, so that blends can stand in for masks.
    pub roomy: bool,
}

/// Lane `i` is at `pointer + distances[i]`.
pub(super) struct Regular {
    pub pointer: Reg,
    pub distances: Vec<i64>,
}

/// Lane `i` is at `pointer + index[i] * scale`, with the index read as signed.
pub(super) struct Scattered {
    pub pointer: Reg,
    pub index: Row,
    pub scale: u64,
}

impl Simd {
    /// The addresses as constant distances from one pointer, which is right in the lanes that are `on`.
    ///
    /// A widened index is contiguous only if it does not wrap inside the row. If it did, lanes on
    /// the two sides would lie 4 GiB or more apart, which no valid access to a smaller allocation
    /// does. So it is enough to widen the index of one lane that is on.
    pub(super) fn regular(&mut self, memory: Memory, address: &Row, on: &Row) -> Option<Regular> {
        let Indexed { start, terms } = as_indexed(address)?;
        let mut distances = start.distances(address.ty);
        let mut strides = Vec::new();
        for Term { index, scale, .. } in &terms {
            let own = index.affine().filter(|_| !memory.huge)?.distances(index.ty);
            distances
                .iter_mut()
                .zip(&own)
                .for_each(|(sum, own)| *sum = sum.wrapping_add(own.wrapping_mul(*scale as i64)));
            strides.push(stride(&own).or((on.known() == Some(1)).then_some(0))?);
        }
        if distances.iter().any(|distance| distance.unsigned_abs() > FARTHEST as u64) {
            return None;
        }
        let mut pointer = self.pointer(memory, address.ty, &start);
        for (term, stride) in terms.iter().zip(strides) {
            let lane = self.first_on(on);
            let skipped = self.f.immediate(Mul, lane, stride as u64);
            let (first, narrow) = (self.first(&term.index), self.f.resize(skipped, 32, false));
            let there = self.f.binary(Add, first, narrow);
            let wide = self.f.resize(there, 64, term.signed);
            let index = self.f.binary(Sub, wide, skipped);
            let bytes = self.f.immediate(Mul, index, term.scale);
            pointer = self.f.index(pointer, bytes, 1);
        }
        Some(Regular { pointer, distances })
    }

    /// Whether all lanes of all rows are known to lie within `bytes` of each other.
    pub fn lie_within(&self, addresses: &[Row], bytes: u64) -> bool {
        let Some(first) = addresses[0].affine() else { return false };
        let is_near = |row: &Row| {
            let distance = |offset: &u64| row.ty.signed(offset.wrapping_sub(first.offsets[0])).unsigned_abs();
            row.affine().is_some_and(|it| {
                it.base == first.base && it.offsets.iter().all(|it| distance(it) <= bytes / 2)
            })
        };
        addresses.iter().all(is_near)
    }

    fn first_on(&mut self, on: &Row) -> Reg {
        if on.is_uniform() {
            return self.f.constant(Ty::int(64), 0);
        }
        let bits = self.bits(on);
        self.f.trailing_zeros(bits)
    }

    /// Where the first lane points. Its constant stays apart, so that neighbours share a register.
    fn pointer(&mut self, memory: Memory, ty: Type, address: &Affine) -> Reg {
        let offset = ty.signed(address.offsets[0]);
        let (base, offset) = match address.base {
            Some(_) if offset.unsigned_abs() > FARTHEST as u64 => {
                (Some(self.affine_lane(ty, address.base, offset as u64)), 0)
            }
            base => (base, offset),
        };
        let base = base.map_or(memory.origin, |base| {
            let wide = self.f.resize(base, 64, true);
            self.f.index(memory.origin, wide, 1)
        });
        self.f.offset(base, offset)
    }

    pub(super) fn scattered(&mut self, memory: Memory, address: &Row) -> Scattered {
        if let Shape::Indexed(indexed) = &address.shape
            && let ([term], true) = (&indexed.terms[..], indexed.start.is_uniform())
            && (1..1 << 31).contains(&term.scale)
        {
            let pointer = self.pointer(memory, address.ty, &indexed.start);
            if term.signed {
                return Scattered { pointer, index: term.index.clone(), scale: term.scale };
            }
            // Gathers take signed indices, so an unsigned one counts from the middle of its range.
            let pointer = self.f.offset(pointer, (term.scale << 31) as i64);
            return Scattered {
                pointer,
                index: self.immediate(Add, &term.index, 1 << 31),
                scale: term.scale,
            };
        }
        if let Some(affine) = address.affine()
            && let distances = affine.distances(address.ty)
            && distances.iter().all(|distance| distance.unsigned_abs() <= FARTHEST as u64)
        {
            let index = self.affine(Type::B32, None, |lane| distances[lane] as u64);
            return Scattered { pointer: self.pointer(memory, address.ty, affine), index, scale: 1 };
        }
        Scattered { pointer: memory.origin, index: address.clone(), scale: 1 }
    }

    /// The first lane's pointer and the bytes from each lane to the next, if the index is stepped.
    /// All lanes must be on, for the reason given at [`Simd::regular`].
    pub(super) fn evenly_spaced(&mut self, memory: Memory, scattered: &Scattered) -> Option<(Reg, Reg)> {
        let Scattered { pointer, index, scale } = scattered;
        let Shape::Stepped(start, step) = &index.shape else { return None };
        let exact = index.ty == Type::B64 || memory.private || !memory.huge && *scale > 1;
        (exact && start.is_uniform()).then(|| {
            let first = self.first(index);
            let [first, step] = [first, *step].map(|scalar| self.f.resize(scalar, 64, true));
            (self.f.index(*pointer, first, *scale), self.f.immediate(Mul, step, *scale))
        })
    }

    /// A run-time test that lanes of `bytes` each lie side by side, and where they then do.
    pub(super) fn try_contiguous(&mut self, scattered: &Scattered, bytes: u32) -> Option<(Reg, Regular)> {
        let Scattered { pointer, index, scale } = scattered;
        if index.ty != Type::B32
            || !matches!(index.shape, Shape::Vector(_) | Shape::Affine(Affine { base: Some(_), .. }))
            || u64::from(bytes) % scale != 0
        {
            return None;
        }
        let (step, first) = (u64::from(bytes) / scale, self.first(index));
        let expected = self.affine(Type::B32, Some(first), |lane| lane as u64 * step);
        let matches = self.chunkwise(Op::Compare(Comparison::Eq), &[index.clone(), expected], Type::Pred);
        let matches = self.row_of(Type::Pred, matches);
        let in_line = self.surely(&[matches], true);
        let unwrapped =
            self.f.test(Comparison::SLt, first, i32::MAX as u64 - step * u64::from(self.layout.run));
        let wide = self.f.resize(first, 64, true);
        let distances = (0..self.layout.run).map(|lane| i64::from(lane * bytes)).collect();
        Some((
            self.f.binary(And, in_line, unwrapped),
            Regular { pointer: self.f.index(*pointer, wide, *scale), distances },
        ))
    }

    /// A run-time test that each chunk's indices lie between those of its ends, and those less than a chunk apart.
    /// Gives each chunk's first index, and its lanes' distances from that.
    pub(super) fn try_huddled(&mut self, index: &Row) -> (Reg, Vec<(Reg, Reg)>) {
        let width = self.layout.width;
        let [first_lane, limit] = [0, width - 1].map(|it| self.f.constant(Ty::int(32), it.into()));
        let limit = self.f.splat(limit, width);
        let (mut huddles, mut near) = (Vec::new(), Chunks::new());
        for chunk in self.vector(index) {
            let [firsts, lasts] =
                [0, width - 1].map(|lane| self.f.shuffle(&[chunk], &vec![lane; width as usize]));
            let (distances, span) = (self.f.binary(Sub, chunk, firsts), self.f.binary(Sub, lasts, firsts));
            let allowed = self.f.binary(UMin, span, limit);
            let (is_near, is_after) = (
                self.f.compare(Comparison::ULe, distances, allowed),
                self.f.compare(Comparison::SLe, firsts, lasts),
            );
            near.push(self.f.binary(And, is_near, is_after));
            huddles.push((self.f.extract(chunk, first_lane), distances));
        }
        let near = self.row_of(Type::Pred, near);
        (self.surely(&[near], true), huddles)
    }

    pub(super) fn pointers(&mut self, scattered: &Scattered, offset: i64) -> Chunks {
        let start = self.f.offset(scattered.pointer, offset);
        self.vector(&scattered.index)
            .into_iter()
            .map(|index| self.f.index(start, index, scattered.scale))
            .collect()
    }

    /// Whether a lane that is `on` has an address that is no multiple of `bytes`. Usually this is
    /// known to be false, and otherwise it is usually one scalar test.
    pub fn misaligned(&mut self, address: &Row, bytes: u32, on: &Row) -> Reg {
        let low = u64::from(bytes - 1);
        let address = match as_indexed(address) {
            Some(Indexed { start, terms }) if terms.iter().all(|term| term.scale & low == 0) => {
                self.affine(address.ty, start.base, |lane| start.offsets[lane] & low)
            }
            _ => address.clone(),
        };
        let byte = self.apply(Op::Convert(Conversion::Truncate), &[&address], Type::B8);
        let rest = self.immediate(And, &byte, low);
        let wrong = self.is_nonzero(&rest);
        let wrong = self.binary(And, &wrong, on);
        self.any(&[wrong])
    }
}

/// The distance between neighbours, if it is always the same.
pub(super) fn stride(distances: &[i64]) -> Option<i64> {
    let stride = distances[1].wrapping_sub(distances[0]);
    distances.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]) == stride).then_some(stride)
}
