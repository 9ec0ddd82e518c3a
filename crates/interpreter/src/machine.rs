//! What a step can see and change: registers, memory, and who is running.

use warploom_engine::{Dim3, Fault, unflatten};
use warploom_ir::{EntityRef, Kernel, Special};

use crate::boundary::Windows;
use crate::memory::Memory;
use crate::observer::Observer;
use crate::program::{Invariant, Program, Step};
use crate::registers::{LANES, Mask, Registers};

pub struct Machine<'a> {
    pub registers: Registers,
    pub memory: Memory<'a>,
    pub windows: Windows<'a>,
    pub kernel: &'a Kernel,
    pub program: &'a Program,
    pub observer: Option<&'a mut dyn Observer>,
    /// The observer has said that it wants no routine steps for now.
    pub skips_routine: bool,
    pub threads: &'a ThreadIndices,
    pub block: Dim3,
    pub warp: usize,
    /// Where the running function's frame starts in each thread's local memory.
    pub frame: u32,
    pub local_bytes_per_thread: usize,
    /// The lanes in which the last branch's condition held.
    pub taken: Mask,
    /// A digest of what volatile and atomic reads have seen, or zero if there were none.
    pub seen: u64,
    /// Whether memory was written since this was last cleared.
    pub wrote: bool,
    /// Warp instructions so far.
    pub work: u64,
}

impl Machine<'_> {
    #[inline(always)]
    pub fn run(&mut self, steps: &[Step]) -> Result<(), Fault> {
        let run = |machine: &mut Self, step: &Step| {
            step.handler.call(machine, step).map_err(|kind| Fault { kind, location: step.source.location })
        };
        if self.observer.is_none() {
            return steps.iter().try_for_each(|step| run(self, step));
        }
        steps.iter().try_for_each(|step| match step.is_optional & self.skips_routine {
            true => Ok(()),
            false => run(self, step),
        })
    }

    /// Tells the observer something that may change what it wants to see.
    #[inline(always)]
    pub fn tell(&mut self, news: impl FnOnce(&mut dyn Observer)) {
        if let Some(observer) = &mut self.observer {
            news(*observer);
            self.skips_routine = !observer.wants_routine();
        }
    }

    pub fn turn_to(&mut self, warp: usize) {
        self.warp = warp;
        self.registers.select(if self.program.interleaves { warp } else { 0 });
    }

    /// Fills the registers that no step writes: all of them, or only those that tell the block.
    pub fn fill_invariants(&mut self, all: bool) {
        for &(operand, invariant) in &self.program.invariants {
            if all || matches!(invariant, Invariant::Special(Special::BlockIdx(_))) {
                let bits = self.invariant(invariant, operand.ty.bytes() as usize);
                self.registers.fill(operand, bits);
            }
        }
    }

    fn invariant(&self, invariant: Invariant, size: usize) -> u64 {
        let launch = self.windows.launch();
        match invariant {
            Invariant::Bits(bits) => bits,
            Invariant::Address(variable) => launch.variables[variable.index()],
            Invariant::Parameter(offset) => {
                let mut bytes = [0; 8];
                bytes[..size].copy_from_slice(&launch.parameters[offset as usize..][..size]);
                u64::from_le_bytes(bytes)
            }
            Invariant::Special(special) => match special {
                Special::BlockDim(axis) => launch.block[axis as usize].into(),
                Special::BlockIdx(axis) => self.block[axis as usize].into(),
                Special::GridDim(axis) => launch.grid[axis as usize].into(),
                Special::DynamicSharedSize => launch.dynamic_shared.into(),
                Special::SharedWindow => self.windows.shared().start(),
                Special::ParamWindow => self.windows.parameters().start(),
                Special::GridWorkspace => launch.workspace,
                Special::MultiprocessorCount => launch.multiprocessors.into(),
                Special::ThreadIdx(_) | Special::LaneId | Special::LocalWindow => {
                    unreachable!("{special:?} differs between threads")
                }
            },
        }
    }

    /// The generic address of a lane's local memory.
    #[inline(always)]
    pub fn local_window(&self, lane: usize) -> u64 {
        let thread = self.warp * LANES + lane;
        self.windows.local().start().wrapping_add((thread * self.local_bytes_per_thread) as u64)
    }
}

/// `threadIdx` by warp, axis and lane, for one shape of block.
#[derive(Default)]
pub struct ThreadIndices {
    shape: Dim3,
    pub warps: Vec<[[u32; LANES]; 3]>,
}

impl ThreadIndices {
    pub fn prepare(&mut self, shape: Dim3) {
        if std::mem::replace(&mut self.shape, shape) == shape {
            return;
        }
        let threads = shape.iter().product::<u32>() as usize;
        self.warps.resize(threads.div_ceil(LANES), [[0; LANES]; 3]);
        for thread in 0..threads {
            for (axis, index) in unflatten(thread as u64, shape).into_iter().enumerate() {
                self.warps[thread / LANES][axis][thread % LANES] = index;
            }
        }
    }
}
