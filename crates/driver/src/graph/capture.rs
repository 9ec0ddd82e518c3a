//! Stream capture: while a stream captures, what it is given becomes nodes of a graph, and does not run.
//!
//! Each stream of a capture has a *frontier*, the nodes that its next node will depend on. An event carries a
//! frontier to another stream, which thereby joins the capture. A call that a capture cannot express fails, and
//! invalidates the capture.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::*;
use warploom_device::{self as device, Context, StreamKind, invalid};

use super::{STORE, Store, require_plain_edges, store};
use crate::action::Action;
use crate::context::named;
use crate::handles::new_handle;
use crate::stream::{self, Stream, this_thread};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuStreamBeginCapture_v2 => |stream, mode| begin(stream, None, &[], mode),
        cuStreamBeginCaptureToGraph => |stream, graph, after, edges, count, mode| {
            require_plain_edges(edges, count)?;
            begin(stream, Some(graph), after.slice(count)?, mode)
        },
        cuStreamEndCapture => end,
        cuStreamIsCapturing => |stream, status| describe(stream, status, Out::NULL, Out::NULL, Out::NULL, Out::NULL, Out::NULL),
        cuStreamGetCaptureInfo_v2 => |stream, status, id, graph, nodes, count| describe(stream, status, id, graph, nodes, Out::NULL, count),
        cuStreamGetCaptureInfo_v3 => describe,
        cuStreamUpdateCaptureDependencies => |stream, nodes, count, flags| move_frontier(stream, nodes, In::NULL, count, flags),
        cuStreamUpdateCaptureDependencies_v2 => move_frontier,
        cuThreadExchangeStreamCaptureMode => |mode| {
            let new = mode.read()?;
            mode.write(THREAD_MODE.replace(named(new, new.name())?))
        };
        ..rest
    }
}

pub(super) struct Capture {
    id: u64,
    graph: CUgraph,
    /// The program gave the graph, so it stays even if the capture fails.
    borrowed: bool,
    mode: CUstreamCaptureMode,
    thread: usize,
    invalidated: bool,
    /// The first began it.
    members: Vec<Member>,
}

struct Member {
    stream: Arc<device::Stream>,
    frontier: Vec<CUgraphNode>,
    /// One plain edge for each node of the frontier, as last handed out.
    edges: Vec<CUgraphEdgeData>,
}

/// What an event that was recorded in a capturing stream stands for.
#[derive(Clone)]
pub struct CapturePoint {
    capture: u64,
    frontier: Vec<CUgraphNode>,
}

/// How many captures there are. While there is none, calls need not take the store's lock.
static COUNT: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static THREAD_MODE: Cell<CUstreamCaptureMode> = const { Cell::new(CU_STREAM_CAPTURE_MODE_GLOBAL) };
}

#[inline]
fn none_under_way() -> bool {
    COUNT.load(Relaxed) == 0
}

impl Member {
    fn extend(&mut self, nodes: &[CUgraphNode]) {
        for node in nodes {
            if !self.frontier.contains(node) {
                self.frontier.push(*node);
            }
        }
    }
}

impl Capture {
    fn admit(&mut self, stream: &Stream, frontier: &[CUgraphNode]) {
        self.members.push(Member {
            stream: stream.inner.clone(),
            frontier: frontier.to_vec(),
            edges: Vec::new(),
        });
    }

    fn has(&self, test: impl Fn(&device::Stream) -> bool) -> bool {
        self.members.iter().any(|member| test(&member.stream))
    }

    fn has_in(&self, context: u64) -> bool {
        self.has(|member| member.context().id() == context)
    }

    /// Whether an operation in `stream`, if that is the legacy one, would have to wait for a capturing stream.
    fn blocks(&self, stream: &Stream) -> bool {
        let ordered = |member: &device::Stream| {
            member.kind() == StreamKind::Blocking && Arc::ptr_eq(member.context(), stream.context())
        };
        stream.inner.kind() == StreamKind::Legacy && self.has(ordered)
    }
}

fn implicit() -> Error {
    CUDA_ERROR_STREAM_CAPTURE_IMPLICIT.because("the legacy stream would depend on a capturing stream")
}

fn unsupported() -> Error {
    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED.because("the call is not allowed while a stream is capturing")
}

fn invalidated() -> Error {
    CUDA_ERROR_STREAM_CAPTURE_INVALIDATED.because("an earlier error invalidated the capture")
}

fn not_capturing() -> Error {
    CUDA_ERROR_ILLEGAL_STATE.because("the stream is not capturing")
}

impl Store {
    /// The indices of the stream's capture, and of the stream among its members.
    fn membership(&self, stream: &Stream) -> Option<(usize, usize)> {
        let position = |capture: &Capture| {
            capture.members.iter().position(|member| member.stream.id() == stream.inner.id())
        };
        self.captures.iter().enumerate().find_map(|(index, capture)| Some((index, position(capture)?)))
    }

    /// Like `membership`, for a call that is about to give the stream something to do.
    fn usable_membership(&mut self, stream: &Stream) -> Result<Option<(usize, usize)>> {
        self.forbid(|capture| capture.blocks(stream), implicit)?;
        match self.membership(stream) {
            Some((capture, _)) if self.captures[capture].invalidated => Err(invalidated()),
            found => Ok(found),
        }
    }

    /// Invalidates the captures that a call offends, and fails if there are any.
    fn forbid(&mut self, offended: impl Fn(&Capture) -> bool, error: fn() -> Error) -> Result<()> {
        let count = self
            .captures
            .iter_mut()
            .filter(|capture| offended(capture))
            .map(|capture| capture.invalidated = true)
            .count();
        if count == 0 { Ok(()) } else { Err(error()) }
    }

    fn take_capture(&mut self, index: usize) -> Capture {
        COUNT.fetch_sub(1, Relaxed);
        self.captures.remove(index)
    }

    fn abandon(&mut self, capture: &Capture) {
        if !capture.borrowed {
            self.destroy(capture.graph);
        }
    }

    /// Whether every stream of a capture leads to the frontier of the stream that began it.
    fn is_joined(&self, capture: &Capture) -> bool {
        let (mut reached, mut pending) = (HashSet::new(), capture.members[0].frontier.clone());
        while let Some(node) = pending.pop() {
            if let (true, Ok(node)) = (reached.insert(node), self.node(node)) {
                pending.extend(&node.dependencies);
            }
        }
        capture.members.iter().flat_map(|member| &member.frontier).all(|node| reached.contains(node))
    }
}

/// Makes `action` a node if the stream is capturing, and else gives it back.
#[inline]
pub fn divert(stream: &Stream, action: Action) -> Result<Option<Action>> {
    if none_under_way() {
        return Ok(Some(action));
    }
    let mut store = STORE.lock();
    let Some((capture, member)) = store.usable_membership(stream)? else { return Ok(Some(action)) };
    let (graph, frontier) =
        (store.captures[capture].graph, store.captures[capture].members[member].frontier.clone());
    let node = store.add(graph, &frontier, action)?;
    store.captures[capture].members[member].frontier = vec![node];
    Ok(None)
}

/// The point that the stream has reached in its capture, if it is capturing.
#[inline]
pub fn point_of(stream: &Stream) -> Result<Option<CapturePoint>> {
    if none_under_way() {
        return Ok(None);
    }
    let mut store = STORE.lock();
    Ok(store.usable_membership(stream)?.map(|(capture, member)| {
        let capture = &store.captures[capture];
        CapturePoint { capture: capture.id, frontier: capture.members[member].frontier.clone() }
    }))
}

impl CapturePoint {
    /// Makes `stream` follow this point, in the same capture.
    pub fn join(&self, stream: &Stream) -> Result<()> {
        let mut store = STORE.lock();
        let found = store.captures.iter().position(|capture| capture.id == self.capture);
        let index =
            found.ok_or_else(|| invalid("the event was last recorded in a capture that has ended"))?;
        match store.usable_membership(stream)? {
            _ if store.captures[index].invalidated => return Err(invalidated()),
            Some((capture, member)) if capture == index => {
                store.captures[index].members[member].extend(&self.frontier)
            }
            Some((other, _)) => {
                store.captures[index].invalidated = true;
                store.captures[other].invalidated = true;
                return Err(CUDA_ERROR_STREAM_CAPTURE_MERGE.because("the wait would merge two captures"));
            }
            None if stream.inner.kind() == StreamKind::Legacy => {
                return store.forbid(|capture| capture.id == self.capture, implicit);
            }
            None => store.captures[index].admit(stream, &self.frontier),
        }
        Ok(())
    }

    /// The error for a host that asks about the event.
    pub fn refuse_to_host(&self, invalidates: bool) -> Error {
        let mut store = STORE.lock();
        let Some(capture) = store.captures.iter_mut().find(|capture| capture.id == self.capture) else {
            return invalid("the event was last recorded in a capture that has ended");
        };
        capture.invalidated |= invalidates;
        CUDA_ERROR_CAPTURED_EVENT.because("the event was last recorded in a capturing stream")
    }
}

/// Invalidates the stream's capture, if it is capturing.
pub fn invalidate(stream: &Stream) {
    let mut store = STORE.lock();
    if let Some((capture, _)) = store.membership(stream) {
        store.captures[capture].invalidated = true;
    }
}

/// The error for a capturing stream that waits for work outside its capture.
pub fn refuse_outside_event(stream: &Stream) -> Error {
    invalidate(stream);
    CUDA_ERROR_STREAM_CAPTURE_ISOLATION.because("the event was recorded outside the capture")
}

/// For calls that need the stream really to run.
#[inline]
pub fn forbid_in_stream(stream: &Stream) -> Result<()> {
    if none_under_way() {
        return Ok(());
    }
    let mut store = STORE.lock();
    store.usable_membership(stream)?;
    store.forbid(|capture| capture.has(|member| member.id() == stream.inner.id()), unsupported)
}

/// For calls that wait for every stream of a context.
#[inline]
pub fn forbid_in_context(context: &Context) -> Result<()> {
    if none_under_way() {
        Ok(())
    } else {
        STORE.lock().forbid(|capture| capture.has_in(context.id()), unsupported)
    }
}

/// For calls that a replay of the graph would miss, such as allocations. The capture modes say who may make them.
#[inline]
pub fn forbid_unless_relaxed() -> Result<()> {
    if none_under_way() || THREAD_MODE.get() == CU_STREAM_CAPTURE_MODE_RELAXED {
        return Ok(());
    }
    let global = |mode| mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    let own =
        |capture: &Capture| capture.thread == this_thread() && capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    STORE
        .lock()
        .forbid(|capture| own(capture) || (global(capture.mode) && global(THREAD_MODE.get())), unsupported)
}

/// Ends the captures that can never be ended now.
fn forget(orphaned: impl Fn(&device::Stream) -> bool) {
    let mut store = STORE.lock();
    while let Some(index) = store.captures.iter().position(|capture| orphaned(&capture.members[0].stream)) {
        let capture = store.take_capture(index);
        store.abandon(&capture);
    }
}

pub fn forget_stream(stream: &Stream) {
    forget(|origin| origin.id() == stream.inner.id());
}

pub fn forget_context(id: u64) {
    forget(|origin| origin.context().id() == id);
}

fn begin(
    stream: CUstream,
    graph: Option<CUgraph>,
    after: &[CUgraphNode],
    mode: CUstreamCaptureMode,
) -> Result<()> {
    let (stream, mode) = (stream::get(stream)?, named(mode, mode.name())?);
    if stream.inner.kind() == StreamKind::Legacy {
        return Err(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED.because("the legacy stream cannot capture"));
    }
    let mut store = store()?;
    if store.membership(&stream).is_some() {
        return Err(CUDA_ERROR_ILLEGAL_STATE.because("the stream is capturing already"));
    }
    let (borrowed, graph) = (graph.is_some(), graph.unwrap_or_else(|| store.create()));
    store.graph(graph).and(store.require_members(graph, after))?;
    let (id, thread) = (new_handle() as u64, this_thread());
    let mut capture = Capture { id, graph, borrowed, mode, thread, invalidated: false, members: Vec::new() };
    capture.admit(&stream, after);
    store.captures.push(capture);
    COUNT.fetch_add(1, Relaxed);
    Ok(())
}

fn end(stream: CUstream, graph: Out<CUgraph>) -> Result<()> {
    let (stream, mut store) = (stream::get(stream)?, store()?);
    graph.write_optional(CUgraph::NULL);
    let (index, member) = store.membership(&stream).ok_or_else(not_capturing)?;
    if member != 0 {
        store.captures[index].invalidated = true;
        return Err(CUDA_ERROR_STREAM_CAPTURE_UNMATCHED.because("another stream began the capture"));
    }
    let capture = store.take_capture(index);
    let error = if capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture.thread != this_thread() {
        CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD.because("another thread began the capture")
    } else if capture.invalidated {
        invalidated()
    } else if !store.is_joined(&capture) {
        CUDA_ERROR_STREAM_CAPTURE_UNJOINED
            .because("a stream that joined the capture has work that nothing waits for")
    } else {
        graph.write_optional(capture.graph);
        return Ok(());
    };
    store.abandon(&capture);
    Err(error)
}

fn describe(
    stream: CUstream,
    status: Out<CUstreamCaptureStatus>,
    id: Out<u64>,
    graph: Out<CUgraph>,
    nodes: Out<In<'static, CUgraphNode>>,
    edges: Out<In<'static, CUgraphEdgeData>>,
    count: Out<usize>,
) -> Result<()> {
    let (stream, mut store) = (stream::get(stream)?, store()?);
    if store.captures.iter().any(|capture| capture.blocks(&stream)) {
        return Err(implicit());
    }
    let Some((capture, member)) = store.membership(&stream) else {
        return status.write(CU_STREAM_CAPTURE_STATUS_NONE);
    };
    let capture = &mut store.captures[capture];
    if capture.invalidated {
        return status.write(CU_STREAM_CAPTURE_STATUS_INVALIDATED);
    }
    let member = &mut capture.members[member];
    member.edges.resize(member.frontier.len(), CUgraphEdgeData::default());
    id.write_optional(capture.id);
    graph.write_optional(capture.graph);
    count.write_optional(member.frontier.len());
    // SAFETY: the API promises these lists only until the next call on the stream.
    unsafe {
        nodes.write_optional(In::from_raw(member.frontier.as_ptr()));
        edges.write_optional(In::from_raw(member.edges.as_ptr()));
    }
    status.write(CU_STREAM_CAPTURE_STATUS_ACTIVE)
}

fn move_frontier(
    stream: CUstream,
    nodes: Out<CUgraphNode>,
    edges: In<CUgraphEdgeData>,
    count: usize,
    flags: u32,
) -> Result<()> {
    // The list may be the one that `describe` handed out.
    let (stream, nodes, mut store) = (stream::get(stream)?, nodes.slice(count)?.to_vec(), store()?);
    require_plain_edges(edges, count)?;
    let (capture, member) = store.usable_membership(&stream)?.ok_or_else(not_capturing)?;
    store.require_members(store.captures[capture].graph, &nodes)?;
    let member = &mut store.captures[capture].members[member];
    match CUstreamUpdateCaptureDependencies_flags(flags) {
        CU_STREAM_ADD_CAPTURE_DEPENDENCIES => {}
        CU_STREAM_SET_CAPTURE_DEPENDENCIES => member.frontier.clear(),
        _ => return Err(invalid("the flags are not valid")),
    }
    member.extend(&nodes);
    Ok(())
}
