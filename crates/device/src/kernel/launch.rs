//! A launch: a kernel with a shape and arguments that CUDA's limits allow.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use warploom_api::{
    CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
};
use warploom_engine::Dim3;

use super::{Function, Run};
use crate::error::Result;
use crate::report::demangled;

/// How many threads a launch has, and what they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Blocks along each axis.
    pub grid: Dim3,
    /// Threads along each axis.
    pub block: Dim3,
    /// Bytes of shared memory beyond what the kernel declares.
    pub dynamic_shared: u32,
    /// All blocks are resident at once, and may wait for each other.
    pub cooperative: bool,
}

impl Shape {
    /// The blocks in the grid.
    pub fn blocks(&self) -> u64 {
        self.grid.into_iter().map(u64::from).fold(1, u64::saturating_mul)
    }

    /// The threads in a block.
    pub fn threads(&self) -> u32 {
        self.block.into_iter().fold(1, u32::saturating_mul)
    }
}

/// The bytes of a kernel's arguments, aligned to sixteen. Most need no allocation.
#[derive(Clone, Debug)]
pub struct Arguments {
    words: SmallVec<[u128; 8]>,
    len: usize,
}

impl Arguments {
    /// Room for `len` bytes.
    pub fn zeroed(len: usize) -> Self {
        Self { words: smallvec![0; len.div_ceil(size_of::<u128>())], len }
    }

    /// The bytes, to be filled in.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the words cover `len` bytes, and any bytes make valid words.
        unsafe { std::slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), self.len) }
    }

    fn bytes(&self) -> &[u8] {
        // SAFETY: the words cover `len` bytes.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().cast(), self.len) }
    }
}

/// A launch that is known to be valid. It can be run any number of times.
#[derive(Clone)]
pub struct Launch {
    function: Arc<Function>,
    shape: Shape,
    arguments: Arguments,
}

impl Launch {
    /// Checks the shape against the device's limits and the kernel's.
    pub fn new(function: Arc<Function>, shape: Shape, arguments: Arguments) -> Result<Self> {
        assert_eq!(arguments.len, function.parameter_bytes());
        let within =
            |sizes: Dim3, most: Dim3| sizes.iter().zip(most).all(|(size, most)| (1..=most).contains(size));
        let model = function.model();
        let fault = if !within(shape.grid, model.grid) {
            format!("a grid of {:?}, and each axis must be from 1 to {:?}", shape.grid, model.grid)
        } else if !within(shape.block, model.block) {
            format!("a block of {:?}, and each axis must be from 1 to {:?}", shape.block, model.block)
        } else if shape.threads() > function.thread_bound {
            format!(
                "{} threads in a block, and at most {} are allowed",
                shape.threads(),
                function.thread_bound
            )
        } else if let Some(required) = function.required_block.filter(|&required| required != shape.block) {
            format!("a block of {:?}, and it requires {required:?}", shape.block)
        } else if shape.dynamic_shared > function.most_dynamic_shared() {
            let most = function.most_dynamic_shared();
            format!("{} bytes of dynamic shared memory, and at most {most} are allowed", shape.dynamic_shared)
        } else if function.registers_known() && shape.threads() > function.most_threads() {
            let (name, each) = (demangled(function.name()), function.registers());
            let reason = format!("kernel `{name}` has {each} registers a thread, too many for this block");
            return Err(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES.because(reason));
        } else {
            let mut launch = Self { function, shape, arguments };
            return launch.set_cooperative(shape.cooperative).map(|()| launch);
        };
        Err(CUDA_ERROR_INVALID_VALUE
            .because(format!("kernel `{}` is launched with {fault}", demangled(function.name()))))
    }

    /// Makes it a cooperative launch, if its blocks can all be resident, or an ordinary one.
    pub fn set_cooperative(&mut self, cooperative: bool) -> Result<()> {
        if cooperative && self.shape.blocks() > self.resident_blocks().into() {
            let reason = format!(
                "the grid has {} blocks, and {} fit at once",
                self.shape.blocks(),
                self.resident_blocks()
            );
            return Err(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE.because(reason));
        }
        self.shape.cooperative = cooperative;
        Ok(())
    }

    /// The kernel.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The bytes of its arguments.
    pub fn arguments(&self) -> &[u8] {
        self.arguments.bytes()
    }

    /// Picks an engine, compiling if need be, and makes the work for a stream.
    pub fn prepare(self) -> Result<Run> {
        Run::new(self)
    }

    /// Whether a block may wait for another.
    pub(crate) fn may_poll(&self) -> bool {
        self.function.tiers.polls || self.shape.cooperative
    }

    /// How many of its blocks the device holds at once.
    pub(super) fn resident_blocks(&self) -> u32 {
        let each = self.function.occupancy(self.shape.threads(), self.shape.dynamic_shared as usize);
        each.max(1) * self.function.model().multiprocessors
    }
}
