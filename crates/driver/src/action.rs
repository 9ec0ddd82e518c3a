//! What an asynchronous call asks for, checked and ready: it goes into a stream now, or becomes a graph's node.

use std::sync::Arc;

use warploom_api::*;
use warploom_device::{self as device, Copy, Fill, Launch, Operation, Work, require};
use warploom_routine::Routine;

use crate::event::Event;
use crate::graph::{Conditional, GraphAllocation};
use crate::memory::fill;

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "every copy is made into one, and must not allocate")]
pub enum Action {
    /// With the handle that named the kernel.
    Kernel(Launch, CUfunction),
    /// With the description that it was made from. A copy of nothing has no work.
    Copy(Option<Copy>, CUDA_MEMCPY3D),
    /// Likewise. Nor has a memset of null, which a capture accepts and the graph's launch refuses.
    Fill(Option<Fill>, CUDA_MEMSET_NODE_PARAMS),
    Host(CUDA_HOST_NODE_PARAMS),
    /// A library's work, which on a GPU would be a kernel.
    Routine(Routine),
    /// A graph that the node owns. Instantiation expands it.
    Child(CUgraph),
    Conditional(Conditional),
    Empty,
    WaitEvent(Arc<Event>),
    RecordEvent(Arc<Event>),
    Allocate(Arc<GraphAllocation>),
    Free(Arc<GraphAllocation>),
}

impl Action {
    pub fn host(parameters: CUDA_HOST_NODE_PARAMS) -> Result<Self> {
        require(parameters.fn_.is_some(), "the host function is null").map(|()| Self::Host(parameters))
    }

    pub fn node_type(&self) -> CUgraphNodeType {
        match self {
            Self::Kernel(..) | Self::Routine(_) => CU_GRAPH_NODE_TYPE_KERNEL,
            Self::Copy(..) => CU_GRAPH_NODE_TYPE_MEMCPY,
            Self::Fill(..) => CU_GRAPH_NODE_TYPE_MEMSET,
            Self::Host(_) => CU_GRAPH_NODE_TYPE_HOST,
            Self::Child(_) => CU_GRAPH_NODE_TYPE_GRAPH,
            Self::Conditional(_) => CU_GRAPH_NODE_TYPE_CONDITIONAL,
            Self::Empty => CU_GRAPH_NODE_TYPE_EMPTY,
            Self::WaitEvent(_) => CU_GRAPH_NODE_TYPE_WAIT_EVENT,
            Self::RecordEvent(_) => CU_GRAPH_NODE_TYPE_EVENT_RECORD,
            Self::Allocate(_) => CU_GRAPH_NODE_TYPE_MEM_ALLOC,
            Self::Free(_) => CU_GRAPH_NODE_TYPE_MEM_FREE,
        }
    }

    /// The graphs that the node owns.
    pub fn graphs(&self) -> &[CUgraph] {
        match self {
            Self::Child(graph) => std::slice::from_ref(graph),
            Self::Conditional(conditional) => &conditional.bodies,
            _ => &[],
        }
    }

    /// Puts the action in a stream.
    #[inline]
    pub fn submit(self, stream: &Arc<device::Stream>) -> Result<()> {
        match self {
            Self::Kernel(launch, _) => {
                let blocking = stream.context().platform().launches_block();
                let kernel = Work::Kernel(launch.prepare()?).into();
                if blocking { stream.run(kernel)? } else { stream.submit(kernel) }
            }
            Self::Copy(Some(copy), _) => stream.submit(Work::Copy(copy).into()),
            Self::Fill(Some(fill), _) => stream.submit(Work::Fill(fill).into()),
            Self::Host(CUDA_HOST_NODE_PARAMS { fn_: function, userData: data }) => {
                let call = move |failure: Option<&Error>| {
                    _ = function.filter(|_| failure.is_none()).map(|call| call(data))
                };
                stream.submit(Operation::Host(Box::new(call)));
            }
            Self::Routine(routine) => stream.submit(Work::Routine(routine.into()).into()),
            Self::WaitEvent(event) => event.hold_up(stream)?,
            Self::RecordEvent(event) => event.record_in(stream),
            Self::Allocate(allocation) => allocation.begin_life(),
            Self::Free(allocation) => allocation.end_life(stream)?,
            Self::Fill(None, memset) => _ = fill::action(memset)?,
            Self::Copy(None, _) | Self::Child(_) | Self::Conditional(_) | Self::Empty => {}
        }
        Ok(())
    }
}
