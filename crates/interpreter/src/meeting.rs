//! Shuffles, ballots and warp syncs: operations for which the lanes of a warp meet.
//!
//! Usually all members come as one group. If not, each lane waits until every member that has not
//! exited stands at an operation of the same kind with the same members, wherever that may be.

use warploom_ir::Op;

use crate::machine::Machine;
use crate::program::{End, Program, Source};
use crate::registers::{LANES, Mask, each_bit, mask_of, row_of};
use crate::warp::Group;

/// Does the operation if the active lanes need no others, and says whether it did.
pub fn try_at_once(machine: &mut Machine, source: &Source, live: Mask) -> bool {
    let active = machine.registers.active();
    if active != live {
        let members = machine.registers.row::<u32>(source.args[0].register);
        if each_bit(active).any(|lane| members[lane] & live & !active != 0) {
            return false;
        }
    }
    let offered = source.args.get(1).map(|value| *machine.registers.row::<u32>(value.register));
    if let Some(offered) = &offered {
        deliver(machine, source, active, offered);
    }
    tell_observer(machine, active);
    true
}

/// Completes one meeting among the waiting groups, and returns its lanes, if any is complete.
pub fn complete_one(machine: &mut Machine, waiting: &[Group], live: Mask) -> Option<Mask> {
    let program = machine.program;
    let stands = || waiting.iter().filter_map(|group| Some((group.lanes, meeting_of(program, group)?)));
    let (mut asks, mut offered, mut unseen) = ([(None, 0); LANES], [0; LANES], 0);
    for (lanes, source) in stands() {
        unseen |= lanes;
        for lane in each_bit(lanes) {
            asks[lane] = (source.op, machine.registers.get(source.args[0], lane) as Mask);
            offered[lane] = source.args.get(1).map_or(0, |&value| machine.registers.get(value, lane) as u32);
        }
    }
    let present = loop {
        let ask = asks[each_bit(unseen).next()?];
        let alike = each_bit(unseen).filter(|&lane| asks[lane] == ask).fold(0, |mask, lane| mask | 1 << lane);
        if ask.1 & live & !alike == 0 {
            break alike;
        }
        unseen &= !alike;
    };
    for (lanes, source) in stands().filter(|(lanes, _)| lanes & present != 0) {
        machine.registers.activate(lanes & present, live);
        deliver(machine, source, present, &offered);
    }
    tell_observer(machine, present);
    Some(present)
}

fn meeting_of<'a>(program: &'a Program, group: &Group) -> Option<&'a Source> {
    match &program.segments[group.pc as usize].end {
        End::Meet(source) => Some(source),
        _ => None,
    }
}

/// Gives the active lanes their results, from what the `present` lanes offer.
fn deliver(machine: &mut Machine, source: &Source, present: Mask, offered: &[u32; LANES]) {
    let registers = &mut machine.registers;
    let results: [u32; LANES] = match source.op {
        Some(Op::Shuffle) => {
            let from = registers.row::<u32>(source.args[2].register);
            row_of(|lane| {
                let from = from[lane] as usize % LANES;
                (offered[from] & (present >> from & 1).wrapping_neg()).into()
            })
        }
        Some(Op::Ballot) => {
            let (members, votes) = (registers.row::<u32>(source.args[0].register), mask_of(offered));
            row_of(|lane| (votes & present & members[lane]).into())
        }
        _ => return,
    };
    registers.write(source.results[0].register, results);
}

fn tell_observer(machine: &mut Machine, lanes: Mask) {
    let warp = machine.warp as u32;
    machine.tell(|observer| observer.meeting(warp, lanes));
}
