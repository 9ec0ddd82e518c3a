//! Orders a function's basic blocks so that "the earliest lanes run first" brings lanes together.
//!
//! ```text
//!   bb0 ─▶ bb1 ─▶ bb2 ─▶ bb4        order:  bb0  bb1  bb2  bb3  latch(bb1)  bb4
//!          ▲ └──▶ bb3     (bb2 and bb3 also lead back to bb1)
//! ```
//!
//! Every edge leads forwards, and each loop is one run of blocks that ends in a latch, which all its
//! back edges go through. So the lanes that skip part of a trip wait at the latch, and those that
//! leave the loop wait after it. This is Bourdoncle's weak topological order, for which a loop with
//! several entries is nothing special.

use warploom_ir::cfg::Cfg;
use warploom_ir::{BasicBlock, SecondaryMap};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    Block(BasicBlock),
    /// Leads back to this block, and so closes the loop that starts there.
    Latch(BasicBlock),
}

pub fn run(cfg: &Cfg) -> Vec<Item> {
    let mut layout = Layout { cfg, ranks: SecondaryMap::new(), open: SecondaryMap::new(), items: Vec::new() };
    cfg.order.iter().enumerate().for_each(|(rank, &block)| layout.ranks[block] = rank);
    layout.place(&cfg.order);
    layout.items
}

/// The blocks of the loop that `items[latch]` closes.
pub fn body(items: &[Item], latch: usize) -> impl Iterator<Item = BasicBlock> {
    let start = match items[latch] {
        Item::Latch(header) => items[..latch].iter().rposition(|&item| item == Item::Block(header)),
        Item::Block(_) => None,
    };
    items[start.unwrap_or(latch)..latch].iter().filter_map(|item| match *item {
        Item::Block(block) => Some(block),
        Item::Latch(_) => None,
    })
}

struct Layout<'a> {
    cfg: &'a Cfg,
    ranks: SecondaryMap<BasicBlock, usize>,
    /// The blocks that are yet to be put in a component.
    open: SecondaryMap<BasicBlock, bool>,
    items: Vec<Item>,
}

impl Layout<'_> {
    /// Places blocks that are given in reverse postorder.
    fn place(&mut self, blocks: &[BasicBlock]) {
        blocks.iter().for_each(|&block| self.open[block] = true);
        let components: Vec<_> = blocks.iter().filter_map(|&block| self.component(block)).collect();
        for component in components {
            let header = component[0];
            self.items.push(Item::Block(header));
            if component.len() > 1 || self.cfg.successors[header].contains(&header) {
                self.place(&component[1..]);
                self.items.push(Item::Latch(header));
            }
        }
    }

    /// The open blocks that lead to `first`. In reverse postorder, that is its strongly connected
    /// component (Kosaraju).
    fn component(&mut self, first: BasicBlock) -> Option<Vec<BasicBlock>> {
        let mut found = std::mem::take(&mut self.open[first]).then(|| vec![first])?;
        let mut next = 0;
        while let Some(&block) = found.get(next) {
            let predecessors = self.cfg.predecessors[block].iter().copied();
            found.extend(predecessors.filter(|&from| std::mem::take(&mut self.open[from])));
            next += 1;
        }
        found.sort_by_key(|&block| self.ranks[block]);
        Some(found)
    }
}
