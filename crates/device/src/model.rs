//! A device's limits and figures, as data. A model of some GPU is one more value of [`Model`].

use warploom_ir::WARP_SIZE;

/// The limits and figures of a kind of device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Model {
    /// The compute capability, major and minor.
    pub capability: (u32, u32),
    /// How many multiprocessors it has.
    pub multiprocessors: u32,
    /// The processors' clock rate.
    pub clock_khz: u32,
    /// The memory's clock rate.
    pub memory_clock_khz: u32,
    /// The width of the memory bus.
    pub memory_bus_bits: u32,
    /// The size of the last cache before memory.
    pub cache_bytes: u32,
    /// The size of the constant bank.
    pub constant_bytes: u32,
    /// The largest grid along each axis.
    pub grid: [u32; 3],
    /// The largest block along each axis.
    pub block: [u32; 3],
    /// What one block may have.
    pub per_block: Resources,
    /// The shared memory that a block may have if its kernel opts in.
    pub shared_bytes_opt_in: u32,
    /// The shared memory that the system takes for each block.
    pub shared_bytes_reserved: u32,
    /// The unit in which shared memory is given to blocks.
    pub shared_bytes_unit: u32,
    /// The unit in which registers are given to warps.
    pub register_unit: u32,
    /// How many equal parts a multiprocessor's registers are in. A warp's come from one.
    pub register_partitions: u32,
    /// What one multiprocessor has.
    pub per_multiprocessor: Resources,
    /// The most blocks on one multiprocessor.
    pub resident_blocks: u32,
    /// The most local memory of one thread.
    pub local_bytes: u32,
    /// The largest textures and surfaces.
    pub images: ImageLimits,
}

/// What blocks compete for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// Threads.
    pub threads: u32,
    /// 32-bit registers.
    pub registers: u32,
    /// Bytes of shared memory.
    pub shared_bytes: u32,
}

/// The largest textures and surfaces, in elements along each axis. Layers are the last axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageLimits {
    /// A 1-D array.
    pub one: u32,
    /// A 2-D array.
    pub two: [u32; 2],
    /// A 3-D array.
    pub three: [u32; 3],
    /// A deeper and narrower 3-D array.
    pub three_alternate: [u32; 3],
    /// The side of a layer, a cube map's face, a mipmap, a texture to gather from, or a 1-D surface.
    pub side: u32,
    /// The layers of an array.
    pub layers: u32,
    /// The layers of an array of cube maps.
    pub cube_layers: u32,
    /// A texture over linear memory.
    pub linear: u32,
    /// A texture over pitched memory: width, height, and pitch in bytes.
    pub pitched: [u32; 3],
    /// What the pitch of such a texture is a multiple of.
    pub pitch_alignment: u32,
}

/// Grids that are sized by the multiprocessor count, or that must be resident, need this many to behave.
const FEWEST_MULTIPROCESSORS: u32 = 8;

impl Model {
    /// The CPU device: the limits of compute capability 8.0, with this machine's own figures.
    pub(crate) fn of_this_machine(cores: usize) -> Self {
        Self {
            capability: (8, 0),
            multiprocessors: FEWEST_MULTIPROCESSORS.next_multiple_of(cores as u32),
            clock_khz: warploom_os::clock_rate_khz().unwrap_or(1_000_000),
            // An unprivileged process cannot learn these. They are those of two channels of DDR4-3200.
            memory_clock_khz: 1_600_000,
            memory_bus_bits: 128,
            cache_bytes: warploom_os::cache_size().unwrap_or(1 << 20).min(1 << 30) as u32,
            constant_bytes: 64 << 10,
            grid: [i32::MAX as u32, 65535, 65535],
            block: [1024, 1024, 64],
            per_block: Resources { threads: 1024, registers: 65536, shared_bytes: 48 << 10 },
            shared_bytes_opt_in: 163 << 10,
            shared_bytes_reserved: 1 << 10,
            shared_bytes_unit: 128,
            register_unit: 256,
            register_partitions: 4,
            per_multiprocessor: Resources { threads: 2048, registers: 65536, shared_bytes: 164 << 10 },
            resident_blocks: 32,
            local_bytes: 512 << 10,
            images: ImageLimits {
                one: 131_072,
                two: [131_072, 65536],
                three: [16384; 3],
                three_alternate: [8192, 8192, 32768],
                side: 32768,
                layers: 2048,
                cube_layers: 2046,
                linear: 1 << 28,
                pitched: [131_072, 65000, 2_097_120],
                pitch_alignment: 32,
            },
        }
    }

    /// How much of the cache a program may ask to have set aside. On a CPU that is only a hint.
    pub fn persisting_cache_bytes(&self) -> u32 {
        self.cache_bytes / 8 * 5
    }

    /// How many blocks fit on one multiprocessor at once.
    pub fn occupancy(&self, threads: u32, registers_per_thread: u32, shared_bytes: u32) -> u32 {
        let have = self.per_multiprocessor;
        if threads == 0 || threads > self.per_block.threads || shared_bytes > self.shared_bytes_opt_in {
            return 0;
        }
        let warps = threads.div_ceil(WARP_SIZE);
        let warp_registers = (registers_per_thread.max(1) * WARP_SIZE).next_multiple_of(self.register_unit);
        let warps_by_registers =
            have.registers / self.register_partitions / warp_registers * self.register_partitions;
        let block_shared =
            (shared_bytes + self.shared_bytes_reserved).max(1).next_multiple_of(self.shared_bytes_unit);
        (warps_by_registers.min(have.threads / WARP_SIZE) / warps)
            .min(have.shared_bytes / block_shared)
            .min(self.resident_blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are an H100's answers.
    #[test]
    fn occupancy_is_limited_by_each_resource() {
        let mut h100 = Model::of_this_machine(1);
        (h100.per_multiprocessor.shared_bytes, h100.shared_bytes_opt_in) = (233_472, 232_448);
        assert_eq!(h100.occupancy(1, 26, 10_000), 20);
        assert_eq!(h100.occupancy(192, 26, 17_000), 10);
        assert_eq!(h100.occupancy(640, 26, 10_000), 3);
        assert_eq!(h100.occupancy(96, 208, 65_536), 2);
        assert_eq!(h100.occupancy(384, 208, 65_536), 0);
    }
}
