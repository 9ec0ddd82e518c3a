//! Where a checker or a profiler watches the device: its allocations, and the order of all that it is asked to do.

use std::sync::OnceLock;

use crate::context::Context;
use crate::memory::Allocation;
use crate::operation::Operation;
use crate::stream::Stream;

/// Hears of everything that bears on what memory holds and on what happens before what.
///
/// Its methods are called under the device's locks, so they must not call back into the device.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// Memory was allocated, mapped or registered.
    fn allocated(&self, allocation: &Allocation) {}

    /// Memory was freed, unmapped or unregistered.
    fn freed(&self, allocation: &Allocation) {}

    /// A stream was given the operation that it will have done at `position`. The waits that the legacy default
    /// stream implies come here like any others, so these calls spell out the whole order between streams.
    fn submitted(&self, stream: &Stream, position: u64, operation: &Operation) {}

    /// The calling host thread has learned that a stream has reached `position`.
    fn host_waited(&self, stream: &Stream, position: u64) {}

    /// The calling host thread has waited for all that the streams of a context held when it began to wait.
    fn host_waited_for_all(&self, context: &Context) {}
}

static OBSERVER: OnceLock<&'static dyn Observer> = OnceLock::new();

/// Installs the observer of this process. Returns false if it has one already.
pub fn set_observer(observer: &'static dyn Observer) -> bool {
    OBSERVER.set(observer).is_ok()
}

#[inline]
pub(crate) fn observe(tell: impl FnOnce(&dyn Observer)) {
    if let Some(observer) = OBSERVER.get() {
        tell(*observer);
    }
}
