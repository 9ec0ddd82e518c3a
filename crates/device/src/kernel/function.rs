//! A kernel of a loaded module, and the resources that it takes.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::CUDA_ERROR_INVALID_PTX;
use warploom_ir::{Kernel, Space, VariableData};
use warploom_model::{Model, estimate_registers};

use super::Tiers;
use crate::context::Context;
use crate::error::{Result, require};
use crate::module::Module;
use crate::report::demangled;

/// A CPU gives a kernel no registers of its own. This many never limit a block's size or its occupancy.
const REGISTERS: u32 = 32;

/// A kernel with the addresses of its variables.
pub struct Function {
    module: Arc<Module>,
    pub(super) tiers: Arc<Tiers>,
    /// By the kernel's own indices, and zero for those that are not in global memory.
    pub(super) variables: Vec<u64>,
    parameters: Vec<Range<usize>>,
    /// What its launch bounds and the device allow.
    pub(super) thread_bound: u32,
    registers: u32,
    registers_known: bool,
    pub(super) required_block: Option<[u32; 3]>,
    most_dynamic_shared: AtomicU32,
}

impl Function {
    pub(crate) fn new(module: Arc<Module>, name: &str) -> Result<Self> {
        let (code, model) = (module.code(), &module.context().platform().model);
        let (signature, tiers, parameters) =
            (code.signature(name)?, code.kernel(name)?, code.parameters(name)?);
        let address = |variable: &VariableData| match variable.space {
            Space::Global | Space::Constant => module.variable(&variable.name).map(|range| range.start),
            _ => Ok(0),
        };
        let variables = tiers.kernel.variables.values().map(address).collect::<Result<_>>()?;
        let too_much = |what, used: u32, most: u32| {
            let reason =
                format!("kernel `{}` has {used} bytes of {what}, and {most} are allowed", demangled(name));
            most.checked_sub(used).ok_or_else(|| CUDA_ERROR_INVALID_PTX.because(reason))
        };
        too_much("local memory", local_bytes(&tiers.kernel), model.local_bytes)?;
        let most_dynamic_shared =
            too_much("static shared memory", tiers.kernel.shared_size, model.per_block.shared_bytes)?.into();
        let (required_block, most) = (signature.required_block, model.per_block.threads);
        let required_threads = required_block.map(|block| block.into_iter().fold(1, u32::saturating_mul));
        let thread_bound = signature.max_threads.or(required_threads).map_or(most, |bound| bound.min(most));
        let platform = module.context().platform();
        let known = platform.settings.registers.of(&[name, &demangled(name)]);
        let registers =
            known.unwrap_or_else(|| match (platform.gpu(), signature.max_threads.or(required_threads)) {
                (None, _) => REGISTERS,
                // The assembler keeps to launch bounds.
                (Some(_), bound) => {
                    estimate_registers(&tiers.kernel, model).min(model.most_registers(bound.unwrap_or(1)))
                }
            });
        Ok(Self {
            module,
            tiers,
            variables,
            parameters,
            thread_bound,
            registers,
            registers_known: known.is_some(),
            required_block,
            most_dynamic_shared,
        })
    }

    /// Its name, as the PTX spells it.
    pub fn name(&self) -> &str {
        &self.kernel().name
    }

    /// Its code.
    pub fn kernel(&self) -> &Kernel {
        &self.tiers.kernel
    }

    /// Its code, to keep.
    pub fn shared_kernel(&self) -> &Arc<Kernel> {
        &self.tiers.kernel
    }

    /// For each instruction of its code, in order, a number for the instruction of the PTX that it is a part of, and
    /// that one's opcode. This lowers the kernel again.
    pub fn origins(&self) -> Vec<Option<(u32, String)>> {
        self.module.code().origins(self.name()).expect("what has been lowered once can be lowered again")
    }

    /// Its module.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// Its module's context.
    pub fn context(&self) -> &Arc<Context> {
        self.module.context()
    }

    /// Where each parameter lies among the arguments' bytes.
    pub fn parameters(&self) -> &[Range<usize>] {
        &self.parameters
    }

    /// The size of all its arguments.
    pub fn parameter_bytes(&self) -> usize {
        self.kernel().parameter_size as usize
    }

    /// The most threads that a block of it may have.
    pub fn most_threads(&self) -> u32 {
        self.thread_bound.min(self.model().most_threads(self.registers))
    }

    /// The registers that each of its threads counts as having.
    pub fn registers(&self) -> u32 {
        self.registers
    }

    /// Whether the user gave that count. Otherwise it is a guess, and no launch fails for it.
    pub fn registers_known(&self) -> bool {
        self.registers_known
    }

    /// The size of its largest stack frame.
    pub fn local_bytes(&self) -> u32 {
        local_bytes(self.kernel())
    }

    /// The shared memory that it declares.
    pub fn static_shared_bytes(&self) -> u32 {
        self.kernel().shared_size
    }

    /// The most shared memory that a launch may add.
    pub fn most_dynamic_shared(&self) -> u32 {
        self.most_dynamic_shared.load(Relaxed)
    }

    /// Opts in to more shared memory than a block has by default, or settles for less.
    pub fn set_most_dynamic_shared(&self, bytes: u32) -> Result<()> {
        let most = self.model().shared_bytes_opt_in - self.static_shared_bytes();
        require(bytes <= most, "that is more shared memory than a block can have")?;
        self.most_dynamic_shared.store(bytes, Relaxed);
        Ok(())
    }

    /// How many such blocks fit on one multiprocessor at once.
    pub fn occupancy(&self, threads: u32, dynamic_shared: usize) -> u32 {
        if threads > self.thread_bound || dynamic_shared > self.most_dynamic_shared() as usize {
            return 0;
        }
        self.model()
            .occupancy(threads, self.registers(), self.static_shared_bytes() + dynamic_shared as u32)
            .blocks()
    }

    pub(super) fn model(&self) -> &'static Model {
        &self.context().platform().model
    }
}

fn local_bytes(kernel: &Kernel) -> u32 {
    kernel.functions.values().map(|function| function.frame_size).max().unwrap_or(0)
}
