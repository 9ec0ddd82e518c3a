//! Finds loops that wait for another thread to write memory.
//!
//! Compiled threads run in lockstep, so one that waits for another of its own block would wait for
//! ever. Such a kernel is left to the interpreter. Two kinds of wait are safe: that of a block's
//! single leader between two barriers, as in a grid-wide barrier, and a [`look_back`](super::look_back).
//! They gain a pause, which lets the device run other blocks.

use warploom_engine::Refusal;
use warploom_ir::{AtomicOp, BinaryOp, Inst, Op, Ordering, SecondaryMap, Service, Space, Type, Value};

use super::look_back::LookBack;
use crate::refuse;
use crate::tree::{
    Arm, Copier, Loop, Origin, Rewrite, Statement, Tree, ValueTable, contains, has_barrier, rewrite, space,
    walk,
};

pub fn run(tree: &Tree, block: [u32; 3]) -> Result<Tree, Refusal> {
    let mut waits = Vec::new();
    if block != [1; 3] {
        find_waits(&tree.body, &tree.values, block, true, &mut waits);
    }
    if !waits.is_empty() {
        let look_back = LookBack::new(tree, block);
        if let Some(wait) = waits.iter().find(|wait| !look_back.waits_for_other_blocks(wait)) {
            return refuse("a loop waits for another thread to write memory", wait.location);
        }
    }
    Ok(rewrite(tree, &mut Pause))
}

/// Finds the waits that are not a leader's. `whole` says that the body is all of the kernel, so that its ends count as barriers.
fn find_waits<'a>(
    body: &'a [Statement],
    values: &ValueTable,
    block: [u32; 3],
    whole: bool,
    waits: &mut Vec<&'a Loop>,
) {
    let phases: Vec<&[Statement]> = body.split(is_barrier).collect();
    for (index, phase) in phases.iter().enumerate() {
        let closed = whole || (0 < index && index + 1 < phases.len());
        let writes = |statement: &&Statement| {
            contains(std::slice::from_ref(statement), &|inst| {
                matches!(inst.op, Op::Store(_) | Op::Atomic(..))
            })
        };
        for statement in *phase {
            let alone = || phase.iter().filter(writes).all(|writer| std::ptr::eq(writer, statement));
            match statement {
                Statement::Loop(it) if polls(it, values) => {
                    waits.push(it);
                    find_waits(&it.body, values, block, false, waits);
                }
                Statement::If(it) if closed && is_leader(it.condition, values, block) && alone() => {
                    find_waits(&it.arms[1].body, values, block, false, waits);
                    if has_barrier(&it.arms[0].body) || contains(&it.arms[1].body, &|inst| !inst.op.is_pure())
                    {
                        find_waits(&it.arms[0].body, values, block, false, waits);
                    }
                }
                _ => statement.bodies().for_each(|inner| find_waits(inner, values, block, false, waits)),
            }
        }
    }
}

pub(super) fn is_barrier(statement: &Statement) -> bool {
    matches!(statement, Statement::Inst(Inst { op: Op::Barrier(_), .. }))
}

/// Whether the condition holds in at most one thread of the block.
fn is_leader(condition: Value, values: &ValueTable, block: [u32; 3]) -> bool {
    if let Some((Op::Binary(BinaryOp::And), parts)) = values.parts(condition)
        && parts.iter().any(|&part| is_leader(part, values, block))
    {
        return true;
    }
    let threads =
        (0..block.iter().product::<u32>()).map(|index| warploom_engine::unflatten(index.into(), block));
    threads.map(|thread| values.evaluate_in_thread(condition, thread)).sum::<Option<u64>>() == Some(1)
}

fn polls(it: &Loop, values: &ValueTable) -> bool {
    let mut inside = SecondaryMap::<Value, bool>::new();
    it.carried.iter().for_each(|carried| inside[carried.param] = true);
    let mut moving = inside.clone();
    spread(&it.body, &|_| false, &mut moving);
    walk(&it.body, &mut |statement| statement.results().into_iter().for_each(|result| inside[result] = true));
    // A fence makes a compiler repeat ordinary loads, so programs also wait that way.
    let fenced = sleeps(it) || contains(&it.body, &|inst| matches!(inst.op, Op::Fence(_)));
    let undone = |add: &Inst| {
        contains(&it.body, &|other| {
            other.op == add.op && other.args[0] == add.args[0] && other.args[1] != add.args[1]
        })
    };
    let watches = |inst: &Inst| match inst.op {
        Op::Load(access) => access.ordering != Ordering::Weak || fenced && !moving[inst.args[0]],
        // A retry with the value last seen, a probe of the next slot and a ticket all get somewhere.
        Op::Atomic(AtomicOp::CompareExchange, _) => !moving[inst.args[0]] && !inside[inst.args[1]],
        Op::Atomic(AtomicOp::Add | AtomicOp::Increment, _) => {
            values.constant(inst.args[1]) == Some(0) || undone(inst)
        }
        Op::Atomic(..) => !moving[inst.args[0]],
        _ => false,
    };
    if has_barrier(&it.body) {
        // The block's own threads all advance, but what one of them reads can reach the rest unseen.
        let elsewhere = |inst: &Inst| space(inst.op) != Some(Space::Shared) && !moving[inst.args[0]];
        let reads = |inst: &Inst| matches!(inst.op, Op::Load(_)) && watches(inst) && elsewhere(inst);
        return contains(&it.body, &reads) && !sleeps(it) && !counts(it, values);
    }
    let mut seen = SecondaryMap::<Value, bool>::new();
    for _ in 0..=it.carried.len().min(4) {
        spread(&it.body, &watches, &mut seen);
        it.carried.iter().for_each(|carried| seen[carried.param] |= seen[carried.next]);
    }
    seen[it.repeat]
}

fn sleeps(it: &Loop) -> bool {
    contains(&it.body, &|inst| inst.op == Op::Service(Service::Sleep))
}

/// Whether the loop ends by a counter alone.
fn counts(it: &Loop, values: &ValueTable) -> bool {
    let counter = |value| {
        it.carried.iter().any(|carried| carried.param == value && values.parts(carried.next).is_some())
    };
    let settled = |value: Value| {
        values.leaf(value).is_some() || it.carried.first().is_some_and(|first| value < first.param)
    };
    values.evaluate(it.repeat, &|value| (counter(value) || settled(value)).then_some(0)).is_some()
}

/// Marks what follows from the watched instructions, and from what is marked already.
fn spread(body: &[Statement], watches: &impl Fn(&Inst) -> bool, seen: &mut SecondaryMap<Value, bool>) {
    for statement in body {
        statement.bodies().for_each(|inner| spread(inner, watches, seen));
        let watched = matches!(statement, Statement::Inst(inst) if watches(inst));
        if watched || statement.uses().iter().any(|&value| seen[value]) {
            statement.results().into_iter().for_each(|result| seen[result] = true);
        }
    }
}

struct Pause;

impl Rewrite for Pause {
    fn repeat(&mut self, copier: &mut Copier, it: &Loop) -> Vec<Value> {
        copier.repeat_with(it, |copier, _| {
            copier.body(self, &it.body);
            let is_sleep = |statement: &Statement| matches!(statement, Statement::Inst(inst) if inst.op == Op::Service(Service::Sleep));
            if !it.body.iter().any(is_sleep) && polls(it, copier.old) {
                let scope = copier.builder.open();
                let zero = copier.builder.constant(Type::B32, 0);
                // No time, and no thread in particular.
                copier.builder.inst(Op::Service(Service::Sleep), &[zero; 7], &[]);
                let pause = Arm { body: copier.builder.close(scope), yields: Vec::new() };
                copier.builder.branch(copier.get(it.repeat), [pause, Arm::default()], Origin::default());
            }
        })
    }
}
