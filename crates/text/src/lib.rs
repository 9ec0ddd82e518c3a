//! Files as people save them, and text as people paste it.

#![forbid(unsafe_code)]

use std::borrow::Cow;
use std::fs;
use std::path::Path;

/// Reads UTF-8, or the UTF-16 that a byte-order mark announces. Other bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest),
    }
}

/// Whether a byte-order mark announces UTF-16, which no C compiler reads.
pub fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// A source file with the lines and columns that clang counts. UTF-16 is the only encoding that changes, because
/// a string in GBK or Latin-1 must keep its bytes.
pub fn as_compiled(bytes: Vec<u8>) -> Vec<u8> {
    let mut bytes = if is_utf16(&bytes) { decode(&bytes).into_owned().into_bytes() } else { bytes };
    for at in 0..bytes.len() {
        if bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n') {
            bytes[at] = b'\n';
        }
    }
    bytes
}

/// The source file that a line table names. That can be anything, such as a pipe that would never end.
pub fn read_source(path: impl AsRef<Path>) -> Option<Vec<u8>> {
    fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
    fs::read(path).ok().map(as_compiled)
}

/// Explains the first character of `text` that only looks like code, and says what to write.
pub fn look_alike(text: &str) -> Option<String> {
    text.chars().find_map(|found| {
        let (kind, plain) = match found {
            '“' | '”' | '„' | '″' => ("a curly quote", '"'),
            '‘' | '’' | '′' => ("a curly quote", '\''),
            '\u{2010}'..='\u{2015}' | '−' => ("a dash", '-'),
            '∗' | '×' => ("a multiplication sign", '*'),
            '！'..='～' => ("a full-width character", char::from_u32(u32::from(found) - 0xfee0)?),
            '。' => ("a full-width character", '.'),
            '、' => ("a full-width character", ','),
            '【' => ("a full-width character", '['),
            '】' => ("a full-width character", ']'),
            '《' | '〈' | '«' | '‹' | '≪' | '⋘' => ("a quotation mark or symbol", '<'),
            '》' | '〉' | '»' | '›' | '≫' | '⋙' => ("a quotation mark or symbol", '>'),
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => {
                return Some(unseen(found, "a no-break or wide space", "write a plain space"));
            }
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {
                return Some(unseen(found, "an invisible character", "delete it"));
            }
            '\u{fb00}'..='\u{fb04}' => return Some(unseen(found, "a ligature", "write its letters")),
            _ => return None,
        };
        Some(format!("`{found}` is {kind}, {ORIGIN}; write `{plain}`"))
    })
}

const ORIGIN: &str = "as web pages and word processors make";

fn unseen(found: char, kind: &str, remedy: &str) -> String {
    format!("U+{:04X} is {kind}, {ORIGIN}; {remedy}", u32::from(found))
}
