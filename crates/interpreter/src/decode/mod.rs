//! Turns a kernel into a [`Program`]: lays out each function, gives its values registers, and picks
//! a step for each instruction. A basic block is cut into segments wherever lanes may have to wait.

mod allocate;
mod calls;
mod layout;

use warploom_ir::cfg::Cfg;
use warploom_ir::{self as ir, BasicBlock, FunctionId, Inst, Kernel, Op, SecondaryMap, Service, Terminator};

use self::allocate::{Allocation, Allocator, suspends};
use self::calls::CallGraph;
use self::layout::Item;
use crate::program::{Call, Edge, End, Pc, Program, Segment, Site, Source, Stack, Step};
use crate::registers::Operand;
use crate::steps;

/// With `watched`, a step that calls the observer comes before each instruction.
pub fn run(kernel: &Kernel, watched: bool) -> Program {
    let calls = CallGraph::new(kernel);
    let mut allocator = Allocator::default();
    let mut next = 0;
    let plans: Vec<_> = (kernel.functions.keys())
        .map(|id| {
            let cfg = Cfg::new(&kernel.functions[id]);
            let allocation = allocator.run(kernel, &kernel.functions[id], &cfg);
            Plan::new(kernel, &calls, id, &cfg, allocation, &mut next)
        })
        .collect();
    let polls = plans.iter().any(|plan| plan.polling.values().any(|&polls| polls));
    let mut decoder = Decoder {
        kernel,
        calls: &calls,
        plans: &plans,
        allocator,
        watched,
        polls,
        recursive: false,
        segments: Vec::with_capacity(next as usize),
        steps: Vec::new(),
        work: 0,
    };
    plans.iter().for_each(|plan| decoder.function(plan));

    let align = kernel.functions.values().map(|function| function.frame_align).fold(16, u32::max) as usize;
    let frames =
        kernel.functions.values().map(|function| (function.frame_size as usize).next_multiple_of(align));
    let invariants = decoder.allocator.invariants.iter();
    Program {
        entry: decoder.plan(kernel.entry).entry,
        rows: decoder.allocator.rows,
        invariants: invariants.map(|(&(invariant, _), &operand)| (operand, invariant)).collect(),
        stack: Stack { frames: frames.sum(), align, recursive: decoder.recursive },
        interleaves: polls || kernel.uses(|op| matches!(op, Op::Barrier(_))),
        segments: decoder.segments,
    }
}

/// Whether any loop of the kernel ends in [`End::Poll`].
pub fn polls(kernel: &Kernel) -> bool {
    let calls = CallGraph::new(kernel);
    kernel.functions.iter().any(|(id, function)| {
        let items = layout::run(&Cfg::new(function));
        (0..items.len()).any(|latch| layout::body(&items, latch).any(|block| calls.polls(kernel, id, block)))
    })
}

/// Where a function's blocks and values will be, which its callers must know too.
struct Plan {
    id: FunctionId,
    items: Vec<Item>,
    allocation: Allocation,
    entry: Pc,
    starts: SecondaryMap<BasicBlock, Pc>,
    /// By a loop's first block: where its back edges lead, and whether it polls.
    latches: SecondaryMap<BasicBlock, Pc>,
    polling: SecondaryMap<BasicBlock, bool>,
}

impl Plan {
    fn new(
        kernel: &Kernel,
        calls: &CallGraph,
        id: FunctionId,
        cfg: &Cfg,
        allocation: Allocation,
        next: &mut Pc,
    ) -> Self {
        let (items, entry) = (layout::run(cfg), *next);
        let (mut starts, mut latches, mut polling) =
            <(SecondaryMap<_, _>, SecondaryMap<_, _>, SecondaryMap<_, _>)>::default();
        for (index, &item) in items.iter().enumerate() {
            match item {
                Item::Block(block) => {
                    starts[block] = *next;
                    let insts = &kernel.functions[id].blocks[block].insts;
                    *next += insts.iter().filter(|inst| suspends(inst.op)).count() as Pc;
                }
                Item::Latch(header) => {
                    polling[header] = layout::body(&items, index).any(|block| calls.polls(kernel, id, block));
                    // From the loop's last block there is nobody left to wait for.
                    let mut back =
                        layout::body(&items, index).filter(|&from| cfg.successors[from].contains(&header));
                    let direct = !polling[header] && back.all(|from| Item::Block(from) == items[index - 1]);
                    latches[header] = if direct { starts[header] } else { *next };
                }
            }
            *next += 1;
        }
        Self { id, items, allocation, entry, starts, latches, polling }
    }

    fn is_back_edge(&self, from: BasicBlock, edge: &ir::Edge) -> bool {
        self.starts[edge.target] <= self.starts[from]
    }
}

struct Decoder<'a> {
    kernel: &'a Kernel,
    calls: &'a CallGraph,
    plans: &'a [Plan],
    allocator: Allocator,
    watched: bool,
    polls: bool,
    recursive: bool,
    segments: Vec<Segment>,
    /// Of the segment under way.
    steps: Vec<Step>,
    work: u32,
}

impl<'a> Decoder<'a> {
    fn plan(&self, id: FunctionId) -> &'a Plan {
        &self.plans[ir::EntityRef::index(id)]
    }

    fn function(&mut self, plan: &Plan) {
        let function = &self.kernel.functions[plan.id];
        let used = if self.polls { calls::used_values(function) } else { SecondaryMap::new() };
        for &item in &plan.items {
            match item {
                Item::Block(block) => {
                    let data = &function.blocks[block];
                    let site = |index| Site { function: plan.id, block, index };
                    for (index, inst) in data.insts.iter().enumerate() {
                        self.inst(plan, site(index), inst, inst.results.iter().any(|&result| used[result]));
                    }
                    self.terminator(plan, site(data.insts.len()), data);
                }
                Item::Latch(header) if plan.polling[header] => self.end(End::Poll(plan.starts[header]), None),
                Item::Latch(header) => self.end(End::Jump(plan.starts[header]), None),
            }
        }
    }

    /// `may_steer` says that the kernel polls, and that a result of this instruction is used.
    fn inst(&mut self, plan: &Plan, site: Site, inst: &Inst, may_steer: bool) {
        let source = Source {
            op: Some(inst.op),
            args: plan.allocation.operands(inst.args.iter().copied()),
            results: plan.allocation.operands(inst.results.iter().copied()),
            site,
            location: inst.location,
        };
        let is_invariant = inst.results.first().is_some_and(|&result| plan.allocation.is_invariant[result]);
        self.watch(&source, (inst.op.is_pure() || is_invariant) && inst.op != Op::Undefined);
        if is_invariant {
            return;
        }
        self.work += 1;
        match inst.op {
            Op::Barrier(barrier) => self.end(End::Barrier(barrier, source), inst.location),
            Op::Shuffle | Op::Ballot | Op::WarpSync => self.end(End::Meet(source), inst.location),
            Op::Call(callee) => self.call(plan, self.plan(callee), &source),
            op => {
                let polled =
                    (may_steer && calls::sees_other_threads(op)) || op == Op::Service(Service::Sleep);
                let digest = polled.then(|| steps::digest(source.clone()));
                let spare = self.allocator.spare(ir::Type::B64, 0);
                steps::select(self.kernel, op, source, spare, &mut self.steps);
                self.steps.extend(digest);
            }
        }
    }

    fn call(&mut self, caller: &Plan, callee: &Plan, source: &Source) {
        let function = &self.kernel.functions[callee.id];
        let recurses = self.calls.recurses(caller.id, callee.id);
        self.recursive |= recurses;
        let live = &caller.allocation.live_across[&(source.site.block, source.site.index)];
        let params = callee.allocation.operands(function.blocks[function.entry()].params.iter().copied());
        let return_address = if recurses { Stack::RETURN_ADDRESS } else { 0 };
        let call = Call {
            saved: if recurses { live.clone() } else { Vec::new() },
            edge: Edge { moves: self.moves(source, &source.args, &params), target: callee.entry },
            caller_frame: self.kernel.functions[caller.id].frame_size + return_address,
            callee_frame: function.frame_size,
            callee_align: function.frame_align.max(1),
        };
        self.end(End::Call(call), source.location);
        self.steps = self.moves(source, &callee.allocation.results, &source.results);
    }

    fn terminator(&mut self, plan: &Plan, site: Site, data: &ir::BasicBlockData) {
        let args = plan.allocation.operands(data.terminator.uses());
        let source = Source { op: None, args, results: Vec::new(), site, location: data.location };
        let edges = data.terminator.edges();
        self.watch(
            &source,
            !edges.is_empty() && !edges.iter().any(|edge| plan.is_back_edge(site.block, edge)),
        );
        self.work += 1;
        let end = match &data.terminator {
            Terminator::Jump(edge) => {
                let edge = self.edge(plan, &source, edge);
                self.steps.extend(edge.moves);
                End::Jump(edge.target)
            }
            Terminator::Branch(_, edges) => {
                let edges = edges.each_ref().map(|edge| self.edge(plan, &source, edge));
                self.steps.push(steps::test(source));
                End::Branch(edges)
            }
            Terminator::Return(_) if plan.id != self.kernel.entry => {
                let moves = self.moves(&source, &source.args, &plan.allocation.results);
                self.steps.extend(moves);
                End::Return
            }
            Terminator::Return(_) | Terminator::Exit => End::Exit,
        };
        self.end(end, data.location);
    }

    fn edge(&mut self, plan: &Plan, source: &Source, edge: &ir::Edge) -> Edge {
        let params = &self.kernel.functions[plan.id].blocks[edge.target].params;
        let from = plan.allocation.operands(edge.args.iter().copied());
        let to = plan.allocation.operands(params.iter().copied());
        let targets = if plan.is_back_edge(source.site.block, edge) { &plan.latches } else { &plan.starts };
        Edge { moves: self.moves(source, &from, &to), target: targets[edge.target] }
    }

    /// Steps that copy each of `from` to its partner in `to`, as if all at once.
    fn moves(&mut self, source: &Source, from: &[Operand], to: &[Operand]) -> Vec<Step> {
        let copy = |from, to| {
            let (site, location) = (source.site, source.location);
            steps::copy(Source { op: None, args: vec![from], results: vec![to], site, location })
        };
        let pairs: Vec<_> = from.iter().zip(to).filter(|(from, to)| !from.same_row(**to)).collect();
        let (mut rescues, mut moves) = (Vec::new(), Vec::new());
        for (index, &(&(mut from), &to)) in pairs.iter().enumerate() {
            if pairs[..index].iter().any(|(_, written)| written.same_row(from)) {
                let spare = self.allocator.spare(from.ty, rescues.len());
                rescues.push(copy(std::mem::replace(&mut from, spare), spare));
            }
            moves.push(copy(from, to));
        }
        rescues.extend(moves);
        rescues
    }

    fn watch(&mut self, source: &Source, is_routine: bool) {
        if self.watched {
            self.steps.push(steps::watch(source.clone(), is_routine));
        }
    }

    fn end(&mut self, end: End, location: Option<ir::Location>) {
        let (steps, work) = (std::mem::take(&mut self.steps), std::mem::take(&mut self.work));
        self.segments.push(Segment { steps, end, work, location });
    }
}
