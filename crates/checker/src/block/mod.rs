//! Follows one thread's blocks through the interpreter, and hands each step to the checks that it concerns.

mod bounds;
mod convergence;
mod faults;
mod order;
mod races;
mod regular;
mod undefined;

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use warploom_device::Blocks;
use warploom_engine::{Dim3, FaultKind, Launch, unflatten};
use warploom_findings::{Finding, Kind, Place, Severity};
use warploom_interpreter::{Event, Observer};
use warploom_ir::{Op, Service};

use self::bounds::Extent;
use self::convergence::Convergence;
use self::faults::Spin;
use self::order::Order;
use self::races::Postponed;
use self::undefined::Undefined;
use crate::launch::{Found, Topic, Watch};
use crate::plan::{Plan, SiteId};
use crate::regions::{Defined, Region};
use crate::shadow::{PAGE, Page};
use crate::{Lanes, progress};

pub struct Block<'a> {
    watch: &'a Watch,
    plan: &'a Plan,
    launch: &'a Launch<'a>,
    /// The generic addresses at which these begin.
    shared_window: u64,
    local_window: u64,
    parameter_window: u64,
    local_bytes: u64,
    /// How many frees came before the launch.
    frees: u64,
    index: u64,
    /// The step under way.
    site: SiteId,
    warp: usize,
    lanes: Lanes,

    /// What each site's address must lie in, and the regions that were last touched.
    extents: FxHashMap<SiteId, Rc<[Extent]>>,
    recent: Vec<Arc<Region>>,
    /// By site: where in shared or global memory its last access fell.
    habits: Vec<Option<Rc<Extent>>>,
    shared_pages: Vec<Page>,
    postponed: Postponed,
    shared_defined: Defined,
    local_defined: Defined,
    order: Order,
    undefined: Undefined,
    convergence: Convergence,
    spin: Spin,
    pub found: Found,
}

impl<'a> Block<'a> {
    pub fn new(watch: &'a Watch, blocks: &Blocks<'a>, frees: u64) -> Self {
        let (launch, arena) = (blocks.setting(), blocks.arena());
        let generic = |address: usize| (address as u64).wrapping_sub(launch.memory_offset);
        let mut block = Self {
            watch,
            plan: &watch.plan,
            launch,
            shared_window: generic(arena.shared.start),
            local_window: generic(arena.local.start),
            parameter_window: generic(launch.parameters.as_ptr() as usize),
            local_bytes: arena.local.len() as u64,
            frees,
            index: blocks.range().start,
            site: 0,
            warp: 0,
            lanes: 0,
            extents: FxHashMap::default(),
            recent: Vec::new(),
            shared_pages: Vec::new(),
            habits: vec![None; watch.plan.sites.len()],
            postponed: Postponed::default(),
            shared_defined: Defined::default(),
            local_defined: Defined::default(),
            order: Order::default(),
            undefined: Undefined::default(),
            convergence: Convergence::default(),
            spin: Spin::default(),
            found: Found::new(),
        };
        block.resumed();
        block
    }

    fn shared_bytes(&self) -> u64 {
        u64::from(self.plan.kernel.shared_size + self.launch.dynamic_shared)
    }

    /// Counts a finding, which is only put into words the first time.
    #[cold]
    fn report(&mut self, topic: Topic, count: u32, describe: impl FnOnce(&Self) -> Finding) {
        match self.found.get_mut(&topic) {
            Some((_, known)) => known.count += u64::from(count),
            None => {
                let finding =
                    Finding { kind: topic.0, severity: topic.1, count: count.into(), ..describe(self) };
                self.found.insert(topic, (self.index, finding));
            }
        }
    }

    /// Reports an error of these lanes at the present site.
    fn report_here(&mut self, kind: Kind, lanes: Lanes, describe: impl FnOnce(&Self, usize) -> Finding) {
        let first = lanes.trailing_zeros() as usize;
        self.report((kind, Severity::Error, [self.site; 2]), lanes.count_ones(), |block| {
            describe(block, first)
        });
    }

    fn error(&self, kind: Kind, what: &str, help: &str) -> Finding {
        Finding::error(kind, format!("{what} in kernel `{}`", self.plan.name), help)
    }

    /// `thread (1,0,0) of block (2,0,0)`.
    fn name_thread(&self, block: u64, thread: usize) -> String {
        let ([x, y, z], [i, j, k]) =
            (unflatten(thread as u64, self.launch.block), unflatten(block, self.launch.grid));
        format!("thread ({x},{y},{z}) of block ({i},{j},{k})")
    }

    /// The present site, labelled with what a lane did there.
    fn here(&self, verb: &str, lane: usize) -> Place {
        self.plan
            .place(self.site, format!("{verb} by {}", self.name_thread(self.index, self.warp * 32 + lane)))
    }

    fn stand_aside(&self) {
        progress::set_running(false);
        self.watch.baton.iter().for_each(progress::Baton::pass);
    }
}

impl Drop for Block<'_> {
    fn drop(&mut self) {
        progress::advance();
        self.stand_aside();
    }
}

impl Observer for Block<'_> {
    fn block(&mut self, [x, y, z]: Dim3) {
        let [width, height, _] = self.launch.grid.map(u64::from);
        self.index = (u64::from(z) * height + u64::from(y)) * width + u64::from(x);
        let (threads, shared) = (self.launch.threads_per_block() as usize, self.shared_bytes());
        self.shared_pages.resize_with(shared.div_ceil(PAGE) as usize, Page::default);
        self.shared_pages.iter_mut().for_each(|page| page.reset(shared));
        self.postponed.restart(false);
        self.shared_defined.reset(shared);
        self.local_defined.reset(self.local_bytes);
        self.order.start(self.index as u32, threads);
        self.undefined.start(threads.div_ceil(32), self.plan.values);
        self.convergence.start(threads);
        self.spin = Spin::default();
        self.watch.meter.count_block(&self.plan.name);
        progress::advance();
    }

    fn step(&mut self, event: &Event) -> Result<(), FaultKind> {
        let (id, block) = event.basic_block();
        let inst = block.insts.get(event.index());
        self.site = self.plan.site_at(event.function(), id, event.index());
        (self.warp, self.lanes) = (event.warp() as usize, event.lanes());
        let Some(inst) = inst else {
            self.pass_undefined_on(event, &block.terminator);
            self.end_basic_block(&block.terminator);
            return self.spin.jump(event, &block.terminator);
        };
        if self.undefined.is_present() || matches!(inst.op, Op::Undefined) {
            self.compute_undefined(event, inst);
        }
        match inst.op {
            Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) => {
                self.access_regularly(event, inst, access).unwrap_or_else(|| self.access(event, inst, access))
            }
            Op::Compare(_) => self.spin.compare(event, self.site),
            Op::Fence(scope) => self.order.fence(self.warp, self.lanes, scope),
            Op::Barrier(barrier) => self.arrive(event, barrier),
            Op::Shuffle | Op::Ballot | Op::WarpSync => self.await_members(event, inst),
            _ => {}
        }
        Ok(())
    }

    fn wants_routine(&self) -> bool {
        self.undefined.is_present() || self.spin.is_suspicious()
    }

    fn barrier(&mut self, number: u32, _warps: u32) {
        self.open_barrier(number as usize);
    }

    fn meeting(&mut self, warp: u32, lanes: Lanes) {
        self.warp = warp as usize;
        self.meet(lanes);
    }

    fn served(&mut self, service: Service, args: &[u64], results: &[u64]) {
        let (regions, place) = (&self.watch.checker.regions, || self.plan.place(self.site, String::new()));
        match service {
            Service::Malloc => regions.allocate_on_heap(results[0], args[0], place()),
            Service::Free => regions.free_on_heap(args[0], place()),
            _ => {}
        }
    }

    fn pausing(&mut self) -> Result<(), FaultKind> {
        self.spin.pause(self.watch.is_hopeless(self.index))?;
        self.stand_aside();
        Ok(())
    }

    fn resumed(&mut self) {
        self.watch.baton.iter().for_each(progress::Baton::take);
        progress::set_running(true);
    }
}
