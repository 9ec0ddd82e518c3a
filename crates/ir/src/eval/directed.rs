//! Float arithmetic that rounds towards zero or an infinity, in software.

use rustc_apfloat::ieee::{Double, Single};
use rustc_apfloat::{Float, Round, Status};

use crate::{DirectedOp, Rounding, Type, UnaryOp};

/// The result of [`Op::Directed`](crate::Op::Directed) on as many arguments as `op` takes.
pub fn directed(op: DirectedOp, rounding: Rounding, ty: Type, args: &[u64]) -> u64 {
    match ty {
        Type::B32 => compute::<Single>(op, rounding, ty, args),
        _ => compute::<Double>(op, rounding, ty, args),
    }
}

fn compute<F: Float>(op: DirectedOp, rounding: Rounding, ty: Type, args: &[u64]) -> u64 {
    let round = match rounding {
        Rounding::Zero => Round::TowardZero,
        Rounding::Down => Round::TowardNegative,
        Rounding::Up => Round::TowardPositive,
    };
    let arg = |index: usize| F::from_bits(args[index].into());
    let result = match op {
        DirectedOp::Add => arg(0).add_r(arg(1), round).value,
        DirectedOp::Mul => arg(0).mul_r(arg(1), round).value,
        DirectedOp::Div => arg(0).div_r(arg(1), round).value,
        DirectedOp::Fma => arg(0).mul_add_r(arg(1), arg(2), round).value,
        DirectedOp::Sqrt => {
            let nearest = F::from_bits(super::unary(UnaryOp::FSqrt, ty, args[0]).into());
            correct_root(arg(0), nearest, rounding)
        }
    };
    result.to_bits() as u64
}

/// Steps the nearest root to its neighbour if it lies on the wrong side of the true one.
fn correct_root<F: Float>(square: F, nearest: F, rounding: Rounding) -> F {
    if !nearest.is_finite_non_zero() {
        return nearest;
    }
    // A residual that underflows keeps its sign, and is flagged as inexact.
    let residual = nearest.mul_add(nearest, -square);
    let exact = residual.value.is_zero() && residual.status == Status::OK;
    match (rounding, residual.value.is_negative()) {
        _ if exact => nearest,
        (Rounding::Up, true) => nearest.next_up().value,
        (Rounding::Zero | Rounding::Down, false) => nearest.next_down().value,
        _ => nearest,
    }
}
