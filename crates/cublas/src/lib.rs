//! cuBLAS. Each function checks its arguments into `operands`, and gives the handle's stream the work.
//!
//! One generic function serves all types of `number`, and one `shaped` matrix all ways to store a band, a triangle
//! or a symmetric matrix. What is worth being fast is in `kernels`.

#![deny(unsafe_code)]
#![allow(clippy::too_many_arguments, reason = "these are the arguments of the BLAS")]

mod complaints;
mod copies;
mod gemm;
mod handle;
mod kernels;
mod level1;
mod level2;
mod level3;
mod lu;
mod mixed;
#[allow(unsafe_code)]
mod number;
mod operands;
mod rotations;
mod shaped;
mod updates;

use half::f16 as __half;
use num_complex::{Complex32 as cuComplex, Complex64 as cuDoubleComplex};

warploom_library::declarations!();
