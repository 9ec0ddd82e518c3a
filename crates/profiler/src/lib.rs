//! The profiler. It watches the interpreter, and applies a GPU's rules to what it sees.
//!
//! A kernel's `plan` says what each instruction stands for on a GPU. While blocks run, a `tally` counts them and
//! prices each `request` to memory. A finished launch becomes a `profile`, with an `estimate` of its time. At
//! exit, the `report` adds `advice` and a `timeline`.
#![forbid(unsafe_code)]

mod advice;
mod counters;
mod estimate;
mod plan;
mod profile;
mod ranges;
mod record;
mod report;
mod request;
mod sample;
mod tally;
mod timeline;
mod units;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::Error;
use warploom_device::sync::Mutex;
use warploom_device::{
    Allocation, Blocks, Context, Launch, LaunchObserver, Observer, Operation, Platform, Stream, demangled,
};
use warploom_engine::Fault;
use warploom_model::Gpu;

pub use crate::ranges::{pop_range, push_range};

use crate::plan::Plan;
use crate::profile::{Profile, Setup};
use crate::record::Record;
use crate::report::Report;
use crate::sample::Sample;
use crate::tally::{Tally, Watcher};
use crate::timeline::{Entry, Task};

/// A failure of a function with one of these in its name leaves work out of the profile.
const WORK: [&str; 5] = ["Launch", "Malloc", "MemAlloc", "Memcpy", "Memset"];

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

fn gpu() -> &'static Gpu {
    Platform::started().and_then(Platform::gpu).unwrap_or(Gpu::USUAL)
}

impl Observer for Profiler {
    fn allocated(&self, allocation: &Allocation) {
        let mut record = self.record.lock();
        record.allocated += allocation.size;
        record.on_host.extend(allocation.kind.is_host().then_some(*allocation));
    }

    fn freed(&self, allocation: &Allocation) {
        let mut record = self.record.lock();
        record.allocated = record.allocated.saturating_sub(allocation.size);
        record.on_host.retain(|other| other.id != allocation.id);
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
            let plan = Arc::new(Plan::new(function, gpu()));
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
            host_memory: record.host_memory(function.context()),
            tally: Mutex::default(),
            failed: AtomicBool::new(false),
            record: self.record.clone(),
        }))
    }

    fn graph_launched(&self) {
        self.record.lock().uses_graphs = true;
    }

    fn call_failed(&self, function: &str, code: &str, error: &Error) {
        if WORK.iter().any(|part| function.contains(part)) {
            self.record.lock().refuse(function, code, error.reason());
        }
    }

    fn exit(&self) {
        let record = self.record.lock();
        let write = || {
            let mut file = BufWriter::new(File::create(&self.output)?);
            Report::new(gpu(), &record).write(&mut file)?;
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
    host_memory: Vec<Range<u64>>,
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
        let mut watcher =
            Watcher::new(&self.setup.plan, gpu(), blocks.setting(), blocks.arena(), &self.host_memory);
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
        let profile = Profile::new(self.setup.clone(), &tally, failed, gpu(), record.allocated);
        record.finish(self.number, profile);
    }
}
