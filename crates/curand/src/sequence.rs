//! The order in which numbers reach an output. It is NVIDIA's, and so follows from how a GPU's threads share the work.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

use crate::api::*;
use crate::distributions::{Distribution, Point};
use crate::sobol::Dimension;
use crate::sources::{Linear, Mrg32k3a, Philox, Xorwow};

/// About so many values make a task.
const PIECE: usize = 1 << 14;
/// So many subsequences do.
const LANES_IN_TASK: usize = 256;
const PHILOX_LANES: usize = 65_536;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Xorwow,
    Mrg32k3a,
    Philox,
    Sobol { bits: u32, is_scrambled: bool },
}

/// All that decides which numbers come.
#[derive(Clone, Copy, PartialEq)]
pub struct Start {
    pub kind: Kind,
    pub seed: u64,
    pub offset: u64,
    pub is_legacy: bool,
    pub dimensions: usize,
}

/// The numbers that have not been taken yet. It moves on when work runs, so each launch of a graph gets new ones.
pub struct Sequence {
    start: Start,
    position: u64,
    xorwow: Lanes<Xorwow>,
    mrg32k3a: Lanes<Mrg32k3a>,
    philox: Lanes<PhiloxLane>,
}

impl Start {
    /// How many subsequences take turns.
    fn lanes(self) -> usize {
        match (self.kind, self.is_legacy) {
            (Kind::Mrg32k3a, false) => 81_920,
            (Kind::Philox, _) => PHILOX_LANES,
            _ => 4096,
        }
    }

    /// How many values come together, so that a length must be a multiple.
    pub fn multiple<D: Distribution>(self) -> usize {
        match self.kind {
            Kind::Xorwow | Kind::Mrg32k3a => D::GROUP,
            Kind::Philox => 1,
            Kind::Sobol { .. } => self.dimensions,
        }
    }
}

impl Sequence {
    pub fn new(start: Start) -> Self {
        Self {
            start,
            position: start.offset,
            xorwow: Lanes(Vec::new()),
            mrg32k3a: Lanes(Vec::new()),
            philox: Lanes(Vec::new()),
        }
    }

    pub fn fill<D: Distribution>(&mut self, threads: Threads, distribution: &D, output: Matrix<D::Value>) {
        let (start, position) = (self.start, self.position);
        match start.kind {
            Kind::Xorwow => self.xorwow.fill(threads, start, position, distribution, output),
            Kind::Mrg32k3a => self.mrg32k3a.fill(threads, start, position, distribution, output),
            Kind::Philox => self.philox.fill(threads, start, position, distribution, output),
            Kind::Sobol { bits, is_scrambled } => {
                let count = output.rows() / start.dimensions;
                threads.share_range(output.rows(), PIECE, &|mut range| {
                    while !range.is_empty() {
                        let (dimension, index) = (range.start / count, range.start % count);
                        let (dimension, length) =
                            (Dimension::new(dimension, is_scrambled), range.len().min(count - index));
                        let points = dimension.points(position.wrapping_add(index as u64), bits);
                        for (value, point) in values(output)[range.start..][..length].iter().zip(points) {
                            value.set(distribution.at(if bits == 32 {
                                Point::Short((point >> 32) as u32)
                            } else {
                                Point::Long(point)
                            }));
                        }
                        range.start += length;
                    }
                });
            }
        }
        self.position = position.wrapping_add((output.rows() / start.multiple::<D>()) as u64);
    }
}

fn values<T: Element>(output: Matrix<'_, T>) -> &[Cell<T>] {
    output.dense_column(0).expect("its step is one")
}

/// A subsequence, as one of a GPU's threads has it.
trait Lane: Copy + Send {
    /// All of them, once `rounds` times each has had its turn, and the first `more` another.
    fn all(start: Start, rounds: u64, more: usize) -> Vec<Self>;
    /// How many values a turn gives.
    fn turn_size<D: Distribution>() -> usize;
    fn turn<D: Distribution>(&mut self, distribution: &D) -> [D::Value; 4];
}

impl<S: Linear> Lane for S {
    fn all(start: Start, rounds: u64, more: usize) -> Vec<Self> {
        let mut all = S::subsequences(start.seed, start.lanes(), rounds);
        all[..more].iter_mut().for_each(|source| _ = source.word());
        all
    }

    fn turn_size<D: Distribution>() -> usize {
        D::GROUP
    }

    #[inline]
    fn turn<D: Distribution>(&mut self, distribution: &D) -> [D::Value; 4] {
        let [a, b] = distribution.draw(self);
        [a, b, a, b]
    }
}

#[derive(Clone, Copy)]
struct PhiloxLane {
    seed: u64,
    subsequence: u64,
    block: u64,
}

impl Lane for PhiloxLane {
    fn all(Start { seed, .. }: Start, rounds: u64, more: usize) -> Vec<Self> {
        let lane =
            |subsequence| Self { seed, subsequence, block: rounds + u64::from(subsequence < more as u64) };
        (0..PHILOX_LANES as u64).map(lane).collect()
    }

    fn turn_size<D: Distribution>() -> usize {
        4
    }

    #[inline]
    fn turn<D: Distribution>(&mut self, distribution: &D) -> [D::Value; 4] {
        let mut values = [D::Value::default(); 4];
        for of_block in values.chunks_exact_mut(16 / size_of::<D::Value>()) {
            let mut source = Philox::new(self.seed, self.subsequence, self.block);
            self.block += 1;
            for group in of_block.chunks_exact_mut(D::GROUP) {
                group.copy_from_slice(&distribution.draw(&mut source)[..D::GROUP]);
            }
        }
        values
    }
}

/// Subsequences that take turns, by tasks. They are seeded when first needed.
struct Lanes<L>(Vec<Mutex<Vec<L>>>);

impl<L: Lane> Lanes<L> {
    fn fill<D: Distribution>(
        &mut self,
        threads: Threads,
        start: Start,
        position: u64,
        distribution: &D,
        output: Matrix<D::Value>,
    ) {
        let (lanes, size) = (start.lanes(), L::turn_size::<D>());
        let in_turn = (size / start.multiple::<D>()) as u64;
        let (turns, skipped) = (position / in_turn, (position % in_turn) as usize);
        let first = (turns % lanes as u64) as usize;
        if self.0.is_empty() {
            let all = L::all(start, turns / lanes as u64, first);
            self.0 = all.chunks(LANES_IN_TASK).map(|some| Mutex::new(some.to_vec())).collect();
        }
        // Turns and values count from the start of the present round.
        let wanted = first * size + skipped..first * size + skipped + output.rows();
        threads.share(self.0.len(), &|task| {
            let (mut some, output) =
                (self.0[task].lock().unwrap_or_else(PoisonError::into_inner), values(output));
            let (size, end) = (L::turn_size::<D>(), wanted.end.div_ceil(size));
            for base in (task * LANES_IN_TASK..end).step_by(lanes) {
                for turn in base.max(first)..end.min(base + LANES_IN_TASK) {
                    let mut lane = some[turn - base];
                    let drawn = lane.turn(distribution);
                    for (index, &value) in (turn * size..).zip(&drawn[..size]) {
                        output.get(index.wrapping_sub(wanted.start)).inspect(|place| place.set(value));
                    }
                    // A turn that is cut short is taken again by the next call.
                    if (turn + 1) * size <= wanted.end {
                        some[turn - base] = lane;
                    }
                }
            }
        });
    }
}
