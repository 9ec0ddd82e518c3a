//! All that has been seen of a process so far.

use std::ops::Range;
use std::sync::Arc;

use warploom_device::{Allocation, Context, Stream};

use crate::plan::Plan;
use crate::profile::Profile;
use crate::ranges;
use crate::timeline::{Entry, Task};

/// Each kernel's first launches keep their own lines. Later ones only add theirs to the kernel's.
const LAUNCHES_WITH_LINES: u64 = 100;
const MOST_REFUSALS: usize = 10;

#[derive(Default)]
pub struct Record {
    pub plans: Vec<Arc<Plan>>,
    /// By their numbers. One that never ended has no profile.
    pub launches: Vec<Option<Profile>>,
    /// The sum of each kernel's launches, in the order of their first.
    pub kernels: Vec<Profile>,
    pub entries: Vec<Entry>,
    /// The first ways in which calls have failed, each with how often.
    pub refusals: Vec<(String, u64)>,
    pub uses_graphs: bool,
    /// The bytes of all live allocations.
    pub allocated: u64,
    /// Those that are pinned or registered.
    pub on_host: Vec<Allocation>,
}

impl Record {
    pub fn submit(&mut self, stream: &Stream, position: u64, task: Task) {
        let (kind, ranges) = (stream.kind(), ranges::current());
        self.entries.push(Entry::Operation { stream: stream.id(), kind, position, task, ranges });
    }

    /// Where the kernels of `context` find the host's memory, in rising order.
    pub fn host_memory(&self, context: &Context) -> Vec<Range<u64>> {
        let reached = |allocation: &Allocation| {
            let start =
                context.platform().memory.device_pointer(context.device(), allocation, allocation.address);
            start..start.wrapping_add(allocation.size)
        };
        let mut ranges: Vec<_> = self.on_host.iter().map(reached).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges
    }

    pub fn finish(&mut self, number: usize, mut profile: Profile) {
        match self.kernels.iter_mut().find(|kernel| Arc::ptr_eq(&kernel.setup.plan, &profile.setup.plan)) {
            Some(kernel) => {
                kernel.add(&profile);
                if kernel.launches > LAUNCHES_WITH_LINES {
                    profile.lines.clear();
                }
            }
            None => self.kernels.push(profile.clone()),
        }
        profile.accesses.clear();
        self.launches[number] = Some(profile);
    }

    pub fn refuse(&mut self, function: &str, code: &str, reason: &str) {
        // After a fault every call fails, and the kernel's profile tells of it.
        if self.kernels.iter().any(|kernel| kernel.failed) {
            return;
        }
        let message =
            format!("`{function}` fails with `{code}`{}{reason}", if reason.is_empty() { "" } else { ": " });
        match self.refusals.iter().position(|(known, _)| *known == message) {
            Some(known) => self.refusals[known].1 += 1,
            None if self.refusals.len() < MOST_REFUSALS => self.refusals.push((message, 1)),
            None => {}
        }
    }
}
