//! Puts a whole run together, and writes it for the terminal and as JSON.

mod json;
mod terminal;

use std::collections::BTreeMap;

use warploom_ir::Location;
use warploom_model::Gpu;

use crate::advice::{self, Advice};
use crate::profile::Profile;
use crate::timeline::{Entry, Timeline};

pub struct Report<'a> {
    gpu: &'a Gpu,
    /// By their numbers. One that never ended has no profile.
    launches: &'a [Option<Profile>],
    /// The sum of each kernel's launches, in the order of their first.
    kernels: &'a [Profile],
    /// The most costly first, each with its kernel's index.
    advice: Vec<(Option<usize>, Advice)>,
    timeline: Timeline,
    /// The text of each file that has a line with counts, if it can be read.
    sources: BTreeMap<&'a str, String>,
}

impl<'a> Report<'a> {
    pub fn new(
        gpu: &'a Gpu,
        launches: &'a [Option<Profile>],
        kernels: &'a [Profile],
        entries: &[Entry],
    ) -> Self {
        let extent = |number: usize| launches[number].as_ref().map(|it| (it.estimate.seconds, it.blocks));
        let timeline = Timeline::new(entries, gpu, extent);
        let of_kernel =
            |(index, kernel)| advice::for_kernel(kernel, gpu).into_iter().map(move |it| (Some(index), it));
        let mut advice: Vec<_> = kernels.iter().enumerate().flat_map(of_kernel).collect();
        advice.sort_by(|a, b| b.1.seconds.total_cmp(&a.1.seconds));
        advice.extend(advice::for_program(kernels, &timeline).into_iter().map(|it| (None, it)));
        let mut sources = BTreeMap::new();
        for path in kernels.iter().flat_map(|kernel| kernel.lines.keys().flatten().map(|&at| kernel.file(at)))
        {
            if !sources.contains_key(path)
                && let Some(bytes) = warploom_text::read_source(path)
            {
                sources.insert(path, warploom_text::decode(&bytes).into_owned());
            }
        }
        Self { gpu, launches, kernels, advice, timeline, sources }
    }

    fn source_line(&self, kernel: &Profile, at: Location) -> Option<&str> {
        self.sources.get(kernel.file(at))?.lines().nth(at.line as usize - 1)
    }
}
