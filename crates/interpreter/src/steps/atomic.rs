//! Atomics, in rising order of lanes. Neighbours with the same address share one exchange.

use warploom_ir::{AtomicOp, Op, Type, eval};

use super::Outcome;
use super::access::{Address, Element, each_address};
use crate::boundary::Handler;
use crate::machine::Machine;
use crate::program::Step;
use crate::registers::{LANES, Lane, Mask, Operand, each_bit};

pub fn handler(address: Operand, ty: Type) -> Handler {
    fn of<A: Address>(ty: Type) -> Handler {
        Handler::plain(match ty {
            Type::Pred | Type::B8 => run::<A, u8>,
            Type::B16 => run::<A, u16>,
            Type::B32 => run::<A, u32>,
            Type::B64 => run::<A, u64>,
        })
    }
    if address.is_wide() { of::<u64>(ty) } else { of::<u32>(ty) }
}

fn run<A: Address, E: Element>(machine: &mut Machine, step: &Step) -> Outcome {
    let Some(Op::Atomic(op, _)) = step.source.op else { unreachable!("only an atomic gets this step") };
    let Machine { registers, memory, wrote, .. } = machine;
    let addresses = registers.row::<A>(step.args[0]);
    let firsts = registers.row::<E::Lane>(step.args[1]);
    let seconds = registers.row::<E::Lane>(step.args[step.source.args.len() - 1]);
    let mut olds = [E::Lane::default(); LANES];
    let mut pending = registers.active();
    if A::SHARED && op == AtomicOp::Add {
        // Histograms: nobody else can come between the read and the write.
        each_address(memory, addresses, (pending, step.offset, size_of::<E>()), |window, lane, address| {
            let old = window.read::<E>(address)?.into();
            olds[lane] = E::Lane::from_bits(old);
            *wrote |= firsts[lane].into() != 0;
            window.write(
                address,
                E::truncate(eval::atomic(AtomicOp::Add, E::TYPE, old, firsts[lane].into(), 0)),
            )
        })?;
        registers.write(step.result, olds);
        return Ok(());
    }
    each_address(memory, addresses, (pending, step.offset, size_of::<E>()), |window, first, address| {
        if pending >> first & 1 == 0 {
            return Some(());
        }
        loop {
            let old = window.read::<E>(address)?;
            let (mut new, mut served): (u64, Mask) = (old.into(), 0);
            for lane in each_bit(pending).take_while(|&lane| addresses[lane] == addresses[first]) {
                olds[lane] = E::Lane::from_bits(new);
                new = eval::atomic(op, E::TYPE, new, firsts[lane].into(), seconds[lane].into());
                served |= 1 << lane;
            }
            // Writing back the same bits would only take the cache line from whoever holds the lock.
            let changed = new != old.into();
            if !changed || window.replace(address, old, E::truncate(new))? {
                *wrote |= changed;
                pending &= !served;
                return Some(());
            }
        }
    })?;
    std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
    registers.write(step.result, olds);
    Ok(())
}
