//! The objects behind a library's handles. A stale or invented handle is found to be so, and never followed.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use warploom_api::{Error, Result};

pub struct Handles<T> {
    objects: Mutex<BTreeMap<usize, Arc<Mutex<T>>>>,
    last: AtomicUsize,
    unknown: fn() -> Error,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Handles<T> {
    /// `unknown` makes the error for a handle that has no object.
    pub const fn new(unknown: fn() -> Error) -> Self {
        Self { objects: Mutex::new(BTreeMap::new()), last: AtomicUsize::new(0), unknown }
    }

    /// Gives the object a handle that is not zero, and that none has had.
    pub fn add(&self, object: T) -> usize {
        let handle = self.last.fetch_add(1, Relaxed) + 1;
        lock(&self.objects).insert(handle, Arc::new(Mutex::new(object)));
        handle
    }

    /// Lends an object. Calls on other objects do not wait for this one.
    pub fn with<R>(&self, handle: usize, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let object = lock(&self.objects).get(&handle).cloned().ok_or_else(self.unknown)?;
        work(&mut lock(&object))
    }

    pub fn remove(&self, handle: usize) -> Result<()> {
        lock(&self.objects).remove(&handle).map(drop).ok_or_else(self.unknown)
    }
}
