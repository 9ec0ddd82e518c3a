//! One instruction, for all rows of a group.

use warploom_engine::Arena;
use warploom_ir::BinaryOp::{Add, And, Or};
use warploom_ir::{Access, Inst, Op, Ordering, Scope, Space, Value};

use super::Emitter;
use crate::Slowness;
use crate::abi::Field;
use crate::llvm::Ty;
use crate::passes::{is_for_output, is_merged};
use crate::simd::{Lanes, Mask, Memory, Row, Simd, Transfer};

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst, mask: &Mask) -> Vec<Lanes> {
        match inst.op {
            Op::Load(access) if inst.results.is_empty() => {
                let (memory, addresses) = (self.memory(access.space), self.get(inst.args[0]));
                let unless_whole = is_for_output(access) && self.specialisation.streaming;
                for address in &addresses {
                    let address = self.simd.immediate(Add, address, access.offset as u64);
                    self.simd.prefetch(memory, &address, unless_whole);
                }
                Vec::new()
            }
            Op::Service(_) => self.request(inst, mask),
            Op::Directed(op, _) if !Simd::can_direct(op, self.values.ty(inst.results[0])) => {
                self.request(inst, mask)
            }
            Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) => self.access(inst, access, mask),
            Op::Shuffle => {
                let [value, source] = [1, 2].map(|index| self.get(inst.args[index]));
                vec![self.simd.shuffle(&value, &source, mask)]
            }
            Op::Ballot => {
                let [members, vote] = [0, 1].map(|index| self.get(inst.args[index]));
                let vote =
                    vote.iter().zip(&mask.0).map(|(vote, on)| self.simd.binary(And, vote, on)).collect();
                let ballot = self.simd.ballot(&vote);
                vec![members.iter().map(|members| self.simd.binary(And, &ballot, members)).collect()]
            }
            Op::ActiveMask => {
                let active = self.simd.ballot(&mask.0);
                vec![self.simd.repeated(active)]
            }
            // The threads of a block run on one processor, and those of a warp in lockstep.
            Op::WarpSync | Op::Fence(Scope::Block) => Vec::new(),
            Op::Fence(_) => {
                self.simd.f.full_fence();
                Vec::new()
            }
            op => vec![self.pure(op, &inst.args, inst.results[0])],
        }
    }

    pub(super) fn pure(&mut self, op: Op, args: &[Value], result: Value) -> Lanes {
        let (args, ty) = (self.get_all(args.iter().copied()), self.values.ty(result));
        let mut lanes = Lanes::new();
        for row in 0..args[0].len() {
            let repeats = row > 0 && args.iter().all(|arg| arg[row] == arg[row - 1]);
            lanes.push(if repeats {
                lanes[row - 1].clone()
            } else {
                self.simd.apply(op, &across(&args, row), ty)
            });
        }
        lanes
    }

    fn memory(&mut self, space: Space) -> Memory {
        let origin = match space {
            Space::Shared => self.arguments.shared,
            Space::Local => self.arguments.local,
            Space::Param => self.field(Field::Parameters, Ty::POINTER),
            Space::Global | Space::Constant | Space::Generic => self.arguments.memory,
        };
        Memory {
            origin,
            huge: self.specialisation.huge_allocations,
            private: matches!(space, Space::Shared | Space::Local),
            roomy: false,
        }
    }

    fn access(&mut self, inst: &Inst, access: Access, mask: &Mask) -> Vec<Lanes> {
        let (mut memory, operands) =
            (self.memory(access.space), self.get_all(inst.args[1..].iter().copied()));
        let addresses = self.get(inst.args[0]);
        let addresses: Lanes =
            addresses.iter().map(|row| self.simd.immediate(Add, row, access.offset as u64)).collect();
        let elements = if inst.results.is_empty() { &inst.args[1..] } else { &inst.results[..] };
        let (ty, count) = (
            self.values.ty(elements[0]),
            if matches!(inst.op, Op::Atomic(..)) { 1 } else { elements.len() as u32 },
        );
        // Some lane is on, so its address is good. The widest vector may pass the last lane.
        memory.roomy = access.space == Space::Shared
            && (mask.is_full() || self.simd.lie_within(&addresses, Arena::SHARED_MARGIN as u64 - 256));
        let ordering = if memory.private { Ordering::Weak } else { access.ordering };
        let hopeful = !self.plan.is_from_memory(inst.args[0]);
        let one_address = self.simd.scalar(&addresses).is_some();

        self.simd.f.fence(ordering);
        let mut rows: Vec<Vec<Row>> = Vec::new();
        for (row, (address, on)) in addresses.iter().zip(&mask.0).enumerate() {
            let transfer = Transfer { memory, address, on, ty, count, hopeful, hot: self.loops > 0 };
            let alike =
                |&other: &usize| addresses[other] == *address && (one_address || mask.0[other] == *on);
            if let (Op::Load(_), Some(other)) = (inst.op, (0..row).find(alike)) {
                rows.push(rows[other].clone());
                continue;
            }
            self.check_alignment(Transfer { count: if is_merged(access) { 1 } else { count }, ..transfer });
            if matches!(inst.op, Op::Load(_) | Op::Store(_)) && self.simd.is_scattered(transfer) {
                self.note(
                    if inst.results.is_empty() { Slowness::Scatter } else { Slowness::Gather },
                    inst.location,
                );
            }
            rows.push(match inst.op {
                _ if count > 1 && ordering != Ordering::Weak => {
                    self.simd.move_whole(transfer, &across(&operands, row))
                }
                Op::Load(_) => self.simd.load(transfer, one_address || on.known() == Some(1)),
                Op::Atomic(op, _) => {
                    self.note(Slowness::Atomic, inst.location);
                    self.simd.atomic(op, transfer, &across(&operands, row), &vec![ty; inst.results.len()])
                }
                _ => {
                    let stream = self.streamed.contains(&inst.args[0]);
                    self.simd.store(transfer, &across(&operands, row), stream);
                    Vec::new()
                }
            });
        }
        self.simd.f.fence(ordering);
        by_result(&rows, inst.results.len())
    }

    /// The processor forgives what a GPU does not, so the fault is only noted, for the end of the call.
    fn check_alignment(&mut self, transfer: Transfer) {
        let wrong = self.simd.misaligned(transfer.address, transfer.ty.bytes() * transfer.count, transfer.on);
        let f = &mut self.simd.f;
        if f.known(wrong) != Some(0) {
            let before = f.load(Ty::int(1), self.arguments.misaligned);
            let after = f.binary(Or, before, wrong);
            f.store(after, self.arguments.misaligned);
        }
    }
}

/// One row of each value.
pub(super) fn across(values: &[Lanes], row: usize) -> Vec<&Row> {
    values.iter().map(|lanes| &lanes[row]).collect()
}

/// Regroups each row's results as each result's rows.
pub(super) fn by_result(rows: &[Vec<Row>], results: usize) -> Vec<Lanes> {
    (0..results).map(|result| rows.iter().map(|row| row[result].clone()).collect()).collect()
}
