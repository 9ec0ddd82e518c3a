//! A kernel as nested `if`s and loops: the form that every pass here reads and writes.
//!
//! Instructions are the warp IR's and values are still in SSA form, but a value is visible only in
//! the body that defines it and the bodies nested there. Threads therefore reconverge at the end of
//! each statement, and a mask is simply the conjunction of the conditions around an instruction.
//! A load with no results is a prefetch, and an atomic has none if its result is unused.

mod builder;
mod fold;
mod print;
mod rewrite;

pub use builder::Builder;
pub use rewrite::{Copier, Rewrite, Verbatim, rewrite};
use warploom_ir::{Axis, Inst, Location, Op, PrimaryMap, Space, Special, Type, Value, Values, eval};

#[derive(Default)]
pub struct Tree {
    pub body: Vec<Statement>,
    pub values: ValueTable,
}

pub enum Statement {
    Inst(Inst),
    If(If),
    Loop(Loop),
}

pub struct If {
    pub condition: Value,
    /// Where the condition holds, then where it does not.
    pub arms: [Arm; 2],
    pub results: Vec<Value>,
    pub origin: Origin,
}

/// What an `if` stands for in the source.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub location: Option<Location>,
    /// It picks up threads that earlier branches sent here, and is no branch of the program's own.
    pub resumes: bool,
}

#[derive(Default)]
pub struct Arm {
    pub body: Vec<Statement>,
    /// One for each result.
    pub yields: Vec<Value>,
}

/// Runs its body once, and again while `repeat` holds.
pub struct Loop {
    pub carried: Vec<Carried>,
    pub body: Vec<Statement>,
    pub repeat: Value,
    pub exits: Vec<Exit>,
    pub location: Option<Location>,
}

/// `param` is `initial` in a loop's first trip, and the previous trip's `next` after that.
#[derive(Clone, Copy)]
pub struct Carried {
    pub param: Value,
    pub initial: Value,
    pub next: Value,
}

/// After a loop, `result` is what `inner` was in the thread's last trip.
#[derive(Clone, Copy)]
pub struct Exit {
    pub inner: Value,
    pub result: Value,
}

/// How a pure value is computed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Definition {
    pub op: Op,
    pub args: Values,
}

/// Each value's type and, if it is pure, its definition. A pure value without arguments is a
/// *leaf*: it is visible everywhere and no statement defines it. The kernel's arguments are leaves,
/// written as loads from [`Space::Param`] with no address but their offset.
#[derive(Default)]
pub struct ValueTable(PrimaryMap<Value, (Type, Option<Definition>)>);

impl ValueTable {
    pub fn ty(&self, value: Value) -> Type {
        self.0[value].0
    }

    pub fn all(&self) -> impl Iterator<Item = Value> + use<> {
        self.0.keys()
    }

    pub fn definition(&self, value: Value) -> Option<&Definition> {
        self.0[value].1.as_ref()
    }

    /// The operation and arguments of a pure value, ready for a pattern.
    pub fn parts(&self, value: Value) -> Option<(Op, &[Value])> {
        self.definition(value).map(|definition| (definition.op, &definition.args[..]))
    }

    pub fn leaf(&self, value: Value) -> Option<Op> {
        self.parts(value).and_then(|(op, args)| args.is_empty().then_some(op))
    }

    pub fn constant(&self, value: Value) -> Option<u64> {
        match self.leaf(value)? {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        self.leaf(value) == Some(Op::Undefined)
    }

    /// Computes a value from constants and from what `known` gives, if a few steps suffice.
    pub fn evaluate(&self, value: Value, known: &impl Fn(Value) -> Option<u64>) -> Option<u64> {
        self.evaluate_within(value, known, &mut 64)
    }

    /// Computes a value that follows from the thread's index alone.
    pub fn evaluate_in_thread(&self, value: Value, thread: [u32; 3]) -> Option<u64> {
        self.evaluate(value, &|value| match self.leaf(value)? {
            Op::Special(Special::ThreadIdx(axis)) => Some(thread[axis as usize].into()),
            _ => None,
        })
    }

    fn evaluate_within(
        &self,
        value: Value,
        known: &impl Fn(Value) -> Option<u64>,
        steps: &mut u32,
    ) -> Option<u64> {
        if let Some(bits) = known(value) {
            return Some(bits);
        }
        *steps = steps.checked_sub(1)?;
        let (op, args) = self.parts(value)?;
        let bits: Option<Vec<u64>> =
            args.iter().map(|&arg| self.evaluate_within(arg, known, steps)).collect();
        eval::pure(op, self.ty(*args.last().unwrap_or(&value)), self.ty(value), &bits?)
    }

    /// Whether a value satisfies `test`, or is computed in a few pure steps from one that does.
    pub fn follows_from(&self, value: Value, test: impl Fn(Value) -> bool) -> bool {
        self.ancestors(value).any(test)
    }

    /// Those of a value's [ancestors](Self::ancestors) that are not pure.
    pub fn sources(&self, value: Value) -> Vec<Value> {
        self.ancestors(value).filter(|&ancestor| self.definition(ancestor).is_none()).collect()
    }

    /// A value, and the nearest of those that it is computed from in pure steps.
    pub fn ancestors(&self, value: Value) -> impl Iterator<Item = Value> {
        let mut pending = vec![value];
        let ancestors = std::iter::from_fn(move || {
            pending
                .pop()
                .inspect(|&value| pending.extend(self.parts(value).map_or(&[][..], |(_, args)| args)))
        });
        ancestors.take(64)
    }
}

impl Loop {
    /// Whether a value was there before the loop, whose parameters are the first values that it makes.
    pub fn is_invariant(&self, values: &ValueTable, value: Value) -> bool {
        values.leaf(value).is_some() || self.carried.first().is_some_and(|first| value < first.param)
    }

    /// The values that it reads itself, leaving out those that its body reads.
    pub fn uses(&self) -> Vec<Value> {
        let carried = self.carried.iter().flat_map(|carried| [carried.initial, carried.next]);
        carried.chain(self.exits.iter().map(|exit| exit.inner)).chain([self.repeat]).collect()
    }
}

impl Tree {
    /// Whether any statement uses a leaf that satisfies `test`.
    pub fn reads(&self, test: impl Fn(Op) -> bool) -> bool {
        let mut found = false;
        walk(&self.body, &mut |statement| {
            found |= statement.uses().into_iter().any(|value| self.values.leaf(value).is_some_and(&test));
        });
        found
    }
}

pub const AXES: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

impl Statement {
    /// The bodies directly inside it.
    pub fn bodies(&self) -> impl Iterator<Item = &[Statement]> {
        let bodies = match self {
            Self::Inst(_) => [None, None],
            Self::If(it) => it.arms.each_ref().map(|arm| Some(&arm.body[..])),
            Self::Loop(it) => [Some(&it.body[..]), None],
        };
        bodies.into_iter().flatten()
    }

    /// The values that it reads itself, leaving out those that statements inside it read.
    pub fn uses(&self) -> Vec<Value> {
        match self {
            Self::Inst(inst) => inst.args.to_vec(),
            Self::If(it) => [&[it.condition][..], &it.arms[0].yields, &it.arms[1].yields].concat(),
            Self::Loop(it) => it.uses(),
        }
    }

    /// The values that it makes visible to the statements after it.
    pub fn results(&self) -> Vec<Value> {
        match self {
            Self::Inst(inst) => inst.results.to_vec(),
            Self::If(it) => it.results.clone(),
            Self::Loop(it) => it.exits.iter().map(|exit| exit.result).collect(),
        }
    }

    pub fn is_pure(&self) -> bool {
        matches!(self, Self::Inst(inst) if inst.op.is_pure())
    }

    pub fn has_barrier(&self) -> bool {
        has_barrier(std::slice::from_ref(self))
    }
}

/// Calls `visit` for each statement, before those inside it.
pub fn walk<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visit(statement);
        statement.bodies().for_each(|inner| walk(inner, visit));
    }
}

/// Whether an instruction at any depth satisfies `test`.
pub fn contains(body: &[Statement], test: &impl Fn(&Inst) -> bool) -> bool {
    body.iter().any(|statement| match statement {
        Statement::Inst(inst) => test(inst),
        _ => statement.bodies().any(|inner| contains(inner, test)),
    })
}

pub fn has_barrier(body: &[Statement]) -> bool {
    contains(body, &|inst| matches!(inst.op, Op::Barrier(_)))
}

pub fn has_loop(body: &[Statement]) -> bool {
    body.iter().any(|statement| matches!(statement, Statement::Loop(_)) || statement.bodies().any(has_loop))
}

/// The number of statements at all depths.
pub fn size(body: &[Statement]) -> usize {
    let mut count = 0;
    walk(body, &mut |_| count += 1);
    count
}

/// The state space that an instruction reaches, if it is a load, a store or an atomic.
pub fn space(op: Op) -> Option<Space> {
    access(op).map(|access| access.space)
}

pub fn access(op: Op) -> Option<warploom_ir::Access> {
    match op {
        Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) => Some(access),
        _ => None,
    }
}

/// The same memory operation, reaching memory in another way.
pub fn with_access(op: Op, access: warploom_ir::Access) -> Op {
    match op {
        Op::Load(_) => Op::Load(access),
        Op::Store(_) => Op::Store(access),
        Op::Atomic(atomic, _) => Op::Atomic(atomic, access),
        other => other,
    }
}
