//! Conditional nodes. A handle is the device address of its value, so a kernel sets it with a plain store.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use warploom_api::*;
use warploom_device::{Buffer, Choice, Operation, Work, invalid, require};

use super::executable::Plan;
use super::{Store, store};
use crate::action::Action;
use crate::context;
use crate::device::platform;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! { cuGraphConditionalHandleCreate => create; ..rest }
}

/// What a handle stands for.
pub struct Condition {
    value: Buffer,
    /// What each launch starts with.
    default: Option<u32>,
}

#[derive(Clone)]
pub struct Conditional {
    condition: Arc<Condition>,
    kind: CUgraphConditionalNodeType,
    /// The node owns these. The program keeps a pointer to the list.
    pub bodies: Arc<[CUgraph]>,
}

fn create(
    handle: Out<CUgraphConditionalHandle>,
    graph: CUgraph,
    context: CUcontext,
    default: u32,
    flags: u32,
) -> Result<()> {
    require(flags <= 1, "the flags are not valid")?;
    let value = Buffer::new(&platform()?.memory, context::given(context)?.device(), 4)?;
    handle.write(value.range().start)?;
    store()?
        .graph_mut(graph)?
        .conditions
        .push(Arc::new(Condition { value, default: (flags == 1).then_some(default) }));
    Ok(())
}

impl Store {
    /// Adds a node with empty bodies, and points `parameters` at those.
    pub(super) fn add_conditional(
        &mut self,
        graph: CUgraph,
        after: &[CUgraphNode],
        parameters: &mut CUDA_CONDITIONAL_NODE_PARAMS,
    ) -> Result<CUgraphNode> {
        let most = match parameters.type_ {
            CU_GRAPH_COND_TYPE_IF => 2,
            CU_GRAPH_COND_TYPE_WHILE => 1,
            CU_GRAPH_COND_TYPE_SWITCH => 1 << 20,
            _ => return Err(invalid("there is no such type of conditional node")),
        };
        require((1..=most).contains(&parameters.size), "this type of node cannot have that many bodies")?;
        let mut conditions = self.graphs.values().flat_map(|graph| &graph.conditions);
        let condition =
            conditions.find(|condition| condition.value.range().start == parameters.handle).cloned();
        let condition = condition.ok_or_else(|| invalid("the conditional handle is not a live graph's"))?;
        let node = self.add(graph, after, Action::Empty)?;
        let bodies: Arc<[CUgraph]> = (0..parameters.size).map(|_| self.create()).collect();
        for &body in bodies.iter() {
            self.graph_mut(body)?.is_child = true;
        }
        // SAFETY: the API promises the list for as long as the node lives, and only for reading.
        parameters.phGraph_out = unsafe { Out::from_raw(bodies.as_ptr().cast_mut()) };
        self.node_mut(node)?.action =
            Action::Conditional(Conditional { condition, kind: parameters.type_, bodies });
        Ok(node)
    }
}

impl Conditional {
    /// What gives the handle its default, at the start of a launch.
    pub fn reset(&self) -> Option<Operation> {
        let (condition, default) = (self.condition.clone(), self.condition.default?);
        let reset = move || {
            condition.value.word().store(default, SeqCst);
            Ok(Vec::new())
        };
        Some(Work::Choice(Choice::new(reset)).into())
    }

    /// What reads the value when its stream gets there, and then runs the body that the value selects.
    pub(super) fn operation(&self, bodies: &Arc<[Plan]>) -> Operation {
        let (node, bodies) = (self.clone(), bodies.clone());
        let choose = move || {
            let value = node.condition.value.word().load(SeqCst) as usize;
            let index = if node.kind == CU_GRAPH_COND_TYPE_SWITCH { value } else { usize::from(value == 0) };
            let Some(body) = bodies.get(index) else { return Ok(Vec::new()) };
            let mut operations = body.operations()?;
            operations.extend((node.kind == CU_GRAPH_COND_TYPE_WHILE).then(|| node.operation(&bodies)));
            Ok(operations)
        };
        Work::Choice(Choice::new(choose)).into()
    }
}
