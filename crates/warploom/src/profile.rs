//! `warploom profile`. The profiler in each process of the program writes a report, and this joins them.

use std::collections::BTreeMap;
use std::os::unix::process::ExitStatusExt;

use warploom_model::Gpu;
use warploom_toolchain::Error;

use crate::tool::{self, Files};
use crate::{Result, run, settings};

/// The page has a mark for each of the other parts.
const PAGE: &str = include_str!("profile/page.html");
const STYLE: &str = include_str!("profile/page.css");
const SCRIPTS: [&str; 4] = [
    include_str!("profile/draw.js"),
    include_str!("profile/warp.js"),
    include_str!("profile/charts.js"),
    include_str!("profile/page.js"),
];

pub fn main(arguments: &[String]) -> Result {
    watch(arguments, run::command)
}

pub fn watch(arguments: &[String], start: tool::Start) -> Result {
    let (files, mut arguments) = Files::extract(arguments, &["--json", "--html"])?;
    files.check_outputs(&["--json", "--html"], &arguments)?;
    let own = arguments.split(|argument| argument == "--").next().unwrap_or_default();
    let model = settings::Settings::extract(own)?.0.value(settings::MODEL);
    if model.is_none_or(|name| ["", "auto"].contains(&&*name)) {
        arguments.insert(own.len(), format!("--model={}", Gpu::USUAL.name));
    }
    let Some(outcome) = tool::run("profile", start, &arguments)? else { return Ok(()) };
    let (mut report, status) = (Report::of(&outcome.outputs), tool::code(outcome.status));
    for text in report.values("text") {
        let text = serde_json::from_str::<String>(text);
        eprint!(
            "\n{}",
            text.map_err(|_| Error::Program("warploom: error: the profile is cut short\n".into()))?
        );
    }
    let absence = match outcome.status.signal() {
        Some(signal) => format!("there is no profile: signal {signal} ended the program before its exit"),
        None => "there is no profile: the program did not use CUDA, or did not reach its exit".to_owned(),
    };
    let warning = serde_json::json!(absence).to_string();
    if report.values("text").is_empty() {
        eprintln!("warploom: {absence}");
        report.0.insert("warnings", vec![&warning]);
    }
    files.write("--json", || report.json(status, "launches"))?;
    files.write("--html", || page(&report.json(status, "sources")))?;
    std::process::exit(status)
}

/// For each field, its values as JSON.
struct Report<'a>(BTreeMap<&'a str, Vec<&'a str>>);

impl<'a> Report<'a> {
    fn of(outputs: &'a [String]) -> Self {
        let mut fields = BTreeMap::<_, Vec<_>>::new();
        let lines = outputs.iter().flat_map(|output| output.lines()).filter_map(|line| line.split_once(' '));
        lines.for_each(|(field, value)| fields.entry(field).or_default().push(value));
        Self(fields)
    }

    fn values(&self, field: &str) -> &[&'a str] {
        self.0.get(field).map_or(&[], Vec::as_slice)
    }

    /// An object with what both reports have, and one more list.
    fn json(&self, status: i32, more: &str) -> String {
        let list = |field| format!(",\n\"{field}\": [\n{}\n]", self.values(field).join(",\n"));
        let lists = [more, "kernels", "advice", "warnings", "transfers", "timeline"].map(list).concat();
        let model = self.values("model").first().unwrap_or(&"null");
        format!("{{\"model\": {model},\n\"exit_status\": {status}{lists}}}\n")
    }
}

/// The data goes in last and without a `<`, so that nothing in it can be taken for a mark or a tag.
fn page(json: &str) -> String {
    let page = PAGE.replace("/* style */", STYLE).replace("/* scripts */", &SCRIPTS.join("\n"));
    page.replace("/* data */", &json.replace('<', "\\u003c"))
}
