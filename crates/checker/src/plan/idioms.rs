//! Recognises the accesses by which correct programs talk between threads, from where their values go.

use rustc_hash::FxHashSet;
use warploom_ir::{AtomicOp, BasicBlock, Function, Op, Ordering, SecondaryMap, Terminator, Value};

use super::reachable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Idiom {
    None,
    /// A volatile load or an atomic that decides whether its loop goes round again: `while (!*flag);`.
    Wait,
    /// Any other atomic whose result is used.
    Ticket,
    /// A plain load that is only a guess for an atomic: `old = *p` before `atomicCAS`, or
    /// `if (x > *p) atomicMax(p, x)`.
    Peek,
    /// A plain store of a constant right after a fence: `__threadfence(); *lock = 0`.
    Unlock,
}

#[derive(Clone, Copy)]
enum Use {
    Feeds(Value),
    Branch(BasicBlock),
    Expected,
    Other,
}

pub struct Idioms<'a> {
    function: &'a Function,
    uses: SecondaryMap<Value, Vec<Use>>,
    constants: FxHashSet<Value>,
    /// The last block with an atomic that is no sum.
    last_update: Option<BasicBlock>,
}

impl<'a> Idioms<'a> {
    pub fn new(function: &'a Function) -> Self {
        let (mut uses, mut constants, mut last_update) =
            (SecondaryMap::<_, Vec<_>>::new(), FxHashSet::default(), None);
        for (id, block) in &function.blocks {
            for inst in &block.insts {
                match inst.op {
                    Op::Const(_) => _ = constants.insert(inst.results[0]),
                    Op::Atomic(op, _)
                        if !matches!(op, AtomicOp::Add | AtomicOp::FAdd | AtomicOp::FAddFlush) =>
                    {
                        last_update = Some(id)
                    }
                    _ => {}
                }
                for (index, &arg) in inst.args.iter().enumerate() {
                    uses[arg].push(match inst.op {
                        Op::Atomic(AtomicOp::CompareExchange, _) if index == 1 => Use::Expected,
                        op if op.is_pure() || matches!(op, Op::Ballot | Op::Shuffle) => {
                            Use::Feeds(inst.results[0])
                        }
                        _ => Use::Other,
                    });
                }
            }
            match &block.terminator {
                Terminator::Branch(condition, _) => uses[*condition].push(Use::Branch(id)),
                Terminator::Return(values) => values.iter().for_each(|&value| uses[value].push(Use::Other)),
                Terminator::Jump(_) | Terminator::Exit => {}
            }
            for edge in block.terminator.edges() {
                let pairs = edge.args.iter().zip(&function.blocks[edge.target].params);
                pairs.for_each(|(&arg, &parameter)| uses[arg].push(Use::Feeds(parameter)));
            }
        }
        Self { function, uses, constants, last_update }
    }

    pub fn of(&self, block: BasicBlock, index: usize) -> Idiom {
        let insts = &self.function.blocks[block].insts;
        let inst = &insts[index];
        let ends = || self.ends(&inst.results);
        let waits =
            || ends().iter().any(|end| matches!(*end, Use::Branch(exit) if self.leaves_loop(exit, block)));
        match inst.op {
            Op::Atomic(..) if waits() => Idiom::Wait,
            Op::Atomic(..) if !ends().is_empty() => Idiom::Ticket,
            Op::Load(access) if access.ordering != Ordering::Weak && waits() => Idiom::Wait,
            Op::Load(access) if access.ordering == Ordering::Weak && self.last_update >= Some(block) => {
                let ends = ends();
                let is_guess = ends.iter().any(|end| matches!(end, Use::Expected))
                    || ends.iter().all(|end| matches!(end, Use::Branch(_)));
                if is_guess { Idiom::Peek } else { Idiom::None }
            }
            Op::Store(access)
                if access.ordering == Ordering::Weak && self.constants.contains(&inst.args[1]) =>
            {
                let before =
                    insts[..index].iter().rfind(|inst| !inst.op.is_pure() && !matches!(inst.op, Op::Load(_)));
                if before.is_some_and(|inst| matches!(inst.op, Op::Fence(_))) {
                    Idiom::Unlock
                } else {
                    Idiom::None
                }
            }
            _ => Idiom::None,
        }
    }

    /// Where the values end up, through all that is computed from them.
    fn ends(&self, values: &[Value]) -> Vec<Use> {
        let (mut pending, mut seen, mut ends) = (values.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            for &each in &self.uses[value] {
                match each {
                    Use::Feeds(next) => pending.extend(seen.insert(next).then_some(next)),
                    end => ends.push(end),
                }
            }
        }
        ends
    }

    /// Whether the branch that ends `exit` can leave the innermost loop around `inside`.
    fn leaves_loop(&self, exit: BasicBlock, inside: BasicBlock) -> bool {
        let blocks = &self.function.blocks;
        let stays = |header: BasicBlock, from: BasicBlock| {
            from >= header && reachable(self.function, from, |_, to| to >= header)[header]
        };
        let back_edges = blocks.iter().flat_map(|(from, block)| {
            block
                .terminator
                .edges()
                .iter()
                .map(|edge| edge.target)
                .filter(move |&to| to <= from && to <= inside)
        });
        back_edges.filter(|&header| stays(header, inside)).max().is_some_and(|header| {
            stays(header, exit)
                && blocks[exit].terminator.edges().iter().any(|edge| !stays(header, edge.target))
        })
    }
}
