//! What follows from the call graph: which calls recurse, and which loops may poll.

use rustc_hash::FxHashSet;
use warploom_ir::{
    BasicBlock, Function, FunctionId, Inst, Kernel, Op, Ordering, SecondaryMap, Service, Value,
};

pub struct CallGraph {
    /// The functions that can run during a call of each, itself included.
    reached: SecondaryMap<FunctionId, FxHashSet<FunctionId>>,
    /// The blocks with an instruction that belongs in a polling loop.
    polling: SecondaryMap<FunctionId, FxHashSet<BasicBlock>>,
}

impl CallGraph {
    pub fn new(kernel: &Kernel) -> Self {
        let mut graph = Self { reached: SecondaryMap::new(), polling: SecondaryMap::new() };
        let mut direct = SecondaryMap::<FunctionId, FxHashSet<FunctionId>>::new();
        for (id, function) in &kernel.functions {
            direct[id] = function.insts().filter_map(callee).collect();
            let used = used_values(function);
            let polls = |inst: &Inst| {
                // A fence makes a compiler repeat ordinary loads, so programs also wait that way.
                matches!(inst.op, Op::Fence(_) | Op::Service(Service::Sleep))
                    || (sees_other_threads(inst.op) && inst.results.iter().any(|&result| used[result]))
            };
            let blocks = function.blocks.iter().filter(|(_, data)| data.insts.iter().any(polls));
            graph.polling[id] = blocks.map(|(block, _)| block).collect();
        }
        for id in kernel.functions.keys() {
            let mut pending = vec![id];
            while let Some(next) = pending.pop() {
                if graph.reached[id].insert(next) {
                    pending.extend(&direct[next]);
                }
            }
        }
        graph
    }

    /// Whether `caller` can be entered again before its call of `callee` returns.
    pub fn recurses(&self, caller: FunctionId, callee: FunctionId) -> bool {
        self.reached[callee].contains(&caller)
    }

    /// Whether a loop that contains this block may be waiting for another thread.
    pub fn polls(&self, kernel: &Kernel, function: FunctionId, block: BasicBlock) -> bool {
        let callees = kernel.functions[function].blocks[block].insts.iter().filter_map(callee);
        self.polling[function].contains(&block)
            || callees.flat_map(|callee| &self.reached[callee]).any(|&id| !self.polling[id].is_empty())
    }
}

/// Whether repeating the operation can give what another thread has written since.
pub fn sees_other_threads(op: Op) -> bool {
    match op {
        Op::Load(access) => access.ordering != Ordering::Weak,
        Op::Atomic(..) => true,
        _ => false,
    }
}

pub fn used_values(function: &Function) -> SecondaryMap<Value, bool> {
    let mut used = SecondaryMap::new();
    for data in function.blocks.values() {
        let args = data.insts.iter().flat_map(|inst| inst.args.iter().copied());
        args.chain(data.terminator.uses()).for_each(|value| used[value] = true);
    }
    used
}

fn callee(inst: &Inst) -> Option<FunctionId> {
    match inst.op {
        Op::Call(callee) => Some(callee),
        _ => None,
    }
}
