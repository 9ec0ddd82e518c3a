//! The clock that events read. It stops while the device has nothing to do because we are compiling, so that
//! a program that times its kernels does not time our compiler.

use std::time::{Duration, Instant};

#[derive(Debug)]
pub(super) struct Clock {
    origin: Instant,
    stopped_at: Option<Instant>,
    /// How many threads are compiling.
    pub compilations: usize,
}

impl Clock {
    pub fn new() -> Self {
        Self { origin: Instant::now(), stopped_at: None, compilations: 0 }
    }

    pub fn now(&self) -> Duration {
        self.stopped_at.unwrap_or_else(Instant::now) - self.origin
    }

    pub fn set_stopped(&mut self, stopped: bool) {
        match (self.stopped_at, stopped) {
            (None, true) => self.stopped_at = Some(Instant::now()),
            (Some(since), false) => {
                self.origin += since.elapsed();
                self.stopped_at = None;
            }
            _ => {}
        }
    }
}
