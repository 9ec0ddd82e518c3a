//! Gathers one kernel: the functions that it calls, the variables that they name, and their files.

use rustc_hash::FxHashMap;
use warploom_ir::{self as ir, EntityRef, File, FunctionId, Space, Variable, VariableData};
use warploom_ptx as ptx;

use crate::error::{Result, invalid, unsupported};
use crate::link::{FunctionRef, identity};
use crate::program::{Program, Signature};
use crate::{passes, translate};

/// The most static shared memory, or local memory in one function. A GPU allows far less of either.
const MAX_EXTENT: u64 = 1 << 24;

/// What the instructions' locations are to tell. The code is the same either way.
pub enum Locate {
    Source,
    /// The "file" is the opcode of an instruction of the PTX, and the "line" is its number.
    Instruction {
        count: u32,
    },
}

pub fn lower(program: &Program, signature: &Signature, locate: Locate) -> Result<ir::Kernel> {
    let kernel = ir::Kernel {
        name: signature.name.clone(),
        entry: FunctionId::new(0),
        functions: Default::default(),
        variables: Default::default(),
        files: Default::default(),
        shared_size: 0,
        parameter_size: signature.parameter_size,
    };
    let (queue, functions, variables, files) = Default::default();
    let mut parts = KernelParts { kernel, locate, queue, functions, variables, files, reserved: None };
    parts.function(signature.function);
    while let Some(&next) = parts.queue.get(parts.kernel.functions.len()) {
        let draft = translate::function(program, signature, &mut parts, next)?;
        let line = program.linked.function(next).line;
        let function =
            passes::run(draft).map_err(|error| error.at(format_args!("the function at PTX line {line}")));
        parts.kernel.functions.push(function?);
    }
    parts.place_dynamic_shared()?;
    debug_assert_eq!(parts.kernel.verify(), Ok(()));
    Ok(parts.kernel)
}

/// A kernel that is being put together.
pub struct KernelParts {
    pub kernel: ir::Kernel,
    pub locate: Locate,
    /// Every function met so far, in the order of their numbers.
    queue: Vec<FunctionRef>,
    functions: FxHashMap<FunctionRef, FunctionId>,
    variables: FxHashMap<usize, Variable>,
    files: FxHashMap<String, File>,
    reserved: Option<Variable>,
}

impl KernelParts {
    /// The number of a function, which will be lowered in its turn.
    pub fn function(&mut self, function: FunctionRef) -> FunctionId {
        *self.functions.entry(function).or_insert_with(|| {
            self.queue.push(function);
            FunctionId::new(self.queue.len() - 1)
        })
    }

    pub fn file(&mut self, path: &str) -> File {
        match self.files.get(path) {
            Some(&known) => known,
            None => *self.files.entry(path.to_owned()).or_insert(self.kernel.files.push(path.to_owned())),
        }
    }

    /// A global, constant or shared variable. Shared ones are laid out in the order of their first use.
    pub fn variable(
        &mut self,
        program: &Program,
        name: &str,
        declaration: &ptx::Variable,
    ) -> Result<Variable> {
        if let Some(&known) = self.variables.get(&identity(declaration)) {
            return Ok(known);
        }
        let ptx::Variable { size, align, .. } = *declaration;
        let (name, space, size, offset) = match (declaration.space, program.global(declaration)) {
            (_, Some(global)) => (&*global.name, global.space, size, 0),
            (ptx::Space::Shared, _) if declaration.linkage == ptx::Linkage::Extern => {
                (name, Space::Shared, 0, 0)
            }
            (ptx::Space::Shared, _) => {
                (name, Space::Shared, size, place(&mut self.kernel.shared_size, size, align)?)
            }
            _ if declaration.ty.kind() == ptx::Kind::Opaque => {
                return unsupported(format!("`{name}` is a {}; only objects are supported", declaration.ty));
            }
            _ => return invalid(format!("the variable `{name}` is not defined in any module")),
        };
        let variable =
            self.kernel.variables.push(VariableData { name: name.into(), space, size, align, offset });
        self.variables.insert(identity(declaration), variable);
        Ok(variable)
    }

    /// The shared memory that a GPU sets aside in each block, where NVIDIA's cooperative groups keep
    /// the state of tiles that span warps. We make room only in the kernels that ask for it.
    pub fn reserved_shared(&mut self) -> Result<Variable> {
        if let Some(reserved) = self.reserved {
            return Ok(reserved);
        }
        let (name, size, align) = ("%reserved_smem".into(), 1024, 16);
        let offset = place(&mut self.kernel.shared_size, size, align)?;
        let variable =
            self.kernel.variables.push(VariableData { name, space: Space::Shared, size, align, offset });
        Ok(*self.reserved.insert(variable))
    }

    /// All dynamic arrays start at one address, after the static ones.
    fn place_dynamic_shared(&mut self) -> Result {
        let dynamic = |variable: &VariableData| variable.space == Space::Shared && variable.size == 0;
        let variables = &mut self.kernel.variables;
        if let Some(align) = variables.values().filter(|it| dynamic(it)).map(|it| it.align).max() {
            let offset = place(&mut self.kernel.shared_size, 0, align.max(16))?;
            variables.values_mut().filter(|it| dynamic(it)).for_each(|it| it.offset = offset);
        }
        Ok(())
    }
}

/// Finds room after `end`, and moves `end` past it.
pub fn place(end: &mut u32, size: u64, align: u32) -> Result<u32> {
    let offset = u64::from(*end).next_multiple_of(align.into());
    if offset + size > MAX_EXTENT {
        return invalid("shared or local variables take more than 16 MiB");
    }
    *end = (offset + size) as u32;
    Ok(offset as u32)
}
