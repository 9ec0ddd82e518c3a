//! A block's sixteen barriers.
//!
//! They count warps, as the hardware's do. A warp arrives when all its threads that have not exited
//! are at barrier instructions of the same number, which need not be the same instruction. A warp
//! that exits is no longer waited for, unless the barrier was given a count: then a GPU hangs.

use warploom_ir::{Barrier, BarrierKind, WARP_SIZE};

use crate::machine::Machine;
use crate::program::{End, Program, Source};
use crate::registers::{each_bit, first_bit, mask_of};
use crate::warp::{Group, Warp};

const COUNT: usize = 16;

#[derive(Default)]
pub struct Barriers([State; COUNT]);

#[derive(Clone, Copy, Default)]
struct State {
    /// How often a warp has come. One that does not wait can come twice.
    arrivals: u32,
    /// How many arrivals open it. Zero stands for all the warps that have not exited.
    expected: u32,
    /// A bit for each warp that has come, and for each of them that waits.
    arrived: u32,
    waiting: u32,
    /// How many threads brought a predicate, and in how many of them it held.
    voters: u32,
    votes: u32,
}

/// The barrier that `group` stands at, if any.
fn barrier_of<'a>(program: &'a Program, group: &Group) -> Option<(Barrier, &'a Source)> {
    match &program.segments[group.pc as usize].end {
        End::Barrier(barrier, source) => Some((*barrier, source)),
        _ => None,
    }
}

/// The number of the barrier that all these groups of the running warp stand at, if there is one.
pub fn common_number(machine: &Machine, groups: &[Group]) -> Option<usize> {
    let mut numbers = groups.iter().map(|group| {
        let (_, source) = barrier_of(machine.program, group)?;
        Some(machine.registers.get(source.args[0], first_bit(group.lanes)) as usize % COUNT)
    });
    let first = numbers.next()?;
    first.filter(|_| numbers.all(|number| number == first))
}

impl Barriers {
    /// Counts the running warp, and returns the warps that can now go on.
    pub fn arrive(&mut self, machine: &mut Machine, warps: &mut [Warp], number: usize, live: u32) -> u32 {
        let (state, bit) = (&mut self.0[number], 1 << machine.warp);
        let mut waits = false;
        for group in warps[machine.warp].waiting() {
            let Some((barrier, source)) = barrier_of(machine.program, group) else { continue };
            waits |= barrier.kind != BarrierKind::Arrive;
            if barrier.counted {
                let threads = machine.registers.get(source.args[1], first_bit(group.lanes)) as u32;
                state.expected = threads.div_ceil(WARP_SIZE);
            }
            if let Some(vote) = source.args.get(1 + usize::from(barrier.counted)) {
                state.voters += group.lanes.count_ones();
                state.votes += (mask_of(machine.registers.row(vote.register)) & group.lanes).count_ones();
            }
        }
        state.arrivals += 1;
        state.arrived |= bit;
        let passing = if waits {
            state.waiting |= bit;
            0
        } else {
            warps[machine.warp].resume_all();
            bit
        };
        passing | if state.is_complete(live) { self.open(machine, warps, number) } else { 0 }
    }

    /// After a warp's exit, opens the barrier that all the others wait at, and returns them.
    pub fn open_for_the_rest(&mut self, machine: &mut Machine, warps: &mut [Warp], live: u32) -> u32 {
        if live == 0 || !machine.program.interleaves {
            return 0;
        }
        let number = self.0.iter().position(|state| state.is_complete(live));
        number.map_or(0, |number| self.open(machine, warps, number))
    }

    fn open(&mut self, machine: &mut Machine, warps: &mut [Warp], number: usize) -> u32 {
        let state = std::mem::take(&mut self.0[number]);
        if let Some(observer) = &mut machine.observer {
            observer.barrier(number as u32, state.arrived);
        }
        for index in each_bit(state.waiting) {
            if state.voters > 0 {
                machine.turn_to(index);
                warps[index].waiting().iter().for_each(|group| state.announce(machine, group));
            }
            warps[index].resume_all();
        }
        state.waiting
    }
}

impl State {
    fn is_complete(&self, live: u32) -> bool {
        if self.expected == 0 { live & !self.arrived == 0 } else { self.arrivals >= self.expected }
    }

    /// Gives the result of the vote to a group that asked for it.
    fn announce(self, machine: &mut Machine, group: &Group) {
        let Some((barrier, source)) = barrier_of(machine.program, group) else { return };
        let result = match barrier.kind {
            BarrierKind::Count => self.votes.into(),
            BarrierKind::All => (self.votes == self.voters).into(),
            BarrierKind::Any => (self.votes > 0).into(),
            BarrierKind::Sync | BarrierKind::Arrive => return,
        };
        machine.registers.activate(group.lanes, u32::MAX);
        machine.registers.fill(source.results[0], result);
    }
}
