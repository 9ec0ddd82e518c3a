//! Cuts a kernel at its barriers into regions, and decides what crosses from one to the next.
//!
//! ```text
//! loop {                      loop {
//!     A                           for each group { A; save what B needs }
//!     barrier                     for each group { B }
//!     B                       }
//! }
//! ```
//!
//! Indices and addresses are cheaper to compute again than to save, and keep their shapes that way.

use warploom_ir::{BarrierKind, BinaryOp, Comparison, Conversion, Op, SecondaryMap, Type, Value};

use crate::passes::Uniformity;
use crate::tree::{Carried, Statement, Tree, ValueTable, walk};

/// The most operations that are repeated to spare one saved value.
const COSTLIEST: u32 = 40;

pub struct Plan<'a> {
    pub steps: Vec<Step<'a>>,
    pub uniformity: Uniformity,
    /// The cost of each value that later regions compute again.
    recomputed: SecondaryMap<Value, Option<u32>>,
    saved: SecondaryMap<Value, bool>,
    from_memory: SecondaryMap<Value, bool>,
    /// A loop's result that is simply what the loop carried shares that value's slot.
    homes: SecondaryMap<Value, Option<Value>>,
}

/// `(to, from)`. The moves of one list all read before any writes.
pub type Moves = Vec<(Value, Value)>;

/// What the block does as a whole.
pub enum Step<'a> {
    Region(Region<'a>),
    /// Of uniform values.
    Move(Moves),
    If {
        condition: Value,
        arms: [Vec<Step<'a>>; 2],
    },
    /// `moves` are of uniform values, and come after `repeat` is read.
    Loop {
        body: Vec<Step<'a>>,
        repeat: Value,
        moves: Moves,
    },
}

/// What each group does in turn.
#[derive(Default)]
pub struct Region<'a> {
    pub statements: Vec<&'a Statement>,
    pub vote: Option<Vote>,
    pub moves: Moves,
}

/// The reduction at the barrier that ends a region.
pub struct Vote {
    pub kind: BarrierKind,
    pub ballot: Value,
    pub result: Value,
}

impl<'a> Plan<'a> {
    pub fn new(tree: &'a Tree, fused: bool) -> Self {
        let mut plan = Self {
            steps: Vec::new(),
            uniformity: Uniformity::new(tree, fused),
            recomputed: SecondaryMap::new(),
            saved: SecondaryMap::new(),
            from_memory: SecondaryMap::new(),
            homes: SecondaryMap::new(),
        };
        tree.values.all().for_each(|value| plan.recomputed[value] = plan.cost(&tree.values, value));
        // The second time sees what comes round each loop.
        (0..2).for_each(|_| plan.find_from_memory(&tree.body));
        let (steps, _) = plan.cut(&tree.body, Vec::new());
        plan.find_saved(&steps, &tree.values);
        Self { steps, ..plan }
    }

    pub fn is_recomputed(&self, value: Value) -> bool {
        self.recomputed[value].is_some()
    }

    /// Whether a value can be computed anywhere, with nothing saved.
    pub fn follows_from_leaves(&self, value: Value, values: &ValueTable) -> bool {
        let parts = values.parts(value).filter(|_| self.is_recomputed(value));
        parts.is_some_and(|(_, args)| args.iter().all(|&arg| self.follows_from_leaves(arg, values)))
    }

    pub fn is_saved(&self, value: Value) -> bool {
        self.saved[value]
    }

    /// Whether lanes differ in a value because they read different data.
    pub fn is_from_memory(&self, value: Value) -> bool {
        self.from_memory[value]
    }

    fn find_from_memory(&mut self, body: &[Statement]) {
        for statement in body {
            if let Statement::Loop(it) = statement {
                for Carried { param, initial, next } in &it.carried {
                    self.from_memory[*param] = self.from_memory[*initial] || self.from_memory[*next];
                }
            }
            statement.bodies().for_each(|inner| self.find_from_memory(inner));
            let read = matches!(statement, Statement::Inst(inst) if !inst.op.is_pure())
                || statement.uses().iter().any(|&value| self.from_memory[value]);
            for result in statement.results() {
                self.from_memory[result] = read && !self.uniformity.is_uniform(result);
            }
        }
    }

    pub fn home(&self, value: Value) -> Value {
        self.homes[value].unwrap_or(value)
    }

    /// Whether a statement can be left out of its region.
    pub fn is_idle(&self, statement: &Statement) -> bool {
        statement.is_pure() && self.is_recomputed(statement.results()[0])
    }

    fn cost(&self, values: &ValueTable, value: Value) -> Option<u32> {
        use BinaryOp::*;
        let (op, args) = values.parts(value)?;
        let forms_address = match op {
            _ if args.is_empty() => return Some(0),
            Op::Convert(Conversion::ZeroExtend | Conversion::SignExtend) | Op::Binary(Add | Mul | Shl) => {
                values.ty(value) == Type::B64
            }
            Op::Binary(Sub | And | Or | Xor | UShr | SShr | SMin | SMax | UMin | UMax) => false,
            Op::Compare(op) if op <= Comparison::ULe => false,
            Op::Convert(Conversion::Truncate) | Op::Select => false,
            _ => return None,
        };
        let saved =
            args.iter().filter(|&&arg| !self.is_recomputed(arg) && !self.uniformity.is_uniform(arg)).count();
        let cost = 1 + args.iter().filter_map(|&arg| self.recomputed[arg]).sum::<u32>();
        (saved <= usize::from(forms_address) && cost <= COSTLIEST).then_some(cost)
    }

    /// Gives the steps of `body` and then of the varying among `moves`, and the uniform ones apart.
    fn cut(&mut self, body: &'a [Statement], moves: Moves) -> (Vec<Step<'a>>, Moves) {
        let (mut steps, mut pending) = (Vec::new(), Vec::new());
        for statement in body {
            match statement {
                _ if !statement.has_barrier() => pending.push(statement),
                Statement::Inst(inst) => {
                    let vote = match (inst.op, &inst.args[..], &inst.results[..]) {
                        (Op::Barrier(barrier), &[_, ballot], &[result]) => {
                            Some(Vote { kind: barrier.kind, ballot, result })
                        }
                        _ => None,
                    };
                    if !pending.is_empty() || vote.is_some() {
                        steps.push(Step::Region(Region {
                            statements: std::mem::take(&mut pending),
                            vote,
                            moves: Vec::new(),
                        }));
                    }
                }
                Statement::If(it) => {
                    self.end_region(&mut steps, &mut pending, Vec::new());
                    let arms = it.arms.each_ref().map(|arm| {
                        let (mut steps, moves) =
                            self.cut(&arm.body, it.results.iter().copied().zip(arm.yields.clone()).collect());
                        steps.push(Step::Move(moves));
                        steps
                    });
                    steps.push(Step::If { condition: it.condition, arms });
                }
                Statement::Loop(it) => {
                    let entering =
                        it.carried.iter().map(|carried| (carried.param, carried.initial)).collect();
                    let entering = self.end_region(&mut steps, &mut pending, entering);
                    let mut moves: Moves =
                        it.carried.iter().map(|carried| (carried.param, carried.next)).collect();
                    for exit in &it.exits {
                        let alike = |param| {
                            self.uniformity.is_uniform(param) == self.uniformity.is_uniform(exit.result)
                        };
                        match it
                            .carried
                            .iter()
                            .find(|carried| carried.next == exit.inner && alike(carried.param))
                        {
                            Some(carried) => self.homes[exit.result] = Some(carried.param),
                            None => moves.push((exit.result, exit.inner)),
                        }
                    }
                    let (body, moves) = self.cut(&it.body, moves);
                    steps.extend([Step::Move(entering), Step::Loop { body, repeat: it.repeat, moves }]);
                }
            }
        }
        let moves = self.end_region(&mut steps, &mut pending, moves);
        (steps, moves)
    }

    /// Adds the pending statements and the varying moves, and gives back the uniform ones. What only
    /// concerns each thread itself need not wait for the barrier before it, and joins that region.
    fn end_region(&self, steps: &mut Vec<Step<'a>>, pending: &mut Vec<&'a Statement>, moves: Moves) -> Moves {
        let (uniform, moves): (Moves, Moves) =
            moves.into_iter().partition(|&(to, _)| self.uniformity.is_uniform(to));
        let statements = std::mem::take(pending);
        let independent = |region: &Region| {
            region.vote.as_ref().is_none_or(|vote| {
                statements.is_empty() && moves.iter().all(|&(_, from)| from != vote.result)
            })
        };
        match steps.last_mut() {
            Some(Step::Region(region)) if statements.iter().all(|it| it.is_pure()) && independent(region) => {
                region.statements.extend(statements);
                region.moves = moves;
            }
            _ => steps.push(Step::Region(Region { statements, vote: None, moves })),
        }
        uniform
    }

    fn find_saved(&mut self, steps: &[Step], values: &ValueTable) {
        let sources = |moves: &Moves| moves.iter().map(|&(_, from)| from).collect::<Vec<_>>();
        for step in steps {
            let needed = match step {
                Step::Move(moves) => sources(moves),
                Step::If { condition, arms } => {
                    arms.iter().for_each(|arm| self.find_saved(arm, values));
                    vec![*condition]
                }
                Step::Loop { body, repeat, moves } => {
                    self.find_saved(body, values);
                    [sources(moves), vec![*repeat]].concat()
                }
                Step::Region(region) => {
                    let (mut used, mut own) = (sources(&region.moves), SecondaryMap::<Value, bool>::new());
                    used.extend(region.vote.as_ref().map(|vote| vote.ballot));
                    for &statement in &region.statements {
                        walk(std::slice::from_ref(statement), &mut |statement| {
                            used.extend(statement.uses());
                            statement.results().into_iter().for_each(|result| own[result] = true);
                        });
                    }
                    used.retain(|&value| !own[value]);
                    used
                }
            };
            needed.into_iter().for_each(|value| self.need(value, values));
        }
    }

    fn need(&mut self, value: Value, values: &ValueTable) {
        match values.parts(value).filter(|_| self.is_recomputed(value)) {
            Some((_, args)) => args.iter().for_each(|&arg| self.need(arg, values)),
            None => self.saved[value] = true,
        }
    }
}
