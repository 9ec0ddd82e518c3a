//! The checker: an observer of the CPU device, and through it of the interpreter.
//!
//! The process has one [`Checker`]. It knows the `regions` of memory and the order of `streams`, and keeps a
//! `ledger` of findings. Each kernel is studied once for a `plan`. Each `launch` has a `shadow` of the global
//! memory that it touches, and each `block` is followed instruction by instruction.
//!
//! Where the rules leave doubt it stays quiet: a false alarm costs more than a miss.

#![forbid(unsafe_code)]

mod block;
mod clock;
mod launch;
mod ledger;
mod plain_ptx;
mod plan;
mod progress;
mod regions;
mod routines;
mod shadow;
mod streams;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{
    Allocation, Context, Launch, LaunchObserver, Mark, Observer, Operation, RoutineReport, Stream, Work,
};
use warploom_findings::{Finding, Kind};
use warploom_ir::Kernel;
use warploom_os::Stack;

use crate::launch::Watch;
use crate::ledger::{Ledger, host_place};
use crate::plan::Plan;
use crate::regions::Regions;
use crate::streams::{Footprint, Streams};

/// Results by which programs commonly ask a question.
const PROBES: [CUresult; 3] =
    [CUDA_ERROR_NOT_FOUND, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE];

/// Makes the checker of this process, which keeps its findings in the file `output`.
pub fn start(output: &Path) -> &'static dyn Observer {
    let (regions, streams, plans, plain_kernels, faulted, exiting) = Default::default();
    let ledger = Ledger::new(output);
    let checker =
        Box::leak(Box::new(Checker { ledger, regions, streams, plans, plain_kernels, faulted, exiting }));
    checker.save();
    Box::leak(Box::new(&*checker))
}

/// By the address of the kernel, which the weak pointer keeps from being used again.
type Plans = FxHashMap<usize, (Weak<Kernel>, Arc<Plan>)>;

struct Checker {
    ledger: Ledger,
    regions: Regions,
    streams: Mutex<Streams>,
    plans: Mutex<Plans>,
    /// The kernels whose PTX no optimiser has touched.
    plain_kernels: Mutex<HashSet<String>>,
    /// A kernel has failed, so every later call fails too and nothing can be freed.
    faulted: AtomicBool,
    exiting: AtomicBool,
}

impl Checker {
    /// The program may crash at any time, so each new finding is saved at once.
    fn save(&self) {
        let with_leaks = self.exiting.load(Relaxed) && !self.faulted.load(Relaxed);
        self.ledger.save(if with_leaks { self.regions.leaks() } else { Vec::new() });
    }

    fn plan(&self, kernel: &Arc<Kernel>) -> Arc<Plan> {
        let is_plain = || self.plain_kernels.lock().contains(&kernel.name);
        let study = || (Arc::downgrade(kernel), Arc::new(Plan::new(kernel, is_plain())));
        self.plans.lock().entry(Arc::as_ptr(kernel) as usize).or_insert_with(study).1.clone()
    }

    /// Holds what an operation touched against those that are not ordered with it.
    fn complete(&self, stream: u64, position: u64, footprint: Footprint) {
        let races = self.streams.lock().complete(stream, position, footprint);
        if self.ledger.add_all(races) {
            self.save();
        }
    }
}

impl Observer for &'static Checker {
    fn allocated(&self, allocation: &Allocation) {
        self.regions.allocate(allocation);
    }

    fn shared(&self, allocation: &Allocation) {
        let region = self.regions.find(allocation.address);
        region
            .iter()
            .flat_map(|region| &region.defined)
            .for_each(|bytes| bytes.copy(0, allocation.size, None));
    }

    fn abandoned(&self, allocation: &Allocation) {
        self.regions.abandon(allocation);
    }

    fn freed(&self, allocation: &Allocation) {
        self.regions.free(regions::device_address(allocation));
        // A static object's destructor may run after we were told of the exit.
        if self.exiting.load(Relaxed) {
            self.save();
        }
    }

    fn freed_in_stream(&self, address: u64, mark: &Mark) {
        if let Some(region) = self.regions.free(address) {
            let races = self.streams.lock().free(mark, &region);
            self.ledger.add_all(races);
        }
    }

    fn submitted(&self, stream: &Stream, position: u64, operation: &Operation) {
        self.streams.lock().submit(stream, position, operation, self.regions.frees());
    }

    fn host_waited(&self, stream: &Stream, position: u64) {
        self.streams.lock().host_waited(stream.id(), position);
    }

    fn host_waited_for_all(&self, context: &Context) {
        self.streams.lock().host_waited_for_all(context.id());
    }

    fn watch(&self, launch: &Launch) -> Option<Box<dyn LaunchObserver>> {
        Some(Box::new(Watch::new(self, launch)))
    }

    fn transferring(&self, stream: &Stream, position: u64, work: &Work) {
        progress::advance();
        self.complete(stream.id(), position, self.regions.transfer(work));
    }

    fn routine_ran(&self, stream: &Stream, position: u64, report: &RoutineReport) -> bool {
        progress::advance();
        let call = self.streams.lock().call_of(stream.id(), position);
        let fault = routines::fault(&self.regions, report, &call);
        let is_told = fault.is_some();
        self.faulted.fetch_or(is_told, Relaxed);
        if self.ledger.add_all(fault) {
            self.save();
        }
        self.complete(stream.id(), position, routines::footprint(&self.regions, report));
        is_told
    }

    fn substitute(&self, container: &[u8], ptx: &str) -> Option<String> {
        let plain = plain_ptx::run(container, ptx).unwrap_or_else(|why| {
            let why = why.to_string();
            let why = why.lines().take(2).collect::<Vec<_>>().join(" ");
            warploom_os::write_stderr(
                format!("warploom: checking optimised code, because {why}\n").as_bytes(),
            );
            None
        })?;
        self.plain_kernels.lock().extend(plain_ptx::kernel_names(&plain).map(str::to_owned));
        Some(plain)
    }

    fn wants_guard_zones(&self) -> bool {
        true
    }

    fn call_failed(&self, function: &str, code: &str, error: &Error) {
        if error.code() == CUDA_ERROR_NOT_READY || self.faulted.load(Relaxed) || self.exiting.load(Relaxed) {
            return;
        }
        let help = match function.contains("Launch") {
            true => "mend the launch, and call `cudaGetLastError()` after each to learn of such failures",
            false => "mend the call, and test what each CUDA function returns",
        };
        let mut finding = Finding::error(Kind::ApiError, format!("`{function}` fails with `{code}`"), help)
            .at([host_place(&Stack::capture(), "called here".into())])
            .mild_if(PROBES.contains(&error.code()));
        finding.notes.extend(Some(error.reason().to_owned()).filter(|reason| !reason.is_empty()));
        if self.ledger.add_all([finding]) {
            self.save();
        }
    }

    fn host_faulted(&self, address: u64) -> bool {
        let mut place = host_place(&Stack::capture(), "used by the host".into());
        // After the signal's frame comes the faulting instruction itself, not a return address.
        place.callers.iter_mut().skip(1).take(1).for_each(|(_, offset)| *offset += 1);
        let help = "copy the data with `cudaMemcpy`, or allocate it with `cudaMallocManaged`";
        let mut finding =
            Finding::error(Kind::DevicePointer, "host code uses a device pointer".into(), help).at([place]);
        if let Some(region) = self.regions.nearest(address) {
            let byte = address.wrapping_sub(region.range.start) as i64;
            finding = finding.at(region.history()).note(format!("it points to byte {byte} of {region}"));
        }
        self.ledger.add_all([finding]);
        self.save();
        true
    }

    fn exit(&self) {
        self.exiting.store(true, Relaxed);
        self.save();
    }
}

/// A set of the lanes of a warp.
type Lanes = u32;

fn each_lane(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
fn lanes_where(test: impl Fn(usize) -> bool) -> Lanes {
    (0..32).fold(0, |lanes, lane| lanes | Lanes::from(test(lane)) << lane)
}
