//! Texture fetches and surface accesses, with the bits that a GPU gives.
//!
//! A fetch picks a mipmap `level` and a `cube` face, finds its place along each `axis` in fixed
//! point, reads the texels in their `format`, and `blend`s them with 8-bit weights. NVIDIA documents
//! little of that arithmetic: the rules here were fitted to a Hopper GPU's answers, and the comments
//! say where they are only close.
#![deny(unsafe_code)]

mod axis;
mod blend;
#[allow(unsafe_code)]
mod bytes;
mod cube;
mod fetch;
mod format;
mod level;
mod surface;

use std::ops::Range;

use warploom_ir::Geometry;

pub use fetch::Texture;
pub use format::{Channel, Format};
pub use surface::Surface;

/// Texels in device memory, row after row and slice after slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub address: u64,
    pub format: Format,
    pub shape: Shape,
    /// In texels, each at least 1 except in an empty buffer. The last counts slices, layers or faces.
    pub size: [u32; 3],
    /// Bytes from one row to the next.
    pub pitch: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Linear memory, which is only fetched by index.
    Buffer,
    /// An array, or pitched memory.
    Plain(Geometry),
}

impl Image {
    fn addresses(&self) -> Range<u64> {
        let [width, height, depth] = self.size;
        self.address
            ..self.row(height.max(1) - 1, depth.max(1) - 1) + u64::from(width) * self.format.bytes() as u64
    }

    #[inline(always)]
    fn row(&self, y: u32, z: u32) -> u64 {
        self.address + (u64::from(z) * u64::from(self.size[1]) + u64::from(y)) * self.pitch
    }
}

/// What a coordinate outside the image means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AddressMode {
    /// Acts as `Clamp` unless coordinates are normalised, and so does `Mirror`.
    #[default]
    Wrap,
    Clamp,
    Mirror,
    Border,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Point,
    Linear,
}

/// How a texture is read: the fields of `CUDA_TEXTURE_DESC`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sampling {
    pub address: [AddressMode; 3],
    pub filter: Filter,
    pub mipmap_filter: Filter,
    pub normalised_coordinates: bool,
    /// Otherwise channels of 8 and 16 bits are scaled to floats between -1 and 1.
    pub read_as_integer: bool,
    pub srgb: bool,
    pub seamless_cubemap: bool,
    pub border: [f32; 4],
    pub level_bias: f32,
    pub min_level: f32,
    pub max_level: f32,
    pub max_anisotropy: u32,
}

/// Why there can be no such texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(&'static str);

#[cfg(test)]
mod tests;
