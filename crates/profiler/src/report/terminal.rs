//! The report for a terminal: each kernel with its launches summed, the copies, and then the advice.

use std::path::Path;

use warploom_ir::Location;
use warploom_model::Gpu;

use super::Report;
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

impl Report<'_> {
    pub(super) fn text(&self) -> String {
        let mut text = format!(
            "Profile for {} (--model {}). A figure after ~ is an estimate.\n",
            self.gpu.product, self.gpu.name
        );
        for kernel in self.kernels {
            text += &format!("\n{}\n", heading(kernel));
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
        // Names and source lines come from the program, and must not steer the terminal.
        text.replace(|character: char| character.is_control() && character != '\n', " ")
    }

    /// The lines that cost most, in the order of the source.
    fn lines(&self, kernel: &Profile) -> String {
        let weight = |line: &Counters| line[Instructions] + 4 * (line.global_sectors() + line.wavefronts());
        let mut lines: Vec<_> = kernel.lines.iter().filter_map(|(&at, line)| Some((at?, line))).collect();
        lines.sort_by_key(|(_, line)| std::cmp::Reverse(weight(line)));
        lines.truncate(MOST_LINES);
        lines.sort_by_key(|&(at, _)| at);
        let row = |[place, instructions, lanes, sectors, wavefronts, source]: [&str; 6]| {
            let row = format!(
                "  {place:<20} {instructions:>12} {lanes:>5} {sectors:>11} {wavefronts:>11}  {source}"
            );
            format!("{}\n", row.trim_end())
        };
        let mut text = format!("\n{}", row(["line", "instructions", "lanes", "sectors", "wavefronts", ""]));
        for (at, line) in lines {
            let source = self.source_line(kernel, at).unwrap_or_default().trim();
            let more = if source.chars().count() > SOURCE_WIDTH { "…" } else { "" };
            let source: String = source.chars().take(SOURCE_WIDTH).chain(more.chars()).collect();
            let some = |number| if number == 0 { String::new() } else { count(number) };
            let (sectors, wavefronts) = (some(line.global_sectors()), some(line.wavefronts()));
            text += &row([
                &place(kernel, at),
                &count(line[Instructions]),
                &figure(line.lanes()),
                &sectors,
                &wavefronts,
                &source,
            ]);
        }
        text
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
                (Some(kernel), None) => text += &format!("   --> kernel `{}`\n", kernel.setup.name),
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

fn place(kernel: &Profile, at: Location) -> String {
    format!("{}:{}", Path::new(kernel.file(at)).file_name().unwrap_or_default().display(), at.line)
}

fn heading(kernel: &Profile) -> String {
    let (setup, launches) = (&kernel.setup, several(kernel.launches, "launch", "launches"));
    let which = if kernel.mixed { ", the slowest" } else { "" };
    format!(
        "kernel `{}`: {launches}{which} with grid {} and block {}",
        setup.name,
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
    let waves = if setup.waves(gpu) < 0.01 { "under 0.01".into() } else { figure(setup.waves(gpu)) };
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
    say(
        "FLOPs",
        all.flops() > 0,
        format!("{} single, {} double", count(all[SingleFlops]), count(all[DoubleFlops])),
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
