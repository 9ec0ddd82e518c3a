//! Finds the stores to arrays that the kernel only writes.
//!
//! In a launch that moves more than the caches hold, those can go past the caches, which spares
//! reading each line before it is overwritten. An array is known by the argument that points to it.
//! A wrong guess costs time, never correctness.

use std::collections::HashSet;

use warploom_ir::{BinaryOp, Inst, Op, Ordering, Space, Type, Value};

use super::is_for_output;
use crate::tree::{Statement, Tree, ValueTable, access, walk};

/// The addresses of such stores.
pub fn find(tree: &Tree) -> HashSet<Value> {
    let (mut stores, mut read) = (Vec::new(), HashSet::new());
    walk(&tree.body, &mut |statement| {
        let Statement::Inst(Inst { op, args, results, .. }) = statement else { return };
        match (op, access(*op)) {
            (Op::Store(_), Some(access))
                if access.space == Space::Global && access.ordering == Ordering::Weak =>
            {
                stores.push(args[0]);
            }
            (Op::Load(access), _) if results.is_empty() && is_for_output(*access) => {}
            (_, Some(access)) if matches!(access.space, Space::Global | Space::Generic) => {
                read.insert(array(&tree.values, args[0], 8));
            }
            _ => {}
        }
    });
    let only_written =
        |&address: &Value| array(&tree.values, address, 8).is_some_and(|it| !read.contains(&Some(it)));
    stores.into_iter().filter(only_written).collect()
}

/// The argument or variable that an address adds to.
fn array(values: &ValueTable, address: Value, depth: u32) -> Option<Value> {
    match values.parts(address)? {
        (Op::Load(_) | Op::Address(_), []) if values.ty(address) == Type::B64 => Some(address),
        (Op::Binary(BinaryOp::Add), args) if depth > 0 => {
            args.iter().find_map(|&arg| array(values, arg, depth - 1))
        }
        _ => None,
    }
}
