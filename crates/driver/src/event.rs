//! Events. An event holds the latest point in a stream at which it was recorded.

use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{self as device, Mark, Operation, Timestamp, require};

use crate::action::Action;
use crate::device::platform;
use crate::graph::capture::{self, CapturePoint};
use crate::handles::{Registry, new_handle};
use crate::interprocess::Signal;
use crate::{context, stream};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuEventCreate => create,
        cuEventDestroy_v2 => |event| platform().and_then(|_| EVENTS.remove(event.0)?.context.check()),
        cuEventRecord => |event, stream| record(event, stream, 0),
        cuEventRecordWithFlags => record,
        cuEventQuery => query,
        cuEventSynchronize => synchronise,
        cuEventElapsedTime_v2 => elapsed,
        cuStreamWaitEvent => wait;
        ..rest
    }
}

pub struct Event {
    pub handle: CUevent,
    context: Arc<device::Context>,
    timed: bool,
    state: Mutex<State>,
    /// For an interprocess event.
    pub signal: Option<Signal>,
}

#[derive(Clone)]
enum State {
    NeverRecorded,
    Recorded(Mark, Option<Timestamp>),
    /// Recorded in a stream that was capturing.
    Captured(CapturePoint),
}

static EVENTS: Registry<Event> = Registry::new("event", CUDA_ERROR_INVALID_HANDLE);

pub fn get(handle: CUevent) -> Result<Arc<Event>> {
    platform()?;
    let event = EVENTS.get(handle.0)?;
    event.context.check()?;
    Ok(event)
}

pub fn forget_context(id: u64) {
    EVENTS.remove_all(|event| event.context.id() == id);
}

impl Event {
    pub fn record_in(&self, stream: &Arc<device::Stream>) {
        self.signal.iter().for_each(|signal| signal.record_in(stream));
        let (mark, stamp) = stream.record(self.timed);
        *self.state.lock() = State::Recorded(mark, stamp);
    }

    /// Makes `stream` wait for the latest record, if there is one.
    pub fn hold_up(&self, stream: &Arc<device::Stream>) -> Result<()> {
        if let State::Recorded(mark, _) = self.state() {
            stream.submit(Operation::Wait(mark));
        }
        self.signal.iter().try_for_each(|signal| signal.hold_up(stream))
    }

    fn state(&self) -> State {
        self.state.lock().clone()
    }

    /// The latest record, for the host to look at.
    fn recorded(&self, invalidates_capture: bool) -> Result<Option<(Mark, Option<Timestamp>)>> {
        match self.state() {
            State::NeverRecorded => Ok(None),
            State::Recorded(mark, stamp) => Ok(Some((mark, stamp))),
            State::Captured(point) => Err(point.refuse_to_host(invalidates_capture)),
        }
    }
}

fn create(handle: Out<CUevent>, flags: u32) -> Result<()> {
    let (context, handle) = (context::current()?.inner.clone(), handle.required()?);
    let known = CU_EVENT_BLOCKING_SYNC.0 | CU_EVENT_DISABLE_TIMING.0 | CU_EVENT_INTERPROCESS.0;
    let timed = flags & CU_EVENT_DISABLE_TIMING.0 == 0;
    require(flags & !known == 0, "the event flags are not valid")?;
    require(!timed || flags & CU_EVENT_INTERPROCESS.0 == 0, "an interprocess event cannot be timed")?;
    let signal = (flags & CU_EVENT_INTERPROCESS.0 != 0).then(|| Signal::new(context.device())).transpose()?;
    handle.write(add(context, timed, signal))
}

pub fn add(context: Arc<device::Context>, timed: bool, signal: Option<Signal>) -> CUevent {
    let (handle, state) = (CUevent(new_handle()), Mutex::new(State::NeverRecorded));
    EVENTS.insert(handle.0, Event { handle, context, timed, state, signal });
    handle
}

pub fn record(event: CUevent, stream: CUstream, flags: u32) -> Result<()> {
    let (stream, event) = (stream::get(stream)?, get(event)?);
    require(flags <= CU_EVENT_RECORD_EXTERNAL.0, "the flags are not valid")?;
    if !Arc::ptr_eq(&event.context, stream.context()) {
        return Err(
            CUDA_ERROR_INVALID_HANDLE.because("the event and the stream belong to different contexts")
        );
    }
    match (capture::point_of(&stream)?, flags == CU_EVENT_RECORD_EXTERNAL.0) {
        (None, false) => event.record_in(&stream.inner),
        (Some(point), false) => *event.state.lock() = State::Captured(point),
        (Some(_), true) => stream.enqueue(Action::RecordEvent(event))?,
        (None, true) => return Err(CUDA_ERROR_ILLEGAL_STATE.because("the stream is not capturing")),
    }
    Ok(())
}

fn wait(stream: CUstream, event: CUevent, flags: u32) -> Result<()> {
    let (stream, event) = (stream::get(stream)?, get(event)?);
    require(flags <= CU_EVENT_WAIT_EXTERNAL.0, "the flags are not valid")?;
    match (event.state(), capture::point_of(&stream)?.is_some(), flags == CU_EVENT_WAIT_EXTERNAL.0) {
        (_, true, true) => stream.enqueue(Action::WaitEvent(event)),
        (_, false, true) => Err(CUDA_ERROR_ILLEGAL_STATE.because("the stream is not capturing")),
        (State::Captured(point), ..) => point.join(&stream),
        (State::Recorded(..), true, _) => Err(capture::refuse_outside_event(&stream)),
        (State::NeverRecorded, true, _) => Ok(()),
        (_, false, _) => Action::WaitEvent(event).submit(&stream.inner),
    }
}

fn query(event: CUevent) -> Result<()> {
    let event = get(event)?;
    let recorded = event.recorded(true)?;
    capture::forbid_unless_relaxed()?;
    let pending_elsewhere = event.signal.as_ref().and_then(Signal::pending).is_some();
    if recorded.map_or(Ok(true), |(mark, _)| mark.query())? && !pending_elsewhere {
        Ok(())
    } else {
        Err(CUDA_ERROR_NOT_READY.into())
    }
}

fn synchronise(event: CUevent) -> Result<()> {
    let event = get(event)?;
    let recorded = event.recorded(true)?;
    capture::forbid_unless_relaxed()?;
    let result = recorded.map_or(Ok(()), |(mark, _)| mark.synchronise());
    event.signal.iter().for_each(Signal::synchronise);
    crate::memory::pool::trim_after_wait();
    result
}

fn elapsed(milliseconds: Out<f32>, start: CUevent, end: CUevent) -> Result<()> {
    let (start, end, milliseconds) = (get(start)?, get(end)?, milliseconds.required()?);
    let (Some((_, Some(from))), Some((_, Some(to)))) = (start.recorded(false)?, end.recorded(false)?) else {
        return Err(
            CUDA_ERROR_INVALID_HANDLE.because("an event was never recorded, or was created without timing")
        );
    };
    if !Arc::ptr_eq(&start.context, &end.context) {
        return Err(CUDA_ERROR_INVALID_HANDLE.because("the events belong to different contexts"));
    }
    let (from, to) = from.get().zip(to.get()).ok_or(CUDA_ERROR_NOT_READY)?;
    end.context.set_timing(false);
    milliseconds.write(((to.as_secs_f64() - from.as_secs_f64()) * 1e3) as f32)
}
