//! Shares out the units of one job (blocks, or pieces of a copy) among threads, without a lock.
//!
//! The units are cut into one part per core. A thread starts on its own part, so that in a series of launches it
//! meets the data that its cache still holds, and then helps with the others'. Every part is worked through in
//! rising order, in tasks that start large and shrink to one unit, so that all threads end together.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::sync::Padded;

/// How much of what is left of its part a task takes.
#[derive(Clone, Copy)]
pub(crate) enum Grain {
    /// One unit.
    Single,
    /// A quarter, but at most so many units.
    AtMost(u64),
    /// A quarter.
    Even,
    /// All but an eighth, which is left for a thread that gets ahead.
    Coarse,
}

impl Grain {
    fn of(self, left: u64) -> u64 {
        match self {
            Self::Single => 1,
            Self::AtMost(most) => (left / 4).clamp(1, most),
            Self::Even => (left / 4).max(1),
            Self::Coarse => left - left / 8,
        }
    }
}

/// The units of a job that nobody has claimed. The scheduler's lock orders a reset before the claims.
#[derive(Debug)]
pub(crate) struct Tasks {
    parts: Box<[Padded<Part>]>,
}

#[derive(Debug, Default)]
struct Part {
    next: AtomicU64,
    end: AtomicU64,
}

/// One thread's way through the parts.
#[derive(Debug)]
pub(super) struct Cursor {
    part: usize,
    parts: usize,
    unvisited: usize,
}

impl Cursor {
    pub fn new(home: usize, parts: usize) -> Self {
        Self { part: home % parts, parts, unvisited: parts }
    }
}

impl Tasks {
    pub fn new(cores: usize) -> Self {
        Self { parts: (0..cores).map(|_| Padded::default()).collect() }
    }

    pub(super) fn reset(&self, units: u64, parts: usize) {
        let (each, extra) = (units / parts as u64, units % parts as u64);
        let boundary = |part: u64| part * each + part.min(extra);
        for (index, Padded(part)) in (0..).zip(&self.parts[..parts]) {
            part.next.store(boundary(index), Relaxed);
            part.end.store(boundary(index + 1), Relaxed);
        }
    }

    /// Claims consecutive units.
    pub(super) fn claim(&self, cursor: &mut Cursor, grain: Grain) -> Option<Range<u64>> {
        while cursor.unvisited > 0 {
            let Padded(part) = &self.parts[cursor.part];
            let end = part.end.load(Relaxed);
            let after = |start: u64| start + grain.of(end - start);
            if let Ok(start) =
                part.next.fetch_update(Relaxed, Relaxed, |next| (next < end).then(|| after(next)))
            {
                return Some(start..after(start));
            }
            cursor.part = (cursor.part + 1) % cursor.parts;
            cursor.unvisited -= 1;
        }
        None
    }

    /// The unclaimed units of a job that has a single part.
    pub(super) fn unclaimed(&self) -> Range<u64> {
        let Padded(part) = &self.parts[0];
        part.next.load(Relaxed)..part.end.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_starts_at_home_and_every_unit_is_claimed_once() {
        let tasks = Tasks::new(3);
        tasks.reset(100, 3);
        let mut cursor = Cursor::new(1, 3);
        let claims: Vec<_> = std::iter::from_fn(|| tasks.claim(&mut cursor, Grain::Even)).collect();
        assert_eq!(claims[0], 34..42);
        assert_eq!(claims.last(), Some(&(33..34)));
        let units: Vec<_> = claims.into_iter().flatten().collect();
        assert_eq!(units, (34..100).chain(0..34).collect::<Vec<_>>());
    }
}
