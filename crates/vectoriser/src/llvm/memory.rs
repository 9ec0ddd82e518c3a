//! Instructions that reach memory. None claims any alignment that it has not made itself.

use warploom_ir::{AtomicOp, Ordering};

use super::{Function, Reg, Ty};

/// LLVM's instruction selection takes quadratic time over loads with no effect between them.
const LOADS_TOGETHER: u32 = 128;

impl Function {
    /// Room on the stack, for the whole call.
    pub fn stack(&mut self, bytes: u32) -> Reg {
        self.in_prologue(|f| f.ordered(Ty::POINTER, format!("alloca [{bytes} x i8], align 64"), &[]))
    }

    /// `pointer + index * scale`. A vector of indices gives a vector of pointers.
    pub fn index(&mut self, pointer: Reg, index: Reg, scale: u64) -> Reg {
        if self.known(index) == Some(0) && self.ty(index).lanes.is_none() {
            return pointer;
        }
        let ty = Ty { lanes: self.ty(index).lanes, ..Ty::POINTER };
        self.pure(ty, format!("getelementptr [{scale} x i8], $0, $1"), &[pointer, index])
    }

    pub fn offset(&mut self, pointer: Reg, bytes: i64) -> Reg {
        let bytes = self.constant(Ty::int(64), bytes as u64);
        self.index(pointer, bytes, 1)
    }

    pub fn load(&mut self, ty: Ty, pointer: Reg) -> Reg {
        let loads = &mut self.blocks[self.current.0 as usize].loads;
        *loads += 1;
        if loads.is_multiple_of(LOADS_TOGETHER) {
            self.effect(
                Ty::VOID,
                "call void asm sideeffect \"\", \"\"() nounwind memory(inaccessiblemem: readwrite)",
                &[],
            );
        }
        self.ordered(ty, format!("load {ty}, $0, align 1"), &[pointer])
    }

    /// A load from a table that does not change while the function runs.
    pub fn load_entry(&mut self, ty: Ty, table: Reg, offset: i64) -> Reg {
        // Spelled apart from `offset`, whose result may be available only further down.
        let place = self.pure(Ty::POINTER, format!("getelementptr i8, $0, i64 {offset}"), &[table]);
        self.pure(ty, format!("load {ty}, $0, align 1"), &[place])
    }

    pub fn address(&mut self, pointer: Reg) -> Reg {
        self.pure(Ty::int(64), "ptrtoint $0 to i64", &[pointer])
    }

    /// Fixes the value of lanes that were loaded from memory that nothing had written.
    pub fn freeze(&mut self, loaded: Reg) -> Reg {
        self.ordered(self.ty(loaded), "freeze $0", &[loaded])
    }

    pub fn store(&mut self, value: Reg, pointer: Reg) {
        self.effect(Ty::VOID, "store $0, $1, align 1", &[value, pointer]);
    }

    /// A store past the caches. The pointer must be aligned to the value's size.
    pub fn stream(&mut self, value: Reg, pointer: Reg) {
        let text = format!("store $0, $1, align {}, !nontemporal !1", self.ty(value).bytes());
        self.effect(Ty::VOID, text, &[value, pointer]);
    }

    /// Into the first-level cache if `near`, else into the second.
    pub fn prefetch(&mut self, pointer: Reg, near: bool) {
        let [read, locality, data] = [0, 2 + u64::from(near), 1].map(|flag| self.constant(Ty::int(32), flag));
        let args = [pointer, read, locality, data];
        let call = self.intrinsic(Ty::VOID, "prefetch.p0", &args);
        self.effect(Ty::VOID, call, &args);
    }

    /// The lanes that are on, if they are known and are neighbours.
    fn stretch(&self, on: Reg) -> Option<std::ops::Range<u32>> {
        let lanes = self.elements(on)?;
        let start = lanes.iter().take_while(|&&lane| lane == 0).count();
        let end = start + lanes[start..].iter().take_while(|&&lane| lane != 0).count();
        lanes[end..].iter().all(|&lane| lane == 0).then_some(start as u32..end as u32)
    }

    /// Loads the lanes that are `on`, from one pointer on or from a pointer each.
    pub fn load_masked(&mut self, ty: Ty, pointers: Reg, on: Reg) -> Reg {
        let (zero, each) = (self.constant(ty, 0), self.ty(pointers).lanes.is_some());
        match self.stretch(on) {
            Some(lanes) if lanes.is_empty() => zero,
            Some(lanes) if !each => {
                let pointer = self.offset(pointers, (lanes.start * ty.scalar().bytes()).into());
                let loaded = self.load(ty.times(lanes.len() as u32), pointer);
                let picks = (0..ty.count()).map(|lane| lane.clamp(lanes.start, lanes.end - 1) - lanes.start);
                self.shuffle(&[loaded], &picks.collect::<Vec<_>>())
            }
            _ => {
                let name = format!(
                    "masked.{}.{}.{}",
                    if each { "gather" } else { "load" },
                    ty.suffix(),
                    self.ty(pointers).suffix()
                );
                let args = [pointers, self.constant(Ty::int(32), 1), on, zero];
                let call = self.intrinsic(ty, &name, &args);
                self.ordered(ty, call, &args)
            }
        }
    }

    /// Stores the lanes that are `on`, in rising order.
    pub fn store_masked(&mut self, value: Reg, pointers: Reg, on: Reg) {
        let each = self.ty(pointers).lanes.is_some();
        match self.stretch(on) {
            Some(lanes) if lanes.is_empty() => {}
            Some(lanes) if !each => {
                let pointer = self.offset(pointers, (lanes.start * self.ty(value).scalar().bytes()).into());
                let part = self.shuffle(&[value], &lanes.collect::<Vec<_>>());
                self.store(part, pointer);
            }
            _ => {
                let types = format!("{}.{}", self.ty(value).suffix(), self.ty(pointers).suffix());
                let args = [value, pointers, self.constant(Ty::int(32), 1), on];
                let call = self.intrinsic(
                    Ty::VOID,
                    &format!("masked.{}.{types}", if each { "scatter" } else { "store" }),
                    &args,
                );
                self.effect(Ty::VOID, call, &args);
            }
        }
    }

    /// Stores the lanes that are `on`, and in the others what is there already.
    pub fn store_blended(&mut self, value: Reg, pointer: Reg, on: Reg) {
        if self.known(on).is_some() {
            return self.store_masked(value, pointer, on);
        }
        let old = self.load(self.ty(value), pointer);
        let new = self.select(on, value, old);
        self.store(new, pointer);
    }

    /// Gives the old value, or `None` if the processor has no one instruction for `op`.
    pub fn atomic(&mut self, op: AtomicOp, pointer: Reg, operand: Reg) -> Option<Reg> {
        let name = match op {
            AtomicOp::Add | AtomicOp::And | AtomicOp::Or | AtomicOp::Xor => op.name(),
            AtomicOp::Exchange => "xchg",
            _ => return None,
        };
        Some(self.effect(self.ty(operand), format!("atomicrmw {name} $0, $1 monotonic"), &[pointer, operand]))
    }

    pub fn load_atomic(&mut self, ty: Ty, pointer: Reg) -> Reg {
        self.ordered(ty, format!("load atomic {ty}, $0 monotonic, align {}", ty.bytes()), &[pointer])
    }

    /// Gives the old value.
    pub fn compare_exchange(&mut self, pointer: Reg, expected: Reg, new: Reg) -> Reg {
        let ty = self.ty(new);
        // The pair has a type that `Ty` cannot spell, so it is only ever named without one.
        let pair = self.effect(ty, "cmpxchg $0, $1, $2 monotonic monotonic", &[pointer, expected, new]);
        self.ordered(ty, format!("extractvalue {{ {ty}, i1 }} #0, 0"), &[pair])
    }

    /// Orders this thread's accesses. A relaxed or volatile one only holds the optimiser back.
    pub fn fence(&mut self, ordering: Ordering) {
        let text = match ordering {
            Ordering::Weak => return,
            Ordering::Volatile | Ordering::Relaxed => "fence syncscope(\"singlethread\") seq_cst",
            Ordering::Acquire | Ordering::Release | Ordering::AcquireRelease => "fence acq_rel",
        };
        self.effect(Ty::VOID, text, &[]);
    }

    /// Also keeps a store ahead of a later load.
    pub fn full_fence(&mut self) {
        self.effect(Ty::VOID, "fence seq_cst", &[]);
    }
}
