//! Whether the device is getting anywhere, which tells a deadlock from a long wait; and a line that shows how far.

use std::io::IsTerminal;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, LazyLock, PoisonError};
use std::time::{Duration, Instant};

use warploom_device::sync::Mutex;

static ADVANCES: AtomicU64 = AtomicU64::new(0);
/// Threads that run blocks and are not in a pause.
static RUNNING: AtomicU64 = AtomicU64::new(0);

/// Something has happened that a waiting block may have been waiting for.
pub fn advance() {
    ADVANCES.fetch_add(1, Relaxed);
}

pub fn set_running(running: bool) {
    RUNNING.fetch_add(if running { 1 } else { u64::MAX }, Relaxed);
}

/// One block's view of how long nothing has happened.
#[derive(Default)]
pub struct Standstill {
    since: Option<(u64, Instant)>,
    looks: u32,
}

impl Standstill {
    /// A machine under load may leave a thread out for a long time, so looks count as well as seconds.
    const LOOKS: u32 = 64;

    pub fn has_lasted(&mut self, patience: Duration) -> bool {
        let advances = ADVANCES.load(Relaxed);
        let Some((_, start)) = self.since.filter(|(seen, _)| *seen == advances) else {
            *self = Self { since: Some((advances, Instant::now())), looks: 0 };
            return false;
        };
        self.looks += 1;
        self.looks > Self::LOOKS && start.elapsed() > patience && RUNNING.load(Relaxed) <= 1
    }
}

/// The right to run blocks of a launch, which threads get in the order in which they asked.
#[derive(Default)]
pub struct Baton {
    next_ticket: AtomicU64,
    serving: Mutex<u64>,
    /// A ticket waits for the bell of its remainder, so that few threads wake in vain.
    bells: [Condvar; 32],
}

impl Baton {
    pub fn take(&self) {
        let ticket = self.next_ticket.fetch_add(1, Relaxed);
        let turn =
            self.bells[ticket as usize % 32].wait_while(self.serving.lock(), |serving| *serving != ticket);
        drop(turn.unwrap_or_else(PoisonError::into_inner));
    }

    pub fn pass(&self) {
        let mut serving = self.serving.lock();
        *serving += 1;
        self.bells[*serving as usize % 32].notify_all();
    }
}

/// Shows a person at a terminal how far a long launch has come.
pub struct Meter {
    blocks: u64,
    done: AtomicU64,
    start: Instant,
    shown_percent: AtomicU64,
    is_shown: AtomicBool,
}

impl Meter {
    pub fn new(blocks: u64) -> Self {
        let (done, shown_percent, is_shown) = Default::default();
        Self { blocks, done, start: Instant::now(), shown_percent, is_shown }
    }

    pub fn count_block(&self, kernel: &str) {
        static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stderr().is_terminal());
        if *IS_TERMINAL {
            let percent = self.done.fetch_add(1, Relaxed) * 100 / self.blocks;
            if self.shown_percent.fetch_max(percent, Relaxed) < percent && self.start.elapsed().as_secs() >= 2
            {
                self.is_shown.store(true, Relaxed);
                warploom_os::write_stderr(format!("\rwarploom: checking `{kernel}`: {percent}%").as_bytes());
            }
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if *self.is_shown.get_mut() {
            warploom_os::write_stderr(b"\r\x1b[K");
        }
    }
}
