//! Computes shared, local and parameter addresses in 32 bits, where compilers wrote 64.
//!
//! ```text
//! before:  v2 = zext v0; v3 = zext v1       after:  v5 = add v0, v1
//!          v4 = add v2, v3                          load.shared v5
//!          v5 = trunc v4; load.shared v5
//! ```
//!
//! Every wide value on the way gets a narrow twin, block parameters too. `simplify` then folds the
//! twins of extensions and constants, and `prune` removes the wide values that have lost their use.

use warploom_ir::BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
use warploom_ir::{Conversion, Function, Inst, Location, Op, SecondaryMap, Type, Value, Values};

use super::{Source, parameters, reach, sources};

const TRUNCATE: Op = Op::Convert(Conversion::Truncate);

pub fn run(function: &mut Function) {
    let sources = sources(function);
    let roots = function.insts().filter_map(|inst| match (inst.op, &sources[*inst.args.first()?]) {
        (Op::Load(_) | Op::Store(_) | Op::Atomic(..), Source::Inst(address)) if address.op == TRUNCATE => {
            Some(address.args[0])
        }
        _ => None,
    });
    // The operands, if the low half of the result follows from their low halves.
    let operands = |value: Value| match &sources[value] {
        Source::Edges(args) => &args[..],
        Source::Inst(inst) => match (inst.op, &inst.args[..]) {
            (Op::Binary(Add | Sub | Mul | And | Or | Xor), args) | (Op::Select, [_, args @ ..]) => args,
            (Op::Binary(Shl), args)
                if matches!(sources[args[1]], Source::Inst(Inst { op: Op::Const(..64), .. })) =>
            {
                args
            }
            _ => &[],
        },
        Source::Caller => &[],
    };
    let wanted = reach(roots.collect(), operands);
    let wanted: Vec<_> =
        wanted.iter().filter(|it| *it.1).map(|(it, _)| (it, operands(it).is_empty())).collect();

    let mut twins = SecondaryMap::new();
    for (value, truncated) in wanted {
        twins[value] = Some(Twin { value: function.types.push(Type::B32), truncated });
    }
    rewrite(function, &twins);
}

#[derive(Clone, Copy)]
struct Twin {
    value: Value,
    /// Whether it is cut from the wide value, and not computed from other twins.
    truncated: bool,
}

fn rewrite(function: &mut Function, twins: &SecondaryMap<Value, Option<Twin>>) {
    let (parameters, entry) = (parameters(function), function.entry());
    let twin = |value: Value| twins[value].map(|twin| twin.value);
    let truncation = |wide: Value, location: Option<Location>| {
        let results = Values::from_slice(&[twins[wide].filter(|twin| twin.truncated)?.value]);
        Some(Inst { op: TRUNCATE, args: Values::from_slice(&[wide]), results, location })
    };
    let mut narrowed = SecondaryMap::<Value, Option<Value>>::new();
    for (id, block) in &mut function.blocks {
        let mut insts: Vec<_> = block.params.iter().filter_map(|&wide| truncation(wide, None)).collect();
        if id != entry {
            block.params.extend(parameters[id].iter().filter_map(|&wide| twin(wide)));
        }
        for inst in std::mem::take(&mut block.insts) {
            if inst.op == TRUNCATE && function.types[inst.results[0]] == Type::B32 {
                narrowed[inst.results[0]] = twin(inst.args[0]);
            }
            let mut after: Vec<_> =
                inst.results.iter().filter_map(|&wide| truncation(wide, inst.location)).collect();
            if let Some(Twin { value, truncated: false }) = inst.results.first().and_then(|&wide| twins[wide])
            {
                let args = inst.args.iter().map(|&arg| twin(arg).unwrap_or(arg)).collect();
                after.push(Inst { args, results: Values::from_slice(&[value]), ..inst });
            }
            insts.push(inst);
            insts.append(&mut after);
        }
        block.insts = insts;
        for edge in block.terminator.edges_mut() {
            let pairs = parameters[edge.target].iter().zip(edge.args.clone());
            edge.args.extend(pairs.filter_map(|(&parameter, arg)| twin(parameter).and(twin(arg))));
        }
    }
    super::replace_uses(function, |value| narrowed[value].unwrap_or(value));
}
