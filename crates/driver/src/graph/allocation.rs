//! Memory that a graph allocates.
//!
//! Its address is fixed when its node is made, so the memory is set aside then, and kept until no graph refers to
//! it. Launches only decide whether it is *alive*: allocated and not yet freed, as the program sees it.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{Holder, Mark, Memory, MemoryKind, Operation, Stream, invalid, require};

use crate::device::{ordinal, platform};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuDeviceGetGraphMemAttribute => |device, which, value| {
            let usage = BOOKS.lock().usage.get(&ordinal(device)?).copied().unwrap_or_default();
            value.cast().write(match which {
                CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT | CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT => usage.current,
                CU_GRAPH_MEM_ATTR_USED_MEM_HIGH | CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH => usage.peak,
                _ => return Err(invalid("there is no such graph memory attribute")),
            })
        },
        cuDeviceSetGraphMemAttribute => |device, which, value| {
            let peak = matches!(which, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH | CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);
            require(peak && value.cast::<u64>().read()? == 0, "only a peak can be set, and only to zero")?;
            BOOKS.lock().usage.entry(ordinal(device)?).and_modify(|usage| usage.peak = usage.current);
            Ok(())
        },
        // Memory is given back as soon as no graph refers to it, so there is never any to trim.
        cuDeviceGraphMemTrim => |device| ordinal(device).map(drop);
        ..rest
    }
}

pub struct GraphAllocation {
    pub address: CUdeviceptr,
    size: u64,
    device: usize,
    memory: &'static Memory,
    life: Mutex<Life>,
}

enum Life {
    NeverAllocated,
    /// It holds itself, because it outlives its graph until it is freed.
    Alive {
        _held: Arc<GraphAllocation>,
    },
    /// The memory is unused from this point on.
    Freed(Mark),
}

struct Books {
    allocations: BTreeMap<CUdeviceptr, Weak<GraphAllocation>>,
    /// By device.
    usage: BTreeMap<usize, Usage>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    current: u64,
    peak: u64,
}

static BOOKS: Mutex<Books> = Mutex::new(Books { allocations: BTreeMap::new(), usage: BTreeMap::new() });

impl GraphAllocation {
    pub fn new(device: usize, size: u64) -> Result<Arc<Self>> {
        let memory = &platform()?.memory;
        let address = memory.allocate(Holder { device, context: None }, MemoryKind::Pooled, size, 0)?.address;
        let allocation =
            Arc::new(Self { address, size, device, memory, life: Mutex::new(Life::NeverAllocated) });
        let mut books = BOOKS.lock();
        books.allocations.insert(address, Arc::downgrade(&allocation));
        let usage = books.usage.entry(device).or_default();
        usage.current += size;
        usage.peak = usage.peak.max(usage.current);
        Ok(allocation)
    }

    /// The graph allocation that starts at `address`.
    pub fn at(address: CUdeviceptr) -> Option<Arc<Self>> {
        BOOKS.lock().allocations.get(&address)?.upgrade()
    }

    pub fn is_alive(&self) -> bool {
        matches!(*self.life.lock(), Life::Alive { .. })
    }

    pub fn begin_life(self: &Arc<Self>) {
        *self.life.lock() = Life::Alive { _held: self.clone() };
    }

    /// Frees the memory in the order of `stream`.
    pub fn end_life(self: &Arc<Self>, stream: &Arc<Stream>) -> Result<()> {
        require(self.is_alive(), "the graph's memory is not allocated")?;
        *self.life.lock() = Life::Freed(stream.record(false).0);
        Ok(())
    }

    /// The parameters of its node.
    pub fn parameters(&self) -> CUDA_MEM_ALLOC_NODE_PARAMS {
        let mut parameters = CUDA_MEM_ALLOC_NODE_PARAMS {
            bytesize: self.size as usize,
            dptr: self.address,
            ..Default::default()
        };
        parameters.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
        parameters.poolProps.location =
            CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: self.device as i32 };
        parameters
    }
}

impl Drop for GraphAllocation {
    fn drop(&mut self) {
        let (memory, address) = (self.memory, self.address);
        let mut books = BOOKS.lock();
        books.allocations.remove(&address);
        books.usage.entry(self.device).and_modify(|usage| usage.current -= self.size);
        drop(books);
        let free = move |_: Option<&Error>| _ = memory.free(address, &[MemoryKind::Pooled]);
        match &*self.life.lock() {
            Life::Freed(mark) if !mark.is_reached() => mark.stream().submit(Operation::Host(Box::new(free))),
            _ => free(None),
        }
    }
}
