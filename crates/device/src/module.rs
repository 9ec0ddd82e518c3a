//! Code, which belongs to no context, and modules, which give it variables in one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use warploom_api::*;
use warploom_ir::Space;
use warploom_lower::{self as lower, ErrorKind, Program, Signature};

use crate::context::Context;
use crate::kernel::{Function, Tiers};
use crate::memory::{Buffer, MemoryKind};
use crate::scheduler::scheduler;
use crate::sync::Mutex;

/// Parsed PTX. Each kernel is lowered when it is first asked for.
pub struct Code {
    program: Program,
    kernels: Mutex<HashMap<String, Arc<Tiers>>>,
    /// Its modules share their managed variables, for as long as any of them is loaded.
    managed: Mutex<HashMap<String, Weak<Buffer>>>,
}

fn refusal(error: lower::Error) -> Error {
    let code = match error.kind {
        ErrorKind::Invalid => CUDA_ERROR_INVALID_PTX,
        ErrorKind::TooNew => CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
        ErrorKind::Unsupported => CUDA_ERROR_NOT_SUPPORTED,
    };
    code.because(error.message)
}

impl Code {
    /// Reads one module of PTX, or links several that follow one another.
    pub fn parse(ptx: &str) -> Result<Arc<Self>> {
        let program = scheduler().off_the_clock(|| Program::parse(ptx)).map_err(refusal)?;
        Ok(Arc::new(Self { program, kernels: Mutex::default(), managed: Mutex::default() }))
    }

    /// Fails if any kernel is not valid PTX. One that only needs what we lack is refused when it is used.
    pub fn check(&self) -> Result<()> {
        let invalid = |name| self.kernel(name).err().filter(|error| error.code() == CUDA_ERROR_INVALID_PTX);
        self.kernel_names().find_map(invalid).map_or(Ok(()), Err)
    }

    /// The names of its kernels.
    pub fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.program.kernels().iter().map(|kernel| kernel.name.as_str())
    }

    /// Where each of a kernel's parameters lies among its arguments' bytes.
    pub fn parameters(&self, name: &str) -> Result<Vec<Range<usize>>> {
        let place = |parameter: &lower::Parameter| {
            parameter.offset as usize..(parameter.offset + parameter.size) as usize
        };
        Ok(self.signature(name)?.parameters.iter().map(place).collect())
    }

    /// The architecture that it was written for: 80 for `sm_80`.
    pub fn architecture(&self) -> u32 {
        self.program.target()
    }

    /// The size of all its constant variables.
    pub fn constant_bytes(&self) -> u32 {
        let constants = self.program.globals().iter().filter(|global| global.space == Space::Constant);
        constants.map(|global| global.size).sum::<u64>() as u32
    }

    fn variables_for(&self, context: &Context) -> Result<HashMap<String, Arc<Buffer>>> {
        let (globals, mut managed) = (self.program.globals(), self.managed.lock());
        let storage = |global: &lower::Global| {
            let kind = if global.managed { MemoryKind::ManagedVariable } else { MemoryKind::Internal };
            let fresh = || {
                Buffer::of_kind(
                    &context.platform().memory,
                    context.device(),
                    kind,
                    global.size,
                    global.align.into(),
                )
            };
            managed.get(&global.name).and_then(Weak::upgrade).map_or_else(|| fresh().map(Arc::new), Ok)
        };
        let mut buffers = globals.iter().map(storage).collect::<Result<Vec<_>>>()?;
        let addresses: Vec<u64> = buffers.iter().map(|buffer| buffer.range().start).collect();
        for (buffer, global) in buffers.iter_mut().zip(globals) {
            if let Some(fresh) = Arc::get_mut(buffer) {
                fresh.initialise(&global.relocated(&addresses));
            }
            if global.managed {
                managed.insert(global.name.clone(), Arc::downgrade(buffer));
            }
        }
        Ok(globals.iter().map(|global| global.name.clone()).zip(buffers).collect())
    }

    pub(crate) fn signature(&self, name: &str) -> Result<&Signature> {
        self.program
            .signature(name)
            .ok_or_else(|| CUDA_ERROR_NOT_FOUND.because(format!("there is no kernel `{name}`")))
    }

    pub(crate) fn origins(&self, name: &str) -> Result<Vec<Option<(u32, String)>>> {
        self.program.origins(name).map_err(refusal)
    }

    pub(crate) fn kernel(&self, name: &str) -> Result<Arc<Tiers>> {
        self.signature(name)?;
        let mut kernels = self.kernels.lock();
        if let Some(tiers) = kernels.get(name) {
            return Ok(tiers.clone());
        }
        let tiers =
            scheduler().off_the_clock(|| self.program.kernel(name).map(Tiers::new)).map_err(refusal)?;
        Ok(kernels.entry(name.to_owned()).or_insert(Arc::new(tiers)).clone())
    }
}

/// Code with its variables in one context's memory.
pub struct Module {
    code: Arc<Code>,
    context: Arc<Context>,
    variables: HashMap<String, Arc<Buffer>>,
    /// The kernels that its own kernels have launched, by the address that they know them by.
    /// Weak, because a function keeps its module alive.
    children: Mutex<HashMap<u64, Weak<Function>>>,
}

impl Module {
    /// Allocates the variables, and gives them their first values.
    pub fn load(code: Arc<Code>, context: Arc<Context>) -> Result<Arc<Self>> {
        let variables = scheduler().off_the_clock(|| code.variables_for(&context))?;
        Ok(Arc::new(Self { code, context, variables, children: Mutex::default() }))
    }

    /// Its code.
    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Its context.
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The addresses of a global, constant or managed variable.
    pub fn variable(&self, name: &str) -> Result<Range<u64>> {
        let found = self.variables.get(name).map(|buffer| buffer.range());
        found.ok_or_else(|| CUDA_ERROR_NOT_FOUND.because(format!("there is no variable `{name}`")))
    }

    /// A kernel, ready to be launched. Each call gives one with attributes of its own.
    pub fn function(self: &Arc<Self>, name: &str) -> Result<Arc<Function>> {
        let loud = |error: Error| if error.code() == CUDA_ERROR_NOT_FOUND { error } else { error.aloud() };
        Function::new(self.clone(), name).map(Arc::new).map_err(loud)
    }

    /// The kernel that the module's own code knows by `address`.
    pub(crate) fn function_at(self: &Arc<Self>, address: u64) -> Result<Arc<Function>> {
        let mut children = self.children.lock();
        if let Some(function) = children.get(&address).and_then(Weak::upgrade) {
            return Ok(function);
        }
        let signature = self.code.program.kernel_at(address);
        let function = self.function(&signature.ok_or(cudaErrorInvalidDeviceFunction)?.name)?;
        children.insert(address, Arc::downgrade(&function));
        Ok(function)
    }
}
