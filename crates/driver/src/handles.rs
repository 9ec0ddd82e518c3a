//! Handles are numbers that are never used twice, so a stale or made-up one is an error and not a crash.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::{CUresult, Error, Result};
use warploom_device::sync::RwLock;

/// A number that no handle of any kind has had. It looks like a pointer, and is clear of the special streams.
pub fn new_handle() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
    NEXT.fetch_add(16, Relaxed)
}

/// The live objects of one kind.
pub struct Registry<T> {
    objects: RwLock<BTreeMap<usize, Arc<T>>>,
    noun: &'static str,
    /// What CUDA answers to a bad handle of this kind.
    code: CUresult,
}

impl<T> Registry<T> {
    pub const fn new(noun: &'static str, code: CUresult) -> Self {
        Self { objects: RwLock::new(BTreeMap::new()), noun, code }
    }

    /// Gives an object a new handle.
    pub fn add(&self, object: impl Into<Arc<T>>) -> usize {
        let handle = new_handle();
        self.insert(handle, object);
        handle
    }

    pub fn insert(&self, handle: usize, object: impl Into<Arc<T>>) {
        self.objects.write().insert(handle, object.into());
    }

    pub fn find(&self, handle: usize) -> Option<Arc<T>> {
        self.objects.read().get(&handle).cloned()
    }

    pub fn get(&self, handle: usize) -> Result<Arc<T>> {
        self.find(handle).ok_or_else(|| self.unknown(handle))
    }

    pub fn remove(&self, handle: usize) -> Result<Arc<T>> {
        self.objects.write().remove(&handle).ok_or_else(|| self.unknown(handle))
    }

    /// The objects that pass `test`, with their handles.
    pub fn select(&self, test: impl Fn(&T) -> bool) -> Vec<(usize, Arc<T>)> {
        let objects = self.objects.read();
        objects
            .iter()
            .filter(|(_, object)| test(object))
            .map(|(&handle, object)| (handle, object.clone()))
            .collect()
    }

    /// Removes the objects that pass `test`. They are dropped outside the lock.
    pub fn remove_all(&self, test: impl Fn(&T) -> bool) {
        self.select(test).into_iter().for_each(|(handle, _)| _ = self.remove(handle));
    }

    #[cold]
    fn unknown(&self, handle: usize) -> Error {
        self.code.because(format!("{handle:#x} is not the handle of a live {}", self.noun))
    }
}
