//! Known findings that are not to be reported, one rule on each line: `KIND FILE[:LINE]`.

use std::path::Path;

use crate::{Finding, Kind, Place};

#[derive(Default)]
pub struct Suppressions(Vec<Rule>);

/// What is absent matches anything.
struct Rule {
    kind: Option<Kind>,
    file: Option<String>,
    line: Option<u32>,
}

impl Suppressions {
    /// Adds the rules in a file's text. An error gives the line's number and what is wrong with it.
    pub fn read(&mut self, text: &str) -> Result<(), (usize, String)> {
        for (number, line) in (1..).zip(text.lines()) {
            let rule = line.split('#').next().unwrap_or_default().trim();
            if !rule.is_empty() {
                self.0.push(Rule::parse(rule).map_err(|why| (number, why))?);
            }
        }
        Ok(())
    }

    pub fn hide(&self, finding: &Finding) -> bool {
        self.0.iter().any(|Rule { kind, file, line }| {
            let is_at = |file: &String, place: &Place| {
                Path::new(&place.file).ends_with(file) && line.is_none_or(|line| line == place.line)
            };
            kind.is_none_or(|kind| kind == finding.kind)
                && file.as_ref().is_none_or(|file| finding.locations.iter().any(|place| is_at(file, place)))
        })
    }
}

impl Rule {
    fn parse(text: &str) -> Result<Self, String> {
        let (kind, place) = text.split_once(char::is_whitespace).ok_or("expected `KIND FILE[:LINE]`")?;
        let known = || Kind::named(kind).ok_or(format!("`{kind}` is no kind of finding"));
        let (file, line) = place.rsplit_once(':').map_or((place, None), |(file, line)| (file, Some(line)));
        let number = |line: &str| line.parse().map_err(|_| format!("`{line}` is no line number"));
        Ok(Self {
            kind: (kind != "*").then(known).transpose()?,
            file: Some(file.trim().trim_start_matches("./").to_owned()).filter(|file| file != "*"),
            line: line.map(number).transpose()?,
        })
    }
}
