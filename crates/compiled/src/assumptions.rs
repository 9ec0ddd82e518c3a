//! The facts about a launch that its code is specialised on.
//!
//! Each new combination costs a run of clang, so they are few and coarse: never an argument's value.

use std::sync::LazyLock;

use warploom_engine::{Dim3, Launch};
use warploom_ir::{Kernel, Space};
use warploom_vectoriser::Specialisation;

/// The alignments worth telling apart, as zero bits: of a `float4`, of a `float`, and none.
const ALIGNMENTS: [u8; 3] = [4, 2, 0];
/// A launch with fewer threads is not asked how large its arrays are.
const MANY_THREADS: u64 = 1 << 20;

static CACHE_SIZE: LazyLock<u64> = LazyLock::new(|| warploom_os::cache_size().unwrap_or(32 << 20));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assumptions {
    block: Dim3,
    /// A bit for each eight bytes of the arguments whose lowest `zeros` bits are zero.
    aligned: u64,
    zeros: u8,
    huge_allocations: bool,
    streaming: bool,
    stack_size: u32,
}

pub fn possible_pointers(kernel: &Kernel) -> u64 {
    let arguments = kernel.variables.values().filter(|it| it.space == Space::Param && it.align >= 8);
    let words = arguments.flat_map(|it| u64::from(it.offset / 8)..(u64::from(it.offset) + it.size) / 8);
    words.filter(|&word| word < 64).fold(0, |bits, word| bits | 1 << word)
}

impl Assumptions {
    pub(crate) fn of(launch: &Launch, possible_pointers: u64) -> Self {
        let words =
            (0..64).zip(launch.parameters.as_chunks().0).map(|(at, bytes)| (at, u64::from_le_bytes(*bytes)));
        let pointers =
            words.filter(|(at, word)| possible_pointers >> at & 1 != 0 && (1 << 32..1 << 57).contains(word));
        let (aligned, all) =
            pointers.clone().fold((0, 0), |(aligned, all), (at, word)| (aligned | 1 << at, all | word));
        let zeros = ALIGNMENTS.into_iter().find(|&zeros| all.trailing_zeros() >= zeros.into()).unwrap_or(0);

        let threads =
            launch.grid.iter().chain(&launch.block).fold(1u64, |all, &each| all.saturating_mul(each.into()));
        let bytes = pointers.filter_map(|(_, word)| Some(launch.host.mapped(word)?.end - word));
        let streaming = threads >= MANY_THREADS && bytes.sum::<u64>() > (2 * *CACHE_SIZE).min(64 << 20);
        Self {
            block: launch.block,
            aligned,
            zeros,
            huge_allocations: launch.huge_allocations,
            streaming,
            stack_size: launch.stack_size,
        }
    }

    pub(crate) fn specialisation(self) -> Specialisation {
        Specialisation {
            block: self.block,
            argument_zeros: (0..64)
                .map(|at| if self.aligned >> at & 1 != 0 { self.zeros } else { 0 })
                .collect(),
            huge_allocations: self.huge_allocations,
            streaming: self.streaming,
            stack_size: self.stack_size,
        }
    }
}
