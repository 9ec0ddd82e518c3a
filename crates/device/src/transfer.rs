//! Copies and fills, of boxes of bytes in one to three dimensions. Large ones are shared among the cores.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::{AtomicU32, AtomicU64};

use warploom_api::CUDA_ERROR_ILLEGAL_ADDRESS;

use crate::context::Context;
use crate::error::{Result, invalid, require};
use crate::memory::{Allocation, Memory, MemoryKind};
use crate::scheduler::{Grain, Turn};

/// The bytes in one unit of work: enough to be worth another core's while.
const PIECE: usize = 256 << 10;

/// The size of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Bytes in a row.
    pub width: usize,
    /// Rows in a slice.
    pub height: usize,
    /// Slices.
    pub depth: usize,
}

/// The bytes from one row of a box to the next, and from one slice to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pitch {
    /// From row to row.
    pub row: usize,
    /// From slice to slice.
    pub slice: usize,
}

impl Extent {
    /// A single row.
    pub fn linear(width: usize) -> Self {
        Self { width, height: 1, depth: 1 }
    }

    /// Whether the box has no bytes.
    pub fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }

    /// The bytes in the box.
    pub fn bytes(&self) -> usize {
        self.width.saturating_mul(self.rows())
    }

    fn rows(&self) -> usize {
        self.height.saturating_mul(self.depth)
    }

    /// The pitch of the box with nothing between its rows.
    fn dense(&self) -> Pitch {
        Pitch { row: self.width, slice: self.width.saturating_mul(self.height) }
    }

    /// The distance from its first byte to just past its last.
    fn reach(&self, pitch: Pitch) -> Option<usize> {
        let last_row = pitch.row.checked_mul(self.height.checked_sub(1)?)?;
        pitch.slice.checked_mul(self.depth.checked_sub(1)?)?.checked_add(last_row)?.checked_add(self.width)
    }

    /// Cuts the box into units of work: pieces of a row if rows are long, else runs of whole rows.
    fn cut(&self) -> (usize, usize) {
        (self.width.div_ceil(PIECE).max(1), (PIECE / self.width.max(1)).max(1))
    }

    fn units(&self) -> u64 {
        let (pieces_per_row, rows_per_unit) = self.cut();
        (self.rows().div_ceil(rows_per_unit) * pieces_per_row) as u64
    }

    /// Calls `visit` with each row that `units` touch, and the bytes of it that they cover.
    fn for_each_run(&self, units: Range<u64>, mut visit: impl FnMut(usize, Range<usize>)) {
        let ((pieces, rows), start, end) = (self.cut(), units.start as usize, units.end as usize);
        for row in start / pieces * rows..(end.div_ceil(pieces) * rows).min(self.rows()) {
            let first = row / rows * pieces;
            visit(
                row,
                start.saturating_sub(first) * PIECE..((end - first).saturating_mul(PIECE)).min(self.width),
            );
        }
    }
}

/// A box in memory, checked against its allocation.
#[derive(Clone, Debug)]
pub struct Span {
    /// The address in the allocation's terms, and where the byte is in this process.
    address: u64,
    first: usize,
    pitch: Pitch,
    extent: Extent,
    allocation: Option<Allocation>,
    /// Owns the bytes, if they are a snapshot.
    _snapshot: Option<Arc<Vec<u8>>>,
}

impl Span {
    /// A box, which is not empty, that starts at a device pointer or a pointer to pinned or registered memory.
    pub fn allocated(memory: &Memory, address: u64, pitch: Pitch, extent: Extent) -> Result<Self> {
        let found = memory.resolve(address);
        let (allocation, address) = found.ok_or_else(|| invalid("the pointer is in no allocation"))?;
        let reach = extent.reach(pitch).ok_or_else(|| invalid("the range is larger than memory"))?;
        let first = memory.locate(&allocation, address, reach as u64)?;
        Ok(Self { address, first, pitch, extent, allocation: Some(allocation), _snapshot: None })
    }

    /// Like [`allocated`](Self::allocated), but takes any other pointer to be to the program's pageable memory.
    ///
    /// # Safety
    /// If so, the box must be valid for as long as a copy uses the span, and writable if it is the destination.
    pub unsafe fn anywhere(memory: &Memory, address: u64, pitch: Pitch, extent: Extent) -> Result<Self> {
        match Self::allocated(memory, address, pitch, extent) {
            Err(_) if !memory.is_device_address(address) => {
                require(address >= warploom_os::page_size() as u64, "the pointer is null")?;
                let fits = extent.reach(pitch).is_some_and(|reach| isize::try_from(reach).is_ok());
                require(fits, "the range is larger than memory")?;
                Ok(Self {
                    address,
                    first: address as usize,
                    pitch,
                    extent,
                    allocation: None,
                    _snapshot: None,
                })
            }
            found => found,
        }
    }

    /// A span that owns `bytes`, to copy from.
    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        let (first, extent) = (bytes.as_ptr() as usize, Extent::linear(bytes.len()));
        let _snapshot = Some(Arc::new(bytes));
        Self { address: first as u64, first, pitch: extent.dense(), extent, allocation: None, _snapshot }
    }

    /// Where it starts, as the program knows it.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// How its rows and slices are spaced.
    pub fn pitch(&self) -> Pitch {
        self.pitch
    }

    /// Its size.
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// The kind of memory that it is in, or `None` for the program's pageable memory.
    pub fn kind(&self) -> Option<MemoryKind> {
        self.allocation.map(|allocation| allocation.kind)
    }

    /// A copy of the bytes as they are now, which the program is then free to change.
    pub fn snapshot(&self) -> Self {
        let mut bytes = vec![0u8; self.extent.bytes()];
        let first = bytes.as_mut_ptr() as usize;
        let copy =
            Self { first, pitch: self.extent.dense(), _snapshot: Some(Arc::new(bytes)), ..self.clone() };
        Copy { from: self.clone(), to: copy.clone() }.copy(0..self.extent.units());
        copy
    }

    fn is_dense(&self) -> bool {
        let dense = self.extent.dense();
        (self.extent.height == 1 || self.pitch.row == dense.row)
            && (self.extent.depth == 1 || self.pitch.slice == dense.slice)
    }

    fn flatten(&mut self) {
        self.extent = Extent::linear(self.extent.bytes());
    }

    pub(crate) fn at(&self, row: usize, byte: usize) -> *mut u8 {
        let (slice, row) = (row / self.extent.height, row % self.extent.height);
        (self.first + slice * self.pitch.slice + row * self.pitch.row + byte) as *mut u8
    }
}

/// A copy from one box to another of the same size.
#[derive(Clone, Debug)]
pub struct Copy {
    from: Span,
    to: Span,
}

impl Copy {
    /// Panics if the extents differ.
    pub fn new(mut from: Span, mut to: Span) -> Self {
        assert_eq!(from.extent, to.extent);
        if from.is_dense() && to.is_dense() {
            from.flatten();
            to.flatten();
        }
        Self { from, to }
    }

    /// The source.
    pub fn from(&self) -> &Span {
        &self.from
    }

    /// The destination.
    pub fn to(&self) -> &Span {
        &self.to
    }

    /// CUDA leaves overlapping copies undefined. Done in one piece, they at least give the same result every time.
    fn overlaps(&self) -> bool {
        self.from.extent.rows() == 1 && self.from.first.abs_diff(self.to.first) < self.from.extent.width
    }

    pub(crate) fn units(&self) -> u64 {
        if self.overlaps() { 1 } else { self.to.extent.units() }
    }

    pub(crate) fn run(&self, context: &Context, turn: &mut Turn) {
        while let Some(units) = turn.next_task(Grain::Even) {
            let units = if self.overlaps() { 0..self.to.extent.units() } else { units };
            if self.from.allocation.is_some() && self.to.allocation.is_some() {
                guarded(context, "a copy", || self.copy(units));
            } else {
                // A bad host pointer is the program's own fault to handle, as it is with a GPU.
                self.copy(units);
            }
        }
    }

    fn copy(&self, units: Range<u64>) {
        self.to.extent.for_each_run(units, |row, bytes| {
            // SAFETY: each span was checked against its allocation, or vouched for by its maker.
            unsafe {
                std::ptr::copy(self.from.at(row, bytes.start), self.to.at(row, bytes.start), bytes.len())
            }
        });
    }
}

/// Sets every element of a box to one value.
#[derive(Clone, Debug)]
pub struct Fill {
    to: Span,
    /// The value, repeated to four bytes.
    pattern: [u8; 4],
}

impl Fill {
    /// Elements have the `size` low bytes of `value`: one, two or four. The box is aligned to that size.
    pub fn new(mut to: Span, value: u32, size: usize) -> Result<Self> {
        require(matches!(size, 1 | 2 | 4), "an element has one, two or four bytes")?;
        let pitch = if to.extent.rows() == 1 { 0 } else { to.pitch.row };
        require(
            (to.address as usize | pitch).is_multiple_of(size),
            "the pointer or the pitch is not aligned",
        )?;
        if to.is_dense() {
            to.flatten();
        }
        Ok(Self { to, pattern: std::array::from_fn(|index| value.to_le_bytes()[index % size]) })
    }

    /// The destination.
    pub fn to(&self) -> &Span {
        &self.to
    }

    pub(crate) fn units(&self) -> u64 {
        self.to.extent.units()
    }

    pub(crate) fn run(&self, context: &Context, turn: &mut Turn) {
        let pattern = self.pattern;
        let fill = |row, bytes: Range<usize>| {
            // SAFETY: the span was checked against its allocation. Other threads fill other bytes.
            let target = unsafe { std::slice::from_raw_parts_mut(self.to.at(row, bytes.start), bytes.len()) };
            if pattern == [pattern[0]; 4] {
                return target.fill(pattern[0]);
            }
            let (words, rest) = target.as_chunks_mut();
            words.fill(pattern);
            rest.copy_from_slice(&pattern[..rest.len()]);
        };
        while let Some(units) = turn.next_task(Grain::Even) {
            guarded(context, "a memset", || self.to.extent.for_each_run(units, fill));
        }
    }
}

/// Waits until a word of memory passes a test.
#[derive(Clone, Debug)]
pub struct Watch {
    word: Span,
    test: fn(found: u64, operand: u64) -> bool,
    operand: u64,
}

impl Watch {
    /// The word has four or eight bytes, and is zero-extended for the test.
    pub fn new(word: Span, test: fn(u64, u64) -> bool, operand: u64) -> Result<Self> {
        let size = word.extent.bytes();
        require(matches!(size, 4 | 8) && word.first.is_multiple_of(size), "the word is not aligned")?;
        Ok(Self { word, test, operand })
    }

    pub(crate) fn run(&self, context: &Context, turn: &mut Turn) {
        let word = self.word.at(0, 0);
        // SAFETY: the span was checked against its allocation, and is aligned.
        let read = || unsafe {
            match self.word.extent.width {
                4 => AtomicU32::from_ptr(word.cast()).load(Acquire).into(),
                _ => AtomicU64::from_ptr(word.cast()).load(Acquire),
            }
        };
        let mut passed = turn.next_task(Grain::Single).is_none();
        while !passed && !context.has_failed() {
            turn.pause(1, false);
            guarded(context, "a wait for a value", || passed = (self.test)(read(), self.operand));
        }
    }
}

/// Memory that was checked when the operation was made can have been freed or unmapped since.
fn guarded(context: &Context, what: &str, transfer: impl FnOnce()) {
    // SAFETY: a transfer's frames own nothing.
    if unsafe { warploom_os::catch_fault(transfer) }.is_err() {
        context.fail(
            CUDA_ERROR_ILLEGAL_ADDRESS.because(format!("{what} touched memory that is freed or unmapped")),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_cover_a_box_exactly_however_they_are_grouped() {
        for (width, height) in [(1, 1), (3 * PIECE + 5, 1), (2 * PIECE + 1, 3), (PIECE / 3, 11), (PIECE, 2)] {
            let extent = Extent { width, height, depth: 2 };
            for group in 1..5 {
                let mut next = (0, 0);
                for start in (0..extent.units()).step_by(group) {
                    extent.for_each_run(start..(start + group as u64).min(extent.units()), |row, bytes| {
                        assert_eq!((row, bytes.start), next);
                        next = if bytes.end == width { (row + 1, 0) } else { (row, bytes.end) };
                    });
                }
                assert_eq!(next, (2 * height, 0));
            }
        }
    }
}
