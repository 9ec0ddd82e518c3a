//! How many registers a thread needs. Only NVIDIA's assembler knows, so this is an estimate: the most 32-bit words
//! that are live at once in the IR, leaving out what a GPU keeps elsewhere, and a few for the assembler's own use.

use std::collections::BTreeSet;
use std::str::FromStr;

use warploom_ir::cfg::Cfg;
use warploom_ir::{
    BasicBlock, BasicBlockData, BinaryOp, Function, Kernel, Op, SecondaryMap, Service, Space, Special, Type,
    UnaryOp, Value,
};

use crate::Model;

/// For the stack pointer and temporaries, and more where a division or a root needs a subroutine.
const OVERHEAD: u32 = 6;
const SUBROUTINE: u32 = 4;
/// The assembler spends registers on issuing loads early, but only those that cost no occupancy.
const FREE: u32 = 32;
/// What a call of `printf`, `assert` or `malloc` takes.
const SYSTEM_CALL: u32 = 24;
/// A basic block with this many shuffles is taken for a product of matrices, where a tensor core needs none of them.
const MATRIX_SHUFFLES: usize = 48;

/// Estimates the registers of each thread of `kernel`.
pub fn estimate_registers(kernel: &Kernel, model: &Model) -> u32 {
    // The first GPUs have 32-bit addresses, no doubles, no stack, and no registers to spare.
    let is_first = model.capability.0 == 1;
    let (mut entry, mut callee, mut loaded) = (0, 0, 0);
    for (id, function) in &kernel.functions {
        let words = words(function, if is_first { 1 } else { 2 });
        let most = most_live(function, &words);
        if id == kernel.entry {
            entry = most
        } else {
            callee = callee.max(most)
        }
        loaded = function.blocks.values().map(|block| words_loaded(block, &words)).fold(loaded, u32::max);
    }
    let divides = kernel.uses(|op| matches!(op, Op::Binary(BinaryOp::FDiv) | Op::Unary(UnaryOp::FSqrt)));
    let calls = kernel
        .uses(|op| matches!(op, Op::Service(Service::Printf | Service::AssertFailed | Service::Malloc)));
    let needed = entry + callee + OVERHEAD + SUBROUTINE * u32::from(divides);
    let taken = needed.max(FREE.min(needed + loaded / 2)).max(SYSTEM_CALL * u32::from(calls));
    (if is_first { entry + callee + 2 } else { taken.next_multiple_of(2) }).min(model.thread_registers)
}

fn words_loaded(block: &BasicBlockData, words: &SecondaryMap<Value, u32>) -> u32 {
    let loads = block.insts.iter().filter(|inst| matches!(inst.op, Op::Load(_) | Op::Service(_)));
    loads.flat_map(|inst| &inst.results).map(|&result| words[result]).sum()
}

/// The registers that each value takes. Predicates have their own. Constants and arguments are operands, and so
/// is what follows from them alone, give or take a uniform register.
fn words(function: &Function, wide: u32) -> SecondaryMap<Value, u32> {
    let mut words = SecondaryMap::new();
    for (value, &ty) in &function.types {
        words[value] = match ty {
            Type::Pred => 0,
            Type::B64 => wide,
            _ => 1,
        };
    }
    let mut uniform = SecondaryMap::<Value, bool>::new();
    for inst in Cfg::new(function).order.iter().flat_map(|&block| &function.blocks[block].insts) {
        let is_uniform = match inst.op {
            Op::Special(Special::ThreadIdx(_) | Special::LaneId) => false,
            Op::Load(access) if !matches!(access.space, Space::Param | Space::Constant) => false,
            op => (op.is_pure() || matches!(op, Op::Load(_))) && inst.args.iter().all(|&arg| uniform[arg]),
        };
        for &result in inst.results.iter().filter(|_| is_uniform) {
            (uniform[result], words[result]) = (true, 0);
        }
    }
    for block in function.blocks.values() {
        let shuffles = || block.insts.iter().filter(|inst| inst.op == Op::Shuffle);
        if shuffles().count() >= MATRIX_SHUFFLES {
            shuffles().for_each(|inst| words[inst.results[0]] = 0);
        }
    }
    words
}

fn most_live(function: &Function, words: &SecondaryMap<Value, u32>) -> u32 {
    let cfg = Cfg::new(function);
    let mut live_in = SecondaryMap::<BasicBlock, BTreeSet<Value>>::new();
    let (mut most, mut changed) = (0, true);
    while std::mem::take(&mut changed) {
        for &block in cfg.order.iter().rev() {
            let mut live = cfg.successors[block].iter().flat_map(|&next| &live_in[next]).copied().collect();
            most = most.max(walk_back(&function.blocks[block], words, &mut live));
            changed |= live.len() != live_in[block].len();
            live_in[block] = live;
        }
    }
    most
}

/// Turns what is live after a basic block into what is live before it, and returns the most words on the way.
fn walk_back(block: &BasicBlockData, words: &SecondaryMap<Value, u32>, live: &mut BTreeSet<Value>) -> u32 {
    live.extend(block.terminator.uses().filter(|&value| words[value] > 0));
    let mut now: u32 = live.iter().map(|&value| words[value]).sum();
    let mut most = now;
    for inst in block.insts.iter().rev() {
        now -= inst.results.iter().filter(|&value| live.remove(value)).map(|&it| words[it]).sum::<u32>();
        now += inst
            .args
            .iter()
            .filter(|&&it| words[it] > 0 && live.insert(it))
            .map(|&it| words[it])
            .sum::<u32>();
        most = most.max(now);
    }
    live.retain(|value| !block.params.contains(value));
    most
}

/// Register counts that the user knows, as from `ptxas -v`: `40`, or `reduce=32,product=64`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KnownRegisters(Vec<(String, u32)>);

impl KnownRegisters {
    /// The count whose name is the longest part of any of a kernel's spellings.
    pub fn of(&self, spellings: &[&str]) -> Option<u32> {
        let named = self.0.iter().filter(|(part, _)| spellings.iter().any(|name| name.contains(part)));
        named.max_by_key(|(part, _)| part.len()).map(|&(_, count)| count)
    }

    /// The names that are part of none of these spellings.
    pub fn unmatched(&self, spellings: &[&str]) -> impl Iterator<Item = &str> {
        let names = self.0.iter().map(|(part, _)| part.as_str());
        names.filter(|part| !part.is_empty() && !spellings.iter().any(|name| name.contains(part)))
    }
}

impl FromStr for KnownRegisters {
    /// What was expected.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let entry = |entry: &str| {
            let (name, count) = entry.rsplit_once('=').unwrap_or(("", entry));
            Some((name.to_owned(), count.parse().ok().filter(|count| (1..=255).contains(count))?))
        };
        let entries = text.split(',').map(entry).collect::<Option<_>>();
        entries.map(Self).ok_or("a count from 1 to 255, or a list such as reduce=32,product=64")
    }
}

#[cfg(test)]
mod tests {
    use super::KnownRegisters;

    #[test]
    fn the_longest_name_wins() {
        let known: KnownRegisters = "24,sum=32,sum_rows=64".parse().unwrap();
        assert_eq!(["scan", "sum", "sum_rows"].map(|name| known.of(&[name])), [24, 32, 64].map(Some));
        assert!(["", "0", "sum=", "256"].iter().all(|text| text.parse::<KnownRegisters>().is_err()));
    }
}
