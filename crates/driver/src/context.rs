//! Contexts: each thread's stack of them, the devices' primary ones, their limits and their peers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{self as device, StreamKind, invalid, require};

use crate::device::{ordinal, platform};
use crate::graph::capture;
use crate::handles::{Registry, new_handle};
use crate::stream::Stream;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuCtxCreate_v2 => create,
        cuCtxCreate_v3 => |context, _, affinities, flags, device| {
            refuse_affinity(affinities != 0)?;
            create(context, flags, device)
        },
        cuCtxCreate_v4 => |context, parameters, flags, device| {
            let parameters = parameters.read_optional().unwrap_or_default();
            refuse_affinity(parameters.numExecAffinityParams != 0 || !parameters.cigParams.is_null())?;
            create(context, flags, device)
        },
        cuCtxDestroy_v2 => destroy,
        cuCtxAttach => attach,
        cuCtxDetach => detach,
        cuCtxGetCurrent => |context| platform().and_then(|_| context.write(CURRENT.get())),
        cuCtxSetCurrent => set_current,
        cuCtxPushCurrent_v2 => push,
        cuCtxPopCurrent_v2 => pop,
        cuCtxGetDevice => |device| device.write(given(CUcontext::NULL)?.device() as CUdevice),
        cuCtxGetDevice_v2 => |device, context| device.write(given(context)?.device() as CUdevice),
        cuCtxGetId => |context, id| id.write(id_of(context)?),
        cuCtxGetApiVersion => |context, version| given(context).and_then(|_| version.write(3020)),
        cuCtxSynchronize => || synchronise(CUcontext::NULL),
        cuCtxSynchronize_v2 => synchronise,
        cuCtxGetFlags => |flags| flags.write(given(CUcontext::NULL)?.preferences.lock().flags),
        cuCtxSetFlags => |flags| prefer(valid_flags(flags)?, |preferences| &mut preferences.flags),
        cuCtxGetCacheConfig => |choice| choice.write(current()?.preferences.lock().cache),
        cuCtxSetCacheConfig => |choice| prefer(named(choice, choice.name())?, |preferences| &mut preferences.cache),
        cuCtxGetSharedMemConfig => |banks| current().and_then(|_| banks.write(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE)),
        // The banks are four bytes wide whatever is asked, as on every GPU since Maxwell.
        cuCtxSetSharedMemConfig => |banks| current().and_then(|_| named((), banks.name())),
        cuCtxResetPersistingL2Cache => || current().map(drop),
        cuCtxGetLimit => |value, which| value.write(current()?.inner.limit(which)?),
        cuCtxSetLimit => |which, value| current()?.inner.set_limit(which, value),
        cuCtxEnablePeerAccess => |peer, flags| {
            require(flags == 0, "the flags must be zero")?;
            set_peer_access(peer, true)
        },
        cuCtxDisablePeerAccess => |peer| set_peer_access(peer, false),
        cuDevicePrimaryCtxRetain => retain_primary,
        cuDevicePrimaryCtxRelease_v2 => release_primary,
        cuDevicePrimaryCtxReset_v2 => |device| with_primary(device, |primary| {
            primary.reset();
            Ok(())
        }),
        cuDevicePrimaryCtxGetState => |device, flags, active| with_primary(device, |primary| {
            let context = CONTEXTS.find(primary.handle.0);
            flags.write(context.as_ref().map_or(primary.flags, |context| context.preferences.lock().flags))?;
            active.write(context.is_some().into())
        }),
        cuDevicePrimaryCtxSetFlags_v2 => |device, flags| with_primary(device, |primary| {
            primary.flags = valid_flags(flags)?;
            CONTEXTS.find(primary.handle.0).inspect(|context| context.preferences.lock().flags = flags);
            Ok(())
        });
        ..rest
    }
}

pub struct Context {
    pub handle: CUcontext,
    pub inner: Arc<device::Context>,
    pub legacy_stream: Arc<Stream>,
    preferences: Mutex<Preferences>,
    /// The contexts whose memory this one's kernels may touch.
    peers: Mutex<Vec<Arc<device::Context>>>,
    /// How many `cuCtxAttach` calls have not been undone.
    attachments: Mutex<usize>,
}

/// Choices that tune a GPU. They are kept only to be read back.
#[derive(Default)]
struct Preferences {
    flags: u32,
    cache: CUfunc_cache,
}

/// A device's primary context keeps its handle when it is reset, and comes back to life when next retained.
struct Primary {
    handle: CUcontext,
    retained: usize,
    flags: u32,
}

static CONTEXTS: Registry<Context> = Registry::new("context", CUDA_ERROR_INVALID_CONTEXT);
/// How many contexts have been closed.
static CLOSED: AtomicU64 = AtomicU64::new(0);
static PRIMARIES: Mutex<BTreeMap<usize, Primary>> = Mutex::new(BTreeMap::new());

thread_local! {
    // Neither has a destructor, so both still work in exit handlers.
    static CURRENT: Cell<CUcontext> = const { Cell::new(CUcontext::NULL) };
    static BELOW_CURRENT: ManuallyDrop<RefCell<Vec<CUcontext>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// The calling thread's context. Fails if a kernel's failure has been reported in it.
#[inline]
pub fn current() -> Result<Arc<Context>> {
    let context = given(CUcontext::NULL)?;
    context.inner.check()?;
    Ok(context)
}

/// The context with this handle, or the current one for null, failed or not.
pub fn given(handle: CUcontext) -> Result<Arc<Context>> {
    platform()?;
    let handle = if handle.is_null() { CURRENT.get() } else { handle };
    if handle.is_null() {
        return Err(CUDA_ERROR_INVALID_CONTEXT.because("the calling thread has no current context"));
    }
    match CONTEXTS.find(handle.0) {
        Some(context) => Ok(context),
        None if handle == CURRENT.get() => {
            Err(CUDA_ERROR_CONTEXT_IS_DESTROYED.because("the current context is destroyed"))
        }
        None => CONTEXTS.get(handle.0),
    }
}

/// The runtime asks this on every call, so each thread keeps its last answer until some context closes.
fn id_of(handle: CUcontext) -> Result<u64> {
    thread_local!(static LAST: Cell<Option<((CUcontext, u64), u64)>> = const { Cell::new(None) });
    platform()?;
    let question = (if handle.is_null() { CURRENT.get() } else { handle }, CLOSED.load(Acquire));
    if let Some((_, id)) = LAST.get().filter(|last| last.0 == question) {
        return Ok(id);
    }
    given(handle).map(|context| context.inner.id()).inspect(|&id| LAST.set(Some((question, id))))
}

fn is_primary(handle: CUcontext) -> bool {
    PRIMARIES.lock().values().any(|primary| primary.handle == handle)
}

/// A primary context may be made current while it is inactive.
fn selectable(handle: CUcontext) -> Result<CUcontext> {
    CONTEXTS
        .get(handle.0)
        .map(|_| handle)
        .or_else(|error| if is_primary(handle) { Ok(handle) } else { Err(error) })
}

/// The handle of the live context with this id.
pub fn handle_of(id: u64) -> CUcontext {
    CUcontext(CONTEXTS.select(|context| context.inner.id() == id).first().map_or(0, |found| found.0))
}

/// The current context if it is on `device`, and else that device's primary one.
pub fn on_device(device: CUdevice) -> Result<Arc<Context>> {
    let ordinal = ordinal(device)?;
    let current = given(CUcontext::NULL).ok().filter(|context| context.device() == ordinal);
    current.map_or_else(|| with_primary(device, |primary| primary.activate(ordinal)), Ok)
}

impl Context {
    fn open(handle: CUcontext, device: usize, flags: u32) -> Result<Arc<Self>> {
        let inner = device::Context::new(platform()?, device);
        let legacy_stream = Stream::new(&inner, StreamKind::Legacy, 0);
        let preferences = Mutex::new(Preferences { flags, ..Preferences::default() });
        let (peers, attachments) = Default::default();
        let context = Arc::new(Self { handle, inner, legacy_stream, preferences, peers, attachments });
        CONTEXTS.insert(handle.0, context.clone());
        Ok(context)
    }

    pub fn device(&self) -> usize {
        self.inner.device()
    }

    /// Waits for the context's work, and destroys all that belongs to it.
    fn close(&self) {
        _ = CONTEXTS.remove(self.handle.0);
        CLOSED.fetch_add(1, Release);
        _ = self.inner.synchronise();
        let id = self.inner.id();
        let peers = std::mem::take(&mut *self.peers.lock());
        for peer in peers {
            _ = self.update_peer_access(&peer);
        }
        for (_, other) in CONTEXTS.select(|_| true) {
            let had_access = other.peers.lock().extract_if(.., |peer| peer.id() == id).count() > 0;
            if had_access {
                _ = other.update_peer_access(&self.inner);
            }
        }
        capture::forget_context(id);
        crate::stream::forget_context(id);
        crate::event::forget_context(id);
        crate::code::forget_context(id);
        crate::texture::forget_context(id);
        crate::memory::forget_context(id);
        self.inner.free_memory();
    }

    /// Memory is mapped by device, so it stays open for as long as any context of this device has access.
    fn update_peer_access(&self, peer: &device::Context) -> Result<()> {
        let reaches =
            |context: &Context| context.peers.lock().iter().any(|other| other.device() == peer.device());
        let siblings = CONTEXTS.select(|context| context.device() == self.device());
        let admitted = peer.device() == self.device() || siblings.iter().any(|(_, context)| reaches(context));
        platform()?.memory.admit_peer(peer.device(), self.device(), admitted)
    }
}

impl Primary {
    fn activate(&self, device: usize) -> Result<Arc<Context>> {
        CONTEXTS.find(self.handle.0).map_or_else(|| Context::open(self.handle, device, self.flags), Ok)
    }

    fn reset(&mut self) {
        self.flags = 0;
        CONTEXTS.find(self.handle.0).inspect(|context| context.close());
    }
}

fn with_primary<T>(device: CUdevice, act: impl FnOnce(&mut Primary) -> Result<T>) -> Result<T> {
    let ordinal = ordinal(device)?;
    let unused = || Primary { handle: CUcontext(new_handle()), retained: 0, flags: 0 };
    act(PRIMARIES.lock().entry(ordinal).or_insert_with(unused))
}

fn retain_primary(context: Out<CUcontext>, device: CUdevice) -> Result<()> {
    with_primary(device, |primary| {
        context.required()?.write(primary.activate(device as usize)?.handle)?;
        primary.retained += 1;
        Ok(())
    })
}

fn release_primary(device: CUdevice) -> Result<()> {
    with_primary(device, |primary| {
        let remaining = primary.retained.checked_sub(1);
        primary.retained =
            remaining.ok_or_else(|| CUDA_ERROR_INVALID_CONTEXT.because("the context is not retained"))?;
        if primary.retained == 0 {
            primary.reset();
        }
        Ok(())
    })
}

fn create(context: Out<CUcontext>, flags: u32, device: CUdevice) -> Result<()> {
    let (device, context) = (ordinal(device)?, context.required()?);
    let handle = Context::open(CUcontext(new_handle()), device, valid_flags(flags)?)?.handle;
    push(handle)?;
    context.write(handle)
}

fn destroy(handle: CUcontext) -> Result<()> {
    require(!handle.is_null(), "the context is null")?;
    let context = given(handle)?;
    if is_primary(handle) {
        return Err(CUDA_ERROR_INVALID_CONTEXT.because("a primary context is released, not destroyed"));
    }
    context.close();
    if CURRENT.get() == handle { pop(Out::NULL) } else { Ok(()) }
}

fn attach(handle: Out<CUcontext>, flags: u32) -> Result<()> {
    require(flags == 0, "the flags must be zero")?;
    let context = given(CUcontext::NULL)?;
    handle.write(context.handle)?;
    *context.attachments.lock() += 1;
    Ok(())
}

fn detach(handle: CUcontext) -> Result<()> {
    let context = given(handle)?;
    let mut attachments = context.attachments.lock();
    if *attachments == 0 {
        return destroy(handle);
    }
    *attachments -= 1;
    Ok(())
}

fn set_current(handle: CUcontext) -> Result<()> {
    platform()?;
    if handle.is_null() {
        return if CURRENT.get().is_null() { Ok(()) } else { pop(Out::NULL) };
    }
    CURRENT.set(selectable(handle)?);
    Ok(())
}

fn push(handle: CUcontext) -> Result<()> {
    platform()?;
    require(!handle.is_null(), "the context is null")?;
    let below = CURRENT.replace(selectable(handle)?);
    if !below.is_null() {
        BELOW_CURRENT.with(|stack| stack.borrow_mut().push(below));
    }
    Ok(())
}

fn pop(handle: Out<CUcontext>) -> Result<()> {
    platform()?;
    let below = BELOW_CURRENT.with(|stack| {
        let mut stack = stack.borrow_mut();
        let below = stack.pop();
        stack.shrink_to_fit();
        below.unwrap_or_default()
    });
    let popped = CURRENT.replace(below);
    handle.write_optional(popped);
    if popped.is_null() { Err(CUDA_ERROR_INVALID_CONTEXT.because("no context is current")) } else { Ok(()) }
}

fn synchronise(handle: CUcontext) -> Result<()> {
    let context = given(handle)?;
    capture::forbid_in_context(&context.inner)?;
    let result = context.inner.synchronise();
    crate::memory::pool::trim_after_wait();
    result
}

fn set_peer_access(peer: CUcontext, enable: bool) -> Result<()> {
    let (context, peer) = (current()?, CONTEXTS.get(peer.0)?);
    if enable && context.handle == peer.handle {
        return Err(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED.because("a context is not its own peer"));
    }
    let mut peers = context.peers.lock();
    match (peers.iter().position(|other| Arc::ptr_eq(other, &peer.inner)), enable) {
        (None, true) => peers.push(peer.inner.clone()),
        (Some(index), false) => _ = peers.remove(index),
        (Some(_), true) => return Err(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED.into()),
        (None, false) => return Err(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED.into()),
    }
    drop(peers);
    context.update_peer_access(&peer.inner)
}

fn prefer<T>(value: T, field: fn(&mut Preferences) -> &mut T) -> Result<()> {
    *field(&mut current()?.preferences.lock()) = value;
    Ok(())
}

/// Passes an enumerator through if it has a `name`, and so is one.
pub fn named<T, N>(value: T, name: Option<N>) -> Result<T> {
    name.map(|_| value).ok_or_else(|| invalid("the number is not one of the enumeration's"))
}

fn valid_flags(flags: u32) -> Result<u32> {
    let one_policy = (flags & CU_CTX_SCHED_MASK.0).count_ones() <= 1;
    require(flags & !CU_CTX_FLAGS_MASK.0 == 0 && one_policy, "the context flags are not valid")
        .map(|()| flags)
}

fn refuse_affinity(asked: bool) -> Result<()> {
    if asked {
        Err(Error::unsupported("a context with an execution affinity or shared with graphics"))
    } else {
        Ok(())
    }
}
