//! Barriers and warp operations: that the threads which are counted on come, and come to the same one.
//!
//! A thread that has exited is not waited for, so an early `return` is right. One that skips the barrier and
//! goes on with the code after it is not.

use rustc_hash::FxHashMap;
use warploom_findings::{Kind, Place, Severity};
use warploom_interpreter::Event;
use warploom_ir::{Barrier, BarrierKind, Inst, Op, Terminator};

use super::Block;
use crate::plan::SiteId;
use crate::{Lanes, each_lane, lanes_where};

#[derive(Default)]
pub struct Convergence {
    warps: Vec<Warp>,
    /// For each barrier number: each place with the first thread that waits there, and whether it has a count.
    arrivals: [(Vec<(SiteId, usize)>, bool); 16],
    /// The warps that wait at each, as opposed to having only arrived.
    waiting: [u32; 16],
    /// Threads that have exited since the last barrier, each with the last place at which it wrote.
    gone: Vec<(SiteId, usize)>,
    verdicts: FxHashMap<[SiteId; 2], bool>,
}

#[derive(Default)]
struct Warp {
    live: Lanes,
    /// The lanes that have written since the last barrier, and where.
    wrote: Lanes,
    effects: [SiteId; 32],
    waits: Vec<Wait>,
}

/// Lanes at a warp operation.
pub struct Wait {
    pub site: SiteId,
    pub lanes: Lanes,
    pub members: [Lanes; 32],
    /// For a shuffle: the lane that each reads, and the numbers of its value and its result.
    pub shuffle: Option<([u8; 32], [usize; 2])>,
}

impl Wait {
    fn awaited(&self) -> Lanes {
        each_lane(self.lanes).fold(0, |all, lane| all | self.members[lane]) & !self.lanes
    }
}

impl Convergence {
    pub fn start(&mut self, threads: usize) {
        let warp =
            |first: usize| Warp { live: Lanes::MAX >> (32 - (threads - first).min(32)), ..Warp::default() };
        self.warps.clear();
        self.warps.extend((0..threads).step_by(32).map(warp));
        self.gone.clear();
        (self.arrivals, self.waiting) = Default::default();
    }
}

impl Block<'_> {
    pub(super) fn note_effect(&mut self, lanes: Lanes) {
        if self.plan.converges {
            let warp = &mut self.convergence.warps[self.warp];
            warp.wrote |= lanes;
            match lanes {
                Lanes::MAX => warp.effects.fill(self.site),
                _ => each_lane(lanes).for_each(|lane| warp.effects[lane] = self.site),
            }
        }
    }

    fn is_past(&mut self, effect: SiteId, meeting: SiteId) -> bool {
        *self
            .convergence
            .verdicts
            .entry([effect, meeting])
            .or_insert_with(|| self.plan.is_past(effect, meeting))
    }

    fn thread_at(&self, site: SiteId, thread: usize, doing: &str) -> Place {
        self.plan.place(site, format!("{} {doing}", self.name_thread(self.index, thread)))
    }

    pub(super) fn end_basic_block(&mut self, terminator: &Terminator) {
        let is_entry = || self.plan.site(self.site).function == self.plan.kernel.entry;
        let exits = matches!(terminator, Terminator::Exit)
            || matches!(terminator, Terminator::Return(_)) && is_entry();
        if !exits || !self.plan.converges {
            return;
        }
        let warp = &mut self.convergence.warps[self.warp];
        warp.live &= !self.lanes;
        let waits: Vec<_> = warp.waits.iter().map(|wait| (wait.site, wait.lanes, wait.awaited())).collect();
        let effects = warp.effects;
        for lane in each_lane(self.lanes & warp.wrote) {
            let (effect, first) = (effects[lane], self.warp * 32);
            if self.convergence.gone.iter().all(|gone| gone.0 != effect) {
                self.convergence.gone.push((effect, first + lane));
            }
            for &(site, lanes, awaited) in &waits {
                if awaited >> lane & 1 != 0 && self.is_past(effect, site) {
                    self.report_absent((site, first + lanes.trailing_zeros() as usize), effect, first + lane);
                }
            }
        }
    }

    fn report_absent(&mut self, (site, waiter): (SiteId, usize), elsewhere: SiteId, absent: usize) {
        self.report((Kind::WarpMask, Severity::Error, [site; 2]), 1, |block| {
            let help =
                "make the mask with `__ballot_sync` before the branch, or move the call out of the branch";
            block.error(Kind::WarpMask, "a mask names lanes that never come", help).at([
                block.thread_at(site, waiter, &format!("waits for lane {}", absent % 32)),
                block.thread_at(elsewhere, absent, "is here instead"),
            ])
        });
    }

    pub(super) fn await_members(&mut self, event: &Event, inst: &Inst) {
        let members = event.argument(0).map(|members| members as Lanes);
        let strangers = self.lanes & lanes_where(|lane| members[lane] >> lane & 1 == 0);
        if strangers != 0 {
            self.report_here(Kind::WarpMask, strangers, |block, lane| {
                (block.error(
                    Kind::WarpMask,
                    "a lane is not in its own mask",
                    "name each lane that makes the call",
                ))
                .at([block.here("called", lane)])
                .note(format!("the mask is {:#010x}, and the thread is lane {lane}", members[lane]))
            });
        }
        let shuffle = (inst.op == Op::Shuffle).then(|| {
            let values =
                [inst.args[1], inst.results[0]].map(|value| self.plan.number(event.function(), value));
            (event.argument(2).map(|lane| lane as u8 % 32), values)
        });
        self.convergence.warps[self.warp].waits.push(Wait {
            site: self.site,
            lanes: self.lanes,
            members,
            shuffle,
        });
    }

    pub(super) fn meet(&mut self, lanes: Lanes) {
        let warp = &mut self.convergence.warps[self.warp];
        warp.wrote &= !lanes;
        let (mut waits, live) = (std::mem::take(&mut warp.waits), warp.live);
        // Tiles of a warp can come to one instruction together, each with its own mask.
        let mut apart = lanes;
        for wait in &mut waits {
            for lane in each_lane(wait.lanes & lanes) {
                if apart >> lane & 1 != 0 {
                    let tile = wait.members[lane] & lanes | 1 << lane;
                    self.order.meet(self.warp, tile, tile == live);
                    apart &= !tile;
                }
            }
            self.shuffle_undefined(wait, lanes);
            wait.lanes &= !lanes;
        }
        waits.retain(|wait| wait.lanes != 0);
        self.convergence.warps[self.warp].waits = waits;
    }

    pub(super) fn arrive(&mut self, event: &Event, barrier: Barrier) {
        let lane = self.lanes.trailing_zeros() as usize;
        let number = event.argument(0)[lane] as usize % 16;
        let (places, counted) = &mut self.convergence.arrivals[number];
        if places.iter().all(|place| place.0 != self.site) {
            places.push((self.site, self.warp * 32 + lane));
        }
        *counted |= barrier.counted;
        self.convergence.waiting[number] |= u32::from(barrier.kind != BarrierKind::Arrive) << self.warp;
        if barrier.counted {
            self.order.arrive(number, self.warp, self.lanes);
        }
    }

    pub(super) fn open_barrier(&mut self, number: usize) {
        let (places, counted) = std::mem::take(&mut self.convergence.arrivals[number]);
        let waiting = std::mem::take(&mut self.convergence.waiting[number]);
        if counted {
            return self.order.open(number, waiting);
        }
        self.order.barrier();
        self.postponed.restart(true);
        self.convergence.warps.iter_mut().for_each(|warp| warp.wrote = 0);
        let gone = std::mem::take(&mut self.convergence.gone);
        // Only assembly has other numbers, and it may meet from different places on purpose.
        let (Some(&(site, waiter)), 0) = (places.first(), number) else { return };
        for &other in &places[1..] {
            self.report_divergence((site, waiter), other, "waits here instead");
        }
        for (effect, thread) in gone {
            if self.is_past(effect, site) {
                self.report_divergence((site, waiter), (effect, thread), "has gone past the barrier");
            }
        }
    }

    fn report_divergence(
        &mut self,
        (site, waiter): (SiteId, usize),
        (other, thread): (SiteId, usize),
        doing: &str,
    ) {
        self.report(
            (Kind::DivergentBarrier, Severity::Error, [site.min(other), site.max(other)]),
            1,
            |block| {
                let help = "move `__syncthreads()` out of the branch or loop that only some threads enter";
                (block.error(Kind::DivergentBarrier, "not all threads reach the same barrier", help))
                    .at([block.thread_at(site, waiter, "waits here"), block.thread_at(other, thread, doing)])
            },
        );
    }

    /// Reports the masks that keep a block from going on.
    pub(super) fn report_absences(&mut self) {
        let barrier = self.convergence.arrivals.iter().find_map(|(places, _)| Some(places.first()?.0));
        let mut absences = Vec::new();
        for (index, warp) in self.convergence.warps.iter().enumerate() {
            for wait in &warp.waits {
                let waiter = (wait.site, index * 32 + wait.lanes.trailing_zeros() as usize);
                let absent = (wait.awaited() & warp.live).trailing_zeros() as usize % 32;
                let other =
                    warp.waits.iter().find(|other| other.lanes >> absent & 1 != 0).map(|other| other.site);
                absences.extend(other.or(barrier).map(|elsewhere| (waiter, elsewhere, index * 32 + absent)));
            }
        }
        absences
            .into_iter()
            .for_each(|(waiter, elsewhere, absent)| self.report_absent(waiter, elsewhere, absent));
    }

    /// Every barrier and warp operation at which threads wait.
    pub(super) fn waiting_places(&self) -> Vec<Place> {
        let Convergence { warps, arrivals, .. } = &self.convergence;
        let mut places: Vec<_> = arrivals.iter().flat_map(|(places, _)| places).copied().collect();
        for (index, warp) in warps.iter().enumerate() {
            places.extend(
                warp.waits.iter().map(|wait| (wait.site, index * 32 + wait.lanes.trailing_zeros() as usize)),
            );
        }
        places.sort_unstable();
        places.dedup_by_key(|place| place.0);
        places.into_iter().map(|(site, thread)| self.thread_at(site, thread, "waits here")).collect()
    }
}
