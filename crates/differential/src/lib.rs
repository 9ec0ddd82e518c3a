//! Differential testing: random kernels, on which the interpreter and a rival must agree bit for bit.
//!
//! `generate` expands the `grammar` from a seed into a `tree`, which prints as a `case`. The `cpu` interprets it,
//! and a rival runs it again: `compiled` code or a `gpu`. If they differ, `shrink` makes the case small.
//! This crate is a tool for those who work on warploom, and no part of what is installed.
#![deny(unsafe_code)]

mod case;
#[allow(unsafe_code)]
mod compiled;
#[allow(unsafe_code)]
mod cpu;
mod generate;
#[allow(unsafe_code)]
mod gpu;
mod grammar;
pub mod shrink;
mod tree;

pub use case::Case;
pub use compiled::{Compiled, Width};
pub use cpu::Cpu;
pub use generate::{Repertoire, Specimen};
pub use gpu::Gpu;

use crate::cpu::Lowered;

/// How a rival did on a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Agrees,
    /// The compiler leaves the kernel to the interpreter, as it may.
    Refused(String),
    /// Its output is another, or it faults.
    Differs(String),
    /// It fails on the kernel's text.
    Broken(String),
    /// The case does not get through the interpreter.
    Invalid(String),
}

impl Verdict {
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Agrees | Self::Refused(_))
    }
}

/// A case with its right output.
pub struct Trial<'a> {
    case: &'a Case,
    lowered: Lowered,
    expected: Vec<u8>,
}

/// Another way to run kernels.
pub trait Rival {
    fn name(&self) -> String;

    /// The kernels all have different names. It is an error if they cannot be built together.
    fn judge(&self, cpu: &mut Cpu, trials: &[Trial]) -> Result<Vec<Verdict>, String>;
}

/// A verdict for each case.
pub fn compare(cpu: &mut Cpu, rival: &dyn Rival, cases: &[Case]) -> Vec<Verdict> {
    let mut trials = Vec::new();
    let mut prepare = |case| {
        let lowered = Lowered::new(case)?;
        trials.push(Trial { case, expected: cpu.interpret(&lowered)?, lowered });
        Ok(())
    };
    let invalid: Vec<_> = cases.iter().map(|case| prepare(case).err().map(Verdict::Invalid)).collect();
    let mut verdicts = judge(cpu, rival, &trials).into_iter();
    invalid.into_iter().filter_map(|invalid| invalid.or_else(|| verdicts.next())).collect()
}

/// If the rival cannot build all the kernels together, finds the ones to blame.
fn judge(cpu: &mut Cpu, rival: &dyn Rival, trials: &[Trial]) -> Vec<Verdict> {
    if trials.is_empty() {
        return Vec::new();
    }
    rival.judge(cpu, trials).unwrap_or_else(|error| match trials {
        [_] => vec![Verdict::Broken(error)],
        _ => trials.chunks(1).flat_map(|trial| judge(cpu, rival, trial)).collect(),
    })
}
