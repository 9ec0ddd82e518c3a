//! Says what wastes a program's time: the line, the figure, the cause and the usual cure.

mod accesses;
mod kernel;
mod program;

use warploom_ir::Location;
use warploom_model::Gpu;

pub use self::program::for_program;
use crate::profile::Profile;

#[derive(Clone, Debug)]
pub struct Advice {
    pub kind: &'static str,
    pub location: Option<Location>,
    /// The figure, a colon and the cause.
    pub message: String,
    pub cure: &'static str,
    /// Roughly what the waste would cost if nothing hid it. It only ranks advice.
    pub seconds: f64,
}

/// The advice for a kernel, the most costly first.
pub fn for_kernel(profile: &Profile, gpu: &Gpu) -> Vec<Advice> {
    // A wild pointer is no matter of speed.
    if profile.failed {
        return Vec::new();
    }
    let mut found = accesses::advice(profile, gpu);
    found.extend(kernel::advice(profile, gpu));
    found.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    // A line's loads and stores often have one cause, and its cure is told once.
    let mut advice = Vec::<Advice>::new();
    for next in found {
        match advice.iter_mut().find(|known| (known.location, known.cure) == (next.location, next.cure)) {
            Some(known) => known.seconds += next.seconds,
            None => advice.push(next),
        }
    }
    advice.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    advice
}

fn place(location: Option<Location>) -> String {
    location.map_or_else(|| "the kernel".to_owned(), |at| format!("line {}", at.line))
}
