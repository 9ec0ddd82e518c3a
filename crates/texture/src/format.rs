//! What texels are made of, and what a fetch makes of one.

use std::sync::LazyLock;

use half::f16;

use crate::Sampling;
use crate::bytes::Bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    U8,
    U16,
    U32,
    S8,
    S16,
    S32,
    F16,
    F32,
}

impl Channel {
    pub const fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::S8 => 1,
            Self::U16 | Self::S16 | Self::F16 => 2,
            Self::U32 | Self::S32 | Self::F32 => 4,
        }
    }

    /// Extends a channel's bits to 32: an integer by its sign, and a half to a float.
    #[inline(always)]
    fn widen(self, bits: u32) -> u32 {
        match self {
            Self::U8 => (bits as u8).into(),
            Self::S8 => bits as i8 as u32,
            Self::U16 => (bits as u16).into(),
            Self::S16 => bits as i16 as u32,
            Self::F16 => widen_half(bits as u16),
            Self::U32 | Self::S32 | Self::F32 => bits,
        }
    }

    /// The nearest value that the channel can hold, to a widened one.
    pub(crate) fn narrow(self, bits: u32) -> u32 {
        match self {
            Self::U8 => bits.min(u8::MAX.into()),
            Self::U16 => bits.min(u16::MAX.into()),
            Self::S8 => (bits as i32).clamp(i8::MIN.into(), i8::MAX.into()) as u32,
            Self::S16 => (bits as i32).clamp(i16::MIN.into(), i16::MAX.into()) as u32,
            Self::F16 => half_towards_zero(f32::from_bits(bits)).into(),
            Self::U32 | Self::S32 | Self::F32 => bits,
        }
    }

    /// Reads one and widens it.
    #[inline(always)]
    pub(crate) fn read(self, bytes: Bytes, address: u64) -> u32 {
        self.widen(match self.bytes() {
            1 => u8::from_le_bytes(bytes.read(address)).into(),
            2 => u16::from_le_bytes(bytes.read(address)).into(),
            _ => u32::from_le_bytes(bytes.read(address)),
        })
    }
}

fn half_towards_zero(value: f32) -> u16 {
    let nearest = f16::from_f32(value);
    nearest.to_bits() - u16::from(nearest.to_f32().abs() > value.abs())
}

/// Unlike arithmetic, a fetch leaves a signalling NaN as it is.
fn widen_half(bits: u16) -> u32 {
    let half = f16::from_bits(bits);
    let quieted = if half.is_nan() && bits & 0x200 == 0 { 1 << 22 } else { 0 };
    half.to_f32().to_bits() ^ quieted
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub channel: Channel,
    /// 1, 2 or 4. A fetch gives zero for the others.
    pub channels: u8,
}

impl Format {
    /// The size of a texel.
    pub const fn bytes(self) -> usize {
        self.channel.bytes() * self.channels as usize
    }
}

/// What a widened channel stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Itself. Integers are never blended.
    Integer,
    Single,
    Half,
    /// A fraction of this greatest value.
    Normalised(i32),
    /// A colour on sRGB's curve.
    Srgb,
}

impl Reading {
    pub fn new(Format { channel, channels }: Format, index: usize, sampling: &Sampling) -> Self {
        let is_alpha = index > 0 && index + 1 == usize::from(channels);
        match channel {
            Channel::F32 => Self::Single,
            Channel::F16 => Self::Half,
            Channel::U32 | Channel::S32 => Self::Integer,
            _ if sampling.read_as_integer => Self::Integer,
            Channel::U8 if sampling.srgb && !is_alpha => Self::Srgb,
            Channel::U8 => Self::Normalised(u8::MAX.into()),
            Channel::S8 => Self::Normalised(i8::MAX.into()),
            Channel::U16 => Self::Normalised(u16::MAX.into()),
            Channel::S16 => Self::Normalised(i16::MAX.into()),
        }
    }

    /// What a fetch of this texel alone gives.
    #[inline(always)]
    pub fn result(self, widened: u32) -> u32 {
        match self {
            Self::Integer | Self::Single | Self::Half => widened,
            Self::Normalised(greatest) => fraction(widened as i32, greatest),
            Self::Srgb => SRGB[widened as u8 as usize].to_bits(),
        }
    }

    /// The border colour becomes a texel like any other, and loses what the channel cannot hold.
    pub fn border(self, channel: Channel, colour: f32) -> u32 {
        match self {
            Self::Integer | Self::Single => channel.widen(colour.to_bits()),
            Self::Half => widen_half(half_towards_zero(colour)),
            Self::Normalised(greatest) => {
                let least = if matches!(channel, Channel::S8 | Channel::S16) { -1.0 } else { 0.0 };
                let steps = f64::from(16 * (greatest + 1));
                let colour = (f64::from(colour).clamp(least, 1.0) * steps).trunc() / steps;
                (colour * f64::from(greatest)).round() as i32 as u32
            }
            Self::Srgb => {
                SRGB.windows(2).take_while(|pair| pair[0].midpoint(pair[1]) < colour).count() as u32
            }
        }
    }
}

#[inline(always)]
pub fn fraction(value: i32, greatest: i32) -> u32 {
    (value.max(-greatest) as f32 / greatest as f32).to_bits()
}

/// sRGB's curve to 8 significant bits, with the entries that the hardware has one step lower or higher.
static SRGB: LazyLock<[f32; 256]> = LazyLock::new(|| {
    const LOWER: [usize; 8] = [32, 65, 68, 70, 97, 249, 250, 251];
    const HIGHER: [usize; 6] = [33, 66, 184, 186, 252, 253];
    std::array::from_fn(|code| {
        let x = code as f64 / 255.0;
        let linear = if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) };
        let step = (linear.log2().floor().max(-7.0) - 7.0).exp2();
        let nudge = f64::from(HIGHER.contains(&code)) - f64::from(LOWER.contains(&code));
        (((linear / step).round() + nudge) * step) as f32
    })
});
