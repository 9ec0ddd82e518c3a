//! Hands out parts of a set of address ranges: best fit, and neighbours merge when they come back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// The free ranges, by address and by length.
#[derive(Debug, Default)]
pub(super) struct FreeRanges {
    ends: BTreeMap<u64, u64>,
    by_length: BTreeSet<(u64, u64)>,
}

impl FreeRanges {
    /// Takes `len` bytes from the start of the shortest range that has them.
    pub fn take(&mut self, len: u64) -> Option<Range<u64>> {
        let &(_, start) = self.by_length.range((len, 0)..).next()?;
        self.take_at(start..start + len)
    }

    /// Takes exactly `wanted`, if all of it is free.
    pub fn take_at(&mut self, wanted: Range<u64>) -> Option<Range<u64>> {
        let (&start, &end) =
            self.ends.range(..=wanted.start).next_back().filter(|free| wanted.end <= *free.1)?;
        self.remove(start..end);
        self.insert(start..wanted.start);
        self.insert(wanted.end..end);
        Some(wanted)
    }

    /// Adds a range, and returns the whole free range that it has become part of.
    pub fn give(&mut self, mut range: Range<u64>) -> Range<u64> {
        if let Some((&start, &end)) =
            self.ends.range(..range.start).next_back().filter(|free| *free.1 == range.start)
        {
            self.remove(start..end);
            range.start = start;
        }
        if let Some(&end) = self.ends.get(&range.end) {
            self.remove(range.end..end);
            range.end = end;
        }
        self.insert(range.clone());
        range
    }

    fn insert(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            self.ends.insert(range.start, range.end);
            self.by_length.insert((range.end - range.start, range.start));
        }
    }

    fn remove(&mut self, range: Range<u64>) {
        self.ends.remove(&range.start);
        self.by_length.remove(&(range.end - range.start, range.start));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_best_fit_and_merges_what_returns() {
        let mut free = FreeRanges::default();
        free.give(0..100);
        let [a, b, c] = [10, 20, 30].map(|len| free.take(len).unwrap());
        assert_eq!(free.take(41), None);
        assert_eq!(free.give(b), 10..30);
        assert_eq!(free.take(15), Some(10..25));
        assert_eq!(free.take_at(24..26), None);
        assert_eq!(free.give(a), 0..10);
        assert_eq!(free.give(c), 25..100);
        assert_eq!(free.give(10..25), 0..100);
    }
}
