//! The compiled engine: vectorises a kernel, has clang build it into the cache, and calls it.

mod assumptions;
mod build;
mod code;
mod isa;

use std::path::Path;
use std::sync::Arc;

pub use assumptions::Assumptions;
pub use code::Code;
use warploom_vectoriser::abi::ENTRY;
// For the differential tester, which builds many kernels at once, and for every instruction set.
use warploom_engine::{Launch, Refusal};
use warploom_ir::Kernel;
pub use warploom_vectoriser::Note;
#[doc(hidden)]
pub use {
    build::{FLAGS, LIBRARIES, dump},
    isa::ISAS,
};

/// Why a kernel has no code.
#[derive(Debug)]
pub enum Failure {
    /// The vectoriser cannot take it.
    Kernel(Refusal),
    /// Something that any kernel needs is missing or broken, such as clang or the cache.
    Machine(String),
}

/// Makes the code for one kernel.
pub struct Compiler {
    kernel: Arc<Kernel>,
    /// A bit for each eight bytes of the arguments that may be a pointer.
    pointers: u64,
}

impl Compiler {
    pub fn new(kernel: &Arc<Kernel>) -> Self {
        Self { kernel: kernel.clone(), pointers: assumptions::possible_pointers(kernel) }
    }

    /// What code for this launch may assume. The code then serves every launch that gives the same.
    pub fn assumptions(&self, launch: &Launch) -> Assumptions {
        Assumptions::of(launch, self.pointers)
    }

    /// Finds the code in the cache, or builds it.
    pub fn compile(&self, assumptions: Assumptions) -> Result<Code, Failure> {
        let source = build::Source::new(&self.kernel, assumptions)?;
        let library = source.build()?;
        load(&library, source)
    }

    /// Finds the code in the cache, and never runs clang.
    pub fn cached(&self, assumptions: Assumptions) -> Option<Code> {
        let source = build::Source::if_built(&self.kernel, assumptions)?;
        load(&source.find()?, source).ok()
    }
}

fn load(library: &Path, source: build::Source) -> Result<Code, Failure> {
    // SAFETY: the file is from the user's private cache, which has verified it, and is keyed by this text.
    unsafe { Code::load(library, ENTRY, source.vectorised) }.map_err(broken)
}

fn broken(reason: impl ToString) -> Failure {
    Failure::Machine(reason.to_string())
}
