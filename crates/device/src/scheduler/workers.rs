//! The pool's own threads: workers, which run jobs, and one that calls host functions.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, PoisonError};
use std::time::{Duration, Instant};

use super::turn::Role;
use super::{Guard, Scheduler, State};
use crate::error::say;

/// How long a worker spins for the next job. It covers the host's usual work between two launches.
const WORKER_SPIN: Duration = Duration::from_micros(300);
/// The time between two looks at the offer: enough for a host thread to get from a launch to its wait.
const LOOK_INTERVAL: Duration = Duration::from_nanos(1500);
/// How long a worker beyond one per core sleeps before it ends.
const SURPLUS_LIFE: Duration = Duration::from_secs(1);
const STACK: usize = 16 << 20;

thread_local! {
    static CALLS_HOST_FUNCTIONS: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is inside a host function of a stream, where waiting for the device could never end.
pub fn in_host_function() -> bool {
    CALLS_HOST_FUNCTIONS.get()
}

/// A worker that sleeps until it is taken off the list.
pub(super) struct Sleeper {
    number: usize,
    bell: Arc<Condvar>,
}

/// The state of a thread that is started when first needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Service {
    NotStarted,
    Asleep,
    Awake,
}

impl Service {
    pub fn rouse(&mut self, bell: &Condvar, name: &str, serve: impl FnOnce() + Send + 'static) {
        match *self {
            Self::NotStarted if !spawn(name, serve) => return,
            Self::Asleep => bell.notify_one(),
            _ => {}
        }
        *self = Self::Awake;
    }
}

pub(super) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> bool {
    static COMPLAINED: std::sync::Once = std::sync::Once::new();
    let complain = |error: &_| COMPLAINED.call_once(|| say(format_args!("cannot start a thread: {error}")));
    warploom_os::spawn_background(name, STACK, work).inspect_err(complain).is_ok()
}

impl Scheduler {
    /// Sets the lowest-numbered sleeping worker searching, or a new one.
    pub(super) fn wake_worker(&'static self, state: &mut State) {
        if let Some(index) = (0..state.sleepers.len()).min_by_key(|&index| state.sleepers[index].number) {
            state.sleepers.swap_remove(index).bell.notify_one();
        } else {
            let number = state.workers + 1;
            if !spawn("warploom-worker", move || self.work(number)) {
                return;
            }
            state.workers = number;
        }
        state.searching += 1;
    }

    /// A worker's life. Numbers start at one: the host's home is part zero of a job.
    fn work(&'static self, number: usize) {
        let bell = Arc::new(Condvar::new());
        let mut state = self.lock();
        let mut patient = true;
        loop {
            state.searching -= 1;
            while let Some(index) = self.job_for_worker(&mut state) {
                state = self.take_turn(state, index, Role::Worker(number));
                patient = true;
            }
            if patient && state.seats_taken(state.queues.active.is_empty()) < self.cores {
                state.searching += 1;
                self.publish(&mut state);
                drop(state);
                patient = self.spin_for_offer(number == 1);
                state = self.lock();
                continue;
            }
            state.sleepers.push(Sleeper { number, bell: bell.clone() });
            self.publish(&mut state);
            let Some(woken) = self.sleep(state, number, &bell) else { return };
            (state, patient) = (woken, true);
        }
    }

    fn job_for_worker(&self, state: &mut State) -> Option<usize> {
        let extra_seat = std::mem::take(&mut state.extra_seat);
        state.queues.most_deserving().filter(|_| extra_seat || state.busy < self.cores)
    }

    /// Returns whether to go on spinning should there be no job after all. The `lookout` stays awake for as long
    /// as jobs come and go, so that a host that launches in a loop never has to wake anyone.
    fn spin_for_offer(&self, lookout: bool) -> bool {
        let (mut seen, mut now) = (self.offer(), Instant::now());
        let mut deadline = now + WORKER_SPIN;
        for look in 1u64.. {
            let next_look = now + LOOK_INTERVAL;
            while now < next_look {
                (0..4).for_each(|_| std::hint::spin_loop());
                now = Instant::now();
            }
            let offer = self.offer();
            if (offer == seen && offer % 2 == 1) || self.signals.0.crowded.load(Relaxed) {
                return true;
            }
            if offer != seen && lookout {
                deadline = now + WORKER_SPIN;
            } else if now > deadline {
                break;
            }
            seen = offer;
            if look % 16 == 0 {
                // The host may have been put on this core.
                std::thread::yield_now();
            }
        }
        false
    }

    /// Sleeps until woken, or gives `None` if the worker is surplus and should end.
    fn sleep(&self, state: Guard, number: usize, bell: &Arc<Condvar>) -> Option<Guard> {
        let is_me = |sleeper: &Sleeper| Arc::ptr_eq(&sleeper.bell, bell);
        let listed = |state: &mut State| state.sleepers.iter().any(is_me);
        if number <= self.cores {
            return Some(bell.wait_while(state, listed).unwrap_or_else(PoisonError::into_inner));
        }
        let (mut state, wait) =
            bell.wait_timeout_while(state, SURPLUS_LIFE, listed).unwrap_or_else(PoisonError::into_inner);
        if !wait.timed_out() {
            return Some(state);
        }
        state.sleepers.retain(|sleeper| !is_me(sleeper));
        state.workers -= 1;
        None
    }

    /// Calls host functions one at a time, as NVIDIA's driver does. They may block, so they take no seat.
    pub(super) fn call_host_functions(&'static self) {
        CALLS_HOST_FUNCTIONS.set(true);
        let mut state = self.lock();
        loop {
            while let Some((stream, function)) = state.queues.host_functions.pop_front() {
                drop(state);
                stream.context().flush_output();
                function(stream.context().failure());
                state = self.lock();
                if let Some(index) = state.queues.index_of(&stream) {
                    state.queues.complete(index, Vec::new());
                }
                self.publish(&mut state);
            }
            state.host_function_caller = Service::Asleep;
            state = self.host_function_bell.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
