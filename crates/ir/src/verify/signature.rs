//! The types that each operation takes and gives.

use super::{Check, fits, match_types, require};
use crate::Type::{B8, B16, B32, B64, Pred};
use crate::{
    AtomicOp, BarrierKind, BinaryOp, Comparison, Conversion, DirectedOp, Function, Inst, Kernel, Level, Op,
    Service, Space, Type, UnaryOp,
};

const INTEGERS: &[Type] = &[B8, B16, B32, B64];
const FLOATS: &[Type] = &[B32, B64];

/// The types of the arguments, and those of the results.
type Signature = (Vec<Type>, Vec<Type>);

pub fn check(kernel: &Kernel, function: &Function, inst: &Inst) -> Check {
    let (args, results) = signature(kernel, function, inst)?;
    match_types(function, "argument", &inst.args, &args)?;
    match_types(function, "result", &inst.results, &results)
}

/// Where an operation takes several types, the first result or the last argument says which.
fn signature(kernel: &Kernel, function: &Function, inst: &Inst) -> Result<Signature, String> {
    let to = inst.results.first().map_or(B32, |&result| function.types[result]);
    let from = inst.args.last().map_or(B32, |&arg| function.types[arg]);
    let among = |ty: Type, allowed: &[Type]| {
        require(allowed.contains(&ty), || format!("`{}` does not work on {ty}", inst.op.mnemonic()))
            .map(|()| ty)
    };
    let alike = |count: usize, allowed: &[Type]| Ok((vec![among(to, allowed)?; count], vec![to]));
    let fixed = |args: &[Type], results: &[Type]| Ok((args.to_vec(), results.to_vec()));
    match inst.op {
        Op::Const(bits) if bits > to.mask() => Err(format!("{bits:#x} does not fit in {to}")),
        Op::Const(_) | Op::Undefined => fixed(&[], &[to]),
        Op::Special(special) => fixed(&[], &[special.ty()]),
        Op::Address(variable) => {
            let data = kernel.variables.get(variable).ok_or_else(|| format!("{variable} does not exist"))?;
            if data.space == Space::Local {
                fits(data, function.frame_size)?;
            }
            fixed(&[], &[data.space.address_type()])
        }
        Op::Unary(op) => alike(1, unary_types(op)),
        Op::Binary(op) => alike(2, binary_types(op)),
        Op::Compare(op) => {
            fixed(&[among(from, if op >= Comparison::FEq { FLOATS } else { INTEGERS })?; 2], &[Pred])
        }
        Op::Fma | Op::Directed(DirectedOp::Fma, _) => alike(3, FLOATS),
        Op::Directed(DirectedOp::Sqrt, _) => alike(1, FLOATS),
        Op::Directed(..) => alike(2, FLOATS),
        Op::Select => fixed(&[Pred, to, to], &[to]),
        Op::Convert(op) if converts(op, from, to) => fixed(&[from], &[to]),
        Op::Convert(op) => Err(format!("`{op}` does not go from {from} to {to}")),
        Op::Store(access) | Op::Atomic(_, access) if access.space == Space::Param => {
            Err("parameters are read-only".into())
        }
        Op::Load(access) => {
            fixed(&[access.space.address_type()], &vector(among(to, INTEGERS)?, inst.results.len())?)
        }
        Op::Store(access) => {
            let elements = vector(among(from, INTEGERS)?, inst.args.len().saturating_sub(1))?;
            fixed(&[&[access.space.address_type()], &elements[..]].concat(), &[])
        }
        Op::Atomic(op, access) => {
            let ty = among(
                to,
                match op {
                    AtomicOp::FAdd => FLOATS,
                    AtomicOp::FAddFlush => &[Type::B32],
                    _ => INTEGERS,
                },
            )?;
            let count = if op == AtomicOp::CompareExchange { 3 } else { 2 };
            fixed(&[access.space.address_type(), ty, ty][..count], &[ty])
        }
        Op::Fence(_) => fixed(&[], &[]),
        Op::Barrier(barrier) => {
            let numbers = &[B32, B32][..1 + usize::from(barrier.counted)];
            match barrier.kind {
                BarrierKind::Sync | BarrierKind::Arrive => fixed(numbers, &[]),
                BarrierKind::Count => fixed(&[numbers, &[Pred]].concat(), &[B32]),
                BarrierKind::All | BarrierKind::Any => fixed(&[numbers, &[Pred]].concat(), &[Pred]),
            }
        }
        Op::Shuffle => fixed(&[B32; 3], &[B32]),
        Op::Ballot => fixed(&[B32, Pred], &[B32]),
        Op::WarpSync => fixed(&[B32], &[]),
        Op::ActiveMask => fixed(&[], &[B32]),
        Op::Call(callee) if callee == kernel.entry => Err("the entry cannot be called".into()),
        Op::Call(callee) => {
            let callee = kernel.functions.get(callee).ok_or_else(|| format!("{callee} does not exist"))?;
            let params = callee.blocks[callee.entry()].params.iter();
            Ok((
                params.filter_map(|&param| callee.types.get(param).copied()).collect(),
                callee.results.clone(),
            ))
        }
        Op::Service(service) => service_signature(service, inst),
    }
}

fn vector(element: Type, count: usize) -> Result<Vec<Type>, String> {
    require([1, 2, 4, 8].contains(&count), || format!("expected 1, 2, 4 or 8 elements, found {count}"))?;
    Ok(vec![element; count])
}

fn unary_types(op: UnaryOp) -> &'static [Type] {
    match op {
        UnaryOp::Popcount | UnaryOp::LeadingZeros | UnaryOp::ReverseBits => INTEGERS,
        UnaryOp::CanonicalNan => &[B32],
        _ => FLOATS,
    }
}

fn binary_types(op: BinaryOp) -> &'static [Type] {
    use BinaryOp::{And, FAdd, FDiv, FMax, FMin, FMul, FSub, Or, Xor};
    match op {
        And | Or | Xor => Type::ALL,
        FAdd | FSub | FMul | FDiv | FMin | FMax => FLOATS,
        _ => INTEGERS,
    }
}

fn converts(op: Conversion, from: Type, to: Type) -> bool {
    match op {
        Conversion::ZeroExtend | Conversion::SignExtend => from < to,
        Conversion::Truncate => from > to && to != Pred,
        Conversion::FloatWiden => matches!((from, to), (B16, B32) | (B32, B64)),
        Conversion::FloatNarrow => matches!((from, to), (B64, B32) | (B32, B16)),
        _ => FLOATS.contains(&from) && FLOATS.contains(&to),
    }
}

fn service_signature(service: Service, inst: &Inst) -> Result<Signature, String> {
    let object_and = |count: usize| [vec![B64], vec![B32; count]].concat();
    let with_offsets = |count: usize| object_and(count + usize::from(inst.args.len() == count + 2));
    Ok(match service {
        Service::Printf => (vec![B64, B64], vec![B32]),
        Service::Malloc => (vec![B64], vec![B64]),
        Service::Free => (vec![B64], vec![]),
        Service::AssertFailed => (vec![B64, B64, B32, B64], vec![]),
        Service::Trap | Service::StackOverflow => (vec![], vec![]),
        Service::Sleep => (vec![B32], vec![]),
        Service::Clock | Service::Timer => (vec![], vec![B64]),
        Service::MultiprocessorId => (vec![], vec![B32]),
        Service::ParameterBuffer => (vec![B64, B64], vec![B64]),
        Service::Launch => ([&[B64; 2][..], &[B32; 7], &[B64]].concat(), vec![B32]),
        Service::SwapLastError => (vec![B32], vec![B32]),
        Service::Texture { geometry, level, .. } => {
            let levels = match level {
                Level::Base => 0,
                Level::Explicit => 1,
                Level::Gradient => 2 * geometry.coordinates(),
            };
            (with_offsets(usize::from(geometry.is_layered()) + geometry.coordinates() + levels), vec![B32; 4])
        }
        Service::TextureGather { .. } => (with_offsets(2), vec![B32; 4]),
        Service::SurfaceStoreTexel { geometry, .. } => (object_and(geometry.coordinates() + 4), vec![]),
        Service::SurfaceAddress { geometry, .. } => (object_and(geometry.coordinates() + 1), vec![B64]),
        Service::SurfaceIsSigned => (object_and(0), vec![B32]),
        Service::SurfaceLoad { geometry, element, .. } => (
            object_and(usize::from(geometry.is_layered()) + geometry.coordinates()),
            vector(element, inst.results.len())?,
        ),
        Service::SurfaceStore { geometry, element, .. } => {
            let place = object_and(usize::from(geometry.is_layered()) + geometry.coordinates());
            let elements = vector(element, inst.args.len().saturating_sub(place.len()))?;
            ([place, elements].concat(), vec![])
        }
    })
}
