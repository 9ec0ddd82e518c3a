//! What can be known of a kernel before it runs. Each instruction and terminator is a numbered [`Site`].

mod idioms;
mod provenance;

use std::sync::Arc;

use warploom_findings::Place;
use warploom_ir::cfg::Cfg;
use warploom_ir::{
    AtomicOp, BasicBlock, EntityRef, Function, FunctionId, Kernel, Location, Op, Ordering, Scope,
    SecondaryMap, Value,
};

pub use self::idioms::Idiom;
pub use self::provenance::{Base, Bases};
use crate::streams::Manner;

pub type SiteId = u32;

pub struct Site {
    pub function: FunctionId,
    pub block: BasicBlock,
    pub location: Option<Location>,
    /// `None` for a terminator.
    pub op: Option<Op>,
    pub idiom: Idiom,
    /// How many bytes a lane accesses.
    pub size: u8,
    /// What its address may have been computed from. Empty if that is not known.
    pub bases: Bases,
}

impl Site {
    pub fn writes(&self) -> bool {
        !matches!(self.op, Some(Op::Load(_)))
    }

    fn ordering(&self) -> (Ordering, Scope) {
        match self.op {
            Some(Op::Atomic(_, access)) => (access.ordering.max(Ordering::Relaxed), access.scope),
            Some(Op::Store(_)) if self.idiom == Idiom::Unlock => (Ordering::Volatile, Scope::Device),
            Some(Op::Load(access) | Op::Store(access)) => (access.ordering, access.scope),
            _ => (Ordering::Weak, Scope::Device),
        }
    }

    /// Whether it is meant to be seen by, or to see, threads that it is not ordered with.
    pub fn is_strong(&self) -> bool {
        self.ordering().0 != Ordering::Weak
    }

    pub fn manner(&self) -> Manner {
        match (self.is_strong(), self.writes()) {
            (true, _) => Manner::Strong,
            (_, true) => Manner::Write,
            _ => Manner::Read,
        }
    }

    pub fn verb(&self) -> &'static str {
        match self.op {
            Some(Op::Load(_)) => "read",
            Some(Op::Store(_)) => "written",
            _ => "updated atomically",
        }
    }
}

pub struct Plan {
    /// As the source spells it.
    pub name: String,
    pub kernel: Kernel,
    /// No optimiser has touched it, so it computes nothing that the source does not.
    pub is_plain: bool,
    /// It has a fence or a release, without which no flag orders anything.
    pub releases: bool,
    /// It has a loop that waits for a volatile or atomic value.
    pub waits: bool,
    /// What its blocks do may depend on the order in which they run.
    pub communicates: bool,
    /// It has barriers or warp operations.
    pub converges: bool,
    pub sites: Vec<Site>,
    first_sites: SecondaryMap<FunctionId, SecondaryMap<BasicBlock, SiteId>>,
    first_values: SecondaryMap<FunctionId, usize>,
    pub values: usize,
}

impl Plan {
    pub fn new(kernel: &Arc<Kernel>, is_plain: bool) -> Self {
        let (mut sites, mut values) = (Vec::new(), 0);
        let mut first_sites = SecondaryMap::<_, SecondaryMap<_, _>>::new();
        let mut first_values = SecondaryMap::new();
        for (id, function) in &kernel.functions {
            let (bases, idioms) = (provenance::run(kernel, id), idioms::Idioms::new(function));
            first_values[id] = values;
            values += function.types.len();
            for (block, data) in &function.blocks {
                first_sites[id][block] = sites.len() as SiteId;
                let site = |location, op, idiom, size, bases| Site {
                    function: id,
                    block,
                    location,
                    op,
                    idiom,
                    size,
                    bases,
                };
                for (index, inst) in data.insts.iter().enumerate() {
                    let is_access = matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::Atomic(..));
                    let bases = is_access.then(|| bases[inst.args[0]].clone()).flatten().unwrap_or_default();
                    let moved = if let Op::Store(_) = inst.op { &inst.args[1..] } else { &inst.results[..] };
                    let size = moved.iter().map(|&value| function.types[value].bytes()).sum::<u32>() as u8;
                    sites.push(site(inst.location, Some(inst.op), idioms.of(block, index), size, bases));
                }
                sites.push(site(data.location, None, Idiom::None, 0, Bases::new()));
            }
        }
        let releases = sites.iter().any(|site: &Site| {
            matches!(site.op, Some(Op::Fence(_))) || site.ordering().0 >= Ordering::Release
        });
        let waits = sites.iter().any(|site| site.idiom == Idiom::Wait);
        let takes_tickets = sites.iter().any(|site| site.idiom == Idiom::Ticket);
        Self {
            name: warploom_device::demangled(&kernel.name),
            kernel: Kernel::clone(kernel),
            is_plain,
            releases,
            waits,
            communicates: releases || takes_tickets || warploom_interpreter::polls(kernel),
            converges: kernel
                .uses(|op| matches!(op, Op::Barrier(_) | Op::Shuffle | Op::Ballot | Op::WarpSync)),
            sites,
            first_sites,
            first_values,
            values,
        }
    }

    #[inline(always)]
    pub fn site_at(&self, function: FunctionId, block: BasicBlock, index: usize) -> SiteId {
        self.first_sites[function][block] + index as SiteId
    }

    #[inline(always)]
    pub fn site(&self, site: SiteId) -> &Site {
        &self.sites[site as usize]
    }

    /// A number for the value among all the kernel's.
    #[inline(always)]
    pub fn number(&self, function: FunctionId, value: Value) -> usize {
        self.first_values[function] + value.index()
    }

    pub fn place(&self, site: SiteId, label: String) -> Place {
        self.place_at(self.site(site).location, label)
    }

    pub fn place_at(&self, location: Option<Location>, label: String) -> Place {
        let Some(Location { file, line, column }) = location else { return Place::default() };
        Place { file: self.kernel.files[file].clone(), line, column, label, ..Place::default() }
    }

    /// Whether a site is CUB's own, or Thrust's in one of its kernels. They compute on the unused items of a partial
    /// tile, and order blocks by relaxed flags, and no user can mend either.
    pub fn is_in_cccl(&self, site: SiteId) -> bool {
        let file = self.site(site).location.map(|at| &self.kernel.files[at.file]);
        let is_in = |folder| file.is_some_and(|file| file.contains(folder));
        is_in("/include/cub/")
            || self.is_cccl_kernel()
                && (file.is_none() || is_in("/include/thrust/") || is_in("/include/cuda/"))
    }

    fn is_cccl_kernel(&self) -> bool {
        ["_ZN3cub", "_ZN6thrust"].iter().any(|namespace| self.kernel.name.starts_with(namespace))
    }

    /// Whether two accesses to the same bytes, with nothing to order them, are a race.
    pub fn conflict(&self, sites: [SiteId; 2], in_shared: bool, in_one_block: bool) -> bool {
        if !in_one_block && self.is_cccl_kernel() && sites.iter().all(|&site| self.is_in_cccl(site)) {
            return false;
        }
        let [one, other] = sites.map(|site| self.site(site));
        let is_peek = |load: &Site, atomic: &Site| {
            load.idiom == Idiom::Peek
                && matches!(atomic.op, Some(Op::Atomic(op, _)) if !matches!(op, AtomicOp::Add | AtomicOp::FAdd | AtomicOp::FAddFlush))
        };
        if !one.is_strong() || !other.is_strong() {
            return (one.writes() || other.writes()) && !is_peek(one, other) && !is_peek(other, one);
        }
        let [(ordering, scope), (other_ordering, other_scope)] = [one.ordering(), other.ordering()];
        if ordering == Ordering::Volatile && other_ordering == Ordering::Volatile {
            // In shared memory, and where nothing waits or fences, `volatile` means a trust in lockstep.
            let is_protocol = self.releases || self.waits;
            return !is_protocol && (in_shared || one.writes() && other.writes());
        }
        !in_one_block && (scope == Scope::Block || other_scope == Scope::Block)
    }

    /// Whether a thread that did `effect` without coming to `meeting` has gone past it, and has not merely left
    /// by another way. Leaving a loop and returning from inside one differ only in where their lines are.
    pub fn is_past(&self, effect: SiteId, meeting: SiteId) -> bool {
        let (effect, meeting) = (self.site(effect), self.site(meeting));
        let function = &self.kernel.functions[meeting.function];
        if effect.function != meeting.function
            || Cfg::new(function).dominators().dominates(meeting.block, effect.block)
        {
            return false;
        }
        let is_lower = effect
            .location
            .zip(meeting.location)
            .is_some_and(|(effect, meeting)| effect.file == meeting.file && effect.line > meeting.line);
        reachable(function, meeting.block, |from, to| is_lower || to > from)[effect.block]
    }
}

/// The blocks that `start` leads to over the chosen edges. Blocks are numbered so that only back edges lead down.
fn reachable(
    function: &Function,
    start: BasicBlock,
    chosen: impl Fn(BasicBlock, BasicBlock) -> bool,
) -> SecondaryMap<BasicBlock, bool> {
    let (mut reached, mut pending) = (SecondaryMap::<_, bool>::new(), vec![start]);
    while let Some(from) = pending.pop() {
        let targets = function.blocks[from].terminator.edges().iter().map(|edge| edge.target);
        pending.extend(targets.filter(|&to| chosen(from, to) && !std::mem::replace(&mut reached[to], true)));
    }
    reached
}
