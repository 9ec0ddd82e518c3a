//! cuRAND's host interface. A `generator` has a `sequence`, which deals the words of `sources` or the points of
//! `sobol` to an output in NVIDIA's order, through one of the `distributions`.
//!
//! The device interface is all in `include/warploom/random`.

#![deny(unsafe_code)]

mod distributions;
mod generator;
mod sequence;
mod sobol;
mod sources;

warploom_library::declarations!();
