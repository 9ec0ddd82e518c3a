//! What a node does. Each kind of parameters is checked into an [`Action`], which is then added to a graph, put
//! in a node's place, or put in its place in an executable graph.

use warploom_api::*;
use warploom_device::{Launch, Shape, invalid, require};

use super::executable::replace as replace_instantiated;
use super::{GraphAllocation, Node, require_plain_edges, store};
use crate::action::Action;
use crate::memory::{copy, fill, pool};
use crate::{code, context, event, launch};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuGraphAddKernelNode_v2 => |node, graph, after, count, what| add(node, graph, after, count, kernel(what.read()?)?),
        cuGraphAddMemcpyNode => |node, graph, after, count, what, _| add(node, graph, after, count, memcpy(what.read()?)?),
        cuGraphAddMemsetNode => |node, graph, after, count, what, _| add(node, graph, after, count, fill::action(what.read()?)?),
        cuGraphAddHostNode => |node, graph, after, count, what| add(node, graph, after, count, Action::host(what.read()?)?),
        cuGraphAddChildGraphNode => |node, graph, after, count, child| add(node, graph, after, count, Action::Child(child)),
        cuGraphAddEmptyNode => |node, graph, after, count| add(node, graph, after, count, Action::Empty),
        cuGraphAddEventRecordNode => |node, graph, after, count, event| add(node, graph, after, count, record(event)?),
        cuGraphAddEventWaitNode => |node, graph, after, count, event| add(node, graph, after, count, wait(event)?),
        cuGraphAddMemFreeNode => |node, graph, after, count, address| add(node, graph, after, count, free(address)?),
        cuGraphAddMemAllocNode => |node, graph, after, count, what| {
            let mut parameters = what.read()?;
            let action = allocate(&parameters.poolProps, parameters.bytesize, &mut parameters.dptr)?;
            add(node, graph, after, count, action).and_then(|()| what.write(parameters))
        },
        cuGraphAddNode => |node, graph, after, count, what| add_any(node, graph, after, In::NULL, count, what),
        cuGraphAddNode_v2 => add_any,

        cuGraphKernelNodeSetParams_v2 => |node, what| replace(node, kernel(what.read()?)?),
        cuGraphMemcpyNodeSetParams => |node, what| replace(node, memcpy(what.read()?)?),
        cuGraphMemsetNodeSetParams => |node, what| replace(node, fill::action(what.read()?)?),
        cuGraphHostNodeSetParams => |node, what| replace(node, Action::host(what.read()?)?),
        cuGraphEventRecordNodeSetEvent => |node, event| replace(node, record(event)?),
        cuGraphEventWaitNodeSetEvent => |node, event| replace(node, wait(event)?),
        cuGraphNodeSetParams => |node, what| replace(node, any(&mut what.read()?)?),

        cuGraphExecKernelNodeSetParams_v2 => |graph, node, what| replace_instantiated(graph, node, kernel(what.read()?)?),
        cuGraphExecMemcpyNodeSetParams => |graph, node, what, _| replace_instantiated(graph, node, memcpy(what.read()?)?),
        cuGraphExecMemsetNodeSetParams => |graph, node, what, _| replace_instantiated(graph, node, fill::action(what.read()?)?),
        cuGraphExecHostNodeSetParams => |graph, node, what| replace_instantiated(graph, node, Action::host(what.read()?)?),
        cuGraphExecChildGraphNodeSetParams => |graph, node, child| replace_instantiated(graph, node, Action::Child(child)),
        cuGraphExecEventRecordNodeSetEvent => |graph, node, event| replace_instantiated(graph, node, record(event)?),
        cuGraphExecEventWaitNodeSetEvent => |graph, node, event| replace_instantiated(graph, node, wait(event)?),
        cuGraphExecNodeSetParams => |graph, node, what| replace_instantiated(graph, node, any(&mut what.read()?)?),

        cuGraphKernelNodeGetParams_v2 => |node, out| read(node, out, kernel_parameters),
        cuGraphMemcpyNodeGetParams => |node, out| read(node, out, part!(Action::Copy(_, copy) => *copy)),
        cuGraphMemsetNodeGetParams => |node, out| read(node, out, part!(Action::Fill(_, memset) => *memset)),
        cuGraphHostNodeGetParams => |node, out| read(node, out, part!(Action::Host(call) => *call)),
        cuGraphChildGraphNodeGetGraph => |node, out| read(node, out, part!(Action::Child(graph) => *graph)),
        cuGraphEventRecordNodeGetEvent => |node, out| read(node, out, part!(Action::RecordEvent(event) => event.handle)),
        cuGraphEventWaitNodeGetEvent => |node, out| read(node, out, part!(Action::WaitEvent(event) => event.handle)),
        cuGraphMemAllocNodeGetParams => |node, out| read(node, out, part!(Action::Allocate(memory) => memory.parameters())),
        cuGraphMemFreeNodeGetParams => |node, out| read(node, out, part!(Action::Free(memory) => memory.address)),

        cuGraphKernelNodeGetAttribute => |node, which, out| {
            let mut store = store()?;
            let node = store.node_mut(node)?;
            let mut value = node.hints.get(which)?;
            let cooperative = launch_of(node)?.shape().cooperative;
            if which == CU_LAUNCH_ATTRIBUTE_COOPERATIVE {
                value.set_cooperative(cooperative.into());
            }
            out.write(value)
        },
        cuGraphKernelNodeSetAttribute => |node, which, value| set_attribute(store()?.node_mut(node)?, which, value.read()?),
        cuGraphKernelNodeCopyAttributes => |to, from| {
            let mut store = store()?;
            let from = store.node_mut(from)?;
            let (cooperative, hints) = (launch_of(from)?.shape().cooperative, from.hints.clone());
            let to = store.node_mut(to)?;
            launch_of(to)?.set_cooperative(cooperative).map(|()| to.hints = hints)
        };
        ..rest
    }
}

/// A function that gives part of a node's action, if the action is of one kind.
macro_rules! part {
    ($kind:pat => $part:expr) => {
        |node| if let $kind = &node.action { Some($part) } else { None }
    };
}
use part;

fn add(
    node: Out<CUgraphNode>,
    graph: CUgraph,
    after: In<CUgraphNode>,
    count: usize,
    action: Action,
) -> Result<()> {
    node.required()?.write(store()?.add(graph, after.slice(count)?, action)?)
}

fn add_any(
    node: Out<CUgraphNode>,
    graph: CUgraph,
    after: In<CUgraphNode>,
    edges: In<CUgraphEdgeData>,
    count: usize,
    what: Out<CUgraphNodeParams>,
) -> Result<()> {
    require_plain_edges(edges, count)?;
    let mut parameters = what.read()?;
    if parameters.type_ == CU_GRAPH_NODE_TYPE_CONDITIONAL {
        let mut conditional = parameters.variant.conditional();
        node.required()?.write(store()?.add_conditional(graph, after.slice(count)?, &mut conditional)?)?;
        parameters.variant.set_conditional(conditional);
        return what.write(parameters);
    }
    add(node, graph, after, count, any(&mut parameters)?)?;
    if parameters.type_ == CU_GRAPH_NODE_TYPE_MEM_ALLOC { what.write(parameters) } else { Ok(()) }
}

fn replace(handle: CUgraphNode, action: Action) -> Result<()> {
    let mut store = store()?;
    let action = successor(&store.node(handle)?.action, action)?;
    let action = store.owned(action)?;
    if let Action::Child(replaced) = std::mem::replace(&mut store.node_mut(handle)?.action, action) {
        store.destroy(replaced);
    }
    Ok(())
}

/// Checks that `new` can take the place of `old`, and gives it what parameters do not say.
pub fn successor(old: &Action, mut new: Action) -> Result<Action> {
    require(old.node_type() == new.node_type(), "the node is of another type")?;
    match (old, &mut new) {
        (Action::Allocate(_) | Action::Free(_), _) => return Err(invalid("a memory node cannot be changed")),
        (Action::Kernel(old, _), Action::Kernel(new, _)) => new.set_cooperative(old.shape().cooperative)?,
        _ => {}
    }
    Ok(new)
}

fn read<T>(node: CUgraphNode, out: Out<T>, part: fn(&mut Node) -> Option<T>) -> Result<()> {
    out.write(part(store()?.node_mut(node)?).ok_or_else(|| invalid("the node is of another type"))?)
}

fn kernel(node: CUDA_KERNEL_NODE_PARAMS) -> Result<Action> {
    let handle = if node.func.is_null() { CUfunction(node.kern.0) } else { node.func };
    let function = code::function(handle, &context::given(node.ctx).or_else(|_| context::current())?.inner)?;
    let (grid, block) =
        ([node.gridDimX, node.gridDimY, node.gridDimZ], [node.blockDimX, node.blockDimY, node.blockDimZ]);
    let arguments = launch::gather(&function, node.kernelParams, node.extra)?;
    let shape = Shape { grid, block, dynamic_shared: node.sharedMemBytes, cooperative: false };
    Ok(Action::Kernel(Launch::new(function, shape, arguments)?, handle))
}

fn kernel_parameters(node: &mut Node) -> Option<CUDA_KERNEL_NODE_PARAMS> {
    let Action::Kernel(launch, func) = &node.action else { return None };
    let (shape, first) = (launch.shape(), launch.arguments().as_ptr() as usize);
    let pointers = launch.function().parameters().iter().map(|place| Pointer(first + place.start));
    // The same list is handed out again for as long as it is right, because the program may have kept it.
    if !pointers.clone().eq(node.argument_pointers.iter().copied()) {
        node.argument_pointers = pointers.collect();
    }
    let mut parameters =
        CUDA_KERNEL_NODE_PARAMS { func: *func, sharedMemBytes: shape.dynamic_shared, ..Default::default() };
    [parameters.gridDimX, parameters.gridDimY, parameters.gridDimZ] = shape.grid;
    [parameters.blockDimX, parameters.blockDimY, parameters.blockDimZ] = shape.block;
    // SAFETY: the API promises the list only until the node is changed or destroyed.
    parameters.kernelParams = unsafe { Out::from_raw(node.argument_pointers.as_mut_ptr().cast()) };
    Some(parameters)
}

fn launch_of(node: &mut Node) -> Result<&mut Launch> {
    if let Action::Kernel(launch, _) = &mut node.action {
        Ok(launch)
    } else {
        Err(invalid("the node is not a kernel"))
    }
}

fn set_attribute(node: &mut Node, which: CUkernelNodeAttrID, value: CUkernelNodeAttrValue) -> Result<()> {
    let launch = launch_of(node)?;
    match which {
        CU_LAUNCH_ATTRIBUTE_COOPERATIVE => launch.set_cooperative(value.cooperative() != 0),
        _ => launch::check_hint(which, &value).and_then(|()| node.hints.set(which, value)),
    }
}

fn memcpy(description: CUDA_MEMCPY3D) -> Result<Action> {
    let action = copy::action(description)?;
    require(!matches!(action, Action::Copy(None, _)), "a memcpy node must copy something").map(|()| action)
}

fn record(event: CUevent) -> Result<Action> {
    event::get(event).map(Action::RecordEvent)
}

fn wait(event: CUevent) -> Result<Action> {
    event::get(event).map(Action::WaitEvent)
}

fn allocate(properties: &CUmemPoolProps, size: usize, address: &mut CUdeviceptr) -> Result<Action> {
    let allocation =
        GraphAllocation::new(pool::device_of(properties.location, properties.allocType)?, size as u64)?;
    *address = allocation.address;
    Ok(Action::Allocate(allocation))
}

fn free(address: CUdeviceptr) -> Result<Action> {
    GraphAllocation::at(address)
        .map(Action::Free)
        .ok_or_else(|| invalid("a graph can free only what a graph allocated"))
}

/// The action for parameters of any type. An allocation's address is written back to them.
fn any(parameters: &mut CUgraphNodeParams) -> Result<Action> {
    let variant = &mut parameters.variant;
    match parameters.type_ {
        CU_GRAPH_NODE_TYPE_KERNEL => kernel(Out::from(variant).cast().read()?),
        CU_GRAPH_NODE_TYPE_MEMCPY => memcpy(variant.memcpy().copyParams),
        // The later versions of these structs begin as the earlier ones do.
        CU_GRAPH_NODE_TYPE_MEMSET => fill::action(Out::from(variant).cast().read()?),
        CU_GRAPH_NODE_TYPE_HOST => Action::host(Out::from(variant).cast().read()?),
        CU_GRAPH_NODE_TYPE_GRAPH if variant.graph().ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE => {
            Ok(Action::Child(variant.graph().graph))
        }
        CU_GRAPH_NODE_TYPE_GRAPH => Err(Error::unsupported("moving a child graph into its node")),
        CU_GRAPH_NODE_TYPE_EMPTY => Ok(Action::Empty),
        CU_GRAPH_NODE_TYPE_WAIT_EVENT => wait(variant.eventWait().event),
        CU_GRAPH_NODE_TYPE_EVENT_RECORD => record(variant.eventRecord().event),
        CU_GRAPH_NODE_TYPE_MEM_ALLOC => {
            let mut node = variant.alloc();
            allocate(&node.poolProps, node.bytesize, &mut node.dptr).inspect(|_| variant.set_alloc(node))
        }
        CU_GRAPH_NODE_TYPE_MEM_FREE => free(variant.free().dptr),
        other => Err(other.name().map_or_else(
            || invalid("there is no such node type"),
            |_| Error::unsupported(format_args!("{other:?}")),
        )),
    }
}
