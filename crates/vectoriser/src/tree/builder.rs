//! Builds a tree, folding constants and sharing equal values as it goes.

use std::collections::HashMap;

use warploom_ir::{
    Barrier, BarrierKind, BinaryOp, Comparison, Conversion, EntityRef, Inst, Location, Op, Special, Type,
    UnaryOp, Value, Values,
};

use super::{Arm, Carried, Definition, Exit, If, Loop, Origin, Statement, Tree, ValueTable, contains};

/// An arm of at most this many cheap instructions costs less than a branch around it.
const SPECULATION_LIMIT: usize = 10;
/// The same for an arm that asks whether a float has one exact value. It deals with special cases, and is seldom taken.
const RARE_SPECULATION_LIMIT: usize = 3;

#[derive(Default)]
pub struct Builder {
    pub values: ValueTable,
    /// Given to the instructions that are added.
    pub location: Option<Location>,
    body: Vec<Statement>,
    /// The pure values that are visible here.
    visible: HashMap<(Definition, Type), Value>,
}

/// A body under construction, to be handed back to [`Builder::close`].
pub struct Scope(Vec<Statement>);

impl Builder {
    pub fn finish(self) -> Tree {
        Tree { body: self.body, values: self.values }
    }

    /// A value that an effect, an `if` or a loop will define.
    pub fn fresh(&mut self, ty: Type) -> Value {
        self.values.0.push((ty, None))
    }

    /// How many values have been made, as a measure of the work done.
    pub fn value_count(&self) -> usize {
        self.values.0.len()
    }

    pub fn pure(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        if let Some(simpler) = self.fold(op, args, ty) {
            return simpler;
        }
        let key = (Definition { op, args: args.into() }, ty);
        if let Some(&known) = self.visible.get(&key) {
            return known;
        }
        let value = self.values.0.push((ty, Some(key.0.clone())));
        self.visible.insert(key, value);
        if !args.is_empty() {
            let results = Values::from_slice(&[value]);
            self.body.push(Statement::Inst(Inst { op, args: args.into(), results, location: self.location }));
        }
        value
    }

    /// Adds an instruction of any kind, and gives its results.
    pub fn inst(&mut self, op: Op, args: &[Value], types: &[Type]) -> Values {
        if op.is_pure() {
            return Values::from_slice(&[self.pure(op, args, types[0])]);
        }
        let (op, args) = self.narrow_space(op, args);
        if let Some(arguments) = self.kernel_arguments(op, &args, types) {
            return arguments;
        }
        let results: Values = types.iter().map(|&ty| self.fresh(ty)).collect();
        self.body.push(Statement::Inst(Inst { op, args, results: results.clone(), location: self.location }));
        results
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.pure(Op::Const(bits & ty.mask()), &[], ty)
    }

    pub fn truth(&mut self, truth: bool) -> Value {
        self.constant(Type::Pred, truth.into())
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.pure(Op::Undefined, &[], ty)
    }

    pub fn special(&mut self, special: Special) -> Value {
        self.pure(Op::Special(special), &[], special.ty())
    }

    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.pure(Op::Binary(op), &[a, b], self.values.ty(a))
    }

    /// A binary operation with a constant on the right.
    pub fn immediate(&mut self, op: BinaryOp, a: Value, bits: u64) -> Value {
        let b = self.constant(self.values.ty(a), bits);
        self.binary(op, a, b)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.immediate(BinaryOp::Xor, a, u64::MAX)
    }

    pub fn compare(&mut self, op: Comparison, a: Value, b: Value) -> Value {
        self.pure(Op::Compare(op), &[a, b], Type::Pred)
    }

    pub fn convert(&mut self, op: Conversion, a: Value, ty: Type) -> Value {
        self.pure(Op::Convert(op), &[a], ty)
    }

    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.pure(Op::Select, &[condition, a, b], self.values.ty(a))
    }

    /// Computes a pure value again, with the second of each pair in place of the first. `None` if that takes many steps.
    pub fn substitute(&mut self, value: Value, pairs: &[(Value, Value)]) -> Option<Value> {
        self.substitute_within(value, pairs, &mut 64)
    }

    fn substitute_within(
        &mut self,
        value: Value,
        pairs: &[(Value, Value)],
        steps: &mut u32,
    ) -> Option<Value> {
        *steps = steps.checked_sub(1)?;
        if let Some(&(_, other)) = pairs.iter().find(|&&(known, _)| known == value) {
            return Some(other);
        }
        let Some(definition) = self.values.definition(value).cloned() else { return Some(value) };
        let args: Values = definition
            .args
            .iter()
            .map(|&arg| self.substitute_within(arg, pairs, steps))
            .collect::<Option<_>>()?;
        Some(self.pure(definition.op, &args, self.values.ty(value)))
    }

    /// A barrier for the whole block.
    pub fn barrier(&mut self) {
        let number = self.constant(Type::B32, 0);
        self.inst(Op::Barrier(Barrier { kind: BarrierKind::Sync, counted: false }), &[number], &[]);
    }

    /// A barrier that tells whether any thread votes yes, or whether all do.
    pub fn vote(&mut self, kind: BarrierKind, vote: Value) -> Value {
        let number = self.constant(Type::B32, 0);
        self.inst(Op::Barrier(Barrier { kind, counted: false }), &[number, vote], &[Type::Pred])[0]
    }

    /// Starts the body of an arm or a loop.
    pub fn open(&mut self) -> Scope {
        Scope(std::mem::take(&mut self.body))
    }

    pub fn close(&mut self, scope: Scope) -> Vec<Statement> {
        let body = std::mem::replace(&mut self.body, scope.0);
        for statement in &body {
            if let Some(key) = self.key(statement) {
                self.visible.remove(&key);
            }
        }
        body
    }

    fn key(&self, statement: &Statement) -> Option<(Definition, Type)> {
        let Statement::Inst(inst) = statement else { return None };
        let value = *inst.results.first()?;
        Some((self.values.definition(value)?.clone(), self.values.ty(value)))
    }

    /// Adds statements that were built in a scope of their own.
    pub fn append(&mut self, body: Vec<Statement>) {
        for statement in body {
            if let Some(key) = self.key(&statement) {
                self.visible.insert(key, statement.results()[0]);
            }
            self.body.push(statement);
        }
    }

    /// Adds an `if` whose arms are built, and gives its results.
    pub fn branch(&mut self, mut condition: Value, mut arms: [Arm; 2], origin: Origin) -> Vec<Value> {
        if arms[0].body.is_empty() && !arms[1].body.is_empty() {
            condition = self.not(condition);
            arms.reverse();
        }
        if arms.iter().all(|arm| is_cheap(&arm.body)) {
            arms.iter_mut().for_each(|arm| self.append(std::mem::take(&mut arm.body)));
        }
        if let Some(inner) = self.take_sole_branch(&mut arms) {
            let both = self.binary(BinaryOp::And, condition, inner.condition);
            return self.branch(both, inner.arms, origin);
        }
        let firsts = arms.each_ref().map(|arm| first_value(&arm.body));
        let mut kept = If { condition, arms: Default::default(), results: Vec::new(), origin };
        let mut results = Vec::new();
        for (&a, &b) in arms[0].yields.iter().zip(&arms[1].yields) {
            let result = match (self.lift(a, firsts[0], b), self.lift(b, firsts[1], a)) {
                (Some(a), Some(b)) => self.select(condition, a, b),
                _ => {
                    kept.arms[0].yields.push(a);
                    kept.arms[1].yields.push(b);
                    kept.results.push(self.fresh(self.values.ty(a)));
                    kept.results[kept.results.len() - 1]
                }
            };
            results.push(result);
        }
        if arms.iter().any(|arm| !arm.body.is_empty()) {
            [kept.arms[0].body, kept.arms[1].body] = arms.map(|arm| arm.body);
            self.body.push(Statement::If(kept));
        }
        results
    }

    /// Takes the inner `if` of `if a { cheap; if b { ... } }`, and hoists what comes before it.
    fn take_sole_branch(&mut self, [then, otherwise]: &mut [Arm; 2]) -> Option<If> {
        let (Statement::If(inner), before) = then.body.split_last()? else { return None };
        let plain = otherwise.body.is_empty() && inner.arms[1].body.is_empty();
        if !(plain && then.yields.is_empty() && inner.results.is_empty() && is_cheap(before)) {
            return None;
        }
        let Some(Statement::If(inner)) = then.body.pop() else { return None };
        self.append(std::mem::take(&mut then.body));
        Some(inner)
    }

    /// What an arm yields, as a value that is visible outside the arm, where that is all but free:
    /// it was visible already, or is one step from it and the `other` arm yields nothing.
    fn lift(&mut self, value: Value, first_inside: usize, other: Value) -> Option<Value> {
        let outside = |value: Value| value.index() < first_inside || self.values.leaf(value).is_some();
        if outside(value) {
            return Some(value);
        }
        let Definition { op, args } = self.values.definition(value)?.clone();
        let one_step = args.iter().all(|&arg| outside(arg)) && is_cheap_op(op);
        (one_step && self.values.is_undefined(other)).then(|| self.pure(op, &args, self.values.ty(value)))
    }

    /// Adds a loop whose body is built, and gives what `inner` values are after it.
    pub fn repeat(
        &mut self,
        carried: Vec<Carried>,
        body: Vec<Statement>,
        repeat: Value,
        inner: &[Value],
        location: Option<Location>,
    ) -> Vec<Value> {
        let first_inside = carried.iter().map(|it| it.param.index()).fold(first_value(&body), usize::min);
        let mut exits: Vec<Exit> = Vec::new();
        let mut after = |inner: Value| {
            if inner.index() < first_inside || self.values.leaf(inner).is_some() {
                return inner;
            }
            exits.iter().find(|exit| exit.inner == inner).map(|exit| exit.result).unwrap_or_else(|| {
                exits.push(Exit { inner, result: self.fresh(self.values.ty(inner)) });
                exits[exits.len() - 1].result
            })
        };
        let results = inner.iter().map(|&inner| after(inner)).collect();
        self.body.push(Statement::Loop(Loop { carried, body, repeat, exits, location }));
        results
    }
}

/// The lowest number among the values that a body defines. Values are numbered as they are made, so
/// those that the body uses from outside are lower still.
fn first_value(body: &[Statement]) -> usize {
    body.iter().flat_map(Statement::results).map(Value::index).min().unwrap_or(usize::MAX)
}

fn is_cheap(body: &[Statement]) -> bool {
    let is_rare = contains(body, &|inst| inst.op == Op::Compare(Comparison::FEq));
    body.len() <= if is_rare { RARE_SPECULATION_LIMIT } else { SPECULATION_LIMIT }
        && body.iter().all(|statement| matches!(statement, Statement::Inst(inst) if is_cheap_op(inst.op)))
}

fn is_cheap_op(op: Op) -> bool {
    use BinaryOp::{FDiv, SDiv, SRem, UDiv, URem};
    op.is_pure()
        && !matches!(
            op,
            Op::Directed(..) | Op::Binary(SDiv | UDiv | SRem | URem | FDiv) | Op::Unary(UnaryOp::FSqrt)
        )
}
