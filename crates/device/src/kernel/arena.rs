//! Each thread's shared and local memory, kept from one launch to the next.

use std::cell::Cell;
use std::io;

use warploom_engine::Arena;
use warploom_os::{GuardedArena, page_size};

use crate::error::{Result, no_memory};

thread_local! {
    static KEPT: Cell<Option<Arenas>> = const { Cell::new(None) };
}

pub(super) struct Arenas {
    shared: GuardedArena,
    local: GuardedArena,
}

impl Arenas {
    /// Lends `work` the calling thread's arenas. An exit handler, which has no thread-locals, gets new ones.
    pub fn lend<T>(work: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let new = || io::Result::Ok(Self { shared: GuardedArena::new(1)?, local: GuardedArena::new(1)? });
        let mut arenas = KEPT.try_with(Cell::take).ok().flatten().map_or_else(new, Ok).map_err(no_memory)?;
        let result = work(&mut arenas);
        _ = KEPT.try_with(|kept| kept.set(Some(arenas)));
        Ok(result)
    }

    /// Memory for one block. Each part ends by its guard, so that running off the end faults about as soon
    /// in compiled code as in the interpreter, whatever larger block the thread ran before.
    pub fn for_block(&mut self, shared: usize, local: usize) -> Result<Arena> {
        let last_bytes = |arena: &mut GuardedArena, len: usize| {
            let len = len.max(1).next_multiple_of(page_size());
            arena.grow_to(len).map_err(no_memory)?;
            let end = arena.base() as usize + arena.size();
            Result::<_>::Ok(end - len..end)
        };
        let wider = last_bytes(&mut self.shared, shared.max(1) + 2 * Arena::SHARED_MARGIN)?;
        Ok(Arena {
            shared: wider.start + Arena::SHARED_MARGIN..wider.end - Arena::SHARED_MARGIN,
            local: last_bytes(&mut self.local, local)?,
        })
    }
}
