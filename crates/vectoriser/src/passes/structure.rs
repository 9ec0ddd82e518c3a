//! Turns a kernel's control-flow graphs into one tree, inlining every call. Needs `dispatch` first.
//!
//! ```text
//! before:  bb0: branch a, bb1, bb3      after:  other = if a {
//!          bb1: branch b, bb2, bb3                  if b { X }
//!          bb2: X; jump bb4                         yield !b
//!          bb3: Y; jump bb4                     } else { yield true }
//!          bb4: Z                               if other { Y }
//!                                               Z
//! ```
//!
//! No code is duplicated. A block with one way in stands in its predecessor's arm. Any other stands
//! after its dominator, or after the loop that it leaves, under a flag that the threads bound for it
//! have set. A flag that all threads must have set is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use warploom_engine::Refusal;
use warploom_ir::{
    BasicBlock, Edge, Function, FunctionId, Inst, Kernel, Op, SecondaryMap, Service, Space, Terminator, Type,
    Value,
};

use super::nesting::Nesting;
use crate::refuse;
use crate::tree::{Arm, Builder, Carried, Origin, Tree};

/// Past this many values, compiling would take longer than anyone waits.
const MOST_VALUES: usize = 200_000;
const DEEPEST_NESTING: usize = 2_000;
/// clang's time grows as the square of this.
const DEEPEST_LOOP: usize = 32;

/// Gives the tree, and the bytes of local memory that a thread needs.
pub fn run(kernel: &Kernel) -> Result<(Tree, u32), Refusal> {
    let mut pass = Structurer {
        kernel,
        builder: Builder::default(),
        nestings: SecondaryMap::new(),
        steps: 0,
        depth: 0,
        loops: 0,
        local_size: 0,
    };
    pass.call(kernel.entry, &[], 0)?;
    Ok((pass.builder.finish(), pass.local_size))
}

/// Where a thread is bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Block(BasicBlock),
    /// The next trip of the loop with this header.
    Again(BasicBlock),
    Return,
    Exit,
}

/// What it takes along.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cargo {
    /// Whether it is bound for this target. False in a flow that lacks it.
    Flag(Target),
    /// The argument for a block's parameter.
    Argument(Value),
    /// A value that is used after the loop that defines it.
    Escaping(Value),
    Returned(usize),
}

/// The state of the threads after some statements. With no flags, none gets that far.
#[derive(Default)]
struct Flow(BTreeMap<Cargo, Value>);

impl Flow {
    fn targets(&self) -> usize {
        self.0.keys().take_while(|cargo| matches!(cargo, Cargo::Flag(_))).count()
    }
}

/// One call of a function.
struct Frame<'a> {
    function: &'a Function,
    nesting: Rc<Nesting>,
    copies: SecondaryMap<Value, Option<Value>>,
    /// Where its variables start in the thread's local memory.
    base: u32,
}

impl Frame<'_> {
    fn get(&self, value: Value) -> Value {
        self.copies[value].expect("a definition dominates its uses")
    }
}

struct Structurer<'a> {
    kernel: &'a Kernel,
    builder: Builder,
    nestings: SecondaryMap<FunctionId, Option<Rc<Nesting>>>,
    /// The instructions and blocks copied so far, also those that left no value.
    steps: usize,
    depth: usize,
    loops: usize,
    local_size: u32,
}

impl<'a> Structurer<'a> {
    fn call(&mut self, id: FunctionId, args: &[Value], top: u32) -> Result<Flow, Refusal> {
        let function = &self.kernel.functions[id];
        let nest = || Rc::new(Nesting::new(function).expect("`dispatch` leaves each loop one way in"));
        let nesting = self.nestings[id].get_or_insert_with(nest).clone();
        let base = top.next_multiple_of(function.frame_align.max(1));
        self.local_size = self.local_size.max(base.saturating_add(function.frame_size));
        let mut frame = Frame { function, nesting, copies: SecondaryMap::new(), base };
        for (&param, &arg) in function.blocks[function.entry()].params.iter().zip(args) {
            frame.copies[param] = Some(arg);
        }
        self.block(&mut frame, function.entry(), 0)
    }

    /// Adds a block, or the loop that it heads, with all that it dominates.
    fn enter(&mut self, frame: &mut Frame<'a>, block: BasicBlock, args: Vec<Value>) -> Result<Flow, Refusal> {
        if frame.nesting.is_header(block) {
            return self.repeat(frame, block, args);
        }
        for (&param, arg) in frame.function.blocks[block].params.iter().zip(args) {
            frame.copies[param] = Some(arg);
        }
        self.block(frame, block, 0)
    }

    /// Adds a block from its instruction `start` on, with all that it dominates inside its loop.
    fn block(&mut self, frame: &mut Frame<'a>, block: BasicBlock, start: usize) -> Result<Flow, Refusal> {
        let data = &frame.function.blocks[block];
        self.steps += 1 + data.insts.len() - start;
        if self.builder.value_count().max(self.steps) > MOST_VALUES || self.depth > DEEPEST_NESTING {
            return refuse("the kernel is too large once its calls are inlined", data.location);
        }
        self.depth += 1;
        let flow = self.block_unchecked(frame, block, start);
        self.depth -= 1;
        flow
    }

    fn block_unchecked(
        &mut self,
        frame: &mut Frame<'a>,
        block: BasicBlock,
        start: usize,
    ) -> Result<Flow, Refusal> {
        let data = &frame.function.blocks[block];
        for (index, inst) in data.insts.iter().enumerate().skip(start) {
            let args: Vec<Value> = inst.args.iter().map(|&arg| frame.get(arg)).collect();
            let Op::Call(callee) = inst.op else {
                self.inst(frame, inst, &args);
                if matches!(
                    inst.op,
                    Op::Service(Service::Trap | Service::AssertFailed | Service::StackOverflow)
                ) {
                    return Ok(Flow::default());
                }
                continue;
            };
            let mut flow = self.call(callee, &args, frame.base + frame.function.frame_size)?;
            for (position, &result) in inst.results.iter().enumerate() {
                frame.copies[result] = flow.0.remove(&Cargo::Returned(position));
            }
            if flow.targets() != 1 || !flow.0.contains_key(&Cargo::Flag(Target::Return)) {
                return self.resume(flow, Target::Return, |pass| pass.block(frame, block, index + 1));
            }
        }
        let flow = match &data.terminator {
            Terminator::Jump(edge) => self.edge(frame, block, edge)?,
            Terminator::Branch(condition, edges) => {
                let (condition, origin) =
                    (frame.get(*condition), Origin { location: data.location, resumes: false });
                self.branch(condition, origin, |pass, arm| pass.edge(frame, block, &edges[arm]))?
            }
            Terminator::Return(values) => {
                let returned =
                    values.iter().enumerate().map(|(at, &value)| (Cargo::Returned(at), frame.get(value)));
                self.bound_for(Target::Return, returned)
            }
            Terminator::Exit => self.bound_for(Target::Exit, []),
        };
        let nesting = frame.nesting.clone();
        self.place(frame, flow, &nesting.after_block[block])
    }

    fn inst(&mut self, frame: &mut Frame, inst: &Inst, args: &[Value]) {
        let op = match inst.op {
            Op::Address(variable) => match &self.kernel.variables[variable] {
                data if data.space == Space::Local => Op::Const((frame.base + data.offset).into()),
                data if matches!(data.space, Space::Shared | Space::Param) => Op::Const(data.offset.into()),
                _ => inst.op,
            },
            op => op,
        };
        self.builder.location = inst.location;
        let types: Vec<Type> = inst.results.iter().map(|&result| frame.function.types[result]).collect();
        for (&old, new) in inst.results.iter().zip(self.builder.inst(op, args, &types)) {
            frame.copies[old] = Some(new);
        }
    }

    fn bound_for(&mut self, target: Target, cargo: impl IntoIterator<Item = (Cargo, Value)>) -> Flow {
        Flow(cargo.into_iter().chain([(Cargo::Flag(target), self.builder.truth(true))]).collect())
    }

    fn edge(&mut self, frame: &mut Frame<'a>, from: BasicBlock, edge: &Edge) -> Result<Flow, Refusal> {
        let args: Vec<Value> = edge.args.iter().map(|&arg| frame.get(arg)).collect();
        let target = if frame.nesting.is_back_edge(from, edge.target) {
            Target::Again(edge.target)
        } else if frame.nesting.stands_in_arm[edge.target] {
            return self.enter(frame, edge.target, args);
        } else {
            Target::Block(edge.target)
        };
        let params = frame.function.blocks[edge.target].params.iter().map(|&param| Cargo::Argument(param));
        let escaping = frame.nesting.escaping_along(from, edge.target);
        let escaping = escaping.filter_map(|value| Some((Cargo::Escaping(value), frame.copies[value]?)));
        Ok(self.bound_for(target, params.zip(args).chain(escaping)))
    }

    /// Adds `blocks` in turn, each for the threads that are bound for it.
    fn place(
        &mut self,
        frame: &mut Frame<'a>,
        mut flow: Flow,
        blocks: &[BasicBlock],
    ) -> Result<Flow, Refusal> {
        for &block in blocks {
            let params = frame.function.blocks[block].params.iter();
            let args = params.filter_map(|&param| flow.0.remove(&Cargo::Argument(param))).collect();
            flow = self.resume(flow, Target::Block(block), |pass| pass.enter(frame, block, args))?;
        }
        Ok(flow)
    }

    /// Adds what `then` builds for the threads bound for `target`, and lets the others pass.
    fn resume(
        &mut self,
        mut flow: Flow,
        target: Target,
        then: impl FnOnce(&mut Self) -> Result<Flow, Refusal>,
    ) -> Result<Flow, Refusal> {
        let Some(flag) = flow.0.remove(&Cargo::Flag(target)) else { return Ok(flow) };
        if flow.targets() == 0 {
            return then(self);
        }
        let (mut then, origin) = (Some(then), Origin { location: None, resumes: true });
        self.branch(flag, origin, |pass, arm| match then.take().filter(|_| arm == 0) {
            Some(then) => then(pass),
            None => Ok(std::mem::take(&mut flow)),
        })
    }

    fn branch(
        &mut self,
        condition: Value,
        origin: Origin,
        mut arm: impl FnMut(&mut Self, usize) -> Result<Flow, Refusal>,
    ) -> Result<Flow, Refusal> {
        if let Some(truth) = self.builder.values.constant(condition) {
            return arm(self, usize::from(truth == 0));
        }
        let mut build = |index| {
            let scope = self.builder.open();
            let flow = arm(self, index)?;
            Ok::<_, Refusal>((self.settle(flow), self.builder.close(scope)))
        };
        let built = [build(0)?, build(1)?];
        let mut cargo = BTreeMap::new();
        for (&key, &value) in built.iter().flat_map(|(flow, _)| &flow.0) {
            cargo.insert(key, self.builder.values.ty(value));
        }
        let arms = built.map(|(flow, body)| {
            let carried = |(key, &ty): (&Cargo, &Type)| match (flow.0.get(key), key) {
                (Some(&value), _) => value,
                (None, Cargo::Flag(_)) if flow.targets() > 0 => self.builder.truth(false),
                (None, _) => self.builder.undefined(ty),
            };
            Arm { body, yields: cargo.iter().map(carried).collect() }
        });
        Ok(Flow(cargo.into_keys().zip(self.builder.branch(condition, arms, origin)).collect()))
    }

    /// Threads with only one target need no flag to tell it.
    fn settle(&mut self, mut flow: Flow) -> Flow {
        match flow.targets() {
            0 => flow.0.clear(),
            1 => flow.0.values_mut().take(1).for_each(|flag| *flag = self.builder.truth(true)),
            _ => {}
        }
        flow
    }

    fn repeat(
        &mut self,
        frame: &mut Frame<'a>,
        header: BasicBlock,
        args: Vec<Value>,
    ) -> Result<Flow, Refusal> {
        let (data, nesting) = (&frame.function.blocks[header], frame.nesting.clone());
        for &param in &data.params {
            frame.copies[param] = Some(self.builder.fresh(frame.function.types[param]));
        }
        let params: Vec<Value> = data.params.iter().map(|&param| frame.get(param)).collect();
        let scope = self.builder.open();
        if self.loops == DEEPEST_LOOP {
            return refuse(format!("loops are nested over {DEEPEST_LOOP} deep"), data.location);
        }
        self.loops += 1;
        let flow = self.block(frame, header, 0)?;
        self.loops -= 1;
        let mut flow = self.settle(flow);
        let repeat = flow.0.remove(&Cargo::Flag(Target::Again(header))).unwrap_or(self.builder.truth(false));
        let mut carried = Vec::new();
        for ((&old, param), initial) in data.params.iter().zip(params).zip(args) {
            carried.push(Carried {
                param,
                initial,
                next: flow.0.remove(&Cargo::Argument(old)).unwrap_or(param),
            });
        }
        let (flow, body) = (self.settle(flow), self.builder.close(scope));
        let inner: Vec<Value> = flow.0.values().copied().collect();
        let results = self.builder.repeat(carried, body, repeat, &inner, data.location);
        let still_escaping: BTreeSet<Value> = nesting.escaping_around(header).collect();
        let mut after = Flow::default();
        for (key, result) in flow.0.into_keys().zip(results) {
            if let Cargo::Escaping(value) = key {
                frame.copies[value] = Some(result);
            }
            if !matches!(key, Cargo::Escaping(value) if !still_escaping.contains(&value)) {
                after.0.insert(key, result);
            }
        }
        self.place(frame, after, &nesting.after_loop[header])
    }
}
