//! Finds the atomics that a warp combines before they reach memory. NVIDIA's assembler arranges that for integers,
//! if it can tell that all lanes have one address.
//!
//! ```text
//! in the source:  atomicAdd(&total, x);      runs as:  sum = the warp's sum of x;
//!                                                      if (first lane) atomicAdd(&total, sum);
//! ```

use warploom_ir::AtomicOp::{Add, And, FAdd, FAddFlush, Or, SMax, SMin, UMax, UMin, Xor};
use warploom_ir::{Function, Inst, Op, SecondaryMap, Space, Special, Type, Value};
use warploom_model::Gpu;

use super::Definitions;

/// What becomes of lanes with the same address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combined {
    Never,
    /// The first acts for all, if the whole warp is on. It takes shuffles.
    InWholeWarps,
    Always,
    /// Shared memory lacks the operation. Lanes load, compare and swap, again and again until each has had its turn.
    Retried,
}

pub fn of(definitions: &Definitions, varies: &SecondaryMap<Value, bool>, inst: &Inst, gpu: &Gpu) -> Combined {
    let (Op::Atomic(op, at), &[address, operand]) = (inst.op, &inst.args[..]) else { return Combined::Never };
    let (generation, is_read) = (gpu.model.capability.0, definitions.is_used[inst.results[0]]);
    let is_word = definitions.function.types[operand] == Type::B32;
    // Shared memory itself counts the lanes that add one to a word.
    let counts =
        at.space == Space::Shared && is_word && !is_read && definitions.op(operand) == Some(Op::Const(1));
    match op {
        FAdd | FAddFlush if at.space == Space::Shared => Combined::Retried,
        Add if counts && generation >= 8 => Combined::Always,
        _ if generation < 3 || varies[address] => Combined::Never,
        Add if !varies[operand] => Combined::Always,
        Add if is_word && is_read => Combined::InWholeWarps,
        Add | And | Or | Xor | SMin | SMax | UMin | UMax if is_word && !is_read => {
            if generation >= 8 {
                Combined::Always
            } else {
                Combined::InWholeWarps
            }
        }
        _ => Combined::Never,
    }
}

/// The values that follow from something in which a warp's lanes can differ.
pub fn varying(function: &Function) -> SecondaryMap<Value, bool> {
    let mut varies = SecondaryMap::<Value, bool>::new();
    function.blocks[function.entry()].params.iter().for_each(|&parameter| varies[parameter] = true);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for block in function.blocks.values() {
            for inst in &block.insts {
                let is_source = match inst.op {
                    Op::Special(special) => matches!(special, Special::ThreadIdx(_) | Special::LaneId),
                    Op::Load(from) => from.space == Space::Local,
                    op => !op.is_pure(),
                };
                if is_source || inst.args.iter().any(|&arg| varies[arg]) {
                    inst.results.iter().for_each(|&it| changed |= !std::mem::replace(&mut varies[it], true));
                }
            }
            for edge in block.terminator.edges() {
                for (&parameter, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                    changed |= varies[arg] && !std::mem::replace(&mut varies[parameter], true);
                }
            }
        }
    }
    varies
}
