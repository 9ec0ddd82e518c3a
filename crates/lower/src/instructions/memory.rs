//! Moves, loads, stores and addresses.

use warploom_ir::{Op, Ordering, Scope, Service, Space, Special, Type};
use warploom_ptx::{self as ptx, Address, Operand};

use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::{Binding, Pointer, Translator, width};

const ORDERINGS: &[(&str, Ordering)] = &[
    ("volatile", Ordering::Volatile),
    ("relaxed", Ordering::Relaxed),
    ("acquire", Ordering::Acquire),
    ("release", Ordering::Release),
    ("acq_rel", Ordering::AcquireRelease),
    // Code that polls with this one wants a fresh value each time.
    ("cv", Ordering::Volatile),
];

/// The most shared memory that a block can have, and local memory that a thread can, on any GPU.
const SHARED_EXTENT: u32 = 228 << 10;
const LOCAL_EXTENT: u32 = 512 << 10;
/// The bytes that `alloca` can hand out in one call of a function.
const STACK_SIZE: u32 = 1024;

fn space(t: &Translator, i: &Instruction) -> Space {
    match i.modifiers.iter().find_map(|modifier| ptx::Space::from_spelling(modifier)) {
        Some(ptx::Space::Global) => Space::Global,
        Some(ptx::Space::Const) => Space::Constant,
        Some(ptx::Space::Shared) => Space::Shared,
        Some(ptx::Space::Param) if t.source.kernel || i.has("param::entry") => Space::Param,
        Some(ptx::Space::Param | ptx::Space::Local) => Space::Local,
        _ => Space::Generic,
    }
}

pub(super) fn scope(i: &Instruction) -> Scope {
    i.choose(&[("cta", Scope::Block), ("sys", Scope::System)]).unwrap_or(Scope::Device)
}

/// The place that an operand names, reached as the instruction's modifiers say.
pub(super) fn pointer<'b>(t: &mut Translator<'b>, i: &Instruction, operand: &Operand) -> Result<Pointer<'b>> {
    let mut pointer = t.pointer(operand, space(t, i))?;
    let usual = if matches!(i.name, "atom" | "red") { Ordering::Relaxed } else { Ordering::Weak };
    (pointer.access.ordering, pointer.access.scope) = (i.choose(ORDERINGS).unwrap_or(usual), scope(i));
    Ok(pointer)
}

/// Like [`pointer`], for an instruction that writes.
pub(super) fn writable<'b>(
    t: &mut Translator<'b>,
    i: &Instruction,
    operand: &Operand,
) -> Result<Pointer<'b>> {
    let pointer = pointer(t, i, operand)?;
    if matches!(pointer.access.space, Space::Param | Space::Constant) {
        invalid("this memory is read-only")
    } else {
        Ok(pointer)
    }
}

/// How many values of [`width`] the instruction moves.
pub(super) fn element_count(i: &Instruction) -> usize {
    i.choose(&[("v2", 2), ("v4", 4), ("b128", 2)]).unwrap_or(1)
}

/// `mov`, which also packs and unpacks.
pub fn copy(t: &mut Translator, i: &Instruction) -> Result {
    let ([d, a], ty, count) = (i.operands()?, i.ty()?, element_count(i));
    let part = |parts: usize| {
        let fits = |part: &ptx::Type| part.bits() as usize * parts == ty.bits() as usize;
        let found = [ptx::Type::B8, ptx::Type::B16, ptx::Type::B32, ptx::Type::B64].into_iter().find(fits);
        found.map_or_else(|| invalid(format!("a {ty} does not have {parts} parts")), Ok)
    };
    let packs = |parts: &[Operand]| parts.len() != count && !i.has("v2") && !i.has("v4");
    let values = match a {
        Operand::Vector(parts) if packs(parts) => {
            let parts = t.read_vector(a, part(parts.len())?, parts.len())?;
            parts.chunks(parts.len() / count).map(|parts| Term::pack(parts, width(ty))).collect()
        }
        _ => t.read_vector(a, ty, count)?,
    };
    match d {
        Operand::Vector(parts) if packs(parts) => {
            let part = width(part(parts.len())?);
            t.write_vector(d, &values.iter().flat_map(|value| value.unpack(part)).collect::<Vec<_>>(), false)
        }
        _ => t.write_vector(d, &values, false),
    }
}

pub fn load(t: &mut Translator, i: &Instruction) -> Result {
    let ([d, address], ty) = (i.without_operand_for("L2::cache_hint").operands()?, width(i.ty()?));
    let values = match t.parameter_in_registers(address) {
        Some((parameter, start)) => {
            let offsets =
                (0..element_count(i) as u64).map(|index| start.saturating_add(index * u64::from(ty.bytes())));
            offsets.map(|offset| t.read_parameter(parameter, offset, ty)).collect::<Result<_>>()?
        }
        None => pointer(t, i, address)?.load_vector(ty, element_count(i)),
    };
    t.write_vector(d, &values, i.signed())
}

pub fn store(t: &mut Translator, i: &Instruction) -> Result {
    let [address, a] = i.without_operand_for("L2::cache_hint").operands()?;
    let values = t.read_vector(a, i.ty()?, element_count(i))?;
    match t.parameter_in_registers(address) {
        Some((parameter, start)) => (0..).zip(values).try_for_each(|(index, value)| {
            t.write_parameter(parameter, start.saturating_add(index * u64::from(value.ty.bytes())), value)
        }),
        None => writable(t, i, address).map(|pointer| pointer.store(&values)),
    }
}

fn window(space: Space) -> Option<Special> {
    match space {
        Space::Shared => Some(Special::SharedWindow),
        Space::Local => Some(Special::LocalWindow),
        Space::Param => Some(Special::ParamWindow),
        Space::Generic | Space::Global | Space::Constant => None,
    }
}

pub fn convert_address<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a] = t.sources(i, ptx::Type::U64)?;
    let Some(window) = window(space(t, i)).map(|window| t.b.special(window)) else { return Ok(a) };
    Ok(if i.has("to") { a - window } else { a + window })
}

/// Constant memory is not told apart from global memory.
pub fn is_in_space<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let a = match i.operands()? {
        [_, &Operand::Identifier(it)] if matches!(t.lookup(it.name), Some(Binding::Variable(v, _)) if v.space != ptx::Space::Register) =>
        {
            let pointer =
                t.locate(Address { base: Some(it.name), offset: 0, in_elements: false }, Space::Generic)?;
            return Ok(t.b.truth(pointer.access.space == space(t, i)));
        }
        [_, a] => t.read(a, ptx::Type::U64)?,
    };
    let shared = (a - t.b.special(Special::SharedWindow)).ult(SHARED_EXTENT);
    let local = (a - t.b.special(Special::LocalWindow)).ult(LOCAL_EXTENT) & !shared;
    Ok(match space(t, i) {
        Space::Shared => shared,
        Space::Local => local,
        Space::Global => !(shared | local),
        _ => t.b.truth(false),
    })
}

/// A policy only tunes a cache, and what takes one ignores it.
pub fn cache_policy<'b>(t: &mut Translator<'b>, _: &Instruction) -> Result<Term<'b>> {
    Ok(t.b.constant(Type::B64, 0))
}

/// `alloca` and its companions, on a fixed piece of the frame. Running out of it is a trap.
pub fn stack(t: &mut Translator, i: &Instruction) -> Result {
    let (variable, used) = t.stack(STACK_SIZE)?;
    if i.name == "stacksave" {
        let ([d], bytes) = (i.operands()?, t.get(used));
        return t.write(d, bytes);
    }
    if i.name == "stackrestore" {
        let [a] = i.operands()?;
        return t.read(a, ptx::Type::U64).map(|bytes| t.set(used, bytes));
    }
    let size = t.read(i.operand(1)?, ptx::Type::U64)?;
    let align = i.operands.get(2).map_or(Ok(size.with(8)), |align| t.read(align, ptx::Type::U64))?;
    let base = t.b.pure(Op::Address(variable), &[], Type::B32).to(Type::B64);
    let start = (base + t.get(used) + align - 1) & -align;
    let end = start - base + size.umin(u32::MAX);
    t.when(!end.ule(STACK_SIZE), |t| {
        t.b.effect(Op::Service(Service::Trap), &[], &[]);
        Ok(())
    })?;
    t.set(used, end);
    t.write(i.operand(0)?, start)
}
