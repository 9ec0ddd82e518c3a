//! The short way for the commonest access: a plain one by a whole warp, whose halves each read one element or touch
//! neighbouring ones, in the array that its site touched last. Its ends are tested in place of its lanes.

use warploom_interpreter::{Event, Progression};
use warploom_ir::{Access, Inst, Space};

use super::Block;
use super::bounds::{Area, Extent};
use super::races::{Offsets, stored_bytes, with_page};
use crate::Lanes;
use crate::plan::Idiom;
use crate::shadow::{PAGE, Shape, Sweep};

impl Block<'_> {
    /// Does nothing, and gives `None`, unless the access is regular and there is nothing to report but races.
    #[inline(always)]
    pub(super) fn access_regularly(&mut self, event: &Event, inst: &Inst, access: Access) -> Option<()> {
        let (site, extent) = (self.plan.site(self.site), self.habits[self.site as usize].clone()?);
        if site.is_strong() || site.idiom != Idiom::None || access.space == Space::Local {
            return None;
        }
        let (Progression { firsts, stride }, size) = (event.progression(0)?, u64::from(site.size));
        if stride != size && (stride != 0 || site.writes()) {
            return None;
        }
        let (firsts, len) = (firsts.map(self.generic(access)), 15 * stride + size);
        let is_sound = |&first: &u64| first & (size - 1) == 0 && extent.contains(first, len);
        if !firsts.iter().all(is_sound) || matches!(&extent.area, Area::Global(it) if it.is_freed(self.frees))
        {
            return None;
        }

        let (start, defined) = (self.area_start(&extent), self.defined(&extent));
        let offsets = Progression { firsts: firsts.map(|first| first - start), stride };
        if site.writes() {
            if self.is_tainted(event, &inst.args[1..]) {
                return None;
            }
            defined
                .inspect(|defined| offsets.firsts.iter().for_each(|&first| defined.copy(first, len, None)));
            self.note_effect(Lanes::MAX);
        } else if defined
            .is_some_and(|defined| !offsets.firsts.iter().all(|&first| defined.covers(first, len)))
        {
            return None;
        }
        if !self.postpone(&extent, || Offsets::Regular(offsets)) {
            let rest = self.sweep(event, inst, &extent, offsets);
            if rest != 0 {
                self.share(event, inst, &extent, &self.reach(event, access), rest);
            }
        }
        Some(())
    }

    /// Takes the access to the shadow a page at a time. Gives the lanes that must go there one by one.
    fn sweep(&mut self, event: &Event, inst: &Inst, extent: &Extent, offsets: Progression) -> Lanes {
        let (site, Progression { firsts, stride }) = (self.plan.site(self.site), offsets);
        let (size, stores) = (site.size, site.writes());
        let stored = stores.then(|| stored_bytes(event, inst, size.into()));
        let row = if firsts[1] == firsts[0] + 16 * stride { 32 } else { 16 };
        let (first, floor) = (self.order.stamp(self.site, self.warp * 32), self.order.floor());
        let mut lane = 0;
        while lane < 32 {
            let offset = firsts[lane / 16] + lane as u64 % 16 * stride;
            let room =
                if stride == 0 { row } else { ((PAGE - offset % PAGE) >> size.trailing_zeros()) as usize };
            let threads = room.min(row - lane % row);
            let shape = Shape {
                start: (offset % PAGE) as u16,
                threads: threads as u8,
                size,
                stride: stride as u8,
                stores,
            };
            let sweep = Sweep { first: first.plus(lane), floor, shape };
            let values = stored
                .as_ref()
                .map_or(&[][..], |it| &it[lane * usize::from(size)..][..threads * usize::from(size)]);
            if !with_page(self.watch, &mut self.shared_pages, extent, offset / PAGE, |page| {
                page.sweep(sweep, values)
            }) {
                return Lanes::MAX << lane;
            }
            lane += threads;
        }
        0
    }
}
