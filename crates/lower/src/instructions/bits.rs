//! Shifts, bit fields and permutations. They lean on the IR's rule that a long shift empties a value.

use warploom_ir::{BinaryOp, Type, UnaryOp};
use warploom_ptx::Type::{B32, Pred, U32};

use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::Translator;

/// The lowest `count` bits.
fn ones(count: Term) -> Term {
    !(count.with(-1) << count)
}

/// A count under `.clamp` or `.wrap`.
pub(super) fn limited<'b>(i: &Instruction, count: Term<'b>) -> Result<Term<'b>> {
    Ok(if i.require(&[("clamp", true), ("wrap", false)])? { count.umin(32) } else { count & 31 })
}

pub fn shift<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, count] = t.mixed_sources(i, [i.ty()?, U32])?;
    let count = if a.ty == Type::B16 { count.umin(16) } else { count }.to(a.ty);
    Ok(match (i.name, i.signed()) {
        ("shl", _) => a << count,
        (_, true) => a.sshr(count),
        (_, false) => a >> count,
    })
}

pub fn funnel_shift<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [low, high, count] = t.sources(i, B32)?;
    let count = limited(i, count)?;
    let rest = count.with(32) - count;
    Ok(if i.require(&[("l", true), ("r", false)])? {
        high << count | low >> rest
    } else {
        high << rest | low >> count
    })
}

pub fn truth_table(t: &mut Translator, i: &Instruction) -> Result {
    /// Splits on the first input: the result is what it would be without it, flipped where it matters.
    fn expand<'b>(table: u64, inputs: &[Term<'b>], zero: Term<'b>) -> Term<'b> {
        let [first, rest @ ..] = inputs else { return if table & 1 == 1 { !zero } else { zero } };
        expand(table, rest, zero) ^ *first & expand(table ^ table >> (1 << rest.len()), rest, zero)
    }
    let join = i.choose(&[("and", BinaryOp::And), ("or", BinaryOp::Or)]);
    let [a, b, c, table] = t.sources(&i.without_operand_for(if i.has("or") { "or" } else { "and" }), B32)?;
    let Some(table) = table.constant() else { return invalid("the table must be a constant") };
    let d = expand(table, &[a, b, c], a.with(0));
    let Some(join) = join else { return t.write(i.operand(0)?, d) };
    let p = d.ne(0).binary(join, t.read(i.operand(5)?, Pred)?);
    t.write_pair(i.operand(0)?, d, p)
}

/// The highest bit that is not a sign bit.
pub fn find_highest<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a] = t.sources(i, i.ty()?)?;
    let top = a.ty.bits() - 1;
    let zeros = if i.signed() { a ^ a.sshr(top) } else { a }.leading_zeros().to(Type::B32);
    Ok(if i.has("shiftamt") { zeros.unless(zeros.eq(top + 1), -1) } else { zeros.with(top) - zeros })
}

/// The place of the `offset`th set bit from `base`, counting downwards if `offset` is negative.
pub fn find_nth<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [mask, base, offset] = t.sources(i, B32)?;
    let down = offset.slt(0);
    let start = base.unless(down, base.with(31) - base);
    let candidates = mask.unless(down, mask.unary(UnaryOp::ReverseBits)) & base.with(-1) << start;
    let candidates = candidates.unless(offset.eq(0), mask & base.with(1) << base);
    let wanted = offset.smax(-offset).umax(1);
    let up_to = |end: Term<'b>| (candidates & ones(end)).unary(UnaryOp::Popcount);
    let place = [16, 8, 4, 2, 1]
        .into_iter()
        .fold(base.with(0), |place, step| place.unless(up_to(place + step).ult(wanted), place + step));
    Ok(place.unless(down, place.with(31) - place).unless(candidates.unary(UnaryOp::Popcount).ult(wanted), -1))
}

/// A field's start and length. The 32-bit forms read only the low byte of each.
fn field<'b>(start: Term<'b>, length: Term<'b>, ty: Type) -> [Term<'b>; 2] {
    [start, length].map(|number| if ty == Type::B32 { number & 0xff } else { number.to(ty) })
}

pub fn extract<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, start, length] = t.mixed_sources(i, [i.ty()?, U32, U32])?;
    let [start, length] = field(start, length, a.ty);
    if !i.signed() {
        return Ok(a >> start & ones(length));
    }
    let unused = a.with(a.ty.bits()) - length.umin(a.ty.bits());
    Ok((a.sshr(start) << unused).sshr(unused))
}

pub fn insert<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, b, start, length] = t.mixed_sources(i, [i.ty()?, i.ty()?, U32, U32])?;
    let [start, length] = field(start, length, a.ty);
    let mask = ones(length) << start;
    Ok(b & !mask | a << start & mask)
}

pub fn extend<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, length] = t.sources(i, B32)?;
    let unused = a.with(32) - limited(i, length)?;
    Ok(if i.signed() { (a << unused).sshr(unused) } else { a << unused >> unused })
}

pub fn mask<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [start, length] = t.sources(i, B32)?;
    Ok(ones(limited(i, length)?) << limited(i, start)?)
}

/// Each mode of `prmt` as the four general selectors that its two-bit selector chooses from.
const PERMUTATIONS: &[(&str, u64)] = &[
    ("f4e", 0x6543_5432_4321_3210),
    ("b4e", 0x0123_7012_6701_5670),
    ("rc8", 0x3333_2222_1111_0000),
    ("ecl", 0x3333_3222_3211_3210),
    ("ecr", 0x3210_2210_1110_0000),
    ("rc16", 0x3232_1010_3232_1010),
];

pub fn permute<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let [a, b, c] = t.sources(i, B32)?;
    let by_mode =
        |selectors| (t.b.constant(Type::B64, selectors) >> ((c & 3) << 4).to(Type::B64)).to(Type::B32);
    let selectors = i.choose(PERMUTATIONS).map_or(c, by_mode);
    let byte = |place: u32| {
        let selector = selectors >> (4 * place);
        let source = selector.bit(2).select(b, a) >> ((selector & 3) << 3);
        (source.unless(selector.bit(3), (source << 24).sshr(31)) & 0xff) << (8 * place)
    };
    Ok(byte(0) | byte(1) | byte(2) | byte(3))
}
