//! Runs one warp, as groups of lanes that part at branches and join again.
//!
//! Of the groups that can run, the one deepest in calls and then earliest in the program does.
//! Segments are laid out so that this joins lanes at their post-dominator or sooner (see
//! `decode::layout`), and code that counts on lockstep gets it. Yet no group ever waits to be
//! joined: when the earlier ones stand at a barrier, a warp operation or a polling loop, the later
//! ones go on. That is CUDA's independent thread scheduling.

use std::cmp::Reverse;

use warploom_engine::{Fault, FaultKind};
use warploom_ir::Location;

use crate::machine::Machine;
use crate::program::{Call, Edge, End, Pc};
use crate::registers::{LANES, Mask};
use crate::{barrier, meeting};

/// A polling loop gives way after this many trips, even if each has seen something new.
const PATIENCE: u32 = 1024;

/// Lanes that run together.
#[derive(Clone, Copy)]
pub struct Group {
    pub lanes: Mask,
    pub pc: Pc,
    /// An index into [`Warp::frames`].
    frame: u32,
    depth: u32,
}

impl Group {
    /// The lowest runs first, and equals join.
    fn rank(&self) -> (Reverse<u32>, u32, Pc) {
        (Reverse(self.depth), self.frame, self.pc)
    }
}

/// One call, by the lanes that made it together.
#[derive(Default)]
struct Frame {
    /// The lanes that have not returned.
    lanes: Mask,
    caller: u32,
    /// The segment that ends in the call.
    call: Pc,
    /// Where its variables start in each thread's local memory.
    base: u32,
    saved: Vec<[u64; LANES]>,
}

/// Why a warp's turn is over.
pub enum Outcome {
    Exited,
    /// All its threads are at the barrier of this number.
    AtBarrier(usize),
    /// It would like another turn when others have had theirs.
    Polling,
    /// Its threads wait for each other in different places.
    Stuck,
}

#[derive(Default)]
pub struct Warp {
    /// The lanes that have not exited.
    live: Mask,
    /// In falling order of rank, without the running group.
    ready: Vec<Group>,
    /// At the end of their segments, which are barriers or warp operations.
    waiting: Vec<Group>,
    /// Out of a polling loop until the next turn.
    resting: Vec<Group>,
    frames: Vec<Frame>,
    free_frames: Vec<u32>,
    /// `Machine::seen` between turns, and what it was after the last trip of a polling loop.
    seen: u64,
    seen_before: u64,
    trips: u32,
}

impl Warp {
    pub fn start(&mut self, pc: Pc, lanes: Mask) {
        self.ready.clear();
        self.waiting.clear();
        self.resting.clear();
        self.frames.resize_with(self.frames.len().max(1), Frame::default);
        self.free_frames.clear();
        self.free_frames.extend(1..self.frames.len() as u32);
        (self.live, self.seen, self.seen_before, self.trips) = (lanes, 0, 0, 0);
        self.ready.push(Group { lanes, pc, frame: 0, depth: 0 });
    }

    pub fn waiting(&self) -> &[Group] {
        &self.waiting
    }

    /// Lets every waiting group go on.
    pub fn resume_all(&mut self) {
        while let Some(group) = self.waiting.pop() {
            self.make_ready(Group { pc: group.pc + 1, ..group });
        }
    }

    /// Where its first group waits.
    pub fn stuck_at(&self, machine: &Machine) -> Option<Location> {
        machine.program.segments[self.waiting.first()?.pc as usize].location
    }

    /// Takes a turn.
    pub fn run(&mut self, machine: &mut Machine) -> Result<Outcome, Fault> {
        while let Some(group) = self.resting.pop() {
            self.make_ready(group);
        }
        machine.seen = self.seen;
        while let Some(group) = self.ready.pop() {
            self.run_group(machine, group)?;
        }
        self.seen = machine.seen;
        Ok(if self.live == 0 {
            Outcome::Exited
        } else if self.resting.is_empty() {
            barrier::common_number(machine, &self.waiting).map_or(Outcome::Stuck, Outcome::AtBarrier)
        } else {
            Outcome::Polling
        })
    }

    /// Runs a group until it stops, or until another should run before it.
    fn run_group(&mut self, machine: &mut Machine, mut group: Group) -> Result<(), Fault> {
        let program = machine.program;
        machine.frame = self.frames[group.frame as usize].base;
        loop {
            let segment = &program.segments[group.pc as usize];
            machine.registers.activate(group.lanes, self.live);
            machine.work += u64::from(segment.work);
            machine.run(&segment.steps)?;
            match &segment.end {
                End::Jump(target) => group.pc = *target,
                End::Branch(edges) => self.branch(machine, &mut group, edges)?,
                End::Poll(target) => {
                    group.pc = *target;
                    if self.should_rest(std::mem::take(&mut machine.seen)) {
                        self.resting.push(group);
                        return Ok(());
                    }
                }
                End::Meet(source) if meeting::try_at_once(machine, source, self.live) => group.pc += 1,
                End::Meet(_) => {
                    self.waiting.push(group);
                    self.complete_meetings(machine);
                    return Ok(());
                }
                End::Barrier(..) => {
                    self.waiting.push(group);
                    return Ok(());
                }
                End::Call(call) => {
                    let overflow = Fault { kind: FaultKind::StackOverflow, location: segment.location };
                    self.call(machine, &mut group, call).ok_or(overflow)?;
                    machine.run(&call.edge.moves)?;
                }
                End::Return => self.leave(machine, &mut group),
                End::Exit => {
                    self.live &= !group.lanes;
                    self.complete_meetings(machine);
                    return Ok(());
                }
            }
            if self.ready.last().is_some_and(|rival| rival.rank() <= group.rank()) {
                self.make_ready(group);
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn branch(&mut self, machine: &mut Machine, group: &mut Group, edges: &[Edge; 2]) -> Result<(), Fault> {
        let (taken, rest) = (group.lanes & machine.taken, group.lanes & !machine.taken);
        if taken != 0 && rest != 0 {
            machine.registers.activate(rest, self.live);
            machine.run(&edges[1].moves)?;
            self.make_ready(Group { lanes: rest, pc: edges[1].target, ..*group });
            group.lanes = taken;
            machine.registers.activate(taken, self.live);
        }
        // A jump that the processor can predict, where an index would make it wait for the condition.
        if taken != 0 {
            group.pc = edges[0].target;
            machine.run(&edges[0].moves)
        } else {
            group.pc = edges[1].target;
            machine.run(&edges[1].moves)
        }
    }

    fn make_ready(&mut self, group: Group) {
        let place = self.ready.iter().rposition(|other| other.rank() >= group.rank());
        match place {
            Some(place) if self.ready[place].rank() == group.rank() => self.ready[place].lanes |= group.lanes,
            _ => self.ready.insert(place.map_or(0, |place| place + 1), group),
        }
    }

    /// A loop that reads the same values from the same places twice running is waiting for someone.
    /// Any other keeps its turn, so that the lanes which have left it do not run ahead without need.
    fn should_rest(&mut self, seen: u64) -> bool {
        self.trips += 1;
        let rests = (seen != 0 && seen == self.seen_before) || self.trips == PATIENCE;
        (self.seen_before, self.trips) = if rests { (0, 0) } else { (seen, self.trips) };
        rests
    }

    fn complete_meetings(&mut self, machine: &mut Machine) {
        while !self.waiting.is_empty()
            && let Some(lanes) = meeting::complete_one(machine, &self.waiting, self.live)
        {
            for index in 0..self.waiting.len() {
                let group = self.waiting[index];
                if group.lanes & lanes != 0 {
                    self.waiting[index].lanes &= !lanes;
                    self.make_ready(Group { lanes: group.lanes & lanes, pc: group.pc + 1, ..group });
                }
            }
            self.waiting.retain(|group| group.lanes != 0);
        }
    }

    /// Moves the group into a new frame, unless there is no room for it.
    fn call(&mut self, machine: &mut Machine, group: &mut Group, call: &Call) -> Option<()> {
        let base = (machine.frame + call.caller_frame).next_multiple_of(call.callee_align);
        if (base + call.callee_frame) as usize > machine.local_bytes_per_thread {
            return None;
        }
        let index = self.free_frames.pop().unwrap_or_else(|| {
            self.frames.push(Frame::default());
            self.frames.len() as u32 - 1
        });
        let frame = &mut self.frames[index as usize];
        (frame.lanes, frame.caller, frame.call, frame.base) = (group.lanes, group.frame, group.pc, base);
        frame.saved.clear();
        frame.saved.extend(call.saved.iter().map(|&operand| machine.registers.save(operand)));
        *group = Group { pc: call.edge.target, frame: index, depth: group.depth + 1, ..*group };
        machine.frame = base;
        Some(())
    }

    /// Moves the group back to its caller.
    fn leave(&mut self, machine: &mut Machine, group: &mut Group) {
        let frame = &mut self.frames[group.frame as usize];
        if let End::Call(call) = &machine.program.segments[frame.call as usize].end {
            for (&operand, saved) in call.saved.iter().zip(&frame.saved) {
                machine.registers.restore(operand, saved);
            }
        }
        frame.lanes &= !group.lanes;
        if frame.lanes == 0 {
            self.free_frames.push(group.frame);
        }
        *group = Group { pc: frame.call + 1, frame: frame.caller, depth: group.depth - 1, ..*group };
        machine.frame = self.frames[group.frame as usize].base;
    }
}
