//! The thread that notices what no event announces: a host that does not come to take its seat, and a stream
//! that starves behind long kernels which would leave most of a GPU free.

use std::sync::PoisonError;
use std::time::{Duration, Instant};

use super::workers::Service;
use super::{Scheduler, State};

/// The time between two rounds while a seat is free, and while none is.
const TICK: Duration = Duration::from_millis(1);
const SLOW_TICK: Duration = Duration::from_millis(8);
/// After this long with nothing on offer, the monitor sleeps until there is.
const LINGER: Duration = Duration::from_millis(100);
/// A job starves if it has no thread, and no job has finished for this long.
const STARVATION: Duration = Duration::from_millis(20);
/// A GPU runs another stream beside kernels with fewer blocks than this.
const FEW_BLOCKS: u64 = 128;
const MOST_EXTRA_SEATS: usize = 32;

impl Scheduler {
    pub(super) fn monitor(&'static self) {
        let mut state = self.lock();
        let (mut seen_offer, mut last_offer) = (0, Instant::now());
        let (mut seen_finished, mut last_finish) = (0, Instant::now());
        loop {
            let (offer, now) = (self.offer(), Instant::now());
            let on_offer = offer % 2 == 1;
            if state.queues.finished_jobs != seen_finished || !on_offer {
                (seen_finished, last_finish) = (state.queues.finished_jobs, now);
            }
            if on_offer && offer == seen_offer && state.searching == 0 {
                if state.awake() < self.cores {
                    self.wake_worker(&mut state);
                } else if now - last_finish > STARVATION && self.deserves_extra_seat(&state) {
                    state.extra_seat = true;
                    self.wake_worker(&mut state);
                    last_finish = now;
                }
            }
            if on_offer || offer != seen_offer {
                (seen_offer, last_offer) = (offer, now);
            }
            state = if now - last_offer > LINGER {
                state.monitor = Service::Asleep;
                let state = self.monitor_bell.wait(state).unwrap_or_else(PoisonError::into_inner);
                last_finish = Instant::now();
                state
            } else {
                let tick = if state.awake() < self.cores { TICK } else { SLOW_TICK };
                self.monitor_bell.wait_timeout(state, tick).unwrap_or_else(PoisonError::into_inner).0
            };
        }
    }

    fn deserves_extra_seat(&self, state: &State) -> bool {
        let running = state.queues.jobs().filter(|job| job.participants > 0);
        state.busy < self.cores + MOST_EXTRA_SEATS
            && state.queues.jobs().any(|job| job.participants == 0)
            && running.fold(0, |units, job| job.units.saturating_add(units)) < FEW_BLOCKS
    }
}
