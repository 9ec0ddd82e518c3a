//! What a program can learn about its device, and what the device lets it launch.

use crate::gpus::A100;

/// The limits and figures of a kind of device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The most registers of one thread.
    pub thread_registers: u32,
    /// The unit in which registers are given to warps, or to whole blocks under compute capability 1.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The CPU device: the limits of compute capability 8.0, with a machine's own figures.
    pub fn of_cpu(cores: u32, clock_khz: u32, cache_bytes: u32) -> Self {
        Self {
            multiprocessors: FEWEST_MULTIPROCESSORS.next_multiple_of(cores),
            clock_khz,
            // An unprivileged process cannot learn these. They are those of two channels of DDR4-3200.
            memory_clock_khz: 1_600_000,
            memory_bus_bits: 128,
            cache_bytes,
            ..A100.model
        }
    }

    /// How much of the cache a program may ask to have set aside. On a CPU that is only a hint.
    pub fn persisting_cache_bytes(&self) -> u32 {
        if self.capability.0 >= 8 { self.cache_bytes / 8 * 5 } else { 0 }
    }

    /// The memory's peak rate in bytes a second. It transfers on both edges of its clock.
    pub fn bandwidth(&self) -> f64 {
        2e3 * f64::from(self.memory_clock_khz) * f64::from(self.memory_bus_bits / 8)
    }
}
