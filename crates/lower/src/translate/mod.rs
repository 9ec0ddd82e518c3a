//! Walks one PTX function, and gives each instruction to its expansion.
//!
//! A guarded instruction that is pure runs in every lane, and its writes become selects. Any other
//! gets a branch around it.

mod lines;
mod operands;
mod parameters;
mod scopes;
mod special;

pub use operands::{Pointer, width};
use rustc_hash::FxHashMap;
pub use scopes::Binding;
use warploom_ir::{self as ir, BasicBlock, EntityRef, SecondaryMap, Type, Value};
use warploom_ptx::{self as ptx, Name, Names, Statement};

use crate::build::{Builder, Term};
use crate::error::{Result, invalid};
use crate::kernel::{KernelParts, place};
use crate::link::FunctionRef;
use crate::opcodes::{Expansion, Instruction, Opcode};
use crate::passes::{Draft, Register, Traffic};
use crate::program::{Program, Signature};

pub fn function(
    program: &Program,
    kernel: &Signature,
    parts: &mut KernelParts,
    at: FunctionRef,
) -> Result<Draft> {
    let builder = Builder::new();
    let (module, source) = (&program.linked.modules[at.module], program.linked.function(at));
    let mut translator = Translator {
        b: &builder,
        program,
        parts,
        module: at.module,
        source,
        names: &module.names,
        scopes: Default::default(),
        guard: None,
        state: Default::default(),
    };
    translator.enter_function(kernel).map_err(|error| error.at(format_args!("PTX line {}", source.line)))?;
    translator.body(source.body.as_deref().unwrap_or_default(), lines::Lines::new(module, source))?;

    let State { traffic, any_nan_will_do, frame_size, frame_align, .. } = { translator }.state;
    let name = module.names[source.name].to_owned();
    let results = source.signature.results.iter().flat_map(parameters::words).collect();
    let function = ir::Function { name, results, frame_size, frame_align, ..builder.finish() };
    Ok(Draft { function, traffic, any_nan_will_do })
}

/// What an expansion works with.
pub struct Translator<'b> {
    pub b: &'b Builder,
    pub program: &'b Program,
    pub parts: &'b mut KernelParts,
    pub source: &'b ptx::Function,
    pub names: &'b Names,
    module: usize,
    scopes: scopes::Scopes<'b>,
    /// The predicate of the pure instruction at hand.
    guard: Option<Term<'b>>,
    pub state: State,
}

/// What is gathered while a function is walked.
#[derive(Default)]
pub struct State {
    traffic: Traffic,
    /// By the identity of the declaration, and a number within it.
    registers: FxHashMap<(usize, u64), Register>,
    /// What a register holds, if the current basic block has touched it.
    latest: SecondaryMap<Register, Option<(BasicBlock, Value)>>,
    /// The function's local variables and kernel parameters, by the identity of the declaration.
    variables: FxHashMap<usize, ir::Variable>,
    frame_size: u32,
    frame_align: u32,
    pub any_nan_will_do: Vec<Value>,
    /// The flag that `add.cc` sets.
    pub carry: Option<Register>,
    stack: Option<(ir::Variable, Register)>,
}

impl<'b> Translator<'b> {
    fn body(&mut self, body: &'b [Statement], mut lines: lines::Lines<'b>) -> Result {
        let mut labels = scopes::labels(body).into_iter();
        let mut opcodes = FxHashMap::<Name, Opcode>::default();
        for statement in body {
            match statement {
                Statement::Open => self.open_scope(&labels.next().unwrap_or_default())?,
                Statement::Close => self.scopes.close(),
                Statement::Variable(variable) => {
                    self.declare(variable)
                        .map_err(|error| error.at(format_args!("PTX line {}", variable.line)))?;
                }
                Statement::Label(name) => {
                    let block = self.label(*name)?;
                    self.b.jump(block);
                    self.b.enter(block);
                }
                Statement::BranchTargets(..) | Statement::CallTargets(_) => {}
                Statement::Location { at, inlined_at } => lines.note(self.parts, *at, *inlined_at),
                Statement::Instruction(instruction) => {
                    let spelling = &self.names[instruction.opcode];
                    self.b.set_location(lines.locate(self.parts, instruction.line, spelling));
                    let done = self.instruction(instruction, &mut opcodes);
                    let place = || lines.describe(self.parts, instruction.line);
                    done.map_err(|error| error.at(format_args!("{}: `{spelling}`", place())))?;
                }
            }
        }
        self.leave_function()
    }

    fn instruction(&mut self, text: &ptx::Instruction, opcodes: &mut FxHashMap<Name, Opcode<'b>>) -> Result {
        use std::collections::hash_map::Entry;
        let opcode = match opcodes.entry(text.opcode) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(Opcode::find(&self.names[text.opcode])?),
        };
        let instruction = Instruction { opcode, operands: &text.operands };
        let guard = text
            .guard
            .map(|guard| self.read(&ptx::Operand::Identifier(guard), ptx::Type::Pred))
            .transpose()?;
        match (opcode.row.expansion, guard) {
            (Expansion::Value(expand), _) => self.guarded(guard, |t| {
                let value = expand(t, &instruction)?;
                t.write(instruction.operand(0)?, value)
            }),
            (Expansion::Pure(expand), _) => self.guarded(guard, |t| expand(t, &instruction)),
            (Expansion::Effect(expand), None) => expand(self, &instruction),
            (Expansion::Effect(expand), Some(guard)) => self.when(guard, |t| expand(t, &instruction)),
            (Expansion::Branch, _) => {
                let [target] = instruction.operands()?;
                self.branch(guard, self.label(operands::name(target)?)?);
                Ok(())
            }
        }
    }

    fn guarded(&mut self, guard: Option<Term<'b>>, expand: impl FnOnce(&mut Self) -> Result) -> Result {
        self.guard = guard;
        let done = expand(self);
        self.guard = None;
        done
    }
}

/// Control flow, for expansions that need it.
impl<'b> Translator<'b> {
    /// Goes to `target` where `condition` holds, or always; what follows starts a new basic block.
    pub fn branch(&mut self, condition: Option<Term<'b>>, target: BasicBlock) {
        let next = self.b.new_block();
        match condition {
            Some(condition) => self.b.branch(condition, target, next),
            None => self.b.jump(target),
        }
        self.b.enter(next);
    }

    /// Ends the basic block; only a label makes what follows reachable.
    pub fn terminate(&mut self, terminator: ir::Terminator) {
        self.b.terminate(terminator);
        self.b.enter(self.b.new_block());
    }

    /// Runs `then` only in the lanes where `condition` holds. Its results come out through registers.
    pub fn when(&mut self, condition: Term<'b>, then: impl FnOnce(&mut Self) -> Result) -> Result {
        let (inside, after) = (self.b.new_block(), self.b.new_block());
        self.b.branch(condition, inside, after);
        self.b.enter(inside);
        then(self)?;
        self.b.jump(after);
        self.b.enter(after);
        Ok(())
    }

    /// Runs `body` once, and again for as long as the predicate that it gives holds.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self) -> Term<'b>) {
        let top = self.b.new_block();
        self.b.jump(top);
        self.b.enter(top);
        let again = body(self);
        self.branch(Some(again), top);
    }
}

/// Registers and the frame.
impl<'b> Translator<'b> {
    pub fn new_register(&mut self, ty: Type) -> Register {
        self.state.traffic.types.push(ty)
    }

    /// A new register that holds `value`.
    pub fn temporary(&mut self, value: Term<'b>) -> Register {
        let register = self.new_register(value.ty);
        self.set(register, value);
        register
    }

    fn register(&mut self, declaration: &ptx::Variable, number: u64, ty: Type) -> Register {
        let State { registers, traffic, .. } = &mut self.state;
        *registers
            .entry((crate::link::identity(declaration), number))
            .or_insert_with(|| traffic.types.push(ty))
    }

    pub fn get(&mut self, register: Register) -> Term<'b> {
        let (state, block) = (&mut self.state, self.b.block());
        if let Some((_, value)) = state.latest[register].filter(|&(known_in, _)| known_in == block) {
            return self.b.term(value);
        }
        let placeholder = self.b.placeholder(state.traffic.types[register]);
        state.traffic.reads[block].push((register, placeholder.value));
        state.latest[register] = Some((block, placeholder.value));
        placeholder
    }

    pub fn set(&mut self, register: Register, value: Term<'b>) {
        debug_assert_eq!(self.state.traffic.types[register], value.ty);
        let value = self.guard.map_or(value, |guard| guard.select(value, self.get(register))).value;
        let block = self.b.block();
        self.state.traffic.writes[block].push((register, value));
        self.state.latest[register] = Some((block, value));
    }

    /// The part of the frame that `alloca` hands out, and the register that counts the bytes used.
    pub fn stack(&mut self, size: u32) -> Result<(ir::Variable, Register)> {
        if let Some(stack) = self.state.stack {
            return Ok(stack);
        }
        let (variable, used, entry) =
            (self.local("alloca", size.into(), 16)?, self.new_register(Type::B64), BasicBlock::new(0));
        let zero = self.b.constant(Type::B64, 0).value;
        self.state.traffic.writes[entry].push((used, zero));
        self.state.latest[used] = Some((entry, zero));
        Ok(*self.state.stack.insert((variable, used)))
    }

    /// A new variable in the function's frame.
    fn local(&mut self, name: &str, size: u64, align: u32) -> Result<ir::Variable> {
        if align > 4096 {
            return invalid(format!("the local variable `{name}` is aligned to more than 4096 bytes"));
        }
        let offset = place(&mut self.state.frame_size, size, align)?;
        self.state.frame_align = self.state.frame_align.max(align);
        let data = ir::VariableData { name: name.into(), space: ir::Space::Local, size, align, offset };
        Ok(self.parts.kernel.variables.push(data))
    }
}
