//! Repeats the lines of a family of declarations for each of its members.
//!
//! ```text
//! each X T = S float | D double           fn cublasSswap(x: *float);
//! fn cublas{X}swap(x: *{T});       ─▶     fn cublasDswap(x: *double);
//! end
//! ```

/// The lines of `text`, each with the number of the line that it came from.
pub fn expand(text: &str) -> Vec<(usize, String)> {
    let (mut lines, mut expanded) = ((1..).zip(text.lines()), Vec::new());
    while let Some((number, line)) = lines.next() {
        let Some((variables, members)) = line.strip_prefix("each ").and_then(|rest| rest.split_once('='))
        else {
            expanded.push((number, line.to_owned()));
            continue;
        };
        let body: Vec<_> = lines.by_ref().take_while(|(_, line)| *line != "end").collect();
        for member in members.split('|') {
            let fill = |line: &str| {
                let pairs = variables.split_whitespace().zip(member.split_whitespace());
                pairs.fold(line.to_owned(), |line, (name, value)| line.replace(&format!("{{{name}}}"), value))
            };
            expanded.extend(body.iter().map(|&(number, line)| (number, fill(line))));
        }
    }
    expanded
}
