//! Checks that a kernel is well formed, which the engines take for granted:
//!
//! - every function, block, variable and file that is named exists;
//! - the entry function has no parameters or results, and is never called;
//! - no edge leads to a function's first block, and every block can be reached from it;
//! - each value is defined once, in a place that dominates its uses;
//! - arguments and results have the types that their operation, edge, callee or function asks for;
//! - variables are aligned, and lie inside the kernel's parameters or shared memory, or their frame.

mod signature;

use crate::cfg::{Cfg, Dominators};
use crate::{
    BasicBlock, Function, FunctionId, Kernel, Location, SecondaryMap, Space, Terminator, Type, Value,
    VariableData,
};

/// The first thing found wrong with a kernel.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {message}")]
pub struct VerifyError {
    /// A function and block with the offending line of the text form, or the name of a declaration.
    pub place: String,
    pub message: String,
}

type Check = Result<(), String>;

fn require(holds: bool, message: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(message()) }
}

impl Kernel {
    /// Checks that the kernel is well formed.
    pub fn verify(&self) -> Result<(), VerifyError> {
        let at = |place: &dyn ToString| {
            let place = place.to_string();
            |message| VerifyError { place, message }
        };
        for (id, function) in &self.functions {
            require(!function.blocks.is_empty(), || "it has no blocks".into()).map_err(at(&id))?;
        }
        let entry = self.functions.get(self.entry);
        let bare = entry
            .is_some_and(|entry| entry.results.is_empty() && entry.blocks[entry.entry()].params.is_empty());
        require(bare, || "the entry must exist, and have no parameters or results".into())
            .map_err(at(&self.entry))?;
        for (variable, data) in &self.variables {
            self.verify_variable(data).map_err(at(&variable))?;
        }
        self.functions.keys().try_for_each(|id| Verifier::run(self, id))
    }

    fn verify_variable(&self, variable: &VariableData) -> Check {
        let room = match variable.space {
            Space::Generic => return Err("no variable lives in the generic space".into()),
            Space::Global | Space::Constant => return Ok(()),
            Space::Shared => self.shared_size,
            Space::Param => self.parameter_size,
            // Its frame is that of the functions that take its address.
            Space::Local => u32::MAX,
        };
        require(variable.offset.is_multiple_of(variable.align), || "its offset is not aligned".into())?;
        fits(variable, room)
    }
}

fn fits(variable: &VariableData, room: u32) -> Check {
    let end = variable.size.saturating_add(variable.offset.into());
    require(end <= room.into(), || format!("`{}` ends at byte {end} of {room}", variable.name))
}

struct Verifier<'a> {
    kernel: &'a Kernel,
    id: FunctionId,
    function: &'a Function,
    /// Each value's block, and the index of the first instruction there that may use it.
    definitions: SecondaryMap<Value, Option<(BasicBlock, usize)>>,
}

impl<'a> Verifier<'a> {
    fn run(kernel: &'a Kernel, id: FunctionId) -> Result<(), VerifyError> {
        let function = &kernel.functions[id];
        let mut verifier = Self { kernel, id, function, definitions: SecondaryMap::new() };
        function.blocks.keys().try_for_each(|block| verifier.declare(block))?;
        let dominators = Cfg::new(function).dominators();
        function.blocks.keys().try_for_each(|block| verifier.check(block, &dominators))
    }

    /// Notes the block's values, and checks what must hold before there can be a graph.
    fn declare(&mut self, block: BasicBlock) -> Result<(), VerifyError> {
        let (function, data) = (self.function, &self.function.blocks[block]);
        let lists = std::iter::once(&data.params).chain(data.insts.iter().map(|inst| &inst.results));
        for (usable_from, values) in lists.enumerate() {
            let defined = values.iter().try_for_each(|&value| {
                require(function.types.is_valid(value), || format!("{value} has no type"))?;
                let earlier = self.definitions[value].replace((block, usable_from));
                require(earlier.is_none(), || format!("{value} is defined twice"))
            });
            defined.map_err(self.at(block, usable_from.checked_sub(1)))?;
        }
        let targets = data.terminator.edges().iter().try_for_each(|edge| {
            require(function.blocks.is_valid(edge.target), || format!("{} does not exist", edge.target))?;
            require(edge.target != function.entry(), || "no edge may lead to the first block".into())
        });
        targets.map_err(self.at(block, Some(data.insts.len())))
    }

    fn check(&self, block: BasicBlock, dominators: &Dominators) -> Result<(), VerifyError> {
        let data = &self.function.blocks[block];
        let reachable = block == self.function.entry() || dominators.immediate(block).is_some();
        require(reachable, || "it cannot be reached".into()).map_err(self.at(block, None))?;
        let available = |value: Value, index: usize| {
            let (home, usable_from) =
                self.definitions[value].ok_or_else(|| format!("{value} is never defined"))?;
            let dominates =
                if home == block { usable_from <= index } else { dominators.dominates(home, block) };
            require(dominates, || format!("{value} is not defined on every path to here"))
        };
        for (index, inst) in data.insts.iter().enumerate() {
            (inst.args.iter().try_for_each(|&arg| available(arg, index)))
                .and_then(|()| signature::check(self.kernel, self.function, inst))
                .and_then(|()| self.check_location(inst.location))
                .map_err(self.at(block, Some(index)))?;
        }
        (data.terminator.uses().try_for_each(|value| available(value, data.insts.len())))
            .and_then(|()| self.check_terminator(&data.terminator))
            .and_then(|()| self.check_location(data.location))
            .map_err(self.at(block, Some(data.insts.len())))
    }

    fn check_terminator(&self, terminator: &Terminator) -> Check {
        let function = self.function;
        match terminator {
            Terminator::Branch(condition, _) => {
                match_types(function, "argument", &[*condition], &[Type::Pred])?
            }
            Terminator::Return(values) => match_types(function, "result", values, &function.results)?,
            Terminator::Jump(_) | Terminator::Exit => {}
        }
        terminator.edges().iter().try_for_each(|edge| {
            let params: Vec<_> =
                function.blocks[edge.target].params.iter().map(|&param| function.types[param]).collect();
            match_types(function, "argument", &edge.args, &params)
        })
    }

    fn check_location(&self, location: Option<Location>) -> Check {
        let Some(Location { file, .. }) = location else { return Ok(()) };
        require(self.kernel.files.is_valid(file), || format!("{file} does not exist"))
    }

    /// Places a message at an instruction, at the terminator after the last one, or at the block.
    fn at(&self, block: BasicBlock, index: Option<usize>) -> impl FnOnce(String) -> VerifyError {
        move |message| {
            let data = &self.function.blocks[block];
            let line = match index.map(|index| data.insts.get(index)) {
                Some(Some(inst)) => format!(", `{}`", self.function.inst_text(inst)),
                Some(None) => format!(", `{}`", data.terminator),
                None => String::new(),
            };
            VerifyError { place: format!("{}, {block}{line}", self.id), message }
        }
    }
}

fn match_types(function: &Function, noun: &str, values: &[Value], expected: &[Type]) -> Check {
    let (found, wanted) = (values.len(), expected.len());
    let plural = if wanted == 1 { "" } else { "s" };
    require(found == wanted, || format!("expected {wanted} {noun}{plural}, found {found}"))?;
    values.iter().zip(expected).try_for_each(|(&value, &expected)| {
        let ty = function.types[value];
        require(ty == expected, || format!("{value} is {ty}, expected {expected}"))
    })
}
