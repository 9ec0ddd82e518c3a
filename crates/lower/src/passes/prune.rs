//! Removes block parameters that can only hold one value, and whatever nothing uses.
//!
//! ```text
//! before:  bb0: jump bb1(v0)                after:  bb0: jump bb1
//!          bb1(v1): v2 = add v1, v1                 bb1: store v0
//!               store v1; jump bb1(v1)                   jump bb1
//! ```

use warploom_ir::cfg::Cfg;
use warploom_ir::{BasicBlock, EntityRef, Function, PrimaryMap, SecondaryMap, Terminator, Value};

use super::{parameters, reach, replace_uses, side_table, sources};

pub fn run(function: &mut Function) {
    let same = sole_values(function);
    replace_uses(function, |value| same[value].unwrap_or(value));
    remove_unused(function);
}

/// For each block parameter, the one value that it always holds, or else itself.
///
/// This is Simpson's optimistic numbering in reverse postorder: an argument counts only once it
/// has been looked at, so parameters that merely pass a value round a loop are seen through.
fn sole_values(function: &Function) -> SecondaryMap<Value, Option<Value>> {
    let (sources, order) = (sources(function), Cfg::new(function).order);
    let all = || order[1..].iter().flat_map(|&block| &function.blocks[block].params).copied();
    let mut same = side_table(function.types.keys().map(|value| (value, Some(value))));
    all().for_each(|parameter| same[parameter] = None);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for parameter in all() {
            let others = sources[parameter].inputs().iter().filter(|&&arg| arg != parameter);
            let mut known = others.filter_map(|&arg| same[arg]).filter(|&value| value != parameter);
            let first = known.next();
            let sole = if known.all(|value| Some(value) == first) { first } else { Some(parameter) };
            changed |= std::mem::replace(&mut same[parameter], sole) != sole;
        }
    }
    same
}

fn remove_unused(function: &mut Function) {
    let effects = function.insts().filter(|inst| !inst.op.is_pure()).flat_map(|inst| &inst.args);
    let exits = function.blocks.values().flat_map(|block| match &block.terminator {
        Terminator::Branch(condition, _) => std::slice::from_ref(condition),
        Terminator::Return(values) => values,
        Terminator::Jump(_) | Terminator::Exit => &[],
    });
    let roots = effects.chain(exits).chain(&function.blocks[function.entry()].params).copied().collect();
    let sources = sources(function);
    let used = reach(roots, |value| sources[value].inputs());

    let parameters = parameters(function);
    for block in function.blocks.values_mut() {
        block.params.retain(|parameter| used[*parameter]);
        block.insts.retain(|inst| !inst.op.is_pure() || used[inst.results[0]]);
        for edge in block.terminator.edges_mut() {
            let mut kept = parameters[edge.target].iter().map(|&parameter| used[parameter]);
            edge.args.retain(|_| kept.next() == Some(true));
        }
    }
}

/// Puts the reachable blocks in reverse postorder, and numbers the values without gaps.
pub fn renumber(mut function: Function) -> Function {
    let order = Cfg::new(&function).order;
    let (mut blocks, types) = (std::mem::take(&mut function.blocks), std::mem::take(&mut function.types));
    let places = side_table(order.iter().copied().zip(0..));
    let mut numbers = SecondaryMap::<Value, usize>::new();
    function.blocks =
        order.iter().map(|&block| std::mem::take(&mut blocks[block])).collect::<PrimaryMap<_, _>>();
    for block in function.blocks.values_mut() {
        block
            .terminator
            .edges_mut()
            .iter_mut()
            .for_each(|edge| edge.target = BasicBlock::new(places[edge.target]));
        for value in block.params.iter_mut().chain(block.insts.iter_mut().flat_map(|inst| &mut inst.results))
        {
            numbers[*value] = function.types.push(types[*value]).index();
            *value = Value::new(numbers[*value]);
        }
    }
    replace_uses(&mut function, |value| Value::new(numbers[value]));
    function
}
