//! A decoded kernel: segments of steps that run straight through, and the ways between them.

use warploom_engine::Launch;
use warploom_ir::{Barrier, BasicBlock, FunctionId, Location, Op, Special, Variable};

use crate::boundary::Handler;
use crate::registers::{Operand, Register, RowCounts};

/// An index into [`Program::segments`]. Of two groups of lanes, the one at the lower index runs.
pub type Pc = u32;

pub struct Program {
    pub segments: Vec<Segment>,
    pub entry: Pc,
    pub rows: RowCounts,
    /// The registers that are filled before a block starts, and never written by a step.
    pub invariants: Vec<(Operand, Invariant)>,
    pub stack: Stack,
    /// Whether warps take turns. If not, each runs to its end, and all can use the same registers.
    pub interleaves: bool,
}

/// A value that is the same for all of a block's threads from the start.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Invariant {
    Bits(u64),
    Special(Special),
    /// The address of a global or constant variable.
    Address(Variable),
    /// The launch's parameter at this offset.
    Parameter(u32),
}

pub struct Segment {
    pub steps: Vec<Step>,
    pub end: End,
    /// How many instructions of the IR it stands for, without those that became invariants.
    pub work: u32,
    /// Where `end` came from.
    pub location: Option<Location>,
}

/// One operation on the active lanes.
pub struct Step {
    pub handler: Handler,
    /// Of the first result and the first arguments, which is all that most steps need.
    pub result: Register,
    pub args: [Register; 3],
    /// Added to an address.
    pub offset: i32,
    /// It only shows the observer something routine.
    pub is_optional: bool,
    pub source: Box<Source>,
}

impl Step {
    pub fn new(handler: Handler, source: Source) -> Self {
        let register = |operands: &[Operand], index: usize| {
            operands.get(index).map_or_else(Register::default, |operand| operand.register)
        };
        Self {
            handler,
            result: register(&source.results, 0),
            args: [0, 1, 2].map(|index| register(&source.args, index)),
            offset: 0,
            is_optional: false,
            source: Box::new(source),
        }
    }
}

/// The instruction behind a step, with registers in place of values.
#[derive(Clone)]
pub struct Source {
    /// `None` for a terminator and the moves along its edges.
    pub op: Option<Op>,
    pub args: Vec<Operand>,
    pub results: Vec<Operand>,
    pub site: Site,
    pub location: Option<Location>,
}

/// A place in the IR. The index after a block's last instruction is its terminator's.
#[derive(Clone, Copy)]
pub struct Site {
    pub function: FunctionId,
    pub block: BasicBlock,
    pub index: usize,
}

/// How a segment ends. Those that name no target go on with the next segment.
pub enum End {
    Jump(Pc),
    /// The first edge is for the lanes in `Machine::taken`.
    Branch([Edge; 2]),
    /// The back edge of a loop that may be waiting for another thread.
    Poll(Pc),
    Barrier(Barrier, Source),
    /// A shuffle, ballot or warp sync.
    Meet(Source),
    Call(Call),
    Return,
    Exit,
}

pub struct Edge {
    pub moves: Vec<Step>,
    pub target: Pc,
}

pub struct Call {
    /// What a callee that can come back into this function would overwrite.
    pub saved: Vec<Operand>,
    pub edge: Edge,
    /// Bytes of local memory between the caller's frame and the callee's, before alignment.
    pub caller_frame: u32,
    pub callee_frame: u32,
    pub callee_align: u32,
}

/// What a thread needs of local memory.
#[derive(Clone, Copy)]
pub struct Stack {
    /// Enough for one call of each function.
    pub frames: usize,
    pub align: usize,
    pub recursive: bool,
}

impl Stack {
    /// What a recursive call costs besides its frame, so that endless recursion overflows.
    pub const RETURN_ADDRESS: u32 = 8;
    /// A GPU lets the last thread read a little past its arrays, like any other.
    const SLACK: usize = 1024;

    pub fn bytes_per_thread(self, launch: &Launch) -> usize {
        // Twice what was asked for, since our frames can be larger than those that nvcc lays out.
        let recursion = if self.recursive { 2 * launch.stack_size as usize } else { 0 };
        let bytes = (self.frames + recursion).next_multiple_of(self.align);
        // The lanes of a power of two would all fall into the same cache sets.
        if bytes > 0 && bytes.is_multiple_of(256) { bytes + self.align.max(64) } else { bytes }
    }

    pub fn bytes_per_block(self, launch: &Launch) -> usize {
        match self.bytes_per_thread(launch) {
            0 => 0,
            bytes => bytes * launch.threads_per_block() as usize + Self::SLACK,
        }
    }
}
