//! Runs a loop for one thread at a time, where vectors would only get in its way.
//!
//! ```text
//! for (j = start[row]; j < start[row + 1]; ++j) sum += value[j] * x[column[j]];
//! ```
//!
//! Each thread walks its own stretch of memory, for its own number of trips, and computes little.
//! In vectors that is all gathers with half the lanes idle; as scalars it is a plain sequential read.

use warploom_ir::{Conversion, Inst, Op, Ordering, SecondaryMap, Type, Value};

use super::{Emitter, Site};
use crate::passes::step;
use crate::simd::{Lanes, Mask, Row, for_each_lane};
use crate::tree::{Loop, Statement, contains, has_loop, size, walk};

/// The longest step, in elements or bytes, that still counts as walking through neighbours.
const LONGEST_STEP: u64 = 16;
/// With more statements than this to each access, the arithmetic pays for the gathers.
const STATEMENTS_PER_ACCESS: usize = 10;

impl Emitter<'_> {
    pub(super) fn is_better_serial(&self, it: &Loop) -> bool {
        let short = |step: Value| self.values.constant(step).is_some_and(|step| step <= LONGEST_STEP);
        let counts = |value: Value| {
            it.carried
                .iter()
                .any(|carried| carried.param == value && step(self.values, it, carried).is_some_and(short))
        };
        let (mut accesses, mut walks) = (0, false);
        walk(&it.body, &mut |statement| match statement {
            Statement::Inst(inst)
                if !inst.op.is_pure() && inst.args.iter().any(|&arg| self.plan.is_from_memory(arg)) =>
            {
                accesses += 1;
                walks |= self.values.follows_from(inst.args[0], counts);
            }
            _ => {}
        });
        let needs_lockstep = |inst: &Inst| match inst.op {
            Op::Load(access) | Op::Store(access) => access.ordering != Ordering::Weak,
            op => !(op.is_pure() || matches!(op, Op::Atomic(..))),
        };
        self.plan.is_from_memory(it.repeat)
            && walks
            && size(&it.body) <= accesses * STATEMENTS_PER_ACCESS
            && !has_loop(&it.body)
            && !contains(&it.body, &needs_lockstep)
    }

    /// Inside, a thread's own values stand as uniform ones, and only the first lane is on.
    pub(super) fn serial_loop(&mut self, it: &Loop, mask: &Mask) -> Vec<Lanes> {
        let inputs = self.inputs(it);
        let outside = self.get_all(inputs.iter().copied());
        let words: Vec<Lanes> =
            outside.iter().map(|lanes| lanes.iter().map(|row| self.as_word(row)).collect()).collect();
        let types: Vec<Type> =
            it.exits.iter().map(|exit| self.values.ty(exit.result).max(Type::B8)).collect();
        let before: Vec<Option<Lanes>> = inputs.iter().map(|&input| self.current[input].take()).collect();
        let mut first_lane = self.simd.full_mask();
        for (row, on) in first_lane.0.iter_mut().enumerate() {
            *on = self.simd.affine(Type::Pred, None, |lane| u64::from(row + lane == 0));
        }

        let mut results = vec![Lanes::new(); types.len()];
        for (row, on) in mask.0.iter().enumerate() {
            let words: Vec<&Row> = words.iter().map(|lanes| &lanes[row]).collect();
            let exits = for_each_lane(self, on, &words, &types, |this, scalars| {
                for (&input, &word) in inputs.iter().zip(scalars) {
                    let ty = this.values.ty(input);
                    let scalar = this.simd.f.resize(word, ty.bits(), false);
                    let row = this.simd.uniform(ty, scalar);
                    this.current[input] = Some(this.simd.repeated(row));
                }
                let initial = this.get_all(it.carried.iter().map(|carried| carried.initial));
                let exits = this.coherent_loop(it, initial, &first_lane, Site::CoherentLoop).exits;
                let word = |lanes: &Lanes| {
                    let row = this.as_word(&lanes[0]);
                    this.simd.first(&row)
                };
                exits.iter().map(word).collect()
            });
            for ((lanes, word), exit) in results.iter_mut().zip(exits).zip(&it.exits) {
                lanes.push(if self.values.ty(exit.result) == Type::Pred {
                    self.simd.is_nonzero(&word)
                } else {
                    word
                });
            }
        }
        inputs.iter().zip(before).for_each(|(&input, lanes)| self.current[input] = lanes);
        results
    }

    /// A predicate cannot go through memory as it is.
    fn as_word(&mut self, row: &Row) -> Row {
        if row.ty == Type::Pred {
            self.simd.apply(Op::Convert(Conversion::ZeroExtend), &[row], Type::B8)
        } else {
            row.clone()
        }
    }

    /// The values from outside a loop that it reads, but for constants.
    fn inputs(&self, it: &Loop) -> Vec<Value> {
        let (mut inside, mut used) = (SecondaryMap::<Value, bool>::new(), it.uses());
        it.carried.iter().for_each(|carried| inside[carried.param] = true);
        walk(&it.body, &mut |statement| {
            used.extend(statement.uses());
            statement.results().into_iter().for_each(|result| inside[result] = true);
        });
        used.retain(|&value| !inside[value] && self.values.constant(value).is_none());
        used.sort_unstable();
        used.dedup();
        used
    }
}
