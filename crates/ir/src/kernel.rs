//! A kernel with everything that it reaches: functions, variables and source files.

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{Function, Op, Space};

/// A function of a [`Kernel`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "fn");

/// A named piece of memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(u32);
entity_impl!(Variable, "var");

/// A source file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct File(u32);
entity_impl!(File, "file");

/// A place in the program's source. Lines and columns count from 1; column 0 is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: File,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VariableData {
    pub name: String,
    /// Never [`Space::Generic`].
    pub space: Space,
    /// Zero for dynamic shared memory, whose size the launch gives.
    pub size: u64,
    pub align: u32,
    /// Where it starts in the block's shared memory, the launch's parameters or its function's
    /// frame. Unused for global and constant variables, whose addresses the launch gives.
    pub offset: u32,
}

/// One `__global__` function, self-contained.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub name: String,
    /// Has no parameters or results: the kernel's arguments are loaded from [`Space::Param`].
    pub entry: FunctionId,
    pub functions: PrimaryMap<FunctionId, Function>,
    pub variables: PrimaryMap<Variable, VariableData>,
    pub files: PrimaryMap<File, String>,
    /// Bytes of static shared memory, padded to where the dynamic part begins.
    pub shared_size: u32,
    /// Bytes of arguments.
    pub parameter_size: u32,
}

impl Kernel {
    /// Whether any instruction of any function satisfies `test`.
    pub fn uses(&self, test: impl Fn(&Op) -> bool) -> bool {
        self.functions.values().flat_map(Function::insts).any(|inst| test(&inst.op))
    }

    /// `file:line`, for messages.
    pub fn describe(&self, location: Location) -> String {
        format!("{}:{}", self.files[location.file], location.line)
    }
}
