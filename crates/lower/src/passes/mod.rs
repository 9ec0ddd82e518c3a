//! From a translated function to pruned SSA form. [`run`] lists the passes in order.

mod canonical_nan;
mod narrow_addresses;
mod prune;
mod simplify;
mod ssa;

pub use canonical_nan::is_single_arithmetic;
pub use ssa::{Register, Traffic};
use warploom_ir::{BasicBlock, EntityRef, Function, Inst, SecondaryMap, Value, Values};

use crate::error::Result;

/// A function whose basic blocks still talk to each other through registers.
pub struct Draft {
    pub function: Function,
    pub traffic: Traffic,
    /// Float results whose bits an expansion reads, and does not mind which NaN it finds there.
    pub any_nan_will_do: Vec<Value>,
}

pub fn run(draft: Draft) -> Result<Function> {
    let Draft { mut function, traffic, any_nan_will_do } = draft;
    ssa::run(&mut function, &traffic)?;
    prune::run(&mut function);
    canonical_nan::run(&mut function, &any_nan_will_do);
    narrow_addresses::run(&mut function);
    function = simplify::run(&function);
    prune::run(&mut function);
    Ok(prune::renumber(function))
}

/// Where a value comes from.
#[derive(Clone, Default)]
enum Source<'f> {
    /// A parameter of the function.
    #[default]
    Caller,
    Inst(&'f Inst),
    /// A block's parameter, with its argument on each edge.
    Edges(Values),
}

impl Source<'_> {
    fn inputs(&self) -> &[Value] {
        match self {
            Self::Caller => &[],
            Self::Inst(inst) => &inst.args,
            Self::Edges(args) => args,
        }
    }
}

fn sources(function: &Function) -> SecondaryMap<Value, Source<'_>> {
    let mut sources = SecondaryMap::with_capacity(function.types.len());
    for block in function.blocks.values() {
        for inst in &block.insts {
            inst.results.iter().for_each(|&result| sources[result] = Source::Inst(inst));
        }
        for edge in block.terminator.edges() {
            for (&parameter, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                match &mut sources[parameter] {
                    Source::Edges(args) => args.push(arg),
                    unset => *unset = Source::Edges(Values::from_slice(&[arg])),
                }
            }
        }
    }
    sources
}

/// The values that `roots` lead to, themselves included, where `next` gives each one's successors.
fn reach<'a>(mut roots: Vec<Value>, mut next: impl FnMut(Value) -> &'a [Value]) -> SecondaryMap<Value, bool> {
    let mut reached = SecondaryMap::<Value, bool>::new();
    while let Some(value) = roots.pop() {
        if !std::mem::replace(&mut reached[value], true) {
            roots.extend(next(value));
        }
    }
    reached
}

fn parameters(function: &Function) -> SecondaryMap<BasicBlock, Values> {
    side_table(function.blocks.iter().map(|(block, data)| (block, data.params.clone())))
}

fn side_table<K: EntityRef, V: Clone + Default>(entries: impl Iterator<Item = (K, V)>) -> SecondaryMap<K, V> {
    let mut table = SecondaryMap::new();
    entries.for_each(|(key, value)| table[key] = value);
    table
}

fn replace_uses(function: &mut Function, mut replacement: impl FnMut(Value) -> Value) {
    for block in function.blocks.values_mut() {
        block.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(|arg| *arg = replacement(*arg));
        block.terminator.map_uses(&mut replacement);
    }
}
