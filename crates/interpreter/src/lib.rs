//! The interpreter: the definition of what a kernel means, and the engine that starts at once.
//!
//! `decode` turns the IR into a `program` of steps, each a function over all 32 lanes of a warp.
//! A `block` gives its warps turns and keeps their barriers. A `warp` runs its groups of lanes,
//! which part at branches and join again. The `steps` work on a `machine`: registers and memory.
//!
//! Nothing here depends on time, so a block that is alone with its memory runs the same way every
//! time. Addresses are tested, never trusted.
#![deny(unsafe_code)]

mod barrier;
mod block;
#[allow(unsafe_code)]
mod boundary;
mod decode;
mod machine;
mod meeting;
mod memory;
mod observer;
mod program;
mod registers;
mod steps;
mod warp;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use warploom_engine::{Arena, Engine, Fault, Launch};
use warploom_ir::Kernel;

pub use observer::{Event, Observer};
pub use registers::Progression;

use crate::boundary::Windows;
use crate::program::Program;

/// Whether a loop of the kernel may wait for another thread to write to memory.
pub fn polls(kernel: &Kernel) -> bool {
    decode::polls(kernel)
}

/// A kernel that is ready to be interpreted.
pub struct Interpreter {
    kernel: Arc<Kernel>,
    plain: OnceLock<Program>,
    /// The same program with steps that call an observer.
    watched: OnceLock<Program>,
}

#[allow(unsafe_code)]
impl Interpreter {
    /// The kernel must be well formed. It is decoded when it is first used.
    pub fn new(kernel: &Arc<Kernel>) -> Self {
        Self { kernel: Arc::clone(kernel), plain: OnceLock::new(), watched: OnceLock::new() }
    }

    /// Like [`Engine::run`], and tells `observer` what happens.
    ///
    /// # Safety
    /// As for [`Engine::run`].
    pub unsafe fn run_observed(
        &self,
        launch: &Launch,
        arena: &Arena,
        blocks: Range<u64>,
        observer: &mut dyn Observer,
    ) -> Result<u64, Fault> {
        let program = self.watched.get_or_init(|| decode::run(&self.kernel, true));
        // SAFETY: the caller makes the same promise.
        let windows = unsafe { Windows::new(launch, arena) };
        block::run(&self.kernel, program, windows, blocks, Some(observer))
    }

    fn plain(&self) -> &Program {
        self.plain.get_or_init(|| decode::run(&self.kernel, false))
    }
}

#[allow(unsafe_code)]
impl Engine for Interpreter {
    fn local_bytes(&self, launch: &Launch) -> usize {
        self.plain().stack.bytes_per_block(launch)
    }

    unsafe fn run(&self, launch: &Launch, arena: &Arena, blocks: Range<u64>) -> Result<u64, Fault> {
        // SAFETY: the caller makes the same promise.
        let windows = unsafe { Windows::new(launch, arena) };
        block::run(&self.kernel, self.plain(), windows, blocks, None)
    }
}
