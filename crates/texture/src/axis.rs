//! Turns one coordinate into texel indices and a weight, in the hardware's fixed point.

use crate::AddressMode;

/// The weight of a whole texel.
pub const ONE: u32 = 256;

/// Stands for the index of a texel beyond the border.
pub const OUTSIDE: u32 = u32::MAX;

/// One direction of one level of a texture.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub size: u32,
    mode: AddressMode,
    /// How many bits of a normalised coordinate's fraction count. `None` if coordinates are in texels.
    fraction_bits: Option<u32>,
}

/// The two texels around a coordinate.
#[derive(Clone, Copy)]
pub struct Span {
    pub indices: [u32; 2],
    /// Of the second, out of [`ONE`].
    pub weight: u32,
}

impl Span {
    pub fn at(index: u32) -> Self {
        Self { indices: [index; 2], weight: 0 }
    }
}

impl Axis {
    /// `longest` is the greatest size in any direction, which sets the precision for all.
    pub fn new(size: u32, longest: u32, mode: AddressMode, normalised: bool) -> Self {
        let repeats = matches!(mode, AddressMode::Wrap | AddressMode::Mirror);
        let mode = if repeats && !normalised { AddressMode::Clamp } else { mode };
        let fraction_bits = 21 + u32::from(longest > 1 << 13) + u32::from(longest > 1 << 16);
        Self { size, mode, fraction_bits: normalised.then_some(fraction_bits) }
    }

    /// The texel that holds the coordinate. Here and below, `shift` is a fetch's offset in texels.
    #[inline(always)]
    pub fn point(self, coordinate: f32, shift: i8) -> Span {
        Span::at(self.resolve((self.position(coordinate) >> 9) + i64::from(shift)))
    }

    /// What [`Self::point`] gives for many coordinates, if all lie inside the image. It is written to vectorise.
    #[inline(always)]
    pub fn points_inside(self, coordinates: &[u32], indices: &mut [u32]) -> bool {
        /// Adding this leaves the nearest whole number in the low bits.
        const SHIFTER: f64 = (1u64 << 52) as f64;
        let floor = |x: f64| x + SHIFTER - SHIFTER - if x + SHIFTER - SHIFTER > x { 1.0 } else { 0.0 };
        let (limit, steps) =
            self.fraction_bits.map_or((self.size as f32, 1.0), |bits| (1.0, f64::from(1 << bits)));
        let texels_per_step = f64::from(self.size) / (f64::from(limit) * steps);
        for (index, &bits) in indices.iter_mut().zip(coordinates) {
            let step = floor(f64::from(f32::from_bits(bits)) * steps);
            *index = (floor(step * texels_per_step) + SHIFTER).to_bits() as u32;
        }
        coordinates.iter().fold(true, |inside, &bits| inside & (bits < limit.to_bits()))
    }

    /// The texels to blend. At a clamped edge all weight goes to one, which shows in its rounding.
    #[inline(always)]
    pub fn linear(self, coordinate: f32, shift: i8) -> Span {
        let mut offset = self.offset(coordinate, shift);
        if self.mode == AddressMode::Clamp {
            offset = offset.min(i64::from(self.size - 1) << 8).max(0);
        }
        self.around(offset)
    }

    /// The distance from the first texel's centre, to the nearest 256th of a texel.
    #[inline(always)]
    pub fn offset(self, coordinate: f32, shift: i8) -> i64 {
        ((self.position(coordinate) + 1) >> 1) - 128 + (i64::from(shift) << 8)
    }

    #[inline(always)]
    pub fn around(self, offset: i64) -> Span {
        Span {
            indices: [self.resolve(offset >> 8), self.resolve((offset >> 8) + 1)],
            weight: offset as u32 % ONE,
        }
    }

    /// The distance from the edge in 512ths of a texel, rounded down.
    #[inline(always)]
    fn position(self, coordinate: f32) -> i64 {
        let Some(bits) = self.fraction_bits else { return fixed(coordinate, 9) };
        let period = 2 << bits;
        let near = match self.mode {
            AddressMode::Wrap | AddressMode::Mirror => fixed(coordinate, bits) & (period - 1),
            AddressMode::Clamp | AddressMode::Border => fixed(coordinate, bits).clamp(-period, period),
        };
        (near * i64::from(self.size)) >> (bits - 9)
    }

    #[inline(always)]
    fn resolve(self, index: i64) -> u32 {
        let size = i64::from(self.size);
        let resolved = match self.mode {
            _ if (0..size).contains(&index) => index,
            AddressMode::Clamp => index.min(size - 1).max(0),
            AddressMode::Border => OUTSIDE.into(),
            AddressMode::Wrap => index.rem_euclid(size),
            AddressMode::Mirror => index.rem_euclid(2 * size).min((!index).rem_euclid(2 * size)),
        };
        resolved as u32
    }
}

/// Rounds down to so many bits of fraction. Subnormals and NaN count as zero.
#[inline(always)]
pub fn fixed(value: f32, bits: u32) -> i64 {
    // From here on every float is an even number, and far outside any image.
    const FAR: f32 = (1 << 24) as f32;
    let scaled =
        if value.abs() >= f32::MIN_POSITIVE { value.clamp(-FAR, FAR) * (1 << bits) as f32 } else { 0.0 };
    let whole = scaled as i64;
    whole - i64::from(whole as f32 > scaled)
}
