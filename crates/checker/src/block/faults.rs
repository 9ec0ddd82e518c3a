//! What ends a launch: traps, failed assertions, and waits that nothing will end.

use std::time::Duration;

use warploom_engine::{Fault, FaultKind};
use warploom_findings::{Kind, Severity};
use warploom_interpreter::Event;
use warploom_ir::Terminator;

use super::Block;
use crate::each_lane;
use crate::plan::SiteId;
use crate::progress::{self, Standstill};

/// How long the whole device must stand still. Longer, if the host could end the wait with a plain store.
const PATIENCE: Duration = Duration::from_secs(2);
const PATIENCE_WITH_THE_HOST: Duration = Duration::from_secs(15);
const REMEMBERED_ROUNDS: usize = 64;
const SUSPECT_JUMPS: u32 = 1 << 21;

/// Tells a block that is going round in circles from one that is getting somewhere. Between two pauses the first
/// compares the same values as it has before, whatever else it counts or writes.
#[derive(Default)]
pub struct Spin {
    /// Of all that was compared since the last pause. `None` before the first.
    digest: Option<u64>,
    earlier: Vec<u64>,
    standstill: Standstill,
    /// Where it has read the memory that it waits for, since the last pause.
    sites: Vec<SiteId>,
    is_hosts: bool,
    last_comparison: SiteId,
    /// Since the last pause or sign of life, and the different values that the later ones have gone by.
    jumps: u32,
    states: Vec<u64>,
    is_stuck: bool,
}

/// Adds a step's first arguments to a digest.
fn mix(digest: u64, event: &Event, arguments: usize) -> u64 {
    (0..arguments).map(|index| event.argument(index)).fold(digest, |digest, values| {
        let add = |digest: u64, lane: usize| (digest ^ values[lane]).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        each_lane(event.lanes()).fold(digest.rotate_left(17), add)
    })
}

impl Spin {
    /// Whether it needs to see what is compared, and every jump.
    #[inline(always)]
    pub fn is_suspicious(&self) -> bool {
        self.digest.is_some() || self.jumps > SUSPECT_JUMPS
    }

    #[inline(always)]
    pub fn compare(&mut self, event: &Event, site: SiteId) {
        self.last_comparison = site;
        if let Some(digest) = &mut self.digest {
            *digest = mix(*digest, event, 2);
        }
        if self.jumps > SUSPECT_JUMPS {
            self.note_state(mix(1, event, 2));
        }
    }

    /// Fails a loop that never pauses, as one that waits with a plain load does, once it only repeats itself.
    #[inline(always)]
    pub fn jump(&mut self, event: &Event, terminator: &Terminator) -> Result<(), FaultKind> {
        self.jumps += 1;
        if self.jumps > SUSPECT_JUMPS {
            self.note_state(mix(1, event, terminator.uses().count()));
        }
        self.is_stuck = self.jumps > 2 * SUSPECT_JUMPS;
        if self.is_stuck { Err(FaultKind::Deadlock) } else { Ok(()) }
    }

    fn note_state(&mut self, state: u64) {
        if self.states.len() == REMEMBERED_ROUNDS {
            self.states.clear();
            self.jumps = 0;
        } else if !self.states.contains(&state) {
            self.states.push(state);
        }
    }

    pub fn wait_at(&mut self, site: SiteId, is_hosts: bool) {
        self.is_hosts |= is_hosts;
        if !self.sites.contains(&site) {
            self.sites.push(site);
        }
    }

    /// If `hopeless`, one repeat is proof enough.
    pub fn pause(&mut self, hopeless: bool) -> Result<(), FaultKind> {
        let digest = self.digest.replace(1).unwrap_or(0);
        let repeats = self.earlier.contains(&digest);
        if !repeats {
            self.earlier.truncate(REMEMBERED_ROUNDS - 1);
            self.earlier.insert(0, digest);
            progress::advance();
        }
        self.is_stuck =
            self.standstill.has_lasted(if self.is_hosts { PATIENCE_WITH_THE_HOST } else { PATIENCE });
        self.is_stuck |= repeats && hopeless;
        if self.is_stuck {
            return Err(FaultKind::Deadlock);
        }
        self.sites.clear();
        self.jumps = 0;
        Ok(())
    }
}

impl Block<'_> {
    /// Makes a finding of the fault that has ended this block, unless one says it already.
    pub fn explain(&mut self, fault: &Fault) {
        let is_told = self.found.keys().any(|(kind, _, sites)| sites[0] == self.site && *kind != Kind::Race);
        let (kind, what, help) = match fault.kind {
            FaultKind::Cancelled => return,
            FaultKind::Deadlock => return self.explain_deadlock(),
            FaultKind::IllegalAddress(_) | FaultKind::Misaligned if is_told => return,
            FaultKind::IllegalAddress(_) => (
                Kind::OutOfBounds,
                "illegal access",
                "check the pointer or object, and that this device may use it",
            ),
            FaultKind::Misaligned => {
                (Kind::Misaligned, "misaligned access", "align the address to the access's size")
            }
            FaultKind::StackOverflow => {
                (Kind::OutOfBounds, "stack overflow", "recurse less deeply, or raise `cudaLimitStackSize`")
            }
            FaultKind::Assert => (Kind::Trap, "failed assertion", "find out why the condition is false"),
            FaultKind::Trap => (Kind::Trap, "trap", "find out why the thread came here"),
        };
        self.report_here(kind, self.lanes.max(1), |block, lane| {
            block.error(kind, what, help).at([block.here("reached", lane)])
        });
    }

    fn explain_deadlock(&mut self) {
        let spins = self.spin.sites.iter().filter(|_| self.spin.is_stuck);
        let mut places: Vec<_> =
            spins.map(|&site| self.plan.place(site, "waits for this to change".into())).collect();
        if self.spin.is_stuck && places.is_empty() {
            places.push(self.plan.place(self.spin.last_comparison, "goes round for ever".into()));
        }
        if !self.spin.is_stuck {
            self.report_absences();
        }
        places.extend(self.waiting_places());
        self.report((Kind::Deadlock, Severity::Error, [self.site; 2]), 1, |block| {
            let help = "see that every path releases the lock, raises the flag or reaches the barrier";
            (block.error(Kind::Deadlock, "deadlock", help).at(places))
                .note("no thread that could end the wait can run".into())
        });
    }
}
