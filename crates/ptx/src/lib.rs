//! The syntax of PTX. Text goes in; each [`Module`] in it comes out, or an [`Error`] with its place.
//!
//! The grammar of an instruction is the same for every opcode, so this crate knows none of them:
//! a module parses even when one of its kernels is written for a chip that we have never heard of.
//! Time and memory are linear in the text, and nesting never deepens the stack without a limit.
#![forbid(unsafe_code)]

mod lexer;
mod names;
mod parser;
mod tree;
mod types;

pub use names::{Name, Names};
pub use parser::parse;
pub use tree::*;
pub use types::{Kind, Space, Type};

/// Why a text is not PTX.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct Error {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

#[cfg(test)]
mod tests;
