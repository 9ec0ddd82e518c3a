//! Registers: rows of 32 lanes, in a narrow file for values up to 32 bits and a wide one for `b64`.
//!
//! Each file starts with the rows that a block's warps have in common: values that are the same for
//! all threads, and temporaries that die before any other lanes can run. Those are written whole,
//! and stay in the first-level cache. Each warp's private rows follow. A lane of those belongs to
//! its thread alone, so a write leaves idle lanes as they were.

use warploom_ir::{Type, WARP_SIZE};

pub const LANES: usize = WARP_SIZE as usize;
pub const HALF: usize = LANES / 2;

/// A set of a warp's lanes, a bit for each.
pub type Mask = u32;

/// The positions of the set bits, in rising order.
#[inline(always)]
pub fn each_bit(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| first_bit(mask));
        mask &= mask.wrapping_sub(1);
        bit
    })
}

#[inline(always)]
pub fn first_bit(mask: u32) -> usize {
    mask.trailing_zeros() as usize % LANES
}

/// The lanes in which a predicate holds. Idle lanes may hold any bits.
#[inline(always)]
pub fn mask_of(predicate: &[u32; LANES]) -> Mask {
    let mut mask = 0;
    for (lane, &holds) in predicate.iter().enumerate() {
        mask |= (holds & 1) << lane;
    }
    mask
}

/// The row with `value(lane)` in each lane.
#[inline(always)]
pub fn row_of<T: Lane>(value: impl Fn(usize) -> u64) -> [T; LANES] {
    let mut row = [T::default(); LANES];
    for (lane, each) in row.iter_mut().enumerate() {
        *each = T::from_bits(value(lane));
    }
    row
}

/// A row in which each half of the warp counts up by one stride. Halves, because a block is often 16 threads wide.
#[derive(Clone, Copy)]
pub struct Progression {
    /// The values in lanes 0 and 16.
    pub firsts: [u64; 2],
    pub stride: u64,
}

/// Whether each half of a row counts up by `stride`, in the arithmetic of its lanes.
#[inline(always)]
pub fn has_stride<T: Lane>(row: &[T; LANES], stride: u64) -> bool {
    let expected =
        |half: usize, lane: usize| row[half * HALF].into().wrapping_add(stride.wrapping_mul(lane as u64));
    if T::from_bits(expected(0, 1)) != row[1] {
        return false;
    }
    let mut differences = T::default();
    for lane in 0..HALF {
        let low = row[lane].into() ^ expected(0, lane);
        let high = row[HALF + lane].into() ^ expected(1, lane);
        differences = T::from_bits(differences.into() | low | high);
    }
    differences == T::default()
}

/// A row of either file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Register(u32);

impl Register {
    const PRIVATE: u32 = 1 << 31;

    pub fn is_private(self) -> bool {
        self.0 & Self::PRIVATE != 0
    }
}

/// A register, with the type that tells its file.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub register: Register,
    pub ty: Type,
}

impl Operand {
    pub fn is_wide(self) -> bool {
        self.ty == Type::B64
    }

    pub fn same_row(self, other: Self) -> bool {
        self.register == other.register && self.is_wide() == other.is_wide()
    }
}

/// How many rows a program uses, by `[wide][private]`.
#[derive(Clone, Copy, Default)]
pub struct RowCounts([[u32; 2]; 2]);

impl RowCounts {
    /// A register that nothing else uses.
    pub fn fresh(&mut self, ty: Type, private: bool) -> Operand {
        let count = &mut self.0[usize::from(ty == Type::B64)][usize::from(private)];
        *count += 1;
        Operand { register: Register((*count - 1) | if private { Register::PRIVATE } else { 0 }), ty }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row<T>([T; LANES]);

#[derive(Default)]
pub struct File<T> {
    rows: Vec<Row<T>>,
    common: u32,
    private: u32,
    /// What turns a private register into the index of the running warp's row.
    bias: u32,
}

impl<T: Lane> File<T> {
    fn prepare(&mut self, [common, private]: [u32; 2], warps: usize) {
        (self.common, self.private) = (common, private);
        let needed = common as usize + private as usize * warps;
        self.rows.resize(needed.max(self.rows.len()), Row::default());
    }

    fn select(&mut self, warp: usize) {
        self.bias = (self.common + self.private * warp as u32) ^ Register::PRIVATE;
    }

    #[inline(always)]
    fn index(&self, register: Register) -> usize {
        let if_private = (register.0 as i32 >> 31) as u32;
        register.0.wrapping_add(self.bias & if_private) as usize
    }
}

/// What a row is made of. A narrower value is kept zero-extended, and a predicate as 0 or 1.
pub trait Lane: Copy + Default + PartialEq + Into<u64> + 'static {
    fn from_bits(bits: u64) -> Self;
    fn file(registers: &Registers) -> &File<Self>;
    fn file_mut(registers: &mut Registers) -> &mut File<Self>;
}

macro_rules! lane {
    ($ty:ty, $file:ident) => {
        impl Lane for $ty {
            #[inline(always)]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn file(registers: &Registers) -> &File<Self> {
                &registers.$file
            }

            #[inline(always)]
            fn file_mut(registers: &mut Registers) -> &mut File<Self> {
                &mut registers.$file
            }
        }
    };
}
lane!(u32, narrow);
lane!(u64, wide);

#[derive(Default)]
pub struct Registers {
    narrow: File<u32>,
    wide: File<u64>,
    active: Mask,
    /// Whether all idle lanes have exited, so that nothing in them needs keeping.
    alone: bool,
    /// All ones in each lane of `chosen_lanes`, which is the last set of active lanes that were not alone.
    chosen: Row<u32>,
    chosen_lanes: Mask,
}

impl Registers {
    pub fn prepare(&mut self, counts: RowCounts, warps: usize) {
        self.narrow.prepare(counts.0[0], warps);
        self.wide.prepare(counts.0[1], warps);
    }

    /// Turns to a warp's private rows.
    pub fn select(&mut self, warp: usize) {
        self.narrow.select(warp);
        self.wide.select(warp);
    }

    /// Says which lanes run, out of those that have not exited.
    #[inline(always)]
    pub fn activate(&mut self, active: Mask, live: Mask) {
        (self.active, self.alone) = (active, active == live);
        if !self.alone && self.chosen_lanes != active {
            self.chosen_lanes = active;
            self.chosen.0 = row_of(|lane| u64::from(active & (1 << lane) != 0).wrapping_neg());
        }
    }

    #[inline(always)]
    pub fn active(&self) -> Mask {
        self.active
    }

    #[inline(always)]
    pub fn row<T: Lane>(&self, register: Register) -> &[T; LANES] {
        let file = T::file(self);
        &file.rows[file.index(register)].0
    }

    /// For a caller that writes only the active lanes.
    #[inline(always)]
    pub fn row_mut<T: Lane>(&mut self, register: Register) -> &mut [T; LANES] {
        let file = T::file_mut(self);
        let index = file.index(register);
        &mut file.rows[index].0
    }

    /// Writes the active lanes, and any others that do not matter.
    #[inline(always)]
    pub fn write<T: Lane>(&mut self, register: Register, values: [T; LANES]) {
        if self.alone || !register.is_private() {
            *self.row_mut(register) = values;
            return;
        }
        // As bit arithmetic on a stored mask, or it would become a masked store, which is slow.
        let row = self.row::<T>(register);
        let blended = row_of::<T>(|lane| {
            let (old, new): (u64, u64) = (row[lane].into(), values[lane].into());
            old ^ ((old ^ new) & self.chosen.0[lane] as i32 as u64)
        });
        *self.row_mut(register) = blended;
    }

    pub fn get(&self, operand: Operand, lane: usize) -> u64 {
        match operand.is_wide() {
            true => self.row::<u64>(operand.register)[lane],
            false => self.row::<u32>(operand.register)[lane].into(),
        }
    }

    pub fn set(&mut self, operand: Operand, lane: usize, bits: u64) {
        match operand.is_wide() {
            true => self.row_mut::<u64>(operand.register)[lane] = bits,
            false => self.row_mut::<u32>(operand.register)[lane] = (bits & operand.ty.mask()) as u32,
        }
    }

    /// Gives all active lanes the same value.
    pub fn fill(&mut self, operand: Operand, bits: u64) {
        match operand.is_wide() {
            true => self.write(operand.register, [bits; LANES]),
            false => self.write(operand.register, [(bits & operand.ty.mask()) as u32; LANES]),
        }
    }

    /// A row of either width, as wide lanes.
    pub fn save(&self, operand: Operand) -> [u64; LANES] {
        match operand.is_wide() {
            true => *self.row(operand.register),
            false => self.row::<u32>(operand.register).map(u64::from),
        }
    }

    #[inline]
    pub fn progression(&self, operand: Operand) -> Option<Progression> {
        #[inline(always)]
        fn of<T: Lane>(row: &[T; LANES]) -> Option<Progression> {
            let firsts = [row[0].into(), row[HALF].into()];
            let stride = T::from_bits(row[1].into().wrapping_sub(firsts[0])).into();
            has_stride(row, stride).then_some(Progression { firsts, stride })
        }
        match operand.is_wide() {
            _ if self.active != Mask::MAX => None,
            true => of::<u64>(self.row(operand.register)),
            false => of::<u32>(self.row(operand.register)),
        }
    }

    pub fn restore(&mut self, operand: Operand, saved: &[u64; LANES]) {
        match operand.is_wide() {
            true => self.write(operand.register, *saved),
            false => self.write::<u32>(operand.register, row_of(|lane| saved[lane])),
        }
    }
}
