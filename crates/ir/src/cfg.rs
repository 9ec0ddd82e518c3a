//! A function's control-flow graph, with its dominators and post-dominators.

use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::{BasicBlock, Function};

type Neighbours = SecondaryMap<BasicBlock, Vec<BasicBlock>>;

pub struct Cfg {
    /// With an entry for each edge, so a block can be listed twice.
    pub successors: Neighbours,
    pub predecessors: Neighbours,
    /// The reachable blocks in reverse postorder.
    pub order: Vec<BasicBlock>,
    block_count: usize,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let (mut successors, mut predecessors) = (Neighbours::new(), Neighbours::new());
        for (block, data) in &function.blocks {
            successors[block] = data.terminator.edges().iter().map(|edge| edge.target).collect();
        }
        let order = reverse_postorder(function.entry(), &successors);
        for &block in &order {
            successors[block].iter().for_each(|&target| predecessors[target].push(block));
        }
        Self { successors, predecessors, order, block_count: function.blocks.len() }
    }

    pub fn dominators(&self) -> Dominators {
        Dominators::new(&self.order, &self.predecessors)
    }

    /// A block has no immediate post-dominator if its paths meet only at the function's end, or
    /// never get there.
    pub fn post_dominators(&self) -> Dominators {
        let end = BasicBlock::new(self.block_count);
        let (mut backwards, mut forwards) = (self.predecessors.clone(), self.successors.clone());
        for &block in self.order.iter().filter(|&&block| self.successors[block].is_empty()) {
            backwards[end].push(block);
            forwards[block].push(end);
        }
        let mut tree = Dominators::new(&reverse_postorder(end, &backwards), &forwards);
        tree.parents.values_mut().filter(|parent| **parent == Some(end)).for_each(|parent| *parent = None);
        tree
    }
}

/// A tree of dominators, by Cooper, Harvey and Kennedy's "A simple, fast dominance algorithm".
pub struct Dominators {
    parents: SecondaryMap<BasicBlock, Option<BasicBlock>>,
    /// Each block's place in reverse postorder, where a dominator always comes earlier.
    ranks: SecondaryMap<BasicBlock, usize>,
    /// Each block's subtree, as places in a preorder of the tree.
    subtrees: SecondaryMap<BasicBlock, Range<usize>>,
}

impl Dominators {
    fn new(order: &[BasicBlock], predecessors: &Neighbours) -> Self {
        let (parents, ranks, subtrees) = Default::default();
        let mut tree = Self { parents, ranks, subtrees };
        order.iter().enumerate().for_each(|(rank, &block)| tree.ranks[block] = rank);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order[1..] {
                let reached = |from: &BasicBlock| *from == order[0] || tree.parents[*from].is_some();
                // Latest first, so that a long chain of early exits is climbed once.
                let from = predecessors[block].iter().rev().copied();
                let parent = from.filter(reached).reduce(|a, b| tree.meet(a, b));
                changed |= std::mem::replace(&mut tree.parents[block], parent) != parent;
            }
        }
        tree.number_subtrees(order);
        tree
    }

    fn number_subtrees(&mut self, order: &[BasicBlock]) {
        let mut sizes = SecondaryMap::with_default(1);
        for &block in order.iter().rev() {
            self.parents[block].into_iter().for_each(|parent| sizes[parent] += sizes[block]);
        }
        // A subtree's end grows as each child takes its share.
        for &block in order {
            let start = self.parents[block].map_or(0, |parent| self.subtrees[parent].end);
            self.parents[block].into_iter().for_each(|parent| self.subtrees[parent].end += sizes[block]);
            self.subtrees[block] = start..start + 1;
        }
    }

    fn meet(&self, mut a: BasicBlock, mut b: BasicBlock) -> BasicBlock {
        while a != b {
            let later = if self.ranks[a] > self.ranks[b] { &mut a } else { &mut b };
            *later = self.parents[*later].expect("only the root has no parent, and it is first");
        }
        a
    }

    pub fn immediate(&self, block: BasicBlock) -> Option<BasicBlock> {
        self.parents[block]
    }

    /// Every block dominates itself.
    pub fn dominates(&self, above: BasicBlock, below: BasicBlock) -> bool {
        let (outer, inner) = (&self.subtrees[above], &self.subtrees[below]);
        above == below || !inner.is_empty() && outer.contains(&inner.start)
    }
}

fn reverse_postorder(root: BasicBlock, successors: &Neighbours) -> Vec<BasicBlock> {
    let mut seen = SecondaryMap::<BasicBlock, bool>::new();
    let (mut order, mut path) = (Vec::new(), vec![(root, successors[root].iter().rev())]);
    seen[root] = true;
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|&&next| !seen[next]) {
            Some(&next) => {
                seen[next] = true;
                path.push((next, successors[next].iter().rev()));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
