//! Cuts PTX into tokens, one at a time.

use crate::{Constant, Error};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    /// An identifier, or the first word of an opcode.
    Word(&'a str),
    /// A directive or a modifier, without its dot.
    Dotted(&'a str),
    Number(Constant),
    /// With its escapes, and without its quotes.
    String(&'a str),
    Symbol(&'a str),
    End,
}

/// Where a token lies in the text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub line: u32,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.strip_prefix('\u{feff}').unwrap_or(text), at: 0, line: 1 }
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    pub fn error(&self, span: Span, message: String) -> Error {
        let before = self.text[..span.start].rsplit(['\r', '\n']).next().unwrap_or_default();
        Error { line: span.line, column: before.chars().count() as u32 + 1, message }
    }

    pub fn next(&mut self) -> Result<(Token<'a>, Span), Error> {
        self.skip_blanks()?;
        let mut span = Span { line: self.line, start: self.at, end: self.at };
        let token = self.token().map_err(|message| self.error(span, message))?;
        span.end = self.at;
        Ok((token, span))
    }

    /// The byte so far ahead, or 0 past the end.
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|&&byte| wanted(byte)).count();
    }

    fn skip_blanks(&mut self) -> Result<(), Error> {
        loop {
            match (self.byte(0), self.byte(1)) {
                (b'\r', b'\n') => self.at += 1,
                (b'\n' | b'\r', _) => (self.at, self.line) = (self.at + 1, self.line + 1),
                (b' ' | b'\t' | b'\x0c', _) => self.at += 1,
                // Old compilers put debug information on lines that start with `@@DWARF`.
                (b'/', b'/') | (b'@', b'@') => self.skip_while(|byte| !b"\r\n".contains(&byte)),
                (b'/', b'*') => {
                    let Some((comment, _)) = self.text[self.at + 2..].split_once("*/") else {
                        let span = Span { line: self.line, start: self.at, end: self.at };
                        return Err(self.error(span, "this comment is never closed".into()));
                    };
                    self.line += comment.matches('\n').count() as u32;
                    self.at += comment.len() + 4;
                }
                _ => return Ok(()),
            }
        }
    }

    fn token(&mut self) -> Result<Token<'a>, String> {
        let (text, start) = (self.text, self.at);
        Ok(match (self.byte(0), self.byte(1)) {
            (0, _) => Token::End,
            (b'0'..=b'9', _) => Token::Number(self.number()?),
            (first, second) if in_word(first) || first == b'%' && in_word(second) => {
                self.at += 1;
                self.skip_while(in_word);
                Token::Word(&text[start..self.at])
            }
            (b'.', second) if in_word(second) => {
                self.at += 1;
                self.skip_while(in_word);
                while (self.byte(0), self.byte(1)) == (b':', b':') {
                    self.at += 2;
                    self.skip_while(in_word);
                }
                Token::Dotted(&text[start + 1..self.at])
            }
            (b'"', _) => Token::String(self.string()?),
            (b'<', b'<' | b'=') | (b'>', b'>' | b'=') | (b'=' | b'!', b'=') | (b'&', b'&') | (b'|', b'|') => {
                self.at += 2;
                Token::Symbol(&text[start..self.at])
            }
            (first, _) if b",;:()[]{}<>+-*/%&|^~!?=@".contains(&first) => {
                self.at += 1;
                Token::Symbol(&text[start..self.at])
            }
            _ => {
                let found = text[start..].chars().next().unwrap_or_default();
                let advice = warploom_text::look_alike(&found.to_string());
                return Err(advice.unwrap_or_else(|| format!("{found:?} has no place in PTX")));
            }
        })
    }

    fn string(&mut self) -> Result<&'a str, String> {
        let start = self.at + 1;
        loop {
            self.at += 1;
            match (self.byte(0), self.byte(1)) {
                (0 | b'\n', _) => return Err("this string is never closed".into()),
                (b'\\', b'\\' | b'"') => self.at += 1,
                (b'"', _) => {
                    self.at += 1;
                    return Ok(&self.text[start..self.at - 1]);
                }
                _ => {}
            }
        }
    }

    fn number(&mut self) -> Result<Constant, String> {
        let start = self.at;
        self.skip_while(|byte| byte.is_ascii_digit());
        let decimal = matches!(self.byte(0), b'.' | b'e' | b'E');
        if decimal {
            self.skip_while(|byte| byte == b'.' || byte.is_ascii_digit());
            if matches!((self.byte(0), self.byte(1)), (b'e' | b'E', b'+' | b'-')) {
                self.at += 2;
            }
        }
        self.skip_while(in_word);
        let spelling = &self.text[start..self.at];
        let constant = if decimal { spelling.parse().ok().map(Constant::Double) } else { whole(spelling) };
        constant.ok_or_else(|| format!("`{spelling}` is not a number that PTX can hold"))
    }
}

/// An integer in any base, or the bits of a float.
fn whole(spelling: &str) -> Option<Constant> {
    let spelling = spelling.strip_suffix('U').unwrap_or(spelling);
    let digits = |skip: usize, radix: u32| u64::from_str_radix(&spelling[skip..], radix).ok();
    let integer = match spelling.as_bytes() {
        [b'0', b'f' | b'F', bits @ ..] if bits.len() == 8 => {
            return Some(Constant::Single(digits(2, 16)? as u32));
        }
        [b'0', b'd' | b'D', bits @ ..] if bits.len() == 16 => {
            return Some(Constant::Double(f64::from_bits(digits(2, 16)?)));
        }
        [b'0', b'x' | b'X', ..] => digits(2, 16),
        [b'0', b'b' | b'B', ..] => digits(2, 2),
        [b'0', ..] => digits(0, 8),
        _ => digits(0, 10),
    };
    Some(Constant::Integer(integer? as i64))
}

/// The text of a string token. Compilers write bytes outside ASCII as octal escapes.
pub fn unescape(string: &str) -> String {
    let (mut rest, mut bytes) = (string.as_bytes(), Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
            }
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'\\' | b'"'), ..] => (byte, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
