//! Stream order: which operation of which stream may run now.
//!
//! Only streams with unfinished operations are here. The first operation of each is its *head*: a job for the
//! pool, a wait for another stream, or a host function. Nothing in this file waits or runs a job.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use super::clock::Clock;
use crate::observer::observe;
use crate::operation::{HostFunction, Operation, Work};
use crate::stream::{Mark, Stream, StreamKind};

/// Work that threads of the pool can join.
#[derive(Debug)]
pub(super) struct Job {
    pub units: u64,
    /// How many parts its tasks are cut into.
    pub parts: usize,
    pub participants: usize,
    /// The most participants that it can use. Zero once every unit is claimed.
    pub width: usize,
    /// How many participants have found themselves stuck while `stuck_at` was the next unit to start.
    pub votes: usize,
    pub stuck_at: u64,
}

impl Job {
    /// How many more threads could join.
    pub fn vacancies(&self) -> usize {
        self.width.saturating_sub(self.participants)
    }
}

enum Head {
    Job(Job),
    Blocked(Mark),
    HostFunction,
}

/// A stream with unfinished operations.
pub(super) struct Active {
    pub stream: Arc<Stream>,
    head: Head,
    behind: VecDeque<Operation>,
    /// Operations that kernels put in themselves. The host's operation is complete only when they are.
    children: usize,
    /// The earliest position that a sleeping host thread waits for.
    pub awaited: u64,
}

impl Active {
    pub fn job(&self) -> Option<&Job> {
        if let Head::Job(job) = &self.head { Some(job) } else { None }
    }

    pub fn job_mut(&mut self) -> Option<&mut Job> {
        if let Head::Job(job) = &mut self.head { Some(job) } else { None }
    }

    /// Counts the operation that was the head as done.
    fn count_completion(&mut self) {
        if self.children > 0 {
            self.children -= 1;
            return;
        }
        let completed = self.stream.completed.0.load(Relaxed) + 1;
        self.stream.completed.0.store(completed, Release);
        if completed >= self.awaited {
            self.awaited = u64::MAX;
            self.stream.progress.notify_all();
        }
    }
}

pub(super) struct Queues {
    /// In the order in which they became active.
    pub active: Vec<Active>,
    /// Heads that wait for the thread that calls host functions.
    pub host_functions: VecDeque<(Arc<Stream>, HostFunction)>,
    pub clock: Clock,
    /// How many jobs have ever finished.
    pub finished_jobs: u64,
    spare_storage: Vec<VecDeque<Operation>>,
    cores: usize,
}

impl Queues {
    pub fn new(cores: usize) -> Self {
        let (active, host_functions, spare_storage) = Default::default();
        Self { active, host_functions, clock: Clock::new(), finished_jobs: 0, spare_storage, cores }
    }

    pub fn index_of(&self, stream: &Stream) -> Option<usize> {
        self.active.iter().position(|active| std::ptr::eq(&*active.stream, stream))
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.active.iter().filter_map(Active::job)
    }

    /// Appends an operation, after the waits that the legacy default stream implies. Returns its position.
    pub fn submit(&mut self, stream: &Arc<Stream>, operation: Operation) -> u64 {
        // A wait for an unfinished stream takes no stream out of `active`, so the indices hold.
        for index in 0..if stream.kind() == StreamKind::NonBlocking { 0 } else { self.active.len() } {
            let other = &self.active[index].stream;
            if stream.is_ordered_with(other) && !self.already_follows(stream, other) {
                self.append(stream, Operation::Wait(other.end()));
            }
        }
        self.append(stream, operation)
    }

    /// Whether the latest wait in `stream` is for all that `other` holds now.
    fn already_follows(&self, stream: &Stream, other: &Stream) -> bool {
        stream.last_followed.0.load(Relaxed) == other.id()
            && stream.last_followed.1.load(Relaxed) == other.submitted()
    }

    fn append(&mut self, stream: &Arc<Stream>, operation: Operation) -> u64 {
        let position = stream.submitted() + 1;
        stream.submitted.store(position, Release);
        observe(|observer| {
            observer.submitted(stream, position, &operation);
            if let Operation::Work(Work::Kernel(run)) = &operation {
                run.observer().inspect(|observer| observer.queued(stream, position));
            }
        });
        if let Operation::Wait(mark) = &operation {
            stream.last_followed.0.store(mark.stream.id(), Relaxed);
            stream.last_followed.1.store(mark.position, Relaxed);
        }
        if let Some(index) = self.index_of(stream) {
            self.active[index].behind.push_back(operation);
        } else {
            let mut behind = self.spare_storage.pop().unwrap_or_default();
            behind.push_back(operation);
            let (stream, head) = (stream.clone(), Head::HostFunction);
            self.active.push(Active { stream, head, behind, children: 0, awaited: u64::MAX });
            self.start_next(self.active.len() - 1);
            self.update_clock();
        }
        position
    }

    /// Ends the head of a stream, puts `children` first in it, and starts whatever can start now.
    pub fn complete(&mut self, mut index: usize, children: Vec<Operation>) {
        self.finished_jobs += 1;
        let active = &mut self.active[index];
        active.children += children.len();
        children.into_iter().rev().for_each(|child| active.behind.push_front(child));
        loop {
            self.active[index].count_completion();
            self.start_next(index);
            let released = |active: &Active| matches!(&active.head, Head::Blocked(mark) if mark.is_reached());
            let Some(next) = self.active.iter().position(released) else { break };
            index = next;
        }
        self.update_clock();
    }

    /// Makes the next operation the head, doing on the spot those that take no time.
    fn start_next(&mut self, index: usize) {
        let active = &mut self.active[index];
        while let Some(operation) = active.behind.pop_front() {
            match operation {
                Operation::Wait(mark) if !mark.is_reached() => return active.head = Head::Blocked(mark),
                Operation::Wait(_) | Operation::Nothing => {}
                Operation::Stamp(stamp) => stamp.set(self.clock.now()),
                Operation::Host(function) => {
                    self.host_functions.push_back((active.stream.clone(), function));
                    return active.head = Head::HostFunction;
                }
                Operation::Work(work) => {
                    let units = work.units();
                    let width = if work.is_serial() { 1 } else { units.clamp(1, self.cores as u64) as usize };
                    if let Work::Copy(_) | Work::Fill(_) = work {
                        let position = || active.stream.completed.0.load(Relaxed) + 1;
                        observe(|observer| observer.transferring(&active.stream, position(), &work));
                    }
                    let parts = if work.may_poll() { 1 } else { width };
                    active.stream.tasks.reset(units, parts);
                    *active.stream.running.write() = Some(work);
                    return active.head =
                        Head::Job(Job { units, parts, participants: 0, width, votes: 0, stuck_at: 0 });
                }
            }
            active.count_completion();
        }
        self.spare_storage.push(self.active.remove(index).behind);
    }

    /// The stream whose job a worker should join: by priority, then the emptiest, then the oldest.
    pub fn most_deserving(&self) -> Option<usize> {
        let rank = |(index, active): (usize, &Active)| {
            let job = active.job().filter(|job| job.vacancies() > 0)?;
            Some((active.stream.priority(), job.participants, index))
        };
        self.active.iter().enumerate().filter_map(rank).min().map(|(.., index)| index)
    }

    /// The stream whose job holds up `stream`, if that job has a vacancy.
    pub fn awaited_by<'a>(&'a self, mut stream: &'a Stream) -> Option<usize> {
        loop {
            let index = self.index_of(stream)?;
            match &self.active[index].head {
                Head::Blocked(mark) => stream = &mark.stream,
                Head::Job(job) => return (job.vacancies() > 0).then_some(index),
                Head::HostFunction => return None,
            }
        }
    }

    pub fn update_clock(&mut self) {
        let stopped = self.clock.compilations > 0 && self.jobs().next().is_none();
        self.clock.set_stopped(stopped);
    }
}
