//! Vectorises a kernel across its threads: warp IR goes in, and LLVM IR comes out as text.
//!
//! [`passes`] nests the control flow into a [`tree`] and reshapes it until the whole block agrees
//! on the way to each barrier. [`emit`] then runs each region between barriers for one group of
//! threads at a time, as [`layout`] deals them to lanes, with [`simd`] choosing the cheapest shape
//! for each value and [`llvm`] writing the instructions.
#![forbid(unsafe_code)]

pub mod abi;
mod emit;
mod layout;
mod llvm;
mod passes;
mod simd;
mod tree;

use std::fmt::Display;

use warploom_engine::{Dim3, Refusal};
use warploom_ir::{Kernel, Location};

use crate::layout::Layout;

/// What matters about the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// How many 32-bit lanes a vector register has.
    pub lanes: u32,
    pub registers: u32,
    /// Whether it is an x86 without AVX-512, whose masks are ordinary vectors.
    pub wide_masks: bool,
}

/// What the code may assume about every launch that it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specialisation {
    pub block: Dim3,
    /// For each eight bytes of the kernel's arguments, how many low bits are zero.
    pub argument_zeros: Vec<u8>,
    /// As in [`warploom_engine::Launch`].
    pub huge_allocations: bool,
    /// Likewise.
    pub stack_size: u32,
    /// Whether the launch writes more than the caches hold. This is only a hint.
    pub streaming: bool,
}

pub struct Vectorised {
    /// A module that defines [`abi::ENTRY`].
    pub llvm: String,
    /// How much of the local arena a worker needs, and where in it the entry's `saved` is.
    pub local_bytes: u64,
    pub saved_offset: u64,
    /// By the number that the code calls back with.
    pub requests: Vec<abi::Request>,
    pub notes: Vec<Note>,
    /// Whether neighbouring blocks go through a loop together, so that many at a time are faster than few.
    pub sweeps: bool,
}

/// A place that keeps the kernel from full speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub location: Option<Location>,
    pub slowness: Slowness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slowness {
    Gather,
    Scatter,
    DivergentLoop,
    SerialLoop,
    Atomic,
    Fetch,
    LaneAtATime,
}

impl Display for Slowness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Gather => "a gather, unless neighbouring threads turn out to read neighbouring elements",
            Self::Scatter => "a scatter, unless neighbouring threads turn out to write neighbouring elements",
            Self::DivergentLoop => {
                "threads can leave this loop at different times, and their lanes then idle"
            }
            Self::SerialLoop => {
                "each thread walks its own stretch of memory in this loop, so they take it in turn"
            }
            Self::Atomic => "an atomic, which threads do in turn",
            Self::Fetch => "a fetch from a texture, which is scalar code",
            Self::LaneAtATime => "a call out of the vector code for each thread",
        })
    }
}

/// Is shown the kernel after each pass, with the pass's name.
pub type Observer<'a> = &'a mut dyn FnMut(&str, &dyn Display);

/// About how many instructions clang builds in a third of a second.
const SIZE_BUDGET: usize = 4_000;

/// Nested control flow is handled by recursion, so the caller should have a large stack.
pub fn vectorise(
    kernel: &Kernel,
    specialisation: &Specialisation,
    target: &Target,
    observe: Observer,
) -> Result<Vectorised, Refusal> {
    let simplified = passes::simplify(kernel, specialisation, observe)?;
    let (mut registers, mut versioned) = (layout::registers_together(&simplified.tree, target), true);
    // A large kernel has enough work to hide its latencies with fewer registers side by side. One
    // that is still too large does without its copies for the case that all lanes are on.
    loop {
        let layout = Layout::choose(&simplified.tree, specialisation.block, target, registers);
        let prepared = passes::prepare(&simplified, layout, observe)?;
        let vectorised = emit::run(kernel, &prepared, specialisation, target, versioned)?;
        match vectorised.llvm.lines().count() / SIZE_BUDGET {
            excess @ 1.. if registers > 1 => registers = (registers >> (1 + excess.ilog2())).max(1),
            6.. if versioned => versioned = false,
            _ => return Ok(vectorised),
        }
    }
}

fn refuse<T>(reason: impl Into<String>, location: Option<Location>) -> Result<T, Refusal> {
    Err(Refusal { reason: reason.into(), location })
}
