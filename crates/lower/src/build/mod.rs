//! Appends instructions to a function. A pure one is folded if it can be, and is not repeated
//! within its basic block. One without arguments goes to the function's start, once.
//!
//! Expansions are written with [`Term`]'s operators, and so read like the formulas in PTX's manual.

mod fold;
mod term;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
pub use term::Term;
use warploom_ir::{
    BasicBlock, BasicBlockData, Edge, Function, Inst, Location, Op, SecondaryMap, Special, Terminator, Type,
    Value, Values,
};

pub struct Builder(RefCell<State>);

struct State {
    function: Function,
    block: BasicBlock,
    location: Option<Location>,
    /// The instructions without arguments.
    prologue: Vec<Inst>,
    definitions: SecondaryMap<Value, Option<(Op, Values)>>,
    /// The latest value computed by each pure instruction, and where.
    available: FxHashMap<(Op, Values, Type), (Value, BasicBlock)>,
}

impl Builder {
    /// Starts in the entry block of an empty function.
    pub fn new() -> Self {
        let mut function = Function::default();
        let block = function.blocks.push(BasicBlockData::default());
        let (prologue, definitions, available) = Default::default();
        Self(RefCell::new(State { function, block, location: None, prologue, definitions, available }))
    }

    pub fn finish(self) -> Function {
        let State { mut function, prologue, .. } = self.0.into_inner();
        let entry = function.entry();
        function.blocks[entry].insts.splice(..0, prologue);
        function
    }

    pub fn new_block(&self) -> BasicBlock {
        self.0.borrow_mut().function.blocks.push(BasicBlockData::default())
    }

    pub fn block(&self) -> BasicBlock {
        self.0.borrow().block
    }

    pub fn enter(&self, block: BasicBlock) {
        self.0.borrow_mut().block = block;
    }

    pub fn set_location(&self, location: Option<Location>) {
        self.0.borrow_mut().location = location;
    }

    pub fn terminate(&self, terminator: Terminator) {
        let state = &mut *self.0.borrow_mut();
        let block = &mut state.function.blocks[state.block];
        (block.terminator, block.location) = (terminator, state.location);
    }

    pub fn jump(&self, target: BasicBlock) {
        self.terminate(Terminator::Jump(Edge { target, args: Values::new() }));
    }

    pub fn branch(&self, condition: Term, if_true: BasicBlock, if_false: BasicBlock) {
        let edges = [if_true, if_false].map(|target| Edge { target, args: Values::new() });
        self.terminate(Terminator::Branch(condition.value, edges));
    }

    pub fn term(&self, value: Value) -> Term<'_> {
        Term { builder: self, value, ty: self.0.borrow().function.types[value] }
    }

    /// A value that nothing defines yet.
    pub fn placeholder(&self, ty: Type) -> Term<'_> {
        Term { builder: self, value: self.0.borrow_mut().function.types.push(ty), ty }
    }

    pub fn parameter(&self, block: BasicBlock, ty: Type) -> Term<'_> {
        let parameter = self.placeholder(ty);
        self.0.borrow_mut().function.blocks[block].params.push(parameter.value);
        parameter
    }

    pub fn constant(&self, ty: Type, bits: u64) -> Term<'_> {
        self.pure(Op::Const(bits & ty.mask()), &[], ty)
    }

    pub fn word(&self, bits: u32) -> Term<'_> {
        self.constant(Type::B32, bits.into())
    }

    pub fn truth(&self, holds: bool) -> Term<'_> {
        self.constant(Type::Pred, holds.into())
    }

    pub fn special(&self, special: Special) -> Term<'_> {
        self.pure(Op::Special(special), &[], special.ty())
    }

    pub fn pure<'b>(&'b self, op: Op, args: &[Term<'b>], ty: Type) -> Term<'b> {
        if let Some(folded) = fold::fold(op, args, ty) {
            return folded;
        }
        let state = &mut *self.0.borrow_mut();
        let args: Values = args.iter().map(|arg| arg.value).collect();
        let key = (op, args.clone(), ty);
        if let Some(&(value, block)) = state.available.get(&key)
            && (args.is_empty() || block == state.block)
        {
            return Term { builder: self, value, ty };
        }
        let value = state.function.types.push(ty);
        state.available.insert(key, (value, state.block));
        state.definitions[value] = Some((op, args.clone()));
        let results = Values::from_slice(&[value]);
        if args.is_empty() {
            state.prologue.push(Inst { op, args, results, location: None });
        } else {
            state.function.blocks[state.block].insts.push(Inst {
                op,
                args,
                results,
                location: state.location,
            });
        }
        Term { builder: self, value, ty }
    }

    /// Appends an instruction that is not pure.
    pub fn effect<'b>(&'b self, op: Op, args: &[Term<'b>], results: &[Type]) -> Vec<Term<'b>> {
        let terms: Vec<_> = results.iter().map(|&ty| self.placeholder(ty)).collect();
        let state = &mut *self.0.borrow_mut();
        let [args, results] = [args, &terms].map(|terms| terms.iter().map(|term| term.value).collect());
        state.function.blocks[state.block].insts.push(Inst { op, args, results, location: state.location });
        terms
    }
}
