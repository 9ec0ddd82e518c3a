//! How a tool watches a block run. A launch that nobody watches has no steps for it at all.

use warploom_engine::{Dim3, FaultKind};
use warploom_ir::{BasicBlock, BasicBlockData, FunctionId, Inst, Kernel, Service};

use crate::program::Source;
use crate::registers::{Progression, Registers};

/// Hears of all that a block does, in the order in which it happens.
///
/// That is enough to keep state of one's own beside each value and lane: every instruction and
/// terminator is shown with its arguments, and so with its addresses and the way each lane goes.
pub trait Observer {
    /// A block starts.
    fn block(&mut self, _index: Dim3) {}

    /// Lanes are about to run an instruction or a terminator. An error fails the launch there.
    fn step(&mut self, event: &Event) -> Result<(), FaultKind>;

    /// While this is false, routine steps are not shown: arithmetic, reads of the launch's parameters, and jumps
    /// forwards. It is asked again after each block's start, step, meeting and pause.
    fn wants_routine(&self) -> bool {
        true
    }

    /// A barrier opens. `warps` has a bit for each warp that came to it.
    fn barrier(&mut self, _number: u32, _warps: u32) {}

    /// These lanes go through a shuffle, ballot or warp sync together, perhaps not at the same one.
    fn meeting(&mut self, _warp: u32, _lanes: u32) {}

    /// The device has served one lane.
    fn served(&mut self, _service: Service, _args: &[u64], _results: &[u64]) {}

    /// The block can get no further by itself, and will let others run. An error fails the launch.
    fn pausing(&mut self) -> Result<(), FaultKind> {
        Ok(())
    }

    /// The pause is over.
    fn resumed(&mut self) {}
}

/// Some lanes of a warp, just before an instruction or a terminator.
pub struct Event<'a> {
    pub(crate) kernel: &'a Kernel,
    pub(crate) source: &'a Source,
    pub(crate) registers: &'a Registers,
    pub(crate) warp: u32,
    pub(crate) local_bytes_per_thread: usize,
}

impl<'a> Event<'a> {
    /// The warp's index in its block.
    #[inline]
    pub fn warp(&self) -> u32 {
        self.warp
    }

    /// How far apart the threads' local memories lie in the arena.
    #[inline]
    pub fn local_bytes_per_thread(&self) -> usize {
        self.local_bytes_per_thread
    }

    /// A bit for each lane that runs.
    #[inline]
    pub fn lanes(&self) -> u32 {
        self.registers.active()
    }

    #[inline]
    pub fn function(&self) -> FunctionId {
        self.source.site.function
    }

    #[inline]
    pub fn basic_block(&self) -> (BasicBlock, &'a BasicBlockData) {
        let block = self.source.site.block;
        (block, &self.kernel.functions[self.function()].blocks[block])
    }

    /// The instruction's place in its basic block, which the terminator's follows.
    #[inline]
    pub fn index(&self) -> usize {
        self.source.site.index
    }

    /// `None` at the basic block's terminator.
    #[inline]
    pub fn inst(&self) -> Option<&'a Inst> {
        self.basic_block().1.insts.get(self.source.site.index)
    }

    /// An argument in every lane; only the running lanes mean anything. A terminator's arguments
    /// are in the order of `Terminator::uses`.
    #[inline]
    pub fn argument(&self, index: usize) -> [u64; 32] {
        self.registers.save(self.source.args[index])
    }

    /// An argument in short, if all lanes run and it has that form.
    #[inline]
    pub fn progression(&self, index: usize) -> Option<Progression> {
        self.registers.progression(self.source.args[index])
    }
}
