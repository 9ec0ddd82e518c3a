//! Runs blocks: their warps take turns in rising order, each until it can go no further.

use std::cell::Cell;
use std::ops::Range;

use warploom_engine::{Fault, FaultKind, unflatten};
use warploom_ir::Kernel;

use crate::barrier::Barriers;
use crate::boundary::Windows;
use crate::machine::{Machine, ThreadIndices};
use crate::memory::Memory;
use crate::observer::Observer;
use crate::program::Program;
use crate::registers::{LANES, Mask, Registers, each_bit};
use crate::warp::{Outcome, Warp};

/// After this many rounds of polling the block pauses even if it keeps writing, as a loop that
/// counts its tries does.
const BUSY_ROUNDS: u32 = 64;

/// What a worker keeps from one launch to the next, so as not to allocate.
#[derive(Default)]
struct Storage {
    registers: Registers,
    threads: ThreadIndices,
    warps: Vec<Warp>,
}

thread_local! {
    /// Empty while in use, so that a device may run other blocks on this thread during a pause.
    static STORAGE: Cell<Storage> = Cell::default();
}

/// Runs the blocks in order, and returns the number of warp instructions.
pub fn run(
    kernel: &Kernel,
    program: &Program,
    windows: Windows,
    blocks: Range<u64>,
    observer: Option<&mut dyn Observer>,
) -> Result<u64, Fault> {
    let launch = windows.launch();
    let mut storage = STORAGE.try_with(Cell::take).unwrap_or_default();
    storage.threads.prepare(launch.block);
    let warp_count = storage.threads.warps.len();
    storage.warps.resize_with(warp_count.max(storage.warps.len()), Warp::default);
    storage.registers.prepare(program.rows, if program.interleaves { warp_count } else { 1 });
    let mut machine = Machine {
        registers: storage.registers,
        memory: Memory::new(windows),
        windows,
        kernel,
        program,
        observer: observer.map(|observer| observer as _),
        skips_routine: false,
        threads: &storage.threads,
        block: [0; 3],
        warp: 0,
        frame: 0,
        local_bytes_per_thread: program.stack.bytes_per_thread(launch),
        taken: 0,
        seen: 0,
        wrote: false,
        work: 0,
    };
    let first = blocks.start;
    let result = blocks.into_iter().try_for_each(|block| {
        machine.block = unflatten(block, launch.grid);
        machine.fill_invariants(block == first);
        run_block(&mut machine, &mut storage.warps[..warp_count])
    });
    let work = machine.work;
    storage.registers = machine.registers;
    // A thread that is ending has nowhere to keep it, and no more use for it.
    let _ = STORAGE.try_with(|kept| kept.set(storage));
    result.map(|()| work)
}

fn run_block(machine: &mut Machine, warps: &mut [Warp]) -> Result<(), Fault> {
    let block = machine.block;
    machine.tell(|observer| observer.block(block));
    let launch = machine.windows.launch();
    for (index, warp) in warps.iter_mut().enumerate() {
        let threads = (launch.threads_per_block() as usize - index * LANES).min(LANES);
        warp.start(machine.program.entry, Mask::MAX >> (LANES - threads));
    }
    // Each of these sets has a bit for a warp.
    let mut live = u32::MAX >> (32 - warps.len());
    let mut runnable = live;
    let mut barriers = Barriers::default();
    let mut busy_rounds = 0;
    while runnable != 0 {
        let mut polling = false;
        machine.wrote = false;
        for index in each_bit(std::mem::take(&mut runnable)) {
            machine.turn_to(index);
            match warps[index].run(machine)? {
                Outcome::Exited => {
                    live &= !(1 << index);
                    runnable |= barriers.open_for_the_rest(machine, warps, live);
                }
                Outcome::AtBarrier(number) => runnable |= barriers.arrive(machine, warps, number, live),
                Outcome::Polling => (runnable, polling) = (runnable | 1 << index, true),
                Outcome::Stuck => {}
            }
        }
        busy_rounds += u32::from(polling);
        if polling && (!machine.wrote || busy_rounds == BUSY_ROUNDS) {
            busy_rounds = 0;
            machine.observer.as_mut().map_or(Ok(()), |observer| observer.pausing())?;
            let paused = launch.host.pause();
            machine.tell(|observer| observer.resumed());
            paused?;
        }
    }
    match each_bit(live).next() {
        Some(index) => Err(Fault { kind: FaultKind::Deadlock, location: warps[index].stuck_at(machine) }),
        None => Ok(()),
    }
}
