//! One thread's part in one job, from joining it to leaving it.
//!
//! A block that polls memory may be waiting for a block that has not started. So a thread whose block keeps
//! pausing *stalls*: it gives up its seat to other jobs. More threads would only slow a job that is making
//! progress, since whichever block can move must first get a core. So a job is widened only when every one of its
//! threads has *voted* that it is stuck: it has polled again and again while no block started.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use warploom_api::CUDA_ERROR_LAUNCH_FAILED;

use super::tasks::{Cursor, Grain};
use super::{Guard, Scheduler, State};
use crate::operation::Work;
use crate::stream::Stream;

/// A block stalls after this many pauses, which is longer than most locks are held.
const PAUSES_BEFORE_STALL: u64 = 64;
/// A stalled thread yields at each pause, and sleeps at every so many.
const PAUSES_BETWEEN_NAPS: u64 = 512;
const NAP: Duration = Duration::from_micros(50);
/// A thread votes when no block has started for this many of its pauses, and for a while: at least the patience
/// here, and longer in a job that has been making progress for long.
const PAUSES_BEFORE_VOTE: u64 = 16;
const PATIENCE: Duration = Duration::from_millis(1);
const PATIENCE_BEYOND_RESIDENCY: Duration = Duration::from_millis(250);
/// Programs written for a large GPU count on more resident blocks than this device promises.
const WIDEST: usize = 512;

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
    first_stall: Option<Instant>,
    /// The thread left for lack of a seat, with units still unclaimed.
    left_early: bool,
}

/// What a stalled thread has seen since the job last started a unit.
struct Stall {
    next_unit: u64,
    since: Instant,
    pauses: u64,
    voted: bool,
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
            first_stall: None,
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
        if !turn.left_early {
            job.width = 0;
        } else if turn.stall.is_some_and(|stall| stall.voted && stall.next_unit == job.stuck_at) {
            job.votes -= 1;
        }
        if job.width == 0 && job.participants == 0 {
            let work = stream.running.write().take();
            let children = work.map_or_else(Vec::new, Work::finish);
            state.queues.complete(index, children);
        }
        state
    }
}

impl Turn<'_> {
    /// The job's stream, and its position there.
    pub fn place(&self) -> (&Stream, u64) {
        (self.stream, self.stream.completed.0.load(Relaxed) + 1)
    }

    /// Claims consecutive units. After `None` the caller must return.
    pub fn next_task(&mut self, grain: Grain) -> Option<Range<u64>> {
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
        self.stream.tasks.claim(&mut self.cursor, grain)
    }

    /// Lets others run, because this unit waits for them. `resident` units are sure to run at once on a GPU,
    /// and if `cooperative` they are known to wait for each other.
    pub fn pause(&mut self, resident: usize, cooperative: bool) {
        self.pauses += 1;
        if self.pauses < PAUSES_BEFORE_STALL && self.stall.is_none() {
            return std::hint::spin_loop();
        }
        if self.stall.is_none() {
            self.update_job(|state, _| {
                self.role.stand(state);
                state.absent += 1;
                if cooperative { resident } else { 0 }
            });
        }
        let (unclaimed, now) = (self.stream.tasks.unclaimed(), Instant::now());
        let first_stall = *self.first_stall.get_or_insert(now);
        let fresh = Stall { next_unit: unclaimed.start, since: now, pauses: 0, voted: false };
        let mut stall = self.stall.take().filter(|stall| stall.next_unit == unclaimed.start).unwrap_or(fresh);
        stall.pauses += 1;
        if !stall.voted && !unclaimed.is_empty() && stall.pauses.is_multiple_of(PAUSES_BEFORE_VOTE) {
            let patience = ((stall.since - first_stall) / 4).clamp(PATIENCE, PATIENCE_BEYOND_RESIDENCY);
            stall.voted = now - stall.since > patience && self.vote(&stall, resident);
        }
        // Once every thread has long been stuck with blocks still to start, only the host can help.
        let hopeless = stall.voted && now - stall.since > 2 * PATIENCE_BEYOND_RESIDENCY;
        self.stall = Some(stall);
        match (hopeless, self.pauses % PAUSES_BETWEEN_NAPS) {
            (true, count) if count.is_multiple_of(4) => std::thread::sleep(PATIENCE),
            (_, 0) => std::thread::sleep(NAP),
            _ => std::thread::yield_now(),
        }
    }

    /// Returns whether the vote counted. The last vote doubles the job's threads.
    fn vote(&self, stall: &Stall, resident: usize) -> bool {
        let mut counted = false;
        self.update_job(|state, index| {
            let Some(job) = state.queues.active[index].job_mut() else { return 0 };
            let within_residency = job.participants < resident;
            counted = stall.next_unit >= job.stuck_at
                && (within_residency || stall.since.elapsed() > PATIENCE_BEYOND_RESIDENCY);
            if !counted {
                return 0;
            }
            job.votes = if job.stuck_at == stall.next_unit { job.votes + 1 } else { 1 };
            job.stuck_at = stall.next_unit;
            let most = if within_residency { resident } else { resident.max(WIDEST) };
            if job.votes >= job.participants { most.min(2 * job.participants) } else { 0 }
        });
        counted
    }

    /// Calls `update` with the job's index among the active streams. It returns how many threads the job should
    /// have at least, which is granted as far as there are units for them.
    fn update_job(&self, update: impl FnOnce(&mut State, usize) -> usize) {
        let mut state = self.scheduler.lock();
        let index = state.queues.index_of(self.stream).expect("a stream is active until its job is complete");
        let wanted = update(&mut state, index);
        if let Some(job) = state.queues.active[index].job_mut().filter(|job| job.width > 0) {
            let unclaimed = self.stream.tasks.unclaimed();
            let useful = job.participants.saturating_add((unclaimed.end - unclaimed.start) as usize);
            job.width = job.width.max(wanted.min(useful));
        }
        self.scheduler.publish(&mut state);
    }
}
