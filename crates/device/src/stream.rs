//! Streams, and the points in them that events and waits refer to.

use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Arc, Condvar, OnceLock};
use std::time::Duration;

use crate::context::Context;
use crate::error::Result;
use crate::observer::{keep_in_step, observe, observer};
use crate::operation::{Operation, Work};
use crate::scheduler::{Tasks, scheduler};
use crate::sync::{Padded, RwLock};

/// A stream with more unfinished operations than this makes the host wait, as a GPU's launch queue does.
const DEPTH: u64 = 2048;

/// How a stream is ordered against the others of its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StreamKind {
    /// The legacy default stream. Its operations wait for all blocking streams, and theirs wait for it.
    Legacy,
    /// An ordinary stream.
    Blocking,
    /// A stream that waits only where it is told to.
    NonBlocking,
}

/// A queue of operations that run one after another. It lives until the last of them is done.
pub struct Stream {
    id: u64,
    context: Arc<Context>,
    kind: StreamKind,
    priority: i32,
    // The rest belongs to the scheduler, and changes only under its lock.
    pub(crate) submitted: AtomicU64,
    pub(crate) completed: Padded<AtomicU64>,
    /// The stream and position of the latest wait that was appended.
    pub(crate) last_followed: (AtomicU64, AtomicU64),
    pub(crate) running: RwLock<Option<Work>>,
    pub(crate) tasks: Tasks,
    pub(crate) progress: Condvar,
}

/// A point in a stream, which is reached when all operations before it are complete.
#[derive(Clone, Debug)]
pub struct Mark {
    pub(crate) stream: Arc<Stream>,
    pub(crate) position: u64,
}

/// The device's time when a stream reached some point.
#[derive(Clone, Debug, Default)]
pub struct Timestamp(Arc<OnceLock<Duration>>);

impl Stream {
    /// An empty stream. A lower `priority` gets free cores first.
    pub fn new(context: Arc<Context>, kind: StreamKind, priority: i32) -> Arc<Self> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let (id, tasks) = (LAST_ID.fetch_add(1, Relaxed) + 1, Tasks::new(scheduler().cores()));
        let (submitted, completed, last_followed, running, progress) = Default::default();
        Arc::new(Self {
            id,
            context,
            kind,
            priority,
            submitted,
            completed,
            last_followed,
            running,
            tasks,
            progress,
        })
    }

    /// A number that no other stream of the process has had.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// How it is ordered against other streams.
    pub fn kind(&self) -> StreamKind {
        self.kind
    }

    /// Its priority: lower is more urgent.
    pub fn priority(&self) -> i32 {
        self.priority
    }

    /// Appends an operation.
    pub fn submit(self: &Arc<Self>, operation: Operation) {
        let open_ended = observer().map(|_| operation.is_open_ended());
        let position = scheduler().submit(self, operation);
        if let Some(open_ended) = open_ended {
            keep_in_step(Mark { stream: self.clone(), position }, open_ended);
        }
        if position > DEPTH && !self.has_reached(position - DEPTH) {
            scheduler().wait(self, position - DEPTH / 2);
        }
    }

    /// Appends an operation and waits for it. Fails if the context has.
    pub fn run(self: &Arc<Self>, operation: Operation) -> Result<()> {
        scheduler().submit_and_wait(self, operation);
        observe(|observer| observer.host_waited(self, self.completed.0.load(Relaxed)));
        self.context.report()
    }

    /// Waits for all that the stream holds now. Fails if the context has.
    pub fn synchronise(self: &Arc<Self>) -> Result<()> {
        match self.kind {
            StreamKind::Legacy => self.run(Operation::Nothing),
            _ => self.end().synchronise(),
        }
    }

    /// Whether all that the stream holds is done. Fails if the context has.
    pub fn query(self: &Arc<Self>) -> Result<bool> {
        let others_busy = || !scheduler().unfinished(|other| self.is_ordered_with(other)).is_empty();
        Ok(self.end().query()? && !(self.kind == StreamKind::Legacy && others_busy()))
    }

    pub(crate) fn mark(self: &Arc<Self>) -> Mark {
        if self.kind != StreamKind::NonBlocking {
            self.submit(Operation::Nothing);
        }
        self.end()
    }

    /// The point after all that an operation appended now would follow. If `timed`, the time at which it is reached is noted, and kernels that are launched
    /// from now on count as timed: see [`Context::set_timing`].
    pub fn record(self: &Arc<Self>, timed: bool) -> (Mark, Option<Timestamp>) {
        if !timed {
            return (self.mark(), None);
        }
        let stamp = Timestamp::default();
        self.context.set_timing(true);
        self.submit(Operation::Stamp(stamp.clone()));
        (self.end(), Some(stamp))
    }

    pub(crate) fn end(self: &Arc<Self>) -> Mark {
        Mark { stream: self.clone(), position: self.submitted() }
    }

    pub(crate) fn submitted(&self) -> u64 {
        self.submitted.load(Acquire)
    }

    pub(crate) fn has_reached(&self, position: u64) -> bool {
        self.completed.0.load(Acquire) >= position
    }

    /// Whether the two streams wait for each other without being told to.
    pub fn is_ordered_with(&self, other: &Self) -> bool {
        use StreamKind::{Blocking, Legacy};
        matches!((self.kind, other.kind), (Legacy, Blocking) | (Blocking, Legacy))
            && Arc::ptr_eq(&self.context, &other.context)
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "stream {}", self.id)
    }
}

impl Mark {
    /// The stream that it lies in.
    pub fn stream(&self) -> &Arc<Stream> {
        &self.stream
    }

    /// How many operations of that stream come before it.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Whether the point is reached. Fails if its context has.
    pub fn query(&self) -> Result<bool> {
        if !self.is_reached() {
            return self.stream.context.check().map(|()| false);
        }
        self.synchronise().map(|()| true)
    }

    /// Waits until the point is reached. Fails if its context has.
    pub fn synchronise(&self) -> Result<()> {
        self.wait();
        observe(|observer| observer.host_waited(&self.stream, self.position));
        self.stream.context.report()
    }

    /// Whether the point is reached. Unlike [`query`](Self::query), it tells the program nothing.
    pub fn is_reached(&self) -> bool {
        self.stream.has_reached(self.position)
    }

    pub(crate) fn wait(&self) {
        scheduler().wait(&self.stream, self.position);
    }
}

impl Timestamp {
    /// The time, from an arbitrary origin, once the point is reached.
    pub fn get(&self) -> Option<Duration> {
        self.0.get().copied()
    }

    pub(crate) fn set(&self, time: Duration) {
        _ = self.0.set(time);
    }
}
