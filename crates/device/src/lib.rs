//! The CPU device: a GPU's memory, streams and launches, on this machine's cores.
//!
//! The [`Platform`] has the devices' [`Model`] and [`Memory`]. A [`Context`] holds what a failure takes with it.
//! [`Code`] becomes a [`Module`] in a context, whose [`Function`]s are launched by giving a [`Stream`] an
//! [`Operation`]. The `scheduler` runs all streams' operations, and an [`Observer`] can watch.
//!
//! It knows CUDA's error codes and limits, and nothing of the API's handles, flags or default streams.

mod choice;
mod context;
mod error;
mod image;
mod kernel;
mod memory;
mod module;
mod observer;
mod operation;
mod platform;
mod report;
mod routine;
mod scheduler;
mod settings;
mod stream;
pub mod sync;
mod transfer;

pub use choice::Choice;
pub use context::Context;
pub use error::{invalid, require};
pub use image::ImageObject;
pub use kernel::{Arguments, Function, Launch, Run, Shape};
pub use memory::{
    ALIGNMENT, Allocation, Buffer, DeviceSet, GRANULE, Holder, Memory, MemoryKind, PhysicalMemory, Pool,
    PoolUsage, SharedMapping, Ticket,
};
pub use module::{Code, Module};
pub use observer::{Blocks, LaunchObserver, Observer, observer, set_observer};
pub use operation::{HostFunction, Operation, Work};
pub use platform::Platform;
pub use report::demangled;
pub use routine::{RoutineReport, RoutineRun};
pub use scheduler::in_host_function;
pub use stream::{Mark, Stream, StreamKind, Timestamp};
pub use transfer::{Copy, Extent, Fill, Pitch, Span, Watch};
pub use warploom_ir::WARP_SIZE;
pub use warploom_model::{ImageLimits, Model};
pub use warploom_routine::Access;
