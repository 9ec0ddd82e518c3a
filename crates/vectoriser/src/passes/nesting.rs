//! Finds a function's loops, and where each basic block will stand once control flow is nested.

use std::collections::BTreeSet;

use warploom_ir::cfg::{Cfg, Dominators};
use warploom_ir::{BasicBlock, Function, SecondaryMap, Value};

/// A loop is named by its header.
pub struct Nesting {
    dominators: Dominators,
    /// The innermost loop that holds each block. A header is in its own loop.
    innermost: SecondaryMap<BasicBlock, Option<BasicBlock>>,
    /// The loop around each loop.
    around: SecondaryMap<BasicBlock, Option<BasicBlock>>,
    /// The values that each loop defines and that are used after it, with the block of each.
    escaping: SecondaryMap<BasicBlock, BTreeSet<(Value, BasicBlock)>>,
    /// Whether a block has one way in, from a block of the same loop.
    pub stands_in_arm: SecondaryMap<BasicBlock, bool>,
    /// The blocks where paths from a block meet, in an order that they can run in.
    pub after_block: SecondaryMap<BasicBlock, Vec<BasicBlock>>,
    /// The blocks that can only be reached by leaving a loop, likewise.
    pub after_loop: SecondaryMap<BasicBlock, Vec<BasicBlock>>,
}

impl Nesting {
    /// Gives `None` if a loop has more than one way in.
    pub fn new(function: &Function) -> Option<Self> {
        let cfg = Cfg::new(function);
        let mut nesting = Self {
            dominators: cfg.dominators(),
            innermost: SecondaryMap::new(),
            around: SecondaryMap::new(),
            escaping: SecondaryMap::new(),
            stands_in_arm: SecondaryMap::new(),
            after_block: SecondaryMap::new(),
            after_loop: SecondaryMap::new(),
        };
        nesting.find_loops(&cfg)?;
        nesting.find_places(&cfg);
        nesting.find_escaping(function, &cfg);
        Some(nesting)
    }

    pub fn is_header(&self, block: BasicBlock) -> bool {
        self.innermost[block] == Some(block)
    }

    pub fn is_back_edge(&self, from: BasicBlock, to: BasicBlock) -> bool {
        self.is_header(to) && self.holds(to, from)
    }

    /// The values that a thread must take along when it leaves loops by this edge.
    pub fn escaping_along(&self, from: BasicBlock, to: BasicBlock) -> impl Iterator<Item = Value> {
        let left = self.loops(from).take_while(move |&header| !self.holds(header, to));
        let values = left.flat_map(|header| &self.escaping[header]);
        values.filter(move |(_, block)| self.dominators.dominates(*block, from)).map(|&(value, _)| value)
    }

    /// The values that escape from the loop around this one.
    pub fn escaping_around(&self, header: BasicBlock) -> impl Iterator<Item = Value> {
        self.around[header].into_iter().flat_map(|outer| &self.escaping[outer]).map(|&(value, _)| value)
    }

    /// The loops that hold a block, from the inside out.
    fn loops(&self, block: BasicBlock) -> impl Iterator<Item = BasicBlock> {
        std::iter::successors(self.innermost[block], |&header| self.around[header])
    }

    fn holds(&self, header: BasicBlock, block: BasicBlock) -> bool {
        self.loops(block).any(|each| each == header)
    }

    /// Outer headers come first in reverse postorder, so inner loops overwrite their marks.
    fn find_loops(&mut self, cfg: &Cfg) -> Option<()> {
        let mut passed = SecondaryMap::<BasicBlock, bool>::new();
        for &header in &cfg.order {
            let mut pending: Vec<BasicBlock> = cfg.predecessors[header].clone();
            pending.retain(|&from| !passed[from]);
            passed[header] = true;
            if pending.iter().any(|&latch| !self.dominators.dominates(header, latch)) {
                return None;
            }
            if !pending.is_empty() {
                self.around[header] = self.innermost[header].replace(header);
            }
            while let Some(block) = pending.pop() {
                if self.innermost[block].replace(header) != Some(header) {
                    pending.extend(&cfg.predecessors[block]);
                }
            }
        }
        Some(())
    }

    fn find_places(&mut self, cfg: &Cfg) {
        for &block in &cfg.order {
            let Some(dominator) = self.dominators.immediate(block) else { continue };
            let left = self.loops(dominator).take_while(|&header| !self.holds(header, block)).last();
            let ways_in =
                cfg.predecessors[block].iter().filter(|&&from| !self.is_back_edge(from, block)).count();
            match left {
                Some(header) => self.after_loop[header].push(block),
                None if ways_in == 1 => self.stands_in_arm[block] = true,
                None => self.after_block[dominator].push(block),
            }
        }
    }

    fn find_escaping(&mut self, function: &Function, cfg: &Cfg) {
        let mut homes = SecondaryMap::<Value, Option<BasicBlock>>::new();
        for &block in &cfg.order {
            let data = &function.blocks[block];
            for &value in data.params.iter().chain(data.insts.iter().flat_map(|inst| &inst.results)) {
                homes[value] = Some(block);
            }
            for value in
                data.insts.iter().flat_map(|inst| inst.args.iter().copied()).chain(data.terminator.uses())
            {
                let Some(home) = homes[value] else { continue };
                let left: Vec<BasicBlock> =
                    self.loops(home).take_while(|&header| !self.holds(header, block)).collect();
                left.into_iter().for_each(|header| _ = self.escaping[header].insert((value, home)));
            }
        }
    }
}
