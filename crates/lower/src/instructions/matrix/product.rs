//! `mma` and `wmma.mma`: each lane fetches the rows and columns that it needs by shuffles, whose
//! source lanes depend on the lane number alone, and sums their products in order.

use rustc_hash::FxHashMap;
use warploom_ir::{DirectedOp, Op, Rounding, Special, Type, UnaryOp, Value};
use warploom_ptx::{self as ptx, Operand};

use super::{Element, Layout, Shape, position};
use crate::build::Term;
use crate::error::{Result, invalid, unsupported};
use crate::instructions::formats::{Format, Round};
use crate::instructions::integer::add_saturating;
use crate::instructions::warp::Members;
use crate::opcodes::Instruction;
use crate::translate::{Translator, width};

/// The whole warp, with each shuffle done once.
#[derive(Default)]
struct Warp<'b>(FxHashMap<(Value, Value), Term<'b>>);

impl<'b> Warp<'b> {
    fn read(&mut self, value: Term<'b>, lane: Term<'b>) -> Term<'b> {
        *self.0.entry((value.value, lane.value)).or_insert_with(|| Members(lane.with(-1)).read(value, lane))
    }

    /// An element of a register in another lane. A float is widened by its owner, who has fewer to do.
    fn element(&mut self, element: Element, register: Term<'b>, lane: Term<'b>, index: u32) -> Term<'b> {
        match element {
            Element::Float(format) => {
                self.read(format.widen(register.unpack(format.ty())[index as usize]), lane)
            }
            Element::Tensor => self.read(register & !0x1fff, lane),
            Element::Integer { bits: 1, .. } => self.read(register, lane),
            Element::Integer { bits, signed } => self.read(register, lane).field(index * bits, bits, signed),
        }
    }
}

struct Factor<'b> {
    layout: Layout,
    registers: Vec<Term<'b>>,
}

impl<'b> Factor<'b> {
    fn read(t: &mut Translator<'b>, i: &Instruction, operand: &Operand, layout: Layout) -> Result<Self> {
        Ok(Self { layout, registers: t.read_vector(operand, layout.element.register(), layout.listed(i))? })
    }

    /// Element `k` of the row or column that `group` holds of a tile.
    fn element(&self, warp: &mut Warp<'b>, tile: u32, group: Term<'b>, k: u32) -> Term<'b> {
        let per_register = self.layout.element.per_register();
        let register = self.registers[self.layout.register(tile, k / per_register / 4)];
        warp.element(self.layout.element, register, group * 4 + k / per_register % 4, k % per_register)
    }
}

/// The elements of D, A, B and C.
fn elements(i: &Instruction) -> Result<[Element; 4]> {
    let half = Element::Float(Format::Half);
    let all @ [d, a, b, c] = match Element::all(i)[..] {
        [d, c] if i.name == "wmma" => [d, half, half, c],
        [d, a, b, c] => [d, a, b, c],
        _ => return invalid("expected four types"),
    };
    // The width in which a type is summed, and whether as an integer.
    let sums = |element: Element| (element.register().bits(), matches!(element, Element::Integer { .. }));
    let accumulates = |element: Element| element != Element::Tensor && element.bits() >= 16;
    if all.iter().all(|&it| sums(it) == sums(d)) && a.bits() == b.bits() && accumulates(c) && accumulates(d) {
        return Ok(all);
    }
    invalid("these types cannot be multiplied")
}

fn read_sums<'b>(t: &mut Translator<'b>, c: &Operand, element: Element, count: u32) -> Result<Vec<Term<'b>>> {
    let registers = t.read_vector(c, element.register(), (count / element.per_register()) as usize)?;
    let Element::Float(format) = element else { return Ok(registers) };
    Ok(registers
        .into_iter()
        .flat_map(|register| register.unpack(format.ty()))
        .map(|bits| format.widen(bits))
        .collect())
}

fn write_sums<'b>(t: &mut Translator<'b>, d: &Operand, element: Element, sums: &[Term<'b>]) -> Result {
    let round = |&sum: &Term<'b>| {
        if let Element::Float(format) = element { format.round(sum, Round::Nearest) } else { sum }
    };
    let pack = |sums: &[Term<'b>]| {
        Term::pack(&sums.iter().map(round).collect::<Vec<_>>(), width(element.register()))
    };
    t.write_vector(d, &sums.chunks(element.per_register() as usize).map(pack).collect::<Vec<_>>(), false)
}

/// `c` plus the products of the pairs.
fn accumulate<'b>(
    i: &Instruction,
    element: Element,
    c: Term<'b>,
    pairs: impl Iterator<Item = [Term<'b>; 2]>,
) -> Term<'b> {
    let Element::Integer { bits, .. } = element else {
        let direction = i.modifiers.iter().find_map(|modifier| Rounding::from_name(modifier));
        let fma = direction.map_or(Op::Fma, |direction| Op::Directed(DirectedOp::Fma, direction));
        return pairs.fold(c, |sum, [a, b]| c.builder.pure(fma, &[a, b, sum], c.ty));
    };
    let product = |[a, b]: [Term<'b>; 2]| match bits {
        1 => if i.has("xor") { a ^ b } else { a & b }.unary(UnaryOp::Popcount),
        _ => a * b,
    };
    let sum = pairs.fold(c.with(0), |sum, pair| sum + product(pair));
    if i.has("satfinite") { add_saturating(c, sum) } else { c + sum }
}

pub fn multiply(t: &mut Translator, i: &Instruction) -> Result {
    let (shape, [d_element, a_element, b_element, c_element]) = (Shape::of(i)?, elements(i)?);
    if shape.k == 4 && a_element == Element::Float(Format::Half) {
        return multiply_by_quad_pairs(t, i, d_element, c_element);
    }
    let sparse = i.has("sp") || i.has("sp::ordered_metadata");
    i.expect_operands(if sparse { 6 } else { 4 })?;
    let stored = Shape { k: shape.k >> u32::from(sparse), ..shape };
    let a = Factor::read(t, i, &i.operands[1], Layout::new(a_element, stored, !shape.transposed())?)?;
    let b = Factor::read(t, i, &i.operands[2], Layout::new(b_element, shape, shape.transposed())?)?;
    let (left, right) = if shape.transposed() { (b, a) } else { (a, b) };
    let sums = read_sums(t, &i.operands[3], c_element, shape.accumulators().count() as u32)?;
    let sparsity = if sparse { Some(Sparsity::read(t, i, a_element, stored.k)?) } else { None };

    let ((group, place), mut warp) = (position(t), Warp::default());
    let sum = |([row, column, pair], c): ([u32; 3], _)| {
        let other = place * 2 + pair;
        let steps = (0..stored.k).step_by(if a_element.bits() == 1 { 32 } else { 1 });
        let pairs = steps.map(|k| {
            let partner = match &sparsity {
                Some(sparsity) => {
                    sparsity.pick(&mut warp, row, group, k, |warp, k| right.element(warp, column, other, k))
                }
                None => right.element(&mut warp, column, other, k),
            };
            [left.element(&mut warp, row, group, k), partner]
        });
        accumulate(i, a_element, c, pairs)
    };
    let sums: Vec<_> = shape.accumulators().zip(sums).map(sum).collect();
    write_sums(t, &i.operands[0], d_element, &sums)
}

/// Where the stored half of a sparse A belongs. Two bits say which of four places each unit has.
struct Sparsity<'b> {
    metadata: Term<'b>,
    /// The first lane of a group whose metadata counts.
    first: Term<'b>,
    element_bits: u32,
    unit_bits: u32,
}

impl<'b> Sparsity<'b> {
    fn read(t: &mut Translator<'b>, i: &Instruction, element: Element, stored: u32) -> Result<Self> {
        let (element_bits, unit_bits) = (element.bits(), element.bits().clamp(8, 16));
        let first = t.read(&i.operands[5], ptx::Type::U32)? * (stored * element_bits / unit_bits / 8);
        Ok(Self { metadata: t.read(&i.operands[4], ptx::Type::B32)?, first, element_bits, unit_bits })
    }

    /// The element of B that goes with stored element `k` of the lane's row in a tile.
    fn pick(
        &self,
        warp: &mut Warp<'b>,
        tile: u32,
        group: Term<'b>,
        k: u32,
        mut dense: impl FnMut(&mut Warp<'b>, u32) -> Term<'b>,
    ) -> Term<'b> {
        let (unit, within) = (k * self.element_bits / self.unit_bits, k * self.element_bits % self.unit_bits);
        let (lane, bit) = match self.unit_bits {
            16 => (unit / 8, 16 * tile + unit % 8 * 2),
            _ => (unit / 16 * 2 + tile, unit % 16 * 2),
        };
        let word = warp.read(self.metadata, group * 4 + self.first + lane);
        let [w, x, y, z] = [0, 1, 2, 3]
            .map(|place| dense(warp, ((unit / 2 * 4 + place) * self.unit_bits + within) / self.element_bits));
        word.bit(bit + 1).select(word.bit(bit).select(z, y), word.bit(bit).select(x, w))
    }
}

/// Volta's `m8n8k4`: four products at once, each on four neighbouring lanes and the four 16 above them.
fn multiply_by_quad_pairs<'b>(
    t: &mut Translator<'b>,
    i: &Instruction,
    d_element: Element,
    c_element: Element,
) -> Result {
    let [d, a, b, c] = i.operands()?;
    let (a, b) = (t.read_vector(a, ptx::Type::B32, 2)?, t.read_vector(b, ptx::Type::B32, 2)?);
    let orders: Vec<_> = i.modifiers.iter().filter(|order| matches!(**order, "row" | "col")).collect();
    let [&a_order, &b_order] = orders[..] else { return invalid("expected two layouts") };
    if c_element != d_element {
        return unsupported("different types for C and D are not supported in this shape");
    }
    let (lane, mut warp) = (t.b.special(Special::LaneId), Warp::default());
    let sums = read_sums(t, c, c_element, 8)?;
    // Element `k` of row or column `outer`. Either a lane holds one such line, or one `k` of four lines.
    let mut element = |registers: &[_], by_line: bool, outer: Term<'b>, k: u32| {
        let k = lane.with(k);
        let (holder, index) = if by_line { (outer & 3, k) } else { (k, outer & 3) };
        let source = lane & 12 | (outer & 4) << 2 | holder;
        let word = index.bit(1).select(warp.read(registers[1], source), warp.read(registers[0], source));
        Format::Half.widen((word >> ((index & 1) << 4)).to(Type::B16))
    };
    let mut results = Vec::new();
    for (index, sum) in (0u32..).zip(sums) {
        let (row, column) = match c_element.bits() {
            16 => (lane & 3, lane.with(index)),
            _ => (lane & 1 | index & 2, lane & 2 | index & 5),
        };
        let row = row | lane >> 2 & 4;
        let pairs =
            (0..4).map(|k| [element(&a, a_order == "row", row, k), element(&b, b_order == "col", column, k)]);
        results.push(accumulate(i, Element::Float(Format::Half), sum, pairs));
    }
    write_sums(t, d, d_element, &results)
}
