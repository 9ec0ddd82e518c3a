//! The warp IR: a small SSA language in which every value holds one element for each lane.
//!
//! A value's [`Type`] is only its width, as a PTX register's is; the operation says how the bits
//! are read. Blocks take parameters in place of phis. [`eval`] defines what one lane computes.
//! A [`Kernel`] prints as text that parses back, and [`Kernel::verify`] checks it.
#![forbid(unsafe_code)]

pub mod cfg;
pub mod eval;
mod function;
mod kernel;
mod op;
mod text;
mod verify;

pub use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
pub use function::{BasicBlock, BasicBlockData, Edge, Function, Inst, Terminator, Value, Values};
pub use kernel::{File, FunctionId, Kernel, Location, Variable, VariableData};
pub use op::{
    Access, AtomicOp, Axis, Barrier, BarrierKind, BinaryOp, Comparison, Conversion, DirectedOp, Geometry,
    Level, Op, Ordering, Rounding, Scope, Service, Space, Special, SurfaceBounds, TexelKind, Type, UnaryOp,
};
pub use text::ParseError;
pub use verify::VerifyError;

/// The number of lanes in a warp.
pub const WARP_SIZE: u32 = 32;
