//! Streams: the default ones, created ones, waiting for them, and what can be put in them besides work.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{
    self as device, Copy, Extent, Operation, Pitch, Span, StreamKind, Watch, Work, invalid, require,
};

use crate::action::Action;
use crate::context;
use crate::device::platform;
use crate::graph::capture;
use crate::handles::{Registry, new_handle};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuStreamCreate => |stream, flags| create(stream, flags, LEAST_PRIORITY),
        cuStreamCreateWithPriority => create,
        cuStreamDestroy_v2 => destroy,
        cuStreamSynchronize => synchronise,
        cuStreamQuery => query,
        cuStreamGetFlags => |stream, flags| flags.write((get(stream)?.inner.kind() == StreamKind::NonBlocking).into()),
        cuStreamGetPriority => |stream, priority| priority.write(get(stream)?.inner.priority()),
        cuStreamGetId => |stream, id| id.write(get(stream)?.inner.id()),
        cuStreamGetDevice => |stream, device| device.write(get(stream)?.context().device() as CUdevice),
        cuStreamGetCtx => get_context,
        cuStreamGetCtx_v2 => |stream, context, green| {
            green.write_optional(CUgreenCtx::NULL);
            get_context(stream, context)
        },
        cuCtxGetStreamPriorityRange => |least, greatest| {
            context::current()?;
            least.write_optional(LEAST_PRIORITY);
            greatest.write_optional(GREATEST_PRIORITY);
            Ok(())
        },
        cuStreamGetAttribute => get_attribute,
        cuStreamSetAttribute => |stream, which, value| get(stream)?.hints.lock().set(which, value.read()?),
        cuStreamCopyAttributes => |to, from| {
            let hints = get(from)?.hints.lock().clone();
            *get(to)?.hints.lock() = hints;
            Ok(())
        },
        cuLaunchHostFunc => |stream, function, data| get(stream)?.enqueue(Action::host(CUDA_HOST_NODE_PARAMS { fn_: function, userData: data })?),
        cuStreamAddCallback => add_callback,
        cuStreamWriteValue32_v2 => |stream, address, value, _| write_value(stream, address, &value.to_ne_bytes()),
        cuStreamWriteValue64_v2 => |stream, address, value, _| write_value(stream, address, &value.to_ne_bytes()),
        cuStreamWaitValue32_v2 => |stream, address, value, flags| wait_value::<4>(stream, address, value.into(), flags),
        cuStreamWaitValue64_v2 => wait_value::<8>;
        ..rest
    }
}

const LEAST_PRIORITY: i32 = 0;
const GREATEST_PRIORITY: i32 = -5;

pub struct Stream {
    pub inner: Arc<device::Stream>,
    hints: Mutex<Hints>,
}

/// Attributes of a stream or a kernel node that tune a GPU. They are kept only to be read back.
#[derive(Clone, Default)]
pub struct Hints(Vec<(CUlaunchAttributeID, CUlaunchAttributeValue)>);

impl Hints {
    pub fn get(&self, which: CUlaunchAttributeID) -> Result<CUlaunchAttributeValue> {
        let value = self.0.iter().find(|hint| hint.0 == which).map(|hint| hint.1);
        context::named(value.unwrap_or_default(), which.name())
    }

    pub fn set(&mut self, which: CUlaunchAttributeID, value: CUlaunchAttributeValue) -> Result<()> {
        self.0.retain(|hint| hint.0 != which);
        self.0.push((context::named(which, which.name())?, value));
        Ok(())
    }
}

static STREAMS: Registry<Stream> = Registry::new("stream", CUDA_ERROR_INVALID_HANDLE);
/// The per-thread default streams, by thread and context.
static PER_THREAD: Mutex<BTreeMap<(usize, u64), Arc<Stream>>> = Mutex::new(BTreeMap::new());

/// A number for the calling thread, which no other thread has had.
pub fn this_thread() -> usize {
    thread_local!(static NUMBER: Cell<usize> = const { Cell::new(0) });
    if NUMBER.get() == 0 {
        NUMBER.set(new_handle());
    }
    NUMBER.get()
}

/// The stream that a handle stands for, special ones included. Fails if its context has reported a failure.
#[inline]
pub fn get(handle: CUstream) -> Result<Arc<Stream>> {
    match handle {
        CUstream::NULL if per_thread_default() => per_thread(),
        CU_STREAM_PER_THREAD => per_thread(),
        CUstream::NULL | CU_STREAM_LEGACY => Ok(context::current()?.legacy_stream.clone()),
        _ => {
            platform()?;
            let stream = STREAMS.get(handle.0)?;
            stream.context().check()?;
            Ok(stream)
        }
    }
}

fn per_thread() -> Result<Arc<Stream>> {
    struct ForgetAtExit;
    impl Drop for ForgetAtExit {
        fn drop(&mut self) {
            PER_THREAD.lock().retain(|&(thread, _), _| thread != this_thread());
        }
    }
    thread_local!(static FORGET_AT_EXIT: ForgetAtExit = const { ForgetAtExit });

    let context = context::current()?;
    let create = || {
        _ = FORGET_AT_EXIT.try_with(|_| ());
        Stream::new(&context.inner, StreamKind::Blocking, LEAST_PRIORITY)
    };
    Ok(PER_THREAD.lock().entry((this_thread(), context.inner.id())).or_insert_with(create).clone())
}

impl Stream {
    pub fn new(context: &Arc<device::Context>, kind: StreamKind, priority: i32) -> Arc<Self> {
        Arc::new(Self {
            inner: device::Stream::new(context.clone(), kind, priority),
            hints: Mutex::default(),
        })
    }

    pub fn context(&self) -> &Arc<device::Context> {
        self.inner.context()
    }

    /// Adds an action to the graph that the stream is capturing, or else to the stream itself.
    #[inline]
    pub fn enqueue(&self, action: Action) -> Result<()> {
        capture::divert(self, action)?.map_or(Ok(()), |action| action.submit(&self.inner))
    }

    /// Adds an operation that no graph can hold.
    fn enqueue_uncapturable(&self, operation: Operation) -> Result<()> {
        capture::forbid_in_stream(self)?;
        self.inner.submit(operation);
        Ok(())
    }
}

/// Puts a library's work in a stream, or in the graph that the stream is capturing.
pub fn submit_routine(stream: CUstream, routine: warploom_routine::Routine) -> Result<()> {
    get(stream)?.enqueue(Action::Routine(routine))
}

pub fn forget_context(id: u64) {
    STREAMS.remove_all(|stream| stream.context().id() == id);
    PER_THREAD.lock().retain(|&(_, context), _| context != id);
}

fn create(handle: Out<CUstream>, flags: u32, priority: i32) -> Result<()> {
    let (context, handle) = (context::current()?, handle.required()?);
    let kind = match CUstream_flags(flags) {
        CU_STREAM_DEFAULT => StreamKind::Blocking,
        CU_STREAM_NON_BLOCKING => StreamKind::NonBlocking,
        _ => return Err(invalid("the stream flags are not valid")),
    };
    handle.write(CUstream(STREAMS.add(Stream::new(
        &context.inner,
        kind,
        priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY),
    ))))
}

/// Work that the stream still holds goes on.
fn destroy(handle: CUstream) -> Result<()> {
    platform()?;
    let stream = STREAMS.remove(handle.0)?;
    capture::forget_stream(&stream);
    stream.context().check()
}

fn synchronise(handle: CUstream) -> Result<()> {
    let stream = get(handle)?;
    capture::forbid_in_stream(&stream)?;
    capture::forbid_unless_relaxed()?;
    let result = stream.inner.synchronise();
    crate::memory::pool::trim_after_wait();
    result
}

fn query(handle: CUstream) -> Result<()> {
    let stream = get(handle)?;
    capture::forbid_in_stream(&stream)?;
    capture::forbid_unless_relaxed()?;
    if stream.inner.query()? { Ok(()) } else { Err(CUDA_ERROR_NOT_READY.into()) }
}

fn get_context(stream: CUstream, context: Out<CUcontext>) -> Result<()> {
    context.write(context::handle_of(get(stream)?.context().id()))
}

fn get_attribute(stream: CUstream, which: CUstreamAttrID, value: Out<CUstreamAttrValue>) -> Result<()> {
    let stream = get(stream)?;
    let mut found = stream.hints.lock().get(which)?;
    match which {
        CU_LAUNCH_ATTRIBUTE_PRIORITY => found.set_priority(stream.inner.priority()),
        CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY if found.syncPolicy().0 == 0 => {
            found.set_syncPolicy(CU_SYNC_POLICY_AUTO)
        }
        _ => {}
    }
    value.write(found)
}

/// Unlike a host function, a callback runs after a failure too, and is told of it.
fn add_callback(handle: CUstream, callback: CUstreamCallback, data: Pointer, flags: u32) -> Result<()> {
    let stream = get(handle)?;
    let callback =
        callback.filter(|_| flags == 0).ok_or_else(|| invalid("the callback is null, or has flags"))?;
    let call =
        move |failure: Option<&Error>| callback(handle, failure.map_or(CUDA_SUCCESS, Error::code), data);
    stream.enqueue_uncapturable(Operation::Host(Box::new(call)))
}

fn word(address: CUdeviceptr, size: usize) -> Result<Span> {
    require(address.is_multiple_of(size as u64), "the word is not aligned")?;
    Span::allocated(&platform()?.memory, address, Pitch::default(), Extent::linear(size))
}

fn write_value(stream: CUstream, address: CUdeviceptr, bytes: &[u8]) -> Result<()> {
    let copy = Copy::new(Span::of_bytes(bytes.to_vec()), word(address, bytes.len())?);
    get(stream)?.enqueue_uncapturable(Work::Copy(copy).into())
}

fn wait_value<const SIZE: usize>(
    stream: CUstream,
    address: CUdeviceptr,
    value: u64,
    flags: u32,
) -> Result<()> {
    /// Moves a word to the top of 64 bits, where its sign is.
    fn raised<const SIZE: usize>(word: u64) -> i64 {
        (word << (64 - 8 * SIZE)) as i64
    }
    let test: fn(u64, u64) -> bool = match CUstreamWaitValue_flags(flags & !CU_STREAM_WAIT_VALUE_FLUSH.0) {
        CU_STREAM_WAIT_VALUE_GEQ => |found, value| raised::<SIZE>(found.wrapping_sub(value)) >= 0,
        CU_STREAM_WAIT_VALUE_EQ => |found, value| found == value,
        CU_STREAM_WAIT_VALUE_AND => |found, value| found & value != 0,
        CU_STREAM_WAIT_VALUE_NOR => |found, value| raised::<SIZE>(!(found | value)) != 0,
        _ => return Err(invalid("there is no such test")),
    };
    get(stream)?.enqueue_uncapturable(Work::Watch(Watch::new(word(address, SIZE)?, test, value)?).into())
}
