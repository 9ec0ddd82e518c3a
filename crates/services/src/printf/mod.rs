//! Device `printf`.
//!
//! The compiler packs the arguments like the fields of a struct, after C's promotions. NVIDIA's
//! driver has the host's C library format them, so the text here is what glibc prints.

mod float;

use warploom_engine::FaultKind;

use crate::{Read, read_string};

/// The most that a width or a precision can ask for.
const LONGEST_FIELD: usize = 1 << 15;

/// Appends the text to `out`. Like CUDA's, it returns the number of arguments, or -1 for a null format.
pub fn printf(read: Read, format: u64, arguments: u64, out: &mut Vec<u8>) -> Result<i32, FaultKind> {
    if format == 0 {
        return Ok(-1);
    }
    let format = read_string(read, format, usize::MAX)?;
    let mut arguments = Arguments { read, start: arguments, offset: 0, count: 0 };
    let mut rest = &format[..];
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        out.extend_from_slice(&rest[..percent]);
        let whole = &rest[percent..];
        rest = &whole[1..];
        let specification = Specification::parse(&mut rest, &mut arguments)?;
        if !specification.print(&mut arguments, out)? {
            out.extend_from_slice(&whole[..whole.len() - rest.len()]);
        }
    }
    out.extend_from_slice(rest);
    Ok(arguments.count)
}

struct Arguments<'a> {
    read: Read<'a>,
    start: u64,
    offset: u64,
    count: i32,
}

impl Arguments<'_> {
    fn next(&mut self, size: usize) -> Result<u64, FaultKind> {
        let (mut bytes, offset) = ([0; 8], self.offset.next_multiple_of(size as u64));
        (self.read)(self.start.wrapping_add(offset), &mut bytes[..size])?;
        (self.offset, self.count) = (offset + size as u64, self.count + 1);
        Ok(u64::from_le_bytes(bytes))
    }
}

/// `%[flags][width][.precision][size]conversion`.
#[derive(Default)]
struct Specification {
    left: bool,
    zeros: bool,
    alternate: bool,
    /// What stands before a number that is not negative.
    plus: &'static str,
    width: usize,
    precision: Option<usize>,
    /// Of an integer.
    bits: u32,
    /// Zero if the format ends first.
    conversion: u8,
}

impl Specification {
    fn parse(text: &mut &[u8], arguments: &mut Arguments) -> Result<Self, FaultKind> {
        let flags = take_while(text, |byte| b"-+ #0'".contains(&byte));
        let has = |flag| flags.contains(&flag);
        let width = number(text, arguments)?;
        let has_precision = text.strip_prefix(b".").map(|rest| *text = rest).is_some();
        let precision = if has_precision { usize::try_from(number(text, arguments)?).ok() } else { None };
        let bits = match take_while(text, |byte| b"hlLqjzt".contains(&byte)) {
            b"" => 32,
            b"h" => 16,
            b"hh" => 8,
            _ => 64,
        };
        Ok(Self {
            left: has(b'-') || width < 0,
            zeros: has(b'0'),
            alternate: has(b'#'),
            plus: ["+", " "].into_iter().find(|sign| has(sign.as_bytes()[0])).unwrap_or(""),
            width: (width.unsigned_abs() as usize).min(LONGEST_FIELD),
            precision: precision.map(|precision| precision.min(LONGEST_FIELD)),
            bits,
            conversion: text.split_off_first().copied().unwrap_or(0),
        })
    }

    /// Says whether the conversion is one that it knows.
    fn print(&self, arguments: &mut Arguments, out: &mut Vec<u8>) -> Result<bool, FaultKind> {
        match self.conversion {
            b'%' => out.push(b'%'),
            b'c' => self.pad("", &[arguments.next(4)? as u8], false, out),
            b's' => {
                let text =
                    read_string(arguments.read, arguments.next(8)?, self.precision.unwrap_or(usize::MAX))?;
                self.pad("", &text, false, out);
            }
            b'p' => match arguments.next(8)? {
                0 => self.pad("", b"(nil)", false, out),
                address => {
                    Self { alternate: true, bits: 64, conversion: b'x', ..*self }.integer(address, out)
                }
            },
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                self.integer(arguments.next(self.bits.max(32) as usize / 8)?, out);
            }
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => {
                self.float(f64::from_bits(arguments.next(8)?), out);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn integer(&self, bits: u64, out: &mut Vec<u8>) {
        let unused = 64 - self.bits;
        let (signed, value) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let marked = |prefix| if self.alternate && value != 0 { prefix } else { "" };
        let (prefix, mut digits) = match self.conversion {
            b'u' => ("", value.to_string()),
            b'o' => ("", format!("{value:o}")),
            b'x' => (marked("0x"), format!("{value:x}")),
            b'X' => (marked("0X"), format!("{value:X}")),
            _ => (if signed < 0 { "-" } else { self.plus }, signed.unsigned_abs().to_string()),
        };
        if let Some(precision) = self.precision {
            digits = format!("{:0>precision$}", digits.trim_start_matches('0'));
        }
        if self.conversion == b'o' && self.alternate && !digits.starts_with('0') {
            digits.insert(0, '0');
        }
        self.pad(prefix, digits.as_bytes(), self.zeros && self.precision.is_none(), out);
    }

    fn float(&self, value: f64, out: &mut Vec<u8>) {
        let style = self.conversion.to_ascii_lowercase();
        let mut prefix = (if value.is_sign_negative() { "-" } else { self.plus }).to_owned();
        if style == b'a' && value.is_finite() {
            prefix += "0x";
        }
        let mut digits = float::digits(value.abs(), style, self.precision, self.alternate);
        if style != self.conversion {
            prefix.make_ascii_uppercase();
            digits.make_ascii_uppercase();
        }
        self.pad(&prefix, digits.as_bytes(), self.zeros && value.is_finite(), out);
    }

    fn pad(&self, prefix: &str, body: &[u8], zeros: bool, out: &mut Vec<u8>) {
        let fill = |byte| vec![byte; self.width.saturating_sub(prefix.len() + body.len())];
        let prefix = prefix.as_bytes();
        out.extend(match (self.left, zeros) {
            (true, _) => [prefix, body, &fill(b' ')].concat(),
            (false, true) => [prefix, &fill(b'0'), body].concat(),
            (false, false) => [&fill(b' '), prefix, body].concat(),
        });
    }
}

fn take_while<'a>(text: &mut &'a [u8], test: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|&&byte| test(byte)).count());
    *text = rest;
    taken
}

/// A width or a precision: digits, or `*` for the next argument.
fn number(text: &mut &[u8], arguments: &mut Arguments) -> Result<i32, FaultKind> {
    if let Some(rest) = text.strip_prefix(b"*") {
        *text = rest;
        return Ok(arguments.next(4)? as i32);
    }
    let digits = take_while(text, |byte| byte.is_ascii_digit()).iter().map(|digit| i32::from(digit - b'0'));
    Ok(digits.fold(0, |number, digit| number.saturating_mul(10).saturating_add(digit)))
}
