//! The counters. Their names are the fields of the JSON report.

use std::ops::{AddAssign, Index, IndexMut};

macro_rules! counters {
    ($($counter:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Counter { $($counter,)* }

        const NAMES: &[&str] = &[$($name,)*];
    };
}

counters! {
    GlobalLoadRequests = "global_load_requests",
    GlobalLoadSectors = "global_load_sectors",
    GlobalLoadBytes = "global_load_bytes",
    GlobalStoreRequests = "global_store_requests",
    GlobalStoreSectors = "global_store_sectors",
    GlobalStoreBytes = "global_store_bytes",
    GlobalAtomicRequests = "global_atomic_requests",
    GlobalAtomicSectors = "global_atomic_sectors",
    HostSectors = "global_host_sectors",
    GlobalLines = "global_lines",
    ExcessSectors = "global_excess_sectors",
    SharedLoadRequests = "shared_load_requests",
    SharedLoadWavefronts = "shared_load_wavefronts",
    SharedStoreRequests = "shared_store_requests",
    SharedStoreWavefronts = "shared_store_wavefronts",
    SharedAtomicRequests = "shared_atomic_requests",
    SharedAtomicWavefronts = "shared_atomic_wavefronts",
    BankConflicts = "shared_bank_conflicts",
    LocalLoadRequests = "local_load_requests",
    LocalLoadSectors = "local_load_sectors",
    LocalStoreRequests = "local_store_requests",
    LocalStoreSectors = "local_store_sectors",
    ConstantRequests = "constant_requests",
    ConstantAddresses = "constant_addresses",
    TextureRequests = "texture_requests",
    TextureFetches = "texture_fetches",
    Branches = "branches",
    DivergentBranches = "divergent_branches",
    LoopBranches = "loop_branches",
    LoneBranches = "lone_lane_branches",
    Barriers = "barriers",
    Instructions = "instructions",
    ActiveLanes = "active_lanes",
    Integer = "integer_instructions",
    Single = "single_instructions",
    Double = "double_instructions",
    Special = "special_instructions",
    Tensor = "tensor_instructions",
    Memory = "memory_instructions",
    Control = "control_instructions",
    Warp = "warp_instructions",
    SingleFlops = "single_flops",
    DoubleFlops = "double_flops",
    TensorFlops = "tensor_flops",
    Conversions = "precision_conversions",
    LoadWaits = "load_waits",
}

/// The kinds of instruction, which add up to [`Counter::Instructions`].
pub const MIX: [(Counter, &str); 8] = [
    (Counter::Integer, "integer"),
    (Counter::Single, "single"),
    (Counter::Double, "double"),
    (Counter::Special, "special"),
    (Counter::Tensor, "tensor"),
    (Counter::Memory, "memory"),
    (Counter::Control, "control"),
    (Counter::Warp, "warp"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counters([u64; NAMES.len()]);

impl Counters {
    pub fn named(&self) -> impl Iterator<Item = (&'static str, u64)> {
        NAMES.iter().copied().zip(self.0)
    }

    pub fn sum(&self, counters: &[Counter]) -> u64 {
        counters.iter().map(|&counter| self[counter]).sum()
    }

    pub fn global_sectors(&self) -> u64 {
        self.sum(&[Counter::GlobalLoadSectors, Counter::GlobalStoreSectors, Counter::GlobalAtomicSectors])
    }

    pub fn local_sectors(&self) -> u64 {
        self.sum(&[Counter::LocalLoadSectors, Counter::LocalStoreSectors])
    }

    pub fn wavefronts(&self) -> u64 {
        self.sum(&[
            Counter::SharedLoadWavefronts,
            Counter::SharedStoreWavefronts,
            Counter::SharedAtomicWavefronts,
        ])
    }

    pub fn flops(&self) -> u64 {
        self.sum(&[Counter::SingleFlops, Counter::DoubleFlops, Counter::TensorFlops])
    }

    /// The lanes that are on in the average instruction.
    pub fn lanes(&self) -> f64 {
        ratio(self[Counter::ActiveLanes], self[Counter::Instructions])
    }
}

/// Zero if there is no whole.
pub fn ratio(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

impl Default for Counters {
    fn default() -> Self {
        Self([0; NAMES.len()])
    }
}

impl Index<Counter> for Counters {
    type Output = u64;

    fn index(&self, counter: Counter) -> &u64 {
        &self.0[counter as usize]
    }
}

impl IndexMut<Counter> for Counters {
    fn index_mut(&mut self, counter: Counter) -> &mut u64 {
        &mut self.0[counter as usize]
    }
}

impl AddAssign<&Self> for Counters {
    fn add_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, more)| *sum += more);
    }
}
