//! `warploom check`: runs a program under the checker, and reports what it found.

use std::fs;
use std::io::{self, IsTerminal};

use warploom_findings::{self as findings, Severity, Suppressions};
use warploom_toolchain::Error;

use crate::tool::{self, Files, Outcome, cannot};
use crate::{Result, run};

pub fn main(arguments: &[String]) -> Result {
    watch(arguments, run::command)
}

pub fn watch(arguments: &[String], start: tool::Start) -> Result {
    let (files, arguments) = Files::extract(arguments, &["--json", "--sarif", "--suppress"])?;
    files.check_outputs(&["--json", "--sarif"], &arguments)?;
    let mut suppressions = Suppressions::default();
    for path in files.of("--suppress") {
        let rules = fs::read(path).map_err(cannot("read", path))?;
        suppressions
            .read(&warploom_text::decode(&rules))
            .map_err(|(line, why)| Error::Usage(format!("{}:{line}: {why}", path.display())))?;
    }
    let Some(Outcome { status, outputs }) = tool::run("check", start, &arguments)? else { return Ok(()) };
    let all: Option<Vec<_>> = outputs.iter().map(|output| findings::from_json(output)).collect();
    let all =
        all.ok_or_else(|| Error::Usage("the program ended while its findings were being saved".into()))?;
    let (hidden, found): (Vec<_>, Vec<_>) =
        findings::settle(all.concat()).into_iter().partition(|finding| suppressions.hide(finding));

    let coloured = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    found.iter().for_each(|finding| eprintln!("{}", findings::draw(finding, coloured)));
    if outputs.is_empty() {
        eprintln!("warploom: the program made no CUDA call, so nothing was checked");
    } else {
        eprintln!("{}", findings::summary(&found, hidden.len()));
    }
    files.write("--json", || findings::to_json(&found))?;
    files.write("--sarif", || findings::to_sarif(&found))?;
    if found.iter().any(|finding| finding.severity == Severity::Error) {
        std::process::exit(1);
    }
    std::process::exit(tool::code(status))
}
