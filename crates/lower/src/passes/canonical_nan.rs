//! A GPU's single-precision arithmetic has one NaN, `0x7fffffff`; a CPU's has many, and x86 prints
//! as `-nan`. This pass mends a NaN only where its bits can be seen, never between two operations.
//!
//! ```text
//! before:  v2 = fmul v0, v1                 after:  v2 = fmul v0, v1
//!          v3 = fadd v2, v1                         v3 = fadd v2, v1
//!          store v3                                 v4 = canonical_nan v3; store v4
//! ```
//!
//! Selects, shuffles and block parameters pass values on. If one of them may also carry bits that
//! did not come from arithmetic, and is seen, then its arithmetic inputs are mended instead.

use warploom_ir::BinaryOp::{FAdd, FDiv, FMax, FMin, FMul, FSub};
use warploom_ir::Conversion::{FloatNarrow, FloatToSigned, FloatToUnsigned, FloatWiden};
use warploom_ir::UnaryOp::{CanonicalNan, FAbs, FCeil, FFloor, FNearest, FNeg, FSqrt, FTrunc};
use warploom_ir::{
    AtomicOp, Comparison, Function, Inst, Location, Op, SecondaryMap, Terminator, Type, Value, Values,
};

use super::{Source, parameters, reach, side_table, sources};

/// Whether an instruction with this result is single-precision arithmetic.
pub fn is_single_arithmetic(op: Op, result: Type) -> bool {
    result == Type::B32
        && matches!(
            op,
            Op::Fma
                | Op::Directed(..)
                | Op::Binary(FAdd | FSub | FMul | FDiv | FMin | FMax)
                | Op::Unary(FNeg | FAbs | FSqrt | FFloor | FCeil | FTrunc | FNearest)
                | Op::Convert(FloatWiden)
        )
}

/// The arguments that an instruction passes on as its result.
fn passed_on(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Select => &inst.args[1..],
        Op::Shuffle => &inst.args[1..2],
        _ => &[],
    }
}

/// Whether what an instruction does can depend on which single-precision NaN it is given.
fn sees_bits(inst: &Inst) -> bool {
    use Comparison::{Eq, Ne, SLe, SLt, ULe, ULt};
    match inst.op {
        Op::Compare(comparison) => matches!(comparison, Eq | Ne | SLt | SLe | ULt | ULe),
        Op::Convert(FloatWiden | FloatNarrow) => true,
        Op::Convert(FloatToSigned | FloatToUnsigned) | Op::Unary(CanonicalNan) => false,
        Op::Select | Op::Shuffle | Op::Atomic(AtomicOp::FAdd | AtomicOp::FAddFlush, _) => false,
        op => !is_single_arithmetic(op, Type::B32),
    }
}

pub fn run(function: &mut Function, any_nan_will_do: &[Value]) {
    let (mendable, exposed) = classify(function, any_nan_will_do);
    let parameters = parameters(function);
    let types = &mut function.types;
    for block in function.blocks.values_mut() {
        let mut insts = Vec::with_capacity(block.insts.len());
        let mut mend = |value: &mut Value, location: Option<Location>, insts: &mut Vec<Inst>| {
            if mendable[*value] {
                let args = Values::from_slice(&[std::mem::replace(value, types.push(Type::B32))]);
                insts.push(Inst {
                    op: Op::Unary(CanonicalNan),
                    args,
                    results: Values::from_slice(&[*value]),
                    location,
                });
            }
        };
        for mut inst in std::mem::take(&mut block.insts) {
            if sees_bits(&inst) || inst.results.first().is_some_and(|&result| exposed[result]) {
                inst.args.iter_mut().for_each(|arg| mend(arg, inst.location, &mut insts));
            }
            insts.push(inst);
        }
        if let Terminator::Return(values) = &mut block.terminator {
            values.iter_mut().for_each(|value| mend(value, block.location, &mut insts));
        }
        for edge in block.terminator.edges_mut() {
            let args = edge.args.iter_mut().zip(&parameters[edge.target]);
            args.filter(|(_, to)| exposed[**to]).for_each(|(arg, _)| mend(arg, block.location, &mut insts));
        }
        block.insts = insts;
    }
}

type Set = SecondaryMap<Value, bool>;

/// The values that may hold a CPU's NaN and no other; and those that pass on both such values and
/// others, to where their bits are seen.
fn classify(function: &Function, any_nan_will_do: &[Value]) -> (Set, Set) {
    let sources = sources(function);
    let inputs = |value: Value| match &sources[value] {
        Source::Inst(inst) => passed_on(inst),
        other => other.inputs(),
    };
    let exempt = reach(any_nan_will_do.to_vec(), |_| &[]);
    let mut outputs = SecondaryMap::<Value, Values>::new();
    let (mut computed, mut foreign) = (Vec::new(), Vec::new());
    for value in function.types.keys().filter(|&value| function.types[value] == Type::B32) {
        inputs(value).iter().for_each(|&input| outputs[input].push(value));
        match sources[value] {
            _ if !inputs(value).is_empty() => {}
            Source::Inst(inst) if is_single_arithmetic(inst.op, Type::B32) && !exempt[value] => {
                computed.push(value)
            }
            Source::Inst(inst) if survives_mending(inst.op) => {}
            _ => foreign.push(value),
        }
    }
    let [computed, foreign] = [computed, foreign].map(|roots| reach(roots, |value| &outputs[value]));
    let mixed = |value: Value| computed[value] && foreign[value];

    let seen = function.insts().filter(|inst| sees_bits(inst)).flat_map(|inst| &inst.args);
    let returned = function.blocks.values().flat_map(|block| match &block.terminator {
        Terminator::Return(values) => &values[..],
        _ => &[],
    });
    let seen = reach(
        seen.chain(returned).copied().collect(),
        |value| if mixed(value) { inputs(value) } else { &[] },
    );
    let set =
        |test: &dyn Fn(Value) -> bool| side_table(function.types.keys().map(|value| (value, test(value))));
    (set(&|value| computed[value] && !foreign[value]), set(&|value| mixed(value) && seen[value]))
}

fn survives_mending(op: Op) -> bool {
    use warploom_ir::Conversion::{SignedToFloat, UnsignedToFloat};
    match op {
        Op::Const(bits) => bits == 0x7fff_ffff || !f32::from_bits(bits as u32).is_nan(),
        _ => matches!(
            op,
            Op::Undefined | Op::Unary(CanonicalNan) | Op::Convert(SignedToFloat | UnsignedToFloat)
        ),
    }
}
