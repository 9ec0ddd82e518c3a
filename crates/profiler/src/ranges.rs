//! The NVTX ranges that each host thread is in. They are kept from the start, when no profiler is there yet.

use std::cell::RefCell;

struct Range {
    domain: String,
    name: String,
}

thread_local!(static OPEN: RefCell<Vec<Range>> = const { RefCell::new(Vec::new()) });

/// Opens a range on this thread, and gives its depth in its domain.
pub fn push_range(domain: &str, name: &str) -> Option<usize> {
    with_open(|open| {
        let depth = depth(open, domain);
        open.push(Range { domain: domain.into(), name: name.into() });
        Some(depth)
    })
}

/// Closes the domain's innermost range on this thread, and gives its depth.
pub fn pop_range(domain: &str) -> Option<usize> {
    with_open(|open| {
        open.remove(open.iter().rposition(|range| range.domain == domain)?);
        Some(depth(open, domain))
    })
}

/// The names of this thread's ranges, outermost first.
pub fn current() -> Vec<String> {
    with_open(|open| Some(open.iter().map(|range| range.name.clone()).collect())).unwrap_or_default()
}

fn depth(open: &[Range], domain: &str) -> usize {
    open.iter().filter(|range| range.domain == domain).count()
}

/// A thread that is ending has no ranges any more.
fn with_open<T>(act: impl FnOnce(&mut Vec<Range>) -> Option<T>) -> Option<T> {
    OPEN.try_with(|open| act(&mut open.borrow_mut())).ok()?
}
