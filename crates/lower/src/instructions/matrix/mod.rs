//! The matrix instructions, in which a warp holds a matrix in its registers.
//!
//! Nearly all of them use one layout, in tiles of eight rows (of A) or columns (of B). The warp is
//! eight groups of four lanes: a group holds one row or column of a tile, and one register of each
//! of its lanes holds a *chunk*, a run of elements along the summed dimension. Of the product's 8×8
//! tiles, a group holds a row and a lane two neighbouring elements.

pub mod product;
pub mod transfer;

use warploom_ir::{Special, Type};
use warploom_ptx as ptx;

use super::formats::Format;
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::Translator;

/// The type of a matrix's elements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Float(Format),
    Tensor,
    Integer { bits: u32, signed: bool },
}

impl Element {
    /// Those that the instruction names, in order.
    fn all(i: &Instruction) -> Vec<Self> {
        let element =
            |modifier: &&str| match (*modifier, ptx::Type::from_spelling(modifier).and_then(Format::of)) {
                (_, Some(format)) => Some(Self::Float(format)),
                ("tf32", _) => Some(Self::Tensor),
                ("b1" | "s4" | "u4" | "s8" | "u8" | "s32", _) => Some(Self::Integer {
                    bits: modifier[1..].parse().ok()?,
                    signed: modifier.starts_with('s'),
                }),
                _ => None,
            };
        i.modifiers.iter().filter_map(element).collect()
    }

    fn bits(self) -> u32 {
        match self {
            Self::Float(format) => format.ty().bits(),
            Self::Tensor => 32,
            Self::Integer { bits, .. } => bits,
        }
    }

    fn register(self) -> ptx::Type {
        match self {
            Self::Float(Format::Double) => ptx::Type::F64,
            Self::Float(Format::Single) => ptx::Type::F32,
            _ => ptx::Type::B32,
        }
    }

    fn per_register(self) -> u32 {
        self.register().bits() / self.bits()
    }

    /// The width of an element that fills a byte at least.
    fn ty(self) -> Type {
        Type::ALL.iter().copied().find(|ty| ty.bits() >= self.bits().max(8)).unwrap_or(Type::B64)
    }
}

/// A product of an `m × k` and a `k × n` matrix.
#[derive(Clone, Copy)]
struct Shape {
    m: u32,
    n: u32,
    k: u32,
}

impl Shape {
    fn of(i: &Instruction) -> Result<Self> {
        let parse = |modifier: &&str| {
            let (m, rest) = modifier.strip_prefix('m')?.split_once('n')?;
            let (n, k) = rest.split_once('k')?;
            Some(Self { m: m.parse().ok()?, n: n.parse().ok()?, k: k.parse().ok()? })
        };
        i.modifiers.iter().find_map(parse).map_or_else(|| invalid("expected a shape"), Ok)
    }

    /// The hardware has no wide product, so it computes the transpose, and B takes the place of A.
    fn transposed(self) -> bool {
        self.n > self.m
    }

    /// The tiles of the product, down and across, as the hardware sees it.
    fn tiles(self) -> [u32; 2] {
        [self.m.max(self.n) / 8, self.m.min(self.n) / 8]
    }

    /// The tile's row and column, and the place in the lane's pair, of each element of the product.
    fn accumulators(self) -> impl Iterator<Item = [u32; 3]> {
        let [down, across] = self.tiles();
        (0..2 * down * across).map(move |index| [index / 2 % down, index / 2 / down, index % 2])
    }
}

/// Which register holds which part of a factor.
#[derive(Clone, Copy)]
struct Layout {
    element: Element,
    tiles: u32,
    chunks: u32,
    /// The left factor's tiles come in pairs, whose chunks alternate.
    paired: bool,
}

impl Layout {
    fn new(element: Element, shape: Shape, left: bool) -> Result<Self> {
        let (tiles, chunk) = (shape.tiles()[usize::from(!left)], 4 * element.per_register());
        if !shape.k.is_multiple_of(chunk) || shape.k / chunk > 4 {
            return invalid("this shape does not suit the type");
        }
        Ok(Self { element, tiles, chunks: shape.k / chunk, paired: left && tiles > 1 })
    }

    fn registers(self) -> u32 {
        self.tiles * self.chunks
    }

    /// How many registers the instruction lists: `wmma` repeats a factor of halves to fill eight.
    fn listed(self, i: &Instruction) -> usize {
        if i.name == "wmma" && self.element == Element::Float(Format::Half) {
            8
        } else {
            self.registers() as usize
        }
    }

    fn register(self, tile: u32, chunk: u32) -> usize {
        (if self.paired {
            (tile / 2 * self.chunks + chunk) * 2 + tile % 2
        } else {
            tile * self.chunks + chunk
        }) as usize
    }
}

/// The lane's group, and its place there.
fn position<'b>(t: &Translator<'b>) -> (Term<'b>, Term<'b>) {
    let lane = t.b.special(Special::LaneId);
    (lane >> 2, lane & 3)
}
