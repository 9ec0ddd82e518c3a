//! Follows undefined bits through registers and memory, and reports where they are used.
//!
//! Copying, packing and masking are no use; arithmetic, a branch and an address are. Two sorts are given more
//! rope, and are reported only when they steer or leave the thread. One is what a shuffle reads from an absent
//! lane, since reductions compute such rubbish in lanes that they then ignore. The other is anything in optimised
//! code, which computes ahead of the test that guards it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use warploom_findings::{Kind, Place, Severity};
use warploom_interpreter::Event;
use warploom_ir::{AtomicOp, BinaryOp, Conversion, Inst, Op, Terminator, Type, Value, eval};

use super::Block;
use super::bounds::{Area, Extent, Reach};
use super::convergence::Wait;
use crate::plan::SiteId;
use crate::regions::Defined;
use crate::{Lanes, each_lane, lanes_where};

/// Where undefined bits entered a register.
struct Cause {
    site: SiteId,
    kind: Kind,
    /// The memory and the lane that they were read from.
    source: Option<(Extent, Reach, usize)>,
}

/// The undefined bits of a value in each lane.
#[derive(Clone)]
struct Taint {
    bits: [u64; 32],
    cause: Rc<Cause>,
}

#[derive(Default)]
pub struct Undefined {
    values: usize,
    /// By warp and value: the lanes that have undefined bits. The bits themselves are in `taints`.
    lanes: Vec<Lanes>,
    taints: FxHashMap<usize, Taint>,
    /// The local arrays that hold what a shuffle read from an absent lane, by their starts.
    shuffled: FxHashMap<u64, Rc<Cause>>,
}

impl Undefined {
    pub fn start(&mut self, warps: usize, values: usize) {
        self.values = values;
        self.shuffled.clear();
        self.lanes.resize(warps * values, 0);
        self.taints.drain().for_each(|(slot, _)| self.lanes[slot] = 0);
    }

    #[inline(always)]
    pub fn is_present(&self) -> bool {
        !self.taints.is_empty()
    }

    #[inline(always)]
    fn get(&self, slot: usize, lanes: Lanes) -> Option<Taint> {
        let lanes = self.lanes[slot] & lanes;
        let taint = (lanes != 0).then(|| &self.taints[&slot])?;
        let bits = std::array::from_fn(|lane| if lanes >> lane & 1 != 0 { taint.bits[lane] } else { 0 });
        Some(Taint { bits, cause: taint.cause.clone() })
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, lanes: Lanes, taint: Option<Taint>) {
        self.lanes[slot] &= !lanes;
        if let Some(new) = taint.filter(|taint| taint.lanes() & lanes != 0) {
            self.lanes[slot] |= new.lanes() & lanes;
            let kept = self.taints.entry(slot).or_insert_with(|| new.clone());
            each_lane(lanes).for_each(|lane| kept.bits[lane] = new.bits[lane]);
            kept.cause = new.cause;
        }
    }
}

impl Taint {
    fn lanes(&self) -> Lanes {
        lanes_where(|lane| self.bits[lane] != 0)
    }
}

impl Block<'_> {
    #[inline(always)]
    fn slot(&self, event: &Event, value: Value) -> usize {
        self.warp * self.undefined.values + self.plan.number(event.function(), value)
    }

    #[inline(always)]
    fn taint(&self, event: &Event, value: Value) -> Option<Taint> {
        self.undefined.get(self.slot(event, value), self.lanes)
    }

    #[inline(always)]
    pub(super) fn is_tainted(&self, event: &Event, values: &[Value]) -> bool {
        let is_tainted = |&value: &Value| self.undefined.lanes[self.slot(event, value)] & self.lanes != 0;
        self.undefined.is_present() && values.iter().any(is_tainted)
    }

    fn cause_here(&self, kind: Kind, source: Option<(Extent, Reach, usize)>) -> Rc<Cause> {
        Rc::new(Cause { site: self.site, kind, source })
    }

    /// Gives an instruction's results their undefined bits, but for a load's and a shuffle's.
    pub(super) fn compute_undefined(&mut self, event: &Event, inst: &Inst) {
        let result = match inst.op {
            Op::Undefined if self.plan.is_plain => {
                let ty = self.plan.kernel.functions[event.function()].types[inst.results[0]];
                Some(Taint { bits: [ty.mask(); 32], cause: self.cause_here(Kind::Uninitialised, None) })
            }
            _ if self.is_tainted(event, &inst.args) => self.propagate(event, inst),
            _ => None,
        };
        for &value in &inst.results {
            self.undefined.set(self.slot(event, value), self.lanes, result.clone());
        }
    }

    fn propagate(&mut self, event: &Event, inst: &Inst) -> Option<Taint> {
        let taints: Vec<_> = inst.args.iter().map(|&arg| self.taint(event, arg)).collect();
        if !inst.op.is_pure() && inst.op != Op::Ballot {
            let used = match inst.op {
                Op::Call(_) => 0,
                Op::Store(_) | Op::Shuffle => 1,
                _ => taints.len(),
            };
            taints[..used].iter().flatten().for_each(|taint| self.report_use(taint));
            return None;
        }
        let types = &self.plan.kernel.functions[event.function()].types;
        let (from, to) = (types[inst.args[0]], types[inst.results[0]]);
        let values: Vec<_> = (0..taints.len()).map(|index| event.argument(index)).collect();
        let cause = taints.iter().flatten().next()?.cause.clone();
        let (mut result, mut used) =
            (Taint { bits: [0; 32], cause: cause.clone() }, Taint { bits: [0; 32], cause });
        for lane in each_lane(self.lanes) {
            let bits =
                |arg: usize| taints.get(arg).and_then(Option::as_ref).map_or(0, |taint| taint.bits[lane]);
            let value = |arg: usize| values.get(arg).map_or(0, |values| values[lane]);
            match carried(inst.op, [from, to], [0, 1, 2].map(bits), [0, 1].map(value)) {
                Some(bits) => result.bits[lane] = bits,
                None if result.cause.kind == Kind::WarpMask || !self.plan.is_plain => {
                    result.bits[lane] = to.mask()
                }
                None => used.bits[lane] = 1,
            }
        }
        self.report_use(&used);
        Some(result)
    }

    /// Passes a terminator's arguments to the parameters that they go to.
    pub(super) fn pass_undefined_on(&mut self, event: &Event, terminator: &Terminator) {
        if !self.undefined.is_present() {
            return;
        }
        let function = &self.plan.kernel.functions[event.function()];
        let mut lanes = [self.lanes, 0];
        match terminator {
            Terminator::Branch(condition, _) => {
                self.taint(event, *condition).inspect(|taint| self.report_use(taint));
                let conditions = event.argument(0);
                let taken = lanes_where(|lane| conditions[lane] != 0);
                lanes = [self.lanes & taken, self.lanes & !taken];
            }
            // A recursive caller has the same values, and must not inherit these.
            Terminator::Return(_) if event.function() != self.plan.kernel.entry => {
                function
                    .types
                    .keys()
                    .for_each(|value| self.undefined.set(self.slot(event, value), self.lanes, None));
            }
            _ => {}
        }
        for (edge, lanes) in terminator.edges().iter().zip(lanes).filter(|(_, lanes)| *lanes != 0) {
            let taints = edge
                .args
                .iter()
                .enumerate()
                .filter_map(|(index, &arg)| Some((index, self.taint(event, arg)?)));
            let (taints, parameters) = (taints.collect::<Vec<_>>(), &function.blocks[edge.target].params);
            parameters
                .iter()
                .for_each(|&parameter| self.undefined.set(self.slot(event, parameter), lanes, None));
            for (index, taint) in taints {
                self.undefined.set(self.slot(event, parameters[index]), lanes, Some(taint));
            }
        }
    }

    /// Gives the results of a shuffle for which the lanes in `present` have met.
    pub(super) fn shuffle_undefined(&mut self, wait: &Wait, present: Lanes) {
        let Some((sources, numbers)) = &wait.shuffle else { return };
        let ([value, result], lanes) =
            (numbers.map(|it| self.warp * self.undefined.values + it), wait.lanes & present);
        let absent = lanes & lanes_where(|lane| (present & wait.members[lane]) >> sources[lane] & 1 == 0);
        let offered = self.undefined.get(value, present);
        let moved =
            offered.map(|taint| Taint { bits: sources.map(|from| taint.bits[usize::from(from)]), ..taint });
        self.undefined.set(result, lanes, moved);
        if absent != 0 {
            let cause = Rc::new(Cause { site: wait.site, kind: Kind::WarpMask, source: None });
            self.undefined.set(result, absent, Some(Taint { bits: [Type::B32.mask(); 32], cause }));
        }
    }

    #[inline(always)]
    pub(super) fn defined<'e>(&'e self, extent: &'e Extent) -> Option<&'e Defined> {
        match &extent.area {
            Area::Shared => Some(&self.shared_defined),
            Area::Local => Some(&self.local_defined),
            Area::Parameters => None,
            Area::Global(region) => region.defined.as_ref(),
        }
    }

    /// Carries undefined bits between registers and memory, where a byte is undefined if all its bits are.
    pub(super) fn move_undefined(
        &mut self,
        event: &Event,
        inst: &Inst,
        extent: &Extent,
        reach: &Reach,
        lanes: Lanes,
    ) {
        let (start, size) = (self.area_start(extent), reach.size);
        let offset = |lane: usize| reach.addresses[lane] - start;
        let mut missing = [0; 32];
        if let Op::Store(_) = inst.op {
            let width = size as usize / (inst.args.len() - 1);
            for (element, &value) in inst.args[1..].iter().enumerate() {
                match self.undefined.get(self.slot(event, value), lanes) {
                    Some(taint)
                        if taint.cause.kind == Kind::WarpMask && !matches!(extent.area, Area::Local) =>
                    {
                        self.report_use(&taint)
                    }
                    Some(taint) => {
                        if taint.cause.kind == Kind::WarpMask {
                            self.undefined.shuffled.insert(extent.start, taint.cause.clone());
                        }
                        for (lane, byte) in
                            each_lane(lanes).flat_map(|lane| (0..width).map(move |byte| (lane, byte)))
                        {
                            missing[lane] |= u64::from(taint.bits[lane].to_le_bytes()[byte] == 0xff)
                                << (element * width + byte);
                        }
                    }
                    None => {}
                }
            }
            if let Some(defined) = self.defined(extent) {
                each_lane(lanes).for_each(|lane| defined.set(offset(lane), size, missing[lane]));
            }
            return;
        }

        let Some(defined) = self.defined(extent) else { return };
        let Some(first) = each_lane(lanes).find(|&lane| defined.missing(offset(lane), size) != 0) else {
            return;
        };
        each_lane(lanes).for_each(|lane| missing[lane] = defined.missing(offset(lane), size));
        let own = || self.cause_here(Kind::Uninitialised, Some((extent.clone(), reach.clone(), first)));
        let cause = self.undefined.shuffled.get(&extent.start).cloned().unwrap_or_else(own);
        if let Op::Atomic(op, _) = inst.op {
            each_lane(lanes).for_each(|lane| defined.set(offset(lane), size, 0));
            if op != AtomicOp::Exchange {
                self.report_use(&Taint { bits: missing, cause });
            }
            return;
        }
        let width = size as usize / inst.results.len();
        for (element, &value) in inst.results.iter().enumerate() {
            let widen = |bytes: u64| {
                (0..width).map(|byte| (bytes >> (element * width + byte) & 1) * (0xff << (8 * byte))).sum()
            };
            self.undefined.set(
                self.slot(event, value),
                lanes,
                Some(Taint { bits: missing.map(widen), cause: cause.clone() }),
            );
        }
    }

    fn report_use(&mut self, taint: &Taint) {
        let (lanes, Cause { site, kind, source }) = (taint.lanes(), &*taint.cause);
        let is_global = matches!(source, Some((Extent { area: Area::Global(_), .. }, ..)));
        if lanes == 0 || !is_global && self.plan.is_in_cccl(*site) {
            return;
        }
        self.report((*kind, Severity::Error, [*site, self.site]), lanes.count_ones(), |block| {
            let (used, at) = (block.here("used", lanes.trailing_zeros() as usize), |label: &str| -> Place {
                block.plan.place(*site, label.into())
            });
            let (what, help) = ("use of an uninitialised value", "give it a value first");
            match source {
                _ if *kind == Kind::WarpMask => {
                    let help = "let the whole warp take part, or use the result only if its source lane does";
                    (block.error(*kind, "shuffle from a lane that does not take part", help))
                        .at([at("reads a lane that has exited or is not in the mask"), used])
                }
                None => block
                    .error(*kind, what, help)
                    .at([used])
                    .note("it comes from a variable that was not set".into()),
                Some((extent, reach, lane)) => {
                    let help = match extent.area {
                        Area::Global(_) => {
                            "fill the memory first, as with `cudaMemset`: `cudaMalloc` does not clear it"
                        }
                        _ => "write every element that is read: shared and local memory start with rubbish",
                    };
                    let read = (*site != block.site).then(|| at("read here"));
                    (block.error(*kind, what, help).at([used]).at(read).at(extent.history()))
                        .note(format!("nothing was written to {}", block.whereabouts(extent, reach, *lane)))
                }
            }
        });
    }
}

/// The undefined bits of a result, from those of the arguments and from their values. `None` if it is a use.
fn carried(op: Op, [from, to]: [Type; 2], bits: [u64; 3], values: [u64; 2]) -> Option<u64> {
    use BinaryOp::{And, Or, SShr, Shl, UShr, Xor};
    let ([left, right, last], is_whole) = (bits, bits.contains(&from.mask()));
    Some(match op {
        _ if bits == [0; 3] => 0,
        Op::Select if left == 0 => [last, right][usize::from(values[0] != 0)],
        Op::Binary(And) => (left | right) & (left | values[0]) & (right | values[1]),
        // Putting fields together is a copy, but `flags |= bit` on a word with no value is not.
        Op::Binary(Or) if !is_whole || from == Type::Pred => {
            (left | right) & (left | !values[0]) & (right | !values[1])
        }
        Op::Binary(Xor) if !is_whole => left | right,
        // Fields move by whole bytes. Another shift is how `2 * x` comes out.
        Op::Binary(Shl | UShr) if is_whole && !values[1].is_multiple_of(8) => return None,
        Op::Binary(shift @ (Shl | UShr | SShr)) if right == 0 => eval::binary(shift, from, left, values[1]),
        Op::Convert(Conversion::ZeroExtend | Conversion::Truncate) => left & to.mask(),
        Op::Convert(Conversion::SignExtend) => from.signed(left) as u64 & to.mask(),
        _ => return None,
    })
}
