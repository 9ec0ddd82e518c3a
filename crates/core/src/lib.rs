//! `libwarploom_core.so`: all of a process's CUDA state, behind private names such as `warploom_cudaMalloc`.
//!
//! ```text
//! libcudart.so.13 ─▶ exports ─▶ boundary ─▶ runtime ─▶ choice ─┬─▶ nvidia ─▶ NVIDIA's libcuda.so.1
//! libcuda.so.1    ─▶ exports ─▶ boundary ────────────▶ choice ─┴─▶ the CPU driver
//! ```

#![deny(unsafe_code)]

mod boundary;
mod choice;
mod common;
#[cfg(test)]
mod coverage;
#[allow(unsafe_code)]
mod exports;
mod fit;
mod libraries;
#[allow(unsafe_code)]
mod nvidia;
#[allow(unsafe_code)]
mod ranges;
mod staging;
mod tools;
