//! A function's control-flow graph, with its dominators and post-dominators.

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
}

impl Dominators {
    fn new(order: &[BasicBlock], predecessors: &Neighbours) -> Self {
        let mut tree = Self { parents: SecondaryMap::new(), ranks: SecondaryMap::new() };
        order.iter().enumerate().for_each(|(rank, &block)| tree.ranks[block] = rank);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order[1..] {
                let reached = |from: &BasicBlock| *from == order[0] || tree.parents[*from].is_some();
                let parent =
                    predecessors[block].iter().copied().filter(reached).reduce(|a, b| tree.meet(a, b));
                changed |= std::mem::replace(&mut tree.parents[block], parent) != parent;
            }
        }
        tree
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
        std::iter::successors(Some(below), |&block| self.parents[block])
            .take_while(|&block| self.ranks[block] >= self.ranks[above])
            .any(|block| block == above)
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
