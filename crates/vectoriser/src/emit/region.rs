//! Runs a region for each group of a block, and keeps values in slots between regions.

use warploom_ir::BinaryOp::{Add, Mul};
use warploom_ir::{BarrierKind, BinaryOp, Comparison, Op, Type, UnaryOp, Value};

use super::plan::{Moves, Region, Vote};
use super::{Emitter, Site};
use crate::llvm::{Reg, Ty};
use crate::simd::{Form, Lanes, Row, count_up, fork};
use crate::tree::{If, Statement, contains, has_barrier, has_loop, size};

/// Slots on the stack can become registers. The rest go to the arena.
const STACK_BUDGET: u32 = 16 << 10;
/// About how many vector instructions a region may grow to when its groups are written out.
const UNROLL_BUDGET: usize = 300;

/// Where a group is in its block.
#[derive(Clone, Copy)]
pub struct Group {
    /// Along x, y and z, and then among the fused blocks.
    pub index: [Reg; 4],
    pub number: Reg,
}

/// An array for each register of a form, with an element for each group.
pub struct Slot {
    form: Form,
    arrays: Vec<(Reg, Ty)>,
}

impl Emitter<'_> {
    pub(super) fn region(&mut self, region: &Region) {
        if region.vote.is_none()
            && region.moves.is_empty()
            && region.statements.iter().all(|it| self.plan.is_idle(it))
        {
            return;
        }
        let tally = region.vote.as_ref().map(|vote| {
            let (tally, zero) = (self.simd.f.stack(8), self.simd.f.constant(Ty::int(64), 0));
            self.simd.f.store(zero, tally);
            (vote, tally)
        });
        let guards = self.worth_unrolling(region).then(|| self.guards(region));
        let all_pass = self.all_pass(guards.as_deref());
        fork(self, all_pass, true, |this, all_pass| {
            this.assumed = guards.clone().filter(|_| all_pass).unwrap_or_default();
            this.for_each_group(all_pass, &mut Vec::new(), &mut |this| this.group_body(region, tally));
            Vec::new()
        });
        self.assumed.clear();
        if let Some((vote, tally)) = tally {
            let f = &mut self.simd.f;
            let total = f.load(Ty::int(64), tally);
            let outcome = match vote.kind {
                BarrierKind::Count => f.resize(total, 32, false),
                kind => {
                    f.test(if kind == BarrierKind::All { Comparison::Eq } else { Comparison::Ne }, total, 0)
                }
            };
            let row = self.simd.uniform(self.values.ty(vote.result), outcome);
            self.save(vote.result, &self.simd.repeated(row));
        }
    }

    /// `outer` has the indices of the loops that are open. Fused blocks are walked a whole row at a time.
    fn for_each_group(&mut self, unrolled: bool, outer: &mut Vec<Reg>, body: &mut dyn FnMut(&mut Self)) {
        let groups = self.simd.layout.groups();
        if let [z, y, block, x] = outer[..] {
            let f = &mut self.simd.f;
            let number = [(z, groups[2]), (y, groups[1]), (x, groups[0])].into_iter().fold(
                block,
                |number, (index, count)| {
                    let scaled = f.immediate(Mul, number, count.into());
                    f.binary(Add, scaled, index)
                },
            );
            let scope = f.scope();
            self.group = Some(Group { index: [x, y, z, block], number });
            body(self);
            self.group = None;
            self.current.clear();
            return self.simd.f.leave(scope);
        }
        let count = match outer.len() {
            2 => self.block[3],
            open => self.simd.f.constant(Ty::int(32), groups[2 - open.min(2)].into()),
        };
        let known = self.simd.f.known(count).filter(|_| unrolled);
        let mut inner = |this: &mut Self, index: Reg| {
            outer.push(index);
            this.for_each_group(unrolled, outer, body);
            outer.pop();
        };
        match known {
            Some(count) => (0..count).for_each(|index| {
                let index = self.simd.f.constant(Ty::int(32), index);
                inner(self, index);
            }),
            None => count_up(self, count, inner),
        }
    }

    fn group_body(&mut self, region: &Region, tally: Option<(&Vote, Reg)>) {
        let mask = self.simd.full_mask();
        region.statements.iter().for_each(|statement| self.statement(statement, &mask));
        if let Some((vote, tally)) = tally {
            self.count_votes(vote, tally);
        }
        for value in region.statements.iter().flat_map(|statement| statement.results()) {
            if self.plan.is_saved(value) {
                let lanes = self.get(value);
                self.save(value, &lanes);
            }
        }
        self.moves(&region.moves);
    }

    /// Adds the threads that are for, or under `All` against, to the tally.
    fn count_votes(&mut self, vote: &Vote, tally: Reg) {
        let ballot: Lanes = self.get(vote.ballot).iter().map(|row| self.simd.compact(row)).collect();
        self.current[vote.ballot] = Some(ballot.clone());
        let ballot = if vote.kind == BarrierKind::All { self.simd.not(&ballot) } else { ballot };
        for row in &ballot {
            let bits = self.simd.bits(row);
            let f = &mut self.simd.f;
            let before = f.load(Ty::int(64), tally);
            let after = if vote.kind == BarrierKind::Count {
                let count = f.unary(UnaryOp::Popcount, bits);
                f.binary(Add, before, count)
            } else {
                f.binary(BinaryOp::Or, before, bits)
            };
            f.store(after, tally);
        }
    }

    /// With each group written out, the thread's index is a constant: guards such as
    /// `threadIdx.x < 16` fold, and shared memory has fixed addresses.
    fn worth_unrolling(&self, region: &Region) -> bool {
        let layout = &self.simd.layout;
        let ([columns, rows, _], count) = (layout.groups(), layout.groups().iter().product::<u32>());
        let looped = |statement: &&Statement| {
            let body = std::slice::from_ref(*statement);
            has_loop(body) || contains(body, &|inst| matches!(inst.op, Op::Atomic(..) | Op::Service(_)))
        };
        if layout.fused || !has_barrier(&self.tree.body) || region.statements.iter().any(looped) {
            return false;
        }
        let skips = |statement: &Statement, group: u32| {
            let Statement::If(it) = statement else { return self.plan.is_idle(statement) };
            let corner =
                [group % columns * layout.run, group / columns % rows * layout.rows, group / columns / rows];
            let threads = (0..layout.run * layout.rows)
                .map(|at| [corner[0] + at % layout.run, corner[1] + at / layout.run, corner[2]]);
            it.arms[1].body.is_empty() && { threads }
                .all(|thread| self.values.evaluate_in_thread(it.condition, thread) == Some(0))
        };
        let work =
            |group| region.statements.iter().filter(move |it| !skips(it, group)).map(|&it| self.work(it));
        let registers = layout.chunks() * layout.rows as usize;
        (0..count).flat_map(work).sum::<usize>() * registers <= UNROLL_BUDGET
    }

    /// The region's tests of the thread's index against the launch, such as `i < n`.
    fn guards(&self, region: &Region) -> Vec<Value> {
        let is_guard = |it: &If| {
            let thread_alone = self.values.evaluate_in_thread(it.condition, [0; 3]).is_some();

            !thread_alone
                && !self.plan.uniformity.is_uniform(it.condition)
                && self.plan.follows_from_leaves(it.condition, self.values)
        };
        let branches = region
            .statements
            .iter()
            .filter_map(|it| if let Statement::If(it) = it { Some(it) } else { None });
        branches.filter(|it| it.arms[1].body.is_empty() && is_guard(it)).map(|it| it.condition).collect()
    }

    /// One test for the whole block, after which its groups can be written out with no guards and
    /// no masks. Without `guards` it is false.
    fn all_pass(&mut self, guards: Option<&[Value]>) -> Reg {
        let mut all = self.simd.f.constant(Ty::int(1), guards.is_some().into());
        let Some(guards) = guards.filter(|guards| !guards.is_empty()) else { return all };
        self.for_each_group(true, &mut Vec::new(), &mut |this| {
            for lanes in this.get_all(guards.iter().copied()) {
                let passes = this.simd.surely(&lanes, true);
                all = this.simd.f.binary(BinaryOp::And, all, passes);
            }
        });
        all
    }

    /// The statements at all depths that are more than index arithmetic.
    fn work(&self, statement: &Statement) -> usize {
        let idle: usize = statement.bodies().flatten().filter(|inner| self.plan.is_idle(inner)).count();
        size(std::slice::from_ref(statement)) - idle - usize::from(matches!(statement, Statement::If(_)))
    }

    pub(super) fn moves(&mut self, moves: &Moves) {
        let sources = self.get_all(moves.iter().map(|&(_, from)| from));
        moves.iter().zip(sources).for_each(|(&(to, _), lanes)| self.save(to, &lanes));
    }

    fn save(&mut self, value: Value, lanes: &Lanes) {
        let mut lanes = lanes.clone();
        if self.plan.uniformity.is_uniform(value) {
            let scalar = self.simd.first(&lanes[0]);
            lanes = vec![self.simd.uniform(lanes[0].ty, scalar); lanes.len()];
        }
        let (form, changed) = self.guesses.admit(value, Site::Slot, self.simd.form(&lanes));
        self.guesses.wrong |= changed;
        if self.slots.get(&value).is_none_or(|slot| slot.form != form) {
            let slot = self.allocate(value, form.clone());
            self.slots.insert(value, slot);
        }
        for (register, place) in self.simd.flatten(&lanes, &form).into_iter().zip(self.places(value)) {
            self.simd.f.store(register, place.0);
        }
    }

    pub(super) fn restore(&mut self, value: Value) -> Lanes {
        let (ty, value) = (self.values.ty(value), self.plan.home(value));
        // Nothing is saved in an arm that a constant condition has cut off.
        let Some(form) = self.slots.get(&value).map(|slot| slot.form.clone()) else {
            return self.simd.repeated(Row::undefined(ty));
        };
        let registers: Vec<Reg> =
            self.places(value).into_iter().map(|(place, ty)| self.simd.f.load(ty, place)).collect();
        self.simd.rebuild(&registers, &form)
    }

    fn allocate(&mut self, value: Value, form: Form) -> Slot {
        let layout = self.simd.layout;
        let groups = layout.groups().iter().product::<u32>() * layout.fused_blocks();
        let copies = if self.plan.uniformity.is_uniform(value) { 1 } else { groups };
        let types = self.simd.register_types(&form);
        let array = |ty: Ty| {
            let bytes = ty.bytes() * copies;
            if copies == 1 || self.stack_bytes + bytes <= STACK_BUDGET {
                self.stack_bytes += bytes;
                return (self.simd.f.stack(bytes), ty);
            }
            let (start, saved) = (self.arena_bytes, self.arguments.saved);
            // The extra line keeps arrays of one size from falling into the same cache sets.
            self.arena_bytes += u64::from(bytes.next_multiple_of(64)) + 64;
            (self.simd.f.in_prologue(|f| f.offset(saved, start as i64)), ty)
        };
        Slot { arrays: types.into_iter().map(array).collect(), form }
    }

    /// Where the current group keeps each register of a value.
    fn places(&mut self, value: Value) -> Vec<(Reg, Ty)> {
        let group = self.group.filter(|_| !self.plan.uniformity.is_uniform(value));
        let f = &mut self.simd.f;
        let number = group.map(|group| f.resize(group.number, Type::B64.bits(), false));
        let place = |&(array, ty): &(Reg, Ty)| {
            (number.map_or(array, |number| f.index(array, number, ty.bytes().into())), ty)
        };
        self.slots[&value].arrays.iter().map(place).collect()
    }
}
