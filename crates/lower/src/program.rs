//! A loaded text of PTX: what a device must know before it launches anything.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warploom_ir as ir;
use warploom_ptx as ptx;

use crate::error::{Error, ErrorKind, Result, invalid};
use crate::kernel::{self, Locate};
use crate::link::{FunctionRef, Linked, Symbol, identity};

/// The latest `.version` that we take. What a version adds is refused instruction by instruction.
const LATEST_VERSION: (u32, u32) = (9, 9);
/// The most bytes of arguments that CUDA lets a kernel have.
const MAX_PARAMETER_SIZE: u64 = 32764;

/// One module of PTX, or several linked together.
pub struct Program {
    pub(crate) linked: Linked,
    globals: Vec<Global>,
    /// The index in `globals` for each declaration's [`identity`].
    global_indices: FxHashMap<usize, usize>,
    kernels: Vec<Signature>,
    kernel_indices: FxHashMap<String, usize>,
}

/// A variable in global or constant memory, which the device must allocate and fill.
#[derive(Clone, Debug)]
pub struct Global {
    /// Unique in the program, and the same in every [`ir::Kernel`] that uses the variable.
    pub name: String,
    pub space: ir::Space,
    pub size: u64,
    pub align: u32,
    pub managed: bool,
    /// The leading bytes of its first value. The rest is zero.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// Part of a first value that holds another variable's address.
#[derive(Clone, Debug)]
pub struct Relocation {
    offset: usize,
    target: usize,
    addend: i64,
    bytes: Range<u8>,
}

impl Global {
    /// `bytes` with every relocation applied, given the address of each of [`Program::globals`].
    pub fn relocated(&self, addresses: &[u64]) -> Vec<u8> {
        let mut bytes = self.bytes.clone();
        self.relocations
            .iter()
            .for_each(|relocation| relocation.apply(&mut bytes, addresses[relocation.target]));
        bytes
    }
}

impl Relocation {
    fn apply(&self, value: &mut [u8], address: u64) {
        let whole = address.wrapping_add_signed(self.addend).to_le_bytes();
        let part = &whole[self.bytes.start.into()..self.bytes.end.into()];
        value[self.offset..][..part.len()].copy_from_slice(part);
    }
}

/// How a kernel is launched.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    /// The end of the last parameter.
    pub parameter_size: u32,
    /// The most threads in a block, from `.maxntid`.
    pub max_threads: Option<u32>,
    /// The only shape of block allowed, from `.reqntid`.
    pub required_block: Option<[u32; 3]>,
    pub(crate) function: FunctionRef,
}

/// Where an argument lies among a launch's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub offset: u32,
    pub size: u32,
}

impl Program {
    /// Reads and links the modules of `text`, each of which starts with its own `.version`.
    /// Instructions are not looked into until their kernel is asked for.
    pub fn parse(text: &str) -> Result<Self> {
        let parse = |text| ptx::parse(text).or_else(|error| invalid(format!("PTX {error}")));
        let mut modules = parse(text)?;
        if text.contains("__cudaCDP2") || text.contains("cudaCGGetIntrinsicHandle") {
            modules.extend(parse(include_str!("device_runtime.ptx"))?);
        }
        if let Some((major, minor)) =
            modules.iter().map(|module| module.version).find(|&it| it > LATEST_VERSION)
        {
            let message = format!("PTX version {major}.{minor} is later than any that warploom knows");
            return Err(Error { kind: ErrorKind::TooNew, message });
        }
        let linked = Linked::new(modules)?;
        let global_indices =
            linked.globals().enumerate().map(|(index, (_, it))| (identity(it), index)).collect();
        let globals = describe_globals(&linked, &global_indices)?;
        let kernels =
            linked.kernels().map(|kernel| signature(&linked, kernel)).collect::<Result<Vec<_>>>()?;
        let kernel_indices =
            kernels.iter().enumerate().rev().map(|(index, it)| (it.name.clone(), index)).collect();
        Ok(Self { linked, globals, global_indices, kernels, kernel_indices })
    }

    /// The highest `.target` of the modules: 80 for `sm_80`.
    pub fn target(&self) -> u32 {
        self.linked.modules.iter().map(|module| module.target).max().unwrap_or_default()
    }

    pub fn globals(&self) -> &[Global] {
        &self.globals
    }

    pub fn kernels(&self) -> &[Signature] {
        &self.kernels
    }

    pub fn signature(&self, name: &str) -> Option<&Signature> {
        self.kernel_indices.get(name).map(|&index| &self.kernels[index])
    }

    /// The kernel whose address, as this program's own code sees it, is `address`.
    pub fn kernel_at(&self, address: u64) -> Option<&Signature> {
        self.kernels.iter().find(|kernel| kernel.function.address() == address)
    }

    /// Lowers a kernel with every function that it reaches.
    pub fn kernel(&self, name: &str) -> Result<ir::Kernel> {
        self.lower(name, Locate::Source)
    }

    /// For each instruction of each function of [`kernel`](Self::kernel), in order, the instruction of the PTX that it
    /// is a part of: a number that tells that from all others, and its opcode with its modifiers.
    pub fn origins(&self, name: &str) -> Result<Vec<Option<(u32, String)>>> {
        let kernel = self.lower(name, Locate::Instruction { count: 0 })?;
        let insts = kernel.functions.values().flat_map(ir::Function::insts);
        Ok(insts.map(|inst| inst.location.map(|at| (at.line, kernel.files[at.file].clone()))).collect())
    }

    fn lower(&self, name: &str, locate: Locate) -> Result<ir::Kernel> {
        match self.signature(name) {
            Some(signature) => kernel::lower(self, signature, locate),
            None => invalid(format!("there is no kernel `{name}`")),
        }
    }

    pub(crate) fn global(&self, declaration: &ptx::Variable) -> Option<&Global> {
        self.global_indices.get(&identity(declaration)).map(|&index| &self.globals[index])
    }
}

fn describe_globals(linked: &Linked, indices: &FxHashMap<usize, usize>) -> Result<Vec<Global>> {
    let mut namesakes = FxHashMap::<&str, u32>::default();
    let describe = |(module, variable): (usize, &ptx::Variable)| {
        let names = &linked.modules[module].names;
        let earlier = *namesakes.entry(&names[variable.name]).and_modify(|count| *count += 1).or_default();
        let suffix = if earlier == 0 { String::new() } else { format!(".{earlier}") };
        let (mut bytes, mut relocations) = (variable.initialiser.bytes.clone(), Vec::new());
        for address in &variable.initialiser.addresses {
            let (offset, addend, part) = (address.offset as usize, address.addend, address.bytes.clone());
            let relocation = |target| Relocation { offset, target, addend, bytes: part };
            match linked.symbol(module, address.symbol) {
                Some(Symbol::Function(function)) => relocation(0).apply(&mut bytes, function.address()),
                Some(Symbol::Variable(target))
                    if indices.contains_key(&identity(linked.variable(target))) =>
                {
                    relocations.push(relocation(indices[&identity(linked.variable(target))]));
                }
                _ => {
                    let (line, symbol) = (variable.line, &names[address.symbol]);
                    return invalid(format!("PTX line {line}: `{symbol}` is no function or global variable"));
                }
            }
        }
        let space = if variable.space == ptx::Space::Const { ir::Space::Constant } else { ir::Space::Global };
        let ptx::Variable { size, align, managed, .. } = *variable;
        Ok(Global {
            name: names[variable.name].to_owned() + &suffix,
            space,
            size,
            align,
            managed,
            bytes,
            relocations,
        })
    };
    linked.globals().map(describe).collect()
}

fn signature(linked: &Linked, function: FunctionRef) -> Result<Signature> {
    let (kernel, names) = (linked.function(function), &linked.modules[function.module].names);
    let name = names[kernel.name].to_owned();
    let (mut parameters, mut end) = (Vec::new(), 0u64);
    for parameter in &kernel.signature.parameters {
        let offset = end.next_multiple_of(parameter.align.into());
        end = offset + parameter.size;
        if end > MAX_PARAMETER_SIZE {
            let line = kernel.line;
            return invalid(format!(
                "PTX line {line}: `{name}` has over {MAX_PARAMETER_SIZE} bytes of parameters"
            ));
        }
        parameters.push(Parameter { offset: offset as u32, size: parameter.size as u32 });
    }
    let shape = |wanted: &str| {
        let directive = kernel.directives.iter().find(|directive| &names[directive.name] == wanted)?;
        Some([0, 1, 2].map(|axis| directive.values.get(axis).copied().unwrap_or(1)))
    };
    let max_threads = shape("maxntid").map(|shape| shape.into_iter().fold(1, u32::saturating_mul));
    Ok(Signature {
        name,
        parameters,
        parameter_size: end as u32,
        max_threads,
        required_block: shape("reqntid"),
        function,
    })
}
