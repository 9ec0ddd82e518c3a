//! Tells accesses that go down a matrix's columns from those that go along its rows.
//!
//! ```text
//! along rows:    in[y * width + x]
//! down columns:  in[x * height + y]       where x follows from threadIdx.x
//! ```
//!
//! A kernel with only the first kind is best run a whole row of the grid at a time, as long streams. One with the
//! second kind needs its tiles.

use warploom_ir::{Axis, BinaryOp, Inst, Op, Space, Special, Value};

use super::sums::Sum;
use crate::layout::Layout;
use crate::tree::{Statement, Tree, ValueTable, contains, space, walk};

/// Neighbouring threads that are no further apart than this, in elements or bytes, share cache lines.
const LONGEST_STRIDE: u64 = 32;
/// The most trips of a loop that only visits a neighbourhood.
const SHORT_LOOP: u32 = 16;

/// Whether any access to global memory goes down a column.
pub fn walks_columns(values: &ValueTable, body: &[Statement]) -> bool {
    contains(body, &|inst: &Inst| {
        matches!(space(inst.op), Some(Space::Global | Space::Generic)) && is_column(values, inst.args[0])
    })
}

fn is_column(values: &ValueTable, address: Value) -> bool {
    let is_x = |value| values.leaf(value) == Some(Op::Special(Special::ThreadIdx(Axis::X)));
    values.follows_from(address, |value| match values.parts(value) {
        Some((Op::Binary(op @ (BinaryOp::Mul | BinaryOp::Shl)), &[a, b])) => {
            let factor = values.constant(b).map(|by| if op == BinaryOp::Shl { 1 << by.min(63) } else { by });
            factor.is_none_or(|factor| factor > LONGEST_STRIDE)
                && [a, b].iter().any(|&it| is_linear_in(values, it, &is_x))
        }
        _ => false,
    })
}

/// Whether neighbouring threads seem to be too far apart to share a vector. A wrong guess only costs time.
pub fn lanes_lie_apart(values: &ValueTable, address: Value) -> bool {
    let distance = Sum::of(values, address, 0).factor(values, Special::ThreadIdx(Axis::X));
    distance.unsigned_abs() > 16 || is_column(values, address)
}

/// Whether a value is a sum with such a term. A quotient, as in `i / width`, is not.
fn is_linear_in(values: &ValueTable, value: Value, is_term: &impl Fn(Value) -> bool) -> bool {
    let is_sum = |op| {
        matches!(
            op,
            Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or | BinaryOp::Mul | BinaryOp::Shl)
                | Op::Convert(_)
        )
    };
    let mut pending = vec![value];
    let terms = std::iter::from_fn(|| {
        let value = pending.pop()?;
        pending.extend(values.parts(value).filter(|(op, _)| is_sum(*op)).map_or(&[][..], |(_, args)| args));
        Some(value)
    });
    terms.take(32).any(is_term)
}

/// Whether a block's rows are better run with those of its neighbours than with each other. A long loop may reuse
/// what the tile has read.
pub fn prefers_rows(tree: &Tree, layout: &Layout) -> bool {
    let mut has_long_loop = false;
    walk(&tree.body, &mut |statement| {
        let is_given = |value| match tree.values.leaf(value) {
            Some(Op::Const(bound)) => (bound as i32).unsigned_abs() > SHORT_LOOP,
            leaf => leaf.is_some(),
        };
        has_long_loop |=
            matches!(statement, Statement::Loop(it) if tree.values.follows_from(it.repeat, is_given));
    });
    layout.groups()[1] > 1 && !has_long_loop && !walks_columns(&tree.values, &tree.body)
}
