//! Jumps, ends, barriers and fences.

use warploom_ir::{Barrier, BarrierKind, BasicBlock, Op, Service, Terminator, Type};
use warploom_ptx::{self as ptx, Operand};

use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Binding, Translator};

/// For hints, which change no result.
pub fn ignore(_: &mut Translator, _: &Instruction) -> Result {
    Ok(())
}

pub(super) fn trap(t: &mut Translator) {
    t.b.effect(Op::Service(Service::Trap), &[], &[]);
    t.terminate(Terminator::Exit);
}

pub fn leave(t: &mut Translator, i: &Instruction) -> Result {
    i.expect_operands(0)?;
    match i.name {
        "ret" => t.leave_function()?,
        "exit" => t.terminate(Terminator::Exit),
        _ => trap(t),
    }
    Ok(())
}

pub fn branch_by_index(t: &mut Translator, i: &Instruction) -> Result {
    let [index, Operand::Identifier(list)] = i.operands()? else {
        return invalid("expected a list of targets");
    };
    let Some(Binding::BranchTargets(labels @ [_, ..])) = t.lookup(list.name) else {
        return t.misnamed(list.name, "a list of targets");
    };
    let mut runs =
        (0..).zip(labels).map(|(first, &label)| Ok((first, t.label(label)?))).collect::<Result<Vec<_>>>()?;
    runs.dedup_by_key(|&mut (_, target)| target);
    let index = t.read(index, ptx::Type::U32)?;
    bisect(t, index, &runs);
    Ok(())
}

/// Branches by binary search among runs of indices, each given by its first index and its target.
fn bisect<'b>(t: &mut Translator<'b>, index: Term<'b>, runs: &[(u32, BasicBlock)]) {
    if let [(_, target)] = *runs {
        return t.branch(None, target);
    }
    let ((low, high), upper) = (runs.split_at(runs.len() / 2), t.b.new_block());
    t.branch(Some(index.with(high[0].0).ule(index)), upper);
    bisect(t, index, low);
    t.b.enter(upper);
    bisect(t, index, high);
}

pub fn sleep(t: &mut Translator, i: &Instruction) -> Result {
    let [nanoseconds] = i.operands()?;
    let nanoseconds = t.read(nanoseconds, ptx::Type::U32)?;
    t.b.effect(Op::Service(Service::Sleep), &[nanoseconds], &[]);
    Ok(())
}

pub fn barrier(t: &mut Translator, i: &Instruction) -> Result {
    let (kind, result) = i.require(&[
        ("sync", (BarrierKind::Sync, None)),
        ("arrive", (BarrierKind::Arrive, None)),
        ("popc", (BarrierKind::Count, Some(Type::B32))),
        ("and", (BarrierKind::All, Some(Type::Pred))),
        ("or", (BarrierKind::Any, Some(Type::Pred))),
    ])?;
    let (d, numbers, predicate) = match (result, i.operands) {
        (None, numbers) => (None, numbers, None),
        (Some(_), [d, numbers @ .., predicate]) => (Some(d), numbers, Some(predicate)),
        _ => (None, &[][..], None),
    };
    if !(1..=2).contains(&numbers.len()) {
        return invalid("expected a barrier's number, and perhaps a count of threads");
    }
    let mut args = numbers.iter().map(|number| t.read(number, ptx::Type::U32)).collect::<Result<Vec<_>>>()?;
    args.extend(predicate.map(|predicate| t.read(predicate, ptx::Type::Pred)).transpose()?);
    let results =
        t.b.effect(Op::Barrier(Barrier { kind, counted: numbers.len() == 2 }), &args, result.as_slice());
    d.map_or(Ok(()), |d| t.write(d, results[0]))
}

pub fn fence(t: &mut Translator, i: &Instruction) -> Result {
    t.b.effect(Op::Fence(super::memory::scope(i)), &[], &[]);
    i.expect_operands(0)
}
