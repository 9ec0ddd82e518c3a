//! Where a checker or a profiler watches the device: its allocations, and the order of all that it is asked to do.

use std::ops::Range;
use std::sync::OnceLock;

use warploom_api::Error;
use warploom_engine::{self as engine, Arena, Fault};
use warploom_interpreter::{self as interpreter, Interpreter};

use crate::context::Context;
use crate::kernel::Launch;
use crate::memory::Allocation;
use crate::operation::{Operation, Work};
use crate::routine::RoutineReport;
use crate::stream::{Mark, Stream};
use crate::sync::Mutex;

/// Hears of everything that bears on what memory holds and on what happens before what.
///
/// Its methods are called under the device's locks, so they must not call back into the device. While there is
/// an observer, operations run in the order in which the host gave them, unless one may wait for a later one.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// Memory was allocated, mapped or registered.
    fn allocated(&self, allocation: &Allocation) {}

    /// Other processes may write the memory from now on.
    fn shared(&self, allocation: &Allocation) {}

    /// Memory was freed, unmapped or unregistered.
    fn freed(&self, allocation: &Allocation) {}

    /// The end of a context is about to free memory that the program never did.
    fn abandoned(&self, allocation: &Allocation) {}

    /// The block at `address` goes back to its pool when a stream reaches `mark`.
    fn freed_in_stream(&self, address: u64, mark: &Mark) {}

    /// A stream was given the operation that it will have done at `position`. The waits that the legacy default
    /// stream implies come here only if they are still needed, which depends on timing. An observer that wants
    /// the same order on every run derives those from [`Stream::is_ordered_with`].
    fn submitted(&self, stream: &Stream, position: u64, operation: &Operation) {}

    /// The calling host thread has learned that a stream has reached `position`.
    fn host_waited(&self, stream: &Stream, position: u64) {}

    /// The calling host thread has waited for all that the streams of a context held when it began to wait.
    fn host_waited_for_all(&self, context: &Context) {}

    /// A launch is about to be queued. If it is to be watched, it is interpreted.
    fn watch(&self, launch: &Launch) -> Option<Box<dyn LaunchObserver>> {
        None
    }

    /// A graph is about to give its operations to a stream.
    fn graph_launched(&self) {}

    /// A stream begins the copy or memset at `position`.
    fn transferring(&self, stream: &Stream, position: u64, work: &Work) {}

    /// A stream has run the library's routine at `position`. Returns whether the observer tells the user if that
    /// has failed.
    fn routine_ran(&self, stream: &Stream, position: u64, report: &RoutineReport) -> bool {
        false
    }

    /// Other PTX to load for a fat binary that holds `ptx`.
    fn substitute(&self, container: &[u8], ptx: &str) -> Option<String> {
        None
    }

    /// Whether allocations are to lie apart, and freed addresses to stay unused for long.
    fn wants_guard_zones(&self) -> bool {
        false
    }

    /// A function of the API has failed, on the calling thread. `code` is the name of its result.
    fn call_failed(&self, function: &str, code: &str, error: &Error) {}

    /// Host code has faulted on a device address. This runs in a signal handler. Returns whether the observer
    /// tells the user.
    fn host_faulted(&self, address: u64) -> bool {
        false
    }

    /// The process is exiting.
    fn exit(&self) {}
}

/// Watches one run of a launch, from all the threads that take part in it.
#[allow(unused_variables)]
pub trait LaunchObserver: Send + Sync {
    /// Whether blocks are to start one by one in rising order, each when the last has ended or stalled.
    fn in_block_order(&self) -> bool {
        false
    }

    /// The launch has its place in a stream. One that a kernel made never gets one.
    fn queued(&self, stream: &Stream, position: u64) {}

    /// Runs some of the blocks. A fault fails the launch, and the device says nothing about it if it is
    /// [`Cancelled`](engine::FaultKind::Cancelled) or if [`explains_faults`](Self::explains_faults).
    fn run(&self, blocks: Blocks) -> Result<(), Fault>;

    /// Whether the observer tells the user of faults itself.
    fn explains_faults(&self) -> bool {
        false
    }

    /// No block runs any more.
    fn finish(self: Box<Self>) {}
}

/// Consecutive blocks of a launch, with all that the calling thread needs to interpret them.
pub struct Blocks<'a> {
    pub(crate) launch: &'a Launch,
    pub(crate) setting: &'a engine::Launch<'a>,
    pub(crate) arena: &'a Arena,
    pub(crate) interpreter: &'a Interpreter,
    pub(crate) range: Range<u64>,
}

impl<'a> Blocks<'a> {
    /// What they are blocks of.
    pub fn launch(&self) -> &'a Launch {
        self.launch
    }

    /// The launch as an engine sees it.
    pub fn setting(&self) -> &'a engine::Launch<'a> {
        self.setting
    }

    /// Their shared and local memory.
    pub fn arena(&self) -> &'a Arena {
        self.arena
    }

    /// Their linear indices.
    pub fn range(&self) -> Range<u64> {
        self.range.clone()
    }

    /// Interprets those in `part`, and returns the number of warp instructions.
    pub fn run(
        &mut self,
        part: Range<u64>,
        observer: Option<&mut dyn interpreter::Observer>,
    ) -> Result<u64, Fault> {
        let Self { setting, arena, interpreter, .. } = *self;
        // SAFETY: the arena is lent to this value, and `Memory` lays addresses out so that all others fault.
        unsafe {
            match observer {
                Some(observer) => interpreter.run_observed(setting, arena, part, observer),
                None => engine::Engine::run(interpreter, setting, arena, part),
            }
        }
    }
}

static OBSERVER: OnceLock<&'static dyn Observer> = OnceLock::new();

/// Installs the observer of this process. Returns false if it has one already.
pub fn set_observer(observer: &'static dyn Observer) -> bool {
    OBSERVER.set(observer).is_ok()
}

/// The observer of this process, if it has one.
#[inline]
pub fn observer() -> Option<&'static dyn Observer> {
    OBSERVER.get().copied()
}

/// Waits for an operation that was just submitted, unless it or an unfinished one is `open_ended`: it may wait
/// for what the host does next.
pub(crate) fn keep_in_step(submitted: Mark, open_ended: bool) {
    static UNFINISHED: std::sync::LazyLock<Mutex<Vec<Mark>>> = std::sync::LazyLock::new(Mutex::default);
    let mut unfinished = UNFINISHED.lock();
    unfinished.retain(|mark| !mark.is_reached());
    if open_ended {
        unfinished.push(submitted);
    } else if unfinished.is_empty() {
        drop(unfinished);
        submitted.wait();
    }
}

#[inline]
pub(crate) fn observe(tell: impl FnOnce(&dyn Observer)) {
    if let Some(observer) = OBSERVER.get() {
        tell(*observer);
    }
}
