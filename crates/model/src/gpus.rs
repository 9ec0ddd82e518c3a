//! One row for each GPU. A row says only how it differs from the one that it builds on.
//!
//! Limits, memory rules and lanes per multiprocessor follow from the compute capability, as the CUDA C
//! Programming Guide tabulates them; allocation units are those of NVIDIA's occupancy calculator.

use crate::{ImageLimits, Model, Resources};

/// A graphics card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gpu {
    /// What `--model` calls it.
    pub name: &'static str,
    /// What its driver calls it.
    pub product: &'static str,
    /// `--model` takes this too.
    pub architecture: &'static str,
    pub year: u32,
    pub memory_bytes: u64,
    pub model: Model,
    pub coalescing: Coalescing,
    /// Banks of shared memory, each four bytes wide. As many lanes are served together.
    pub banks: u32,
    pub rates: Rates,
    /// Where its own figures come from.
    pub sources: &'static str,
}

/// How the lanes' accesses to global memory become transfers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coalescing {
    /// A half-warp makes one transfer if lane k takes word k of an aligned segment, and else one for each lane.
    HalfWarpInOrder,
    /// A load fetches each 128-byte line that it touches, and a store writes each sector.
    Lines,
    /// Each 32-byte sector that the warp touches moves once.
    Sectors,
}

/// How fast its parts work. Unless it says otherwise, a rate is one multiprocessor's in one cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// Warp instructions of all kinds.
    pub issue: f64,
    /// Lanes of single precision: the "CUDA cores".
    pub single: u32,
    /// Lanes of double precision.
    pub double: u32,
    /// Lanes of reciprocals, roots, sines and the like.
    pub special: u32,
    /// Wavefronts of shared memory, or lines of the first cache.
    pub wavefronts: f64,
    /// The first cache, with what shared memory can take of it.
    pub first_cache_bytes: u32,
    /// Cycles that a load from memory takes.
    pub latency: u32,
    /// Gigabytes a second over the link to the host, each way.
    pub link: u32,
}

impl Gpu {
    /// The GPU that the profiler assumes when none is chosen.
    pub const USUAL: &Self = &H100;

    /// Finds a GPU by its name or its architecture's. The error lists the names.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let is_it = |gpu: &&Self| [gpu.name, gpu.architecture].iter().any(|it| it.eq_ignore_ascii_case(name));
        GPUS.iter().find(is_it).ok_or_else(|| format!("one of {}", GPUS.map(|gpu| gpu.name).join(", ")))
    }

    /// The multiply-adds of 16-bit floats that one multiprocessor's tensor cores do in a cycle, or zero if it has none.
    pub fn tensor_lanes(&self) -> u32 {
        match self.model.capability {
            (..7, _) => 0,
            (8, 0) => 1024,
            (7 | 8, _) => 512,
            _ => 2048,
        }
    }

    /// Operations a second with this many lanes in each multiprocessor, where a multiply-add counts as two.
    pub fn peak_flops(&self, lanes: u32) -> f64 {
        2e3 * f64::from(self.model.clock_khz) * f64::from(lanes * self.model.multiprocessors)
    }
}

/// All models, oldest first.
pub static GPUS: [Gpu; 10] = [G80, GTX480, K40, P100, V100, T4, A100, RTX4090, H100, H200];

const KIB: u32 = 1 << 10;
const MIB: u64 = 1 << 20;

const fn resources(threads: u32, registers: u32, shared_kib: u32) -> Resources {
    Resources { threads, registers, shared_bytes: shared_kib * KIB }
}

const G80: Gpu = Gpu {
    name: "g80",
    product: "GeForce 8800 GTX",
    architecture: "Tesla",
    year: 2006,
    memory_bytes: 768 * MIB,
    model: Model {
        capability: (1, 0),
        multiprocessors: 16,
        clock_khz: 1_350_000,
        memory_clock_khz: 900_000,
        memory_bus_bits: 384,
        cache_bytes: 0,
        constant_bytes: 64 * KIB,
        grid: [65535, 65535, 1],
        block: [512, 512, 64],
        per_block: resources(512, 8192, 16),
        shared_bytes_opt_in: 16 * KIB,
        shared_bytes_reserved: 0,
        shared_bytes_unit: 512,
        thread_registers: 124,
        register_unit: 256,
        register_partitions: 1,
        per_multiprocessor: resources(768, 8192, 16),
        resident_blocks: 8,
        local_bytes: 16 * KIB,
        images: ImageLimits {
            one: 8192,
            two: [65536, 32768],
            three: [2048; 3],
            three_alternate: [0; 3],
            side: 8192,
            layers: 512,
            cube_layers: 0,
            linear: 1 << 27,
            pitched: [65000, 65000, 1_048_544],
            pitch_alignment: 32,
        },
    },
    coalescing: Coalescing::HalfWarpInOrder,
    banks: 16,
    rates: Rates {
        issue: 0.25,
        single: 8,
        double: 0,
        special: 2,
        wavefronts: 0.5,
        first_cache_bytes: 0,
        latency: 500,
        link: 4,
    },
    sources: "Lindholm et al., \"NVIDIA Tesla: a unified graphics and computing architecture\" (2008)",
};

const GTX480: Gpu = Gpu {
    name: "gtx480",
    product: "GeForce GTX 480",
    architecture: "Fermi",
    year: 2010,
    memory_bytes: 1536 * MIB,
    model: Model {
        capability: (2, 0),
        multiprocessors: 15,
        clock_khz: 1_401_000,
        memory_clock_khz: 1_848_000,
        cache_bytes: 768 * KIB,
        grid: [65535; 3],
        block: [1024, 1024, 64],
        per_block: resources(1024, 32768, 48),
        shared_bytes_opt_in: 48 * KIB,
        shared_bytes_unit: 128,
        thread_registers: 63,
        register_unit: 64,
        register_partitions: 2,
        per_multiprocessor: resources(1536, 32768, 48),
        local_bytes: 512 * KIB,
        images: ImageLimits {
            one: 65536,
            two: [65536, 65535],
            side: 16384,
            layers: 2048,
            cube_layers: 2046,
            ..G80.model.images
        },
        ..G80.model
    },
    coalescing: Coalescing::Lines,
    banks: 32,
    rates: Rates {
        issue: 1.0,
        single: 32,
        double: 4,
        special: 4,
        first_cache_bytes: 64 * KIB,
        link: 8,
        ..G80.rates
    },
    sources: "NVIDIA's GF100 whitepaper and the card's specification",
};

const K40: Gpu = Gpu {
    name: "k40",
    product: "Tesla K40c",
    architecture: "Kepler",
    year: 2013,
    memory_bytes: 11520 * MIB,
    model: Model {
        capability: (3, 5),
        clock_khz: 745_000,
        memory_clock_khz: 3_004_000,
        cache_bytes: 1536 * KIB,
        grid: [i32::MAX as u32, 65535, 65535],
        per_block: resources(1024, 65536, 48),
        shared_bytes_unit: 256,
        thread_registers: 255,
        register_unit: 256,
        register_partitions: 4,
        per_multiprocessor: resources(2048, 65536, 48),
        resident_blocks: 16,
        images: ImageLimits {
            two: [65536; 2],
            three: [4096; 3],
            three_alternate: [2048, 2048, 16384],
            ..GTX480.model.images
        },
        ..GTX480.model
    },
    coalescing: Coalescing::Sectors,
    // It keeps global memory out of its first cache.
    rates: Rates { issue: 6.0, single: 192, double: 64, special: 32, wavefronts: 1.0, link: 16, ..G80.rates },
    sources: "NVIDIA's GK110 whitepaper and the K40 board specification",
    ..GTX480
};

const P100: Gpu = Gpu {
    name: "p100",
    product: "Tesla P100-SXM2-16GB",
    architecture: "Pascal",
    year: 2016,
    memory_bytes: 16384 * MIB,
    model: Model {
        capability: (6, 0),
        multiprocessors: 56,
        clock_khz: 1_480_000,
        memory_clock_khz: 715_000,
        memory_bus_bits: 4096,
        cache_bytes: 4096 * KIB,
        register_partitions: 2,
        per_multiprocessor: resources(2048, 65536, 64),
        resident_blocks: 32,
        images: ImageLimits {
            one: 131_072,
            two: [131_072, 65536],
            three: [16384; 3],
            three_alternate: [8192, 8192, 32768],
            side: 32768,
            linear: 1 << 28,
            pitched: [131_072, 65000, 2_097_120],
            ..K40.model.images
        },
        ..K40.model
    },
    rates: Rates {
        issue: 3.0,
        single: 64,
        double: 32,
        special: 16,
        first_cache_bytes: 24 * KIB,
        ..K40.rates
    },
    sources: "NVIDIA's Tesla P100 whitepaper",
    ..K40
};

const V100: Gpu = Gpu {
    name: "v100",
    product: "Tesla V100-SXM2-16GB",
    architecture: "Volta",
    year: 2017,
    model: Model {
        capability: (7, 0),
        multiprocessors: 80,
        clock_khz: 1_530_000,
        memory_clock_khz: 877_000,
        cache_bytes: 6144 * KIB,
        shared_bytes_opt_in: 96 * KIB,
        register_partitions: 4,
        per_multiprocessor: resources(2048, 65536, 96),
        ..P100.model
    },
    rates: Rates { issue: 4.0, first_cache_bytes: 128 * KIB, ..P100.rates },
    sources: "NVIDIA's Tesla V100 whitepaper",
    ..P100
};

const T4: Gpu = Gpu {
    name: "t4",
    product: "Tesla T4",
    architecture: "Turing",
    year: 2018,
    memory_bytes: 15360 * MIB,
    model: Model {
        capability: (7, 5),
        multiprocessors: 40,
        clock_khz: 1_590_000,
        memory_clock_khz: 5_001_000,
        memory_bus_bits: 256,
        cache_bytes: 4096 * KIB,
        shared_bytes_opt_in: 64 * KIB,
        per_multiprocessor: resources(1024, 65536, 64),
        resident_blocks: 16,
        ..V100.model
    },
    rates: Rates { double: 2, wavefronts: 0.5, first_cache_bytes: 96 * KIB, ..V100.rates },
    sources: "NVIDIA's Turing whitepaper and the T4 data sheet",
    ..V100
};

pub(crate) const A100: Gpu = Gpu {
    name: "a100",
    product: "NVIDIA A100-SXM4-40GB",
    architecture: "Ampere",
    year: 2020,
    memory_bytes: 40960 * MIB,
    model: Model {
        capability: (8, 0),
        multiprocessors: 108,
        clock_khz: 1_410_000,
        memory_clock_khz: 1_215_000,
        memory_bus_bits: 5120,
        cache_bytes: 40960 * KIB,
        shared_bytes_opt_in: 163 * KIB,
        shared_bytes_reserved: KIB,
        shared_bytes_unit: 128,
        per_multiprocessor: resources(2048, 65536, 164),
        ..V100.model
    },
    rates: Rates { first_cache_bytes: 192 * KIB, link: 32, ..V100.rates },
    sources: "NVIDIA's A100 whitepaper",
    ..V100
};

const RTX4090: Gpu = Gpu {
    name: "rtx4090",
    product: "NVIDIA GeForce RTX 4090",
    architecture: "Ada",
    year: 2022,
    memory_bytes: 24564 * MIB,
    model: Model {
        capability: (8, 9),
        multiprocessors: 128,
        clock_khz: 2_520_000,
        memory_clock_khz: 10_501_000,
        memory_bus_bits: 384,
        cache_bytes: 73728 * KIB,
        shared_bytes_opt_in: 99 * KIB,
        per_multiprocessor: resources(1536, 65536, 100),
        resident_blocks: 24,
        ..A100.model
    },
    rates: Rates { single: 128, double: 2, first_cache_bytes: 128 * KIB, ..A100.rates },
    sources: "NVIDIA's Ada whitepaper",
    ..A100
};

const H100: Gpu = Gpu {
    name: "h100",
    product: "NVIDIA H100 80GB HBM3",
    architecture: "Hopper",
    year: 2022,
    memory_bytes: 85_017_493_504,
    model: Model {
        capability: (9, 0),
        multiprocessors: 132,
        clock_khz: 1_980_000,
        memory_clock_khz: 2_619_000,
        cache_bytes: 51200 * KIB,
        shared_bytes_opt_in: 227 * KIB,
        per_multiprocessor: resources(2048, 65536, 228),
        ..A100.model
    },
    rates: Rates {
        single: 128,
        double: 64,
        first_cache_bytes: 256 * KIB,
        latency: 700,
        link: 64,
        ..A100.rates
    },
    sources: "a card's own answers (conformance/tools/h100.txt) and NVIDIA's H100 whitepaper",
    ..A100
};

const H200: Gpu = Gpu {
    name: "h200",
    product: "NVIDIA H200",
    year: 2024,
    memory_bytes: 143_771 * MIB,
    model: Model {
        memory_clock_khz: 3_201_000,
        memory_bus_bits: 6016,
        cache_bytes: 61440 * KIB,
        ..H100.model
    },
    sources: "NVIDIA's H200 data sheet, and what nvidia-smi says of a card",
    ..H100
};

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are the advertised ones, which the table does not hold but must imply.
    #[test]
    fn peak_rates_follow_from_the_rows() {
        let gigabytes = GPUS.map(|gpu| (gpu.model.bandwidth() / 1e9).round() as u32);
        assert_eq!(gigabytes, [86, 177, 288, 732, 898, 320, 1555, 1008, 3352, 4814]);
        let teraflops = GPUS.map(|gpu| (gpu.peak_flops(gpu.rates.single) / 1e11).round() / 10.0);
        assert_eq!(teraflops, [0.3, 1.3, 4.3, 10.6, 15.7, 8.1, 19.5, 82.6, 66.9, 66.9]);
    }

    #[test]
    fn a_gpu_is_found_by_either_name() {
        assert_eq!(Gpu::named("Fermi"), Gpu::named("gtx480"));
        assert!(Gpu::named("h1000").unwrap_err().starts_with("one of g80, gtx480"));
    }
}
