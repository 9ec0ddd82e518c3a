//! Picks the mipmap level for a pair of gradients. The result is within 2/256 of the hardware's,
//! except with anisotropy, where it follows only the usual rule.

/// How a fetch covers a pixel's footprint.
pub struct Footprint {
    pub level: f32,
    /// How many fetches to average, and which of the two gradients they are spread along.
    pub probes: u32,
    pub longer: usize,
}

/// The gradients are in texels of the first level.
pub fn footprint([dx, dy]: [[f32; 3]; 2], max_anisotropy: u32) -> Footprint {
    let diagonal = |sign: f32| length(std::array::from_fn(|axis| dx[axis] + sign * dy[axis])) * (11.0 / 16.0);
    let lengths = [length(dx), length(dy), diagonal(1.0), diagonal(-1.0)];
    let longest = lengths.into_iter().fold(0.0, f32::max);
    let shortest = lengths.into_iter().fold(longest, f32::min);
    let ratio = (longest / shortest).min(max_anisotropy.min(16) as f32).max(1.0);
    Footprint {
        // The hardware's logarithm rounds to the nearest step, where a given level is rounded down.
        level: (longest / ratio).log2() + 0.5 / 256.0,
        probes: ratio.ceil() as u32,
        longer: usize::from(lengths[1] > lengths[0]),
    }
}

/// The hardware's estimate, which needs no square root.
fn length(vector: [f32; 3]) -> f32 {
    let mut sizes = vector.map(f32::abs);
    sizes.sort_by(f32::total_cmp);
    sizes[2] + sizes[1] * (11.0 / 32.0) + sizes[0] / 4.0
}
