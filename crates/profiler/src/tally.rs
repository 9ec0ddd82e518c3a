//! Counts what blocks do, instruction by instruction. Tallies add up to the same whichever thread ran which block.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use warploom_engine::{Arena, Dim3, FaultKind, Launch};
use warploom_interpreter::{Event, Observer};
use warploom_ir::Space;
use warploom_model::Gpu;

use crate::plan::{Access, Combined, Plan, Role};
use crate::request::{Action, Cost, LINE, Request, SECTOR, Set, pieces};

/// The spaces that an access can turn out to reach.
const SPACES: [Space; 4] = [Space::Global, Space::Shared, Space::Local, Space::Constant];

/// About this many neighbouring bytes share a part of the second cache, where their atomics take turns.
pub const SLICE: u64 = 512;

/// How often a site ran.
#[derive(Clone, Copy, Default)]
pub struct Runs {
    pub warps: u64,
    pub lanes: u64,
    pub divergent: u64,
    /// One lane parted from at least half a warp.
    pub lone: u64,
}

/// Requests of one kind from one place.
#[derive(Clone, Debug)]
pub struct Traffic {
    pub requests: u64,
    pub cost: Cost,
    /// Of global memory: the bytes that lanes wanted, and the lines that they were in.
    pub bytes: u64,
    pub lines: u64,
    /// The bytes that lanes wanted, counted for each lane.
    pub lane_bytes: u64,
    /// The sectors that lie in the host's memory.
    pub host_sectors: u64,
    pub worst: Example,
}

/// A request to show.
#[derive(Clone, Debug)]
pub struct Example {
    pub request: Request,
    pub cost: Cost,
    pub block: Dim3,
    pub warp: u32,
}

impl Example {
    /// The most wasteful wins, and then the earliest block.
    fn rank(&self) -> impl Ord + use<> {
        (self.cost.excess(), Reverse([self.block[2], self.block[1], self.block[0]]))
    }
}

impl Traffic {
    pub fn add(&mut self, other: &Self) {
        self.requests += other.requests;
        self.cost.units += other.cost.units;
        self.cost.ideal += other.cost.ideal;
        self.bytes += other.bytes;
        self.lines += other.lines;
        self.lane_bytes += other.lane_bytes;
        self.host_sectors += other.host_sectors;
        if other.worst.rank() > self.worst.rank() {
            self.worst = other.worst.clone();
        }
    }
}

/// A set of sectors, as a bit for each in runs of 64.
#[derive(Default)]
pub struct Footprint(FxHashMap<u64, u64>);

impl Footprint {
    fn insert(&mut self, addresses: &Set) {
        for run in addresses.chunk_by(|a, b| a / SECTOR / 64 == b / SECTOR / 64) {
            let bits = run.iter().fold(0, |bits, address| bits | 1 << (address / SECTOR % 64));
            *self.0.entry(run[0] / SECTOR / 64).or_default() |= bits;
        }
    }

    fn take_in(&mut self, other: &mut Self) {
        other.0.drain().for_each(|(run, bits)| *self.0.entry(run).or_default() |= bits);
    }

    pub fn sectors(&self) -> u64 {
        self.0.values().map(|bits| u64::from(bits.count_ones())).sum()
    }

    /// With those that come along, since memory moves sectors in pairs.
    pub fn paired_sectors(&self) -> u64 {
        self.0
            .values()
            .map(|bits| 2 * u64::from(((bits | bits >> 1) & 0x5555_5555_5555_5555).count_ones()))
            .sum()
    }
}

#[derive(Default)]
pub struct Tally {
    pub blocks: u64,
    /// By site.
    pub runs: Vec<Runs>,
    pub traffic: FxHashMap<(usize, Space, Action), Traffic>,
    /// All of global memory that was read, and that was written.
    pub read: Footprint,
    pub written: Footprint,
    /// The sum over the blocks of the distinct sectors that each read.
    pub sectors_read_by_blocks: u64,
    /// How many sectors of atomics went to each [`SLICE`] of global memory.
    pub atomics: FxHashMap<u64, u64>,
}

impl Tally {
    pub fn add(&mut self, mut other: Self) {
        self.blocks += other.blocks;
        self.runs.resize(other.runs.len(), Runs::default());
        for (sum, more) in self.runs.iter_mut().zip(other.runs) {
            sum.warps += more.warps;
            sum.lanes += more.lanes;
            sum.divergent += more.divergent;
            sum.lone += more.lone;
        }
        for (key, more) in other.traffic {
            self.traffic.entry(key).and_modify(|sum| sum.add(&more)).or_insert(more);
        }
        self.read.take_in(&mut other.read);
        self.written.take_in(&mut other.written);
        self.sectors_read_by_blocks += other.sectors_read_by_blocks;
        other.atomics.into_iter().for_each(|(slice, turns)| *self.atomics.entry(slice).or_default() += turns);
    }
}

/// Watches the blocks that one thread interprets.
pub struct Watcher<'a> {
    plan: &'a Plan,
    gpu: &'a Gpu,
    /// The generic addresses of shared memory, local memory and the kernel's arguments.
    windows: [(Space, Range<u64>); 3],
    /// Where kernels find the host's memory, in rising order.
    host_memory: &'a [Range<u64>],
    block: Dim3,
    read_by_block: Footprint,
    tally: Tally,
}

impl<'a> Watcher<'a> {
    pub fn new(
        plan: &'a Plan,
        gpu: &'a Gpu,
        launch: &Launch,
        arena: &Arena,
        host_memory: &'a [Range<u64>],
    ) -> Self {
        let generic = |address: usize| (address as u64).wrapping_sub(launch.memory_offset);
        let arguments = launch.parameters.as_ptr_range();
        let windows = [
            (Space::Shared, arena.shared.clone()),
            (Space::Local, arena.local.clone()),
            (Space::Constant, arguments.start.addr()..arguments.end.addr()),
        ]
        .map(|(space, bytes)| (space, generic(bytes.start)..generic(bytes.end)));
        let tally = Tally { runs: vec![Runs::default(); plan.sites.len()], ..Tally::default() };
        Self { plan, gpu, windows, host_memory, block: [0; 3], read_by_block: Footprint::default(), tally }
    }

    pub fn finish(mut self) -> Tally {
        self.end_block();
        self.tally
    }

    fn end_block(&mut self) {
        self.tally.sectors_read_by_blocks += self.read_by_block.sectors();
        self.tally.read.take_in(&mut self.read_by_block);
    }

    fn access(&mut self, site: usize, access: Access, event: &Event) {
        let (offset, mask) = (i64::from(access.offset), access.space.address_type().mask());
        let addresses = event.argument(0).map(|address| address.wrapping_add_signed(offset) & mask);
        let mut request =
            Request { lanes: event.lanes(), addresses, bytes: access.bytes, action: access.action };
        if access.combined == Combined::Retried {
            self.retries(site, &request, event.warp());
        }
        if access.combined == Combined::Always
            || (access.combined, request.lanes) == (Combined::InWholeWarps, u32::MAX)
        {
            request.lanes = request.first_lanes();
        }
        if access.space != Space::Generic {
            return self.request(site, access.space, request, event.warp());
        }
        let places = addresses.map(|address| self.resolve(address));
        for space in SPACES {
            let lanes = (0..32).fold(0, |lanes, lane| lanes | u32::from(places[lane].0 == space) << lane);
            let part = Request { lanes: request.lanes & lanes, addresses: places.map(|it| it.1), ..request };
            if part.lanes != 0 {
                self.request(site, space, part, event.warp());
            }
        }
    }

    /// The loads of an atomic's loop, if no other warp gets in its way.
    fn retries(&mut self, site: usize, atomic: &Request, warp: u32) {
        let mut waiting = Request { action: Action::Load, ..*atomic };
        while waiting.lanes != 0 {
            self.request(site, Space::Shared, waiting.clone(), warp);
            waiting.lanes &= !waiting.first_lanes();
        }
    }

    /// The space of a generic address, and the address in it.
    fn resolve(&self, address: u64) -> (Space, u64) {
        match self.windows.iter().find(|(_, window)| window.contains(&address)) {
            // The interpreter's layout of local memory is its own, so lanes count as using the same variable.
            Some((Space::Local, _)) => (Space::Local, 0),
            Some((space, window)) => (*space, address - window.start),
            None => (Space::Global, address),
        }
    }

    fn request(&mut self, site: usize, space: Space, request: Request, warp: u32) {
        let (mut bytes, mut lines, mut on_host) = (0, 0, false);
        let cost = match space {
            Space::Shared => request.wavefronts(self.gpu),
            Space::Local => request.local_sectors(),
            Space::Constant | Space::Param => request.constant_addresses(),
            Space::Global | Space::Generic => {
                let distinct = request.distinct();
                (bytes, lines) = (distinct.len() as u64 * u64::from(request.bytes), pieces(&distinct, LINE));
                let next = self.host_memory.partition_point(|range| range.end <= distinct[0]);
                on_host = self.host_memory.get(next).is_some_and(|range| range.contains(&distinct[0]));
                if !on_host {
                    self.touch(&request, &distinct);
                }
                request.sectors(&distinct, self.gpu)
            }
        };
        let (lane_bytes, host_sectors) =
            (u64::from(request.lanes.count_ones() * request.bytes), if on_host { cost.units } else { 0 });
        let key = (site, space, request.action);
        let worst = Example { request, cost, block: self.block, warp };
        let one = Traffic { requests: 1, cost, bytes, lines, lane_bytes, host_sectors, worst };
        self.tally.traffic.entry(key).and_modify(|sum| sum.add(&one)).or_insert(one);
    }

    fn touch(&mut self, request: &Request, distinct: &Set) {
        match request.action {
            Action::Load => self.read_by_block.insert(distinct),
            Action::Store => self.tally.written.insert(distinct),
            Action::Atomic => {
                self.tally.written.insert(distinct);
                for (address, turns) in request.atomic_turns() {
                    *self.tally.atomics.entry(address / SLICE).or_default() += turns;
                }
            }
        }
    }
}

impl Observer for Watcher<'_> {
    fn block(&mut self, index: Dim3) {
        self.end_block();
        self.block = index;
        self.tally.blocks += 1;
    }

    fn step(&mut self, event: &Event) -> Result<(), FaultKind> {
        let site = self.plan.site(event.function(), event.basic_block().0, event.index());
        let (runs, lanes) = (&mut self.tally.runs[site], event.lanes());
        runs.warps += 1;
        runs.lanes += u64::from(lanes.count_ones());
        match self.plan.sites[site].role {
            Role::Access(access) => {
                self.access(site, access, event);
                if let Some(further) = access.second {
                    self.access(
                        site,
                        Access { offset: access.offset.wrapping_add(further), ..access },
                        event,
                    );
                }
            }
            Role::Branch { .. } => {
                let conditions = event.argument(0).into_iter().enumerate();
                let taken = lanes & conditions.fold(0, |taken, (lane, bit)| taken | (bit as u32 & 1) << lane);
                runs.divergent += u64::from(taken != 0 && taken != lanes);
                runs.lone += u64::from(matches!(
                    (taken.count_ones(), (lanes ^ taken).count_ones()),
                    (1, 16..) | (16.., 1)
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
