//! cuFFT. A `shape` says what a plan transforms and how its data lie; `transform` runs it, an axis at a time.

#![deny(unsafe_code)]
#![allow(clippy::too_many_arguments, reason = "these are the arguments of the C functions")]

mod plans;
mod shape;
mod transform;

use rustfft::num_complex::{Complex32 as cuComplex, Complex64 as cuDoubleComplex};
use shape::Shape;

warploom_library::declarations!();
