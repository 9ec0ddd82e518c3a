//! One source file, and the edits to it.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::lexer::{self, Code, Token};
use super::spelling;

/// Replaces a range of the user's text.
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

pub struct Source {
    pub path: PathBuf,
    pub real_path: PathBuf,
    /// As the user wrote it, but never in UTF-16.
    pub text: Vec<u8>,
    /// A system header, which may be part of a precompiled one.
    pub is_frozen: bool,
    was_utf16: bool,
    spelling_is_fixed: bool,
    runs: OnceCell<Vec<Vec<Token>>>,
    /// In order, and not overlapping.
    edits: Vec<Edit>,
    /// Where each line of the fixed text starts.
    lines: OnceCell<Vec<usize>>,
}

impl Source {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self {
            path: path.to_owned(),
            real_path: path.canonicalize().unwrap_or_default(),
            was_utf16: warploom_text::is_utf16(&bytes),
            text: warploom_text::as_compiled(bytes),
            is_frozen: false,
            spelling_is_fixed: false,
            runs: OnceCell::new(),
            edits: Vec::new(),
            lines: OnceCell::new(),
        }
    }

    /// The tokens outside directives, and then those of each directive.
    pub fn runs(&self) -> impl Iterator<Item = Code<'_>> {
        self.runs.get_or_init(|| lexer::runs(&self.text)).iter().map(|tokens| Code::new(&self.text, tokens))
    }

    /// Applies the spelling rules if that is still to do, and says whether clang must read the file again.
    pub fn fix_spelling(&mut self) -> bool {
        if self.is_frozen || std::mem::replace(&mut self.spelling_is_fixed, true) {
            return false;
        }
        let edits = self.runs().flat_map(spelling::edits).collect();
        self.apply(edits) || self.was_utf16
    }

    /// Adds `edits`, unless one of them touches text that is already replaced.
    pub fn apply(&mut self, edits: Vec<Edit>) -> bool {
        let overlap = |a: &Edit, b: &Edit| a.range.start < b.range.end && b.range.start < a.range.end;
        if edits.is_empty() || edits.iter().any(|new| self.edits.iter().any(|old| overlap(new, old))) {
            return false;
        }
        self.edits.extend(edits);
        self.edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        self.lines.take();
        true
    }

    pub fn is_changed(&self) -> bool {
        self.was_utf16 || !self.edits.is_empty()
    }

    pub fn fixed_text(&self) -> Vec<u8> {
        let (mut fixed, mut copied) = (Vec::new(), 0);
        for edit in &self.edits {
            fixed.extend(&self.text[copied..edit.range.start.max(copied)]);
            fixed.extend(edit.text.as_bytes());
            copied = edit.range.end.max(copied);
        }
        fixed.extend(&self.text[copied..]);
        fixed
    }

    pub fn original_offset(&self, line: usize, column: usize) -> Option<usize> {
        let lines = self.lines.get_or_init(|| line_starts(&self.fixed_text()));
        let offset = lines.get(line.checked_sub(1)?)? + column.checked_sub(1)?;
        // The ends of the last edit before the offset, in the user's text and in the fixed one.
        let (mut original, mut fixed) = (0, 0);
        for edit in &self.edits {
            let start = fixed + edit.range.start.saturating_sub(original);
            if offset < start {
                break;
            } else if offset < start + edit.text.len() {
                return Some(edit.range.start);
            }
            (original, fixed) = (edit.range.end, start + edit.text.len());
        }
        Some((original + offset - fixed).min(self.text.len()))
    }
}

fn line_starts(text: &[u8]) -> Vec<usize> {
    [0].into_iter().chain((1..=text.len()).filter(|&after| text[after - 1] == b'\n')).collect()
}
