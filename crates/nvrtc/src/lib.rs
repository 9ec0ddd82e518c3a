//! NVRTC: compiles device code that a running program holds as text.
//!
//! It is the toolchain that the command has, with the headers of the toolkit that this library lies in. What it
//! makes is PTX, which the CPU device and a GPU both take.

#![deny(unsafe_code)]

mod options;
mod program;

use api::*;

warploom_library::declarations!();

/// Those that we build for. Any other is accepted, and brought into this range.
const ARCHITECTURES: [i32; 3] = [70, 75, 80];

fn version(major: Out<i32>, minor: Out<i32>) -> Result<()> {
    major.write(CUDA_VERSION as i32 / 1000)?;
    minor.write(CUDA_VERSION as i32 % 1000 / 10)
}

fn error_name(result: nvrtcResult) -> Result<In<'static, u8>> {
    Ok(result.name().unwrap_or(c"NVRTC_ERROR unknown").into())
}
