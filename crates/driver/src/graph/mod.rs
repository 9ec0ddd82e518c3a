//! Graphs: their nodes and edges.
//!
//! `nodes` reads and writes what a node does, `capture` builds a graph from a stream's calls, and `executable`
//! runs one. All graphs, nodes and captures are in one [`Store`], under one lock.

mod allocation;
pub mod capture;
mod conditional;
mod executable;
mod nodes;
mod user_object;

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, MutexGuard};

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{invalid, require};

pub use self::allocation::GraphAllocation;
use self::capture::Capture;
use self::conditional::Condition;
pub use self::conditional::Conditional;
use self::user_object::References;
use crate::action::Action;
use crate::device::platform;
use crate::handles::new_handle;
use crate::stream::Hints;

pub const fn entries(rest: DriverTable) -> DriverTable {
    let rest = allocation::entries(capture::entries(executable::entries(nodes::entries(
        user_object::entries(conditional::entries(rest)),
    ))));
    driver_table! {
        cuGraphCreate => |graph, flags| {
            require(flags == 0, "the flags must be zero")?;
            graph.required()?.write(store()?.create())
        },
        cuGraphDestroy => |graph| {
            let mut store = store()?;
            require(!store.graph(graph)?.is_child, "a child graph belongs to its node")?;
            store.destroy(graph);
            Ok(())
        },
        cuGraphClone => |clone, graph| clone.required()?.write(store()?.duplicate(graph)?),
        cuGraphNodeFindInClone => |found, original, clone| {
            let store = store()?;
            let copy = store.nodes_of(clone)?.find(|(_, node)| node.original == original && !original.is_null());
            found.write(copy.ok_or_else(|| invalid("the graph has no clone of the node"))?.0)
        },
        cuGraphDestroyNode => |node| store()?.destroy_node(node),
        cuGraphNodeGetType => |node, kind| kind.write(store()?.node(node)?.action.node_type()),
        cuGraphGetNodes => |graph, nodes, count| list(&store()?.graph(graph)?.nodes, nodes, Out::NULL, count),
        cuGraphGetRootNodes => |graph, nodes, count| {
            let store = store()?;
            let roots = store.nodes_of(graph)?.filter(|(_, node)| node.dependencies.is_empty());
            list(&roots.map(|root| root.0).collect::<Vec<_>>(), nodes, Out::NULL, count)
        },
        cuGraphGetEdges => |graph, from, to, count| get_edges(graph, from, to, Out::NULL, count),
        cuGraphGetEdges_v2 => get_edges,
        cuGraphNodeGetDependencies => |node, nodes, count| get_dependencies(node, nodes, Out::NULL, count),
        cuGraphNodeGetDependencies_v2 => get_dependencies,
        cuGraphNodeGetDependentNodes => |node, nodes, count| get_dependents(node, nodes, Out::NULL, count),
        cuGraphNodeGetDependentNodes_v2 => get_dependents,
        cuGraphAddDependencies => |graph, from, to, count| set_edges(graph, from, to, count, true),
        cuGraphAddDependencies_v2 => |graph, from, to, data, count| {
            require_plain_edges(data, count)?;
            set_edges(graph, from, to, count, true)
        },
        cuGraphRemoveDependencies => |graph, from, to, count| set_edges(graph, from, to, count, false),
        cuGraphRemoveDependencies_v2 => |graph, from, to, _, count| set_edges(graph, from, to, count, false),
        cuGraphDebugDotPrint => |graph, path, _| {
            let (path, text) = (OsStr::from_bytes(path.string()?.to_bytes()), store()?.dot(graph)?);
            std::fs::write(path, text).map_err(|error| CUDA_ERROR_OPERATING_SYSTEM.because(error.to_string()))
        };
        ..rest
    }
}

struct Store {
    graphs: BTreeMap<usize, Graph>,
    /// Boxed, because the API hands out pointers into a kernel node.
    nodes: BTreeMap<usize, Box<Node>>,
    captures: Vec<Capture>,
}

#[derive(Default)]
struct Graph {
    /// In the order in which they were added.
    nodes: Vec<CUgraphNode>,
    is_child: bool,
    objects: References,
    conditions: Vec<Arc<Condition>>,
    /// The executable graph that was last made from it, which may have been destroyed since.
    instance: CUgraphExec,
}

struct Node {
    graph: CUgraph,
    action: Action,
    dependencies: Vec<CUgraphNode>,
    /// The node that it is a clone of, or null.
    original: CUgraphNode,
    hints: Hints,
    /// A kernel's `kernelParams`, as last handed out.
    argument_pointers: Vec<Pointer>,
}

static STORE: Mutex<Store> =
    Mutex::new(Store { graphs: BTreeMap::new(), nodes: BTreeMap::new(), captures: Vec::new() });

fn store() -> Result<MutexGuard<'static, Store>> {
    platform().map(|_| STORE.lock())
}

impl Store {
    fn graph(&self, handle: CUgraph) -> Result<&Graph> {
        self.graphs.get(&handle.0).ok_or_else(|| invalid("the handle is not a live graph's"))
    }

    fn graph_mut(&mut self, handle: CUgraph) -> Result<&mut Graph> {
        self.graphs.get_mut(&handle.0).ok_or_else(|| invalid("the handle is not a live graph's"))
    }

    fn node(&self, handle: CUgraphNode) -> Result<&Node> {
        self.nodes
            .get(&handle.0)
            .map(|node| &**node)
            .ok_or_else(|| invalid("the handle is not a live node's"))
    }

    fn node_mut(&mut self, handle: CUgraphNode) -> Result<&mut Node> {
        self.nodes
            .get_mut(&handle.0)
            .map(|node| &mut **node)
            .ok_or_else(|| invalid("the handle is not a live node's"))
    }

    fn nodes_of(&self, graph: CUgraph) -> Result<impl Iterator<Item = (CUgraphNode, &Node)>> {
        Ok(self.graph(graph)?.nodes.iter().map(|&handle| (handle, &*self.nodes[&handle.0])))
    }

    fn require_members(&self, graph: CUgraph, nodes: &[CUgraphNode]) -> Result<()> {
        nodes
            .iter()
            .try_for_each(|&node| require(self.node(node)?.graph == graph, "a node belongs to another graph"))
    }

    /// An allocation's life is tied to its place in one graph, so such a graph can only grow.
    fn require_no_memory_nodes(&self, graph: CUgraph) -> Result<()> {
        if self.nodes_of(graph)?.any(|(_, node)| matches!(node.action, Action::Allocate(_) | Action::Free(_)))
        {
            return Err(CUDA_ERROR_NOT_SUPPORTED.because("the graph allocates or frees memory"));
        }
        Ok(())
    }

    fn create(&mut self) -> CUgraph {
        let handle = new_handle();
        self.graphs.insert(handle, Graph::default());
        CUgraph(handle)
    }

    fn destroy(&mut self, graph: CUgraph) {
        for node in self.graphs.remove(&graph.0).into_iter().flat_map(|graph| graph.nodes) {
            self.discard(node);
        }
    }

    fn discard(&mut self, node: CUgraphNode) {
        if let Some(node) = self.nodes.remove(&node.0) {
            node.action.graphs().iter().for_each(|&child| self.destroy(child));
        }
    }

    /// Adds a node. A child graph is copied, and the node owns the copy.
    fn add(&mut self, graph: CUgraph, dependencies: &[CUgraphNode], action: Action) -> Result<CUgraphNode> {
        self.graph(graph)?;
        self.require_members(graph, dependencies)?;
        let mut distinct: Vec<_> = dependencies.iter().map(|node| node.0).collect();
        distinct.sort_unstable();
        require(distinct.windows(2).all(|pair| pair[0] != pair[1]), "a dependency is given twice")?;
        let (handle, action, dependencies) =
            (CUgraphNode(new_handle()), self.owned(action)?, dependencies.to_vec());
        let (original, hints, argument_pointers) = Default::default();
        self.nodes.insert(
            handle.0,
            Box::new(Node { graph, action, dependencies, original, hints, argument_pointers }),
        );
        self.graph_mut(graph)?.nodes.push(handle);
        Ok(handle)
    }

    fn owned(&mut self, action: Action) -> Result<Action> {
        let Action::Child(graph) = action else { return Ok(action) };
        let child = self.duplicate(graph)?;
        self.graph_mut(child)?.is_child = true;
        Ok(Action::Child(child))
    }

    fn duplicate(&mut self, graph: CUgraph) -> Result<CUgraph> {
        self.require_no_memory_nodes(graph)?;
        if self.nodes_of(graph)?.any(|(_, node)| matches!(node.action, Action::Conditional(_))) {
            return Err(CUDA_ERROR_NOT_SUPPORTED.because("a graph with conditional nodes cannot be copied"));
        }
        let (clone, mut copies) = (self.create(), HashMap::new());
        let originals = self.graph(graph)?.nodes.clone();
        for &original in &originals {
            copies.insert(original, self.add(clone, &[], self.node(original)?.action.clone())?);
        }
        for original in originals {
            let node = self.node(original)?;
            let (dependencies, hints) =
                (node.dependencies.iter().map(|node| copies[node]).collect(), node.hints.clone());
            let copy = self.node_mut(copies[&original])?;
            (copy.dependencies, copy.hints, copy.original) = (dependencies, hints, original);
        }
        self.graph_mut(clone)?.objects = self.graph(graph)?.objects.clone();
        Ok(clone)
    }

    fn destroy_node(&mut self, handle: CUgraphNode) -> Result<()> {
        let graph = self.node(handle)?.graph;
        self.require_no_memory_nodes(graph)?;
        self.graph_mut(graph)?.nodes.retain(|&node| node != handle);
        for node in self.graph(graph)?.nodes.clone() {
            self.node_mut(node)?.dependencies.retain(|&dependency| dependency != handle);
        }
        self.discard(handle);
        Ok(())
    }

    fn edges(&self, graph: CUgraph) -> Result<impl Iterator<Item = (CUgraphNode, CUgraphNode)>> {
        Ok(self.nodes_of(graph)?.flat_map(|(to, node)| node.dependencies.iter().map(move |&from| (from, to))))
    }

    /// The graph in Graphviz's language.
    fn dot(&self, graph: CUgraph) -> Result<String> {
        let mut text = String::from("digraph {\n");
        for (handle, node) in self.nodes_of(graph)? {
            let label = match &node.action {
                Action::Kernel(launch, _) => launch.function().name().to_owned(),
                other => format!("{:?}", other.node_type()).replace("CU_GRAPH_NODE_TYPE_", ""),
            };
            _ = writeln!(text, "  n{} [label={label:?}];", handle.0);
        }
        self.edges(graph)?.for_each(|(from, to)| _ = writeln!(text, "  n{} -> n{};", from.0, to.0));
        Ok(text + "}\n")
    }
}

/// Answers a question about several nodes: with their number if `out` is null, and else with as many as fit.
fn list(
    nodes: &[CUgraphNode],
    out: Out<CUgraphNode>,
    data: Out<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result<()> {
    if out.is_null() {
        return count.write(nodes.len());
    }
    let room = count.read()?;
    for index in 0..room {
        out.add(index).write(nodes.get(index).copied().unwrap_or_default())?;
        data.add(index).write_optional(CUgraphEdgeData::default());
    }
    count.write(room.min(nodes.len()))
}

fn get_edges(
    graph: CUgraph,
    from: Out<CUgraphNode>,
    to: Out<CUgraphNode>,
    data: Out<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result<()> {
    let (sources, targets): (Vec<_>, Vec<_>) = store()?.edges(graph)?.unzip();
    require(from.is_null() == to.is_null(), "only one end of the edges is asked for")?;
    list(&sources, from, data, Out::from(&mut count.read()?))?;
    list(&targets, to, data, count)
}

fn get_dependencies(
    node: CUgraphNode,
    nodes: Out<CUgraphNode>,
    data: Out<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result<()> {
    list(&store()?.node(node)?.dependencies, nodes, data, count)
}

fn get_dependents(
    node: CUgraphNode,
    nodes: Out<CUgraphNode>,
    data: Out<CUgraphEdgeData>,
    count: Out<usize>,
) -> Result<()> {
    let store = store()?;
    let dependents = store.edges(store.node(node)?.graph)?.filter(|edge| edge.0 == node).map(|edge| edge.1);
    list(&dependents.collect::<Vec<_>>(), nodes, data, count)
}

fn require_plain_edges(data: In<CUgraphEdgeData>, count: usize) -> Result<()> {
    let special = |edge: &CUgraphEdgeData| edge.from_port | edge.to_port | edge.type_ != 0;
    if !data.is_null() && data.slice(count)?.iter().any(special) {
        return Err(Error::unsupported("a programmatic dependency, which needs compute capability 9.0,"));
    }
    Ok(())
}

/// Adds or removes edges: all of them, or on an error none.
fn set_edges(
    graph: CUgraph,
    from: In<CUgraphNode>,
    to: In<CUgraphNode>,
    count: usize,
    present: bool,
) -> Result<()> {
    let (mut store, from, to) = (store()?, from.slice(count)?, to.slice(count)?);
    store.graph(graph)?;
    store.require_members(graph, from).and(store.require_members(graph, to))?;
    if !present {
        store.require_no_memory_nodes(graph)?;
    }
    let mut changed = HashMap::new();
    for (&from, &to) in from.iter().zip(to) {
        let dependencies = changed.entry(to).or_insert_with(|| store.nodes[&to.0].dependencies.clone());
        require(from != to, "an edge is a loop")?;
        match (present, dependencies.contains(&from)) {
            (true, false) => dependencies.push(from),
            (true, true) => return Err(invalid("an edge exists already")),
            (false, true) => dependencies.retain(|&node| node != from),
            (false, false) => return Err(CUDA_ERROR_NOT_SUPPORTED.because("an edge does not exist")),
        }
    }
    changed.into_iter().try_for_each(|(node, dependencies)| {
        store.node_mut(node).map(|node| node.dependencies = dependencies)
    })
}
