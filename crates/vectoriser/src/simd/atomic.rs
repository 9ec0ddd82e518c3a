//! Atomics for a row. Lanes take their turns in rising order.
//!
//! One worker runs a whole block, so an atomic in shared memory is a plain update. Lanes that meet
//! at one global address take their turns in a register, and memory sees one exchange.

use warploom_ir::{AtomicOp, BinaryOp, Comparison, Type, UnaryOp};

use super::address::stride;
use super::{Row, Simd, Transfer, do_while, for_each_lane, fork};
use crate::llvm::{Function, Reg, Ty};

impl Simd {
    /// Gives what each lane found in memory, if `results` has its type.
    pub fn atomic(
        &mut self,
        op: AtomicOp,
        transfer: Transfer,
        operands: &[&Row],
        results: &[Type],
    ) -> Vec<Row> {
        let Transfer { memory, address, on, ty, .. } = transfer;
        let apart = |distances: &[i64]| stride(distances).is_some_and(|stride| stride != 0);
        if memory.private
            && self.regular(memory, address, on).is_some_and(|regular| apart(&regular.distances))
        {
            return vec![self.update_together(op, transfer, operands)];
        }
        let scattered = self.scattered(memory, address);
        if address.is_uniform() {
            return self.update_in_register(op, transfer, scattered.pointer, operands, results);
        }
        let inputs = [&[&scattered.index], operands].concat();
        for_each_lane(self, on, &inputs, results, |simd, scalars| {
            let (pointer, operands) =
                (simd.f.index(scattered.pointer, scalars[0], scattered.scale), &scalars[1..]);
            let direct = match (memory.private, operands) {
                (true, _) => None,
                (false, &[expected, new]) => Some(simd.f.compare_exchange(pointer, expected, new)),
                (false, _) => simd.f.atomic(op, pointer, operands[0]),
            };
            vec![direct.unwrap_or_else(|| {
                simd.replace(memory.private, pointer, ty, |simd, old| update(&mut simd.f, op, old, operands))
            })]
        })
    }

    /// For lanes that cannot meet, in memory that no one else can reach.
    fn update_together(&mut self, op: AtomicOp, transfer: Transfer, operands: &[&Row]) -> Row {
        let old = self.load(transfer, false).remove(0);
        let operands: Vec<_> = operands.iter().map(|operand| self.vector(operand)).collect();
        let chunks = self.vector(&old);
        let chunk = |(chunk, old): (usize, Reg)| {
            update(&mut self.f, op, old, &operands.iter().map(|operand| operand[chunk]).collect::<Vec<_>>())
        };
        let chunks = chunks.into_iter().enumerate().map(chunk).collect();
        let new = self.row_of(transfer.ty, chunks);
        self.store(transfer, &[&new], false);
        old
    }

    fn update_in_register(
        &mut self,
        op: AtomicOp,
        transfer: Transfer,
        pointer: Reg,
        operands: &[&Row],
        results: &[Type],
    ) -> Vec<Row> {
        let (ty, some) = (transfer.ty, self.any(std::slice::from_ref(transfer.on)));
        let merged = fork(self, some, false, |simd, some| {
            let mut found = vec![Row::undefined(ty); results.len()];
            if some {
                let running = simd.f.stack(8);
                simd.replace(transfer.memory.private, pointer, ty, |simd, old| {
                    simd.f.store(old, running);
                    found = for_each_lane(simd, transfer.on, operands, results, |simd, operands| {
                        let old = simd.f.load(Ty::of(ty), running);
                        let new = update(&mut simd.f, op, old, operands);
                        simd.f.store(new, running);
                        vec![old]
                    });
                    simd.f.load(Ty::of(ty), running)
                });
            }
            found.into_iter().map(|row| vec![row]).collect()
        });
        merged.concat()
    }

    /// Replaces what is at `pointer` by what `change` makes of it, in one step, and gives the old value.
    fn replace(
        &mut self,
        private: bool,
        pointer: Reg,
        ty: Type,
        change: impl FnOnce(&mut Self, Reg) -> Reg,
    ) -> Reg {
        if private {
            let old = self.f.load(Ty::of(ty), pointer);
            let new = change(self, old);
            self.f.store(new, pointer);
            return old;
        }
        let mut last = self.f.load_atomic(Ty::of(ty), pointer);
        do_while(self, last, |simd, old| {
            let new = change(simd, old);
            let unchanged = simd.f.compare(Comparison::Eq, new, old);
            let seen = fork(simd, unchanged, false, |simd, unchanged| {
                let seen = if unchanged { old } else { simd.f.compare_exchange(pointer, old, new) };
                vec![vec![simd.uniform(ty, seen)]]
            });
            last = simd.first(&seen[0][0]);
            (last, simd.f.compare(Comparison::Ne, last, old))
        });
        last
    }
}

/// What an atomic leaves in memory that held `old`.
fn update(f: &mut Function, op: AtomicOp, old: Reg, operands: &[Reg]) -> Reg {
    let operand = operands[0];
    let arithmetic = match op {
        AtomicOp::Exchange => return operand,
        AtomicOp::CompareExchange => {
            let expected = f.compare(Comparison::Eq, old, operand);
            return f.select(expected, operands[1], old);
        }
        AtomicOp::Increment => {
            let (below, more) =
                (f.compare(Comparison::ULt, old, operand), f.immediate(BinaryOp::Add, old, 1));
            let zero = f.constant(f.ty(old), 0);
            return f.select(below, more, zero);
        }
        AtomicOp::Decrement => {
            let less = f.immediate(BinaryOp::Sub, old, 1);
            let within = f.compare(Comparison::ULt, less, operand);
            return f.select(within, less, operand);
        }
        AtomicOp::Add => BinaryOp::Add,
        AtomicOp::FAdd | AtomicOp::FAddFlush => {
            return add_floats(f, op == AtomicOp::FAddFlush, old, operand);
        }
        AtomicOp::And => BinaryOp::And,
        AtomicOp::Or => BinaryOp::Or,
        AtomicOp::Xor => BinaryOp::Xor,
        AtomicOp::SMin => BinaryOp::SMin,
        AtomicOp::SMax => BinaryOp::SMax,
        AtomicOp::UMin => BinaryOp::UMin,
        AtomicOp::UMax => BinaryOp::UMax,
    };
    f.binary(arithmetic, old, operand)
}

fn add_floats(f: &mut Function, flushes: bool, a: Reg, b: Reg) -> Reg {
    let flush = |f: &mut Function, x: Reg| {
        if !flushes {
            return x;
        }
        let (exponent, zero) = (f.immediate(BinaryOp::And, x, 0x7f80_0000), f.constant(f.ty(x), 0));
        let (tiny, sign) =
            (f.compare(Comparison::Eq, exponent, zero), f.immediate(BinaryOp::And, x, 0x8000_0000));
        f.select(tiny, sign, x)
    };
    let (a, b) = (flush(f, a), flush(f, b));
    let sum = f.binary(BinaryOp::FAdd, a, b);
    let sum = flush(f, sum);
    if f.ty(sum).bits() == 32 { f.unary(UnaryOp::CanonicalNan, sum) } else { sum }
}
