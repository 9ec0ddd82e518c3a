//! Gives recursion, and loops with several ways in, a form that can be nested.
//!
//! The functions concerned become one loop in which each thread has a program counter:
//!
//! ```text
//! loop (next = 0, frame = stack) {
//!     if next == 0 { piece 0; next = ... }
//!     if next == 1 { piece 1; next = ... }
//!     ...
//! } while next != done
//! ```
//!
//! A piece is a basic block, cut at each recursive call. What outlives its piece is kept in the
//! thread's frame in local memory. Threads at different depths of recursion can share a piece.

use std::borrow::Cow;
use std::collections::HashMap;

use warploom_engine::Refusal;
use warploom_ir::{
    Access, AtomicOp, BasicBlock, BasicBlockData, BinaryOp, Comparison, Conversion, Edge, Function,
    FunctionId, Inst, Kernel, Location, Op, Ordering, SecondaryMap, Service, Space, Terminator, Type, Value,
    Variable, VariableData,
};

use super::nesting::Nesting;
use crate::refuse;

/// The value of the program counter once the outermost call has returned.
const DONE: u64 = u32::MAX as u64;
/// No call on a GPU takes less of the stack than this, so the stack holds as many calls as there.
const SMALLEST_FRAME: u32 = 8;
const LARGEST_STACK: u32 = 512 << 10;
const FRAME_ALIGN: u32 = 16;

pub fn run(kernel: &Kernel, stack_size: u32) -> Result<Cow<'_, Kernel>, Refusal> {
    let mut reaches = SecondaryMap::<FunctionId, Vec<FunctionId>>::new();
    kernel.functions.keys().for_each(|id| reaches[id] = callees(kernel, id));
    let mut result = Cow::Borrowed(kernel);
    for (id, function) in &kernel.functions {
        let recursive = reaches[id].contains(&id);
        if !recursive && Nesting::new(function).is_some() {
            continue;
        }
        let others = reaches[id].iter().copied().filter(|&other| other != id && reaches[other].contains(&id));
        let members: Vec<FunctionId> = [id].into_iter().chain(others).collect();
        let insts =
            [id].into_iter().chain(reaches[id].iter().copied()).flat_map(|id| kernel.functions[id].insts());
        if let Some(inst) = { insts }.find(|inst| needs_others(inst.op)) {
            let cause = if recursive {
                "recursive function"
            } else {
                "function that has a loop with several ways in"
            };
            return refuse(format!("threads wait for each other in a {cause}"), inst.location);
        }
        let stack = VariableData {
            name: "stack".into(),
            space: Space::Local,
            size: 0,
            align: FRAME_ALIGN,
            offset: 0,
        };
        let stack = result.to_mut().variables.push(stack);
        result.to_mut().functions[id] =
            Machine::new(kernel, &members, if recursive { stack_size } else { 0 }).build(stack);
    }
    Ok(result)
}

fn needs_others(op: Op) -> bool {
    matches!(op, Op::Barrier(_) | Op::Shuffle | Op::Ballot | Op::WarpSync)
        || matches!(op, Op::Load(access) if access.ordering != Ordering::Weak)
        || matches!(op, Op::Atomic(AtomicOp::CompareExchange | AtomicOp::Exchange, _))
}

/// The functions that `caller` calls, directly or not.
fn callees(kernel: &Kernel, caller: FunctionId) -> Vec<FunctionId> {
    let (mut found, mut pending) = (Vec::new(), vec![caller]);
    while let Some(id) = pending.pop() {
        for inst in kernel.functions[id].insts() {
            if let Op::Call(callee) = inst.op
                && !found.contains(&callee)
            {
                found.push(callee);
                pending.push(callee);
            }
        }
    }
    found
}

/// A function's frame: its variables, the piece to return to, its results, and its kept values.
#[derive(Default)]
struct Frame {
    size: u32,
    link: u32,
    results: Vec<u32>,
    kept: HashMap<Value, u32>,
    /// The number of each basic block's first piece.
    pieces: SecondaryMap<BasicBlock, u64>,
}

impl Frame {
    fn reserve(&mut self, ty: Type) -> u32 {
        let size = ty.bytes().max(4);
        self.size = self.size.next_multiple_of(size) + size;
        self.size - size
    }
}

struct Machine<'a> {
    kernel: &'a Kernel,
    /// The first is the one that is called from outside.
    members: &'a [FunctionId],
    frames: HashMap<FunctionId, Frame>,
    built: Function,
    block: BasicBlock,
    location: Option<Location>,
}

/// The piece being copied.
struct Piece {
    function: FunctionId,
    frame: Value,
    copies: HashMap<Value, Value>,
}

impl<'a> Machine<'a> {
    fn new(kernel: &'a Kernel, members: &'a [FunctionId], stack_size: u32) -> Self {
        let (mut frames, mut count) = (HashMap::new(), 0);
        for &id in members {
            let function = &kernel.functions[id];
            let mut frame = Frame { size: function.frame_size, ..Frame::default() };
            frame.link = frame.reserve(Type::B32);
            frame.results = function.results.iter().map(|&ty| frame.reserve(ty)).collect();
            for (block, data) in &function.blocks {
                frame.pieces[block] = count;
                let pieces = pieces(data, members);
                count += pieces.len() as u64;
                for (index, insts) in pieces.iter().enumerate() {
                    let own = |value: &Value| {
                        insts.iter().any(|inst| !is_call(inst, members) && inst.results.contains(value))
                    };
                    let ending = data.terminator.uses().filter(|_| index + 1 == pieces.len());
                    for value in insts
                        .iter()
                        .flat_map(|inst| inst.args.iter().copied())
                        .chain(ending)
                        .filter(|it| !own(it))
                    {
                        if !frame.kept.contains_key(&value) {
                            let place = frame.reserve(function.types[value]);
                            frame.kept.insert(value, place);
                        }
                    }
                }
            }
            frame.size = frame.size.next_multiple_of(FRAME_ALIGN);
            frames.insert(id, frame);
        }
        let (entry, largest) =
            (&kernel.functions[members[0]], frames.values().map(|frame| frame.size).fold(0, u32::max));
        let mut built =
            Function { name: entry.name.clone(), results: entry.results.clone(), ..Function::default() };
        built.frame_size =
            (stack_size / SMALLEST_FRAME).saturating_mul(largest).min(LARGEST_STACK.max(stack_size))
                + largest;
        built.frame_align =
            members.iter().map(|&id| kernel.functions[id].frame_align).fold(FRAME_ALIGN, u32::max);
        let block = built.blocks.push(BasicBlockData::default());
        Self { kernel, members, frames, built, block, location: None }
    }

    fn build(mut self, stack: Variable) -> Function {
        let (id, kernel) = (self.members[0], self.kernel);
        let entry = &kernel.functions[id];
        let params = &entry.blocks[entry.entry()].params;
        let args: Vec<Value> =
            params.iter().map(|&param| self.built.types.push(entry.types[param])).collect();
        self.built.blocks[self.block].params = args.as_slice().into();
        let bottom = self.add(Op::Address(stack), &[], Type::B32);
        let (header, done) = (self.station(), self.constant(DONE));
        self.enter(id, bottom, &args, done, header);

        self.block = header;
        for &function in self.members {
            for (block, data) in &kernel.functions[function].blocks {
                let pieces = pieces(data, self.members);
                for (number, (index, insts)) in
                    (self.frames[&function].pieces[block]..).zip(pieces.iter().enumerate())
                {
                    let (here, next) = (self.built.blocks.push(BasicBlockData::default()), self.station());
                    let frame = self.test(number, here, next);
                    let mut piece = Piece { function, frame, copies: HashMap::new() };
                    if let Some(call) = index.checked_sub(1).and_then(|before| pieces[before].last()) {
                        self.resume(&mut piece, call);
                    }
                    self.copy(&mut piece, insts);
                    match insts.last().filter(|inst| is_call(inst, self.members)) {
                        Some(call) => self.call(&mut piece, call, bottom, number + 1, next),
                        None => self.terminator(&mut piece, data, next),
                    }
                    self.block = next;
                }
            }
        }
        let end = self.built.blocks.push(BasicBlockData::default());
        self.test(DONE, end, header);
        let places = self.frames[&id].results.clone();
        let results =
            places.into_iter().zip(&entry.results).map(|(place, &ty)| self.load(bottom, place, ty)).collect();
        self.built.blocks[end].terminator = Terminator::Return(results);
        self.built
    }

    /// A basic block whose parameters are the program counter and the frame.
    fn station(&mut self) -> BasicBlock {
        let params = [(); 2].iter().map(|()| self.built.types.push(Type::B32)).collect();
        self.built.blocks.push(BasicBlockData { params, ..BasicBlockData::default() })
    }

    /// Ends the current station: threads at `number` go on in `here`, and the rest to `next`.
    fn test(&mut self, number: u64, here: BasicBlock, next: BasicBlock) -> Value {
        let (state, number) = (self.built.blocks[self.block].params.clone(), self.constant(number));
        let arrived = self.add(Op::Compare(Comparison::Eq), &[state[0], number], Type::Pred);
        let edges =
            [Edge { target: here, args: Default::default() }, Edge { target: next, args: state.clone() }];
        self.built.blocks[self.block].terminator = Terminator::Branch(arrived, edges);

        self.block = here;
        state[1]
    }

    fn copy(&mut self, piece: &mut Piece, insts: &[Inst]) {
        let types = &self.kernel.functions[piece.function].types;
        for inst in insts.iter().filter(|inst| !is_call(inst, self.members)) {
            self.location = inst.location;
            let (op, args) = match inst.op {
                Op::Address(variable) if self.kernel.variables[variable].space == Space::Local => (
                    Op::Binary(BinaryOp::Add),
                    vec![piece.frame, self.constant(self.kernel.variables[variable].offset.into())],
                ),
                op => (op, self.get_all(piece, &inst.args)),
            };
            let results: Vec<Value> =
                inst.results.iter().map(|&result| self.built.types.push(types[result])).collect();
            self.push(op, &args, &results);
            piece.copies.extend(inst.results.iter().copied().zip(results.iter().copied()));
            self.keep(piece.function, piece.frame, &inst.results, &results);
        }
    }

    fn call(&mut self, piece: &mut Piece, call: &Inst, bottom: Value, link: u64, next: BasicBlock) {
        let Op::Call(callee) = call.op else { return };
        self.location = call.location;
        let (args, link) = (self.get_all(piece, &call.args), self.constant(link));
        let frame = self.offset(piece.frame, self.frames[&piece.function].size);
        let highest = self.offset(bottom, self.built.frame_size - self.frames[&callee].size);
        let fits = self.add(Op::Compare(Comparison::ULe), &[frame, highest], Type::Pred);
        let [room, overflow] = self.split(fits);
        self.block = overflow;
        self.push(Op::Service(Service::StackOverflow), &[], &[]);
        self.block = room;
        self.enter(callee, frame, &args, link, next);
    }

    fn enter(&mut self, callee: FunctionId, frame: Value, args: &[Value], link: Value, next: BasicBlock) {
        self.store(frame, self.frames[&callee].link, link);
        self.go_to(callee, frame, self.kernel.functions[callee].entry(), args, next);
    }

    /// A piece after a call starts out in the callee's frame.
    fn resume(&mut self, piece: &mut Piece, call: &Inst) {
        let Op::Call(callee) = call.op else { return };
        let places =
            self.frames[&callee].results.clone().into_iter().zip(&self.kernel.functions[callee].results);
        let results: Vec<Value> = places.map(|(place, &ty)| self.load(piece.frame, place, ty)).collect();
        piece.frame = self.offset(piece.frame, self.frames[&piece.function].size.wrapping_neg());
        piece.copies.extend(call.results.iter().copied().zip(results.iter().copied()));
        self.keep(piece.function, piece.frame, &call.results, &results);
    }

    fn terminator(&mut self, piece: &mut Piece, data: &BasicBlockData, next: BasicBlock) {
        self.location = data.location;
        let args: Vec<Vec<Value>> =
            data.terminator.edges().iter().map(|edge| self.get_all(piece, &edge.args)).collect();
        match &data.terminator {
            Terminator::Jump(edge) => self.go_to(piece.function, piece.frame, edge.target, &args[0], next),
            Terminator::Branch(condition, edges) => {
                let condition = self.get_all(piece, &[*condition])[0];
                for ((arm, edge), args) in self.split(condition).into_iter().zip(edges).zip(&args) {
                    self.block = arm;
                    self.go_to(piece.function, piece.frame, edge.target, args, next);
                }
            }
            Terminator::Return(values) => {
                for (value, place) in
                    self.get_all(piece, values).into_iter().zip(self.frames[&piece.function].results.clone())
                {
                    self.store(piece.frame, place, value);
                }
                let link = self.load(piece.frame, self.frames[&piece.function].link, Type::B32);
                self.jump(next, link, piece.frame);
            }
            Terminator::Exit => {}
        }
    }

    fn go_to(
        &mut self,
        function: FunctionId,
        frame: Value,
        target: BasicBlock,
        args: &[Value],
        next: BasicBlock,
    ) {
        self.keep(function, frame, &self.kernel.functions[function].blocks[target].params, args);
        let number = self.constant(self.frames[&function].pieces[target]);
        self.jump(next, number, frame);
    }

    fn jump(&mut self, target: BasicBlock, number: Value, frame: Value) {
        self.built.blocks[self.block].terminator =
            Terminator::Jump(Edge { target, args: [number, frame][..].into() });
    }

    fn split(&mut self, condition: Value) -> [BasicBlock; 2] {
        let arms = [(); 2].map(|()| self.built.blocks.push(BasicBlockData::default()));
        let edges = arms.map(|target| Edge { target, args: Default::default() });
        self.built.blocks[self.block].terminator = Terminator::Branch(condition, edges);
        arms
    }

    fn get_all(&mut self, piece: &mut Piece, values: &[Value]) -> Vec<Value> {
        let get = |&value: &Value| {
            *piece.copies.entry(value).or_insert_with(|| {
                let ty = self.kernel.functions[piece.function].types[value];
                self.load(piece.frame, self.frames[&piece.function].kept[&value], ty)
            })
        };
        values.iter().map(get).collect()
    }

    /// Stores the copies of those among `values` that other pieces need.
    fn keep(&mut self, function: FunctionId, frame: Value, values: &[Value], copies: &[Value]) {
        for (value, &copy) in values.iter().zip(copies) {
            if let Some(&place) = self.frames[&function].kept.get(value) {
                self.store(frame, place, copy);
            }
        }
    }

    fn store(&mut self, frame: Value, place: u32, mut value: Value) {
        if self.built.types[value].bits() < 32 {
            value = self.add(Op::Convert(Conversion::ZeroExtend), &[value], Type::B32);
        }
        self.push(Op::Store(Access::plain(Space::Local, place as i32)), &[frame, value], &[]);
    }

    fn load(&mut self, frame: Value, place: u32, ty: Type) -> Value {
        let word = self.add(Op::Load(Access::plain(Space::Local, place as i32)), &[frame], ty.max(Type::B32));
        match ty {
            Type::Pred => {
                let zero = self.constant(0);
                self.add(Op::Compare(Comparison::Ne), &[word, zero], ty)
            }
            Type::B8 | Type::B16 => self.add(Op::Convert(Conversion::Truncate), &[word], ty),
            Type::B32 | Type::B64 => word,
        }
    }

    fn offset(&mut self, frame: Value, bytes: u32) -> Value {
        let bytes = self.constant(bytes.into());
        self.add(Op::Binary(BinaryOp::Add), &[frame, bytes], Type::B32)
    }

    fn constant(&mut self, bits: u64) -> Value {
        self.add(Op::Const(bits), &[], Type::B32)
    }

    fn add(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let result = self.built.types.push(ty);
        self.push(op, args, &[result]);
        result
    }

    fn push(&mut self, op: Op, args: &[Value], results: &[Value]) {
        let inst = Inst { op, args: args.into(), results: results.into(), location: self.location };
        self.built.blocks[self.block].insts.push(inst);
    }
}

fn is_call(inst: &Inst, members: &[FunctionId]) -> bool {
    matches!(inst.op, Op::Call(callee) if members.contains(&callee))
}

/// Each piece but the last ends in a recursive call.
fn pieces<'a>(data: &'a BasicBlockData, members: &[FunctionId]) -> Vec<&'a [Inst]> {
    let mut pieces: Vec<&[Inst]> = data.insts.split_inclusive(|inst| is_call(inst, members)).collect();
    if data.insts.last().is_none_or(|inst| is_call(inst, members)) {
        pieces.push(&[]);
    }
    pieces
}
