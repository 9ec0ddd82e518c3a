//! How many blocks a multiprocessor holds at once.

use warploom_ir::WARP_SIZE;

use crate::Model;

/// What can keep a further block off a multiprocessor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Warps,
    Blocks,
    SharedMemory,
    Registers,
}

impl Limit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Warps => "warps",
            Self::Blocks => "blocks",
            Self::SharedMemory => "shared memory",
            Self::Registers => "registers",
        }
    }
}

/// The blocks that each limit would allow if it were the only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy(pub [(Limit, u32); 4]);

impl Occupancy {
    /// The tightest limit, and the blocks that it allows. Of equals, it is the one that a kernel can do least about.
    pub fn tightest(&self) -> (Limit, u32) {
        self.0.into_iter().min_by_key(|&(_, blocks)| blocks).unwrap_or(self.0[0])
    }

    pub fn blocks(&self) -> u32 {
        self.tightest().1
    }
}

impl Model {
    /// How blocks of this size fit on one multiprocessor.
    pub fn occupancy(&self, threads: u32, registers_per_thread: u32, shared_bytes: u32) -> Occupancy {
        let (have, warps) = (self.per_multiprocessor, threads.div_ceil(WARP_SIZE).max(1));
        let by_warps = if (1..=self.per_block.threads).contains(&threads) {
            have.threads / WARP_SIZE / warps
        } else {
            0
        };
        let by_shared = if shared_bytes <= self.shared_bytes_opt_in {
            let taken = (shared_bytes + self.shared_bytes_reserved).max(1);
            have.shared_bytes / taken.next_multiple_of(self.shared_bytes_unit)
        } else {
            0
        };
        Occupancy([
            (Limit::Warps, by_warps),
            (Limit::Blocks, self.resident_blocks),
            (Limit::SharedMemory, by_shared),
            (Limit::Registers, self.blocks_by_registers(warps, registers_per_thread)),
        ])
    }

    /// The largest block whose threads can each have this many registers.
    pub fn most_threads(&self, registers_per_thread: u32) -> u32 {
        let fits = |&warps: &u32| self.blocks_by_registers(warps, registers_per_thread) > 0;
        (1..=self.per_block.threads / WARP_SIZE).rfind(fits).unwrap_or(0) * WARP_SIZE
    }

    /// The most registers that each thread of such a block can have.
    pub fn most_registers(&self, threads: u32) -> u32 {
        let warps = threads.div_ceil(WARP_SIZE).max(1);
        (1..=self.thread_registers).rfind(|&each| self.blocks_by_registers(warps, each) > 0).unwrap_or(1)
    }

    fn blocks_by_registers(&self, warps: u32, registers_per_thread: u32) -> u32 {
        if registers_per_thread > self.thread_registers {
            return 0;
        }
        let (have, per_warp) = (self.per_multiprocessor.registers, registers_per_thread.max(1) * WARP_SIZE);
        if self.capability.0 == 1 {
            // A block gets its registers in one piece, for an even number of warps.
            return have
                / warps.next_multiple_of(2).saturating_mul(per_warp).next_multiple_of(self.register_unit);
        }
        let partitions = self.register_partitions;
        have / partitions / per_warp.next_multiple_of(self.register_unit) * partitions / warps
    }
}

#[cfg(test)]
mod tests {
    use super::Limit;
    use crate::Gpu;

    /// The cliff of Ryoo et al., "Optimization principles and application performance evaluation of a
    /// multithreaded GPU using CUDA": an eleventh register costs a block.
    #[test]
    fn one_more_register_costs_a_g80_a_block() {
        let model = Gpu::named("g80").unwrap().model;
        assert_eq!(model.occupancy(256, 10, 4096).tightest(), (Limit::Warps, 3));
        assert_eq!(model.occupancy(256, 11, 4096).tightest(), (Limit::Registers, 2));
        assert_eq!(model.occupancy(64, 10, 0).tightest(), (Limit::Blocks, 8));
        assert_eq!(model.occupancy(64, 10, 5000).tightest(), (Limit::SharedMemory, 3));
        assert_eq!(model.occupancy(1024, 1, 0).blocks(), 0);
        assert_eq!(model.most_registers(512), 16);
    }

    /// The expected values are an H100's answers.
    #[test]
    fn registers_limit_the_size_of_a_block() {
        let model = Gpu::named("h100").unwrap().model;
        assert_eq!([40, 72, 128, 226].map(|registers| model.most_threads(registers)), [1024, 896, 512, 256]);
    }
}
