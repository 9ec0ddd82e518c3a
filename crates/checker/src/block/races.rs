//! Takes each access to shared or global memory to its shadow, and lets flags carry order.

use smallvec::{SmallVec, smallvec};
use warploom_findings::{Kind, Severity};
use warploom_interpreter::{Event, Progression};
use warploom_ir::{Inst, Op, Ordering};

use super::Block;
use super::bounds::{Area, Extent, Reach};
use super::order::Order;
use crate::launch::Watch;
use crate::plan::{Idiom, Site, SiteId};
use crate::shadow::{Action, PAGE, Page, Stamp};
use crate::{Lanes, each_lane, lanes_where};

/// A lane, an access that is not ordered with the lane's, and whether their values are the same.
type Clash = (usize, Stamp, bool);

const MOST_POSTPONED: usize = 8192;

/// The loads of shared memory since the last barrier. With no store before the next they can race with nothing, so
/// they go to the shadow only if a store comes.
#[derive(Default)]
pub struct Postponed {
    /// A barrier has come, and no store since.
    is_open: bool,
    loads: Vec<Load>,
}

struct Load {
    /// The first lane's.
    stamp: Stamp,
    offsets: Offsets,
}

pub enum Offsets {
    Regular(Progression),
    Listed(Lanes, Box<[u32; 32]>),
}

impl Postponed {
    pub fn restart(&mut self, is_open: bool) {
        self.is_open = is_open;
        self.loads.clear();
    }
}

/// The lanes of one access that fall in one page.
struct Visit<'a> {
    order: &'a Order,
    site: SiteId,
    warp: usize,
    offsets: &'a [u64; 32],
    size: usize,
}

impl Visit<'_> {
    #[inline(always)]
    fn run<'b>(
        &self,
        page: &mut Page,
        lanes: Lanes,
        action: impl Fn(usize) -> Action<'b>,
        clashes: &mut SmallVec<[Clash; 8]>,
    ) {
        page.prepare(action(0), self.size);
        for lane in each_lane(lanes) {
            let (thread, bytes) = (self.warp * 32 + lane, ((self.offsets[lane] % PAGE) as usize, self.size));
            let (now, before) = (self.order.stamp(self.site, thread), |it| self.order.is_before(it, thread));
            page.touch(bytes, action(lane), now, before, |other, harmless| {
                clashes.push((lane, other, harmless))
            });
        }
    }
}

impl Block<'_> {
    pub(super) fn share(&mut self, event: &Event, inst: &Inst, extent: &Extent, reach: &Reach, lanes: Lanes) {
        let (Op::Load(access) | Op::Store(access) | Op::Atomic(_, access)) = inst.op else { return };
        if let Area::Local = extent.area {
            return;
        }
        let site = self.plan.site(self.site);
        if site.writes() {
            self.note_effect(lanes);
        }
        if site.idiom == Idiom::Wait {
            let is_hosts =
                matches!(&extent.area, Area::Global(it) if it.kind.is_some_and(|it| it.is_host_accessible()));
            self.spin.wait_at(self.site, is_hosts);
        }
        let (start, size) = (self.area_start(extent), reach.size as usize);
        let listed =
            || Offsets::Listed(lanes, Box::new(reach.addresses.map(|it| it.wrapping_sub(start) as u32)));
        if self.postpone(extent, listed) {
            return;
        }
        let offsets = reach.addresses.map(|address| address.wrapping_sub(start));
        let is_plain_store = matches!(inst.op, Op::Store(_)) && access.ordering <= Ordering::Volatile;
        let stored = is_plain_store.then(|| stored_bytes(event, inst, size));
        let observes = matches!(site.idiom, Idiom::Ticket | Idiom::Wait);
        let visit = Visit { order: &self.order, site: self.site, warp: self.warp, offsets: &offsets, size };
        let (mut pending, mut clashes) = (lanes, SmallVec::new());
        while pending != 0 {
            let number = offsets[pending.trailing_zeros() as usize] / PAGE;
            let lanes = pending & lanes_where(|lane| offsets[lane] / PAGE == number);
            pending &= !lanes;
            with_page(self.watch, &mut self.shared_pages, extent, number, |page| match (&stored, inst.op) {
                (Some(bytes), _) => {
                    visit.run(page, lanes, |lane| Action::Store(&bytes[lane * size..]), &mut clashes)
                }
                (_, Op::Load(_)) => visit.run(page, lanes, |_| Action::Load, &mut clashes),
                _ => visit.run(page, lanes, |_| Action::Atomic { observes }, &mut clashes),
            });
        }
        for clash in clashes {
            self.judge(clash, extent, reach);
        }
        if self.plan.releases && site.is_strong() {
            if access.ordering >= Ordering::Release {
                self.order.fence(self.warp, lanes, access.scope);
            }
            let at_once = matches!(inst.op, Op::Atomic(..)) || access.ordering >= Ordering::Acquire;
            self.pass_flags(reach, lanes, (observes || !site.writes()).then_some(at_once));
        }
    }

    /// Postpones the present access if it can be. If not, the shadow is made ready for it.
    #[inline(always)]
    pub(super) fn postpone(&mut self, extent: &Extent, offsets: impl FnOnce() -> Offsets) -> bool {
        if !matches!(extent.area, Area::Shared) || !self.postponed.is_open {
            return false;
        }
        let site = self.plan.site(self.site);
        if site.writes() || site.is_strong() || self.postponed.loads.len() == MOST_POSTPONED {
            self.catch_up();
            return false;
        }
        let stamp = self.order.stamp(self.site, self.warp * 32);
        self.postponed.loads.push(Load { stamp, offsets: offsets() });
        true
    }

    fn catch_up(&mut self) {
        self.postponed.is_open = false;
        for Load { stamp, offsets } in self.postponed.loads.drain(..) {
            let size = usize::from(self.plan.site(stamp.site()).size);
            let lanes = if let Offsets::Listed(lanes, _) = offsets { lanes } else { Lanes::MAX };
            for lane in each_lane(lanes) {
                let offset = match &offsets {
                    Offsets::Regular(it) => it.firsts[lane / 16] + lane as u64 % 16 * it.stride,
                    Offsets::Listed(_, offsets) => offsets[lane].into(),
                };
                let now = stamp.plus(lane);
                let before = |it: Stamp| it.time <= now.time && self.order.is_before(it, now.thread());
                let page = &mut self.shared_pages[(offset / PAGE) as usize];
                page.prepare(Action::Load, size);
                page.touch(((offset % PAGE) as usize, size), Action::Load, now, before, |_, _| {});
            }
        }
    }

    /// `reads` says whether what the flags carry is learned at once, if they are read at all.
    fn pass_flags(&mut self, reach: &Reach, lanes: Lanes, reads: Option<bool>) {
        let mut flags = self.watch.flags.lock();
        for lane in each_lane(lanes) {
            // A wide store and a narrow load of it are the same flag.
            let address = reach.addresses[lane];
            let is_shared = address.wrapping_sub(self.shared_window) < self.shared_bytes();
            for word in (address & !3..address + reach.size).step_by(4) {
                if let Some(at_once) = reads {
                    self.order.observe(self.warp * 32 + lane, word, flags.get(&word), at_once);
                }
                if self.plan.site(self.site).writes() {
                    let fenced = self.order.signal(word);
                    if !is_shared && !fenced.is_empty() {
                        let carried = flags.entry(word).or_default();
                        *carried = carried.join(fenced);
                    }
                }
            }
        }
    }

    fn judge(&mut self, (lane, other, harmless): Clash, extent: &Extent, reach: &Reach) {
        let (in_shared, in_one_block) =
            (matches!(extent.area, Area::Shared), other.block == self.index as u32);
        let sites = [self.site.min(other.site()), self.site.max(other.site())];
        if !self.plan.conflict(sites, in_shared, in_one_block) {
            return;
        }
        let severity = if harmless { Severity::Warning } else { Severity::Error };
        self.report((Kind::Race, severity, sites), 1, |block| {
            let (ours, theirs) = (block.plan.site(block.site), block.plan.site(other.site()));
            let line = |site: &Site| site.location.map(|location| location.line);
            let (why, mut help) = if !in_one_block {
                ("the threads are in different blocks", "split the kernel in two, or write to another array")
            } else if other.thread() / 32 == block.warp {
                (
                    "the lanes of a warp need not run in step",
                    "put `__syncwarp()` or `__syncthreads()` between them",
                )
            } else {
                ("no barrier comes between the two accesses", "put `__syncthreads()` between them")
            };
            if ours.writes() && theirs.writes() && line(ours) == line(theirs) {
                help = "use an atomic such as `atomicAdd`, or give each thread an element of its own";
            }
            if harmless {
                help = "this works on a GPU; to be strict, let one thread write, or use an atomic";
            }
            let race = if harmless { "race with equal values" } else { "data race" };
            let what = format!("{race} on {} memory", if in_shared { "shared" } else { "global" });
            let label =
                format!("{} by {}", theirs.verb(), block.name_thread(other.block.into(), other.thread()));
            (block.error(Kind::Race, &what, help))
                .at([block.here(ours.verb(), lane), block.plan.place(other.site(), label)])
                .at(extent.history())
                .note(format!("both touch {}", block.whereabouts(extent, reach, lane)))
                .note(why.into())
        });
    }
}

/// Lends out a page of an extent's shadow.
#[inline(always)]
pub(super) fn with_page<T>(
    watch: &Watch,
    shared_pages: &mut [Page],
    extent: &Extent,
    number: u64,
    visit: impl FnOnce(&mut Page) -> T,
) -> T {
    let mut shard;
    visit(match &extent.area {
        Area::Global(region) => {
            shard = watch.shard(region, number).lock();
            shard.page(region, number)
        }
        _ => &mut shared_pages[number as usize],
    })
}

/// What the lanes store, one after another.
pub(super) fn stored_bytes(event: &Event, inst: &Inst, size: usize) -> SmallVec<[u8; 256]> {
    let elements = inst.args.len() - 1;
    let mut bytes = smallvec![0; 32 * size];
    for element in 0..elements {
        let lanes = bytes.chunks_exact_mut(size).zip(event.argument(1 + element));
        let width = size / elements;
        match width {
            4 => lanes
                .for_each(|(to, value)| to[element * 4..][..4].copy_from_slice(&value.to_le_bytes()[..4])),
            _ => lanes.for_each(|(to, value)| {
                to[element * width..][..width].copy_from_slice(&value.to_le_bytes()[..width])
            }),
        }
    }
    bytes
}
