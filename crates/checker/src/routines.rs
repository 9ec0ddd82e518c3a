//! The work of libraries such as cuBLAS. What one writes is defined, whatever it has read.

use warploom_api::CUDA_ERROR_MISALIGNED_ADDRESS;
use warploom_device::{Access, Platform, RoutineReport};
use warploom_findings::{Finding, Kind};
use warploom_os::Stack;

use crate::ledger::host_place;
use crate::regions::Regions;
use crate::streams::{Footprint, Manner};

/// Lets a routine define what it writes, and gives what it touches.
pub fn footprint(regions: &Regions, report: &RoutineReport) -> Footprint {
    let mut runs = Vec::new();
    for (span, access) in &report.touched {
        let Some((region, _, first)) = regions.under(span) else { continue };
        let (extent, pitch) = (span.extent(), span.pitch().row as u64);
        for start in (0..extent.height as u64).map(|row| first + row * pitch) {
            let bytes = start..region.size().min(start + extent.width as u64).max(start);
            if let (Access::Write, Some(defined)) = (access, &region.defined) {
                defined.copy(start, bytes.end - start, None);
            }
            runs.push((
                if *access == Access::Read { Manner::Read } else { Manner::Write },
                region.clone(),
                bytes,
            ));
        }
    }
    runs.sort_by_key(|(_, _, bytes)| bytes.start);
    let mut footprint = Footprint::of_host(&format!("`{}`", report.name));
    runs.into_iter().for_each(|(manner, region, bytes)| footprint.add(manner, &region, bytes, 0));
    footprint
}

/// The finding for a routine that has failed, and was called at `call`.
pub fn fault(regions: &Regions, report: &RoutineReport, call: &Stack) -> Option<Finding> {
    let failure = report.failure.as_ref()?;
    let finding = |kind, what: &str, help| {
        let finding = Finding::error(kind, format!("`{}` is given {what}", report.name), help);
        finding.at([host_place(call, "called here".into())])
    };
    let Some(area) = report.refused else {
        let misaligned =
            finding(Kind::Misaligned, "a misaligned pointer", "align it to the size of an element");
        return (failure.code() == CUDA_ERROR_MISALIGNED_ADDRESS).then_some(misaligned);
    };
    if area.address != 0 && !Platform::started()?.memory.is_device_address(area.address) {
        return Some(finding(
            Kind::HostPointer,
            "a host pointer",
            "copy the data to memory from `cudaMalloc`",
        ));
    }
    let region = regions.find(area.address);
    let finding = match &region {
        Some(region) if region.is_freed(u64::MAX) => {
            finding(Kind::UseAfterFree, "freed memory", "free it only after its last use").at(region.end())
        }
        _ => {
            let help = "check the sizes, strides and leading dimensions against the allocation";
            let reach = (area.rows - 1).saturating_mul(area.pitch).saturating_add(area.width);
            let place = region.as_ref().map_or("no allocation".to_owned(), |region| {
                format!("byte {} of {region}", area.address - region.range.start)
            });
            finding(Kind::OutOfBounds, "an operand that is out of bounds", help)
                .note(format!("it spans {reach} bytes, from {place}"))
        }
    };
    Some(finding.at(region.and_then(|region| region.history())))
}
