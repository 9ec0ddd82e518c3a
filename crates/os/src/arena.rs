//! Memory that code may index with any signed 32-bit offset, untested: a stray access faults.

use std::io;

use crate::memory::{Reservation, page_size};

/// What a sign-extended 32-bit offset can reach on either side of the base, and some room for a vector's width.
const FULL_GUARD: usize = (1 << 31) + (1 << 20);
/// The guard under a limit on address space, where the full one cannot be had.
const SMALL_GUARD: usize = 1 << 20;

/// Accessible pages at a page-aligned base, with addresses that fault on both sides.
#[derive(Debug)]
pub struct GuardedArena {
    space: Reservation,
    base: usize,
    len: usize,
}

impl GuardedArena {
    /// An arena of at least `len` zeroed bytes.
    pub fn new(len: usize) -> io::Result<Self> {
        let len = len.next_multiple_of(page_size());
        let reserve = |guard| Reservation::new(len + 2 * guard, 1).map(|space| (space, guard));
        let (space, guard) = reserve(FULL_GUARD).or_else(|_| reserve(SMALL_GUARD))?;
        let base = space.range().start + guard;
        space.commit(base..base + len)?;
        Ok(Self { space, base, len })
    }

    /// The first accessible byte.
    pub fn base(&self) -> *mut u8 {
        self.base as *mut u8
    }

    /// How many bytes are accessible: a whole number of pages.
    pub fn size(&self) -> usize {
        self.len
    }

    /// Makes at least `len` bytes accessible. Growth may move the base and lose the contents.
    pub fn grow_to(&mut self, len: usize) -> io::Result<()> {
        if len <= self.len {
            return Ok(());
        }
        let len = len.next_multiple_of(page_size());
        if self.base + len + SMALL_GUARD <= self.space.range().end {
            self.space.commit(self.base..self.base + len)?;
            self.len = len;
        } else {
            *self = Self::new(len)?;
        }
        Ok(())
    }
}
