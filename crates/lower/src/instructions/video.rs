//! The video instructions, which work on bytes and halves picked out of words.

use warploom_ir::Type;
use warploom_ptx::{self as ptx, Identifier, Kind, Operand};

use super::bits::limited;
use super::compare::compare;
use super::integer::{clamp, operation};
use crate::build::Term;
use crate::error::{Result, invalid};
use crate::opcodes::Instruction;
use crate::translate::Translator;

/// An operand without its decorations.
struct Plain<'b> {
    operand: Operand,
    /// Such as `b0` or `h21`.
    selector: Option<&'b str>,
    negated: bool,
}

fn plain<'b>(t: &Translator<'b>, operand: &Operand) -> Result<Plain<'b>> {
    match *operand {
        Operand::Identifier(Identifier { name, selector, negated }) => {
            let operand = Operand::Identifier(Identifier { name, selector: None, negated: false });
            Ok(Plain { operand, selector: selector.map(|selector| &t.names[selector]), negated })
        }
        Operand::Constant(value) => {
            Ok(Plain { operand: Operand::Constant(value), selector: None, negated: false })
        }
        _ => invalid("expected a register or a constant"),
    }
}

/// The size in bits of the parts that a selector counts, and those that it names, lowest first.
fn parts(selector: &str, words: u32) -> Result<(u32, Vec<u32>)> {
    let (bits, digits) =
        selector.strip_prefix('b').map_or((16, selector.strip_prefix('h')), |digits| (8, Some(digits)));
    let part = |digit: char| digit.to_digit(10).filter(|part| part * bits < 32 * words);
    match digits.and_then(|digits| digits.chars().rev().map(part).collect::<Option<Vec<_>>>()) {
        Some(parts) if !parts.is_empty() => Ok((bits, parts)),
        _ => invalid(format!("`.{selector}` selects nothing")),
    }
}

/// The start and the length of the one part that a scalar instruction's operand stands for.
fn part(operand: &Plain) -> Result<(u32, u32)> {
    operand
        .selector
        .map_or(Ok((0, 32)), |selector| parts(selector, 1).map(|(bits, parts)| (parts[0] * bits, bits)))
}

/// Whether `d`, `a` and `b` are signed.
fn signs(i: &Instruction) -> Result<[bool; 3]> {
    let types =
        if i.name.starts_with("vset") { i.types().map(|[a, b]| [ptx::Type::U32, a, b]) } else { i.types() };
    Ok(types?.map(|ty| ty.kind() == Kind::Signed))
}

/// The main operation, on signed values that are wide enough for it to be exact.
fn operate<'b>(i: &Instruction, a: Term<'b>, b: Term<'b>) -> Result<Term<'b>> {
    Ok(match i.name.trim_end_matches(['2', '4']) {
        "vadd" => a + b,
        "vsub" => a - b,
        "vabsdiff" => a.smax(b) - a.smin(b),
        "vmin" => a.smin(b),
        "vmax" => a.smax(b),
        "vavrg" => (a + b + a.with(0).sle(a + b).to(a.ty)).sshr(1),
        // Saturation sees only 34 bits.
        "vshl" => (a << limited(i, b)?).field(0, if i.has("sat") { 34 } else { 64 }, true),
        "vshr" => a.sshr(limited(i, b)?),
        _ => compare(i, a, b, false, true)?.to(a.ty),
    })
}

/// A scalar instruction's source in 64 bits, and whether it is negated.
fn source<'b>(
    t: &mut Translator<'b>,
    i: &Instruction,
    index: usize,
    signed: bool,
) -> Result<(Term<'b>, bool)> {
    let operand = plain(t, i.operand(index)?)?;
    let ((start, length), word) = (part(&operand)?, t.read(&operand.operand, ptx::Type::B32)?);
    Ok((word.field(start, length, signed).resize(Type::B64, signed), operand.negated))
}

pub fn scalar(t: &mut Translator, i: &Instruction) -> Result {
    let ([signed, a_signed, b_signed], d) = (signs(i)?, plain(t, i.operand(0)?)?);
    let ((start, length), second) =
        (part(&d)?, i.modifiers.iter().find_map(|modifier| operation(modifier, true)));
    i.expect_operands(if second.is_some() || length < 32 { 4 } else { 3 })?;
    let mut result = operate(i, source(t, i, 1, a_signed)?.0, source(t, i, 2, b_signed)?.0)?;
    result = if i.has("sat") { clamp(result, true, length, signed) } else { result };
    if let Some(op) = second {
        result = result.binary(op, source(t, i, 3, if i.name == "vset" { a_signed } else { signed })?.0);
    } else if length < 32 {
        let mask = ((1u64 << length) - 1) << start;
        result = source(t, i, 3, signed)?.0 & !mask | result << start & mask;
    }
    t.write(&d.operand, result.to(Type::B32))
}

pub fn multiply_add<'b>(t: &mut Translator<'b>, i: &Instruction) -> Result<Term<'b>> {
    let ([_, a_signed, b_signed], [.., c]) = (signs(i)?, i.operands::<4>()?);
    let ((a, minus_a), (b, minus_b)) = (source(t, i, 1, a_signed)?, source(t, i, 2, b_signed)?);
    let signed = a_signed || b_signed || minus_a != minus_b || plain(t, c)?.negated;
    let (c, minus_c) = source(t, i, 3, signed)?;
    let sum = if minus_a != minus_b { -(a * b) } else { a * b }
        + if minus_c { -c } else { c }
        + u32::from(i.has("po"));
    let scale = i.choose(&[("shr7", 7), ("shr15", 15)]).unwrap_or(0);
    let scaled = if signed { sum.sshr(scale) } else { sum >> scale };
    Ok(if i.has("sat") { clamp(scaled, signed, 32, signed) } else { scaled }.to(Type::B32))
}

/// The forms that end in 2 or 4. A source's selector picks its elements from `a` and `b` together.
pub fn packed(t: &mut Translator, i: &Instruction) -> Result {
    let ([d, a, b, c], [signed, a_signed, b_signed]) = (i.operands()?, signs(i)?);
    let (d, a, b, count) =
        (plain(t, d)?, plain(t, a)?, plain(t, b)?, if i.name.ends_with('2') { 2 } else { 4 });
    let (words, bits) =
        ([t.read(&a.operand, ptx::Type::B32)?, t.read(&b.operand, ptx::Type::B32)?], 32 / count);
    let picks = |operand: &Plain, first: u32, words: u32| match operand
        .selector
        .map(|it| parts(it, words))
        .transpose()?
    {
        None => Ok((first..first + count).collect()),
        Some((size, parts)) if size == bits && (words == 1 || parts.len() == count as usize) => Ok(parts),
        Some(_) => invalid("this selector does not suit the instruction"),
    };
    let element = |part: u32, signed| words[(part / count) as usize].field(part % count * bits, bits, signed);
    let (from_a, from_b, mut result) = (picks(&a, 0, 2)?, picks(&b, count, 2)?, t.read(c, ptx::Type::B32)?);
    for place in picks(&d, 0, 1)? {
        let exact =
            operate(i, element(from_a[place as usize], a_signed), element(from_b[place as usize], b_signed))?;
        let (value, mask) =
            (if i.has("sat") { clamp(exact, true, bits, signed) } else { exact }, (1u32 << bits) - 1);
        result = if i.has("add") {
            result + value
        } else {
            result & !(mask << (place * bits)) | (value & mask) << (place * bits)
        };
    }
    t.write(&d.operand, result)
}
