//! What each instruction of the IR stands for on a GPU. This is worked out once for a kernel.

use std::sync::Arc;

use warploom_ir::BinaryOp::{Add, FAdd, FDiv, FMax, FMin, FMul, FSub, Mul, SDiv, SRem, Shl, UDiv, URem};
use warploom_ir::{
    BasicBlock, BasicBlockData, Conversion, DirectedOp, Function, FunctionId, Inst, Kernel, Location, Op,
    SecondaryMap, Service, Space, Special, Terminator, Type, UnaryOp, Value,
};

use crate::counters::Counter;
use crate::joining;
use crate::request::Action;

/// A GPU divides with a reciprocal and about this many other instructions.
const DIVISION: u8 = 8;
const INTEGER_DIVISION: u8 = 20;

/// An instruction or a terminator.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub location: Option<Location>,
    /// Its kind, and how many of the GPU's instructions it makes. An operand makes none.
    pub instructions: Option<(Counter, u8)>,
    /// Which floating-point operations each lane does, and how many.
    pub flops: Option<(Counter, u8)>,
    pub role: Role,
    /// The warp cannot have asked for this load together with any earlier one.
    pub waits: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Role {
    #[default]
    Other,
    Access(Access),
    Branch,
    Barrier,
    Texture,
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub space: Space,
    pub action: Action,
    /// Added to the instruction's first argument.
    pub offset: i32,
    pub bytes: u32,
}

pub struct Plan {
    pub kernel: Arc<Kernel>,
    pub sites: Vec<Site>,
    first_sites: SecondaryMap<FunctionId, SecondaryMap<BasicBlock, usize>>,
}

impl Plan {
    pub fn new(kernel: &Arc<Kernel>) -> Self {
        let mut plan = Self { kernel: kernel.clone(), sites: Vec::new(), first_sites: SecondaryMap::new() };
        for (id, function) in &kernel.functions {
            let definitions = Definitions::new(function);
            let addresses = joining::Addresses::new(kernel, &definitions);
            for (block, data) in &function.blocks {
                let mut sites: Vec<Site> = data.insts.iter().map(|inst| definitions.site(inst)).collect();
                joining::run(&addresses, &data.insts, &mut sites);
                mark_waits(data, &mut sites);
                sites.push(terminator(data));
                plan.first_sites[id][block] = plan.sites.len();
                plan.sites.append(&mut sites);
            }
        }
        plan
    }

    /// Where an instruction is in [`sites`](Self::sites).
    pub fn site(&self, function: FunctionId, block: BasicBlock, index: usize) -> usize {
        self.first_sites[function][block] + index
    }
}

/// Where each value of a function comes from, and where it goes.
pub struct Definitions<'f> {
    pub function: &'f Function,
    /// Block parameters have none.
    pub insts: SecondaryMap<Value, Option<&'f Inst>>,
    /// Whether anything but an integer addition reads it.
    escapes_additions: SecondaryMap<Value, bool>,
}

impl<'f> Definitions<'f> {
    fn new(function: &'f Function) -> Self {
        let (mut insts, mut escapes_additions) = (SecondaryMap::new(), SecondaryMap::new());
        for inst in function.insts() {
            inst.results.iter().for_each(|&result| insts[result] = Some(inst));
            inst.args.iter().for_each(|&arg| escapes_additions[arg] |= inst.op != Op::Binary(Add));
        }
        let passed_on = function.blocks.values().flat_map(|block| block.terminator.uses());
        passed_on.for_each(|value| escapes_additions[value] = true);
        Self { function, insts, escapes_additions }
    }

    pub fn op(&self, value: Value) -> Option<Op> {
        Some(self.insts[value]?.op)
    }

    fn site(&self, inst: &Inst) -> Site {
        let site = Site { location: inst.location, ..Site::default() };
        let of = |counter, count| Site { instructions: Some((counter, count)), ..site };
        let is_double = inst.results.first().is_some_and(|&result| self.function.types[result] == Type::B64);
        let (float, flops) = if is_double {
            (Counter::Double, Counter::DoubleFlops)
        } else {
            (Counter::Single, Counter::SingleFlops)
        };
        let arithmetic = |counter, count, each| Site { flops: Some((flops, each)), ..of(counter, count) };
        let access = |access: warploom_ir::Access, action, values: &[Value]| {
            let bytes = values.iter().map(|&value| self.function.types[value].bytes()).sum();
            let role = Role::Access(Access { space: access.space, action, offset: access.offset, bytes });
            Site { role, ..of(Counter::Memory, 1) }
        };
        match inst.op {
            // These are operands, or parts of other instructions.
            Op::Const(_) | Op::Undefined | Op::Address(_) => site,
            Op::Special(Special::BlockDim(_) | Special::GridDim(_)) => site,
            Op::Unary(UnaryOp::CanonicalNan | UnaryOp::FNeg | UnaryOp::FAbs) => site,
            Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend | Conversion::Truncate) => site,
            Op::Binary(Mul | Shl) if !self.escapes_additions[inst.results[0]] => site,
            Op::Load(from) if from.space == Space::Param => site,

            Op::Load(from) => access(from, Action::Load, &inst.results),
            Op::Store(to) => access(to, Action::Store, &inst.args[1..]),
            Op::Atomic(_, at) => access(at, Action::Atomic, &inst.results),
            Op::Fma | Op::Directed(DirectedOp::Fma, _) => arithmetic(float, 1, 2),
            Op::Binary(FAdd | FSub | FMul) | Op::Directed(DirectedOp::Add | DirectedOp::Mul, _) => {
                arithmetic(float, 1, 1)
            }
            // A reciprocal square root is one instruction.
            Op::Binary(FDiv) if self.op(inst.args[1]) == Some(Op::Unary(UnaryOp::FSqrt)) => site,
            Op::Unary(UnaryOp::FSqrt) if !is_double => arithmetic(Counter::Special, 1, 1),
            Op::Binary(FDiv) | Op::Unary(UnaryOp::FSqrt) | Op::Directed(..) => arithmetic(float, DIVISION, 1),
            Op::Binary(FMin | FMax) => of(float, 1),
            Op::Binary(SDiv | UDiv | SRem | URem) => of(Counter::Integer, INTEGER_DIVISION),
            Op::Unary(_) | Op::Convert(_) => of(Counter::Special, 1),
            Op::Special(_) | Op::Binary(_) | Op::Compare(_) | Op::Select => of(Counter::Integer, 1),
            Op::Shuffle | Op::Ballot | Op::WarpSync | Op::ActiveMask => of(Counter::Warp, 1),
            Op::Barrier(_) => Site { role: Role::Barrier, ..of(Counter::Control, 1) },
            Op::Service(
                Service::Texture { .. }
                | Service::TextureGather { .. }
                | Service::SurfaceLoad { .. }
                | Service::SurfaceStore { .. }
                | Service::SurfaceStoreTexel { .. },
            ) => Site { role: Role::Texture, ..of(Counter::Memory, 1) },
            Op::Fence(_) | Op::Call(_) | Op::Service(_) => of(Counter::Control, 1),
        }
    }
}

fn terminator(block: &BasicBlockData) -> Site {
    let site =
        Site { location: block.location, instructions: Some((Counter::Control, 1)), ..Site::default() };
    match block.terminator {
        Terminator::Jump(_) => Site { instructions: None, ..site },
        Terminator::Branch(..) => Site { role: Role::Branch, ..site },
        Terminator::Return(_) | Terminator::Exit => site,
    }
}

/// A warp issues all the loads that it can before it waits for one. It must wait again for a load that follows
/// from another, or that comes after a barrier.
fn mark_waits(block: &BasicBlockData, sites: &mut [Site]) {
    let mut rounds = rustc_hash::FxHashMap::<Value, u32>::default();
    let (mut floor, mut most) = (0, 0);
    for (inst, site) in block.insts.iter().zip(sites) {
        let mut round = inst.args.iter().filter_map(|arg| rounds.get(arg).copied()).fold(floor, u32::max);
        match site.role {
            Role::Access(Access { space: Space::Global | Space::Generic, action: Action::Load, .. })
            | Role::Texture => round += 1,
            Role::Barrier => floor = most,
            _ => {}
        }
        site.waits = round > most;
        most = most.max(round);
        rounds.extend(inst.results.iter().map(|&result| (result, round)));
    }
}
