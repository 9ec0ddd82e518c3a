//! The passes that take a kernel from basic blocks to a tree that is ready to emit.

mod butterflies;
mod columns;
mod dead_code;
mod dispatch;
mod expose_barriers;
mod in_order;
mod induction;
mod interchange;
mod local_memory;
mod lockstep;
mod look_back;
mod merge_fields;
mod nesting;
pub mod outputs;
mod polling;
mod prefetch;
mod read_ahead;
mod specialise;
mod structure;
mod sums;
mod uniformity;
mod unroll;

pub use columns::walks_columns;
pub use induction::step;
pub use merge_fields::is_merged;
pub use prefetch::is_for_output;
pub use uniformity::Uniformity;
use warploom_engine::Refusal;
use warploom_ir::Kernel;

use crate::layout::{Layout, blocks_can_fuse};
use crate::tree::{Tree, has_barrier};
use crate::{Observer, Specialisation};

/// A kernel for one shape of block.
pub struct Simplified {
    pub tree: Tree,
    /// Bytes of local memory for each thread.
    frame_size: u32,
}

/// A kernel in which the whole block agrees on every condition around a barrier.
pub struct Prepared {
    pub tree: Tree,
    pub layout: Layout,
    /// Bytes of the arena that the threads' local memory takes.
    pub local_bytes: u64,
}

/// The passes that do not depend on the processor. `observe` sees the tree after each, with its name.
pub fn simplify(
    kernel: &Kernel,
    specialisation: &Specialisation,
    observe: Observer,
) -> Result<Simplified, Refusal> {
    let kernel = dispatch::run(kernel, specialisation.stack_size)?;
    let (tree, frame_size) = structure::run(&kernel)?;
    let tree = after("structure", tree, observe);
    let tree = after("block_shape", specialise::block_shape(&tree, specialisation.block), observe);
    let tree = after("polling", polling::run(&tree, specialisation.block)?, observe);
    let tree = after("unroll", unroll::run(&tree), observe);
    let mut tree = after("induction", induction::run(&tree), observe);
    if !specialisation.huge_allocations {
        tree = after("read_ahead", read_ahead::run(&tree), observe);
    }
    Ok(Simplified { tree, frame_size })
}

/// The passes that follow the choice of a layout.
pub fn prepare(kernel: &Simplified, mut layout: Layout, observe: Observer) -> Result<Prepared, Refusal> {
    let tree = after("fit", specialise::fit(&kernel.tree, &layout), observe);
    let prefetched = after("prefetch", prefetch::run(&tree, &layout), observe);
    // What is read in order needs no prefetching, and is slowed by it.
    let ordered = in_order::run(&tree, &layout).map(|tree| after("in_order", tree, observe));
    let tree = ordered.as_ref().unwrap_or(&prefetched);
    let interchanged = after("interchange", interchange::run(tree, &layout), observe);
    layout.fused = blocks_can_fuse(tree) && has_barrier(&interchanged.body);
    let expose = |tree, fused| expose_barriers::run(tree, &Uniformity::new(tree, fused));
    // The barriers that were only added for speed must not be the cause of a refusal.
    let exposed = expose(&interchanged, layout.fused).or_else(|_| {
        layout.fused = false;
        expose(&prefetched, false)
    })?;
    let tree = after("expose_barriers", exposed, observe);
    layout.fused |= blocks_can_fuse(&tree) && columns::prefers_rows(&tree, &layout);
    let tree = after("butterflies", butterflies::run(&tree, layout.run), observe);
    let (tree, local_bytes) = local_memory::run(&tree, &layout, kernel.frame_size);
    let tree = after("local_memory", tree, observe);
    Ok(Prepared { tree: after("merge_fields", merge_fields::run(tree), observe), layout, local_bytes })
}

fn after(pass: &str, tree: Tree, observe: Observer) -> Tree {
    let tree = dead_code::run(tree);
    observe(pass, &tree);
    tree
}
