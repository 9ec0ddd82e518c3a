//! Draws a finding as rustc would: what, where, why, and help.

use std::fmt::Write;

use crate::{Finding, Place, Severity, shortened};

/// `coloured` is for a terminal.
pub fn draw(finding: &Finding, coloured: bool) -> String {
    let paint =
        |code: &str, text: &str| if coloured { format!("\x1b[{code}m{text}\x1b[0m") } else { text.into() };
    let alarm = if finding.severity == Severity::Error { "1;31" } else { "1;33" };
    let title = paint(alarm, &format!("{}[{}]", finding.severity.name(), finding.kind.name()));
    let mut text = format!("{title}{}\n", paint("1", &format!(": {}", finding.message)));
    let width = finding.locations.iter().map(|place| place.line.to_string().len()).max().unwrap_or(1);
    let margin = |left: &str, sign: &str| paint("1;34", &format!("{left:>width$}{sign}"));

    let mut places: Vec<_> = finding.locations.iter().enumerate().collect();
    let first = finding.locations.first();
    places.sort_by_key(|(_, place)| (first.is_some_and(|it| it.file != place.file), &place.file, place.line));
    let mut last: Option<&Place> = None;
    for (index, place) in places {
        if last.is_none_or(|last| last.file != place.file) {
            let (named, arrow) = first.filter(|_| last.is_none()).map_or((place, "::: "), |it| (it, "--> "));
            let column = if named.column > 0 { format!(":{}", named.column) } else { String::new() };
            _ = writeln!(text, "{}{}:{}{column}", margin("", arrow), shortened(&named.file), named.line);
            _ = writeln!(text, "{}", margin("", " |"));
        }
        let source = source_line(place);
        if last.is_none_or(|last| (&last.file, last.line) != (&place.file, place.line)) {
            let shown = shown(&source);
            _ = writeln!(text, "{}", format!("{} {shown}", margin(&place.line.to_string(), " |")).trim_end());
        }
        let (indent, length) = span(&source, place.column);
        let (code, mark) = if index == 0 { (alarm, "^") } else { ("1;34", "-") };
        let label = paint(code, &format!("{} {}", mark.repeat(length), place.label));
        _ = writeln!(text, "{} {:indent$}{label}", margin("", " |"), "");
        last = Some(place);
    }
    let repeats = (finding.count > 1).then(|| format!("this happened {} times", finding.count));
    for note in finding.notes.iter().chain(&repeats) {
        _ = writeln!(text, "{} note: {note}", margin("", " ="));
    }
    _ = writeln!(text, "{} help: {}", margin("", " ="), finding.help);
    text
}

/// The last line of a report.
pub fn summary(findings: &[Finding], suppressed: usize) -> String {
    let tally = |severity: Severity| match findings.iter().filter(|it| it.severity == severity).count() {
        0 => format!("no {}s", severity.name()),
        1 => format!("1 {}", severity.name()),
        count => format!("{count} {}s", severity.name()),
    };
    let hidden = if suppressed > 0 { format!(" ({suppressed} suppressed)") } else { String::new() };
    format!("warploom: {}, {}{hidden}", tally(Severity::Error), tally(Severity::Warning))
}

fn source_line(place: &Place) -> Vec<u8> {
    let bytes = warploom_text::read_source(&place.file).unwrap_or_default();
    bytes.split(|&byte| byte == b'\n').nth(place.line.saturating_sub(1) as usize).unwrap_or_default().to_vec()
}

fn shown(source: &[u8]) -> String {
    warploom_text::decode(source).replace('\t', "    ").replace(char::is_control, "")
}

/// Where the underline starts and how long it is: a name with its subscripts, an operator, or with no column
/// the whole statement.
fn span(source: &[u8], column: u32) -> (usize, usize) {
    let (before, rest) = match source.split_at_checked((column as usize).wrapping_sub(1)) {
        Some(parts) => parts,
        None => source.split_at(source.len() - source.trim_ascii_start().len()),
    };
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut depth = 0;
    let in_expression = |byte: &&u8| {
        let inside = depth > 0 || is_name(byte) || b"[(".contains(byte);
        depth += i32::from(b"[(".contains(byte)) - i32::from(b"])".contains(byte));
        inside
    };
    let length = match rest.first() {
        _ if column == 0 => rest.iter().position(|&byte| byte == b';').unwrap_or(rest.len()),
        Some(first) if is_name(first) => rest.iter().take_while(in_expression).count(),
        _ => rest.iter().take_while(|byte| b"+-*/%&|^<>=!".contains(byte)).count(),
    };
    (shown(before).chars().count(), shown(&rest[..length]).chars().count().max(1))
}
