//! The expansions, a file for each family. Comments use the operand names of PTX's manual: `d` is
//! the result, and `a`, `b` and `c` are the sources.

mod approximate;
pub mod asynchronous;
pub mod atomic;
pub mod bits;
pub mod call;
pub mod compare;
pub mod control;
pub mod convert;
pub mod float;
mod formats;
pub mod image;
pub mod integer;
pub mod matrix;
pub mod memory;
pub mod video;
pub mod warp;
