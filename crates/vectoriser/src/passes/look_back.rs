//! Shows that a waiting loop can only be waiting for another block, as in a scan's "decoupled look-back".
//!
//! ```text
//! barrier                                        barrier
//! if warp == 0 {                                 while flags[256 * earlier + tid] == 0 {}
//!     while any(flags[earlier - lane] == 0) {}   flags[256 * own + tid] = sum
//!     if lane == 0 { flags[own] = sum }          barrier
//! }
//! barrier
//! ```
//!
//! Only what the block writes between the barriers around the loop could end the wait and yet be held up by it.
//! On the left one warp does all of that, and waits as one. On the right each thread has a column to itself.

use std::collections::HashMap;

use warploom_ir::BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
use warploom_ir::{Conversion, Inst, Op, Ordering, Space, Special, Type, Value, WARP_SIZE};

use super::Uniformity;
use super::polling::is_barrier;
use crate::tree::{Loop, Statement, Tree, ValueTable, access, has_barrier, walk};

/// How far back through pure values a question is followed.
const DEPTH: u32 = 10;

/// A condition, and which way it goes.
type Guard = (Value, bool);

/// A memory instruction, with the threads that may reach it.
struct Touch<'a> {
    inst: &'a Inst,
    threads: Vec<u32>,
}

pub struct LookBack<'a> {
    tree: &'a Tree,
    values: &'a ValueTable,
    block: [u32; 3],
    uniformity: Uniformity,
    /// The results of ballots among all lanes.
    votes: Vec<Value>,
}

impl<'a> LookBack<'a> {
    pub fn new(tree: &'a Tree, block: [u32; 3]) -> Self {
        let (values, mut votes) = (&tree.values, Vec::new());
        walk(&tree.body, &mut |statement| {
            if let Statement::Inst(Inst { op: Op::Ballot, args, results, .. }) = statement
                && values.constant(args[0]) == Some(u32::MAX.into())
            {
                votes.extend(results);
            }
        });
        Self { tree, values, block, uniformity: Uniformity::new(tree, false), votes }
    }

    pub fn waits_for_other_blocks(&self, wait: &Loop) -> bool {
        let Some(path) = path_to(&self.tree.body, wait).filter(|_| !has_barrier(&wait.body)) else {
            return false;
        };
        let guards = guards_along(&path);
        let mut reads = Vec::new();
        self.touches(
            &wait.body,
            &mut guards.clone(),
            &|op| matches!(op, Op::Load(_) | Op::Atomic(..)),
            &mut reads,
        );
        let repeats = path.iter().filter_map(|step| match step.statement() {
            Statement::Loop(it) => Some(it.repeat),
            _ => None,
        });
        let as_one =
            guards.iter().map(|guard| guard.0).chain(repeats).all(|it| self.is_same_in_warp(it, DEPTH));
        self.writes_around(&path).iter().all(|write| {
            reads.iter().all(|read| as_one && share_one_warp(read, write) || self.never_meet(read, write))
        })
    }

    /// The writes that no barrier need part from the end of `path`.
    fn writes_around(&self, path: &[Step<'a>]) -> Vec<Touch<'a>> {
        let (mut writes, mut open) = (Vec::new(), [true; 2]);
        let is_write = |op| matches!(op, Op::Store(_) | Op::Atomic(..));
        for (depth, step) in path.iter().enumerate().rev() {
            let mut guards = guards_along(&path[..depth]);
            let mut add = |part: &'a [Statement]| self.touches(part, &mut guards, &is_write, &mut writes);
            let (before, after) = (&step.body[..step.index], &step.body[step.index + 1..]);
            // Other threads may be in the statement's other arm, or on another of its trips.
            if !matches!(step.statement(), Statement::If(it) if self.uniformity.is_uniform(it.condition)) {
                add(&step.body[step.index..=step.index]);
            }
            let (start, end) = (before.iter().rposition(is_barrier), after.iter().position(is_barrier));
            if open[0] {
                add(&before[start.unwrap_or(0)..]);
            }
            if open[1] {
                add(&after[..end.unwrap_or(after.len())]);
            }
            open = [open[0] && start.is_none(), open[1] && end.is_none()];
            if open == [false; 2] {
                break;
            }
        }
        writes
    }

    fn touches(
        &self,
        body: &'a [Statement],
        guards: &mut Vec<Guard>,
        wanted: &impl Fn(Op) -> bool,
        found: &mut Vec<Touch<'a>>,
    ) {
        for statement in body {
            match statement {
                Statement::Inst(inst) if wanted(inst.op) => {
                    let reaches = |&thread: &u32| guards.iter().all(|&guard| self.may_pass(guard, thread));
                    found.push(Touch { inst, threads: self.threads().filter(reaches).collect() });
                }
                Statement::Inst(_) => {}
                Statement::If(it) => {
                    for (arm, truth) in it.arms.iter().zip([true, false]) {
                        guards.push((it.condition, truth));
                        self.touches(&arm.body, guards, wanted, found);
                        guards.pop();
                    }
                }
                Statement::Loop(it) => self.touches(&it.body, guards, wanted, found),
            }
        }
    }

    fn threads(&self) -> std::ops::Range<u32> {
        0..self.block.iter().product()
    }

    fn in_thread(&self, value: Value, thread: u32) -> Option<u64> {
        let index = warploom_engine::unflatten(thread.into(), self.block);
        self.values.evaluate(value, &|value| match self.values.leaf(value)? {
            Op::Special(Special::ThreadIdx(axis)) => Some(index[axis as usize].into()),
            Op::Special(Special::LaneId) => Some((thread % WARP_SIZE).into()),
            _ => None,
        })
    }

    fn may_pass(&self, (condition, truth): Guard, thread: u32) -> bool {
        let fails = |value| self.in_thread(value, thread) == Some((!truth).into());
        match (self.values.parts(condition), truth) {
            (Some((Op::Binary(And), parts)), true) | (Some((Op::Binary(Or), parts)), false) => {
                !parts.iter().copied().any(fails)
            }
            _ => !fails(condition),
        }
    }

    fn is_same_in_warp(&self, value: Value, depth: u32) -> bool {
        let as_first_lane = |thread: u32| {
            self.in_thread(value, thread)
                .is_some_and(|it| Some(it) == self.in_thread(value, thread - thread % WARP_SIZE))
        };
        let from_such = |(_, args): (Op, &[Value])| {
            depth > 0 && !args.is_empty() && args.iter().all(|&arg| self.is_same_in_warp(arg, depth - 1))
        };
        self.uniformity.is_uniform(value)
            || self.votes.contains(&value)
            || self.threads().all(as_first_lane)
            || self.values.parts(value).is_some_and(from_such)
    }

    /// Whether no thread reads what another writes.
    fn never_meet(&self, read: &Touch, write: &Touch) -> bool {
        let (Some(from), Some(to)) = (access(read.inst.op), access(write.inst.op)) else { return false };
        let [(read_bases, read_rest), (write_bases, write_rest)] =
            [read, write].map(|it| self.terms(it.inst.args[0]));
        if !matches!(from.space, Space::Global | Space::Generic) || read_bases.is_empty() {
            return from.space != to.space && from.space != Space::Generic && to.space != Space::Generic;
        }
        if matches!(to.space, Space::Shared | Space::Local) {
            return true;
        }
        if read_bases != write_bases {
            // Two arguments may overlap, but an ordinary store is no way to signal.
            let apart = !write_bases.is_empty() && write_bases.iter().all(|base| !read_bases.contains(base));
            return apart && to.ordering == Ordering::Weak;
        }
        let columns = |touch: &Touch, terms: &[Value], offset: i32| -> Vec<(u32, Low)> {
            let start = Low { bits: i64::from(offset) as u64, known: 64 };
            let sum =
                |thread| terms.iter().fold(start, |sum, &term| sum.with(Add, self.low(term, thread, DEPTH)));
            touch.threads.iter().map(|&thread| (thread, sum(thread))).collect()
        };
        let (readers, writers) =
            (columns(read, &read_rest, from.offset), columns(write, &write_rest, to.offset));
        let known = readers.iter().chain(&writers).map(|(_, low)| low.known).min().unwrap_or(0);
        let column = |low: Low| low.bits & u64::MAX.unbounded_shr(64 - known);
        // Accesses are aligned, so two of one width are either the same or apart.
        let mut owners = HashMap::new();
        let is_own = |&(thread, low): &(u32, Low)| *owners.entry(column(low)).or_insert(thread) == thread;
        self.width(read.inst) == self.width(write.inst) && readers.iter().chain(&writers).all(is_own)
    }

    fn width(&self, inst: &Inst) -> usize {
        let data = match inst.op {
            Op::Load(_) => &inst.results[..],
            Op::Store(_) => &inst.args[1..],
            _ => &inst.args[1..2],
        };
        data.iter().map(|&value| self.values.ty(value).bytes() as usize).sum()
    }

    /// What is added up to an address: the kernel's arguments among it, and the rest.
    fn terms(&self, address: Value) -> (Vec<Value>, Vec<Value>) {
        let (mut bases, mut rest, mut pending) = (Vec::new(), Vec::new(), vec![address]);
        while let Some(term) = pending.pop() {
            match self.values.parts(term) {
                Some((Op::Binary(Add), args)) if bases.len() + rest.len() < DEPTH as usize => {
                    pending.extend(args)
                }
                Some((Op::Load(_), [])) if self.values.ty(term) == Type::B64 => bases.push(term),
                _ => rest.push(term),
            }
        }
        bases.sort();
        (bases, rest)
    }

    fn low(&self, value: Value, thread: u32, depth: u32) -> Low {
        if let Some(bits) = self.in_thread(value, thread) {
            return Low { bits, known: 64 };
        }
        let of = |value| self.low(value, thread, depth - 1);
        let low = match self.values.parts(value).filter(|_| depth > 0) {
            Some((Op::Binary(op), &[a, b])) => of(a).with(op, of(b)),
            Some((Op::Convert(Conversion::SignExtend | Conversion::ZeroExtend), &[a])) => of(a),
            _ => Low::UNKNOWN,
        };
        Low { known: low.known.min(self.values.ty(value).bits()), ..low }
    }
}

/// The low bits of a value.
#[derive(Clone, Copy)]
struct Low {
    bits: u64,
    known: u32,
}

impl Low {
    const UNKNOWN: Self = Self { bits: 0, known: 0 };

    fn with(self, op: warploom_ir::BinaryOp, other: Self) -> Self {
        let (a, b, both) = (self.bits, other.bits, self.known.min(other.known));
        let zeros = |it: Self| it.bits.trailing_zeros().min(it.known);
        let (bits, known) = match op {
            Add => (a.wrapping_add(b), both),
            Sub => (a.wrapping_sub(b), both),
            And => (a & b, both),
            Or => (a | b, both),
            Xor => (a ^ b, both),
            Mul => (a.wrapping_mul(b), (self.known + zeros(other)).min(other.known + zeros(self))),
            Shl if other.known == 64 && b < 32 => (a << b, self.known + b as u32),
            _ => return Self::UNKNOWN,
        };
        Self { bits, known: known.min(64) }
    }
}

fn share_one_warp(read: &Touch, write: &Touch) -> bool {
    let mut warps = read.threads.iter().chain(&write.threads).map(|thread| thread / WARP_SIZE);
    warps.next().is_none_or(|first| warps.all(|warp| warp == first))
}

/// One statement on the way into the tree, and which of its bodies the way takes.
struct Step<'a> {
    body: &'a [Statement],
    index: usize,
    arm: usize,
}

impl<'a> Step<'a> {
    fn statement(&self) -> &'a Statement {
        &self.body[self.index]
    }
}

/// Outermost first, and ending with the loop itself.
fn path_to<'a>(body: &'a [Statement], wait: &Loop) -> Option<Vec<Step<'a>>> {
    body.iter().enumerate().find_map(|(index, statement)| {
        let (arm, mut rest) = match statement {
            Statement::Loop(it) if std::ptr::eq(it, wait) => (0, Vec::new()),
            _ => {
                statement.bodies().enumerate().find_map(|(arm, inner)| Some((arm, path_to(inner, wait)?)))?
            }
        };
        rest.insert(0, Step { body, index, arm });
        Some(rest)
    })
}

fn guards_along(path: &[Step]) -> Vec<Guard> {
    let guard = |step: &Step| match step.statement() {
        Statement::If(it) => Some((it.condition, step.arm == 0)),
        _ => None,
    };
    path.iter().filter_map(guard).collect()
}
