//! Float arithmetic that rounds up, down or towards zero, without touching the processor's rounding mode.
//!
//! ```text
//! nearest = a * b
//! exact < nearest   if   fma(a, b, -nearest) has its sign bit set
//! result  = nearest, or its neighbour if the exact value lies on the side that the rounding wants
//! ```
//!
//! A residual that underflows keeps its sign, one that is exactly zero is `+0`, and an overflow leaves an
//! infinite one. So the same test serves at both ends of the range.

use warploom_ir::BinaryOp::{Add, And, FAdd, FDiv, FMul, FSub, Or, Xor};
use warploom_ir::Conversion::{FloatNarrow, FloatWiden};
use warploom_ir::UnaryOp::{FAbs, FNeg, FSqrt};
use warploom_ir::{Comparison, DirectedOp, Op, Rounding, Type, UnaryOp};

use super::{Row, Simd};

/// The nearest float, and whether the exact value is below it or above it.
struct Rounded {
    nearest: Row,
    below: Row,
    above: Row,
}

impl Simd {
    /// A multiply-add of doubles has no wider format to be exact in.
    pub fn can_direct(op: DirectedOp, ty: Type) -> bool {
        op != DirectedOp::Fma || ty == Type::B32
    }

    pub fn directed(&mut self, op: DirectedOp, rounding: Rounding, args: &[&Row]) -> Row {
        let (a, ty) = (args[0], args[0].ty);
        let Rounded { nearest, below, above } = match op {
            DirectedOp::Add => {
                let (sum, error) = self.two_sum(a, args[1], rounding);
                self.off_by(sum, &error)
            }
            DirectedOp::Mul => {
                let product = self.binary(FMul, a, args[1]);
                let [below, above] = self.compare_product(a, args[1], &product);
                Rounded { nearest: product, below, above }
            }
            DirectedOp::Div => {
                let (quotient, divisor) = (self.binary(FDiv, a, args[1]), self.unary(FAbs, args[1]));
                let sign = self.immediate(And, args[1], sign_bit(ty));
                let dividend = self.binary(Xor, a, &sign);
                let [above, below] = self.compare_product(&quotient, &divisor, &dividend);
                Rounded { nearest: quotient, below, above }
            }
            DirectedOp::Sqrt => {
                let root = self.unary(FSqrt, a);
                let square = self.unary(FAbs, a);
                let [above, below] = self.compare_product(&root, &root, &square);
                Rounded { nearest: root, below, above }
            }
            DirectedOp::Fma => {
                let [a, b, c] = [0, 1, 2].map(|index| self.widened(args[index]));
                let product = self.binary(FMul, &a, &b);
                let (sum, error) = self.two_sum(&product, &c, rounding);
                let nearest = self.apply(Op::Convert(FloatNarrow), &[&sum], ty);
                let back = self.widened(&nearest);
                let lost = self.binary(FSub, &sum, &back);
                let error = self.binary(FAdd, &lost, &error);
                self.off_by(nearest, &error)
            }
        };
        let [zero, outward, inward] = [0, 1, ty.mask()].map(|step| self.constant(ty, step));
        let negative = self.test(Comparison::SLt, &nearest, &zero);
        let (wrong, step) = match rounding {
            Rounding::Zero => (self.select(&negative, &above, &below), inward),
            Rounding::Down => (below, self.select(&negative, &outward, &inward)),
            Rounding::Up => (above, self.select(&negative, &inward, &outward)),
        };
        let step = self.select(&wrong, &step, &zero);
        self.binary(Add, &nearest, &step)
    }

    /// The nearest sum and its exact error, by Dekker's rule. Rounding down makes `x - x` a negative zero.
    fn two_sum(&mut self, a: &Row, b: &Row, rounding: Rounding) -> (Row, Row) {
        let [size_a, size_b] = [a, b].map(|x| self.unary(FAbs, x));
        let swap = self.test(Comparison::FLt, &size_a, &size_b);
        let (large, small) = (self.select(&swap, b, a), self.select(&swap, a, b));
        let sum = self.binary(FAdd, a, b);
        let taken = self.binary(FSub, &sum, &large);
        let error = self.binary(FSub, &small, &taken);
        if rounding != Rounding::Down {
            return (sum, error);
        }
        let (zero, either) = (self.constant(a.ty, 0), self.binary(Or, a, b));
        let (cancels, signed_zero) =
            (self.test(Comparison::FEq, &sum, &zero), self.immediate(And, &either, sign_bit(a.ty)));
        (self.select(&cancels, &signed_zero, &sum), error)
    }

    fn off_by(&mut self, nearest: Row, error: &Row) -> Rounded {
        let zero = self.constant(error.ty, 0);
        let [below, above] = [[error, &zero], [&zero, error]].map(|[a, b]| self.test(Comparison::FLt, a, b));
        Rounded { nearest, below, above }
    }

    /// Whether the exact `a * b` is less than `c`, and whether it is greater.
    fn compare_product(&mut self, a: &Row, b: &Row, c: &Row) -> [Row; 2] {
        let ([minus_a, minus_c], zero) = ([a, c].map(|x| self.unary(FNeg, x)), self.constant(a.ty, 0));
        [[a, b, &minus_c], [&minus_a, b, c]].map(|args| {
            let residual = self.apply(Op::Fma, &args, a.ty);
            let signed = self.test(Comparison::SLt, &residual, &zero);
            let number = self.test(Comparison::Ordered, &residual, &residual);
            self.binary(And, &signed, &number)
        })
    }

    fn unary(&mut self, op: UnaryOp, x: &Row) -> Row {
        self.apply(Op::Unary(op), &[x], x.ty)
    }

    fn test(&mut self, comparison: Comparison, a: &Row, b: &Row) -> Row {
        self.apply(Op::Compare(comparison), &[a, b], Type::Pred)
    }

    fn widened(&mut self, x: &Row) -> Row {
        self.apply(Op::Convert(FloatWiden), &[x], Type::B64)
    }
}

fn sign_bit(ty: Type) -> u64 {
    1 << (ty.bits() - 1)
}
