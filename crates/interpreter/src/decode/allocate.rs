//! Gives each value of a function a register, reusing those of dead values.
//!
//! A lane of a register belongs to one thread, so liveness is that of an ordinary scalar program,
//! and SSA values can be coloured greedily with dominators first. Functions share no private
//! registers, so only a recursive call has anything to save.

use rustc_hash::FxHashMap;
use warploom_ir::cfg::Cfg;
use warploom_ir::{
    BasicBlock, Function, Inst, Kernel, Op, SecondaryMap, Space, Special, Terminator, Type, Value,
};

use crate::program::Invariant;
use crate::registers::{Operand, Register, RowCounts};

/// What all functions of a kernel draw on.
#[derive(Default)]
pub struct Allocator {
    pub rows: RowCounts,
    pub invariants: FxHashMap<(Invariant, Type), Operand>,
    /// Narrow and wide registers for temporaries, which never live across a call.
    temporaries: [Pool; 2],
    spares: [Vec<Operand>; 2],
}

/// The registers of one function.
#[derive(Default)]
pub struct Allocation {
    operands: SecondaryMap<Value, Option<Operand>>,
    pub is_invariant: SecondaryMap<Value, bool>,
    /// For each call, by block and index, the private registers that are read after it.
    pub live_across: FxHashMap<(BasicBlock, usize), Vec<Operand>>,
    /// Where a return leaves the function's results.
    pub results: Vec<Operand>,
}

impl Allocation {
    pub fn operands(&self, values: impl IntoIterator<Item = Value>) -> Vec<Operand> {
        values.into_iter().map(|value| self.operands[value].expect("every value is defined")).collect()
    }
}

#[derive(Default)]
struct Pool {
    all: Vec<Register>,
    free: Vec<Register>,
}

impl Pool {
    fn take(&mut self, rows: &mut RowCounts, ty: Type, private: bool) -> Operand {
        let register = self.free.pop().unwrap_or_else(|| {
            self.all.push(rows.fresh(ty, private).register);
            self.all[self.all.len() - 1]
        });
        Operand { register, ty }
    }

    fn free_all_but(&mut self, mut busy: Vec<Register>) {
        busy.sort_unstable();
        self.free.clear();
        self.free.extend(self.all.iter().rev().filter(|register| busy.binary_search(register).is_err()));
    }
}

/// Whether other lanes may run between the start of this operation and its end.
pub fn suspends(op: Op) -> bool {
    matches!(op, Op::Barrier(_) | Op::Shuffle | Op::Ballot | Op::WarpSync | Op::Call(_))
}

impl Allocator {
    /// The `index`th register of those that no value has, for use within one instruction or edge.
    pub fn spare(&mut self, ty: Type, index: usize) -> Operand {
        let spares = &mut self.spares[usize::from(ty == Type::B64)];
        spares.resize_with(spares.len().max(index + 1), || self.rows.fresh(ty, false));
        Operand { ty, ..spares[index] }
    }

    pub fn run(&mut self, kernel: &Kernel, function: &Function, cfg: &Cfg) -> Allocation {
        let results = function.results.iter().map(|&ty| self.rows.fresh(ty, true)).collect();
        let mut allocation = Allocation { results, ..Allocation::default() };
        self.hoist_invariants(kernel, function, cfg, &mut allocation);
        let live_in = live_in(function, cfg, &allocation.is_invariant);
        let mut colouring = Colouring { allocator: self, function, allocation, private: Default::default() };
        for &block in &cfg.order {
            let live_out = cfg.successors[block].iter().flat_map(|&next| &live_in[next]);
            colouring.colour(block, &live_in[block], live_out.copied());
        }
        colouring.allocation
    }

    fn hoist_invariants(&mut self, kernel: &Kernel, function: &Function, cfg: &Cfg, into: &mut Allocation) {
        let mut constants = SecondaryMap::<Value, Option<u64>>::new();
        for inst in cfg.order.iter().flat_map(|&block| &function.blocks[block].insts) {
            for (index, &result) in inst.results.iter().enumerate() {
                let ty = function.types[result];
                let Some(invariant) = invariant(kernel, inst, index, ty, &constants) else { break };
                if let Invariant::Bits(bits) = invariant {
                    constants[result] = Some(bits);
                }
                let operand = self.invariants.entry((invariant, ty));
                into.operands[result] = Some(*operand.or_insert_with(|| self.rows.fresh(ty, false)));
                into.is_invariant[result] = true;
            }
        }
    }
}

/// What the instruction's `index`th result is, if it is known before a block starts.
fn invariant(
    kernel: &Kernel,
    inst: &Inst,
    index: usize,
    ty: Type,
    constants: &SecondaryMap<Value, Option<u64>>,
) -> Option<Invariant> {
    match inst.op {
        Op::Const(bits) => Some(Invariant::Bits(bits)),
        Op::Undefined => Some(Invariant::Bits(0)),
        Op::Special(Special::ThreadIdx(_) | Special::LaneId | Special::LocalWindow) => None,
        Op::Special(special) => Some(Invariant::Special(special)),
        Op::Address(variable) => match kernel.variables[variable].space {
            Space::Local => None,
            Space::Shared | Space::Param => Some(Invariant::Bits(kernel.variables[variable].offset.into())),
            Space::Global | Space::Constant | Space::Generic => Some(Invariant::Address(variable)),
        },
        Op::Load(access) if access.space == Space::Param => {
            let start = (constants[inst.args[0]]? as u32).wrapping_add_signed(access.offset);
            let size = ty.bytes() * inst.results.len() as u32;
            let inside = start.checked_add(size)? <= kernel.parameter_size;
            inside.then(|| Invariant::Parameter(start + ty.bytes() * index as u32))
        }
        _ => None,
    }
}

/// The values that are live where each block starts, without its parameters.
fn live_in(
    function: &Function,
    cfg: &Cfg,
    is_invariant: &SecondaryMap<Value, bool>,
) -> SecondaryMap<BasicBlock, Vec<Value>> {
    let mut homes = SecondaryMap::<Value, Option<BasicBlock>>::new();
    let mut uses = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        let results = data.insts.iter().flat_map(|inst| &inst.results);
        data.params.iter().chain(results).for_each(|&value| homes[value] = Some(block));
        let args = data.insts.iter().flat_map(|inst| inst.args.iter().copied()).chain(data.terminator.uses());
        let foreign = args.filter(|&value| homes[value] != Some(block) && !is_invariant[value]);
        uses.extend(foreign.map(|value| (value, block)));
    }
    // With one value at a time, a block that already has it has it last.
    uses.sort_unstable();
    let mut live = SecondaryMap::<BasicBlock, Vec<Value>>::new();
    while let Some((value, block)) = uses.pop() {
        if homes[value] != Some(block) && live[block].last() != Some(&value) {
            live[block].push(value);
            uses.extend(cfg.predecessors[block].iter().map(|&from| (value, from)));
        }
    }
    live
}

struct Colouring<'a> {
    allocator: &'a mut Allocator,
    function: &'a Function,
    allocation: Allocation,
    private: [Pool; 2],
}

impl Colouring<'_> {
    fn colour(&mut self, block: BasicBlock, live_in: &[Value], live_out: impl Iterator<Item = Value>) {
        let data = &self.function.blocks[block];
        let busy = self.allocation.operands(live_in.iter().copied());
        for wide in [false, true] {
            let busy =
                busy.iter().filter(|operand| operand.is_wide() == wide).map(|operand| operand.register);
            self.private[usize::from(wide)].free_all_but(busy.collect());
            self.allocator.temporaries[usize::from(wide)].free_all_but(Vec::new());
        }
        let mut last_uses = last_uses(&data.insts, &data.terminator, live_out);
        last_uses.retain(|&value, _| !self.allocation.is_invariant[value]);

        data.params.iter().for_each(|&param| self.define(param, true));
        data.params
            .iter()
            .filter(|param| !last_uses.contains_key(param))
            .for_each(|&dead| self.release(dead));
        let suspensions: Vec<_> =
            (0..data.insts.len()).filter(|&index| suspends(data.insts[index].op)).collect();
        for (index, inst) in data.insts.iter().enumerate() {
            if matches!(inst.op, Op::Call(_)) {
                let later = last_uses.iter().filter(|&(_, &last)| last > index);
                let live = later.filter_map(|(&value, _)| self.allocation.operands[value]).collect();
                self.allocation.live_across.insert((block, index), live);
            }
            // Results come first, so that a step can write some before it has read all arguments.
            let next_suspension = suspensions.get(suspensions.partition_point(|&at| at < index));
            let safe_until = next_suspension.copied().unwrap_or(usize::MAX);
            for &result in &inst.results {
                let last = last_uses.entry(result).or_insert(index);
                if self.allocation.is_invariant[result] {
                    last_uses.remove(&result);
                } else {
                    self.define(result, *last >= safe_until);
                }
            }
            for &value in inst.args.iter().chain(&inst.results) {
                if last_uses.get(&value) == Some(&index) {
                    last_uses.remove(&value);
                    self.release(value);
                }
            }
        }
    }

    fn define(&mut self, value: Value, private: bool) {
        let (ty, Allocator { rows, temporaries, .. }) = (self.function.types[value], &mut *self.allocator);
        let pools = if private { &mut self.private } else { temporaries };
        self.allocation.operands[value] = Some(pools[usize::from(ty == Type::B64)].take(rows, ty, private));
    }

    fn release(&mut self, value: Value) {
        let Some(operand) = self.allocation.operands[value] else { return };
        let private = operand.register.is_private();
        let pools = if private { &mut self.private } else { &mut self.allocator.temporaries };
        pools[usize::from(operand.is_wide())].free.push(operand.register);
    }
}

/// The index of the last instruction that reads each value; the greatest there is if it outlives the block.
fn last_uses(
    insts: &[Inst],
    terminator: &Terminator,
    live_out: impl Iterator<Item = Value>,
) -> FxHashMap<Value, usize> {
    let args =
        insts.iter().enumerate().flat_map(|(index, inst)| inst.args.iter().map(move |&arg| (arg, index)));
    let at_the_end = terminator.uses().map(|value| (value, insts.len()));
    args.chain(at_the_end).chain(live_out.map(|value| (value, usize::MAX))).collect()
}
