//! Loads and stores whose lanes lie far apart, or wherever they like.

use warploom_ir::{BinaryOp, Comparison, Type};

use super::address::{Regular, Scattered};
use super::{Chunks, Row, Simd, Transfer, for_each_lane, fork};
use crate::llvm::{Reg, Ty};

/// The bytes that every processor can load, and shuffle, as one.
pub const RECORD_BYTES: u32 = 16;

impl Simd {
    fn apart(&mut self, regular: &Regular) -> Scattered {
        let index = self.affine(Type::B32, None, |lane| regular.distances[lane] as u64);
        Scattered { pointer: regular.pointer, index, scale: 1 }
    }

    pub(super) fn load_apart(&mut self, transfer: Transfer, regular: &Regular) -> Vec<Row> {
        if !transfer.is_full() {
            let scattered = self.apart(regular);
            return self.gather(transfer, &scattered);
        }
        self.load_each(transfer, |simd, lane| {
            simd.f.offset(regular.pointer, regular.distances[lane as usize])
        })
    }

    /// Whether each lane reads whole records.
    fn has_records(transfer: Transfer) -> bool {
        transfer.ty.bytes() >= 4 && transfer.bytes().is_multiple_of(RECORD_BYTES)
    }

    /// Loads a record for each lane, and transposes them within each record's width, where shuffles are cheapest.
    fn load_records(&mut self, transfer: Transfer, pointer: impl Fn(&mut Self, u32) -> Reg) -> Vec<Row> {
        let (fields, width) = (RECORD_BYTES / transfer.ty.bytes(), self.layout.width);
        let mut elements = vec![Chunks::new(); transfer.count as usize];
        for first in (0..self.layout.run).step_by(width as usize) {
            let pointers: Vec<Reg> = (first..first + width).map(|lane| pointer(self, lane)).collect();
            let f = &mut self.f;
            for (record, elements) in (0..).zip(elements.chunks_mut(fields as usize)) {
                let side_by_side = |start: u32| {
                    let load = |&pointer: &Reg| {
                        let place = f.offset(pointer, record * i64::from(RECORD_BYTES));
                        f.load(Ty::of(transfer.ty).times(fields), place)
                    };
                    let mut parts: Vec<Reg> =
                        pointers[start as usize..].iter().step_by(fields as usize).map(load).collect();
                    while parts.len() > 1 {
                        let all = Vec::from_iter(0..2 * f.ty(parts[0]).count());
                        parts = parts.chunks(2).map(|pair| f.shuffle(pair, &all)).collect();
                    }
                    parts[0]
                };
                let mut vectors: Vec<Reg> = (0..fields).map(side_by_side).collect();
                // Each round zips the first half of the vectors with the second.
                for _ in 0..fields.ilog2() {
                    let zip = |index: u32| {
                        let pair = [index / 2, (index + fields) / 2].map(|it| vectors[it as usize]);
                        let pick = |at: u32| {
                            at % 2 * width + at / fields * fields + (index % 2 * fields + at % fields) / 2
                        };
                        f.shuffle(&pair, &Vec::from_iter((0..width).map(pick)))
                    };
                    vectors = (0..fields).map(zip).collect();
                }
                elements.iter_mut().zip(vectors).for_each(|(chunks, vector)| chunks.push(vector));
            }
        }
        elements.into_iter().map(|chunks| self.row_of(transfer.ty, chunks)).collect()
    }

    /// A load for each lane, from where `pointer` says.
    fn load_each(&mut self, transfer: Transfer, pointer: impl Fn(&mut Self, u32) -> Reg) -> Vec<Row> {
        if Self::has_records(transfer) {
            return self.load_records(transfer, pointer);
        }
        let (ty, width, run) = (Ty::of(transfer.ty), self.layout.width, self.layout.run);
        let element = |element: u32| {
            let chunk = |first: u32| {
                (0..width).fold(self.f.constant(ty.times(width), 0), |vector, lane| {
                    let start = pointer(self, first + lane);
                    let place = self.f.offset(start, (element * ty.bytes()).into());
                    let scalar = self.f.load(ty, place);
                    self.f.insert(vector, scalar, lane)
                })
            };
            let chunks = (0..run).step_by(width as usize).map(chunk).collect();
            self.row_of(transfer.ty, chunks)
        };
        (0..transfer.count).map(element).collect()
    }

    pub(super) fn store_apart(&mut self, transfer: Transfer, regular: &Regular, values: &[&Row]) {
        let scattered = self.apart(regular);
        self.scatter(transfer, &scattered, values);
    }

    /// The lanes of all chunks share a few multiples of the distance, which can stay in registers.
    fn spaced_pointer(&mut self, (first, distance): (Reg, Reg), lane: u32) -> Reg {
        [lane - lane % 4, lane % 4].into_iter().fold(first, |pointer, lanes| {
            let bytes = self.f.immediate(BinaryOp::Mul, distance, lanes.into());
            self.f.index(pointer, bytes, 1)
        })
    }

    /// Where an index grows more slowly than the thread's, as when an image is enlarged, a chunk reads one vector.
    pub(super) fn gather_huddled(&mut self, transfer: Transfer, scattered: &Scattered) -> Vec<Row> {
        let Scattered { pointer, index, scale } = scattered;
        let width = self.layout.width;
        if !transfer.is_full() || transfer.ty != Type::B32 || *scale != 4 || transfer.count != 1 || width < 8
        {
            return self.gather(transfer, scattered);
        }
        let (huddled, huddles) = self.try_huddled(index);
        let merged = fork(self, huddled, false, |simd, huddled| {
            if !huddled {
                return vec![simd.gather(transfer, scattered)];
            }
            let (f, ty) = (&mut simd.f, Ty::int(32).times(width));
            let chunk = |&(first, distances): &(Reg, Reg)| {
                let (lanes, last) = (
                    f.constants(ty, 0..width.into()),
                    f.shuffle(&[distances], &vec![width - 1; width as usize]),
                );
                let (on, start) = (f.compare(Comparison::SLe, lanes, last), f.index(*pointer, first, 4));
                let loaded = f.load_masked(ty, start, on);
                f.permute(loaded, distances)
            };
            let chunks = huddles.iter().map(chunk).collect();
            vec![vec![simd.row_of(Type::B32, chunks)]]
        });
        merged.concat()
    }

    pub(super) fn gather(&mut self, transfer: Transfer, scattered: &Scattered) -> Vec<Row> {
        let (ty, size) = (Ty::of(transfer.ty), i64::from(transfer.ty.bytes()));
        // Without AVX-512 a load for each lane is faster than the gather instruction.
        let by_lane = transfer.is_full() && (!self.rich_masks || Self::has_records(transfer));
        if by_lane && let Some(spacing) = self.evenly_spaced(transfer.memory, scattered) {
            return self.load_each(transfer, |simd, lane| simd.spaced_pointer(spacing, lane));
        }
        if by_lane && Self::has_records(transfer) {
            let indices = self.vector(&scattered.index);
            return self.load_records(transfer, |simd, lane| {
                let within = simd.f.constant(Ty::int(32), (lane % simd.layout.width).into());
                let index = simd.f.extract(indices[(lane / simd.layout.width) as usize], within);
                simd.f.index(scattered.pointer, index, scattered.scale)
            });
        }
        if by_lane && transfer.hot && scattered.index.ty == Type::B32 {
            let indices = self.vector(&scattered.index);
            return self.load_each(transfer, |simd, lane| {
                let (chunk, lane) = (indices[(lane / simd.layout.width) as usize], lane % simd.layout.width);
                let pairs = simd.f.bitcast(chunk, Ty::int(64).times(simd.layout.width / 2));
                let which = simd.f.constant(Ty::int(32), (lane / 2).into());
                let pair = simd.f.extract(pairs, which);
                let upper = simd.f.immediate(BinaryOp::Shl, pair, if lane % 2 == 0 { 32 } else { 0 });
                let index = simd.f.immediate(BinaryOp::SShr, upper, 32);
                simd.f.index(scattered.pointer, index, scattered.scale)
            });
        }
        if size < 4 && !transfer.is_full() {
            let types = vec![transfer.ty; transfer.count as usize];
            return for_each_lane(self, transfer.on, &[&scattered.index], &types, |simd, index| {
                let pointer = simd.f.index(scattered.pointer, index[0], scattered.scale);
                let element = |element: u32| {
                    let place = simd.f.offset(pointer, i64::from(element) * size);
                    simd.f.load(ty, place)
                };
                (0..transfer.count).map(element).collect()
            });
        }
        let element = |element: u32| {
            let (pointers, on) =
                (self.pointers(scattered, i64::from(element) * size), self.vector(transfer.on));
            let vector = ty.times(self.layout.width);
            let chunks = pointers
                .into_iter()
                .zip(on)
                .map(|(pointers, on)| self.f.load_masked(vector, pointers, on))
                .collect();
            self.row_of(transfer.ty, chunks)
        };
        (0..transfer.count).map(element).collect()
    }

    /// Moves each lane's elements in one access, as a GPU does: programs pass a flag and its value between
    /// blocks in one vector. It stores the `values`, or loads if there are none.
    pub fn move_whole(&mut self, transfer: Transfer, values: &[&Row]) -> Vec<Row> {
        let scattered = self.scattered(transfer.memory, transfer.address);
        let whole = Ty::of(transfer.ty).times(transfer.count);
        let results = vec![transfer.ty; transfer.count as usize - values.len()];
        let inputs = [&[&scattered.index], values].concat();
        for_each_lane(self, transfer.on, &inputs, &results, |simd, scalars| {
            let f = &mut simd.f;
            let pointer = f.index(scattered.pointer, scalars[0], scattered.scale);
            if values.is_empty() {
                let loaded = f.effect(whole, format!("load volatile {whole}, $0, align 1"), &[pointer]);
                let element = |element: u32| {
                    let which = f.constant(Ty::int(32), element.into());
                    f.extract(loaded, which)
                };
                return (0..transfer.count).map(element).collect();
            }
            let nothing = f.constant(whole, 0);
            let vector = (0..).zip(&scalars[1..]).fold(nothing, |vector, (at, &it)| f.insert(vector, it, at));
            f.effect(Ty::VOID, "store volatile $0, $1, align 1", &[vector, pointer]);
            Vec::new()
        })
    }

    pub(super) fn scatter(&mut self, transfer: Transfer, scattered: &Scattered, values: &[&Row]) {
        let size = i64::from(transfer.ty.bytes());
        let at_once = transfer.on.constants().is_some() && scattered.index.constants().is_some();
        if values.len() == 1 && (at_once || self.rich_masks && size >= 4) {
            let (pointers, on) = (self.pointers(scattered, 0), self.vector(transfer.on));
            for ((value, pointers), on) in self.vector(values[0]).into_iter().zip(pointers).zip(on) {
                self.f.store_masked(value, pointers, on);
            }
            return;
        }
        for_each_lane(self, transfer.on, &[&[&scattered.index], values].concat(), &[], |simd, scalars| {
            let pointer = simd.f.index(scattered.pointer, scalars[0], scattered.scale);
            for (element, &scalar) in (0..).zip(&scalars[1..]) {
                let place = simd.f.offset(pointer, element * size);
                simd.f.store(scalar, place);
            }
            Vec::new()
        });
    }
}
