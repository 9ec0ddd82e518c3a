//! Devices as data. A [`Model`] has the limits that a program sees, and a [`Gpu`] adds the rules and rates that
//! a profiler needs. [`GPUS`] has a row for each GPU. [`estimate_registers`] stands in for NVIDIA's assembler.
#![forbid(unsafe_code)]

mod gpus;
mod limits;
mod occupancy;
mod registers;

pub use gpus::{Coalescing, GPUS, Gpu, Rates};
pub use limits::{ImageLimits, Model, Resources};
pub use occupancy::{Limit, Occupancy};
pub use registers::{KnownRegisters, estimate_registers};
