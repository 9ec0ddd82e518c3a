//! The profiler. It watches the interpreter, and applies a GPU's rules to what it sees.
//!
//! A kernel's `plan` says what each instruction stands for on a GPU. While blocks run, a `tally` counts them and
//! prices each `request` to memory. A finished launch becomes a `profile`, with an `estimate` of its time. At
//! exit, the `report` adds `advice` and a `timeline`.
#![forbid(unsafe_code)]

mod advice;
mod counters;
mod estimate;
mod joining;
mod plan;
mod profile;
mod ranges;
mod report;
mod request;
mod sample;
mod tally;
mod timeline;
mod units;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use warploom_device::sync::Mutex;
use warploom_device::{
    Allocation, Blocks, Context, Launch, LaunchObserver, Observer, Operation, Platform, Stream, demangled,
};
use warploom_engine::Fault;
use warploom_model::Gpu;

pub use crate::ranges::{pop_range, push_range};

use crate::plan::Plan;
use crate::profile::{Profile, Setup};
use crate::report::Report;
use crate::sample::Sample;
use crate::tally::{Tally, Watcher};
use crate::timeline::{Entry, Task};

/// Each kernel's first launches keep their own lines. Later ones only add theirs to the kernel's.
const LAUNCHES_WITH_LINES: u64 = 100;

/// Makes the profiler of this process, which writes its report to `output` at exit.
pub fn start(output: &Path) -> &'static dyn Observer {
    let sample = std::env::var("WARPLOOM_SAMPLE").ok().and_then(|blocks| blocks.parse().ok());
    Box::leak(Box::new(Profiler { output: output.to_owned(), sample, record: Arc::default() }))
}

struct Profiler {
    output: PathBuf,
    /// The most blocks to watch in one launch.
    sample: Option<u64>,
    record: Arc<Mutex<Record>>,
}

#[derive(Default)]
struct Record {
    plans: Vec<Arc<Plan>>,
    launches: Vec<Option<Profile>>,
    kernels: Vec<Profile>,
    entries: Vec<Entry>,
    allocated: u64,
}

fn gpu() -> &'static Gpu {
    Platform::started().and_then(Platform::gpu).unwrap_or(Gpu::USUAL)
}

impl Record {
    fn submit(&mut self, stream: &Stream, position: u64, task: Task) {
        let ranges = ranges::current();
        self.entries.push(Entry::Operation {
            stream: stream.id(),
            kind: stream.kind(),
            position,
            task,
            ranges,
        });
    }
}

impl Observer for Profiler {
    fn allocated(&self, allocation: &Allocation) {
        self.record.lock().allocated += allocation.size;
    }

    fn freed(&self, allocation: &Allocation) {
        let mut record = self.record.lock();
        record.allocated = record.allocated.saturating_sub(allocation.size);
    }

    fn submitted(&self, stream: &Stream, position: u64, operation: &Operation) {
        let task = match operation {
            Operation::Work(work) => Task::of_transfer(work),
            Operation::Wait(mark) => {
                Some(Task::Wait { stream: mark.stream().id(), position: mark.position() })
            }
            _ => None,
        };
        task.into_iter().for_each(|task| self.record.lock().submit(stream, position, task));
    }

    fn host_waited(&self, stream: &Stream, position: u64) {
        self.record.lock().entries.push(Entry::HostWaited { stream: stream.id(), position });
    }

    fn host_waited_for_all(&self, _: &Context) {
        self.record.lock().entries.push(Entry::HostWaitedForAll);
    }

    fn watch(&self, launch: &Launch) -> Option<Box<dyn LaunchObserver>> {
        let (function, shape, mut record) = (launch.function(), *launch.shape(), self.record.lock());
        let known =
            record.plans.iter().find(|plan| Arc::ptr_eq(&plan.kernel, function.shared_kernel())).cloned();
        let plan = known.unwrap_or_else(|| {
            let plan = Arc::new(Plan::new(function.shared_kernel()));
            record.plans.push(plan.clone());
            plan
        });
        let setup = Setup {
            plan,
            name: demangled(function.name()),
            shape,
            shared_bytes: function.static_shared_bytes() + shape.dynamic_shared,
            registers: function.registers(),
            registers_known: function.registers_known(),
        };
        record.launches.push(None);
        Some(Box::new(Running {
            number: record.launches.len() - 1,
            setup,
            sample: self.sample.and_then(|size| Sample::of(shape.blocks(), size)),
            tally: Mutex::default(),
            failed: AtomicBool::new(false),
            record: self.record.clone(),
        }))
    }

    fn exit(&self) {
        let record = self.record.lock();
        let write = || {
            let mut file = BufWriter::new(File::create(&self.output)?);
            Report::new(gpu(), &record.launches, &record.kernels, &record.entries).write(&mut file)?;
            file.flush()
        };
        if let Err(error) = write() {
            eprintln!("warploom: error: cannot write the profile to {}: {error}", self.output.display());
        }
    }
}

/// A launch under way.
struct Running {
    number: usize,
    setup: Setup,
    sample: Option<Sample>,
    tally: Mutex<Tally>,
    failed: AtomicBool,
    record: Arc<Mutex<Record>>,
}

impl Running {
    fn run_watched(&self, blocks: &mut Blocks, watcher: &mut Watcher) -> Result<u64, Fault> {
        let mut rest = blocks.range();
        let Some(sample) = self.sample else { return blocks.run(rest, Some(watcher)) };
        for block in sample.within(blocks.range()) {
            blocks.run(rest.start..block, None)?;
            blocks.run(block..block + 1, Some(watcher))?;
            rest.start = block + 1;
        }
        blocks.run(rest, None)
    }
}

impl LaunchObserver for Running {
    fn queued(&self, stream: &Stream, position: u64) {
        self.record.lock().submit(stream, position, Task::Launch(self.number));
    }

    fn run(&self, mut blocks: Blocks) -> Result<(), Fault> {
        let mut watcher = Watcher::new(&self.setup.plan, gpu(), blocks.setting(), blocks.arena());
        let outcome = self.run_watched(&mut blocks, &mut watcher);
        self.tally.lock().add(watcher.finish());
        self.failed.fetch_or(outcome.is_err(), Relaxed);
        outcome.map(drop)
    }

    fn finish(self: Box<Self>) {
        let (tally, failed) = (self.tally.lock(), self.failed.load(Relaxed));
        // A launch that follows a fault never starts.
        if tally.blocks == 0 && !failed {
            return;
        }
        let mut record = self.record.lock();
        let mut profile = Profile::new(self.setup.clone(), &tally, failed, gpu(), record.allocated);
        match record.kernels.iter_mut().find(|kernel| Arc::ptr_eq(&kernel.setup.plan, &self.setup.plan)) {
            Some(kernel) => {
                kernel.add(&profile);
                if kernel.launches > LAUNCHES_WITH_LINES {
                    profile.lines.clear();
                }
            }
            None => record.kernels.push(profile.clone()),
        }
        profile.accesses.clear();
        record.launches[self.number] = Some(profile);
    }
}
