//! A context: the limits, the heap and the output of kernels, and the failure that ends them all.
//!
//! A kernel's failure stops the context's work at once. But the host learns of it only from a call that waits or
//! asks, and from then on every call repeats it. On a GPU a call in between may or may not notice; here it never
//! does, so that a program fails at the same call on every run.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

use warploom_api::*;
use warploom_services::Heap;

use crate::error::{invalid, require, say};
use crate::image::Images;
use crate::memory::{Holder, MemoryKind};
use crate::observer::observe;
use crate::platform::Platform;
use crate::scheduler::scheduler;
use crate::sync::Mutex;

/// The state that a set of streams and modules share on one device.
pub struct Context {
    id: u64,
    platform: &'static Platform,
    device: usize,
    failure: OnceLock<Error>,
    failure_reported: AtomicBool,
    timing: AtomicBool,
    stack_size: AtomicU32,
    limits: Mutex<Limits>,
    heap: Mutex<Option<Heap>>,
    pub(crate) images: Images,
    /// What finished kernels have printed, until the host next waits.
    output: Mutex<Vec<u8>>,
    has_output: AtomicBool,
}

#[derive(Clone, Copy)]
struct Limits {
    printf_bytes: usize,
    heap_bytes: usize,
    pending_launches: usize,
    fetch_granularity: usize,
    persisting_cache: usize,
}

impl Context {
    /// A fresh context on the device with this ordinal.
    pub fn new(platform: &'static Platform, device: usize) -> Arc<Self> {
        static LAST_ID: AtomicU64 = AtomicU64::new(0);
        let limits = Limits {
            printf_bytes: 8_650_752,
            heap_bytes: 8 << 20,
            pending_launches: 2048,
            fetch_granularity: 64,
            // An H100 starts with this share set aside.
            persisting_cache: platform.gpu().map_or(0, |gpu| gpu.model.persisting_cache_bytes() / 10 * 3)
                as usize,
        };
        Arc::new(Self {
            id: LAST_ID.fetch_add(1, Relaxed) + 1,
            platform,
            device,
            failure: OnceLock::new(),
            failure_reported: AtomicBool::new(false),
            timing: AtomicBool::new(false),
            stack_size: AtomicU32::new(1024),
            limits: Mutex::new(limits),
            heap: Mutex::default(),
            images: Images::default(),
            output: Mutex::default(),
            has_output: AtomicBool::new(false),
        })
    }

    /// A number that no other context of the process has had.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The devices.
    pub fn platform(&self) -> &'static Platform {
        self.platform
    }

    /// Its device's ordinal.
    pub fn device(&self) -> usize {
        self.device
    }

    /// What makes an allocation this context's.
    pub fn holder(&self) -> Holder {
        Holder { device: self.device, context: Some(self.id) }
    }

    /// Frees all its allocations. No work may be under way.
    pub fn free_memory(&self) {
        self.platform.memory.free_all(self.id);
    }

    /// Waits for all that its streams hold now. Fails if the context has.
    pub fn synchronise(&self) -> Result<()> {
        scheduler().wait_for_all(|stream| stream.context().id == self.id);
        observe(|observer| observer.host_waited_for_all(self));
        self.report()
    }

    /// Fails if the host has been told that the context has failed.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.failure_reported.load(Relaxed) { self.failure().cloned().map_or(Ok(()), Err) } else { Ok(()) }
    }

    /// Gives a host that has waited what kernels have for it: their output, and their failure.
    pub(crate) fn report(&self) -> Result<()> {
        self.flush_output();
        let Some(failure) = self.failure() else { return Ok(()) };
        self.failure_reported.store(true, Relaxed);
        Err(failure.clone())
    }

    /// Stops all work for good, and says why. Only the first failure counts.
    pub(crate) fn fail(&self, error: Error) {
        if self.fail_quietly(error.clone()) {
            say(error);
        }
    }

    /// Returns whether this is the first failure.
    pub(crate) fn fail_quietly(&self, error: Error) -> bool {
        self.failure.set(error).is_ok()
    }

    pub(crate) fn failure(&self) -> Option<&Error> {
        self.failure.get()
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failure().is_some()
    }

    /// Says whether the program is timing kernels with events. Those are compiled before they first run, because
    /// the interpreter's times would say nothing about them.
    pub fn set_timing(&self, timing: bool) {
        self.timing.store(timing, Relaxed);
    }

    pub(crate) fn is_timing(&self) -> bool {
        self.timing.load(Relaxed)
    }

    /// Prints what finished kernels have printed.
    pub fn flush_output(&self) {
        if self.has_output.load(Acquire) {
            // The lock is not held while writing, which may block. So two threads' flushes may pass each other.
            let mut output = self.output.lock();
            let bytes = std::mem::take(&mut *output);
            self.has_output.store(false, Relaxed);
            drop(output);
            warploom_os::write_stdout(&bytes);
        }
    }

    pub(crate) fn add_output(&self, bytes: &[u8]) {
        let mut output = self.output.lock();
        output.extend(bytes);
        self.has_output.store(true, Release);
    }

    /// Whether the output is over its limit, once `more` bytes are added.
    pub(crate) fn output_overflows(&self, more: usize) -> bool {
        self.output.lock().len() + more > self.limits.lock().printf_bytes
    }

    /// Lends the heap of `malloc` in kernels, which is made when it is first needed.
    pub(crate) fn with_heap<T>(&self, act: impl FnOnce(&mut Heap) -> T) -> Result<T> {
        let mut heap = self.heap.lock();
        if let Some(heap) = &mut *heap {
            return Ok(act(heap));
        }
        let size = self.limits.lock().heap_bytes as u64;
        let allocation = self.platform.memory.allocate(self.holder(), MemoryKind::Internal, size, 0)?;
        Ok(act(heap.insert(Heap::new(allocation.range()))))
    }

    pub(crate) fn stack_size(&self) -> u32 {
        self.stack_size.load(Relaxed)
    }

    /// The present value of a limit.
    pub fn limit(&self, which: CUlimit) -> Result<usize> {
        match which {
            CU_LIMIT_STACK_SIZE => Ok(self.stack_size() as usize),
            _ => self.limits.lock().field(which).copied(),
        }
    }

    /// Sets a limit, or as near to `value` as the device can.
    pub fn set_limit(&self, which: CUlimit, value: usize) -> Result<()> {
        let model = &self.platform.model;
        let value = match which {
            CU_LIMIT_STACK_SIZE => {
                require(
                    value <= model.local_bytes as usize,
                    "the stack is larger than a thread's local memory",
                )?;
                self.stack_size.store((value as u32).next_multiple_of(16), Relaxed);
                return Ok(());
            }
            CU_LIMIT_MALLOC_HEAP_SIZE => {
                self.synchronise()?;
                require(self.heap.lock().is_none(), "a kernel has used the heap already")?;
                if value as u64 > self.platform.memory.available(self.device) {
                    return Err(
                        CUDA_ERROR_OUT_OF_MEMORY.because("the heap is larger than the device's free memory")
                    );
                }
                value.max(4 << 20)
            }
            CU_LIMIT_MAX_L2_FETCH_GRANULARITY if value > 128 => {
                return Err(invalid("the granularity is at most 128"));
            }
            CU_LIMIT_PERSISTING_L2_CACHE_SIZE => value.min(model.persisting_cache_bytes() as usize),
            _ => value,
        };
        self.limits.lock().field(which).map(|limit| *limit = value)
    }
}

impl Limits {
    fn field(&mut self, which: CUlimit) -> Result<&mut usize> {
        match which {
            CU_LIMIT_PRINTF_FIFO_SIZE => Ok(&mut self.printf_bytes),
            CU_LIMIT_MALLOC_HEAP_SIZE => Ok(&mut self.heap_bytes),
            CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT => Ok(&mut self.pending_launches),
            CU_LIMIT_MAX_L2_FETCH_GRANULARITY => Ok(&mut self.fetch_granularity),
            CU_LIMIT_PERSISTING_L2_CACHE_SIZE => Ok(&mut self.persisting_cache),
            CUlimit(number) if number < CU_LIMIT_MAX.0 => Err(CUDA_ERROR_UNSUPPORTED_LIMIT.into()),
            _ => Err(invalid("there is no such limit")),
        }
    }
}
