//! One thread's part in one job, from joining it to leaving it.
//!
//! A block that polls memory may be waiting for a block that has not started. So a thread whose block keeps
//! pausing *stalls*: it gives up its seat, and if the job makes no progress it is widened by another thread,
//! until as many blocks are under way as a GPU would hold.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use warploom_api::CUDA_ERROR_LAUNCH_FAILED;

use super::tasks::Cursor;
use super::{Guard, Scheduler, State};
use crate::operation::Work;
use crate::stream::Stream;

/// A block stalls after this many pauses, which is longer than most locks are held.
const PAUSES_BEFORE_STALL: u64 = 256;
/// A stalled thread yields at each pause, and sleeps at every so many.
const PAUSES_BETWEEN_NAPS: u64 = 512;
const NAP: Duration = Duration::from_micros(50);
/// How long a job may go without starting a block before it is widened, within its residency and beyond.
const PATIENCE: Duration = Duration::from_micros(500);
const PATIENCE_BEYOND_RESIDENCY: Duration = Duration::from_millis(5);
/// Programs written for a large GPU count on more resident blocks than this device promises.
const WIDEST: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Host,
    /// With its number.
    Worker(usize),
}

/// What running work gets from the scheduler: its tasks, and a way to wait.
pub(crate) struct Turn<'a> {
    scheduler: &'static Scheduler,
    stream: &'a Stream,
    role: Role,
    cursor: Cursor,
    pauses: u64,
    stall: Option<Stall>,
    /// The thread left for lack of a seat, with units still unclaimed.
    left_early: bool,
}

/// The next unit to start, as a stalled thread last saw it, and since when.
struct Stall {
    next_unit: u64,
    since: Instant,
}

impl Role {
    fn sit(self, state: &mut State) {
        state.busy += 1;
        state.hosts_busy += usize::from(self == Self::Host);
    }

    fn stand(self, state: &mut State) {
        state.busy -= 1;
        state.hosts_busy -= usize::from(self == Self::Host);
    }
}

impl Scheduler {
    /// Works on the job of the active stream `index` until it has no more tasks. The last to leave completes it.
    pub(super) fn take_turn(&'static self, mut state: Guard, index: usize, role: Role) -> Guard {
        let stream = state.queues.active[index].stream.clone();
        let job = state.queues.active[index].job_mut().expect("only a job is offered");
        job.participants += 1;
        let cursor = Cursor::new(if let Role::Worker(number) = role { number } else { 0 }, job.parts);
        role.sit(&mut state);
        self.publish(&mut state);
        drop(state);

        let mut turn = Turn {
            scheduler: self,
            stream: &stream,
            role,
            cursor,
            pauses: 0,
            stall: None,
            left_early: false,
        };
        if let Some(work) = &*stream.running.read()
            && catch_unwind(AssertUnwindSafe(|| work.run(stream.context(), &mut turn))).is_err()
        {
            stream.context().fail(CUDA_ERROR_LAUNCH_FAILED.because("a bug in warploom stopped the device"));
        }

        let mut state = self.lock();
        if turn.stall.is_some() {
            state.absent -= 1;
        } else {
            role.stand(&mut state);
        }
        let index = state.queues.index_of(&stream).expect("a stream is active until its job is complete");
        let job = state.queues.active[index].job_mut().expect("a job is the head until it is complete");
        job.participants -= 1;
        job.width = if turn.left_early { job.width.min(job.participants.max(self.cores)) } else { 0 };
        if job.width == 0 && job.participants == 0 {
            let work = stream.running.write().take();
            let children = work.map_or_else(Vec::new, Work::finish);
            state.queues.complete(index, children);
        }
        state
    }
}

impl Turn<'_> {
    /// Claims up to `most` consecutive units. After `None` the caller must return.
    pub fn next_task(&mut self, most: u64) -> Option<Range<u64>> {
        self.pauses = 0;
        if self.stream.context().has_failed() {
            return None;
        }
        if self.stall.is_some() {
            let mut state = self.scheduler.lock();
            if state.busy >= self.scheduler.cores {
                self.left_early = !self.stream.tasks.unclaimed().is_empty();
                return None;
            }
            self.stall = None;
            state.absent -= 1;
            self.role.sit(&mut state);
        }
        self.stream.tasks.claim(&mut self.cursor, most)
    }

    /// Lets others run, because this unit waits for them. `resident` units are sure to run at once on a GPU,
    /// and if `cooperative` they are known to wait for each other.
    pub fn pause(&mut self, resident: usize, cooperative: bool) {
        self.pauses += 1;
        if self.pauses < PAUSES_BEFORE_STALL && self.stall.is_none() {
            return std::hint::spin_loop();
        }
        let unclaimed = self.stream.tasks.unclaimed();
        let now = Instant::now();
        let waited =
            self.stall.as_ref().map(|stall| (stall.next_unit == unclaimed.start).then(|| now - stall.since));
        let restart = match waited {
            None => {
                self.widen(|state, _| {
                    self.role.stand(state);
                    state.absent += 1;
                    if cooperative { resident } else { 0 }
                });
                true
            }
            Some(Some(waited)) if waited > PATIENCE && !unclaimed.is_empty() => {
                let most = if waited > PATIENCE_BEYOND_RESIDENCY { resident.max(WIDEST) } else { resident };
                self.widen(|_, participants| most.min(participants + 1));
                false
            }
            Some(waited) => waited.is_none(),
        };
        if restart {
            self.stall = Some(Stall { next_unit: unclaimed.start, since: now });
        }
        if self.pauses.is_multiple_of(PAUSES_BETWEEN_NAPS) {
            std::thread::sleep(NAP)
        } else {
            std::thread::yield_now()
        }
    }

    /// Lets the job have as many threads as `width` says, given how many it has, as far as it has units for them.
    fn widen(&self, width: impl FnOnce(&mut State, usize) -> usize) {
        let mut state = self.scheduler.lock();
        let index = state.queues.index_of(self.stream).expect("a stream is active until its job is complete");
        let participants = state.queues.active[index].job().map_or(0, |job| job.participants);
        let wanted = width(&mut state, participants);
        if let Some(job) = state.queues.active[index].job_mut().filter(|job| job.width > 0) {
            let unclaimed = self.stream.tasks.unclaimed();
            job.width = job
                .width
                .max(wanted.min(participants.saturating_add((unclaimed.end - unclaimed.start) as usize)));
        }
        self.scheduler.publish(&mut state);
    }
}
