//! What a stream can be asked to do.

use crate::choice::Choice;
use crate::context::Context;
use crate::error::Error;
use crate::kernel::Run;
use crate::routine::RoutineRun;
use crate::scheduler::Turn;
use crate::stream::{Mark, Timestamp};
use crate::transfer::{Copy, Fill, Watch};

/// Code of the program's that runs in stream order. It is told of the context's failure, if there is one.
pub type HostFunction = Box<dyn FnOnce(Option<&Error>) + Send>;

/// One entry of a stream.
#[allow(clippy::large_enum_variant, reason = "work is the common case, and must not allocate")]
pub enum Operation {
    /// Something for the pool to do.
    Work(Work),
    /// A call of the program's own code.
    Host(HostFunction),
    /// Holds the stream up until a point in another is reached.
    Wait(Mark),
    /// Notes the time.
    Stamp(Timestamp),
    /// Only takes its place in the order.
    Nothing,
}

/// An operation that is cut into units, which any threads may run in any order.
pub enum Work {
    /// A kernel. Its units are its blocks.
    Kernel(Run),
    /// A copy.
    Copy(Copy),
    /// A memset.
    Fill(Fill),
    /// A wait for a value in memory.
    Watch(Watch),
    /// The work of a library such as cuBLAS.
    Routine(RoutineRun),
    /// A choice of further operations.
    Choice(Choice),
}

impl Operation {
    /// Whether it may wait for the host, or for an operation that is given later.
    pub(crate) fn is_open_ended(&self) -> bool {
        match self {
            Self::Work(Work::Watch(_)) | Self::Host(_) => true,
            Self::Work(work) => work.may_poll(),
            _ => false,
        }
    }
}

impl Work {
    /// Whether its observer wants its units one at a time.
    pub(crate) fn is_serial(&self) -> bool {
        matches!(self, Self::Kernel(run) if run.observer().is_some_and(|observer| observer.in_block_order()))
    }

    pub(crate) fn units(&self) -> u64 {
        match self {
            Self::Kernel(run) => run.launch().shape().blocks(),
            Self::Copy(copy) => copy.units(),
            Self::Fill(fill) => fill.units(),
            Self::Watch(_) | Self::Choice(_) => 1,
            Self::Routine(routine) => routine.units(),
        }
    }

    /// Whether a unit may wait for another, so that they must start one by one in rising order.
    pub(crate) fn may_poll(&self) -> bool {
        matches!(self, Self::Kernel(run) if run.launch().may_poll())
    }

    /// Runs tasks for as long as `turn` has any.
    pub(crate) fn run(&self, context: &Context, turn: &mut Turn) {
        match self {
            Self::Kernel(run) => run.run(turn),
            Self::Copy(copy) => copy.run(context, turn),
            Self::Fill(fill) => fill.run(context, turn),
            Self::Watch(watch) => watch.run(context, turn),
            Self::Choice(choice) => choice.run(context, turn),
            Self::Routine(routine) => routine.run(context, turn),
        }
    }

    /// Ends the work when no thread runs it any more. Returns what must follow before it counts as complete.
    pub(crate) fn finish(self) -> Vec<Operation> {
        match self {
            Self::Kernel(run) => run.finish(),
            Self::Choice(choice) => choice.finish(),
            _ => Vec::new(),
        }
    }
}

impl From<Work> for Operation {
    fn from(work: Work) -> Self {
        Self::Work(work)
    }
}
