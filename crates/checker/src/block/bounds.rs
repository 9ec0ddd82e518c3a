//! Finds the array or allocation that each lane's access belongs to, and reports those that have none.

use std::rc::Rc;
use std::sync::Arc;

use warploom_device::{MemoryKind, Platform, demangled};
use warploom_findings::{Finding, Kind, Place};
use warploom_interpreter::Event;
use warploom_ir::{Access, EntityRef, Inst, Space, Variable};

use super::Block;
use crate::plan::Base;
use crate::regions::Region;
use crate::{Lanes, lanes_where};

/// An address below this is a null pointer with an index added.
const NEAR_NULL: u64 = 1 << 24;
/// An address this close to a block's own memory came from indexing it.
const NEAR_WINDOW: u64 = 1 << 30;
const RECENT_REGIONS: usize = 8;

#[derive(Clone)]
pub enum Area {
    Shared,
    Local,
    Parameters,
    Global(Arc<Region>),
}

/// An array or allocation, by its generic addresses. For local memory those are the first thread's.
#[derive(Clone)]
pub struct Extent {
    pub area: Area,
    pub start: u64,
    len: u64,
    variable: Option<Variable>,
}

/// One access of a warp.
#[derive(Clone)]
pub struct Reach {
    pub addresses: [u64; 32],
    pub size: u64,
    local_stride: u64,
}

impl Block<'_> {
    /// What turns an address in `space` into a generic one. For local memory that is the first thread's.
    #[inline(always)]
    pub(super) fn generic(&self, Access { space, offset, .. }: Access) -> impl Fn(u64) -> u64 + use<> {
        let window = match space {
            Space::Shared => Some(self.shared_window),
            Space::Param => Some(self.parameter_window),
            Space::Local => Some(self.local_window),
            _ => None,
        };
        move |address| match window {
            Some(window) => window.wrapping_add_signed((address as i32).wrapping_add(offset).into()),
            None => address.wrapping_add_signed(offset.into()),
        }
    }

    pub(super) fn reach(&self, event: &Event, access: Access) -> Reach {
        let (mut addresses, generic) = (event.argument(0), self.generic(access));
        addresses.iter_mut().for_each(|address| *address = generic(*address));
        let local_stride = event.local_bytes_per_thread() as u64;
        if access.space == Space::Local {
            let threads = (self.warp as u64 * 32..).zip(&mut addresses);
            threads.for_each(|(thread, address)| *address = address.wrapping_add(thread * local_stride));
        }
        Reach { addresses, size: self.plan.site(self.site).size.into(), local_stride }
    }

    pub(super) fn access(&mut self, event: &Event, inst: &Inst, access: Access) {
        let reach = &self.reach(event, access);
        let Reach { addresses, size, .. } = reach;

        let misaligned = match addresses.iter().fold(0, |all, address| all | address) & (size - 1) {
            0 => 0,
            _ => lanes_where(|lane| addresses[lane] & (size - 1) != 0),
        };
        let extents = self.extents.get(&self.site).cloned().unwrap_or_else(|| {
            let extents: Rc<[Extent]> = self.extents_here(reach).into();
            self.extents.entry(self.site).or_insert(extents).clone()
        });
        let mut pending = self.lanes;
        while pending != 0 {
            let lane = pending.trailing_zeros() as usize;
            let found = if extents.is_empty() { self.extent_around(reach, lane) } else { None };
            let Some(extent) =
                extents.iter().find(|extent| self.holds(extent, reach, lane)).or(found.as_ref())
            else {
                if !self.is_unwatched(addresses[lane]) {
                    self.report_stray(&extents, reach, lane);
                }
                pending &= pending - 1;
                continue;
            };
            let lanes = pending & self.lanes_within(extent, reach);
            pending &= !lanes;
            if let Area::Global(region) = &extent.area
                && region.is_freed(self.frees)
            {
                self.report_here(Kind::UseAfterFree, lanes, |block, lane| {
                    let help =
                        "free the memory later, or take the pointer from the allocation that replaced it";
                    block
                        .describe(Kind::UseAfterFree, "use of freed memory", help, extent, reach, lane)
                        .at(region.end())
                });
                continue;
            }
            if lanes & misaligned != 0 {
                self.report_here(Kind::Misaligned, lanes & misaligned, |block, lane| {
                    let help = format!("pad or offset the data so that its address is a multiple of {size}");
                    block.describe(Kind::Misaligned, "misaligned access", &help, extent, reach, lane)
                });
            }
            let lanes = lanes & !misaligned;
            if lanes != 0 && !matches!(extent.area, Area::Parameters) {
                let habit = &mut self.habits[self.site as usize];
                if !matches!(extent.area, Area::Local) && !habit.as_ref().is_some_and(|it| it.is(extent)) {
                    *habit = Some(Rc::new(extent.clone()));
                }
                self.move_undefined(event, inst, extent, reach, lanes);
                self.share(event, inst, extent, reach, lanes);
            }
        }
    }

    /// Where a lane's address lies from the start of an extent.
    #[inline(always)]
    fn offset(&self, extent: &Extent, reach: &Reach, lane: usize) -> u64 {
        let stride = if let Area::Local = extent.area { reach.local_stride } else { 0 };
        reach.addresses[lane].wrapping_sub(extent.start).wrapping_sub((self.warp * 32 + lane) as u64 * stride)
    }

    #[inline(always)]
    fn holds(&self, extent: &Extent, reach: &Reach, lane: usize) -> bool {
        self.offset(extent, reach, lane) < extent.len.saturating_sub(reach.size - 1)
    }

    #[inline(always)]
    fn lanes_within(&self, extent: &Extent, reach: &Reach) -> Lanes {
        // An offset is inside if neither it nor the room after it is negative, and that needs no comparison.
        let last = extent.len.wrapping_sub(reach.size);
        let offsets = reach.addresses.iter().map(|address| address.wrapping_sub(extent.start));
        let signs = offsets.fold(0, |signs, offset| signs | offset | last.wrapping_sub(offset));
        match extent.area {
            Area::Shared | Area::Global(_) if signs >> 63 == 0 => Lanes::MAX,
            _ => lanes_where(|lane| self.holds(extent, reach, lane)),
        }
    }

    fn whole(region: Arc<Region>) -> Extent {
        Extent { start: region.range.start, len: region.size(), area: Area::Global(region), variable: None }
    }

    fn windows(&self, reach: &Reach) -> [Extent; 3] {
        let window = |area, start, len| Extent { area, start, len, variable: None };
        [
            window(Area::Shared, self.shared_window, self.shared_bytes()),
            window(Area::Local, self.local_window, reach.local_stride),
            window(Area::Parameters, self.parameter_window, self.launch.parameters.len() as u64),
        ]
    }

    /// All that the present site may touch, or nothing if that is not certain. A pointer to the inside of an
    /// allocation proves nothing: it may have been moved there from another, to be indexed back.
    fn extents_here(&self, reach: &Reach) -> Vec<Extent> {
        let (regions, [shared, local, parameters]) = (&self.watch.checker.regions, self.windows(reach));
        let mut extents = Vec::new();
        for &base in &self.plan.site(self.site).bases {
            match base {
                Base::Variable(id) => {
                    let data = &self.plan.kernel.variables[id];
                    let (area, start) = match data.space {
                        Space::Shared => (Area::Shared, shared.start + u64::from(data.offset)),
                        Space::Local => (Area::Local, local.start + u64::from(data.offset)),
                        Space::Param => (Area::Parameters, parameters.start + u64::from(data.offset)),
                        _ => {
                            let start = self.launch.variables[id.index()];
                            let Some(region) = regions.find(start) else { return Vec::new() };
                            (Area::Global(region), start)
                        }
                    };
                    let is_dynamic = data.space == Space::Shared && data.size == 0;
                    let len = if is_dynamic { self.launch.dynamic_shared.into() } else { data.size };
                    extents.push(Extent { area, start, len, variable: Some(id) });
                }
                Base::Argument(offset) => {
                    let bytes = self.launch.parameters.get(offset as usize..).and_then(<[u8]>::first_chunk);
                    let pointer = bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes));
                    match regions.find(pointer) {
                        Some(region)
                            if region.range.start == pointer && region.kind != Some(MemoryKind::Mapped) =>
                        {
                            extents.push(Self::whole(region));
                        }
                        _ if (pointer as i64).unsigned_abs() < 1 << 40 => {}
                        _ => return Vec::new(),
                    }
                }
            }
        }
        extents
    }

    /// What an address lies in, where its site does not say.
    fn extent_around(&mut self, reach: &Reach, lane: usize) -> Option<Extent> {
        if let Some(window) = self.windows(reach).into_iter().find(|window| self.holds(window, reach, lane)) {
            return Some(window);
        }
        let address = reach.addresses[lane];
        let recent = self.recent.iter().find(|it| it.range.contains(&address) && !it.is_freed(self.frees));
        let region = recent.cloned().or_else(|| {
            let region = self.watch.checker.regions.find(address)?;
            self.recent.truncate(RECENT_REGIONS - 1);
            self.recent.insert(0, region.clone());
            Some(region)
        })?;
        Some(Self::whole(region)).filter(|extent| self.holds(extent, reach, lane))
    }

    /// Registered memory has another address on each further device, where we do not follow it.
    fn is_unwatched(&self, address: u64) -> bool {
        !is_device_address(address)
            && self.watch.checker.regions.find(address).is_none()
            && self.launch.host.mapped(address).is_some()
    }

    #[cold]
    fn report_stray(&mut self, known: &[Extent], reach: &Reach, lane: usize) {
        let address = reach.addresses[lane];
        let distance = |extent: &Extent| (self.offset(extent, reach, lane) as i64).unsigned_abs();
        let windows = self.windows(reach).into_iter().filter(|window| distance(window) < NEAR_WINDOW);
        let meant = (known.iter().cloned().min_by_key(distance))
            .or_else(|| windows.min_by_key(distance))
            .or_else(|| self.watch.checker.regions.nearest(address).map(Self::whole));
        let is_hosts = || {
            !is_device_address(address)
                && warploom_os::is_mapped(address as usize..(address as usize).saturating_add(1))
        };
        let (kind, what, help) = match &meant {
            _ if address < NEAR_NULL => {
                (Kind::OutOfBounds, "use of a null pointer", "allocate the memory first")
            }
            Some(Extent { area: Area::Shared, variable: Some(id), .. })
                if self.plan.kernel.variables[*id].size == 0 =>
            {
                (
                    Kind::OutOfBounds,
                    "out-of-bounds access",
                    "give the size in bytes as the launch's third argument",
                )
            }
            Some(_) => {
                (Kind::OutOfBounds, "out-of-bounds access", "check the index, and guard it against the size")
            }
            None if is_hosts() => (
                Kind::HostPointer,
                "use of a host pointer",
                "copy the data to memory from `cudaMalloc` and pass that, or use `cudaMallocManaged`",
            ),
            None => (
                Kind::OutOfBounds,
                "use of a wild pointer",
                "check where the pointer and its index come from",
            ),
        };
        self.report_here(kind, 1 << lane, |block, lane| match meant.filter(|_| address >= NEAR_NULL) {
            Some(extent) => block.describe(kind, what, help, &extent, reach, lane),
            None => block.error(kind, what, help).at([block.here(block.plan.site(block.site).verb(), lane)]),
        });
    }

    fn describe(
        &self,
        kind: Kind,
        what: &str,
        help: &str,
        extent: &Extent,
        reach: &Reach,
        lane: usize,
    ) -> Finding {
        let finding = self.error(kind, what, help).at([self.here(self.plan.site(self.site).verb(), lane)]);
        finding
            .at(extent.history())
            .note(format!("the access is to {}", self.whereabouts(extent, reach, lane)))
    }

    /// ``index 5 of `tile` with 4 elements of 8 bytes``.
    pub(super) fn whereabouts(&self, extent: &Extent, reach: &Reach, lane: usize) -> String {
        let variable = extent.variable.map(|id| &self.plan.kernel.variables[id]);
        let name = match (&extent.area, variable) {
            (Area::Local, Some(_)) => "a local array".to_owned(),
            (Area::Parameters, _) => "the kernel's argument".to_owned(),
            (_, Some(variable)) => {
                let name = demangled(&variable.name);
                format!("`{}`", name.rsplit("::").next().unwrap_or_default())
            }
            (Area::Shared, None) => "the block's shared memory".to_owned(),
            (Area::Local, None) => "the thread's local memory".to_owned(),
            (Area::Global(_), None) => "an allocation".to_owned(),
        };
        let (byte, size, len) = (self.offset(extent, reach, lane) as i64, reach.size, extent.len);
        if byte == 0 && len == size {
            name
        } else if size > 1 && len > size && byte % size as i64 == 0 && len % size == 0 {
            format!("index {} of {name} with {} elements of {size} bytes", byte / size as i64, len / size)
        } else if size > 1 {
            format!("the {size} bytes from byte {byte} of {name} with {len} bytes")
        } else {
            format!("byte {byte} of {name} with {len} bytes")
        }
    }

    /// Where the memory that shadows an extent's area counts from.
    pub(super) fn area_start(&self, extent: &Extent) -> u64 {
        match &extent.area {
            Area::Shared => self.shared_window,
            Area::Local => self.local_window,
            Area::Parameters => self.parameter_window,
            Area::Global(region) => region.range.start,
        }
    }
}

impl Extent {
    #[inline(always)]
    pub fn contains(&self, address: u64, len: u64) -> bool {
        address.wrapping_sub(self.start) < self.len.saturating_sub(len - 1)
    }

    fn is(&self, other: &Self) -> bool {
        let id = |extent: &Self| if let Area::Global(region) = &extent.area { region.id } else { 0 };
        (self.start, self.len, id(self)) == (other.start, other.len, id(other))
    }

    pub fn history(&self) -> Option<Place> {
        if let Area::Global(region) = &self.area { region.history() } else { None }
    }
}

fn is_device_address(address: u64) -> bool {
    Platform::started().is_some_and(|platform| platform.memory.is_device_address(address))
}
