//! Gives each small distance of a butterfly its own code, as sorting networks, scans and FFTs need.
//!
//! ```text
//! before:  x = load a[i ^ d]          after:  if d % 32 == 0 { x = load a[i ^ (d & ~31)] }
//!                                             else if d == 1 { x = load a[i ^ 1] }
//!                                             ...
//!                                             else { x = load a[i ^ d] }
//! ```
//!
//! With `d` unknown that is a gather. If it is a multiple of a row's length the lanes stay neighbours,
//! and if it is a constant they are a shuffle of neighbours. A distance may also be given by its logarithm.

use std::collections::HashMap;

use warploom_ir::BinaryOp::{Add, And, Or, SShr, Shl, Sub, UShr, Xor};
use warploom_ir::{Axis, Comparison, Inst, Op, Special, Type, Value, Values};

use super::Uniformity;
use crate::tree::{Arm, Builder, Copier, If, Origin, Rewrite, Statement, Tree, ValueTable, Verbatim};
use crate::tree::{access, has_loop, rewrite, size, walk};

/// Longer stretches are not copied, and no more than this many in one kernel.
const MOST_STATEMENTS: usize = 80;
const MOST_STRETCHES: u32 = 3;

/// `run` is the length of a row.
pub fn run(tree: &Tree, run: u32) -> Tree {
    let uniformity = Uniformity::new(tree, false);
    rewrite(tree, &mut Butterflies { uniformity, levels: run.ilog2().into(), allowed: MOST_STRETCHES })
}

struct Butterflies {
    uniformity: Uniformity,
    /// The logarithm of a row's length.
    levels: u64,
    allowed: u32,
}

#[derive(Clone, Copy)]
struct Distance {
    value: Value,
    is_logarithm: bool,
}

/// What is known of the distance in one copy.
#[derive(Clone, Copy)]
enum Case {
    WholeRows,
    Level(u64),
}

impl Rewrite for Butterflies {
    fn body(&mut self, copier: &mut Copier, body: &[Statement]) {
        for part in body.chunk_by(|a, b| !a.has_barrier() && !b.has_barrier()) {
            let effects = part.iter().rposition(|it| !it.is_pure()).map_or(0, |last| last + 1);
            let (stretch, rest) = part.split_at(effects);
            let fits = self.allowed > 0 && size(stretch) <= MOST_STATEMENTS && !has_loop(stretch);
            match self.distance(copier.old, stretch).filter(|_| fits && !part[0].has_barrier()) {
                Some(distance) => self.specialise(copier, stretch, distance),
                None => copier.body(self, stretch),
            }
            copier.body(self, rest);
        }
    }
}

impl Butterflies {
    /// The first unknown that an address masks, flips or shifts the thread's index by.
    fn distance(&self, values: &ValueTable, stretch: &[Statement]) -> Option<Distance> {
        let is_index = |value| values.leaf(value) == Some(Op::Special(Special::ThreadIdx(Axis::X)));
        let is_unknown = |value| self.uniformity.is_uniform(value) && values.constant(value).is_none();
        let twiddles = |value: Value| match values.parts(value)? {
            (Op::Binary(op @ (And | Xor | UShr | SShr)), &[a, b]) if values.ty(value) == Type::B32 => {
                let (index, by) = if is_unknown(b) || op == UShr || op == SShr { (a, b) } else { (b, a) };
                (is_unknown(by) && values.follows_from(index, is_index))
                    .then(|| Distance::under(values, by, op == UShr || op == SShr))
            }
            _ => None,
        };
        let (mut found, mut read) = (None, Vec::new());
        walk(stretch, &mut |statement| {
            if let Statement::Inst(Inst { op, args, .. }) = statement
                && access(*op).is_some()
            {
                found = found.or_else(|| values.ancestors(args[0]).find_map(twiddles));
            }
            read.extend(statement.results());
        });
        let is_ready = |value| !read.contains(&value) || values.definition(value).is_some();
        found.filter(|distance| values.ancestors(distance.value).all(is_ready))
    }

    fn specialise(&mut self, copier: &mut Copier, stretch: &[Statement], distance: Distance) {
        self.allowed -= 1;
        // What does not wait for memory stays outside too, where later statements can see how it is computed.
        let mut inside = Vec::new();
        for statement in stretch {
            if statement.is_pure() && !statement.uses().iter().any(|value| inside.contains(value)) {
                copier.body(&mut Verbatim, [statement]);
            } else {
                inside.extend(statement.results());
            }
        }
        let Some(new) = copier.find(distance.value) else {
            return copier.body(&mut Verbatim, stretch);
        };
        let distance = Distance { value: new, ..distance };
        let cases: Vec<_> = [Case::WholeRows].into_iter().chain((0..self.levels).map(Case::Level)).collect();
        let before = copier.bindings();
        let results = self.choose(copier, (stretch, &inside), distance, &cases);
        copier.rebind(before);
        copier.set_all(inside, results);
    }

    /// A chain of `if`s over `cases`, which gives `results`.
    fn choose(
        &self,
        copier: &mut Copier,
        (stretch, results): (&[Statement], &[Value]),
        distance: Distance,
        cases: &[Case],
    ) -> Vec<Value> {
        let Some((&case, others)) = cases.split_first() else {
            copier.body(&mut Verbatim, stretch);
            return copier.get_all(results.iter().copied());
        };
        let condition = distance.test(&mut copier.builder, case, self.levels);
        let before = copier.bindings();
        let arms = [true, false].map(|holds| {
            let scope = copier.builder.open();
            let yields = if holds {
                copier.body(
                    &mut Knowing { distance, case, levels: self.levels, known: HashMap::new() },
                    stretch,
                );
                copier.get_all(results.iter().copied())
            } else {
                self.choose(copier, (stretch, results), distance, others)
            };
            copier.rebind(before.clone());
            Arm { body: copier.builder.close(scope), yields }
        });
        copier.builder.branch(condition, arms, Origin::default())
    }
}

impl Distance {
    /// Looks through what makes a mask of a distance: `d - 1`, `-d`, `~d`, and `1 << level`.
    fn under(values: &ValueTable, value: Value, is_logarithm: bool) -> Self {
        let is_constant = |value| values.constant(value).is_some();
        match values.parts(value) {
            Some((Op::Binary(Add | Xor), &[a, b])) if is_constant(b) => Self::under(values, a, is_logarithm),
            Some((Op::Binary(Sub), &[a, b])) if is_constant(a) && !is_logarithm => {
                Self::under(values, b, false)
            }
            Some((Op::Binary(Shl), &[a, b])) if is_constant(a) && !is_logarithm => {
                Self { value: b, is_logarithm: true }
            }
            _ => Self { value, is_logarithm },
        }
    }

    fn at_level(self, builder: &mut Builder, level: u64) -> Value {
        builder.constant(builder.values.ty(self.value), if self.is_logarithm { level } else { 1 << level })
    }

    fn test(self, builder: &mut Builder, case: Case, levels: u64) -> Value {
        let ty = builder.values.ty(self.value);
        let (op, left, right) = match case {
            Case::Level(level) => (Comparison::Eq, self.value, self.at_level(builder, level)),
            Case::WholeRows if self.is_logarithm => {
                let beyond = builder.immediate(Sub, self.value, levels);
                (Comparison::ULt, beyond, builder.constant(ty, 30 - levels))
            }
            Case::WholeRows => (
                Comparison::Eq,
                builder.immediate(And, self.value, (1 << levels) - 1),
                builder.constant(ty, 0),
            ),
        };
        builder.compare(op, left, right)
    }
}

/// Copies statements, and computes their arguments again with what a case says of the distance.
struct Knowing {
    distance: Distance,
    case: Case,
    levels: u64,
    known: HashMap<Value, Value>,
}

impl Rewrite for Knowing {
    fn inst(&mut self, copier: &mut Copier, inst: &Inst, args: &[Value]) -> Values {
        if inst.op.is_pure() {
            return copier.inst(inst, inst.op, args);
        }
        let args: Values = args.iter().map(|&arg| self.again(&mut copier.builder, arg)).collect();
        copier.inst(inst, inst.op, &args)
    }

    fn branch(&mut self, copier: &mut Copier, it: &If) -> Vec<Value> {
        let plain = copier.get(it.condition);
        let condition = self.again(&mut copier.builder, plain);
        copier.set(it.condition, condition);
        let results = copier.branch(self, it);
        copier.set(it.condition, plain);
        results
    }

    fn body(&mut self, copier: &mut Copier, body: &[Statement]) {
        let visible = self.known.clone();
        copier.body(self, body);
        self.known = visible;
    }
}

impl Knowing {
    fn again(&mut self, builder: &mut Builder, value: Value) -> Value {
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let Distance { value: distance, is_logarithm } = self.distance;
        let new = match (self.case, builder.values.definition(value).cloned()) {
            (Case::Level(level), _) if value == distance => self.distance.at_level(builder, level),
            (Case::WholeRows, _) if value == distance && !is_logarithm => {
                builder.immediate(And, value, u64::MAX << self.levels)
            }
            // Values are numbered as they are made.
            (_, Some(definition)) if value > distance && !definition.args.is_empty() => {
                let args: Values = definition.args.iter().map(|&arg| self.again(builder, arg)).collect();
                self.compute(builder, definition.op, &args, builder.values.ty(value))
            }
            _ => value,
        };
        self.known.insert(value, new);
        new
    }

    /// A shift by a whole row's logarithm or more goes in two steps, of which the first keeps shapes.
    fn compute(&self, builder: &mut Builder, op: Op, args: &[Value], ty: Type) -> Value {
        let is_level = |count: Value| match builder.values.parts(count) {
            _ if count == self.distance.value => true,
            Some((Op::Binary(Add | Or), &[a, b])) => {
                a == self.distance.value && builder.values.constant(b) == Some(1)
            }
            _ => false,
        };
        match (op, args, self.case) {
            (Op::Binary(shift @ (Shl | UShr | SShr)), &[value, count], Case::WholeRows)
                if self.distance.is_logarithm && is_level(count) =>
            {
                let (first, rest) = (
                    builder.immediate(shift, value, self.levels),
                    builder.immediate(Sub, count, self.levels),
                );
                builder.binary(shift, first, rest)
            }
            _ => builder.pure(op, args, ty),
        }
    }
}
