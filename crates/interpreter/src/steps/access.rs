//! Loads and stores.
//!
//! A full warp whose halves each read one element, or each touch neighbouring ones, takes two wide
//! accesses: halves, because a block is often 16 threads wide. All else goes lane by lane, in rising
//! order.

use std::marker::PhantomData;
use std::sync::atomic::{Ordering as Fence, fence};

use warploom_engine::FaultKind;
use warploom_ir::{Access, Op, Ordering, Space, Type};

use super::{Outcome, atomic};
use crate::boundary::{Handler, Operation, Plain, Window};
use crate::machine::Machine;
use crate::memory::Memory;
use crate::program::{Source, Step};
use crate::registers::{HALF, LANES, Lane, Mask, Operand, Register, each_bit, first_bit, has_stride, row_of};

/// The most bytes that a lane moves in one step.
const WIDEST: usize = 16;

/// What memory holds, with the lanes that it is loaded into.
pub trait Element: Plain + Default + PartialEq + Into<u64> {
    const TYPE: Type;
    type Lane: Lane;
    fn truncate(bits: u64) -> Self;
}

macro_rules! elements {
    ($($element:ty: $ty:ident in $lane:ty;)*) => {$(
        impl Element for $element {
            const TYPE: Type = Type::$ty;
            type Lane = $lane;
            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
elements! { u8: B8 in u32; u16: B16 in u32; u32: B32 in u32; u64: B64 in u64; }

/// A kind of address: `u32` in the shared space, or `u64` in the generic one.
pub trait Address: Lane {
    const SHARED: bool = size_of::<Self>() == 4;

    #[inline(always)]
    fn window<'a>(memory: &mut Memory<'a>, address: u64) -> Window<'a> {
        if Self::SHARED { memory.shared } else { memory.around(address) }
    }

    #[inline(always)]
    fn plus(self, offset: i32) -> u64 {
        Self::from_bits(self.into().wrapping_add_signed(offset.into())).into()
    }
}
impl Address for u32 {}
impl Address for u64 {}

pub fn select(op: Op, access: Access, mut source: Source, spare: Operand, steps: &mut Vec<Step>) {
    let mut offset = access.offset;
    let mut add = |handler, offset, source| steps.push(Step { offset, ..Step::new(handler, source) });
    if matches!(access.space, Space::Local | Space::Param) {
        let widen = if access.space == Space::Local { local_to_generic } else { parameter_to_generic };
        add(
            Handler::plain(widen),
            std::mem::take(&mut offset),
            Source { results: vec![spare], ..source.clone() },
        );
        source.args[0] = spare;
    }
    let (address, is_load) = (source.args[0], matches!(op, Op::Load(_)));
    if let Op::Atomic(..) = op {
        return add(atomic::handler(address, source.results[0].ty), offset, source);
    }
    let orders = !matches!(access.ordering, Ordering::Weak | Ordering::Volatile | Ordering::Relaxed);
    if orders && !is_load {
        add(Handler::plain(order), 0, source.clone());
    }
    let elements = if is_load { &source.results[..] } else { &source.args[1..] };
    let (ty, size) = (elements[0].ty, elements[0].ty.bytes() as usize);
    let count = elements.len().min(4).min(WIDEST / size);
    if count < elements.len() {
        add(Handler::plain(test_alignment), offset, source.clone());
    }
    let handler = match address.is_wide() {
        true => handler::<u64>(is_load, ty, count),
        false => handler::<u32>(is_load, ty, count),
    };
    for (index, part) in elements.chunks(count).enumerate() {
        let (stored, loaded) = if is_load { (&[][..], part) } else { (part, &[][..]) };
        let part = Source { args: [&[address], stored].concat(), results: loaded.to_vec(), ..source };
        add(handler, offset.wrapping_add((index * count * size) as i32), part);
    }
    if orders && is_load {
        add(Handler::plain(order), 0, source);
    }
}

fn handler<A: Address>(is_load: bool, ty: Type, count: usize) -> Handler {
    macro_rules! shapes {
        ($($ty:pat => $element:ty: $($count:literal)*;)*) => {
            match (is_load, ty, count) {
                $($(
                    (true, $ty, $count) => Handler::vectorised::<Load<A, $element, $count>>(),
                    (false, $ty, $count) => Handler::vectorised::<Store<A, $element, $count>>(),
                )*)*
                _ => unreachable!("no access has {count} of {ty}"),
            }
        };
    }
    shapes! { Type::B8 => u8: 1 2 4; Type::B16 => u16: 1 2 4; Type::B32 => u32: 1 2 4; Type::B64 => u64: 1 2; }
}

fn local_to_generic(machine: &mut Machine, step: &Step) -> Outcome {
    let offsets = machine.registers.row::<u32>(step.args[0]);
    let addresses = row_of(|lane| machine.local_window(lane).wrapping_add(offsets[lane].plus(step.offset)));
    machine.registers.write::<u64>(step.result, addresses);
    Ok(())
}

fn parameter_to_generic(machine: &mut Machine, step: &Step) -> Outcome {
    let (offsets, start) = (machine.registers.row::<u32>(step.args[0]), machine.windows.parameters().start());
    let addresses = row_of(|lane| start.wrapping_add(offsets[lane].plus(step.offset)));
    machine.registers.write::<u64>(step.result, addresses);
    Ok(())
}

fn order(_: &mut Machine, _: &Step) -> Outcome {
    fence(Fence::AcqRel);
    Ok(())
}

/// For a vector that is moved in parts.
fn test_alignment(machine: &mut Machine, step: &Step) -> Outcome {
    let Source { args, results, .. } = &*step.source;
    let size: u32 = args[1..].iter().chain(results).map(|element| element.ty.bytes()).sum();
    let address = |lane| machine.registers.get(args[0], lane).plus(step.offset);
    let aligned = each_bit(machine.registers.active()).all(|lane| address(lane).is_multiple_of(size.into()));
    if aligned { Ok(()) } else { Err(FaultKind::Misaligned) }
}

/// Calls `access` for each of `lanes` in rising order, with the lane's window and address.
#[inline(always)]
pub fn each_address<A: Address>(
    memory: &mut Memory,
    addresses: &[A; LANES],
    (mut lanes, offset, size): (Mask, i32, usize),
    mut access: impl FnMut(Window, usize, u64) -> Option<()>,
) -> Outcome {
    while lanes != 0 {
        let (first, before) = (addresses[first_bit(lanes)].plus(offset), lanes);
        let window = A::window(memory, first);
        while lanes != 0 {
            let lane = first_bit(lanes);
            if access(window, lane, addresses[lane].plus(offset)).is_none() {
                break;
            }
            lanes &= lanes - 1;
        }
        if lanes == before {
            return Err(memory.fault(window, first, size, A::SHARED));
        }
    }
    Ok(())
}

/// The registers of a vector's elements, where `first` is quicker to reach than `all`.
#[inline(always)]
fn register(first: Register, all: &[Operand], index: usize) -> Register {
    if index == 0 { first } else { all[index].register }
}

struct Load<A, E, const N: usize>(PhantomData<(A, E)>);

impl<A: Address, E: Element, const N: usize> Load<A, E, N> {
    #[inline(always)]
    fn by_halves(machine: &mut Machine, step: &Step) -> Option<()> {
        let addresses = machine.registers.row::<A>(step.args[0]);
        let (low, high) = (addresses[0].plus(step.offset), addresses[HALF].plus(step.offset));
        if N == 1 && has_stride(addresses, size_of::<E>() as u64) {
            let window = A::window(&mut machine.memory, low);
            let halves: [[E; HALF]; 2] = [window.read_run(low)?, window.read_run(high)?];
            machine
                .registers
                .write::<E::Lane>(step.result, row_of(|lane| halves.as_flattened()[lane].into()));
        } else if has_stride(addresses, 0) {
            let window = A::window(&mut machine.memory, low);
            let halves: [[E; N]; 2] = [window.read(low)?, window.read(high)?];
            for index in 0..N {
                let values = halves.map(|half| [E::Lane::from_bits(half[index].into()); HALF]);
                let values = row_of::<E::Lane>(|lane| values.as_flattened()[lane].into());
                machine.registers.write(register(step.result, &step.source.results, index), values);
            }
        } else {
            return None;
        }
        Some(())
    }
}

impl<A: Address, E: Element, const N: usize> Operation for Load<A, E, N> {
    #[inline(always)]
    fn run(machine: &mut Machine, step: &Step) -> Outcome {
        let active = machine.registers.active();
        if active == Mask::MAX && Self::by_halves(machine, step).is_some() {
            return Ok(());
        }
        let mut rows = [[E::Lane::default(); LANES]; N];
        let (addresses, what) =
            (machine.registers.row::<A>(step.args[0]), (active, step.offset, size_of::<[E; N]>()));
        each_address(&mut machine.memory, addresses, what, |window, lane, address| {
            let vector: [E; N] = window.read(address)?;
            (0..N).for_each(|index| rows[index][lane] = E::Lane::from_bits(vector[index].into()));
            Some(())
        })?;
        for (index, row) in rows.iter().enumerate() {
            machine.registers.write(register(step.result, &step.source.results, index), *row);
        }
        Ok(())
    }
}

struct Store<A, E, const N: usize>(PhantomData<(A, E)>);

impl<A: Address, E: Element, const N: usize> Operation for Store<A, E, N> {
    #[inline(always)]
    fn run(machine: &mut Machine, step: &Step) -> Outcome {
        let Machine { registers, memory, wrote, .. } = machine;
        *wrote = true;
        let addresses = registers.row::<A>(step.args[0]);
        let mut rows = [registers.row::<E::Lane>(step.args[1]); N];
        (1..N).for_each(|index| rows[index] = registers.row(step.source.args[1 + index].register));
        if N == 1 && registers.active() == Mask::MAX && has_stride(addresses, size_of::<E>() as u64) {
            let window = A::window(memory, addresses[0].plus(step.offset));
            let store_half = |first: usize| {
                let mut run = [E::default(); HALF];
                (0..HALF).for_each(|lane| run[lane] = E::truncate(rows[0][first + lane].into()));
                window.write_run(addresses[first].plus(step.offset), run)
            };
            if store_half(0).is_some() && store_half(HALF).is_some() {
                return Ok(());
            }
        }
        let what = (registers.active(), step.offset, size_of::<[E; N]>());
        each_address(memory, addresses, what, |window, lane, address| {
            window.write(address, rows.map(|row| E::truncate(row[lane].into())))
        })
    }
}
