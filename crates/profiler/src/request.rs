//! What one warp's access costs in each memory space.

use smallvec::SmallVec;
use warploom_model::{Coalescing, Gpu};

pub const SECTOR: u64 = 32;
pub const LINE: u64 = 128;
/// The width of a bank, and the unit in which local memory is interleaved.
pub const WORD: u64 = 4;

/// Distinct numbers in rising order.
pub type Set = SmallVec<[u64; 32]>;

/// One instruction of one warp, with at least one lane on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub lanes: u32,
    pub addresses: [u64; 32],
    /// What each lane moves: a power of two, to which its address is aligned.
    pub bytes: u32,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Load,
    Store,
    Atomic,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Store => "store",
            Self::Atomic => "atomic",
        }
    }
}

/// Sectors, wavefronts or addresses, and the fewest that could carry the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub units: u64,
    pub ideal: u64,
}

impl Cost {
    pub fn excess(self) -> u64 {
        self.units.saturating_sub(self.ideal)
    }
}

fn set(numbers: impl Iterator<Item = u64>) -> Set {
    let mut set: Set = numbers.collect();
    if !set.is_sorted() {
        set.sort_unstable();
    }
    set.dedup();
    set
}

/// How many aligned pieces of `size` the addresses are in.
pub fn pieces(addresses: &Set, size: u64) -> u64 {
    addresses.chunk_by(|a, b| a / size == b / size).count() as u64
}

impl Request {
    /// The lanes of `among` that are on, with their addresses.
    pub fn active(&self, among: u32) -> impl Iterator<Item = (usize, u64)> + Clone {
        let mut lanes = self.lanes & among;
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
            lanes &= lanes - 1;
            Some((lane, self.addresses[lane]))
        })
    }

    pub fn distinct(&self) -> Set {
        set(self.active(u32::MAX).map(|(_, address)| address))
    }

    /// The lanes whose address no earlier one has.
    pub fn first_lanes(&self) -> u32 {
        let is_first =
            |&(lane, address): &(usize, u64)| self.active((1 << lane) - 1).all(|(_, it)| it != address);
        self.active(u32::MAX).filter(is_first).fold(0, |lanes, (lane, _)| lanes | 1 << lane)
    }

    /// The masks of the groups of `size` neighbouring lanes that have a lane on.
    fn groups(&self, size: u32) -> impl Iterator<Item = u32> {
        let masks = (0..32 / size).map(move |group| u32::MAX >> (32 - size) << (group * size));
        masks.filter(|mask| mask & self.lanes != 0)
    }

    /// The sectors of global memory that move, given the [`distinct`](Self::distinct) addresses.
    pub fn sectors(&self, distinct: &Set, gpu: &Gpu) -> Cost {
        let units = match (gpu.coalescing, self.action) {
            (Coalescing::HalfWarpInOrder, _) => {
                self.groups(16).map(|half| self.half_warp_sectors(half)).sum()
            }
            (Coalescing::Lines, Action::Load) => pieces(distinct, LINE) * (LINE / SECTOR),
            (_, Action::Atomic) => self.atomic_turns().iter().map(|&(_, turns)| turns).sum(),
            _ => pieces(distinct, SECTOR),
        };
        Cost { units, ideal: (distinct.len() as u64 * u64::from(self.bytes)).div_ceil(SECTOR) }
    }

    /// An address in each sector, and how often that sector goes. It carries one operation for each of its addresses.
    pub fn atomic_turns(&self) -> SmallVec<[(u64, u64); 32]> {
        let mut all: Set = self.active(u32::MAX).map(|(_, address)| address).collect();
        all.sort_unstable();
        let turns = |sector: &[u64]| sector.chunk_by(u64::eq).map(<[_]>::len).max().unwrap_or(0) as u64;
        all.chunk_by(|a, b| a / SECTOR == b / SECTOR).map(|sector| (sector[0], turns(sector))).collect()
    }

    fn half_warp_sectors(&self, half: u32) -> u64 {
        let (bytes, segment) = (u64::from(self.bytes), 16 * u64::from(self.bytes));
        let starts =
            set(self.active(half).map(|(lane, address)| address.wrapping_sub(lane as u64 % 16 * bytes)));
        let coalesced = bytes >= WORD && matches!(starts[..], [start] if start % segment == 0);
        if coalesced { segment / SECTOR } else { (self.lanes & half).count_ones().into() }
    }

    /// Local memory is interleaved: the lanes' copies of a word are neighbours.
    pub fn local_sectors(&self) -> Cost {
        let (words, lanes) = (u64::from(self.bytes).div_ceil(WORD), u64::from(self.lanes.count_ones()));
        let places = set(self.active(u32::MAX).map(|(lane, at)| (at / WORD * 32 + lane as u64) * WORD));
        Cost { units: words * pieces(&places, SECTOR), ideal: words * (lanes * WORD).div_ceil(SECTOR) }
    }

    /// Constant memory gives the warp one address at a time.
    pub fn constant_addresses(&self) -> Cost {
        Cost { units: self.distinct().len() as u64, ideal: 1 }
    }

    /// How many neighbouring lanes shared memory serves together: as many as can move one word in each bank.
    pub fn lanes_served_together(&self, gpu: &Gpu) -> u32 {
        let words = self.bytes.div_ceil(WORD as u32);
        let pairs = |distance: usize| {
            let agrees = |(lane, address): (usize, u64)| {
                self.lanes & 1 << (lane ^ distance) == 0 || self.addresses[lane ^ distance] == address
            };
            self.active(u32::MAX).all(agrees)
        };
        match gpu.model.capability.0 {
            1 => gpu.banks,
            // A wide load in which lanes agree in pairs brings each value back once for both.
            7.. if words > 1 && self.action == Action::Load && (pairs(1) || pairs(2)) => {
                2 * gpu.banks / words
            }
            _ => gpu.banks / words,
        }
    }

    /// The passes through the banks of shared memory. In each, a bank gives or takes one word.
    pub fn wavefronts(&self, gpu: &Gpu) -> Cost {
        let mut cost = Cost::default();
        for group in self.groups(self.lanes_served_together(gpu)) {
            cost.ideal += 1;
            cost.units += match (gpu.model.capability.0, self.action) {
                (_, Action::Atomic) => deepest_bank(self.active(group).map(|(_, at)| at / WORD), gpu.banks),
                (1, _) => self.broadcasts(group, gpu.banks) * u64::from(self.bytes).div_ceil(WORD),
                _ => deepest_bank(set(self.active(group).map(|(_, at)| at / WORD)).into_iter(), gpu.banks),
            };
        }
        cost
    }

    /// The first GPUs give only one word in each pass to all who want it. Other banks serve one lane each.
    fn broadcasts(&self, group: u32, banks: u32) -> u64 {
        let mut waiting: Set = self.active(group).map(|(_, address)| address / WORD).collect();
        let mut passes = 0;
        while let Some(&broadcast) = waiting.first() {
            let bank = |word: u64| 1u32 << (word % u64::from(banks));
            let mut busy = bank(broadcast);
            waiting.retain(|&mut word| {
                let is_busy = busy & bank(word) != 0;
                busy |= bank(word);
                word != broadcast && is_busy
            });
            passes += 1;
        }
        passes
    }
}

/// The most words in any bank. Wide accesses are aligned, so their first words speak for the rest.
fn deepest_bank(words: impl Iterator<Item = u64>, banks: u32) -> u64 {
    let mut depths = [0u8; 32];
    words.for_each(|word| depths[(word & u64::from(banks - 1)) as usize] += 1);
    depths.into_iter().max().unwrap_or(0).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(bytes: u32, element: impl Fn(u64) -> u64) -> Request {
        let addresses = std::array::from_fn(|lane| element(lane as u64) * u64::from(bytes));
        Request { lanes: u32::MAX, addresses, bytes, action: Action::Load }
    }

    fn sectors(request: Request) -> [u64; 3] {
        ["g80", "fermi", "h100"]
            .map(|name| request.sectors(&request.distinct(), Gpu::named(name).unwrap()).units)
    }

    fn wavefronts(request: Request) -> [u64; 2] {
        ["g80", "h100"].map(|name| request.wavefronts(Gpu::named(name).unwrap()).units)
    }

    /// The patterns of the programming guide's figures.
    #[test]
    fn each_generation_coalesces_in_its_own_way() {
        assert_eq!(sectors(load(4, |lane| lane)), [4, 4, 4]);
        assert_eq!(sectors(load(4, |lane| lane ^ 1)), [32, 4, 4]);
        assert_eq!(sectors(load(4, |lane| lane + 1)), [32, 8, 5]);
        assert_eq!(sectors(load(4, |_| 0)), [32, 4, 1]);
        assert_eq!(sectors(load(1, |lane| lane)), [32, 4, 1]);
        assert_eq!(sectors(Request { lanes: 0b101, ..load(4, |lane| lane) }), [2, 4, 1]);
    }

    #[test]
    fn sixteen_banks_serve_half_a_warp() {
        assert_eq!(wavefronts(load(4, |lane| lane)), [2, 1]);
        assert_eq!(wavefronts(load(4, |lane| 16 * lane)), [32, 16]);
        assert_eq!(wavefronts(load(4, |lane| 17 * lane)), [2, 1]);
        assert_eq!(wavefronts(load(4, |_| 5)), [2, 1]);
        assert_eq!(wavefronts(load(1, |lane| lane)), [8, 1]);
        assert_eq!(wavefronts(load(8, |lane| lane)), [8, 2]);
    }

    /// The expected values are the cycles that each took on an H200, for 8 and for 16 bytes.
    #[test]
    fn wide_loads_go_twice_as_fast_when_lanes_agree_in_pairs() {
        let wide = |action, element: fn(u64) -> u64| {
            [8, 16].map(|bytes| wavefronts(Request { action, ..load(bytes, element) })[1])
        };
        assert_eq!(wide(Action::Load, |_| 0), [1, 2]);
        assert_eq!(wide(Action::Store, |_| 0), [2, 4]);
        assert_eq!(wide(Action::Load, |lane| lane / 2), [1, 2]);
        assert_eq!(wide(Action::Load, |lane| lane % 2 + lane / 4 * 2), [1, 2]);
        assert_eq!(wide(Action::Load, |lane| lane % 4), [2, 4]);
        assert_eq!(wide(Action::Load, |lane| lane / 2 * 8), [8, 16]);
        assert_eq!(
            wide(Action::Load, |lane| if lane < 16 { lane / 2 } else { lane % 2 + lane / 4 * 2 }),
            [2, 4]
        );
    }

    #[test]
    fn local_memory_is_interleaved_by_lane() {
        assert_eq!(load(4, |_| 7).local_sectors().units, 4);
        assert_eq!(load(4, |lane| lane).local_sectors().units, 32);
        assert_eq!(load(16, |_| 7).local_sectors().units, 16);
    }
}
