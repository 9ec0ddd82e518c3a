//! clang's messages as values, placed in the user's own text, and drawn again from there.
//!
//! clang may have read a fixed copy of a file. Its lines are the user's, but its columns and text need not be.

use std::fmt::Write;
use std::ops::Range;

use crate::dialect::{FileId, Sources};

/// Has clang print one line for each message, with every place that a rule may need.
pub const FLAGS: &str = "-fno-caret-diagnostics -fno-color-diagnostics -fno-diagnostics-fixit-info \
    -fdiagnostics-print-source-range-info -ferror-limit=1000 -fmacro-backtrace-limit=0 \
    -Xclang -fno-diagnostics-use-presumed-location";

/// How many diagnostics are drawn. The later ones mostly follow from the first.
const MOST_SHOWN: usize = 20;
const SEVERITIES: [&str; 4] = ["fatal error", "error", "warning", "note"];

/// A place in a file, in bytes from its start, with the ranges that a message is about.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: FileId,
    pub offset: usize,
    pub ranges: Vec<Range<usize>>,
    pub is_in_system_header: bool,
}

/// One line from clang.
#[derive(Debug)]
pub struct Message {
    /// The lines before it that say how its file was included.
    context: String,
    severity: &'static str,
    pub text: String,
    pub place: Option<Place>,
}

impl Message {
    fn is_expansion(&self) -> bool {
        self.text.starts_with("expanded from")
    }

    /// How `__shared__` or `NULL` is defined tells the user nothing.
    fn is_noise(&self) -> bool {
        self.is_expansion() && self.place.as_ref().is_none_or(|place| place.is_in_system_header)
    }
}

/// An error or a warning, and then its notes.
#[derive(Debug)]
pub struct Diagnostic(pub Vec<Message>);

impl Diagnostic {
    pub fn parse(output: &str, sources: &mut Sources) -> Vec<Self> {
        let (mut diagnostics, mut context) = (Vec::<Self>::new(), String::new());
        for line in output.lines() {
            let Some((location, severity, text)) = split(line) else {
                _ = writeln!(context, "{line}");
                continue;
            };
            let place = place(location, sources);
            let message =
                Message { context: std::mem::take(&mut context), severity, text: text.into(), place };
            match diagnostics.last_mut() {
                Some(Self(messages)) if severity == "note" => messages.push(message),
                _ => diagnostics.push(Self(vec![message])),
            }
        }
        if !context.is_empty() {
            // What follows the last message is no part of one: the report of a crash, for instance.
            diagnostics.push(Self(vec![Message { context, severity: "", text: String::new(), place: None }]));
        }
        diagnostics
    }

    pub fn text(&self) -> &str {
        &self.0[0].text
    }

    pub fn is_error(&self) -> bool {
        self.0[0].severity.ends_with("error")
    }

    /// Where the user wrote the text that message `index` is about: inside a macro, if it came from one.
    pub fn spelling(&self, index: usize) -> Option<&Place> {
        let expansions = self.0[index + 1..].iter().take_while(|note| note.is_expansion());
        let places =
            [&self.0[index]].into_iter().chain(expansions).filter_map(|message| message.place.as_ref());
        places.filter(|place| !place.is_in_system_header).last()
    }

    /// This error, drawn as a warning that ends in its `consequence`.
    pub fn as_warning(&self, consequence: &str, sources: &Sources) -> String {
        let (text, place) = (format!("{}; {consequence}", self.text()), self.0[0].place.clone());
        draw_message(&Message { context: String::new(), severity: "warning", text, place }, sources)
    }

    /// The indices of the notes that contain `words`.
    pub fn notes<'a>(&'a self, words: &'a str) -> impl Iterator<Item = usize> + 'a {
        (1..self.0.len()).filter(move |&index| self.0[index].text.contains(words))
    }
}

/// Cuts `a.cu:3:9:{3:5-3:8}: error: text` at its severity.
fn split(line: &str) -> Option<(&str, &'static str, &str)> {
    let found = SEVERITIES.iter().filter_map(|&severity| {
        let (location, text) = line.split_once(&format!("{severity}: "))?;
        (location.is_empty() || location.ends_with(": "))
            .then(|| (location.trim_end_matches(": "), severity, text))
    });
    found.min_by_key(|(location, ..)| location.len())
}

fn place(location: &str, sources: &mut Sources) -> Option<Place> {
    let (position, ranges) = match location.strip_suffix('}') {
        Some(_) => location.rsplit_once(":{")?,
        None => (location, ""),
    };
    let name = position.rsplitn(3, ':').nth(2)?;
    let file = sources.open(name.as_ref())?;
    let offset = |text: &str| {
        let (line, column) = text.split_once(':')?;
        sources.original_offset(file, line.parse().ok()?, column.parse().ok()?)
    };
    let range = |text: &str| text.split_once('-').and_then(|(start, end)| Some(offset(start)?..offset(end)?));
    let ranges = ranges.split(['{', '}']).filter_map(range).collect();
    Some(Place {
        file,
        offset: offset(&position[name.len() + 1..])?,
        ranges,
        is_in_system_header: sources.is_frozen(file),
    })
}

/// The diagnostics as the user sees them. Where there are errors, warnings are left out.
pub fn draw(diagnostics: &[Diagnostic], sources: &Sources) -> Vec<String> {
    let failed = diagnostics.iter().any(Diagnostic::is_error);
    let shown = diagnostics.iter().filter(|diagnostic| match diagnostic.0[0].severity {
        "warning" => !failed && !diagnostic.text().ends_with("[-Wnvcc-compat]"),
        _ => true,
    });
    let whole = |diagnostic: &Diagnostic| {
        let messages = diagnostic.0.iter().filter(|message| !message.is_noise());
        let mut text: String = messages.map(|message| draw_message(message, sources)).collect();
        if let Some(advice) = diagnostic.0[0].place.as_ref().and_then(|place| sources.advice(place)) {
            _ = writeln!(text, "  help: {advice}");
        }
        text
    };
    let of_fixes = sources.warnings.iter().filter(|_| !failed).cloned();
    of_fixes.chain(shown.map(whole)).take(MOST_SHOWN).collect()
}

fn draw_message(message: &Message, sources: &Sources) -> String {
    let Message { context, severity, text, place } = message;
    let Some(place) = place else {
        return if severity.is_empty() { context.clone() } else { format!("{context}{severity}: {text}\n") };
    };
    let (path, bytes) = sources.original(place.file);
    let start = bytes[..place.offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let line = bytes[start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let line = String::from_utf8_lossy(line.trim_ascii_end());
    let number = 1 + bytes[..start].iter().filter(|&&byte| byte == b'\n').count();
    let column = |offset: usize| String::from_utf8_lossy(&bytes[start..offset.max(start)]).len();
    let caret = column(place.offset);
    let ranges: Vec<_> = place.ranges.iter().map(|range| column(range.start)..column(range.end)).collect();
    let mut marks = String::new();
    for (index, character) in line.char_indices().chain([(line.len(), ' ')]) {
        let underlined = index < line.len() && ranges.iter().any(|range| range.contains(&index));
        let mark = match character {
            _ if index == caret => '^',
            '\t' => '\t',
            _ if underlined => '~',
            _ => ' ',
        };
        marks.push(mark);
        // East Asian characters take two columns.
        marks.extend(matches!(character, '\u{2e80}'..='\u{d7af}' | '\u{ff00}'..='\u{ff60}').then_some(' '));
    }
    let position = format!("{}:{number}:{}", path.display(), place.offset - start + 1);
    format!("{context}{position}: {severity}: {text}\n{number:5} | {line}\n      | {}\n", marks.trim_end())
}
