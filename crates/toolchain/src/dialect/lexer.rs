//! Just enough of C++'s tokens for the rules, read from text that is not preprocessed and need not be UTF-8.
//!
//! Every punctuation character is a token of its own, but for `::` and `->`.

use std::ops::Range;

use super::source::Edit;

pub type Token = Range<usize>;

const OPENERS: [&str; 3] = ["(", "[", "{"];
const CLOSERS: [&str; 3] = [")", "]", "}"];

/// The tokens outside directives, and then those of each directive.
pub fn runs(text: &[u8]) -> Vec<Vec<Token>> {
    let mut runs = vec![Vec::new()];
    let mut at = if text.starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    let (mut run, mut starts_line) = (0, true);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest {
            [b'\\', b'\n', ..] => 2,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\n', ..] => {
                (run, starts_line) = (0, true);
                1
            }
            [b'/', b'/', ..] => line_length(rest),
            [b'/', b'*', body @ ..] => 2 + length_through(body, b"*/"),
            [byte, ..] if byte.is_ascii_whitespace() => 1,
            _ => {
                if std::mem::take(&mut starts_line) && rest[0] == b'#' {
                    run = runs.len();
                    runs.push(Vec::new());
                }
                let length = token_length(rest);
                runs[run].push(at..at + length);
                length
            }
        };
    }
    runs
}

fn token_length(text: &[u8]) -> usize {
    let is_number = text[0].is_ascii_digit();
    let in_word = |byte: &&u8| is_word_byte(**byte) || is_number && b".'".contains(byte);
    let word = text.iter().take_while(in_word).count();
    match text.split_at(word) {
        ([], [b':', b':', ..] | [b'-', b'>', ..]) => 2,
        ([], [b'"' | b'\'', ..]) => quoted_length(text),
        ([], _) => 1,
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', raw @ ..]) => {
            let delimiter = raw.split(|&byte| byte == b'(').next().unwrap_or_default();
            word + 1 + length_through(raw, &[b")", delimiter, b"\""].concat())
        }
        _ => word,
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// A lone quote, as in prose under `#if 0`, ends with its line.
fn quoted_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match text[at..] {
            [] | [b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', _, ..] => at += 2,
            [byte, ..] if byte == text[0] => return at + 1,
            _ => at += 1,
        }
    }
}

fn line_length(text: &[u8]) -> usize {
    let ends =
        |&at: &usize| text[at] == b'\n' && !text[..at].ends_with(b"\\") && !text[..at].ends_with(b"\\\r");
    (0..text.len()).find(ends).unwrap_or(text.len())
}

fn length_through(text: &[u8], end: &[u8]) -> usize {
    text.windows(end.len()).position(|window| window == end).map_or(text.len(), |at| at + end.len())
}

/// A run of tokens. An index outside it reads as an empty token.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    text: &'a [u8],
    tokens: &'a [Token],
}

impl<'a> Code<'a> {
    pub fn new(text: &'a [u8], tokens: &'a [Token]) -> Self {
        Self { text, tokens }
    }

    pub fn indices(self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn at(self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| str::from_utf8(&self.text[token.clone()]).unwrap_or("_"))
    }

    pub fn before(self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn is_any(self, index: usize, words: &[&str]) -> bool {
        words.contains(&self.at(index))
    }

    /// The first of `words` among `indices`.
    pub fn find(self, mut indices: impl Iterator<Item = usize>, words: &[&str]) -> Option<usize> {
        indices.find(|&index| self.is_any(index, words))
    }

    /// The first of `words` from `from` on, within its group.
    pub fn next(self, from: usize, words: &[&str]) -> Option<usize> {
        self.find(self.forward(from), words)
    }

    /// Whether the tokens from `index` on are `words`.
    pub fn reads(self, index: usize, words: &[&str]) -> bool {
        words.iter().zip(index..).all(|(word, index)| self.at(index) == *word)
    }

    pub fn is_name(self, index: usize) -> bool {
        self.at(index).bytes().next().is_some_and(|byte| is_word_byte(byte) && !byte.is_ascii_digit())
    }

    pub fn start(self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.text.len(), |token| token.start)
    }

    pub fn end(self, index: usize) -> usize {
        self.tokens.get(index).map_or(self.text.len(), |token| token.end)
    }

    pub fn index_at(self, offset: usize) -> Option<usize> {
        let index = self.tokens.partition_point(|token| token.end <= offset);
        self.tokens.get(index)?.contains(&offset).then_some(index)
    }

    /// The tokens as text on one line.
    pub fn spell(self, indices: Range<usize>) -> String {
        let gap = |index| if self.end(index) < self.start(index + 1) { " " } else { "" };
        indices.flat_map(|index| [self.at(index), gap(index)]).collect::<String>().trim_end().to_owned()
    }

    /// The indices from `from` to the bracket that closes its group, leaving out the insides of inner groups.
    pub fn forward(self, from: usize) -> impl Iterator<Item = usize> {
        self.level(from..self.tokens.len(), OPENERS, CLOSERS).map(|(index, _)| index)
    }

    /// Likewise backwards, from just before `from` to the bracket that opens its group.
    pub fn backward(self, from: usize) -> impl Iterator<Item = usize> {
        self.level((0..from).rev(), CLOSERS, OPENERS).map(|(index, _)| index)
    }

    /// The bracket that opens the group in which `index` lies.
    pub fn opener(self, index: usize) -> Option<usize> {
        self.level((0..index).rev(), CLOSERS, OPENERS).find(|&(_, depth)| depth < 0).map(|(index, _)| index)
    }

    /// The indices at the starting depth, each with the depth after it.
    fn level(
        self,
        indices: impl Iterator<Item = usize>,
        entering: [&'static str; 3],
        leaving: [&'static str; 3],
    ) -> impl Iterator<Item = (usize, i32)> {
        let visible = indices.scan(0, move |depth, index| {
            let before = Some(*depth).filter(|&depth| depth >= 0)?;
            *depth += i32::from(self.is_any(index, &entering)) - i32::from(self.is_any(index, &leaving));
            Some((before == 0 || *depth == 0).then_some((index, *depth)))
        });
        visible.flatten()
    }

    /// The first token of the statement or declaration in which `index` lies, after any label.
    pub fn statement_start(self, index: usize) -> usize {
        let opener = self.opener(index);
        let ends_one = |&at: &usize| match self.at(at) {
            // In `int a[n] = {0}, b[n]` the statement goes on.
            "}" => self.at(at + 1) != ",",
            ":" => self.find(self.backward(at), &[";", ":", "?"]).is_none_or(|at| self.at(at) != "?"),
            word => word == ";" || Some(at) == opener,
        };
        let first = if self.reads(0, &["#", "define"]) { self.macro_body() } else { 0 };
        self.backward(index).find(ends_one).map_or(first, |at| at + 1)
    }

    fn macro_body(self) -> usize {
        let has_parameters = self.at(3) == "(" && self.end(2) == self.start(3);
        self.next(3, &[")"]).filter(|_| has_parameters).map_or(3, |closer| closer + 1)
    }

    pub fn insert_before(self, index: usize, text: impl Into<String>) -> Edit {
        Edit { range: self.start(index)..self.start(index), text: text.into() }
    }

    pub fn insert_after(self, index: usize, text: impl Into<String>) -> Edit {
        Edit { range: self.end(index)..self.end(index), text: text.into() }
    }

    pub fn replace(self, index: usize, text: impl Into<String>) -> Edit {
        Edit { range: self.start(index)..self.end(index), text: text.into() }
    }

    /// Puts spaces in the token's place, so that the rest of its line keeps its columns.
    pub fn blank(self, index: usize) -> Edit {
        self.replace(index, " ".repeat(self.end(index) - self.start(index)))
    }
}
