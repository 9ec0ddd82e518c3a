//! `cp.async` and `mbarrier`. A copy is done at once, which PTX allows, so there is none to wait for.
//!
//! A barrier's 64 bits are opaque. Ours hold the arrivals still pending in the low half, the
//! arrivals that each phase expects in the high half, and the phase in the top bit.

use warploom_ir::{AtomicOp, Ordering, Scope, Space, Type};
use warploom_ptx::{self as ptx, Operand};

use super::memory::writable;
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Pointer, Translator};

const PHASE: u64 = 1 << 63;

pub fn copy(t: &mut Translator, i: &Instruction) -> Result {
    let i = &i.without_operand_for("L2::cache_hint");
    let (to, from) = (t.pointer(i.operand(0)?, Space::Shared)?, t.pointer(i.operand(1)?, Space::Global)?);
    let size = t.read(i.operand(2)?, ptx::Type::U32)?;
    let Some(words @ (4 | 8 | 16)) = size.constant() else { return invalid("a copy has 4, 8 or 16 bytes") };
    let words = words as usize / 4;
    let whole = |_: &mut Translator| {
        to.store(&from.load_vector(Type::B32, words));
        Ok(())
    };
    // The bytes to read; the rest are zeros.
    let wanted = match i.operands.get(3) {
        None => return whole(t),
        Some(skip) if t.register_type(skip) == Some(Type::Pred) => {
            size.unless(t.read(skip, ptx::Type::Pred)?, 0)
        }
        Some(bytes) => t.read(bytes, ptx::Type::U32)?,
    };
    t.when(size.ule(wanted), whole)?;
    t.when(wanted.ult(size), |t| {
        to.store(&vec![size.with(0); words]);
        t.when(wanted.ne(0), |t| {
            let done = t.temporary(size.with(0));
            t.repeat(|t| {
                let index = t.get(done);
                to.plus(index).store(&[from.plus(index).load(Type::B8)]);
                t.set(done, index + 1);
                (index + 1).ult(wanted)
            });
            Ok(())
        })
    })
}

fn barrier<'b>(
    t: &mut Translator<'b>,
    i: &Instruction,
    operand: &Operand,
    ordering: Ordering,
) -> Result<Pointer<'b>> {
    let mut pointer = writable(t, i, operand)?;
    (pointer.access.ordering, pointer.access.scope) = (ordering, Scope::Block);
    Ok(pointer)
}

pub fn initialise(t: &mut Translator, i: &Instruction) -> Result {
    if i.has("init") {
        let [count] = t.sources(i, ptx::Type::U32)?;
        barrier(t, i, i.operand(0)?, Ordering::Weak)?.store(&[Term::pack(&[count, count], Type::B64)]);
    }
    Ok(())
}

/// Gives the state before. The last to arrive starts the next phase; until it has, nobody else may arrive.
fn count_down<'b>(
    t: &mut Translator<'b>,
    barrier: Pointer<'b>,
    count: Term<'b>,
    drop: bool,
) -> Result<Term<'b>> {
    let change = Term::pack(&[count, if drop { count } else { count.with(0) }], Type::B64);
    let before = barrier.atomic(AtomicOp::Add, &[-change]);
    t.when(before.to(Type::B32).eq(count), |_| {
        barrier.atomic(AtomicOp::Add, &[(before - change).field(32, 31, false) | PHASE]);
        Ok(())
    })?;
    Ok(before)
}

pub fn arrive(t: &mut Translator, i: &Instruction) -> Result {
    let barrier = barrier(t, i, i.operand(1)?, Ordering::Release)?;
    let count = i.operands.get(2).map_or(Ok(t.b.word(1)), |count| t.read(count, ptx::Type::U32))?;
    let state = count_down(t, barrier, count, i.has("arrive_drop"))?;
    t.write(i.operand(0)?, state)
}

/// Without `.noinc` this raises the count and lowers it when the copies are done, which they are.
pub fn arrive_after_copies(t: &mut Translator, i: &Instruction) -> Result {
    let barrier = barrier(t, i, i.operand(0)?, Ordering::Release)?;
    if i.has("noinc") { count_down(t, barrier, t.b.word(1), false).map(drop) } else { Ok(()) }
}

pub fn test(t: &mut Translator, i: &Instruction) -> Result {
    let [done, address, waited] = i.operands()?;
    let odd = if i.has("parity") {
        t.read(waited, ptx::Type::U32)?.bit(0)
    } else {
        t.read(waited, ptx::Type::B64)?.slt(0)
    };
    let state = barrier(t, i, address, Ordering::Acquire)?.load(Type::B64);
    t.write(done, state.slt(0) ^ odd)
}

pub fn pending_count<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    t.sources(i, ptx::Type::B64).map(|[state]| state.to(Type::B32))
}
