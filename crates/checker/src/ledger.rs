//! The findings of this process, each once with a count, and the file that the command reads them from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use warploom_device::sync::Mutex;
use warploom_findings::{Finding, Place, to_json};
use warploom_os::Stack;

pub struct Ledger {
    output: PathBuf,
    /// A forked child has our state but not our findings.
    process: u32,
    entries: Mutex<Entries>,
}

#[derive(Default)]
struct Entries {
    findings: Vec<Finding>,
    indices: HashMap<String, usize>,
}

impl Ledger {
    pub fn new(output: &Path) -> Self {
        Self { output: output.to_owned(), process: std::process::id(), entries: Mutex::default() }
    }

    /// Returns whether any of them is new.
    pub fn add_all(&self, found: impl IntoIterator<Item = Finding>) -> bool {
        let Entries { findings, indices } = &mut *self.entries.lock();
        let before = findings.len();
        for finding in found {
            let places: Vec<_> =
                finding.locations.iter().map(|it| (&it.file, it.line, &it.callers)).collect();
            let key = format!("{:?} {} {places:?}", finding.severity, finding.message);
            match *indices.entry(key).or_insert(findings.len()) {
                index if index < findings.len() => findings[index].count += finding.count,
                _ => findings.push(finding),
            }
        }
        findings.len() > before
    }

    /// Writes all findings so far, and `more`.
    pub fn save(&self, more: Vec<Finding>) {
        if std::process::id() == self.process {
            let entries = self.entries.lock();
            if let Err(error) =
                std::fs::write(&self.output, to_json(&[&entries.findings, &more[..]].concat()))
            {
                let message = format!("warploom: cannot write {}: {error}\n", self.output.display());
                warploom_os::write_stderr(message.as_bytes());
            }
        }
    }
}

/// The call that is under way in `stack`, whose line the command will find.
pub fn host_place(stack: &Stack, label: String) -> Place {
    let callers = stack.callers().into_iter().map(|caller| (caller.file, caller.offset as u64 - 1));
    Place { label, callers: callers.collect(), ..Place::default() }
}
