//! One run of a launch: the loop in which each thread of the pool takes blocks to an engine.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use warploom_engine::{self as engine, Arena, Fault, FaultKind};

use super::Launch;
use super::arena::Arenas;
use super::host::{Host, Leavings};
use super::tiers::Variant;
use crate::error::Result;
use crate::memory::Buffer;
use crate::observer::{Blocks, LaunchObserver, observer};
use crate::operation::Operation;
use crate::report;
use crate::scheduler::{Grain, Turn};
use crate::sync::Mutex;

/// While compiled code may yet come, a task is about this many warp instructions, so that threads soon switch.
const INTERPRETED_TASK: u64 = 100_000;

/// A launch in a stream.
pub struct Run {
    pub(super) setting: Setting,
    variant: Arc<Variant>,
    interpreted_blocks: AtomicU64,
    observer: Option<Box<dyn LaunchObserver>>,
}

/// All of a run that does not depend on its engine.
pub(super) struct Setting {
    pub launch: Launch,
    /// What a cooperative launch's blocks synchronise through.
    workspace: Option<Box<Buffer>>,
    /// These are fixed when the launch is queued.
    stack_size: u32,
    huge_allocations: bool,
    pub leavings: Mutex<Option<Box<Leavings>>>,
}

impl Setting {
    fn for_engine<'a>(&'a self, host: &'a Host) -> engine::Launch<'a> {
        let (function, shape) = (self.launch.function(), self.launch.shape());
        let (context, platform) = (function.context(), function.context().platform());
        engine::Launch {
            grid: shape.grid,
            block: shape.block,
            dynamic_shared: shape.dynamic_shared,
            parameters: self.launch.arguments(),
            variables: &function.variables,
            memory_offset: platform.memory.offset(context.device()),
            huge_allocations: self.huge_allocations,
            workspace: self.workspace.as_ref().map_or(0, |buffer| buffer.range().start),
            multiprocessors: platform.model.multiprocessors,
            stack_size: self.stack_size,
            host,
        }
    }
}

impl Run {
    pub(super) fn new(launch: Launch) -> Result<Self> {
        let context = launch.function().context();
        let (platform, timed, stack_size) = (context.platform(), context.is_timing(), context.stack_size());
        let workspace = launch
            .shape()
            .cooperative
            .then(|| Buffer::new(&platform.memory, context.device(), 8).map(Box::new));
        let huge_allocations = platform.memory.has_huge_allocations();
        let setting = Setting {
            launch,
            workspace: workspace.transpose()?,
            stack_size,
            huge_allocations,
            leavings: Mutex::default(),
        };
        let host = Host::new(&setting, None);
        let variant =
            setting.launch.function().tiers.choose(&setting.for_engine(&host), &platform.settings, timed)?;
        drop(host);
        let observer = observer().and_then(|observer| observer.watch(&setting.launch));
        Ok(Self { setting, variant, interpreted_blocks: AtomicU64::new(0), observer })
    }

    pub(crate) fn observer(&self) -> Option<&dyn LaunchObserver> {
        self.observer.as_deref()
    }

    /// What it runs.
    pub fn launch(&self) -> &Launch {
        &self.setting.launch
    }

    /// Runs blocks for as long as `turn` has any. A failure becomes the context's.
    pub(crate) fn run(&self, turn: &mut Turn) {
        let host = Host::new(&self.setting, Some(turn));
        let work = |arenas: &mut Arenas| {
            warploom_os::with_standard_floats(|| match self.observer() {
                Some(observer) => self.run_observed(&host, arenas, observer),
                None => self.run_tasks(&host, arenas),
            })
        };
        if let Err(error) = Arenas::lend(work).and_then(|outcome| outcome) {
            self.launch().function().context().fail(error);
        }
    }

    fn run_tasks(&self, host: &Host, arenas: &mut Arenas) -> Result<()> {
        let (function, shape) = (self.launch().function(), self.launch().shape());
        let (launch, settings) = (self.setting.for_engine(host), &function.context().platform().settings);
        let shared = (function.static_shared_bytes() + shape.dynamic_shared) as usize;
        let mut provisional_task = 1;
        loop {
            let (engine, provisional) = function.tiers.engine(&self.variant, settings);
            let grain = match (self.launch().may_poll(), provisional) {
                (true, _) => Grain::Single,
                (_, true) => Grain::AtMost(provisional_task),
                _ if engine.likes_long_tasks() => Grain::Coarse,
                _ => Grain::Even,
            };
            let Some(blocks) = host.next_task(grain) else { return Ok(()) };
            let arena = arenas.for_block(shared, engine.local_bytes(&launch))?;
            // SAFETY: the arena is this thread's, and `Memory` lays addresses out so that all others fault.
            match unsafe { engine.run(&launch, &arena, blocks.clone()) } {
                Ok(work) if provisional => provisional_task = self.count(&launch, blocks, work),
                Ok(_) => {}
                Err(fault) => return self.fail(&fault, &arena),
            }
        }
    }

    fn run_observed(&self, host: &Host, arenas: &mut Arenas, observer: &dyn LaunchObserver) -> Result<()> {
        let (launch, setting) = (self.launch(), &self.setting.for_engine(host));
        let (function, interpreter) = (launch.function(), &launch.function().tiers.interpreter);
        let shared = (function.static_shared_bytes() + launch.shape().dynamic_shared) as usize;
        while let Some(range) = host.next_task(if launch.may_poll() { Grain::Single } else { Grain::Even }) {
            let arena = &arenas.for_block(shared, engine::Engine::local_bytes(interpreter, setting))?;
            if let Err(fault) = observer.run(Blocks { launch, setting, arena, interpreter, range }) {
                if observer.explains_faults() {
                    function.context().fail_quietly(report::kernel_fault(function, &fault, arena));
                }
                return self.fail(&fault, arena);
            }
        }
        Ok(())
    }

    /// Takes the blocks that were just interpreted as a sample of the rest. Returns a size for the next task.
    fn count(&self, launch: &engine::Launch, blocks: Range<u64>, work: u64) -> u64 {
        let (function, count) = (self.launch().function(), blocks.end - blocks.start);
        let left =
            self.launch().shape().blocks() - (self.interpreted_blocks.fetch_add(count, Relaxed) + count);
        let each = (work / count).max(1);
        function.tiers.count(
            &self.variant,
            launch,
            &function.context().platform().settings,
            work,
            left.saturating_mul(each),
        );
        (INTERPRETED_TASK / each).max(1)
    }

    fn fail(&self, fault: &Fault, arena: &Arena) -> Result<()> {
        let function = self.launch().function();
        let error = report::kernel_fault(function, fault, arena);
        match fault.kind {
            // An assertion has printed its own message.
            FaultKind::Assert | FaultKind::Cancelled => _ = function.context().fail_quietly(error),
            _ => return Err(error),
        }
        Ok(())
    }

    /// Prints what this kernel and those before it have printed so far.
    pub(crate) fn flush_output(&self) {
        let context = self.launch().function().context();
        self.setting.leavings.lock().iter_mut().for_each(|leavings| leavings.hand_over_output(context));
        context.flush_output();
    }

    /// Hands over what the kernel printed, and returns the kernels that it launched.
    pub(crate) fn finish(self) -> Vec<Operation> {
        if let Some(observer) = self.observer {
            observer.finish();
        }
        let leavings = self.setting.leavings.lock().take();
        leavings
            .map_or_else(Vec::new, |leavings| leavings.hand_over(self.setting.launch.function().context()))
    }
}
