//! The identities that the builder applies to each instruction.
//!
//! The compiler that made the PTX has done the usual algebra. These rules clean up after what it
//! could not see: inlined calls, a known block shape, unrolled loops and the flags of `structure`.

use warploom_ir::BinaryOp::{Add, And, Mul, Or, SShr, Shl, Sub, UDiv, URem, UShr, Xor};
use warploom_ir::Conversion::{SignExtend, Truncate, ZeroExtend};
use warploom_ir::{Access, BinaryOp, Comparison, Op, Space, Special, Type, Value, Values, eval};

use super::{Builder, access, with_access};

/// In a block of any CUDA device.
const MOST_THREADS: u64 = 1024;

impl Builder {
    /// A simpler value that equals `op` on `args`.
    pub(super) fn fold(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        let from = self.values.ty(*args.last()?);
        let constants: Option<Vec<u64>> = args.iter().map(|&arg| self.values.constant(arg)).collect();
        if let Some(bits) = constants.and_then(|bits| eval::pure(op, from, ty, &bits)) {
            return Some(self.constant(ty, bits));
        }
        match (op, args) {
            (Op::Binary(op), &[a, b]) => self.fold_binary(op, a, b, ty),
            (Op::Compare(op), &[a, b]) => self.fold_comparison(op, a, b),
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b, ty),
            (Op::Convert(Truncate), &[a]) => match self.values.parts(a)? {
                (Op::Convert(ZeroExtend | SignExtend), &[narrow]) if self.values.ty(narrow) == ty => {
                    Some(narrow)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn fold_binary(&mut self, op: BinaryOp, a: Value, b: Value, ty: Type) -> Option<Value> {
        if matches!(op, Add | Mul | And | Or | Xor) && self.values.constant(a).is_some() {
            return Some(self.binary(op, b, a));
        }
        if a == b && matches!(op, And | Or) {
            return Some(a);
        }
        let Some(bits) = self.values.constant(b) else {
            // Compilers write `2 * i + (j & 1)` with an `or`, and only a sum is known to stay affine.
            let is_sum =
                op == Or && ty >= Type::B32 && self.possible_bits(a, 4) & self.possible_bits(b, 4) == 0;
            return is_sum.then(|| self.binary(Add, a, b));
        };
        Some(match (op, bits) {
            (Add | Sub | Or | Xor | Shl | UShr | SShr, 0) | (Mul | UDiv, 1) => a,
            (Mul | And, 0) => b,
            (And, _) if bits == ty.mask() => a,
            (Or, _) if bits == ty.mask() => b,
            (Sub, _) => self.immediate(Add, a, bits.wrapping_neg()),
            (UDiv, _) if bits.is_power_of_two() => self.immediate(UShr, a, bits.ilog2().into()),
            (URem, _) if bits.is_power_of_two() => self.immediate(And, a, bits - 1),
            (Add | Xor, _) => {
                let (inner_op, &[inner, first]) = self.values.parts(a)? else { return None };
                let first = self.values.constant(first).filter(|_| inner_op == Op::Binary(op))?;
                self.immediate(op, inner, eval::binary(op, ty, first, bits))
            }
            _ => return None,
        })
    }

    /// The bits of a value that may be set.
    fn possible_bits(&self, value: Value, depth: u32) -> u64 {
        let of = |value: Value| self.possible_bits(value, depth - 1);
        let all = self.values.ty(value).mask();
        all & match self.values.parts(value) {
            Some((Op::Const(bits), _)) => bits,
            Some((Op::Special(Special::ThreadIdx(_)), _)) => MOST_THREADS - 1,
            _ if depth == 0 => all,
            Some((Op::Binary(And), &[a, b])) => of(a) & of(b),
            Some((Op::Binary(Or | Xor), &[a, b]) | (Op::Select, &[_, a, b])) => of(a) | of(b),
            Some((Op::Convert(ZeroExtend), &[a])) => of(a),
            Some((Op::Binary(op), &[a, b])) => match (op, self.values.constant(b)) {
                (Shl, Some(count @ ..64)) => of(a) << count,
                (UShr, Some(count @ ..64)) => of(a) >> count,
                (Mul, Some(factor @ 1..)) => all << factor.trailing_zeros(),
                (Add, _) => all << (of(a) | of(b)).trailing_zeros().min(63),
                _ => all,
            },
            _ => all,
        }
    }

    /// Compilers make `max(x, y) < n` of `x < n && y < n`, which hides that each index is affine.
    fn fold_comparison(&mut self, op: Comparison, a: Value, b: Value) -> Option<Value> {
        let (least, most) = match op {
            Comparison::SLt | Comparison::SLe => (BinaryOp::SMin, BinaryOp::SMax),
            Comparison::ULt | Comparison::ULe => (BinaryOp::UMin, BinaryOp::UMax),
            _ => return None,
        };
        let is_index = |value| {
            let is_thread = |it| matches!(self.values.leaf(it), Some(Op::Special(Special::ThreadIdx(_))));
            self.values.follows_from(value, is_thread)
        };
        let extreme = |value| match self.values.parts(value)? {
            (Op::Binary(which), &[x, y])
                if (which == least || which == most) && is_index(x) && is_index(y) =>
            {
                Some((which == most, [x, y]))
            }
            _ => None,
        };
        let (both, [first, second]) = match (extreme(a), extreme(b)) {
            (Some((is_most, parts)), None) => (is_most, parts.map(|part| self.compare(op, part, b))),
            (None, Some((is_most, parts))) => (!is_most, parts.map(|part| self.compare(op, a, part))),
            _ => return None,
        };
        Some(self.binary(if both { And } else { Or }, first, second))
    }

    fn fold_select(&mut self, condition: Value, a: Value, b: Value, ty: Type) -> Option<Value> {
        if a == b || self.values.is_undefined(b) || self.values.constant(condition) == Some(1) {
            return Some(a);
        }
        if self.values.is_undefined(a) || self.values.constant(condition) == Some(0) {
            return Some(b);
        }
        match (ty, self.values.constant(a), self.values.constant(b)) {
            (Type::Pred, Some(1), _) => Some(self.binary(Or, condition, b)),
            (Type::Pred, _, Some(0)) => Some(self.binary(And, condition, a)),
            (Type::Pred, Some(_), _) | (Type::Pred, _, Some(_)) => {
                let opposite = self.not(condition);
                Some(self.select(opposite, b, a))
            }
            _ => None,
        }
    }

    /// Gives a generic access its true space where the address plainly comes from a window, as it
    /// does once a function that took a pointer to shared or local memory is inlined.
    pub(super) fn narrow_space(&mut self, op: Op, args: &[Value]) -> (Op, Values) {
        let mut args = Values::from(args);
        let Some(generic) = access(op).filter(|access| access.space == Space::Generic) else {
            return (op, args);
        };
        let Some((space, offset)) = self.without_window(args[0], 8) else { return (op, args) };
        args[0] = self.convert(Truncate, offset, Type::B32);
        (with_access(op, Access { space, ..generic }), args)
    }

    fn without_window(&mut self, address: Value, depth: u32) -> Option<(Space, Value)> {
        let space = match self.values.parts(address)? {
            (Op::Special(Special::SharedWindow), _) => Space::Shared,
            (Op::Special(Special::LocalWindow), _) => Space::Local,
            (Op::Special(Special::ParamWindow), _) => Space::Param,
            (Op::Binary(Add), &[a, b]) if depth > 0 && !self.subtracts(a) && !self.subtracts(b) => {
                return [(a, b), (b, a)].into_iter().find_map(|(pointer, offset)| {
                    let (space, rest) = self.without_window(pointer, depth - 1)?;
                    Some((space, self.binary(Add, rest, offset)))
                });
            }
            _ => return None,
        };
        Some((space, self.constant(Type::B64, 0)))
    }

    /// The difference of two pointers can carry an address from one space to another.
    fn subtracts(&self, value: Value) -> bool {
        matches!(self.values.parts(value), Some((Op::Binary(Sub), _)))
    }

    /// The leaves that a load from a known place among the kernel's arguments reads.
    pub(super) fn kernel_arguments(&mut self, op: Op, args: &[Value], types: &[Type]) -> Option<Values> {
        let Op::Load(Access { space: Space::Param, offset, .. }) = op else { return None };
        let first = offset.wrapping_add(self.values.constant(args[0])? as i32);
        let load = |(index, &ty): (i32, &Type)| {
            self.pure(
                Op::Load(Access::plain(Space::Param, first.wrapping_add(index * ty.bytes() as i32))),
                &[],
                ty,
            )
        };
        Some((0..).zip(types).map(load).collect())
    }
}
