//! Steps that compute a row from rows.
//!
//! Each is [`eval`] in a loop over all lanes, with the operation and the type as constants, which
//! the Rust compiler turns into a few vector instructions. Idle lanes are computed too, since no
//! operation here can trap. What the tables leave out goes through [`lane_by_lane`].

use std::marker::PhantomData;

use warploom_ir::Type::{B8, B16, B32, B64, Pred};
use warploom_ir::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, eval};

use super::Outcome;
use crate::boundary::{Handler, Operation};
use crate::machine::Machine;
use crate::program::{Source, Step};
use crate::registers::{Lane, each_bit, mask_of, row_of};

/// A [`Type`] as a constant, with the lanes that hold it.
trait Width {
    const TYPE: Type;
    type Lane: Lane;
}

macro_rules! widths {
    ($($name:ident: $ty:ident in $lane:ty;)*) => {$(
        struct $name;
        impl Width for $name {
            const TYPE: Type = $ty;
            type Lane = $lane;
        }
    )*};
}
widths! { W1: Pred in u32; W8: B8 in u32; W16: B16 in u32; W32: B32 in u32; W64: B64 in u64; }

/// The handler `$step<op, widths...>` if `$op` is one of the listed variants.
macro_rules! among {
    ($op:expr, $step:ident<$kind:ident, $widths:ty>: $($variant:ident)*) => {
        match $op {
            $($kind::$variant => Some(Handler::vectorised::<$step<{ $kind::$variant as usize }, $widths>>()),)*
            #[allow(unreachable_patterns)]
            _ => None,
        }
    };
}

pub fn handler(op: Op, source: &Source) -> Handler {
    let (from, to) = (source.args[source.args.len() - 1].ty, source.results[0].ty);
    let special = match (op, from) {
        (Op::Unary(op), B32) => among!(op, Unary<UnaryOp, W32>:
            Popcount LeadingZeros ReverseBits FNeg FAbs FSqrt FFloor FCeil FTrunc FNearest CanonicalNan),
        (Op::Unary(op), B64) => {
            among!(op, Unary<UnaryOp, W64>: Popcount FNeg FAbs FSqrt FFloor FTrunc FNearest)
        }
        (Op::Binary(op), Pred | B8) => among!(op, Binary<BinaryOp, W32>: And Or Xor),
        (Op::Binary(op), B16) => among!(op, Binary<BinaryOp, W16>: Add Sub Mul And Or Xor Shl UShr SShr),
        (Op::Binary(op), B32) => among!(op, Binary<BinaryOp, W32>:
            Add Sub Mul SMulHigh UMulHigh SDiv UDiv SRem URem SMin SMax UMin UMax And Or Xor Shl UShr SShr
            FAdd FSub FMul FDiv FMin FMax),
        (Op::Binary(op), B64) => among!(op, Binary<BinaryOp, W64>:
            Add Sub Mul UMulHigh SMin SMax UMin UMax And Or Xor Shl UShr SShr FAdd FSub FMul FDiv FMin FMax),
        (Op::Compare(op), B8 | B16) if !matches!(op, Comparison::SLt | Comparison::SLe) => {
            among!(op, Compare<Comparison, W32>: Eq Ne ULt ULe)
        }
        (Op::Compare(op), B16) => among!(op, Compare<Comparison, W16>: SLt SLe),
        (Op::Compare(op), B32) => among!(op, Compare<Comparison, W32>:
            Eq Ne SLt SLe ULt ULe FEq FNe FLt FLe FEqU FNeU FLtU FLeU Ordered Unordered),
        (Op::Compare(op), B64) => among!(op, Compare<Comparison, W64>:
            Eq Ne SLt SLe ULt ULe FEq FLt FLe FNeU FLtU FLeU Ordered Unordered),
        (Op::Fma, B32) => Some(Handler::vectorised::<Fma<W32>>()),
        (Op::Fma, B64) => Some(Handler::vectorised::<Fma<W64>>()),
        (Op::Select, B64) => Some(Handler::vectorised::<Select<u64>>()),
        (Op::Select, _) => Some(Handler::vectorised::<Select<u32>>()),
        (Op::Convert(op), _) => conversion(op, from, to),
        _ => None,
    };
    special.unwrap_or(Handler::plain(lane_by_lane))
}

fn conversion(op: Conversion, from: Type, to: Type) -> Option<Handler> {
    match (from, to) {
        (_, B64) if op == Conversion::ZeroExtend => among!(op, Convert<Conversion, (W32, W64)>: ZeroExtend),
        _ if op == Conversion::ZeroExtend => Some(Handler::vectorised::<Copy<u32>>()),
        (Pred, B32) => among!(op, Convert<Conversion, (W1, W32)>: SignExtend),
        (B8, B16) => among!(op, Convert<Conversion, (W8, W16)>: SignExtend),
        (B8, B32) => among!(op, Convert<Conversion, (W8, W32)>: SignExtend),
        (B16, B32) => among!(op, Convert<Conversion, (W16, W32)>: SignExtend FloatWiden),
        (B16 | B32, B8) => among!(op, Convert<Conversion, (W32, W8)>: Truncate),
        (B32, B16) => among!(op, Convert<Conversion, (W32, W16)>: Truncate FloatNarrow),
        (B32, B32) => among!(op, Convert<Conversion, (W32, W32)>:
            SignedToFloat UnsignedToFloat FloatToSigned FloatToUnsigned),
        (B32, B64) => {
            among!(op, Convert<Conversion, (W32, W64)>: SignExtend SignedToFloat UnsignedToFloat FloatWiden)
        }
        (B64, B32) => among!(op, Convert<Conversion, (W64, W32)>: Truncate FloatToSigned FloatNarrow),
        _ => None,
    }
}

/// Copies its argument to its result.
pub fn copy(source: Source) -> Step {
    let wide = source.args[0].is_wide();
    Step::new(
        if wide { Handler::vectorised::<Copy<u64>>() } else { Handler::vectorised::<Copy<u32>>() },
        source,
    )
}

/// Sets `Machine::taken` from its first argument.
pub fn test(source: Source) -> Step {
    Step::new(Handler::vectorised::<Test>(), source)
}

fn lane_by_lane(machine: &mut Machine, step: &Step) -> Outcome {
    let Source { op, args, results, .. } = &*step.source;
    let mut given = [0; 3];
    for lane in each_bit(machine.registers.active()) {
        given.iter_mut().zip(args).for_each(|(bits, &arg)| *bits = machine.registers.get(arg, lane));
        let bits =
            op.and_then(|op| eval::pure(op, args[args.len() - 1].ty, results[0].ty, &given[..args.len()]));
        machine.registers.set(results[0], lane, bits.expect("only a pure operation gets this step"));
    }
    Ok(())
}

/// Defines an operation by the lanes of its arguments and result, and what one lane computes.
macro_rules! lanewise {
    ($([$($generics:tt)*] $name:ty: |$($arg:ident: $from:ty),*| -> $to:ty $body:block)*) => {$(
        impl<$($generics)*> Operation for $name {
            #[inline(always)]
            fn run(machine: &mut Machine, step: &Step) -> Outcome {
                let [$($arg,)* ..] = step.args;
                $(let $arg = machine.registers.row::<$from>($arg);)*
                let results = row_of::<$to>(
                    #[inline(always)]
                    |lane| {
                        $(let $arg: u64 = $arg[lane].into();)*
                        $body
                    },
                );
                machine.registers.write(step.result, results);
                Ok(())
            }
        }
    )*};
}

struct Unary<const OP: usize, W>(PhantomData<W>);
struct Binary<const OP: usize, W>(PhantomData<W>);
struct Compare<const OP: usize, W>(PhantomData<W>);
struct Convert<const OP: usize, W>(PhantomData<W>);
struct Fma<W>(PhantomData<W>);
struct Select<L>(PhantomData<L>);
struct Copy<L>(PhantomData<L>);

lanewise! {
    [const OP: usize, W: Width] Unary<OP, W>: |a: W::Lane| -> W::Lane {
        eval::unary(const { UnaryOp::ALL[OP] }, W::TYPE, a)
    }
    [const OP: usize, W: Width] Binary<OP, W>: |a: W::Lane, b: W::Lane| -> W::Lane {
        eval::binary(const { BinaryOp::ALL[OP] }, W::TYPE, a, b)
    }
    [const OP: usize, W: Width] Compare<OP, W>: |a: W::Lane, b: W::Lane| -> u32 {
        eval::compare(const { Comparison::ALL[OP] }, W::TYPE, a, b).into()
    }
    [const OP: usize, F: Width, T: Width] Convert<OP, (F, T)>: |a: F::Lane| -> T::Lane {
        eval::convert(const { Conversion::ALL[OP] }, F::TYPE, T::TYPE, a)
    }
    [W: Width] Fma<W>: |a: W::Lane, b: W::Lane, c: W::Lane| -> W::Lane { eval::fma(W::TYPE, a, b, c) }
    [L: Lane] Select<L>: |condition: u32, a: L, b: L| -> L { b ^ ((a ^ b) & condition.wrapping_neg()) }
    [L: Lane] Copy<L>: |a: L| -> L { a }
}

struct Test;

impl Operation for Test {
    #[inline(always)]
    fn run(machine: &mut Machine, step: &Step) -> Outcome {
        machine.taken = mask_of(machine.registers.row(step.args[0]));
        Ok(())
    }
}
