//! The passes that take a kernel from basic blocks to a tree that is ready to emit.

mod dead_code;
mod expose_barriers;
mod induction;
mod interchange;
mod local_memory;
mod nesting;
pub mod outputs;
mod polling;
mod specialise;
mod structure;
mod uniformity;
mod unroll;

pub use induction::step;
pub use uniformity::Uniformity;
use warploom_engine::Refusal;
use warploom_ir::Kernel;

use crate::layout::Layout;
use crate::tree::Tree;
use crate::{Specialisation, Target};

/// A kernel in which the whole block agrees on every condition around a barrier.
pub struct Prepared {
    pub tree: Tree,
    pub layout: Layout,
    /// Bytes of the arena that the threads' local memory takes.
    pub local_bytes: u64,
}

/// `observe` sees the tree after each pass, with the pass's name.
pub fn run(
    kernel: &Kernel,
    specialisation: &Specialisation,
    target: &Target,
    observe: &mut dyn FnMut(&str, &Tree),
) -> Result<Prepared, Refusal> {
    let mut after = |pass: &str, tree: Tree| {
        let tree = dead_code::run(tree);
        observe(pass, &tree);
        tree
    };
    let block = specialisation.block;
    let (tree, frame_size) = structure::run(kernel)?;
    let tree = after("structure", tree);
    let tree = after("polling", polling::run(&tree, block)?);
    let tree = after("block_shape", specialise::block_shape(&tree, block));
    let tree = after("unroll", unroll::run(&tree));
    let tree = after("induction", induction::run(&tree));
    let mut layout = Layout::choose(&tree, block, target);
    let tree = after("fit", specialise::fit(&tree, &layout));

    let interchanged = after("interchange", interchange::run(&tree));
    let independent = kernel.shared_size == 0 && frame_size == 0 && crate::layout::blocks_can_fuse(&tree);
    layout.fused = independent && crate::tree::has_barrier(&interchanged.body);
    let exposed = expose_barriers::run(&interchanged, &Uniformity::new(&interchanged, layout.fused))
        .or_else(|_| {
            layout.fused = false;
            expose_barriers::run(&tree, &Uniformity::new(&tree, false))
        })?;
    let tree = after("expose_barriers", exposed);
    let (tree, local_bytes) = local_memory::run(&tree, &layout, frame_size);
    Ok(Prepared { tree: after("local_memory", tree), layout, local_bytes })
}
