//! Moves matrices between memory and a warp's registers. Each lane loads or stores its own elements.

use warploom_ir::{Op, Type};
use warploom_ptx::{self as ptx, Operand};

use super::{Element, Layout, Shape, position};
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::instructions::memory::{pointer, writable};
use crate::instructions::warp::Members;
use crate::opcodes::Instruction;
use crate::translate::{Pointer, Translator, width};

/// A matrix in memory, addressed as its fragment is: by the line that a group holds, and the place along it.
struct Stored<'b> {
    /// The lane's first element.
    start: Pointer<'b>,
    element: Element,
    /// Bytes from one row or column to the next.
    pitch: Term<'b>,
    /// Whether the elements of a line lie side by side.
    contiguous: bool,
}

impl<'b> Stored<'b> {
    /// The matrix has `extents[0]` lines of `extents[1]` elements, of which a lane holds `run` in a row.
    fn new(
        t: &mut Translator<'b>,
        i: &Instruction,
        contiguous: bool,
        extents: [u32; 2],
        run: u32,
    ) -> Result<Self> {
        let element = element(i)?;
        if element.bits() < 8 && !contiguous {
            return invalid("elements of less than a byte must run along the summed dimension");
        }
        let base =
            if i.has("store") { writable(t, i, i.operand(0)?)? } else { pointer(t, i, i.operand(1)?)? };
        let stride = match i.operands.get(2) {
            Some(stride) => t.read(stride, ptx::Type::U32)?,
            None => t.b.word(extents[usize::from(contiguous)]),
        };
        let (pitch, (group, place)) = ((stride.to(base.base.ty) * element.bits()) >> 3, position(t));
        let (outer, inner) = if contiguous { (group, place * run) } else { (place * run, group) };
        let start = base.plus(pitch * outer.to(pitch.ty)).plus((inner * element.bits()) >> 3);
        // The lanes may have written each other's elements just before.
        t.b.effect(Op::WarpSync, &[group.with(-1)], &[]);
        Ok(Self { start, element, pitch, contiguous })
    }

    /// The places of a register's elements, or the one place of them all, each with its width.
    fn places(&self, line: u32, along: u32) -> impl Iterator<Item = (Pointer<'b>, Type)> {
        let count = if self.contiguous { 1 } else { self.element.per_register() };
        (along..along + count).map(move |along| {
            let (outer, inner) = if self.contiguous { (line, along) } else { (along, line) };
            let place = self.start.plus(self.pitch * outer).offset((inner * self.element.bits() / 8).into());
            (place, if self.contiguous { width(self.element.register()) } else { self.element.ty() })
        })
    }

    fn load(&self, line: u32, along: u32) -> Term<'b> {
        let parts: Vec<_> = self.places(line, along).map(|(place, ty)| place.load(ty)).collect();
        Term::pack(&parts, width(self.element.register()))
    }

    fn store(&self, line: u32, along: u32, register: Term<'b>) {
        for (index, (place, ty)) in self.places(line, along).enumerate() {
            place.store(&[register.unpack(ty)[index]]);
        }
    }
}

fn element(i: &Instruction) -> Result<Element> {
    if let [element] = Element::all(i)[..] { Ok(element) } else { invalid("expected one type") }
}

fn by_rows(i: &Instruction) -> Result<bool> {
    i.require(&[("row", true), ("col", false)])
}

/// `wmma.load.a` and `wmma.load.b`.
pub fn load_factor(t: &mut Translator, i: &Instruction) -> Result {
    let (shape, is_a) = (Shape::of(i)?, i.has("a"));
    let layout = Layout::new(element(i)?, shape, is_a != shape.transposed())?;
    let run = layout.element.per_register();
    let stored = Stored::new(t, i, by_rows(i)? == is_a, [8 * layout.tiles, shape.k], run)?;
    let mut parts: Vec<_> =
        (0..layout.tiles).flat_map(|tile| (0..layout.chunks).map(move |chunk| (tile, chunk))).collect();
    parts.sort_by_key(|&(tile, chunk)| layout.register(tile, chunk));
    let registers: Vec<_> =
        parts.into_iter().map(|(tile, chunk)| stored.load(8 * tile, 4 * run * chunk)).collect();
    t.write_vector(
        i.operand(0)?,
        &registers.into_iter().cycle().take(layout.listed(i)).collect::<Vec<_>>(),
        false,
    )
}

/// `wmma.load.c` and `wmma.store.d`.
pub fn move_sums(t: &mut Translator, i: &Instruction) -> Result {
    let shape = Shape::of(i)?;
    let stored =
        Stored::new(t, i, by_rows(i)? != shape.transposed(), shape.tiles().map(|tiles| 8 * tiles), 2)?;
    let firsts = shape.accumulators().step_by(stored.element.per_register() as usize);
    let places: Vec<_> = firsts.map(|[row, column, pair]| (8 * row, 8 * column + pair)).collect();
    if i.has("load") {
        let registers: Vec<_> = places.into_iter().map(|(line, along)| stored.load(line, along)).collect();
        return t.write_vector(i.operand(0)?, &registers, false);
    }
    let registers = t.read_vector(i.operand(1)?, stored.element.register(), places.len())?;
    places
        .into_iter()
        .zip(registers)
        .for_each(|((line, along), register)| stored.store(line, along, register));
    t.b.effect(Op::WarpSync, &[t.b.word(u32::MAX)], &[]);
    Ok(())
}

/// `ldmatrix`: lane `8j + r` gives the address of row `r` of matrix `j`.
pub fn load_rows(t: &mut Translator, i: &Instruction) -> Result {
    let [d, address]: [&Operand; 2] = i.operands()?;
    let (rows, (group, place)) = (pointer(t, i, address)?, position(t));
    let row = |lane| Pointer { base: Members(group.with(-1)).read(rows.base, lane), ..rows };
    let matrix = |index: u32| match i.has("trans") {
        true => Term::pack(
            &[0, 1].map(|pair| row(place * 2 + (8 * index + pair)).plus(group * 2).load(Type::B16)),
            Type::B32,
        ),
        false => row(group + 8 * index).plus(place * 4).load(Type::B32),
    };
    let registers: Vec<_> = (0..i.require(&[("x1", 1), ("x2", 2), ("x4", 4)])?).map(matrix).collect();
    t.write_vector(d, &registers, false)
}

/// `movmatrix`.
pub fn transpose(t: &mut Translator, i: &Instruction) -> Result {
    let ([a], (group, place)) = (t.sources(i, ptx::Type::B32)?, position(t));
    let element = |pair: u32| {
        let word = Members(a.with(-1)).read(a, (place * 2 + pair) * 4 + (group >> 1));
        (word >> ((group & 1) << 4)).to(Type::B16)
    };
    t.write(i.operand(0)?, Term::pack(&[0, 1].map(element), Type::B32))
}
