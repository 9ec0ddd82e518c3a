//! The report as JSON. docs/profiler.md describes the fields.

use std::io::{self, Write};

use serde_json::{Value, json};
use warploom_ir::{Location, Space, WARP_SIZE};
use warploom_model::{Coalescing, Gpu};

use super::Report;
use crate::advice::Advice;
use crate::counters::Counters;
use crate::profile::{AccessKey, Profile};
use crate::tally::{Example, Traffic};
use crate::timeline::{Bar, Kind};

impl Report<'_> {
    /// Writes lines that each hold a field's name, a space, and its value or one element of it. The command joins
    /// those of all processes, and neither side needs to hold a large report as a tree.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let gpu = self.gpu;
        let mut put = |field: &str, value: Value| writeln!(out, "{field} {value}");
        put("text", json!(self.text()))?;
        put("model", model(gpu))?;
        self.launches.iter().flatten().try_for_each(|launch| put("launches", profile(launch, gpu)))?;
        for (index, kernel) in self.kernels.iter().enumerate() {
            let own = self.advice.iter().filter(|(owner, _)| *owner == Some(index));
            let details = json!({
                "label": self.label(kernel),
                "launches": kernel.launches,
                "accesses": kernel.accesses.iter().map(|(key, it)| access(kernel, key, it, gpu)).collect::<Value>(),
                "occupancy_curves": curves(kernel, gpu),
                "advice": own.map(|(_, it)| advice(Some(kernel), it)).collect::<Value>(),
            });
            put("kernels", joined(profile(kernel, gpu), details))?;
        }
        for (owner, it) in &self.advice {
            put("advice", advice(owner.map(|index| &self.kernels[index]), it))?;
        }
        self.warnings.iter().try_for_each(|warning| put("warnings", json!(warning)))?;
        for kind in Kind::TRANSFERS {
            let total = self.timeline.total(kind);
            put("transfers", json!({ "kind": kind.name(), "count": total.count, "bytes": total.bytes }))?;
        }
        self.timeline.0.iter().try_for_each(|bar| put("timeline", self.bar(bar)))?;
        self.sources.iter().try_for_each(|(file, text)| put("sources", json!({ "file": file, "text": text })))
    }

    fn bar(&self, bar: &Bar) -> Value {
        let kernel = bar.launch.and_then(|number| self.launches[number].as_ref());
        json!({
            "kind": bar.kind.name(),
            "kernel": kernel.map(|it| &it.setup.name),
            "label": kernel.map(|it| self.label(it)),
            "stream": bar.stream,
            "bytes": bar.bytes,
            "ranges": bar.ranges,
            "estimated_start": bar.start,
            "estimated_seconds": bar.seconds,
        })
    }
}

fn joined(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

fn model(gpu: &Gpu) -> Value {
    json!({
        "name": gpu.name,
        "product": gpu.product,
        "multiprocessors": gpu.model.multiprocessors,
        "warps_per_multiprocessor": gpu.model.per_multiprocessor.threads / WARP_SIZE,
        "banks": gpu.banks,
        "coalescing": match gpu.coalescing {
            Coalescing::HalfWarpInOrder => "half-warps",
            Coalescing::Lines => "lines",
            Coalescing::Sectors => "sectors",
        },
        "bytes_per_second": gpu.model.bandwidth(),
        "single_flops_per_second": gpu.peak_flops(gpu.rates.single),
        "double_flops_per_second": gpu.peak_flops(gpu.rates.double),
        "tensor_flops_per_second": gpu.peak_flops(gpu.tensor_lanes()),
    })
}

fn place(kernel: Option<&Profile>, location: Option<Location>) -> Value {
    json!({ "file": kernel.zip(location).map(|(kernel, at)| kernel.file(at)), "line": location.map(|at| at.line) })
}

fn profile(profile: &Profile, gpu: &Gpu) -> Value {
    let (setup, estimate) = (&profile.setup, &profile.estimate);
    let occupancy = setup.occupancy(gpu);
    let line = |(&at, counters): (&Option<Location>, &Counters)| {
        let counted: Value = counters.named().filter(|&(_, count)| count > 0).collect();
        joined(place(Some(profile), at), json!({ "counters": counted }))
    };
    json!({
        "kernel": setup.name,
        "symbol": setup.plan.kernel.name,
        "grid": setup.shape.grid,
        "block": setup.shape.block,
        "shared_bytes": setup.shared_bytes,
        "registers": setup.usable_registers(gpu),
        "registers_estimated": !setup.registers_known,
        "failed": profile.failed,
        "sampled": profile.is_sampled(),
        "blocks": profile.blocks,
        "watched_blocks": profile.watched_blocks,
        "counters": profile.counters.named().collect::<Value>(),
        "lines": (!profile.lines.is_empty()).then(|| profile.lines.iter().map(line).collect::<Value>()),
        "occupancy": {
            "fraction": setup.occupied(gpu),
            "blocks_per_multiprocessor": occupancy.blocks(),
            "limited_by": occupancy.tightest().0.name(),
            "blocks_allowed_by": occupancy.0.iter().map(|&(limit, blocks)| (limit.name(), blocks)).collect::<Value>(),
            "waves": setup.waves(gpu),
        },
        "estimate": {
            "seconds": estimate.seconds,
            "bound_by": estimate.bound(),
            "seconds_for": estimate.parts().collect::<Value>(),
            "memory_bytes": estimate.memory_bytes,
            "flops_per_byte": profile.intensity(),
            "flops_per_second": profile.counters.flops() as f64 / estimate.seconds,
        },
    })
}

fn access(kernel: &Profile, key: &AccessKey, traffic: &Traffic, gpu: &Gpu) -> Value {
    let Example { request, cost, block, warp } = &traffic.worst;
    // Where an allocation lies differs from run to run. Its place within a line of the cache, or a half-warp's
    // widest segment, does not.
    let unit = if gpu.coalescing == Coalescing::HalfWarpInOrder { 256 } else { 128 };
    let origin = match key.space {
        Space::Global | Space::Constant => request.distinct()[0] / unit * unit,
        _ => 0,
    };
    let mut offsets = [None; 32];
    request.active(u32::MAX).for_each(|(lane, address)| offsets[lane] = Some(address - origin));
    let details = json!({
        "column": key.location.map(|at| at.column),
        "space": if key.space == Space::Constant { "constant" } else { key.space.name() },
        "action": key.action.name(),
        "requests": traffic.requests,
        "cost": traffic.cost.units,
        "ideal_cost": traffic.cost.ideal,
        "worst": {
            "block": block,
            "warp": warp,
            "bytes": request.bytes,
            "offsets": offsets,
            "lanes_served_together": if key.space == Space::Shared { request.lanes_served_together(gpu) } else { WARP_SIZE },
            "cost": cost.units,
            "ideal_cost": cost.ideal,
        },
    });
    joined(place(Some(kernel), key.location), details)
}

/// The resident warps as one of the three figures of a launch changes.
fn curves(kernel: &Profile, gpu: &Gpu) -> Value {
    let (model, setup) = (&gpu.model, &kernel.setup);
    let own = [setup.shape.threads(), setup.usable_registers(gpu), setup.shared_bytes];
    let curve = |axis: usize, first: u32, step: usize, last: u32| {
        let point = |value| {
            let mut figures = own;
            figures[axis] = value;
            [
                value,
                model.occupancy(figures[0], figures[1], figures[2]).blocks() * figures[0].div_ceil(WARP_SIZE),
            ]
        };
        (first..=last).step_by(step).map(point).collect::<Vec<_>>()
    };
    json!({
        "threads": curve(0, WARP_SIZE, WARP_SIZE as usize, model.per_block.threads),
        "registers": curve(1, 1, 1, model.thread_registers),
        "shared_bytes": curve(2, 0, 1024, model.shared_bytes_opt_in),
    })
}

fn advice(kernel: Option<&Profile>, advice: &Advice) -> Value {
    let name = kernel.map(|kernel| &kernel.setup.name);
    let details =
        json!({ "kind": advice.kind, "kernel": name, "message": advice.message, "help": advice.cure });
    joined(place(kernel, advice.location), details)
}
