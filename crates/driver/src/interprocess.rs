//! Memory and events that processes share, by handles of 64 bytes.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{
    self as device, Extent, MemoryKind, Operation, Pitch, SharedMapping, Span, Ticket, Watch, Work, invalid,
    require,
};

use crate::device::platform;
use crate::{context, event};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuIpcGetMemHandle => |handle, address| handle.cast().write(share(address, MemoryKind::Device, MEMORY)?),
        cuIpcOpenMemHandle_v2 => |address, handle, flags| {
            require(flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS.0, "the flags are not valid")?;
            address.required()?.write(open(In::from(&handle).cast().read()?, MEMORY, context::current()?.device())?)
        },
        cuIpcCloseMemHandle => |address| {
            context::current()?.inner.synchronise()?;
            take(address).map(drop).ok_or_else(|| invalid("the pointer did not come from opening a handle"))
        },
        cuIpcGetEventHandle => |handle, event| {
            let signal = event::get(event)?.signal.clone();
            let signal = signal.ok_or_else(|| invalid("the event was not created as an interprocess one"))?;
            handle.cast().write(pack(signal.0.ticket()?, EVENT))
        },
        cuIpcOpenEventHandle => |event, handle| {
            let (context, ticket) = (context::current()?, unpack(In::from(&handle).cast().read()?, EVENT)?);
            let mapping = SharedMapping::open(&platform()?.memory, context.device(), ticket)?;
            event.required()?.write(event::add(context.inner.clone(), false, Some(Signal(Arc::new(mapping)))))
        };
        ..rest
    }
}

/// A ticket, and then a tag that says what it is for. A pool's tag is its identity.
pub type Handle = [[u8; 8]; 8];

const MEMORY: u64 = u64::from_le_bytes(*b"wlmemory");
const EVENT: u64 = u64::from_le_bytes(*b"wl event");

static OPEN: Mutex<BTreeMap<u64, SharedMapping>> = Mutex::new(BTreeMap::new());

fn pack([a, b, c, d]: Ticket, tag: u64) -> Handle {
    [a, b, c, d, tag, 0, 0, 0].map(u64::to_le_bytes)
}

fn unpack(handle: Handle, tag: u64) -> Result<Ticket> {
    let [a, b, c, d, found, ..] = handle.map(u64::from_le_bytes);
    require(found == tag, "the handle is of something else").map(|()| [a, b, c, d])
}

/// The handle of the allocation that `address` lies in.
pub fn share(address: CUdeviceptr, kind: MemoryKind, tag: u64) -> Result<Handle> {
    let platform = platform()?;
    let allocation = platform.memory.find(address).filter(|allocation| allocation.kind == kind);
    let allocation =
        allocation.ok_or_else(|| invalid("the pointer is not to memory that this call can share"))?;
    Ok(pack(platform.memory.share(&allocation, || platform.wait_until_idle())?, tag))
}

pub fn open(handle: Handle, tag: u64, device: usize) -> Result<CUdeviceptr> {
    let mapping = SharedMapping::open(&platform()?.memory, device, unpack(handle, tag)?)?;
    let address = mapping.address();
    OPEN.lock().insert(address, mapping);
    Ok(address)
}

/// What [`open`] mapped at `address`. Dropping it closes it.
pub fn take(address: CUdeviceptr) -> Option<SharedMapping> {
    OPEN.lock().remove(&address)
}

/// The shared part of an event: how often any process has recorded it, and the latest record that was reached.
#[derive(Clone)]
pub struct Signal(Arc<SharedMapping>);

impl Signal {
    pub fn new(device: usize) -> Result<Self> {
        Ok(Self(Arc::new(SharedMapping::new(&platform()?.memory, device)?)))
    }

    pub fn record_in(&self, stream: &Arc<device::Stream>) {
        let (signal, record) = (self.clone(), self.0.counters().0[0].fetch_add(1, SeqCst) + 1);
        stream.submit(Operation::Host(Box::new(move |_| {
            _ = signal.0.counters().0[1].fetch_max(record, SeqCst)
        })));
    }

    /// The latest record, if it has not been reached.
    pub fn pending(&self) -> Option<u64> {
        let [recorded, reached] = self.0.counters().0;
        Some(recorded.load(SeqCst)).filter(|&record| record > reached.load(SeqCst))
    }

    pub fn hold_up(&self, stream: &Arc<device::Stream>) -> Result<()> {
        let Some(record) = self.pending() else { return Ok(()) };
        let word =
            Span::allocated(&platform()?.memory, self.0.counters().1, Pitch::default(), Extent::linear(8))?;
        stream.submit(Work::Watch(Watch::new(word, |reached, record| reached >= record, record)?).into());
        // The event may be destroyed before the wait is over.
        let signal = self.clone();
        stream.submit(Operation::Host(Box::new(move |_| drop(signal))));
        Ok(())
    }

    pub fn synchronise(&self) {
        let record = self.pending().unwrap_or(0);
        while self.0.counters().0[1].load(SeqCst) < record {
            std::thread::sleep(Duration::from_micros(50));
        }
    }
}
