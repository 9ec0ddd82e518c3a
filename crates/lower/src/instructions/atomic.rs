//! `atom` and `red`.

use warploom_ir::{AtomicOp, Ordering, Space, Type};
use warploom_ptx::Operand;

use super::formats::{Format, Round};
use super::memory::writable;
use crate::build::Term;
use crate::error::Result;
use crate::opcodes::Instruction;
use crate::translate::{Pointer, Translator};

pub fn modify(t: &mut Translator, i: &Instruction) -> Result {
    use AtomicOp::*;
    let (i, ty) = (&i.without_operand_for("L2::cache_hint"), i.ty()?);
    let [min, max] = if i.signed() { [SMin, SMax] } else { [UMin, UMax] };
    let op = i.require(&[
        ("add", if Format::of(ty).is_some() { FAdd } else { Add }),
        ("min", min),
        ("max", max),
        ("inc", Increment),
        ("dec", Decrement),
        ("and", And),
        ("or", Or),
        ("xor", Xor),
        ("exch", Exchange),
        ("cas", CompareExchange),
    ])?;
    let first = usize::from(i.name == "atom");
    i.expect_operands(first + 2 + usize::from(op == CompareExchange))?;
    let pointer = writable(t, i, &i.operands[first])?;
    let operands =
        i.operands[first + 1..].iter().map(|operand| t.read(operand, ty)).collect::<Result<Vec<_>>>()?;
    let old = match Format::of(ty) {
        Some(format) if op == FAdd && format.ty() == Type::B16 => {
            add_short_floats(t, pointer, format, operands[0])
        }
        Some(Format::Single) if op == FAdd && pointer.access.space != Space::Shared => {
            pointer.atomic(FAddFlush, &operands)
        }
        _ => pointer.atomic(op, &operands),
    };
    t.write(if first == 1 { &i.operands[0] } else { &Operand::Sink }, old)
}

/// Adds one 16-bit float, or a pair, with a loop of compare-and-swap.
fn add_short_floats<'b>(
    t: &mut Translator<'b>,
    pointer: Pointer<'b>,
    format: Format,
    addend: Term<'b>,
) -> Term<'b> {
    let mut relaxed = pointer;
    relaxed.access.ordering = Ordering::Relaxed;
    let seen = t.temporary(relaxed.load(addend.ty));
    t.repeat(|t| {
        let expected = t.get(seen);
        let pairs = expected.unpack(Type::B16).into_iter().zip(addend.unpack(Type::B16));
        let sums: Vec<_> =
            pairs.map(|(a, b)| format.round(format.widen(a).fadd(format.widen(b)), Round::Nearest)).collect();
        let found = pointer.atomic(AtomicOp::CompareExchange, &[expected, Term::pack(&sums, addend.ty)]);
        t.set(seen, found);
        found.ne(expected)
    });
    t.get(seen)
}
