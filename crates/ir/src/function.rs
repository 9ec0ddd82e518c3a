//! Functions: basic blocks of instructions in SSA form.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;

use crate::{Location, Op, Type};

/// The result of an instruction, or a parameter of a basic block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BasicBlock(u32);
entity_impl!(BasicBlock, "bb");

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// An operation with its arguments and results, as [`Op`] describes them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub results: Values,
    pub location: Option<Location>,
}

/// A way into a basic block, with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub target: BasicBlock,
    pub args: Values,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge where the predicate holds, and the second elsewhere.
    Branch(Value, [Edge; 2]),
    /// Goes back to the caller. In the kernel's entry function it ends the thread.
    Return(Values),
    /// Ends the thread, at any depth of calls.
    #[default]
    Exit,
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) | Self::Exit => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Return(_) | Self::Exit => &mut [],
        }
    }

    /// Every value that it reads, the arguments of its edges included.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        let own: &[Value] = match self {
            Self::Branch(condition, _) => std::slice::from_ref(condition),
            Self::Return(values) => values,
            Self::Jump(_) | Self::Exit => &[],
        };
        own.iter().chain(self.edges().iter().flat_map(|edge| &edge.args)).copied()
    }

    /// Replaces every value that it reads.
    pub fn map_uses(&mut self, mut map: impl FnMut(Value) -> Value) {
        match self {
            Self::Branch(condition, _) => *condition = map(*condition),
            Self::Return(values) => values.iter_mut().for_each(|value| *value = map(*value)),
            Self::Jump(_) | Self::Exit => {}
        }
        for value in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            *value = map(*value);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BasicBlockData {
    pub params: Values,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// Where the terminator came from.
    pub location: Option<Location>,
}

/// A kernel's body or a device function. The first block is the entry: its parameters are the
/// function's, and no edge leads to it. Every block can be reached from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    pub name: String,
    pub results: Vec<Type>,
    pub blocks: PrimaryMap<BasicBlock, BasicBlockData>,
    pub types: PrimaryMap<Value, Type>,
    /// Bytes of local memory that one call needs for the function's own variables.
    pub frame_size: u32,
    /// What the frame's address must be a multiple of. Zero means that anything will do.
    pub frame_align: u32,
}

impl Function {
    pub fn entry(&self) -> BasicBlock {
        BasicBlock::new(0)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.values().flat_map(|block| &block.insts)
    }
}
