//! Emits a prepared kernel as one LLVM function that runs a range of blocks.
//!
//! The shape of a value that comes round a loop, or out of memory after a barrier, must be fixed
//! before all that feeds it has been emitted. So the emitter guesses the best shape that it has
//! seen, and starts again whenever a guess proves too good. Shapes only get worse, so this ends.

mod blocks;
mod control;
mod instruction;
mod leaf;
mod plan;
mod region;
mod requests;
mod serial;

use std::collections::{BTreeSet, HashMap, HashSet};

use warploom_engine::Refusal;
use warploom_ir::{Kernel, Location, SecondaryMap, Value};

use self::blocks::Arguments;
use self::plan::Plan;
use self::region::{Group, Slot};
use crate::abi::Request;
use crate::llvm::Reg;
use crate::passes::{Prepared, outputs};
use crate::simd::{Form, Lanes, Simd};
use crate::tree::{Tree, ValueTable, has_barrier};
use crate::{Note, Slowness, Specialisation, Target, Vectorised};

const MOST_VERSIONS: u32 = 3;

/// With `versioned`, divergent branches and loops get a copy without masks.
pub fn run(
    kernel: &Kernel,
    prepared: &Prepared,
    specialisation: &Specialisation,
    target: &Target,
    versioned: bool,
) -> Result<Vectorised, Refusal> {
    let plan = Plan::new(&prepared.tree, prepared.layout.fused);
    let streamed = if specialisation.streaming { outputs::find(&prepared.tree) } else { HashSet::new() };
    let mut guesses = Guesses::default();
    loop {
        let mut simd = Simd::new(prepared.layout, target);
        let mut emitter = Emitter {
            arguments: Arguments::new(&mut simd.f),
            simd,
            kernel,
            tree: &prepared.tree,
            values: &prepared.tree.values,
            specialisation,
            plan: &plan,
            streamed: &streamed,
            guesses: &mut guesses,
            current: SecondaryMap::new(),
            slots: HashMap::new(),
            block: Vec::new(),
            group: None,
            stack_bytes: 0,
            arena_bytes: 0,
            versions: if versioned { MOST_VERSIONS } else { 0 },
            loops: 0,
            assumed: Vec::new(),
            requests: Vec::new(),
            notes: BTreeSet::new(),
            refusal: None,
        };
        emitter.blocks();
        if std::mem::take(&mut emitter.guesses.wrong) {
            continue;
        }
        let saved_offset = prepared.local_bytes.next_multiple_of(64);
        return emitter.refusal.take().map_or(Ok(()), Err).map(|()| Vectorised {
            llvm: emitter.simd.f.print(&emitter.header(target)),
            saved_offset,
            local_bytes: saved_offset + emitter.arena_bytes,
            sweeps: prepared.layout.fused && has_barrier(&prepared.tree.body),
            requests: emitter.requests,
            notes: emitter.notes.into_iter().collect(),
        });
    }
}

/// Where a guess applies: a loop is emitted twice, and each copy's values have shapes of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Site {
    CoherentLoop,
    MaskedLoop,
    /// What a masked loop keeps of a value for the lanes that have left.
    Kept,
    /// A masked loop's mask, named by its condition.
    LoopMask,
    Slot,
}

#[derive(Default)]
struct Guesses {
    /// With how often each has changed.
    forms: HashMap<(Value, Site), (Form, u32)>,
    /// The conditions of the loops that lanes leave at different times.
    divergent: HashSet<Value>,
    wrong: bool,
}

impl Guesses {
    /// Makes room in a guess for `form`. Gives the guess, and whether it had to change.
    fn admit(&mut self, value: Value, site: Site, form: Form) -> (Form, bool) {
        let (guess, changes) = self.forms.entry((value, site)).or_insert_with(|| (form.clone(), 0));
        let joined = guess.join(&form);
        let changed = joined != *guess;
        if changed {
            *changes += 1;
            *guess = if *changes > 3 { joined.without_zeros() } else { joined };
        }
        (guess.clone(), changed)
    }
}

struct Emitter<'a> {
    simd: Simd,
    arguments: Arguments,
    kernel: &'a Kernel,
    tree: &'a Tree,
    values: &'a ValueTable,
    specialisation: &'a Specialisation,
    plan: &'a Plan<'a>,
    /// The addresses of the stores that should go past the caches.
    streamed: &'a HashSet<Value>,
    guesses: &'a mut Guesses,
    /// The values that the current group has computed in the current region.
    current: SecondaryMap<Value, Option<Lanes>>,
    slots: HashMap<Value, Slot>,
    /// The index of the block, or of the first of those that are fused, then how many are.
    block: Vec<Reg>,
    /// `None` between regions, where only uniform values are needed.
    group: Option<Group>,
    stack_bytes: u32,
    arena_bytes: u64,
    /// How many more nested branches may have a second copy, for the case that all lanes agree.
    versions: u32,
    /// How many of the kernel's loops are open inside the region.
    loops: u32,
    /// Conditions that are known to hold throughout the block.
    assumed: Vec<Value>,
    requests: Vec<Request>,
    notes: BTreeSet<Note>,
    refusal: Option<Refusal>,
}

impl AsMut<Simd> for Emitter<'_> {
    fn as_mut(&mut self) -> &mut Simd {
        &mut self.simd
    }
}

impl Emitter<'_> {
    fn get(&mut self, value: Value) -> Lanes {
        if let Some(lanes) = &self.current[value] {
            return lanes.clone();
        }
        match self.values.parts(value) {
            Some((op, [])) => self.leaf(op, self.values.ty(value)),
            Some((op, args)) if self.plan.is_recomputed(value) => self.pure(op, args, value),
            _ => self.restore(value),
        }
    }

    fn get_all(&mut self, values: impl IntoIterator<Item = Value>) -> Vec<Lanes> {
        values.into_iter().map(|value| self.get(value)).collect()
    }

    fn set_all(&mut self, values: impl IntoIterator<Item = Value>, lanes: Vec<Lanes>) {
        values.into_iter().zip(lanes).for_each(|(value, lanes)| self.current[value] = Some(lanes));
    }

    fn note(&mut self, slowness: Slowness, location: Option<Location>) {
        self.notes.insert(Note { location, slowness });
    }
}
