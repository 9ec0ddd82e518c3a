//! Joins neighbouring accesses to shared memory, as NVIDIA's assembler does after PTX. It lays shared memory out,
//! so it can prove alignments that PTX does not state. It joins words, and stores of half words, but nothing in
//! global memory. The first GPUs have no wide accesses to shared memory.
//!
//! ```text
//! in the IR:  v1 = load.shared v0+0      counted as:  one load of 16 bytes at v0,
//!             v2 = load.shared v0+4                   if v0 is a multiple of 16
//!             v3 = load.shared v0+8
//!             v4 = load.shared v0+12
//! ```

use std::collections::BTreeMap;

use warploom_ir::BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
use warploom_ir::{Conversion, Inst, Kernel, Op, Ordering, SecondaryMap, Space, Value};
use warploom_model::Gpu;

use super::{Access, Definitions, Role, Site};
use crate::request::Action;

const WIDEST: u32 = 16;
/// How far an address is followed back. Unrolled loops make long chains, and nothing deeper matters.
const DEPTH: u32 = 8;

/// Widens one site of each group among a basic block's instructions, and empties the others.
pub fn run(addresses: &Addresses, insts: &[Inst], sites: &mut [Site], gpu: &Gpu) {
    if gpu.model.capability.0 == 1 {
        return;
    }
    // The accesses that could still trade places with the next one, by kind, size and the varying part of their address.
    let mut open = BTreeMap::<(Action, u32, Terms), Vec<(u32, usize)>>::new();
    for (index, inst) in insts.iter().enumerate() {
        let action = match (inst.op, sites[index].role) {
            (Op::Load(ir) | Op::Store(ir), Role::Access(access)) if ir.ordering == Ordering::Weak => {
                match access.space {
                    Space::Shared | Space::Generic => Some(access),
                    _ => continue,
                }
            }
            (Op::Load(_), Role::Other) => continue,
            (op, _) if op.is_pure() => continue,
            _ => None,
        };
        let key =
            action.filter(|access| access.space == Space::Shared && access.second.is_none()).map(|access| {
                let mut sum = Sum { terms: Terms::new(), constant: access.offset as u32 };
                addresses.add(&mut sum, inst.args[0], 1, DEPTH);
                ((access.action, access.bytes, sum.terms), sum.constant)
            });
        // Loads pass loads. A store passes only what it is known not to touch.
        open.retain(|other, members| {
            let passes = key.as_ref().is_some_and(|(key, _)| {
                key == other
                    || (key.0, other.0) == (Action::Load, Action::Load)
                    || key.2 == other.2 && key.0 == other.0
            });
            if !passes {
                join(addresses, other, members, sites);
            }
            passes
        });
        if let Some((key, constant)) = key {
            open.entry(key).or_default().push((constant, index));
        }
    }
    open.iter_mut().for_each(|(key, members)| join(addresses, key, members, sites));
}

/// `members` are the constant part of each address, and its site.
fn join(
    addresses: &Addresses,
    key: &(Action, u32, Terms),
    members: &mut Vec<(u32, usize)>,
    sites: &mut [Site],
) {
    let &(action, bytes, ref terms) = key;
    let zeros = terms.iter().map(|(&(value, _), factor)| addresses.zeros[value] + factor.trailing_zeros());
    let alignment = 1 << zeros.fold(WIDEST.ilog2(), u32::min);
    members.sort_unstable();
    let widths: &[u32] = match (bytes, action) {
        (4.., _) => &[16, 8],
        (2, Action::Store) => &[8, 4],
        _ => &[],
    };
    for &width in widths.iter().filter(|&&width| bytes < width && width <= alignment) {
        let mut left = Vec::new();
        for group in members.chunk_by(|a, b| a.0 / width == b.0 / width) {
            let covered = group.chunk_by(|a, b| a.0 == b.0).count() as u32 * bytes;
            // A load of three words takes the fourth along.
            if covered < width && (action, width, covered) != (Action::Load, 16, 12) {
                left.extend(group);
                continue;
            }
            let (constant, first) = group[0];
            if let Role::Access(Access { offset, bytes, .. }) = &mut sites[first].role {
                (*offset, *bytes) = (offset.wrapping_sub((constant % width) as i32), width);
            }
            group[1..].iter().for_each(|&(_, site)| sites[site] = Site::default());
        }
        *members = left;
    }
}

/// Values, each with the bits that are flipped in it, and their factors.
type Terms = BTreeMap<(Value, u32), u32>;

struct Sum {
    terms: Terms,
    constant: u32,
}

impl Sum {
    fn add_term(&mut self, value: Value, flipped: u32, factor: u32) {
        let known = self.terms.entry((value, flipped)).or_default();
        *known = known.wrapping_add(factor);
    }

    fn add_constant(&mut self, constant: u32, factor: u32) {
        self.constant = self.constant.wrapping_add(constant.wrapping_mul(factor));
    }
}

/// What can be known of a function's addresses before it runs.
pub struct Addresses<'a> {
    kernel: &'a Kernel,
    definitions: &'a Definitions<'a>,
    /// How many low bits of each value are always zero.
    zeros: SecondaryMap<Value, u32>,
}

impl<'a> Addresses<'a> {
    pub(super) fn new(kernel: &'a Kernel, definitions: &'a Definitions<'a>) -> Self {
        let mut this = Self { kernel, definitions, zeros: SecondaryMap::with_default(u32::BITS) };
        let function = definitions.function;
        function.blocks[function.entry()].params.iter().for_each(|&parameter| this.zeros[parameter] = 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let mut lower = |this: &mut Self, value: Value, zeros: u32| {
                changed |= zeros < this.zeros[value];
                this.zeros[value] = this.zeros[value].min(zeros);
            };
            for block in function.blocks.values() {
                for inst in &block.insts {
                    let zeros = this.zeros_of(inst);
                    inst.results.iter().for_each(|&result| lower(&mut this, result, zeros));
                }
                for edge in block.terminator.edges() {
                    for (&parameter, &arg) in function.blocks[edge.target].params.iter().zip(&edge.args) {
                        let zeros = this.zeros[arg];
                        lower(&mut this, parameter, zeros);
                    }
                }
            }
        }
        this
    }

    fn constant(&self, value: Value) -> Option<u32> {
        match self.definitions.op(value)? {
            Op::Const(bits) => Some(bits as u32),
            Op::Address(variable) => Some(self.kernel.variables[variable].offset),
            _ => None,
        }
    }

    fn zeros_of(&self, inst: &Inst) -> u32 {
        let zeros = |value: Value| self.zeros[value];
        match (inst.op, &inst.args[..]) {
            (Op::Const(_) | Op::Address(_), _) => {
                self.constant(inst.results[0]).map_or(0, u32::trailing_zeros)
            }
            (Op::Binary(Add | Sub | Or | Xor), &[a, b]) | (Op::Select, &[_, a, b]) => zeros(a).min(zeros(b)),
            (Op::Binary(And), &[a, b]) => zeros(a).max(zeros(b)),
            (Op::Binary(Mul), &[a, b]) => zeros(a) + zeros(b),
            (Op::Binary(Shl), &[a, b]) => zeros(a).saturating_add(self.constant(b).unwrap_or(0)),
            (Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend | Conversion::Truncate), &[a]) => {
                zeros(a)
            }
            _ => 0,
        }
    }

    /// Adds `factor` times `value` to a sum, in the plainest terms.
    fn add(&self, sum: &mut Sum, value: Value, factor: u32, depth: u32) {
        if let Some(constant) = self.constant(value) {
            return sum.add_constant(constant, factor);
        }
        let inst = self.definitions.insts[value].filter(|_| depth > 0);
        let last = inst.and_then(|inst| self.constant(*inst.args.last()?));
        let parts: &[(Value, u32)] = match (inst.map(|inst| (inst.op, &inst.args[..])), last) {
            (Some((Op::Binary(Add), &[a, b])), _) => &[(a, 1), (b, 1)],
            (Some((Op::Binary(Sub), &[a, b])), _) => &[(a, 1), (b, u32::MAX)],
            (Some((Op::Binary(Or), &[a, b])), Some(bits))
                if u32::BITS - bits.leading_zeros() <= self.zeros[a] =>
            {
                &[(a, 1), (b, 1)]
            }
            (Some((Op::Binary(Mul), &[a, _])), Some(by)) => &[(a, by)],
            (Some((Op::Binary(Shl), &[a, _])), Some(by @ ..32)) => &[(a, 1 << by)],
            // To flip a bit that is always zero is to add it.
            (Some((Op::Binary(Xor), &[a, _])), Some(bits)) => {
                let high = bits & u32::MAX.checked_shl(self.zeros[a]).unwrap_or(0);
                sum.add_constant(bits - high, factor);
                return sum.add_term(a, high, factor);
            }
            _ => return sum.add_term(value, 0, factor),
        };
        parts.iter().for_each(|&(part, by)| self.add(sum, part, factor.wrapping_mul(by), depth - 1));
    }
}
