//! The compiled engine: vectorises a kernel, has clang build it into the cache, and calls it.

mod assumptions;
mod build;
mod code;
mod isa;

use std::sync::Arc;

pub use assumptions::Assumptions;
pub use code::Code;
use warploom_engine::{Launch, Refusal};
use warploom_ir::Kernel;
pub use warploom_vectoriser::Note;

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
    pub fn compile(&self, assumptions: Assumptions) -> Result<Code, Refusal> {
        let source = build::Source::new(&self.kernel, assumptions)?;
        let library = source.build()?;
        Code::load(&library, source.vectorised)
    }

    /// Finds the code in the cache, and never runs clang.
    pub fn cached(&self, assumptions: Assumptions) -> Option<Code> {
        let source = build::Source::if_built(&self.kernel, assumptions)?;
        Code::load(&source.find()?, source.vectorised).ok()
    }
}

fn refusal(reason: impl ToString) -> Refusal {
    Refusal { reason: reason.to_string(), location: None }
}
