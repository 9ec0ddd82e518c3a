//! Sobol's sequence, with the direction numbers of Joe and Kuo (new-joe-kuo-6).
//!
//! The scrambled one has Matoušek's linear scramble and a shift, both drawn from Philox. NVIDIA's has other draws.

use std::array::from_fn;
use std::sync::{LazyLock, OnceLock};

use joe_kuo::params::JoeKuoD6;

use crate::api::*;
use crate::sources::{Philox, Source};

pub const DIMENSIONS: usize = 20_000;

/// One coordinate of the points, as fractions of 64 bits. The sequence of 32 bits is their upper halves.
pub struct Dimension {
    directions: [u64; 64],
    shift: u64,
}

fn random(dimension: usize, index: usize) -> u64 {
    let mut words = Philox::new(0, dimension as u64, index as u64);
    u64::from(words.word()) << 32 | u64::from(words.word())
}

fn shift(dimension: usize) -> u64 {
    random(dimension, 64)
}

impl Dimension {
    pub fn new(dimension: usize, is_scrambled: bool) -> Self {
        static FEW: LazyLock<JoeKuoD6> = LazyLock::new(JoeKuoD6::minimal);
        static ALL: LazyLock<JoeKuoD6> = LazyLock::new(JoeKuoD6::extended);
        let mut directions: [u64; 64] = from_fn(|bit| 1 << (63 - bit));
        if let Some(row) = dimension.checked_sub(1) {
            let row = FEW.dim_params.get(row).unwrap_or_else(|| &ALL.dim_params[row]);
            let degree = row.m.len();
            (0..degree).for_each(|bit| directions[bit] *= u64::from(row.m[bit]));
            for bit in degree..64 {
                let (oldest, terms) = (
                    directions[bit - degree],
                    (1..degree).filter(|back| row.a >> (degree - 1 - back) & 1 == 1),
                );
                directions[bit] =
                    terms.fold(oldest ^ oldest >> degree, |sum, back| sum ^ directions[bit - back]);
            }
        }
        if !is_scrambled {
            return Self { directions, shift: 0 };
        }
        // Each digit also flips some of those after it.
        let flips: [u64; 64] = from_fn(|bit| 1 << bit | random(dimension, bit) & ((1 << bit) - 1));
        Self {
            directions: directions.map(|direction| chosen_sum(&flips, direction)),
            shift: shift(dimension),
        }
    }

    /// The points from `first` on, where indices wrap at `bits` bits.
    pub fn points(&self, first: u64, bits: u32) -> impl Iterator<Item = u64> {
        let first = first & u64::MAX >> (64 - bits);
        let start = (first, self.shift ^ chosen_sum(&self.directions, first ^ first >> 1));
        let next = move |&(index, point): &(u64, u64)| {
            Some((
                index.wrapping_add(1),
                point ^ self.directions[index.trailing_ones().min(bits - 1) as usize],
            ))
        };
        std::iter::successors(Some(start), next).map(|(_, point)| point)
    }
}

fn chosen_sum(terms: &[u64; 64], choice: u64) -> u64 {
    (0..64).fold(0, |sum, bit| sum ^ terms[bit] & (choice >> bit & 1).wrapping_neg())
}

fn upper_half(word: u64) -> u32 {
    (word >> 32) as u32
}

/// Gives the program a table with a row for each dimension, which is made once.
fn lend<T>(
    table: &'static OnceLock<Vec<T>>,
    row: impl Fn(usize) -> T,
    result: Out<Out<'static, T>>,
) -> Result<()> {
    result.cast().write(In::from(&table.get_or_init(|| (0..DIMENSIONS).map(row).collect())[..]))
}

/// Whether `set` is the scrambled form of `plain`.
fn is_scrambled(set: curandDirectionVectorSet, plain: curandDirectionVectorSet) -> Result<bool> {
    match set.0.wrapping_sub(plain.0) {
        distance @ (0 | 1) => Ok(distance == 1),
        _ => Err(CURAND_STATUS_OUT_OF_RANGE.because(format!("{set:?} is no set of vectors of this size"))),
    }
}

pub fn vectors32(result: Out<Out<'static, [u32; 32]>>, set: curandDirectionVectorSet) -> Result<()> {
    static TABLES: [OnceLock<Vec<[u32; 32]>>; 2] = [OnceLock::new(), OnceLock::new()];
    let is_scrambled = is_scrambled(set, CURAND_DIRECTION_VECTORS_32_JOEKUO6)?;
    let halves = |it: Dimension| from_fn(|bit| upper_half(it.directions[bit]));
    lend(&TABLES[usize::from(is_scrambled)], |row| halves(Dimension::new(row, is_scrambled)), result)
}

pub fn vectors64(result: Out<Out<'static, [u64; 64]>>, set: curandDirectionVectorSet) -> Result<()> {
    static TABLES: [OnceLock<Vec<[u64; 64]>>; 2] = [OnceLock::new(), OnceLock::new()];
    let is_scrambled = is_scrambled(set, CURAND_DIRECTION_VECTORS_64_JOEKUO6)?;
    lend(&TABLES[usize::from(is_scrambled)], |row| Dimension::new(row, is_scrambled).directions, result)
}

pub fn shifts32(result: Out<Out<'static, u32>>) -> Result<()> {
    static TABLE: OnceLock<Vec<u32>> = OnceLock::new();
    lend(&TABLE, |row| upper_half(shift(row)), result)
}

pub fn shifts64(result: Out<Out<'static, u64>>) -> Result<()> {
    static TABLE: OnceLock<Vec<u64>> = OnceLock::new();
    lend(&TABLE, shift, result)
}
