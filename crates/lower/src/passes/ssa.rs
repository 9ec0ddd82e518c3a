//! Turns registers into values and block parameters, after Cytron et al.
//!
//! ```text
//! before:  bb0: r = v0; jump bb1            after:  bb0: jump bb1(v0)
//!          bb1: v2 = add r, 1; r = v2               bb1(v1): v2 = add v1, 1
//!               jump bb1                                 jump bb1(v2)
//! ```
//!
//! A register that no block reads before writing it gets no parameter. `prune` drops the other
//! needless ones. Blocks that cannot be reached are emptied.

use cranelift_entity::entity_impl;
use warploom_ir::cfg::{Cfg, Dominators};
use warploom_ir::{BasicBlock, Function, Inst, Op, PrimaryMap, SecondaryMap, Type, Value, Values};

use crate::error::{Result, unsupported};

/// The size of all dominance frontiers, which grows as the square of the depth of nested loops.
const MOST_FRONTIERS: usize = 2_000_000;

/// A PTX register, or one that an expansion made up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register(u32);
entity_impl!(Register, "r");

type PerBlock<T> = SecondaryMap<BasicBlock, Vec<T>>;

/// What each basic block does with registers.
#[derive(Default)]
pub struct Traffic {
    pub types: PrimaryMap<Register, Type>,
    /// The placeholders for what registers hold as the block starts.
    pub reads: PerBlock<(Register, Value)>,
    /// In order.
    pub writes: PerBlock<(Register, Value)>,
}

pub fn run(function: &mut Function, traffic: &Traffic) -> Result {
    let cfg = Cfg::new(function);
    for (block, data) in function.blocks.iter_mut().skip(1) {
        if cfg.predecessors[block].is_empty() {
            *data = Default::default();
        }
    }
    let dominators = cfg.dominators();
    let merges = merges(&cfg, &dominators, traffic)?;
    let mut children = PerBlock::new();
    for &block in &cfg.order {
        dominators.immediate(block).into_iter().for_each(|parent| children[parent].push(block));
    }

    enum Step {
        Enter(BasicBlock),
        Restore(Register, Value),
    }
    let mut current = undefined_registers(function, traffic);
    let mut meaning = SecondaryMap::<Value, Option<Value>>::new();
    let mut steps = vec![Step::Enter(function.entry())];
    while let Some(step) = steps.pop() {
        let block = match step {
            Step::Enter(block) => block,
            Step::Restore(register, value) => {
                current[register] = value;
                continue;
            }
        };
        for &register in &merges[block] {
            let parameter = function.types.push(traffic.types[register]);
            function.blocks[block].params.push(parameter);
            steps.push(Step::Restore(register, std::mem::replace(&mut current[register], parameter)));
        }
        traffic.reads[block].iter().for_each(|&(register, value)| meaning[value] = Some(current[register]));
        for &(register, value) in &traffic.writes[block] {
            let value = meaning[value].unwrap_or(value);
            steps.push(Step::Restore(register, std::mem::replace(&mut current[register], value)));
        }
        for edge in function.blocks[block].terminator.edges_mut() {
            edge.args = merges[edge.target].iter().map(|&register| current[register]).collect();
        }
        steps.extend(children[block].iter().copied().map(Step::Enter));
    }
    super::replace_uses(function, |value| meaning[value].unwrap_or(value));
    Ok(())
}

/// The registers that need a parameter in each block: the iterated dominance frontier of their writes.
fn merges(cfg: &Cfg, dominators: &Dominators, traffic: &Traffic) -> Result<PerBlock<Register>> {
    let mut size = 0;
    let mut frontiers = PerBlock::<BasicBlock>::new();
    let mut writers = SecondaryMap::<Register, Vec<BasicBlock>>::new();
    let mut crosses = SecondaryMap::<Register, bool>::new();
    traffic.reads.values().flatten().for_each(|&(register, _)| crosses[register] = true);
    for &block in &cfg.order {
        for &from in &cfg.predecessors[block] {
            for above in std::iter::successors(Some(from), |&below| dominators.immediate(below)) {
                if Some(above) == dominators.immediate(block) || frontiers[above].last() == Some(&block) {
                    break;
                }
                frontiers[above].push(block);
                size += 1;
            }
            if size > MOST_FRONTIERS {
                return unsupported("its loops are nested, or its jumps are tangled, over a thousand deep");
            }
        }
        let written = traffic.writes[block].iter().filter(|&&(register, _)| crosses[register]);
        written.for_each(|&(register, _)| writers[register].push(block));
    }
    let mut merges = PerBlock::new();
    for (register, pending) in writers.iter_mut() {
        while let Some(writer) = pending.pop() {
            for &join in &frontiers[writer] {
                if merges[join].last() != Some(&register) {
                    merges[join].push(register);
                    pending.push(join);
                }
            }
        }
    }
    Ok(merges)
}

/// What each register holds before it is written.
fn undefined_registers(function: &mut Function, traffic: &Traffic) -> PrimaryMap<Register, Value> {
    let values: Values = Type::ALL.iter().map(|&ty| function.types.push(ty)).collect();
    let define = |&value| Inst {
        op: Op::Undefined,
        args: Values::new(),
        results: Values::from_slice(&[value]),
        location: None,
    };
    let entry = function.entry();
    function.blocks[entry].insts.splice(..0, values.iter().map(define));
    traffic.types.values().map(|&ty| values[ty as usize]).collect()
}
