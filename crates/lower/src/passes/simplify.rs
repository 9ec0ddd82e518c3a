//! Builds the function again, now that the builder's folding can see across basic blocks. A branch
//! on a constant becomes a jump, and a block with one way in is joined to the one that jumps to it.
//!
//! ```text
//! before:  bb0: v1 = const 0; jump bb1      after:  bb0: store v0
//!          bb1: v2 = add v0, v1; store v2
//! ```

use std::collections::BTreeSet;

use warploom_ir::cfg::Cfg;
use warploom_ir::{BasicBlock, Edge, Function, SecondaryMap, Terminator, Value};

use crate::build::{Builder, Term};

pub fn run(old: &Function) -> Function {
    let (builder, cfg) = (Builder::new(), Cfg::new(old));
    let ranks = super::side_table(cfg.order.iter().copied().zip(0..));
    let (values, blocks, pending) = Default::default();
    let mut copy = Copy { old, builder: &builder, cfg: &cfg, ranks, values, blocks, pending };
    copy.open(old.entry(), builder.block());
    while let Some((_, block, new)) = copy.pending.pop_first() {
        builder.enter(new);
        let mut next = Some(block);
        while let Some(block) = next {
            next = copy.block(block);
        }
    }
    let Function { blocks, types, .. } = builder.finish();
    Function { name: old.name.clone(), results: old.results.clone(), blocks, types, ..*old }
}

struct Copy<'a> {
    old: &'a Function,
    builder: &'a Builder,
    cfg: &'a Cfg,
    ranks: SecondaryMap<BasicBlock, usize>,
    values: SecondaryMap<Value, Option<Term<'a>>>,
    blocks: SecondaryMap<BasicBlock, Option<BasicBlock>>,
    /// The blocks that an edge has led to, by their place in reverse postorder, with their copies.
    pending: BTreeSet<(usize, BasicBlock, BasicBlock)>,
}

impl<'a> Copy<'a> {
    fn value(&self, old: Value) -> Term<'a> {
        self.values[old].expect("a definition dominates its uses, and so is copied first")
    }

    fn open(&mut self, block: BasicBlock, new: BasicBlock) -> BasicBlock {
        for &parameter in &self.old.blocks[block].params {
            self.values[parameter] = Some(self.builder.parameter(new, self.old.types[parameter]));
        }
        self.pending.insert((self.ranks[block], block, new));
        *self.blocks[block].insert(new)
    }

    fn edge(&mut self, edge: &Edge) -> Edge {
        let target =
            self.blocks[edge.target].unwrap_or_else(|| self.open(edge.target, self.builder.new_block()));
        Edge { target, args: edge.args.iter().map(|&arg| self.value(arg).value).collect() }
    }

    /// Copies a block, and gives the one that is to be joined to it.
    fn block(&mut self, block: BasicBlock) -> Option<BasicBlock> {
        let (data, builder) = (&self.old.blocks[block], self.builder);
        for inst in &data.insts {
            builder.set_location(inst.location);
            let args: Vec<_> = inst.args.iter().map(|&arg| self.value(arg)).collect();
            if inst.op.is_pure() {
                self.values[inst.results[0]] =
                    Some(builder.pure(inst.op, &args, self.old.types[inst.results[0]]));
            } else {
                let types: Vec<_> = inst.results.iter().map(|&result| self.old.types[result]).collect();
                let results = builder.effect(inst.op, &args, &types);
                inst.results.iter().zip(results).for_each(|(&old, new)| self.values[old] = Some(new));
            }
        }
        builder.set_location(data.location);
        let terminator = match &data.terminator {
            Terminator::Jump(edge) => return self.jump(edge),
            Terminator::Branch(condition, [yes, no]) => {
                let condition = self.value(*condition);
                match (condition.constant(), condition.negated()) {
                    _ if yes == no => return self.jump(yes),
                    (Some(holds), _) => return self.jump(if holds == 1 { yes } else { no }),
                    (_, Some(opposite)) => {
                        Terminator::Branch(opposite.value, [self.edge(no), self.edge(yes)])
                    }
                    _ => Terminator::Branch(condition.value, [self.edge(yes), self.edge(no)]),
                }
            }
            Terminator::Return(values) => {
                Terminator::Return(values.iter().map(|&it| self.value(it).value).collect())
            }
            Terminator::Exit => Terminator::Exit,
        };
        builder.terminate(terminator);
        None
    }

    fn jump(&mut self, edge: &Edge) -> Option<BasicBlock> {
        // With one way in, `prune` has left the target no parameters.
        if self.cfg.predecessors[edge.target].len() == 1 {
            return Some(edge.target);
        }
        self.builder.terminate(Terminator::Jump(self.edge(edge)));
        None
    }
}
