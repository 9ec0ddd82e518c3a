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

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Xorwow,
    Mrg32k3a,
    Philox,
    Sobol { bits: u32, is_scrambled: bool },
}

/// All that decides which numbers come.
#[derive(Clone, Copy)]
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
}

impl Start {
    /// How many subsequences take turns.
    fn lanes(self) -> usize {
        match (self.kind, self.is_legacy) {
            (Kind::Mrg32k3a, false) => 81_920,
            (Kind::Philox, false) => 65_536,
            (Kind::Philox, true) => 8192,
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
        Self { start, position: start.offset, xorwow: Lanes(Vec::new()), mrg32k3a: Lanes(Vec::new()) }
    }

    pub fn fill<D: Distribution>(&mut self, threads: Threads, distribution: &D, output: Matrix<D::Value>) {
        let (start, position) = (self.start, self.position);
        match start.kind {
            Kind::Xorwow => self.xorwow.fill(threads, start, position, distribution, output),
            Kind::Mrg32k3a => self.mrg32k3a.fill(threads, start, position, distribution, output),
            Kind::Philox => philox(threads, start, position, distribution, output),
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

/// The subsequences take turns to give a block of 16 bytes.
fn philox<D: Distribution>(
    threads: Threads,
    start: Start,
    position: u64,
    distribution: &D,
    output: Matrix<D::Value>,
) {
    let (in_block, lanes) = (16 / size_of::<D::Value>(), start.lanes() as u64);
    threads.share_range(output.rows(), PIECE, &|range| {
        let first = position.wrapping_add(range.start as u64);
        let (mut block, mut skipped) = (first / in_block as u64, first as usize % in_block);
        let mut rest = &values(output)[range];
        while !rest.is_empty() {
            let mut source = Philox::new(start.seed, block & (lanes - 1), block >> lanes.ilog2());
            let mut drawn = [D::Value::default(); 4];
            for group in drawn[..in_block].chunks_exact_mut(D::GROUP) {
                group.copy_from_slice(&distribution.draw(&mut source)[..D::GROUP]);
            }
            let (now, later) = rest.split_at(rest.len().min(in_block - skipped));
            now.iter().zip(&drawn[skipped..]).for_each(|(value, &drawn)| value.set(drawn));
            (rest, block, skipped) = (later, block + 1, 0);
        }
    });
}

/// Subsequences that take turns to give a draw, by tasks. They are seeded when first needed.
struct Lanes<S>(Vec<Mutex<Vec<S>>>);

impl<S: Linear> Lanes<S> {
    fn fill<D: Distribution>(
        &mut self,
        threads: Threads,
        start: Start,
        position: u64,
        distribution: &D,
        output: Matrix<D::Value>,
    ) {
        let lanes = start.lanes();
        if self.0.is_empty() {
            let all = S::subsequences(start.seed, lanes, position);
            self.0 = all.chunks(LANES_IN_TASK).map(|some| Mutex::new(some.to_vec())).collect();
        }
        // Turns count from the start of the present round.
        let first = (position % lanes as u64) as usize;
        let end = first + output.rows() / D::GROUP;
        threads.share(self.0.len(), &|task| {
            let (mut sources, output) =
                (self.0[task].lock().unwrap_or_else(PoisonError::into_inner), values(output));
            for base in (task * LANES_IN_TASK..end).step_by(lanes) {
                for turn in base.max(first)..end.min(base + LANES_IN_TASK) {
                    let drawn = distribution.draw(&mut sources[turn - base]);
                    (0..D::GROUP)
                        .for_each(|index| output[(turn - first) * D::GROUP + index].set(drawn[index]));
                }
            }
        });
    }
}
