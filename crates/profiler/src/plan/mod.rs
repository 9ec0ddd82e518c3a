//! What each instruction of the IR stands for on a GPU. This is worked out once for a kernel.
//!
//! Each instruction of the PTX has a `price`. NVIDIA's assembler then changes what reaches memory, by `narrowing`
//! loads, `joining` neighbours and `combining` atomics.

mod combining;
mod joining;
mod narrowing;
mod price;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use warploom_ir::BinaryOp::{Add, Mul, Shl};
use warploom_ir::cfg::Cfg;
use warploom_ir::{
    AtomicOp, BasicBlock, BasicBlockData, Conversion, Function, FunctionId, Inst, Kernel, Location, Op,
    SecondaryMap, Service, Space, Special, Terminator, Type, Value,
};
use warploom_model::Gpu;

pub use self::combining::Combined;
pub use self::price::{Price, TENSOR_STEP};
use crate::counters::Counter;
use crate::request::Action;

/// An instruction or a terminator.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub location: Option<Location>,
    pub price: Price,
    pub role: Role,
    /// The warp cannot have asked for this load together with any earlier one.
    pub waits: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Role {
    #[default]
    Other,
    Access(Access),
    Branch {
        leaves_loop: bool,
    },
    Barrier,
    Texture,
    /// Between single and double precision.
    Conversion,
}

#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub space: Space,
    pub action: Action,
    /// Added to the instruction's first argument.
    pub offset: i32,
    pub bytes: u32,
    /// How much further on a second request of the same size goes.
    pub second: Option<i32>,
    pub combined: Combined,
    /// Whether it moves a part of a matrix for a tensor core.
    pub is_fragment: bool,
}

pub struct Plan {
    pub kernel: Arc<Kernel>,
    pub sites: Vec<Site>,
    /// The spaces in which it has atomic additions of floats.
    pub adds_floats_in: FxHashSet<Space>,
    first_sites: SecondaryMap<FunctionId, SecondaryMap<BasicBlock, usize>>,
}

impl Plan {
    pub fn new(launched: &warploom_device::Function, gpu: &Gpu) -> Self {
        let kernel = launched.shared_kernel();
        let adds_floats_in =
            kernel.functions.values().flat_map(Function::insts).filter_map(|inst| match inst.op {
                Op::Atomic(AtomicOp::FAdd | AtomicOp::FAddFlush, at) => Some(at.space),
                _ => None,
            });
        let mut plan = Self {
            kernel: kernel.clone(),
            sites: Vec::new(),
            adds_floats_in: adds_floats_in.collect(),
            first_sites: SecondaryMap::new(),
        };
        let (mut origins, mut priced) = (launched.origins().into_iter(), FxHashSet::default());
        for (id, function) in &kernel.functions {
            let definitions = Definitions::new(function);
            let (addresses, varies) =
                (joining::Addresses::new(kernel, &definitions), combining::varying(function));
            let exits = loop_exits(function);
            for (block, data) in &function.blocks {
                let site = |(inst, origin): (&Inst, Option<(u32, String)>)| {
                    let (is_first, opcode) = origin
                        .map_or_else(Default::default, |(number, opcode)| (priced.insert(number), opcode));
                    let mut role = definitions.role(inst, &opcode);
                    if let Role::Access(access) = &mut role {
                        narrowing::run(&definitions, inst, access);
                        access.combined = combining::of(&definitions, &varies, inst, gpu);
                    }
                    let price = definitions.price(inst, role, is_first.then_some(&opcode));
                    Site { location: inst.location, price, role, waits: false }
                };
                let mut sites: Vec<Site> = data.insts.iter().zip(&mut origins).map(site).collect();
                joining::run(&addresses, &data.insts, &mut sites, gpu);
                mark_waits(data, &mut sites);
                sites.push(terminator(data, &varies, exits[block]));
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
struct Definitions<'f> {
    function: &'f Function,
    /// Block parameters have none.
    insts: SecondaryMap<Value, Option<&'f Inst>>,
    is_used: SecondaryMap<Value, bool>,
    /// Whether anything but an integer addition reads it.
    escapes_additions: SecondaryMap<Value, bool>,
}

impl<'f> Definitions<'f> {
    fn new(function: &'f Function) -> Self {
        let (insts, is_used, escapes_additions) = Default::default();
        let mut this = Self { function, insts, is_used, escapes_additions };
        for inst in function.insts() {
            inst.results.iter().for_each(|&result| this.insts[result] = Some(inst));
        }
        let read =
            function.insts().flat_map(|inst| inst.args.iter().map(|&arg| (arg, inst.op == Op::Binary(Add))));
        let passed_on = function.blocks.values().flat_map(|block| block.terminator.uses());
        for (value, is_added) in read.chain(passed_on.map(|value| (value, false))) {
            this.is_used[value] = true;
            this.escapes_additions[value] |= !is_added;
        }
        this
    }

    fn op(&self, value: Value) -> Option<Op> {
        Some(self.insts[value]?.op)
    }

    fn role(&self, inst: &Inst, opcode: &str) -> Role {
        let is_double = |&value: &Value| self.function.types[value] == Type::B64;
        let access = |at: warploom_ir::Access, action, values: &[Value]| {
            let bytes = values.iter().map(|&value| self.function.types[value].bytes()).sum();
            let (space, offset) = (at.space, at.offset);
            Role::Access(Access {
                space,
                action,
                offset,
                bytes,
                second: None,
                combined: Combined::Never,
                is_fragment: opcode.starts_with("wmma"),
            })
        };
        match inst.op {
            Op::Load(from) if from.space != Space::Param => access(from, Action::Load, &inst.results),
            Op::Store(to) => access(to, Action::Store, &inst.args[1..]),
            Op::Atomic(_, at) => access(at, Action::Atomic, &inst.results),
            Op::Barrier(_) => Role::Barrier,
            Op::Convert(Conversion::FloatWiden | Conversion::FloatNarrow)
                if opcode.starts_with("cvt") && inst.args.iter().chain(&inst.results).any(is_double) =>
            {
                Role::Conversion
            }
            Op::Service(
                Service::Texture { .. }
                | Service::TextureGather { .. }
                | Service::SurfaceLoad { .. }
                | Service::SurfaceStore { .. }
                | Service::SurfaceStoreTexel { .. },
            ) => Role::Texture,
            _ => Role::Other,
        }
    }

    /// The first step of an expansion has the `opcode` of the PTX, and pays for all of it.
    fn price(&self, inst: &Inst, role: Role, opcode: Option<&str>) -> Price {
        // A product that is only added to something makes one instruction with that sum.
        let is_fused = |&value: &Value| {
            matches!(self.op(value), Some(Op::Binary(Mul | Shl))) && !self.escapes_additions[value]
        };
        match (role, inst.op, opcode) {
            (Role::Access(access), ..) => {
                Price::several(Counter::Memory, 1 + u8::from(access.second.is_some()))
            }
            (Role::Conversion, ..) => Price::several(Counter::Special, 1),
            // These are fetched into registers. Constants are operands.
            (
                _,
                Op::Special(Special::ThreadIdx(_) | Special::BlockIdx(_) | Special::BlockDim(_))
                | Op::Load(_),
                _,
            ) => Price::several(Counter::Integer, 1),
            (.., None) => Price::default(),
            (_, op, Some(opcode)) => match (op, opcode.split('.').next()) {
                (Op::Binary(Mul | Shl), Some("mul" | "shl")) if is_fused(&inst.results[0]) => {
                    Price::default()
                }
                (Op::Convert(_), _) if opcode.starts_with("mul.wide") => Price::default(),
                (Op::Binary(Add), Some("add")) if inst.args.iter().any(is_fused) => {
                    Price::several(Counter::Integer, 1)
                }
                _ => Price::of(opcode),
            },
        }
    }
}

fn terminator(block: &BasicBlockData, varies: &SecondaryMap<Value, bool>, leaves_loop: bool) -> Site {
    let (count, role) = match block.terminator {
        Terminator::Jump(_) => return Site::default(),
        // Where lanes may part, the warp also notes where they meet again, and waits there.
        Terminator::Branch(condition, _) => {
            (if varies[condition] && !leaves_loop { 3 } else { 1 }, Role::Branch { leaves_loop })
        }
        Terminator::Return(_) | Terminator::Exit => (1, Role::Other),
    };
    Site { location: block.location, price: Price::several(Counter::Control, count), role, waits: false }
}

/// The basic blocks from which an edge leaves a loop.
fn loop_exits(function: &Function) -> SecondaryMap<BasicBlock, bool> {
    let cfg = Cfg::new(function);
    let (dominators, mut exits) = (cfg.dominators(), SecondaryMap::new());
    for &header in &cfg.order {
        let latches = cfg.predecessors[header].iter().filter(|&&from| dominators.dominates(header, from));
        let (mut pending, mut body): (Vec<_>, _) = (latches.copied().collect(), FxHashSet::default());
        while let Some(block) = pending.pop() {
            if body.insert(block) && block != header {
                pending.extend(&cfg.predecessors[block]);
            }
        }
        body.iter()
            .for_each(|&block| exits[block] |= cfg.successors[block].iter().any(|next| !body.contains(next)));
    }
    exits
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
