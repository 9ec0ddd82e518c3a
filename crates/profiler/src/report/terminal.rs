//! The report for a terminal: each kernel with its launches summed, the copies, and then the advice.

use warploom_model::Gpu;

use super::{Report, place};
use crate::counters::Counter::{self, *};
use crate::counters::{Counters, MIX, ratio};
use crate::profile::Profile;
use crate::timeline::Kind;
use crate::units::{bytes, count, figure, flops, percent, several, shape, time};

const MOST_LINES: usize = 8;
const MOST_ADVICE: usize = 10;
const SOURCE_WIDTH: usize = 56;

/// A label, the requests, and what they cost with its unit.
const TRAFFIC: [(&str, Counter, Counter, [&str; 2]); 10] = [
    ("global loads", GlobalLoadRequests, GlobalLoadSectors, ["sector", "sectors"]),
    ("global stores", GlobalStoreRequests, GlobalStoreSectors, ["sector", "sectors"]),
    ("global atomics", GlobalAtomicRequests, GlobalAtomicSectors, ["sector", "sectors"]),
    ("shared loads", SharedLoadRequests, SharedLoadWavefronts, ["wavefront", "wavefronts"]),
    ("shared stores", SharedStoreRequests, SharedStoreWavefronts, ["wavefront", "wavefronts"]),
    ("shared atomics", SharedAtomicRequests, SharedAtomicWavefronts, ["wavefront", "wavefronts"]),
    ("local loads", LocalLoadRequests, LocalLoadSectors, ["sector", "sectors"]),
    ("local stores", LocalStoreRequests, LocalStoreSectors, ["sector", "sectors"]),
    ("constant loads", ConstantRequests, ConstantAddresses, ["address", "addresses"]),
    ("textures", TextureRequests, TextureFetches, ["fetch", "fetches"]),
];

type Column = (&'static str, fn(&Counters) -> u64);

/// The table of lines has those that are not empty.
const COLUMNS: [Column; 7] = [
    ("divergent", |line| line[DivergentBranches]),
    ("sectors", Counters::global_sectors),
    ("wavefronts", Counters::wavefronts),
    ("conflicts", |line| line[BankConflicts]),
    ("local", Counters::local_sectors),
    ("constant", |line| line[ConstantAddresses]),
    ("texture", |line| line[TextureFetches]),
];

impl Report<'_> {
    pub(super) fn text(&self) -> String {
        let mut text = format!(
            "Profile for {} (--model {}). A figure after ~ is an estimate.\n",
            self.gpu.product, self.gpu.name
        );
        for kernel in self.kernels {
            text += &format!("\n{}\n", heading(kernel, &self.label(kernel)));
            text.extend(
                facts(kernel, self.gpu).iter().map(|(label, fact)| format!("  {label:<15} {fact}\n")),
            );
            text += &self.lines(kernel);
        }
        if self.kernels.is_empty() {
            text += "\nNo kernel ran.\n";
        }
        text += &self.copies();
        text += &self.advice();
        text.extend(self.warnings.iter().map(|warning| format!("\nwarning: {warning}\n")));
        // Names and source lines come from the program, and must not steer the terminal.
        text.replace(|character: char| character.is_control() && character != '\n', " ")
    }

    /// The lines that cost most, in the order of the source.
    fn lines(&self, kernel: &Profile) -> String {
        let weight = |line: &Counters| {
            let reads = line[ConstantAddresses] + line[TextureRequests];
            line[Instructions]
                + 4 * (line.global_sectors() + line.local_sectors() + line.wavefronts() + reads)
        };
        let mut lines: Vec<_> = kernel.lines.iter().filter_map(|(&at, line)| Some((at?, line))).collect();
        lines.sort_by_key(|(_, line)| std::cmp::Reverse(weight(line)));
        lines.truncate(MOST_LINES);
        lines.sort_by_key(|&(at, _)| at);
        let mut rows = vec![String::new(); lines.len() + 1];
        let mut column = |heading: &str, cells: Vec<String>, is_text: bool| {
            let width = cells.iter().map(|cell| cell.chars().count()).fold(heading.len(), usize::max);
            for (row, cell) in rows.iter_mut().zip([heading.to_owned()].into_iter().chain(cells)) {
                *row += &if is_text { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") };
            }
        };
        column("line", lines.iter().map(|&(at, _)| place(kernel, at)).collect(), true);
        column("instructions", lines.iter().map(|(_, line)| count(line[Instructions])).collect(), false);
        column("lanes", lines.iter().map(|(_, line)| figure(line.lanes())).collect(), false);
        for (heading, amount) in
            COLUMNS.into_iter().filter(|(_, amount)| lines.iter().any(|it| amount(it.1) > 0))
        {
            let cell = |line| Some(amount(line)).filter(|&number| number > 0).map(count).unwrap_or_default();
            column(heading, lines.iter().map(|(_, line)| cell(line)).collect(), false);
        }
        let excerpt = |at| {
            let source = self.source_line(kernel, at).unwrap_or_default().trim();
            let more = if source.chars().count() > SOURCE_WIDTH { "…" } else { "" };
            source.chars().take(SOURCE_WIDTH).chain(more.chars()).collect()
        };
        column("", lines.iter().map(|&(at, _)| excerpt(at)).collect(), true);
        rows.iter().fold("\n".to_owned(), |text, row| text + row.trim_end() + "\n")
    }

    fn copies(&self) -> String {
        let row = |kind: Kind| {
            let (total, label) = (self.timeline.total(kind), kind.name().replace('_', " "));
            let (size, calls) = (bytes(total.bytes), several(total.count, "call", "calls"));
            (total.count > 0).then(|| format!("  {label:<17} {size} in {calls}, ~{}\n", time(total.seconds)))
        };
        let rows: String = Kind::TRANSFERS.into_iter().filter_map(row).collect();
        if rows.is_empty() { rows } else { format!("\ncopies\n{rows}") }
    }

    fn advice(&self) -> String {
        let mut text = String::new();
        for (rank, (owner, advice)) in (1..).zip(self.advice.iter().take(MOST_ADVICE)) {
            text += &format!("\nadvice {rank}: {}\n", advice.message);
            match (owner.map(|index| &self.kernels[index]), advice.location) {
                (Some(kernel), Some(at)) => {
                    text += &format!("   --> {} in kernel `{}`\n", place(kernel, at), kernel.setup.name);
                    text.extend(self.source_line(kernel, at).map(|line| format!("    | {}\n", line.trim())));
                }
                (Some(kernel), None) => text += &format!("   --> kernel `{}`\n", self.label(kernel)),
                (None, _) => {}
            }
            text += &format!("    = help: {}\n", advice.cure);
        }
        match self.advice.len().saturating_sub(MOST_ADVICE) {
            _ if text.is_empty() && !self.kernels.is_empty() => {
                "\nNo advice: none of the usual wastes was found.\n".into()
            }
            0 => text,
            more => format!("{text}\n{more} more in the --json and --html reports.\n"),
        }
    }
}

fn heading(kernel: &Profile, label: &str) -> String {
    let (setup, launches) = (&kernel.setup, several(kernel.launches, "launch", "launches"));
    let which = if kernel.mixed { ", the slowest" } else { "" };
    format!(
        "kernel `{label}`: {launches}{which} with grid {} and block {}",
        shape(setup.shape.grid),
        shape(setup.shape.block)
    )
}

fn facts(kernel: &Profile, gpu: &Gpu) -> Vec<(&'static str, String)> {
    let (setup, all, estimate) = (&kernel.setup, &kernel.counters, &kernel.estimate);
    let mut facts = Vec::new();
    let mut say = |label, wanted: bool, fact: String| facts.extend(wanted.then_some((label, fact)));
    say("failed", kernel.failed, "a thread faulted, so the counts stop there".into());
    let (watched, blocks) = (count(kernel.watched_blocks), count(kernel.blocks));
    say(
        "sampled",
        kernel.is_sampled(),
        format!("{watched} of {blocks} blocks were watched, and the counts are scaled up"),
    );
    say("time", true, format!("~{}, bound by {}", time(estimate.seconds), estimate.bound()));

    let ((limit, resident), about) =
        (setup.occupancy(gpu).tightest(), if setup.registers_known { "" } else { "~" });
    let (occupied, resident) = (percent(setup.occupied(gpu)), several(resident.into(), "block", "blocks"));
    say(
        "occupancy",
        true,
        format!("{occupied}: {resident} on a multiprocessor, limited by {}", limit.name()),
    );
    let (registers, shared) = (setup.usable_registers(gpu), bytes(setup.shared_bytes.into()));
    say(
        "resources",
        true,
        format!("{about}{registers} registers a thread, {shared} of shared memory a block"),
    );
    let (blocks, places) = (several(setup.shape.blocks(), "block", "blocks"), gpu.model.multiprocessors);
    let waves = match setup.waves(gpu) {
        ..0.01 => "under 0.01".into(),
        // A wave that is barely begun must not be rounded away.
        waves => figure((waves * 100.0).ceil() / 100.0),
    };
    say("waves", true, format!("{waves}: {blocks} over {places} multiprocessors"));

    for (label, requests, cost, [unit, units]) in TRAFFIC {
        let mut fact = format!(
            "{}, {} ({} each)",
            several(all[requests], "request", "requests"),
            several(all[cost], unit, units),
            figure(ratio(all[cost], all[requests]))
        );
        let used = [(GlobalLoadSectors, GlobalLoadBytes), (GlobalStoreSectors, GlobalStoreBytes)];
        if let Some(&(_, wanted)) = used.iter().find(|&&(sectors, _)| sectors == cost) {
            fact += &format!(", {} of their bytes used", percent(ratio(all[wanted], 32 * all[cost])));
        }
        say(label, all[requests] > 0, fact);
    }
    say(
        "host memory",
        all[HostSectors] > 0,
        format!("{} of those sectors cross the link", count(all[HostSectors])),
    );
    say("bank conflicts", all.wavefronts() > 0, count(all[BankConflicts]));

    let share = |&(kind, name)| {
        (all[kind] > 0).then(|| format!("{} {name}", percent(ratio(all[kind], all[Instructions]))))
    };
    let mix: Vec<_> = MIX.iter().filter_map(share).collect();
    say("instructions", true, format!("~{}: {}", count(all[Instructions]), mix.join(", ")));
    let (divergent, branches) = (count(all[DivergentBranches]), count(all[Branches]));
    say(
        "lanes",
        true,
        format!("{} of 32 active; {divergent} of {branches} branches diverge", figure(all.lanes())),
    );
    say("barriers", all[Barriers] > 0, format!("{} arrivals of a warp", count(all[Barriers])));
    let tensor = if all[TensorFlops] > 0 {
        format!(", {} on tensor cores", count(all[TensorFlops]))
    } else {
        String::new()
    };
    say(
        "FLOPs",
        all.flops() > 0,
        format!("{} single, {} double{tensor}", count(all[SingleFlops]), count(all[DoubleFlops])),
    );
    say("roofline", true, roofline(kernel, gpu));
    facts
}

fn roofline(kernel: &Profile, gpu: &Gpu) -> String {
    let (estimate, peak, bandwidth) = (&kernel.estimate, kernel.peak_flops(gpu), gpu.model.bandwidth());
    let rate = flops(kernel.counters.flops() as f64 / estimate.seconds);
    match kernel.intensity() {
        _ if kernel.counters.flops() == 0 => {
            let moved = estimate.memory_bytes as f64 / estimate.seconds;
            format!("no FLOPs; ~{} of {} GB/s", figure(moved / 1e9), figure(bandwidth / 1e9))
        }
        Some(intensity) => {
            let roof = if intensity * bandwidth < peak { "memory" } else { "arithmetic" };
            format!(
                "~{} FLOPs a byte; ~{rate} under the {roof} roof of {}",
                figure(intensity),
                flops(peak.min(intensity * bandwidth))
            )
        }
        None => format!("~{rate} under the arithmetic roof of {}", flops(peak)),
    }
}
