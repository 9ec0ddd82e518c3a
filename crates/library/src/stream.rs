//! Work in stream order.

use std::sync::{Arc, OnceLock};

use warploom_api::*;
use warploom_routine::{Memory, Routine, Team};

use crate::boundary::{core, current_function, driver, guarded};

/// About so many arithmetic operations, or bytes moved, make it worth waking other threads.
const LARGE: f64 = 1e6;

/// What running work has: its operands, and threads.
#[derive(Clone, Copy)]
pub struct Device<'a> {
    pub(crate) memory: &'a dyn Memory,
    pub threads: Threads<'a>,
}

/// The threads that share some work.
#[derive(Clone, Copy)]
pub struct Threads<'a>(&'a Team<'a>);

impl Threads<'_> {
    /// The calling thread, with no help.
    pub const ONE: Threads<'static> = Threads(&Team::ALONE);

    pub fn count(self) -> usize {
        self.0.threads()
    }

    /// Calls `task` with each number below `count`, in any order and on any thread.
    pub fn share(self, count: usize, task: &(dyn Fn(usize) + Sync)) {
        let failure = OnceLock::new();
        self.0.share(count, &|index| {
            let call = std::panic::AssertUnwindSafe(|| task(index));
            _ = std::panic::catch_unwind(call).map_err(|_| failure.set(()));
        });
        assert!(failure.get().is_none(), "a task has panicked");
    }

    /// Calls `task` with the pieces of `0..length`, each but the last of `piece` numbers.
    pub fn share_range(self, length: usize, piece: usize, task: &(dyn Fn(std::ops::Range<usize>) + Sync)) {
        let piece = piece.max(1);
        self.share(length.div_ceil(piece), &|index| task(index * piece..length.min((index + 1) * piece)));
    }
}

/// Has a stream do `work`, which takes about `cost` operations.
pub fn enqueue(
    stream: CUstream,
    cost: f64,
    work: impl Fn(Device) -> Result<()> + Send + Sync + 'static,
) -> Result<()> {
    let body =
        move |memory: &dyn Memory, team: &Team| guarded(|| work(Device { memory, threads: Threads(team) }));
    (core()?.submit)(
        stream,
        Routine { name: current_function().name, is_large: cost > LARGE, body: Arc::new(body) },
    )
}

/// Like [`enqueue`], and waits for the result.
pub fn compute<T: Copy + Send + Sync + 'static>(
    stream: CUstream,
    cost: f64,
    work: impl Fn(Device) -> Result<T> + Send + Sync + 'static,
) -> Result<T> {
    let result = Arc::new(OnceLock::new());
    let slot = result.clone();
    enqueue(stream, cost, move |device| work(device).map(|value| _ = slot.set(value)))?;
    driver()?.cuStreamSynchronize(stream)?;
    result.get().copied().ok_or_else(|| CUDA_ERROR_LAUNCH_FAILED.into())
}

/// Zeroed room for work whose size the program has chosen.
pub fn scratch<T: Default + Clone>(length: usize) -> Result<Vec<T>> {
    let mut room = Vec::new();
    room.try_reserve_exact(length)
        .map_err(|_| CUDA_ERROR_OUT_OF_MEMORY.because("has no memory to work in"))?;
    room.resize(length, T::default());
    Ok(room)
}
