//! The IR's pure operations as LLVM instructions, on scalars and vectors alike.
//!
//! Each gives the bits that `warploom_ir::eval` gives, and never poison: a lane that is off holds
//! rubbish, and computes with it all the same.

use warploom_ir::{BinaryOp, Comparison, Conversion, Op, Type, UnaryOp, eval};

use super::{Element, Function, Kind, Reg, Ty};

impl Function {
    /// `to` is the type of the result's elements.
    pub fn compute(&mut self, op: Op, args: &[Reg], to: Type) -> Reg {
        match (op, args) {
            (Op::Unary(op), &[a]) => self.unary(op, a),
            (Op::Binary(op), &[a, b]) => self.binary(op, a, b),
            (Op::Compare(op), &[a, b]) => self.compare(op, a, b),
            (Op::Fma, _) => self.float_intrinsic("fma", args),
            (Op::Select, &[condition, a, b]) => self.select(condition, a, b),
            (Op::Convert(op), &[a]) => self.convert(op, a, to.bits()),
            _ => unreachable!("{op:?} is not arithmetic"),
        }
    }

    fn fold(&mut self, op: Op, args: &[Reg], ty: Ty) -> Option<Reg> {
        let named = |ty: Ty| Type::ALL.iter().copied().find(|each| each.bits() == ty.bits());
        let (from, to) = (named(self.ty(args[args.len() - 1]))?, named(ty)?);
        let args: Vec<_> = args.iter().map(|&arg| self.elements(arg)).collect::<Option<_>>()?;
        let lane =
            |lane: usize| eval::pure(op, from, to, &args.iter().map(|arg| arg[lane]).collect::<Vec<_>>());
        let elements: Vec<u64> = (0..ty.count() as usize).map(lane).collect::<Option<_>>()?;
        Some(self.constants(ty, elements))
    }

    pub fn bitcast(&mut self, mut reg: Reg, ty: Ty) -> Reg {
        if let Kind::Instruction { text, args } = &self.node(reg).kind
            && text.starts_with("bitcast")
        {
            reg = args[0];
        }
        if self.ty(reg) == ty { reg } else { self.pure(ty, format!("bitcast $0 to {ty}"), &[reg]) }
    }

    fn float(&mut self, reg: Reg) -> Reg {
        let ty = self.ty(reg);
        self.bitcast(reg, ty.with(Element::Float(ty.bits())))
    }

    fn integer(&mut self, reg: Reg) -> Reg {
        let ty = self.ty(reg);
        self.bitcast(reg, ty.with(Element::Int(ty.bits())))
    }

    fn cast(&mut self, opcode: &str, reg: Reg, element: Element) -> Reg {
        let ty = self.ty(reg).with(element);
        self.pure(ty, format!("{opcode} $0 to {ty}"), &[reg])
    }

    fn plain(&mut self, opcode: &str, a: Reg, b: Reg) -> Reg {
        self.pure(self.ty(a), format!("{opcode} $0, #1"), &[a, b])
    }

    /// Calls an intrinsic that is named after the type of its first argument, and gives that type.
    fn overloaded(&mut self, name: &str, args: &[Reg]) -> Reg {
        let ty = self.ty(args[0]);
        let call = self.intrinsic(ty, &format!("{name}.{}", ty.suffix()), args);
        self.pure(ty, call, args)
    }

    fn float_intrinsic(&mut self, name: &str, args: &[Reg]) -> Reg {
        let args: Vec<Reg> = args.iter().map(|&arg| self.float(arg)).collect();
        let result = self.overloaded(name, &args);
        self.integer(result)
    }

    /// The number of low zero bits, or the width for zero.
    pub fn trailing_zeros(&mut self, a: Reg) -> Reg {
        let defined_at_zero = self.constant(Ty::int(1), 0);
        self.overloaded("cttz", &[a, defined_at_zero])
    }

    pub fn unary(&mut self, op: UnaryOp, a: Reg) -> Reg {
        let ty = self.ty(a);
        if let Some(constant) = self.fold(Op::Unary(op), &[a], ty) {
            return constant;
        }
        match op {
            UnaryOp::Popcount => self.overloaded("ctpop", &[a]),
            UnaryOp::LeadingZeros => {
                let defined_at_zero = self.constant(Ty::int(1), 0);
                self.overloaded("ctlz", &[a, defined_at_zero])
            }
            UnaryOp::ReverseBits => self.overloaded("bitreverse", &[a]),
            UnaryOp::FNeg => {
                let a = self.float(a);
                let negated = self.pure(self.ty(a), "fneg $0", &[a]);
                self.integer(negated)
            }
            UnaryOp::FAbs => self.float_intrinsic("fabs", &[a]),
            UnaryOp::FSqrt => self.float_intrinsic("sqrt", &[a]),
            UnaryOp::FFloor => self.float_intrinsic("floor", &[a]),
            UnaryOp::FCeil => self.float_intrinsic("ceil", &[a]),
            UnaryOp::FTrunc => self.float_intrinsic("trunc", &[a]),
            UnaryOp::FNearest => self.float_intrinsic("rint", &[a]),
            UnaryOp::CanonicalNan => {
                let (is_nan, nan) =
                    (self.compare(Comparison::Unordered, a, a), self.constant(ty, 0x7fff_ffff));
                self.select(is_nan, nan, a)
            }
        }
    }

    /// A binary operation with a constant on the right.
    pub fn immediate(&mut self, op: BinaryOp, a: Reg, bits: u64) -> Reg {
        let b = self.constant(self.ty(a), bits);
        self.binary(op, a, b)
    }

    pub fn not(&mut self, a: Reg) -> Reg {
        self.immediate(BinaryOp::Xor, a, u64::MAX)
    }

    pub fn binary(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Reg {
        use BinaryOp::*;
        let ty = self.ty(a);
        if let Some(constant) = self.fold(Op::Binary(op), &[a, b], ty) {
            return constant;
        }
        match (op, self.known(b)) {
            (Add | Mul | And | Or | Xor, None) if self.known(a).is_some() => return self.binary(op, b, a),
            (Add | Sub | Or | Xor | Shl | UShr | SShr, Some(0)) | (Mul, Some(1)) => return a,
            (Mul | And, Some(0)) => return b,
            (And, Some(bits)) if bits.ilog2() < self.zeros(a) => return self.constant(ty, 0),
            (And | Or, Some(bits)) if bits == ty.mask() => return if op == And { a } else { b },
            (And | Or, _) if a == b => return a,
            _ => {}
        }
        let result = match op {
            Add | Sub | Mul | And | Or | Xor => self.plain(op.name(), a, b),
            SMin | SMax | UMin | UMax => self.overloaded(op.name(), &[a, b]),
            SMulHigh | UMulHigh => self.multiply_high(op == SMulHigh, a, b),
            SDiv | UDiv | SRem | URem => self.divide(op, a, b),
            Shl | UShr | SShr => self.shift(op, a, b),
            FAdd | FSub | FMul | FDiv => {
                let (a, b) = (self.float(a), self.float(b));
                let result = self.plain(op.name(), a, b);
                self.integer(result)
            }
            FMin | FMax => self.extreme(op == FMin, a, b),
        };
        let (left, right, count) =
            (self.zeros(a), self.zeros(b), self.known(b).map(|count| count.min(64) as u32));
        let zeros = match op {
            Add | Sub | Or | Xor | SMin | SMax | UMin | UMax => left.min(right),
            Mul => left + right,
            And => left.max(right),
            Shl => left + count.unwrap_or(0),
            UShr | SShr => left.saturating_sub(count.unwrap_or(64)),
            _ => 0,
        };
        self.assume_zeros(result, zeros)
    }

    fn multiply_high(&mut self, signed: bool, a: Reg, b: Reg) -> Reg {
        let bits = self.ty(a).bits();
        let [a, b] =
            [a, b].map(|reg| self.cast(if signed { "sext" } else { "zext" }, reg, Element::Int(2 * bits)));
        let product = self.plain("mul", a, b);
        let count = if self.ty(a).lanes.is_some() {
            format!("splat (i{} {bits})", 2 * bits)
        } else {
            bits.to_string()
        };
        let high = self.pure(self.ty(a), format!("lshr $0, {count}"), &[product]);
        self.cast("trunc", high, Element::Int(bits))
    }

    fn divide(&mut self, op: BinaryOp, a: Reg, b: Reg) -> Reg {
        let (ty, signed) = (self.ty(a), matches!(op, BinaryOp::SDiv | BinaryOp::SRem));
        if self.elements(b).is_some_and(|all| all.iter().all(|&bits| bits != 0 && bits != ty.mask())) {
            return self.plain(op.name(), a, b);
        }
        let [zero, one, all_ones] = [0, 1, u64::MAX].map(|bits| self.constant(ty, bits));
        let by_zero = self.compare(Comparison::Eq, b, zero);
        let negates = if signed { self.compare(Comparison::Eq, b, all_ones) } else { by_zero };
        let awkward = self.binary(BinaryOp::Or, by_zero, negates);
        let divisor = self.select(awkward, one, b);
        let quotient = if ty.lanes.is_some() && ty.bits() <= 32 {
            // Processors divide vectors of floats only, and a double's quotient truncates exactly.
            let [a, b] = [a, divisor]
                .map(|reg| self.cast(if signed { "sitofp" } else { "uitofp" }, reg, Element::Float(64)));
            let quotient = self.plain("fdiv", a, b);
            self.cast(if signed { "fptosi" } else { "fptoui" }, quotient, ty.element)
        } else {
            self.plain(if signed { "sdiv" } else { "udiv" }, a, divisor)
        };
        let result = if matches!(op, BinaryOp::SRem | BinaryOp::URem) {
            let multiple = self.binary(BinaryOp::Mul, quotient, divisor);
            self.binary(BinaryOp::Sub, a, multiple)
        } else if signed {
            let negated = self.binary(BinaryOp::Sub, zero, a);
            self.select(negates, negated, quotient)
        } else {
            quotient
        };
        self.select(by_zero, all_ones, result)
    }

    fn shift(&mut self, op: BinaryOp, a: Reg, count: Reg) -> Reg {
        let ty = self.ty(a);
        let [zero, width] = [0, ty.bits().into()].map(|bits| self.constant(ty, bits));
        if op == BinaryOp::SShr {
            let count = self.immediate(BinaryOp::UMin, count, (ty.bits() - 1).into());
            return self.plain("ashr", a, count);
        }
        let in_range = self.compare(Comparison::ULt, count, width);
        let shifted = self.plain(if op == BinaryOp::Shl { "shl" } else { "lshr" }, a, count);
        self.select(in_range, shifted, zero)
    }

    fn extreme(&mut self, least: bool, a: Reg, b: Reg) -> Reg {
        let (ty, infinity) = (self.ty(b), if self.ty(b).bits() == 32 { 0x7f80_0000 } else { 0x7ff << 52 });
        if self.known(a).is_some() {
            return self.extreme(least, b, a);
        }
        let a_wins =
            if least { self.compare(Comparison::FLt, a, b) } else { self.compare(Comparison::FLt, b, a) };
        let winner = self.select(a_wins, a, b);
        // A constant that is a number needs no more, unless it is the zero that loses a tie.
        let losing_zero = u64::from(!least) << (ty.bits() - 1);
        if self.known(b).is_some_and(|bits| bits & (ty.mask() >> 1) <= infinity && bits != losing_zero) {
            return winner;
        }
        let (b_is_nan, tie) =
            (self.compare(Comparison::Unordered, b, b), self.compare(Comparison::FEq, a, b));
        let winner = self.select(b_is_nan, a, winner);
        let merged = self.binary(if least { BinaryOp::Or } else { BinaryOp::And }, a, b);
        self.select(tie, merged, winner)
    }

    pub fn compare(&mut self, op: Comparison, a: Reg, b: Reg) -> Reg {
        use Comparison::*;
        let ty = self.ty(a).with(Element::Int(1));
        if let Some(constant) = self.fold(Op::Compare(op), &[a, b], ty) {
            return constant;
        }
        let predicate = match op {
            Eq | Ne | SLt | SLe | ULt | ULe => return self.pure(ty, format!("icmp {op} $0, #1"), &[a, b]),
            FEq => "oeq",
            FNe => "one",
            FLt => "olt",
            FLe => "ole",
            FEqU => "ueq",
            FNeU => "une",
            FLtU => "ult",
            FLeU => "ule",
            Ordered => "ord",
            Unordered => "uno",
        };
        let args = [self.float(a), self.float(b)];
        self.pure(ty, format!("fcmp {predicate} $0, #1"), &args)
    }

    /// Compares with a constant on the right.
    pub fn test(&mut self, op: Comparison, a: Reg, bits: u64) -> Reg {
        let b = self.constant(self.ty(a), bits);
        self.compare(op, a, b)
    }

    /// The condition may be one scalar for whole vectors.
    pub fn select(&mut self, condition: Reg, a: Reg, b: Reg) -> Reg {
        if let Some(truth) = self.known(condition).or((a == b).then_some(1)) {
            return if truth != 0 { a } else { b };
        }
        let result = self.pure(self.ty(a), "select $0, $1, $2", &[condition, a, b]);
        self.assume_zeros(result, self.zeros(a).min(self.zeros(b)))
    }

    /// Extends or truncates, as needed.
    pub fn resize(&mut self, a: Reg, bits: u32, signed: bool) -> Reg {
        match self.ty(a).bits().cmp(&bits) {
            std::cmp::Ordering::Equal => a,
            std::cmp::Ordering::Greater => self.convert(Conversion::Truncate, a, bits),
            std::cmp::Ordering::Less if signed => self.convert(Conversion::SignExtend, a, bits),
            std::cmp::Ordering::Less => self.convert(Conversion::ZeroExtend, a, bits),
        }
    }

    pub fn convert(&mut self, op: Conversion, a: Reg, bits: u32) -> Reg {
        use Conversion::*;
        if let Some(constant) = self.fold(Op::Convert(op), &[a], self.ty(a).with(Element::Int(bits))) {
            return constant;
        }
        let (opcode, source) = match op {
            ZeroExtend | SignExtend | Truncate => {
                let result = self.cast(op.name(), a, Element::Int(bits));
                return self.assume_zeros(result, self.zeros(a));
            }
            FloatToSigned | FloatToUnsigned => return self.saturate(op == FloatToSigned, a, bits),
            SignedToFloat => ("sitofp", a),
            UnsignedToFloat => ("uitofp", a),
            FloatWiden => ("fpext", self.float(a)),
            FloatNarrow => ("fptrunc", self.float(a)),
        };
        let result = self.cast(opcode, source, Element::Float(bits));
        self.integer(result)
    }

    /// LLVM's own saturating conversion goes a lane at a time on x86.
    fn saturate(&mut self, signed: bool, a: Reg, bits: u32) -> Reg {
        let (from, to) = (self.ty(a), self.ty(a).with(Element::Int(bits)));
        let (least, most) = if signed { (!(to.mask() >> 1), to.mask() >> 1) } else { (0, to.mask()) };
        let limit = 2f64.powi(bits as i32 - i32::from(signed));
        let [low, high] = [if signed { -limit } else { 0.0 }, limit].map(|real| {
            self.constant(
                from,
                if from.bits() == 32 { (real as f32).to_bits().into() } else { real.to_bits() },
            )
        });
        let real = self.float(a);
        let mut result = self.cast(if signed { "fptosi" } else { "fptoui" }, real, to.element);
        let tests = [
            (Comparison::FLt, a, low, least),
            (Comparison::FLe, high, a, most),
            (Comparison::Unordered, a, a, 0),
        ];
        for (op, left, right, bits) in tests {
            let (outside, bound) = (self.compare(op, left, right), self.constant(to, bits));
            result = self.select(outside, bound, result);
        }
        result
    }

    pub fn splat(&mut self, scalar: Reg, lanes: u32) -> Reg {
        let ty = self.ty(scalar).times(lanes);
        if let Some(bits) = self.known(scalar) {
            return self.constant(ty, bits);
        }
        let first = self.pure(ty, format!("insertelement {ty} poison, $0, i32 0"), &[scalar]);
        let all = self.pure(
            ty,
            format!("shufflevector $0, {ty} poison, <{lanes} x i32> zeroinitializer"),
            &[first],
        );
        self.assume_zeros(all, self.zeros(scalar))
    }

    pub fn extract(&mut self, vector: Reg, lane: Reg) -> Reg {
        let ty = self.ty(vector).scalar();
        if let (Some(elements), Some(lane)) = (self.elements(vector), self.known(lane)) {
            return self.constant(ty, elements[lane as usize]);
        }
        let element = self.pure(ty, "extractelement $0, $1", &[vector, lane]);
        self.assume_zeros(element, self.zeros(vector))
    }

    /// Picks that are known only at run time, each less than the vector's length. LLVM makes one instruction of this.
    pub fn permute(&mut self, vector: Reg, picks: Reg) -> Reg {
        (0..self.ty(picks).count()).fold(vector, |permuted, lane| {
            let at = self.constant(Ty::int(32), lane.into());
            let pick = self.extract(picks, at);
            let element = self.extract(vector, pick);
            self.insert(permuted, element, lane)
        })
    }

    pub fn insert(&mut self, vector: Reg, element: Reg, lane: u32) -> Reg {
        self.pure(self.ty(vector), format!("insertelement $0, $1, i32 {lane}"), &[vector, element])
    }

    /// The chosen elements of `sources`, which count as one vector and all have one type.
    pub fn shuffle(&mut self, sources: &[Reg], picks: &[u32]) -> Reg {
        let (length, ty) = (self.ty(sources[0]).count(), self.ty(sources[0]).times(picks.len() as u32));
        let mut used: Vec<u32> = picks.iter().map(|pick| pick / length).collect();
        used.sort_unstable();
        used.dedup();
        if used.len() > 2 {
            let split = used[used.len() / 2] * length;
            let halves = [(false, used[0] * length), (true, split)].map(|(upper, filler)| {
                let within = picks.iter().map(|&pick| if (pick >= split) == upper { pick } else { filler });
                self.shuffle(sources, &within.collect::<Vec<_>>())
            });
            let blend =
                (0..).zip(picks).map(|(lane, &pick)| lane + if pick >= split { ty.count() } else { 0 });
            return self.shuffle(&halves, &blend.collect::<Vec<_>>());
        }
        let [a, b] = [used[0], used[used.len() - 1]].map(|source| sources[source as usize]);
        let picks: Vec<u32> = picks
            .iter()
            .map(|pick| pick % length + if pick / length == used[0] { 0 } else { length })
            .collect();
        if picks.iter().copied().eq(0..length) {
            return a;
        }
        if let (Some(a), Some(b)) = (self.elements(a), self.elements(b)) {
            let both = [&a[..], &b[..]].concat();
            return self.constants(ty, picks.iter().map(|&pick| both[pick as usize]));
        }
        let picks = self.constants(Ty::int(32).times(ty.count()), picks.into_iter().map(u64::from));
        self.pure(ty, "shufflevector $0, $1, $2", &[a, b, picks])
    }

    /// A predicate vector as an integer with a bit for each lane.
    pub fn lane_bits(&mut self, predicates: Reg) -> Reg {
        let ty = Ty::int(self.ty(predicates).count());
        match self.elements(predicates) {
            Some(lanes) => self.constant(ty, lanes.iter().rev().fold(0, |bits, lane| bits << 1 | lane)),
            None => self.bitcast(predicates, ty),
        }
    }

    /// A predicate vector in the form that is cheapest to keep across basic blocks and in memory.
    ///
    /// Without mask registers LLVM would keep it packed in narrow lanes, and unpack it for each use.
    /// An empty `asm` hides from it that the wide lanes are only truth values.
    pub fn store_form(&mut self, predicates: Reg) -> Reg {
        if !self.wide_masks {
            return predicates;
        }
        if let Kind::Instruction { text, args } = &self.node(predicates).kind
            && text.starts_with("icmp slt")
            && self.ty(args[0]).bits() == 32
            && self.known(args[1]) == Some(0)
        {
            return args[0];
        }
        let wide = self.resize(predicates, 32, true);
        let ty = self.ty(wide);
        if self.elements(wide).is_some() {
            return wide;
        }
        self.pure(ty, format!("call {ty} asm \"\", \"=x,0\"($0) nounwind willreturn memory(none)"), &[wide])
    }

    /// Undoes [`Function::store_form`].
    pub fn use_form(&mut self, stored: Reg) -> Reg {
        if self.ty(stored).bits() == 1 { stored } else { self.test(Comparison::SLt, stored, 0) }
    }
}
