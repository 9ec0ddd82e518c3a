//! `warploom profile`. The profiler in each process of the program writes a report, and this joins them.

use std::collections::BTreeMap;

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
    let own = arguments.split(|argument| argument == "--").next().unwrap_or_default();
    let model = settings::Settings::extract(own)?.0.value(settings::MODEL);
    if model.is_none_or(|name| ["", "auto"].contains(&&*name)) {
        arguments.insert(own.len(), format!("--model={}", Gpu::USUAL.name));
    }
    let Some(outcome) = tool::run("profile", start, &arguments)? else { return Ok(()) };
    let report = Report::of(&outcome.outputs);
    for text in report.values("text") {
        let text = serde_json::from_str::<String>(text);
        eprint!(
            "\n{}",
            text.map_err(|_| Error::Program("warploom: error: the profile is cut short\n".into()))?
        );
    }
    if report.values("text").is_empty() {
        eprintln!("warploom: there is no profile: the program did not use CUDA, or did not reach its exit");
    }
    files.write("--json", || report.json(&["launches", "kernels", "advice", "transfers", "timeline"]))?;
    files
        .write("--html", || page(&report.json(&["kernels", "advice", "transfers", "timeline", "sources"])))?;
    tool::exit(outcome.status)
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

    /// An object with the model and these lists.
    fn json(&self, lists: &[&str]) -> String {
        let list = |field: &&str| format!(",\n\"{field}\": [\n{}\n]", self.values(field).join(",\n"));
        let model = self.values("model").first().unwrap_or(&"null");
        format!("{{\"model\": {model}{}}}\n", lists.iter().map(list).collect::<String>())
    }
}

/// The data goes in last and without a `<`, so that nothing in it can be taken for a mark or a tag.
fn page(json: &str) -> String {
    let page = PAGE.replace("/* style */", STYLE).replace("/* scripts */", &SCRIPTS.join("\n"));
    page.replace("/* data */", &json.replace('<', "\\u003c"))
}
