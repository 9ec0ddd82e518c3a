//! Advice that is about no one kernel.

use super::Advice;
use crate::estimate::LAUNCH_SECONDS;
use crate::profile::Profile;
use crate::timeline::{Kind, TRANSFER_SECONDS, Timeline};
use crate::units::{bytes, count, percent, time};

pub fn for_program(kernels: &[Profile], timeline: &Timeline, uses_graphs: bool) -> Vec<Advice> {
    let launches = kernels.iter().map(|kernel| kernel.launches).sum();
    let running = kernels.iter().map(|kernel| kernel.estimate.seconds).sum();
    let found = [copies(timeline, running), small_launches(launches, running, uses_graphs)];
    found.into_iter().flatten().filter(|_| launches > 0).collect()
}

fn copies(timeline: &Timeline, running: f64) -> Option<Advice> {
    let [to, from] = [Kind::ToDevice, Kind::ToHost].map(|kind| timeline.total(kind));
    let (seconds, calls, size) = (to.seconds + from.seconds, to.count + from.count, to.bytes + from.bytes);
    let (cause, cure) = if calls as f64 * TRANSFER_SECONDS > seconds / 2.0 {
        (
            format!("{} calls move only {} each", count(calls), bytes(size / calls)),
            "gather small copies into a large one",
        )
    } else {
        let pageable: f64 = timeline.0.iter().filter(|bar| bar.pageable).map(|bar| bar.seconds).sum();
        let cure = if pageable > seconds / 4.0 {
            "keep data on the device between kernels; overlap the rest, with pinned memory and streams"
        } else {
            "keep data on the device between kernels"
        };
        (format!("{} cross the link to the host", bytes(size)), cure)
    };
    (seconds > 2.0 * running && seconds > 100e-6).then(|| Advice {
        kind: "copies",
        location: None,
        message: format!("copies take about {} and kernels {}: {cause}", time(seconds), time(running)),
        cure,
        seconds,
    })
}

fn small_launches(launches: u64, running: f64, uses_graphs: bool) -> Option<Advice> {
    let seconds = launches as f64 * LAUNCH_SECONDS;
    (launches >= 100 && seconds > running / 2.0).then(|| Advice {
        kind: "small-launches",
        location: None,
        message: format!(
            "{} of the kernels' time is overhead: {} launches do little each",
            percent(seconds / running),
            count(launches)
        ),
        cure: if uses_graphs {
            "do more in each launch"
        } else {
            "do more in each launch, or replay them as a graph"
        },
        seconds,
    })
}
