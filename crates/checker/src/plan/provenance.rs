//! Finds the arrays and arguments that each address is computed from, so that an access which strays into a
//! neighbour is still out of bounds.
//!
//! ```text
//! v1 = address @even      {even}
//! v2 = add v1, v0         {even}
//! bb1(v3)                 {even, odd}     from v2 and from `address @odd`
//! v4 = load v3            unknown
//! ```

use smallvec::{SmallVec, smallvec};
use warploom_ir::BinaryOp::{Add, And, Or, Sub};
use warploom_ir::Conversion::{SignExtend, Truncate, ZeroExtend};
use warploom_ir::{FunctionId, Inst, Kernel, Op, SecondaryMap, Space, Type, Value, Variable};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    Variable(Variable),
    /// The eight bytes at this offset among the kernel's arguments, if they are a pointer.
    Argument(u32),
}

pub type Bases = SmallVec<[Base; 2]>;

/// `None` for a value that may point anywhere, and no bases for a mere number.
pub fn run(kernel: &Kernel, id: FunctionId) -> SecondaryMap<Value, Option<Bases>> {
    let function = &kernel.functions[id];
    let mut makers = SecondaryMap::<Value, Option<Op>>::new();
    function.insts().for_each(|inst| inst.results.iter().for_each(|&result| makers[result] = Some(inst.op)));
    let mut bases = SecondaryMap::with_default(Some(Bases::new()));
    function.blocks[function.entry()].params.iter().for_each(|&parameter| bases[parameter] = None);

    let of = |bases: &SecondaryMap<Value, Option<Bases>>, inst: &Inst, index: usize| {
        let (arg, is_wide) =
            (|n: usize| bases[inst.args[n]].clone(), function.types[inst.results[index]] == Type::B64);
        match inst.op {
            // Only the entry function's frame has a known place.
            Op::Address(variable)
                if kernel.variables[variable].space == Space::Local && id != kernel.entry =>
            {
                None
            }
            Op::Address(variable) => Some(smallvec![Base::Variable(variable)]),
            Op::Load(access) if access.space == Space::Param && is_wide => {
                let start = match makers[inst.args[0]] {
                    Some(Op::Const(start)) => start as u32,
                    Some(Op::Address(variable)) => kernel.variables[variable].offset,
                    _ => return None,
                };
                Some(smallvec![Base::Argument(start.wrapping_add_signed(access.offset) + 8 * index as u32)])
            }
            // Two halves that are put together may be a pointer that was copied or shuffled.
            Op::Binary(Or) if is_wide => union(arg(0), arg(1)).filter(|bases| !bases.is_empty()),
            Op::Binary(Add | And | Or) => union(arg(0), arg(1)),
            Op::Binary(Sub) => arg(0).filter(|_| arg(1).is_some_and(|bases| bases.is_empty())),
            Op::Select => union(arg(1), arg(2)),
            Op::Convert(Truncate | ZeroExtend | SignExtend) => arg(0),
            op if is_wide && !op.is_pure() => None,
            _ => Some(Bases::new()),
        }
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in function.blocks.values() {
            let mut widen = |bases: &mut SecondaryMap<Value, Option<Bases>>, value: Value, more| {
                let wider = union(bases[value].clone(), more);
                changed |= std::mem::replace(&mut bases[value], wider.clone()) != wider;
            };
            for inst in &block.insts {
                for (index, &result) in inst.results.iter().enumerate() {
                    let more = of(&bases, inst, index);
                    widen(&mut bases, result, more);
                }
            }
            for edge in block.terminator.edges() {
                for (&parameter, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                    let more = bases[arg].clone();
                    widen(&mut bases, parameter, more);
                }
            }
        }
    }
    bases
}

fn union(one: Option<Bases>, other: Option<Bases>) -> Option<Bases> {
    const MOST: usize = 8;
    let mut all: Bases = one?.into_iter().chain(other?).collect();
    all.sort_unstable();
    all.dedup();
    Some(all).filter(|all| all.len() <= MOST)
}
