//! Puts the block's shape into the kernel, and fits its threads to the lanes of a [`Layout`].
//!
//! ```text
//! before:  i = blockIdx.x * blockDim.x + threadIdx.x      after:  if threadIdx.x < 100 {
//!                                                                     i = blockIdx.x * 100 + threadIdx.x
//! ```
//!
//! From here on `threadIdx` counts in the layout's shape, which may be padded or flattened.

use warploom_ir::{Axis, BinaryOp, Comparison, Inst, Op, Special, Type, Value, Values};

use crate::layout::Layout;
use crate::tree::{AXES, Arm, Builder, Copier, Origin, Rewrite, Statement, Tree, rewrite};

/// Makes `blockDim` a constant, and the thread's index along each axis of length 1.
pub fn block_shape(tree: &Tree, block: [u32; 3]) -> Tree {
    rewrite(tree, &mut BlockShape(block))
}

pub fn fit(tree: &Tree, layout: &Layout) -> Tree {
    rewrite(tree, &mut Fit(layout))
}

struct BlockShape([u32; 3]);

impl Rewrite for BlockShape {
    fn leaf(&mut self, copier: &mut Copier, op: Op, ty: Type) -> Value {
        let op = match op {
            Op::Special(Special::BlockDim(axis)) => Op::Const(self.0[axis as usize].into()),
            Op::Special(Special::ThreadIdx(axis)) if self.0[axis as usize] == 1 => Op::Const(0),
            _ => op,
        };
        copier.builder.pure(op, &[], ty)
    }

    /// A service is told who asks by six more arguments: the thread's index, then the block's.
    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        let mut args = args.to_vec();
        if matches!(inst.op, Op::Service(_)) {
            for special in AXES.map(Special::ThreadIdx).into_iter().chain(AXES.map(Special::BlockIdx)) {
                args.push(self.leaf(copier, Op::Special(special), Type::B32));
            }
        }
        copier.inst(inst, inst.op, &args)
    }
}

struct Fit<'a>(&'a Layout);

impl Rewrite for Fit<'_> {
    fn leaf(&mut self, copier: &mut Copier, op: Op, ty: Type) -> Value {
        match op {
            Op::Special(Special::ThreadIdx(axis)) if self.0.flattened => {
                unflatten(&mut copier.builder, self.0, axis)
            }
            _ => copier.builder.pure(op, &[], ty),
        }
    }

    fn kernel(&mut self, copier: &mut Copier, body: &[Statement]) {
        let real = if self.0.flattened { self.0.block.iter().product() } else { self.0.block[0] };
        if real == self.0.shape[0] {
            return copier.body(self, body);
        }
        let x = copier.builder.special(Special::ThreadIdx(Axis::X));
        let real = copier.builder.constant(Type::B32, real.into());
        let exists = copier.builder.compare(Comparison::ULt, x, real);
        let scope = copier.builder.open();
        copier.body(self, body);
        let arm = Arm { body: copier.builder.close(scope), yields: Vec::new() };
        copier.builder.branch(exists, [arm, Arm::default()], Origin::default());
    }
}

fn unflatten(builder: &mut Builder, layout: &Layout, axis: Axis) -> Value {
    let (faster, rest) = layout.block.split_at(axis as usize);
    let linear = builder.special(Special::ThreadIdx(Axis::X));
    let index = builder.immediate(BinaryOp::UDiv, linear, faster.iter().product::<u32>().into());
    if rest[1..].iter().all(|&length| length == 1) {
        index
    } else {
        builder.immediate(BinaryOp::URem, index, rest[0].into())
    }
}
