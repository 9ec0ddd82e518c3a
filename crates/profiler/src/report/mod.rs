//! Puts a whole run together, and writes it for the terminal and as JSON.

mod json;
mod terminal;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use warploom_ir::Location;
use warploom_model::{Gpu, KnownRegisters};

use crate::advice::{self, Advice};
use crate::profile::Profile;
use crate::record::Record;
use crate::timeline::Timeline;
use crate::units::count;

pub struct Report<'a> {
    gpu: &'a Gpu,
    launches: &'a [Option<Profile>],
    kernels: &'a [Profile],
    /// The most costly first, each with its kernel's index.
    advice: Vec<(Option<usize>, Advice)>,
    /// What makes the profile differ from the one that was asked for.
    warnings: Vec<String>,
    timeline: Timeline,
    /// The text of each file that has a line with counts, if it can be read.
    sources: BTreeMap<&'a str, String>,
}

impl<'a> Report<'a> {
    pub fn new(gpu: &'a Gpu, record: &'a Record) -> Self {
        let Record { launches, kernels, entries, .. } = record;
        let extent = |number: usize| launches[number].as_ref().map(|it| (it.estimate.seconds, it.blocks));
        let timeline = Timeline::new(entries, gpu, extent);
        let of_kernel =
            |(index, kernel)| advice::for_kernel(kernel, gpu).into_iter().map(move |it| (Some(index), it));
        let mut advice: Vec<_> = kernels.iter().enumerate().flat_map(of_kernel).collect();
        advice.sort_by(|a, b| b.1.seconds.total_cmp(&a.1.seconds));
        advice.extend(
            advice::for_program(kernels, &timeline, record.uses_graphs).into_iter().map(|it| (None, it)),
        );
        let mut sources = BTreeMap::new();
        for path in kernels.iter().flat_map(|kernel| kernel.lines.keys().flatten().map(|&at| kernel.file(at)))
        {
            if !sources.contains_key(path)
                && let Some(bytes) = warploom_text::read_source(path)
            {
                sources.insert(path, warploom_text::decode(&bytes).into_owned());
            }
        }
        Self { gpu, launches, kernels, advice, warnings: warnings(record), timeline, sources }
    }

    /// A kernel's name, and where it is if another has that name too.
    fn label(&self, kernel: &Profile) -> String {
        let namesakes = || self.kernels.iter().filter(|other| other.setup.name == kernel.setup.name);
        let own = namesakes().find(|other| Arc::ptr_eq(&other.setup.plan, &kernel.setup.plan));
        match own.and_then(|own| own.lines.keys().flatten().next()) {
            Some(&first) if namesakes().count() > 1 => {
                format!("{} at {}", kernel.setup.name, place(kernel, first))
            }
            _ => kernel.setup.name.clone(),
        }
    }

    fn source_line(&self, kernel: &Profile, at: Location) -> Option<&str> {
        self.sources.get(kernel.file(at))?.lines().nth(at.line as usize - 1)
    }
}

fn place(kernel: &Profile, at: Location) -> String {
    format!("{}:{}", Path::new(kernel.file(at)).file_name().unwrap_or_default().display(), at.line)
}

fn warnings(record: &Record) -> Vec<String> {
    let refused = record.refusals.iter().map(|(message, times)| match times {
        1 => message.clone(),
        _ => format!("{message} ({} times)", count(*times)),
    });
    let known = std::env::var("WARPLOOM_REGISTERS").ok().and_then(|text| text.parse().ok());
    let known: KnownRegisters = known.unwrap_or_default();
    let spellings: Vec<&str> =
        record.kernels.iter().flat_map(|it| [&*it.setup.name, &it.setup.plan.kernel.name]).collect();
    let unmatched = known
        .unmatched(&spellings)
        .map(|name| format!("`--registers` names `{name}`, but no such kernel ran"));
    let faulted = record.kernels.iter().filter(|kernel| kernel.failed).map(|kernel| {
        format!(
            "a thread of `{}` faulted, so the profile stops there; `warploom check` finds the line",
            kernel.setup.name
        )
    });
    refused.chain(faulted).chain(unmatched).collect()
}
