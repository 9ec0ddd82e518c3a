//! The thread that ends the process when a launch has run for longer than `WARPLOOM_TIME_LIMIT`.
//!
//! It only looks on, so the engines pay nothing for it. A GPU's watchdog fails the context instead, but the
//! programs that need a limit seldom test for errors, and would go on to exit with success.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Scheduler;
use super::workers::spawn;
use crate::error::say;
use crate::operation::Work;
use crate::report::demangled;
use crate::stream::Stream;

const TICK: Duration = Duration::from_millis(20);
/// A longer time between two looks means that the process was stopped, as by a debugger.
const LONGEST_TICK: Duration = Duration::from_millis(200);
/// As from `timeout`.
const EXIT_STATUS: i32 = 124;

impl Scheduler {
    pub fn start_watchdog(&'static self, limit: Duration) {
        spawn("warploom-watchdog", move || self.watch(limit));
    }

    fn watch(&'static self, limit: Duration) {
        // By stream and position, so that a kernel's children count as part of it.
        let mut ages = HashMap::<(u64, u64), Duration>::new();
        loop {
            let start = Instant::now();
            std::thread::sleep(TICK);
            let (passed, state) = (start.elapsed().min(LONGEST_TICK), self.lock());
            let counted = if state.queues.clock.compilations > 0 { Duration::ZERO } else { passed };
            let earlier = std::mem::take(&mut ages);
            let mut overdue = Vec::new();
            for active in &state.queues.active {
                let key = (active.stream.id(), active.stream.completed.0.load(Relaxed));
                let is_running = active.job().is_some_and(|job| job.participants > 0);
                let age = earlier.get(&key).copied().unwrap_or_default() + counted * u32::from(is_running);
                ages.insert(key, age);
                overdue.extend((age > limit).then(|| active.stream.clone()));
            }
            drop(state);
            overdue.iter().for_each(|stream| end_if_kernel(stream, limit));
        }
    }
}

fn end_if_kernel(stream: &Stream, limit: Duration) {
    if let Some(Work::Kernel(run)) = &*stream.running.read() {
        run.flush_output();
        warploom_os::flush_stdout();
        let (name, seconds) = (demangled(run.launch().function().name()), limit.as_secs_f64());
        say(format_args!(
            "kernel `{name}` is still running at the time limit of {seconds} s, so the program ends"
        ));
        warploom_os::exit_at_once(EXIT_STATUS);
    }
}
