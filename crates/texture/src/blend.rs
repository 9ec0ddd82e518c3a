//! The filter's arithmetic.
//!
//! The hardware blends four texels at a time, each with a weight of 8 bits. A fetch between slices
//! or levels adds up several such quads, whose weights all together come to [`ONE`].

use crate::axis::ONE;
use crate::format::{Reading, fraction};

/// One channel of four texels, in the order (0,0), (1,0), (0,1), (1,1).
#[derive(Clone, Copy, Default)]
pub struct Quad {
    pub values: [u32; 4],
    pub weights: Weights,
}

/// `weight` 256ths of `total`, to the nearest.
#[inline(always)]
pub fn share(total: u32, weight: u32) -> u32 {
    (total * weight + ONE / 2) / ONE
}

#[derive(Clone, Copy, Default)]
pub struct Weights {
    shares: [u32; 4],
    /// Whether each texel had any weight before rounding, which is enough for a NaN or an infinity.
    reached: [bool; 4],
}

impl Weights {
    /// Divides `total` among a quad: first between its columns, and then within each.
    #[inline(always)]
    pub fn new(total: u32, x: u32, y: u32, reached: bool) -> Self {
        let right = share(total, x);
        let (first, last) = (share(total - right, ONE - y), share(right, y));
        Self {
            shares: [first, right - last, total - right - first, last],
            reached: [reached, reached && x != 0, reached && y != 0, reached && x != 0 && y != 0],
        }
    }

    /// Shares one texel's weight among the other three.
    pub fn give_away(&mut self, tap: usize) {
        let spare = std::mem::take(&mut self.shares[tap]);
        let third = (spare + 1) / 3;
        self.reached[tap] = false;
        self.shares[tap ^ 1] += third;
        self.shares[tap ^ 2] += third;
        self.shares[tap ^ 3] += spare - 2 * third;
    }
}

#[inline(always)]
pub fn blend(reading: Reading, quads: &[Quad]) -> u32 {
    match reading {
        Reading::Single => SINGLE.blend(quads, f32::from_bits),
        Reading::Half => HALF.blend(quads, f32::from_bits),
        Reading::Srgb => SRGB.blend(quads, |code| f32::from_bits(reading.result(code))),
        Reading::Normalised(greatest) => normalised(greatest, quads),
        Reading::Integer => quads[0].values[0],
    }
}

/// The exact sum is brought to 16 bits, whatever the channel's width.
#[inline(always)]
fn normalised(greatest: i32, quads: &[Quad]) -> u32 {
    let terms = quads.iter().flat_map(|quad| quad.values.into_iter().zip(quad.weights.shares));
    let sum: i32 = terms.map(|(value, weight)| value as i32 * weight as i32).sum();
    match greatest {
        0x7f => fraction(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), 0x7fff),
        0xff => fraction((sum * 0x101 + 0x80) >> 8, 0xffff),
        _ => fraction((sum + 0x80) >> 8, greatest),
    }
}

/// How floats are blended. Exponents here are of the power of two just above a number.
struct Precision {
    /// A quad's texels are cut, towards zero, this many bits below the greatest exponent among them.
    texel_bits: i32,
    /// Sums of quads are cut, downwards, this many bits below an exponent that goes in fours.
    sum_bits: i32,
    /// The result's significant bits. A tie is rounded away from zero.
    result_bits: i32,
    /// Results are subnormal below this exponent, or zero where it is that of a single.
    least_exponent: i32,
    nan: u32,
}

const SINGLE: Precision =
    Precision { texel_bits: 28, sum_bits: 39, result_bits: 24, least_exponent: -125, nan: 0x7fff_ffff };
const HALF: Precision =
    Precision { texel_bits: 15, sum_bits: 26, result_bits: 11, least_exponent: -13, nan: 0x7fff_e000 };
/// Only close: about one result in ten is off, by less than 1/256.
const SRGB: Precision = Precision { texel_bits: 8, ..HALF };

impl Precision {
    #[inline(always)]
    fn blend(&self, quads: &[Quad], float: impl Fn(u32) -> f32 + Copy) -> u32 {
        let sum = if let [quad] = quads {
            // At a texel's centre there is nothing to blend.
            let first = float(quad.values[0]);
            if quad.weights.shares[0] == ONE
                && quad.weights.reached == [true, false, false, false]
                && first.is_normal()
            {
                return first.to_bits();
            }
            self.add_up(quad, float).0
        } else {
            let sums = quads.iter().map(|quad| self.add_up(quad, float));
            let exponent = sums.clone().map(|sum| sum.1).max().unwrap_or(0);
            let unit = power_of_two(((exponent + 2) & !3) + 1 - self.sum_bits);
            sums.map(|sum| (sum.0 / unit).floor() * unit).sum()
        };
        if !sum.is_finite() {
            return if sum.is_nan() { self.nan } else { (sum as f32).to_bits() };
        }
        let last_place = exponent_of(sum).max(self.least_exponent) - self.result_bits;
        let magnitude =
            (sum.abs() * power_of_two(-last_place) + 0.5) as i64 as f64 * power_of_two(last_place);
        flushed(magnitude.copysign(sum) as f32).to_bits()
    }

    /// The weighted sum and the greatest exponent.
    #[inline(always)]
    fn add_up(&self, quad: &Quad, float: impl Fn(u32) -> f32) -> (f64, i32) {
        let Weights { shares, reached } = quad.weights;
        let values: [f32; 4] = std::array::from_fn(|tap| {
            let value = float(quad.values[tap]);
            if shares[tap] != 0 || (reached[tap] && !value.is_finite()) { flushed(value) } else { -0.0 }
        });
        let greatest = values.iter().fold(0, |greatest, value| greatest.max(value.abs().to_bits()));
        let exponent = (greatest >> 23) as i32 - 126;
        if greatest == 0 || greatest >= f32::INFINITY.to_bits() {
            return (values.into_iter().map(f64::from).sum(), exponent);
        }
        let scale = power_of_two(self.texel_bits - exponent);
        let term = |tap: usize| (f64::from(values[tap]) * scale) as i64 * i64::from(shares[tap]);
        (
            (term(0) + term(1) + term(2) + term(3)) as f64 * power_of_two(exponent - self.texel_bits - 8),
            exponent,
        )
    }
}

#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < f32::MIN_POSITIVE { 0f32.copysign(value) } else { value }
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

#[inline(always)]
fn exponent_of(value: f64) -> i32 {
    (value.abs().to_bits() >> 52) as i32 - 1022
}
