//! The programs in the toolkit's `bin`. Each is this command under another name.

mod nvidia_smi;
mod ptxas;

use std::path::Path;

use crate::{Main, cc};

pub const STAND_INS: [(&str, Main); 3] =
    [("nvcc", cc::main), ("ptxas", ptxas::main), ("nvidia-smi", nvidia_smi::main)];

/// The one that a program of this path is.
pub fn named(program: &Path) -> Option<Main> {
    STAND_INS.iter().find(|(name, _)| program.ends_with(name)).map(|&(_, main)| main)
}
