//! Which stream the null handle means.
//!
//! CUDA has a second symbol for each function that touches a stream (`cuLaunchKernel_ptsz`), in which null
//! means the calling thread's own stream. Those exports set a flag, so that each function is written once.

use std::cell::Cell;

thread_local!(static PER_THREAD: Cell<bool> = const { Cell::new(false) });

/// Whether the call in progress came through a `_ptsz` or `_ptds` symbol.
#[inline]
pub fn per_thread_default() -> bool {
    PER_THREAD.get()
}

/// Runs `call`, which must not unwind, as a `_ptsz` or `_ptds` function.
pub fn with_per_thread_default<T>(call: impl FnOnce() -> T) -> T {
    let before = PER_THREAD.replace(true);
    let result = call();
    PER_THREAD.set(before);
    result
}
