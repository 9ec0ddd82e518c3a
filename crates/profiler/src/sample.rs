//! Picks the blocks to watch in a large grid: one from each of some equal runs of blocks.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Sample {
    blocks: u64,
    size: u64,
}

impl Sample {
    /// `None` if that would be every block.
    pub fn of(blocks: u64, size: u64) -> Option<Self> {
        (1..blocks).contains(&size).then_some(Self { blocks, size })
    }

    /// The blocks to watch within `range`, in rising order.
    pub fn within(self, range: Range<u64>) -> impl Iterator<Item = u64> {
        let scale =
            |number: u64, by: u64, over: u64| (u128::from(number) * u128::from(by) / u128::from(over)) as u64;
        let start = move |run| scale(run, self.blocks, self.size);
        // Steps of the golden ratio keep the choice from falling in step with the grid's rows.
        let pick = move |run: u64| {
            start(run)
                + scale(start(run + 1) - start(run), run.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 1, 1 << 63)
        };
        let picks = (scale(range.start, self.size, self.blocks)..self.size).map(pick);
        picks.skip_while(move |&block| block < range.start).take_while(move |&block| block < range.end)
    }
}

#[cfg(test)]
mod tests {
    use super::Sample;

    #[test]
    fn the_choice_does_not_depend_on_how_the_grid_is_cut() {
        let sample = Sample::of(1000, 37).unwrap();
        let whole: Vec<_> = sample.within(0..1000).collect();
        assert_eq!(whole.len(), 37);
        assert_eq!(whole, (0..1000).flat_map(|block| sample.within(block..block + 1)).collect::<Vec<_>>());
    }

    #[test]
    fn a_square_grid_is_sampled_in_many_columns() {
        let columns: std::collections::BTreeSet<_> =
            Sample::of(4096, 64).unwrap().within(0..4096).map(|it| it % 64).collect();
        assert!(columns.len() > 48, "{columns:?}");
    }
}
