//! A group of threads' values, each kept in the cheapest shape that is exact.
//!
//! ```text
//! blockIdx.x * 256 + threadIdx.x     affine: one scalar, plus constants 0, 1, 2, ...
//! i * n + k                          stepped: affine, plus the lane's number times a scalar
//! out + 4 * (long)(i - 1)            indexed: the widening is put off until it is used
//! i < n                              tested: two scalars say "all lanes" and "no lane"
//! in[i]                              vector: a register for each chunk
//! ```
//!
//! Shapes are found by computing with them, so there is no analysis to keep in step with the code.
//! Where control flow meets they are joined, as [`Form`]s.

mod access;
mod address;
mod algebra;
mod atomic;
mod directed;
mod form;
mod gather;
mod lane_loop;
mod mask;
mod warp;

use std::rc::Rc;

pub use access::Transfer;
pub use address::Memory;
pub use form::{Form, fork};
pub use gather::RECORD_BYTES;
pub use lane_loop::{count_up, do_while, for_each_lane};
pub use mask::Mask;
use smallvec::SmallVec;
use warploom_ir::{BinaryOp, Op, Type};

use crate::layout::Layout;
use crate::llvm::{Function, Reg, Ty};

/// One value in all threads of a group: a [`Row`] for each row.
pub type Lanes = Vec<Row>;
pub type Chunks = SmallVec<[Reg; 4]>;

#[derive(Clone, PartialEq)]
pub struct Row {
    pub ty: Type,
    shape: Shape,
}

#[derive(Clone, PartialEq)]
enum Shape {
    /// No thread that matters reads it.
    Undefined,
    Affine(Affine),
    /// Lane `i` also adds `i` times this scalar.
    Stepped(Affine, Reg),
    Vector(Chunks),
    Indexed(Rc<Indexed>),
    Tested(Rc<Tested>),
}

/// Lane `i` holds `base + offsets[i]`, wrapping at the type's width. A constant has no base.
#[derive(Clone, PartialEq)]
struct Affine {
    base: Option<Reg>,
    offsets: Rc<[u64]>,
}

/// A 64-bit sum of `start` and of widened 32-bit rows.
#[derive(Clone, PartialEq)]
struct Indexed {
    start: Affine,
    terms: Vec<Term>,
}

#[derive(Clone, PartialEq)]
struct Term {
    index: Row,
    signed: bool,
    scale: u64,
}

/// A predicate with two scalar tests, each of which may fail although it could hold.
#[derive(PartialEq)]
struct Tested {
    all: Reg,
    none: Reg,
    exact: Recipe,
    /// How many operations `exact` takes.
    cost: u32,
}

#[derive(PartialEq)]
enum Recipe {
    Apply(Op, Vec<Row>),
    /// An integer with a bit for each lane.
    Bits(Reg),
}

impl Affine {
    fn is_uniform(&self) -> bool {
        self.offsets.iter().all(|&offset| offset == self.offsets[0])
    }

    /// Each lane's distance from the first.
    fn distances(&self, ty: Type) -> Vec<i64> {
        self.offsets.iter().map(|offset| ty.signed(offset.wrapping_sub(self.offsets[0]))).collect()
    }
}

impl Row {
    pub fn undefined(ty: Type) -> Self {
        Self { ty, shape: Shape::Undefined }
    }

    pub fn is_undefined(&self) -> bool {
        self.shape == Shape::Undefined
    }

    fn affine(&self) -> Option<&Affine> {
        match &self.shape {
            Shape::Affine(affine) => Some(affine),
            _ => None,
        }
    }

    fn constants(&self) -> Option<&Rc<[u64]>> {
        self.affine().filter(|affine| affine.base.is_none()).map(|affine| &affine.offsets)
    }

    /// The constant that all lanes hold, if there is one.
    pub fn known(&self) -> Option<u64> {
        self.constants().filter(|_| self.is_uniform()).map(|all| all[0])
    }

    pub fn is_uniform(&self) -> bool {
        self.affine().is_some_and(Affine::is_uniform)
    }
}

/// Emits the operations of one group.
pub struct Simd {
    pub f: Function,
    pub layout: Layout,
    /// Whether masked accesses exist for bytes, and scatters at all.
    rich_masks: bool,
    /// Stack room for lanes that are handled one at a time.
    scratch: Vec<Reg>,
}

impl AsMut<Self> for Simd {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Simd {
    pub fn new(layout: Layout, target: &crate::Target) -> Self {
        Self {
            f: Function::new(target.wide_masks),
            layout,
            rich_masks: !target.wide_masks,
            scratch: Vec::new(),
        }
    }

    /// `base + offset(lane)` in each lane.
    pub fn affine(&mut self, ty: Type, base: Option<Reg>, offset: impl Fn(usize) -> u64) -> Row {
        let constant = base.and_then(|base| self.f.known(base));
        let lane = |lane| offset(lane).wrapping_add(constant.unwrap_or(0)) & ty.mask();
        let offsets = (0..self.layout.run as usize).map(lane).collect();
        Row { ty, shape: Shape::Affine(Affine { base: base.filter(|_| constant.is_none()), offsets }) }
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Row {
        self.affine(ty, None, |_| bits)
    }

    pub fn uniform(&mut self, ty: Type, scalar: Reg) -> Row {
        self.affine(ty, Some(scalar), |_| 0)
    }

    /// The same row throughout the group.
    pub fn repeated(&self, row: Row) -> Lanes {
        vec![row; self.layout.rows as usize]
    }

    pub fn row_of(&mut self, ty: Type, chunks: Chunks) -> Row {
        match chunks.iter().map(|&chunk| self.f.elements(chunk)).collect::<Option<Vec<_>>>() {
            Some(constants) => {
                let constants = constants.concat();
                self.affine(ty, None, |lane| constants[lane])
            }
            None => Row { ty, shape: Shape::Vector(chunks) },
        }
    }

    fn affine_lane(&mut self, ty: Type, base: Option<Reg>, offset: u64) -> Reg {
        let offset = self.f.constant(Ty::of(ty), offset);
        base.map_or(offset, |base| self.f.binary(BinaryOp::Add, base, offset))
    }

    /// The value in the row's first lane.
    pub fn first(&mut self, row: &Row) -> Reg {
        if let Shape::Affine(affine) | Shape::Stepped(affine, _) = &row.shape {
            return self.affine_lane(row.ty, affine.base, affine.offsets[0]);
        }
        let (chunk, lane) = (self.vector(row)[0], self.f.constant(Ty::int(32), 0));
        self.f.extract(chunk, lane)
    }

    /// The one value that all threads of the group hold, if that is their shape.
    pub fn scalar(&mut self, lanes: &Lanes) -> Option<Reg> {
        let same =
            lanes.iter().all(|row| *row == lanes[0]) && (lanes[0].is_uniform() || lanes[0].is_undefined());
        same.then(|| self.first(&lanes[0]))
    }

    /// The row in vector registers.
    pub fn vector(&mut self, row: &Row) -> Chunks {
        let (width, ty) = (self.layout.width, Ty::of(row.ty).times(self.layout.width));
        match &row.shape {
            Shape::Vector(chunks) => chunks.clone(),
            Shape::Undefined => (0..self.layout.chunks()).map(|_| self.f.constant(ty, 0)).collect(),
            Shape::Affine(affine) if affine.is_uniform() => {
                let scalar = self.first(row);
                SmallVec::from_elem(self.f.splat(scalar, width), self.layout.chunks())
            }
            Shape::Affine(Affine { base, offsets }) => {
                let base = base.map(|base| self.f.splat(base, width));
                let chunk = |offsets: &[u64]| {
                    let offsets = self.f.constants(ty, offsets.iter().copied());
                    base.map_or(offsets, |base| self.f.binary(BinaryOp::Add, base, offsets))
                };
                offsets.chunks(width as usize).map(chunk).collect()
            }
            Shape::Stepped(start, step) => {
                let (step, lanes) =
                    (self.uniform(row.ty, *step), self.affine(row.ty, None, |lane| lane as u64));
                let steps = Row {
                    ty: row.ty,
                    shape: Shape::Vector(self.chunkwise(Op::Binary(BinaryOp::Mul), &[lanes, step], row.ty)),
                };
                self.chunkwise(
                    Op::Binary(BinaryOp::Add),
                    &[steps, Row { ty: row.ty, shape: Shape::Affine(start.clone()) }],
                    row.ty,
                )
            }
            Shape::Indexed(indexed) => {
                let mut sum = self.vector(&Row { ty: row.ty, shape: Shape::Affine(indexed.start.clone()) });
                for term in &indexed.terms {
                    for (sum, index) in sum.iter_mut().zip(self.vector(&term.index)) {
                        let wide = self.f.resize(index, 64, term.signed);
                        let scaled = self.f.immediate(BinaryOp::Mul, wide, term.scale);
                        *sum = self.f.binary(BinaryOp::Add, *sum, scaled);
                    }
                }
                sum
            }
            Shape::Tested(tested) => match &tested.exact {
                Recipe::Apply(op, args) => self.chunkwise(*op, args, row.ty),
                Recipe::Bits(bits) => self.expand_bits(*bits),
            },
        }
    }

    fn chunkwise(&mut self, op: Op, args: &[Row], to: Type) -> Chunks {
        let args: Vec<Chunks> = args.iter().map(|arg| self.vector(arg)).collect();
        let chunk =
            |chunk: usize| self.f.compute(op, &args.iter().map(|arg| arg[chunk]).collect::<Chunks>(), to);
        (0..args[0].len()).map(chunk).collect()
    }
}
