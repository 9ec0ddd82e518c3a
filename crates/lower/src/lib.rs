//! Turns PTX into the warp IR, one kernel at a time. PTX's variants end here.
//!
//! [`Program`] links the modules of a text and describes their variables and kernels. Asked for a
//! kernel, it has `translate` walk each function that the kernel reaches. The table in `opcodes`
//! sends every instruction to its expansion in `instructions`, which is written with the folding
//! builder in `build`. Then `passes` puts the function into SSA form and tidies it.
#![forbid(unsafe_code)]

mod build;
mod error;
mod instructions;
mod kernel;
mod link;
mod opcodes;
mod passes;
mod program;
#[cfg(test)]
mod tests;
mod translate;

pub use error::{Error, ErrorKind};
pub use program::{Global, Parameter, Program, Relocation, Signature};
