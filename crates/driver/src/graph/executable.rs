//! Executable graphs: a snapshot of a graph's actions, with an order that respects its edges.
//!
//! A launch puts the actions in its stream in that order. Branches do not overlap, which CUDA never promises;
//! each kernel has all the cores anyway.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{Mark, Operation, Stream, Work, invalid, observer, require};

use super::nodes::successor;
use super::user_object::References;
use super::{Store, capture, store};
use crate::action::Action;
use crate::device::platform;
use crate::handles::Registry;
use crate::stream;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuGraphInstantiateWithFlags => instantiate,
        cuGraphInstantiateWithParams => |executable, graph, parameters| {
            let mut outcome = parameters.read()?;
            let result = instantiate(executable, graph, outcome.flags);
            outcome.hErrNode_out = CUgraphNode::NULL;
            outcome.result_out = if result.is_ok() { CUDA_GRAPH_INSTANTIATE_SUCCESS } else { CUDA_GRAPH_INSTANTIATE_ERROR };
            parameters.write(outcome).and(result)
        },
        cuGraphExecDestroy => |executable| platform().and_then(|_| EXECUTABLES.remove(executable.0)).map(drop),
        cuGraphExecGetFlags => |executable, flags| {
            flags.write(get(executable)?.lock().flags & !u64::from(CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD.0))
        },
        cuGraphUpload => |executable, stream| get(executable).and(stream::get(stream)).map(drop),
        cuGraphLaunch => launch,
        cuGraphExecUpdate_v2 => update,
        cuGraphNodeSetEnabled => |executable, node, enabled| switch(executable, node, |switch| *switch = enabled != 0),
        cuGraphNodeGetEnabled => |executable, node, enabled| enabled.write(switch(executable, node, |switch| *switch)?.into());
        ..rest
    }
}

struct Executable {
    plan: Plan,
    flags: u64,
    objects: References,
    /// The end of its latest launch. The next one follows it, in whatever stream.
    last_launch: Option<Mark>,
}

#[derive(Clone)]
pub(super) struct Plan {
    /// In the order in which the nodes were added.
    steps: Vec<Step>,
    /// The order in which they run.
    order: Vec<usize>,
}

#[derive(Clone)]
struct Step {
    node: CUgraphNode,
    action: Action,
    /// Sorted indices of steps.
    dependencies: Vec<usize>,
    enabled: bool,
    /// The steps of the graphs that the node owns. A launch under way may share them.
    inner: Arc<[Plan]>,
}

static EXECUTABLES: Registry<Mutex<Executable>> = Registry::new("executable graph", CUDA_ERROR_INVALID_VALUE);

fn get(handle: CUgraphExec) -> Result<Arc<Mutex<Executable>>> {
    platform()?;
    EXECUTABLES.get(handle.0)
}

impl Plan {
    fn new(store: &Store, graph: CUgraph, objects: &mut References) -> Result<Self> {
        objects.add_all(&store.graph(graph)?.objects);
        let indices: HashMap<_, _> = store.graph(graph)?.nodes.iter().zip(0..).collect();
        let mut steps = Vec::new();
        for (handle, node) in store.nodes_of(graph)? {
            let mut dependencies: Vec<usize> = node.dependencies.iter().map(|node| indices[node]).collect();
            dependencies.sort_unstable();
            let inner = node.action.graphs().iter().map(|&child| Self::new(store, child, objects));
            let inner = inner.collect::<Result<Arc<[_]>>>()?;
            if let Action::Conditional(_) = node.action {
                require(
                    inner.iter().all(Self::can_be_a_body),
                    "a conditional node's body has a node that it may not",
                )?;
            }
            steps.push(Step {
                node: handle,
                action: node.action.clone(),
                dependencies,
                enabled: true,
                inner,
            });
        }
        let order = topological_order(&steps);
        require(order.len() == steps.len(), "the graph has a cycle")?;
        Ok(Self { steps, order })
    }

    fn submit(&self, stream: &Arc<Stream>) -> Result<()> {
        for step in self.enabled_steps() {
            match &step.action {
                Action::Child(_) => step.inner[0].submit(stream)?,
                Action::Conditional(conditional) => stream.submit(conditional.operation(&step.inner)),
                action => action.clone().submit(stream)?,
            }
        }
        Ok(())
    }

    fn enabled_steps(&self) -> impl Iterator<Item = &Step> {
        self.order.iter().map(|&index| &self.steps[index]).filter(|step| step.enabled)
    }

    fn can_be_a_body(&self) -> bool {
        use Action::{Allocate, Free, Host, RecordEvent, WaitEvent};
        self.steps.iter().all(|step| {
            !matches!(step.action, Host(_) | WaitEvent(_) | RecordEvent(_) | Allocate(_) | Free(_))
                && step.inner.iter().all(Self::can_be_a_body)
        })
    }

    /// One run of a conditional node's body.
    pub fn operations(&self) -> Result<Vec<Operation>> {
        let mut operations = Vec::new();
        for step in self.enabled_steps() {
            match step.action.clone() {
                Action::Kernel(launch, _) => operations.push(Work::Kernel(launch.prepare()?).into()),
                Action::Copy(Some(copy), _) => operations.push(Work::Copy(copy).into()),
                Action::Fill(Some(fill), _) => operations.push(Work::Fill(fill).into()),
                Action::Routine(routine) => operations.push(Work::Routine(routine.into()).into()),
                Action::Child(_) => operations.extend(step.inner[0].operations()?),
                Action::Conditional(conditional) => operations.push(conditional.operation(&step.inner)),
                _ => {}
            }
        }
        Ok(operations)
    }

    fn reset_conditions(&self, stream: &Arc<Stream>) {
        for step in &self.steps {
            if let Action::Conditional(conditional) = &step.action {
                conditional.reset().into_iter().for_each(|reset| stream.submit(reset));
                step.inner.iter().for_each(|body| body.reset_conditions(stream));
            }
        }
    }

    fn step(&mut self, node: CUgraphNode) -> Result<&mut Step> {
        let found = self.steps.binary_search_by_key(&node.0, |step| step.node.0);
        Ok(&mut self.steps[found.map_err(|_| invalid("the node was not instantiated in this graph"))?])
    }

    /// Why `new` cannot be an update of this plan, and at which of its nodes.
    fn difference(&self, new: &Self) -> Option<(CUgraphExecUpdateResult, CUgraphNode)> {
        if self.steps.len() != new.steps.len() {
            return Some((CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, CUgraphNode::NULL));
        }
        self.steps.iter().zip(&new.steps).find_map(|(old, new)| match (&old.action, &new.action) {
            _ if old.dependencies != new.dependencies || old.inner.len().max(1) != new.inner.len().max(1) => {
                Some((CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, new.node))
            }
            (before, after) if before.node_type() != after.node_type() => {
                Some((CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, new.node))
            }
            (Action::Kernel(before, _), Action::Kernel(after, _))
                if before.shape().cooperative != after.shape().cooperative =>
            {
                Some((CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED, new.node))
            }
            _ => old.inner.iter().zip(&*new.inner).find_map(|(old, new)| old.difference(new)),
        })
    }

    /// Takes the actions of a plan of the same shape. The steps keep their nodes and their switches.
    fn take_actions(&mut self, new: &Self) {
        for (old, new) in self.steps.iter_mut().zip(&new.steps) {
            old.action = new.action.clone();
            Arc::make_mut(&mut old.inner)
                .iter_mut()
                .zip(&*new.inner)
                .for_each(|(old, new)| old.take_actions(new));
        }
    }
}

/// Of the steps that are ready, the oldest comes first. Steps on or behind a cycle are left out.
fn topological_order(steps: &[Step]) -> Vec<usize> {
    let mut dependents = vec![Vec::new(); steps.len()];
    for (index, step) in steps.iter().enumerate() {
        step.dependencies.iter().for_each(|&dependency| dependents[dependency].push(index));
    }
    let mut missing: Vec<usize> = steps.iter().map(|step| step.dependencies.len()).collect();
    let mut ready: BinaryHeap<_> =
        (0..steps.len()).filter(|&index| missing[index] == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.push(index);
        for &dependent in &dependents[index] {
            missing[dependent] -= 1;
            ready.extend((missing[dependent] == 0).then_some(Reverse(dependent)));
        }
    }
    order
}

impl Executable {
    /// Lets go of the user objects, once the launches that may use them are over.
    fn set_objects(&mut self, objects: References) {
        let old = std::mem::replace(&mut self.objects, objects);
        if let Some(mark) = self.last_launch.as_ref().filter(|mark| !old.is_empty() && !mark.is_reached()) {
            mark.stream().submit(Operation::Host(Box::new(|_| drop(old))));
        }
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        self.set_objects(References::default());
    }
}

fn instantiate(handle: Out<CUgraphExec>, graph: CUgraph, flags: u64) -> Result<()> {
    require(
        flags < 2 * u64::from(CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY.0),
        "the flags are not valid",
    )?;
    if flags & u64::from(CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH.0) != 0 {
        return Err(Error::unsupported("a graph that kernels launch"));
    }
    let (handle, mut objects) = (handle.required()?, References::default());
    let mut store = store()?;
    // Two executable graphs would share the graph's allocations.
    if EXECUTABLES.get(store.graph(graph)?.instance.0).is_ok() {
        store.require_no_memory_nodes(graph)?;
    }
    let plan = Plan::new(&store, graph, &mut objects)?;
    let instance =
        CUgraphExec(EXECUTABLES.add(Mutex::new(Executable { plan, flags, objects, last_launch: None })));
    store.graph_mut(graph)?.instance = instance;
    handle.write(instance)
}

fn launch(executable: CUgraphExec, stream: CUstream) -> Result<()> {
    let (executable, stream) = (get(executable)?, stream::get(stream)?);
    capture::forbid_in_stream(&stream)?;
    let (mut executable, stream) = (executable.lock(), &stream.inner);
    for step in &executable.plan.steps {
        if let Action::Allocate(allocation) = &step.action {
            let frees = executable.flags & u64::from(CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH.0) != 0;
            require(
                frees || !allocation.is_alive(),
                "memory that the graph allocated last time has not been freed",
            )?;
        }
    }
    if let Some(mark) = executable.last_launch.take().filter(|mark| mark.stream().id() != stream.id()) {
        stream.submit(Operation::Wait(mark));
    }
    observer().inspect(|observer| observer.graph_launched());
    executable.plan.reset_conditions(stream);
    let result = executable.plan.submit(stream);
    executable.last_launch = Some(stream.record(false).0);
    result
}

fn update(executable: CUgraphExec, graph: CUgraph, outcome: Out<CUgraphExecUpdateResultInfo>) -> Result<()> {
    let (executable, mut objects) = (get(executable)?, References::default());
    let plan = Plan::new(&*store()?, graph, &mut objects)?;
    let mut executable = executable.lock();
    let difference = executable.plan.difference(&plan);
    let (result, node) = difference.unwrap_or_default();
    outcome.write(CUgraphExecUpdateResultInfo {
        result,
        errorNode: node,
        errorFromNode: CUgraphNode::NULL,
    })?;
    if difference.is_some() {
        return Err(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE.because(format!("{result:?}")));
    }
    executable.plan.take_actions(&plan);
    executable.set_objects(objects);
    Ok(())
}

/// Changes what one node does in later launches.
pub fn replace(executable: CUgraphExec, node: CUgraphNode, action: Action) -> Result<()> {
    let executable = get(executable)?;
    let Executable { plan, objects, .. } = &mut *executable.lock();
    let step = plan.step(node)?;
    let action = successor(&step.action, action)?;
    if let Action::Child(graph) = action {
        let inner = Plan::new(&*store()?, graph, objects)?;
        require(step.inner[0].difference(&inner).is_none(), "the child graph has another shape")?;
        Arc::make_mut(&mut step.inner)[0].take_actions(&inner);
    }
    step.action = action;
    Ok(())
}

fn switch<T>(executable: CUgraphExec, node: CUgraphNode, act: impl FnOnce(&mut bool) -> T) -> Result<T> {
    let executable = get(executable)?;
    let mut executable = executable.lock();
    let step = executable.plan.step(node)?;
    let switchable =
        matches!(step.action, Action::Kernel(..) | Action::Routine(_) | Action::Copy(..) | Action::Fill(..));
    require(switchable, "only a kernel, a copy or a memset can be disabled").map(|()| act(&mut step.enabled))
}
