//! The steps: what each instruction does to the active lanes. This file picks them, and holds those
//! that are neither arithmetic nor accesses.

mod access;
mod arithmetic;
mod atomic;

use std::sync::atomic::{Ordering as Memory, fence};

use warploom_engine::{Caller, FaultKind};
use warploom_ir::{Kernel, Op, Scope, Service, Special};

pub use self::arithmetic::{copy, test};
use crate::boundary::Handler;
use crate::machine::Machine;
use crate::observer::Event;
use crate::program::{Source, Step};
use crate::registers::{Operand, each_bit, first_bit, row_of};

type Outcome = Result<(), FaultKind>;

/// No service takes more arguments, or gives more results.
const MOST_OPERANDS: usize = 16;

/// Adds the steps for an operation that never waits. They may use the wide register `spare`.
pub fn select(kernel: &Kernel, op: Op, source: Source, spare: Operand, steps: &mut Vec<Step>) {
    let (handler, offset) = match op {
        Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) => {
            return access::select(op, access, source, spare, steps);
        }
        Op::Fence(Scope::Block) => return, // A block's threads all run on one worker.
        Op::Fence(_) => (Handler::plain(full_fence), 0),
        Op::Special(Special::ThreadIdx(axis)) => (Handler::plain(thread_index), axis as i32),
        Op::Special(Special::LaneId) => (Handler::plain(lane_id), 0),
        Op::Special(Special::LocalWindow) => (Handler::plain(local_window), 0),
        Op::Address(local) => (Handler::plain(local_address), kernel.variables[local].offset as i32),
        Op::ActiveMask => (Handler::plain(active_mask), 0),
        Op::Service(_) => (Handler::plain(serve), 0),
        _ => (arithmetic::handler(op, &source), 0),
    };
    steps.push(Step { offset, ..Step::new(handler, source) });
}

/// Shows an instruction to the observer.
pub fn watch(source: Source, is_routine: bool) -> Step {
    let run = |machine: &mut Machine, step: &Step| {
        let Machine { warp, local_bytes_per_thread, .. } = *machine;
        let Machine { kernel, registers, observer: Some(observer), skips_routine, .. } = machine else {
            return Ok(());
        };
        let event =
            Event { kernel, source: &step.source, registers, warp: warp as u32, local_bytes_per_thread };
        observer.step(&event)?;
        *skips_routine = !observer.wants_routine();
        Ok(())
    };
    Step { is_optional: is_routine, ..Step::new(Handler::plain(run), source) }
}

/// Mixes where an instruction has just read, and what it saw there, into `Machine::seen`.
pub fn digest(source: Source) -> Step {
    let run = |machine: &mut Machine, step: &Step| {
        let Source { args, results, .. } = &*step.source;
        // A sleep has no results, and its growing argument is no news.
        let operands = args.iter().take(results.len().min(1)).chain(results);
        let mut sum = 0u64;
        for &operand in operands {
            for lane in each_bit(machine.registers.active()) {
                sum = sum.wrapping_mul(31).wrapping_add(machine.registers.get(operand, lane));
            }
        }
        machine.seen = (machine.seen ^ sum).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32) | 1;
        Ok(())
    };
    Step::new(Handler::plain(run), source)
}

fn full_fence(_: &mut Machine, _: &Step) -> Outcome {
    fence(Memory::SeqCst);
    Ok(())
}

fn thread_index(machine: &mut Machine, step: &Step) -> Outcome {
    machine.registers.write(step.result, machine.threads.warps[machine.warp][step.offset as usize]);
    Ok(())
}

fn lane_id(machine: &mut Machine, step: &Step) -> Outcome {
    machine.registers.write::<u32>(step.result, row_of(|lane| lane as u64));
    Ok(())
}

fn local_window(machine: &mut Machine, step: &Step) -> Outcome {
    let windows = row_of(|lane| machine.local_window(lane));
    machine.registers.write::<u64>(step.result, windows);
    Ok(())
}

fn local_address(machine: &mut Machine, step: &Step) -> Outcome {
    machine.registers.fill(step.source.results[0], machine.frame.wrapping_add_signed(step.offset).into());
    Ok(())
}

fn active_mask(machine: &mut Machine, step: &Step) -> Outcome {
    machine.registers.fill(step.source.results[0], machine.registers.active().into());
    Ok(())
}

fn serve(machine: &mut Machine, step: &Step) -> Outcome {
    let Source { op: Some(Op::Service(service)), args, results, .. } = &*step.source else {
        unreachable!("only a service gets this step")
    };
    // A warp sleeps as one, and its lanes all read the same time.
    let once = matches!(service, Service::Sleep | Service::Clock | Service::Timer);
    let active = machine.registers.active();
    let (mut given, mut answers) = ([0; MOST_OPERANDS], [0; MOST_OPERANDS]);
    for lane in each_bit(active) {
        if !once || lane == first_bit(active) {
            given.iter_mut().zip(args).for_each(|(bits, &arg)| *bits = machine.registers.get(arg, lane));
            let thread = machine.threads.warps[machine.warp].each_ref().map(|axis| axis[lane]);
            let caller = Caller { block: machine.block, thread, arena: machine.windows.arena() };
            let host = machine.windows.launch().host;
            host.serve(*service, &caller, &given[..args.len()], &mut answers[..results.len()])?;
            if let Some(observer) = &mut machine.observer {
                observer.served(*service, &given[..args.len()], &answers[..results.len()]);
            }
        }
        results.iter().zip(answers).for_each(|(&result, bits)| machine.registers.set(result, lane, bits));
    }
    Ok(())
}
