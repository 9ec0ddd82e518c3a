//! Runs the operations of all streams on one pool of threads.
//!
//! There is one *seat* per core, and a thread needs a seat to run a job or to spin. Workers take any job. A host
//! thread takes part only in the job that it is waiting for, and the last seat is kept for it, because a launch is
//! usually followed by a wait. If no host thread comes, the monitor gives that seat to a worker.
//!
//! A spinning worker joins a job only when it has been on offer for two looks in a row, so a tiny launch and the
//! wait for it stay on the host's core.
//!
//! All state is under one lock, which is never held while work runs. Whoever changes the state calls
//! [`Scheduler::publish`] before letting go, and that is the only place where workers are woken.

mod clock;
mod monitor;
mod queues;
mod tasks;
mod turn;
mod watchdog;
mod workers;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Condvar, LazyLock, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use smallvec::SmallVec;

use self::queues::Queues;
pub(crate) use self::tasks::{Grain, Tasks};
pub(crate) use self::turn::Turn;
pub use self::workers::in_host_function;
use self::workers::{Service, Sleeper};
use crate::operation::Operation;
use crate::stream::{Mark, Stream};
use crate::sync::{Mutex, Padded};

/// How long a waiting host thread spins before it sleeps.
const HOST_SPIN: Duration = Duration::from_millis(1);

type Guard = MutexGuard<'static, State>;

pub(crate) struct Scheduler {
    cores: usize,
    state: Padded<Mutex<State>>,
    signals: Padded<Signals>,
    monitor_bell: Condvar,
    host_function_bell: Condvar,
}

/// What spinning threads watch, so that they leave the lock alone.
#[derive(Default)]
struct Signals {
    /// Odd while some job has a vacancy. It grows at each change.
    offer: AtomicU64,
    /// More threads are awake than there are seats.
    crowded: AtomicBool,
}

struct State {
    queues: Queues,
    /// Threads of either kind that are running a job, and are not stalled.
    busy: usize,
    /// Workers that are spinning, or have been woken and have yet to look for a job.
    searching: usize,
    hosts_spinning: usize,
    /// Those of `busy` that are host threads.
    hosts_busy: usize,
    /// Sleeping hosts and stalled threads: while there are any, no seat is kept for a host.
    absent: usize,
    /// The monitor lets the next worker join a job although every seat is taken.
    extra_seat: bool,
    sleepers: Vec<Sleeper>,
    workers: usize,
    monitor: Service,
    host_function_caller: Service,
}

impl State {
    fn awake(&self) -> usize {
        self.busy + self.searching + self.hosts_spinning
    }

    /// The seats in use, with one more if `keep` and no host thread has one.
    fn seats_taken(&self, keep: bool) -> usize {
        self.awake() + usize::from(keep && self.hosts_busy + self.hosts_spinning == 0)
    }
}

/// The scheduler of this process. All devices share it, since they share the cores.
pub(crate) fn scheduler() -> &'static Scheduler {
    static SCHEDULER: LazyLock<Scheduler> = LazyLock::new(|| Scheduler::new(warploom_os::core_count()));
    &SCHEDULER
}

impl Scheduler {
    fn new(cores: usize) -> Self {
        let state = State {
            queues: Queues::new(cores),
            busy: 0,
            searching: 0,
            hosts_spinning: 0,
            hosts_busy: 0,
            absent: 0,
            extra_seat: false,
            sleepers: Vec::new(),
            workers: 0,
            monitor: Service::NotStarted,
            host_function_caller: Service::NotStarted,
        };
        let (signals, monitor_bell, host_function_bell) = Default::default();
        Self { cores, state: Padded(Mutex::new(state)), signals, monitor_bell, host_function_bell }
    }

    pub fn cores(&self) -> usize {
        self.cores
    }

    /// Appends an operation to a stream, and returns its position.
    pub fn submit(&'static self, stream: &Arc<Stream>, operation: Operation) -> u64 {
        let mut state = self.lock();
        let position = state.queues.submit(stream, operation);
        self.publish(&mut state);
        position
    }

    /// Appends an operation and waits for it. One that needs no help wakes nobody.
    pub fn submit_and_wait(&'static self, stream: &Arc<Stream>, operation: Operation) {
        let mut state = self.lock();
        let position = state.queues.submit(stream, operation);
        self.help(&mut Some(state), stream, position);
    }

    /// Waits until `stream` has completed the operation at `position`.
    pub fn wait(&'static self, stream: &Arc<Stream>, position: u64) {
        if !stream.has_reached(position) {
            self.help(&mut None, stream, position);
        }
    }

    /// Waits for all that the chosen streams hold now.
    pub fn wait_for_all(&'static self, chosen: impl Fn(&Stream) -> bool) {
        let state = self.lock();
        let ends = Self::ends(&state, chosen);
        let mut held = Some(state);
        ends.iter().for_each(|end| self.help(&mut held, &end.stream, end.position));
    }

    /// The present ends of those chosen streams that have unfinished operations.
    pub fn unfinished(&'static self, chosen: impl Fn(&Stream) -> bool) -> SmallVec<[Mark; 4]> {
        Self::ends(&self.lock(), chosen)
    }

    fn ends(state: &State, chosen: impl Fn(&Stream) -> bool) -> SmallVec<[Mark; 4]> {
        let streams = state.queues.active.iter().map(|active| &active.stream);
        streams.filter(|stream| chosen(stream)).map(Stream::end).collect()
    }

    /// Runs `compile` with the events' clock stopped whenever the device is idle.
    pub fn off_the_clock<T>(&'static self, compile: impl FnOnce() -> T) -> T {
        struct Compiling(&'static Scheduler);
        impl Compiling {
            fn count(&self, change: isize) {
                let queues = &mut self.0.lock().queues;
                queues.clock.compilations = queues.clock.compilations.saturating_add_signed(change);
                queues.update_clock();
            }
        }
        impl Drop for Compiling {
            fn drop(&mut self) {
                self.count(-1);
            }
        }
        let compiling = Compiling(self);
        compiling.count(1);
        compile()
    }

    fn lock(&'static self) -> Guard {
        self.state.0.lock()
    }

    /// A host thread's wait: it works if it can, else spins if there is a seat, else sleeps.
    /// Takes the lock from `held` if it is there, and leaves it there.
    fn help(&'static self, held: &mut Option<Guard>, stream: &Arc<Stream>, position: u64) {
        let mut state = held.take().unwrap_or_else(|| self.lock());
        let mut patient = true;
        while !stream.has_reached(position) {
            if let Some(index) = state.queues.awaited_by(stream).filter(|_| state.busy < self.cores) {
                state = self.take_turn(state, index, turn::Role::Host);
                patient = true;
            } else if patient && state.awake() < self.cores {
                state.hosts_spinning += 1;
                self.publish(&mut state);
                let seen = self.offer();
                drop(state);
                let next_offer = (seen + 1) | 1;
                let news = || stream.has_reached(position) || self.offer() >= next_offer;
                patient = spin_until(HOST_SPIN, news);
                state = self.lock();
                state.hosts_spinning -= 1;
            } else {
                if let Some(index) = state.queues.index_of(stream) {
                    let awaited = &mut state.queues.active[index].awaited;
                    *awaited = position.min(*awaited);
                }
                state.absent += 1;
                self.publish(&mut state);
                state = stream.progress.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.absent -= 1;
            }
        }
        self.publish(&mut state);
        *held = Some(state);
    }

    fn offer(&self) -> u64 {
        self.signals.0.offer.load(Relaxed)
    }

    /// Tells spinning threads how things stand, and wakes those that are needed.
    fn publish(&'static self, state: &mut State) {
        let vacancies: usize = state.queues.jobs().map(|job| job.vacancies()).sum();
        let (Padded(signals), offer) = (&self.signals, self.offer());
        if (offer % 2 == 1) != (vacancies > 0) {
            signals.offer.store(offer + 1, Relaxed);
        }
        // Each worker that joins wakes two more, so that no thread makes many system calls.
        for _ in 0..2 {
            if state.searching < vacancies && state.seats_taken(state.absent == 0) < self.cores {
                self.wake_worker(state);
            }
        }
        let crowded = state.awake() > self.cores;
        if signals.crowded.load(Relaxed) != crowded {
            signals.crowded.store(crowded, Relaxed);
        }
        if vacancies > 0 {
            state.monitor.rouse(&self.monitor_bell, "warploom-monitor", || self.monitor());
        }
        if !state.queues.host_functions.is_empty() {
            state
                .host_function_caller
                .rouse(&self.host_function_bell, "warploom-host", || self.call_host_functions());
        }
    }
}

/// Spins until `done`, or gives up after `limit` and returns false.
fn spin_until(limit: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    loop {
        for _ in 0..512 {
            if done() {
                return true;
            }
            std::hint::spin_loop();
        }
        if start.elapsed() > limit {
            return false;
        }
        // The thread that we wait for may have been put on this core.
        std::thread::yield_now();
    }
}
