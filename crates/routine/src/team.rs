//! Parallel loops on borrowed threads: the first to arrive runs the routine, and the others help with its loops.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{PoisonError, RwLock};

type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// The threads that take part in one run of a routine.
#[derive(Default)]
pub struct Crew {
    has_leader: AtomicBool,
    is_over: AtomicBool,
    /// The present loop and its length. A helper holds the lock while it takes part.
    posted: RwLock<Option<(Task<'static>, usize)>>,
    loops: AtomicUsize,
    claimed: AtomicUsize,
    completed: AtomicUsize,
}

/// The leader's handle on its crew. A task cannot capture it, so loops do not nest.
pub struct Team<'a> {
    crew: Option<&'a Crew>,
    threads: usize,
    _one_thread: PhantomData<*const ()>,
}

/// Runs when its scope ends, however that comes.
struct Finally<F: Fn()>(F);

impl<F: Fn()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Crew {
    /// Calls `lead` if this is the first of at most `threads` threads, and else helps until that has returned.
    /// The leader never waits for a thread that has not come.
    pub fn join(&self, threads: usize, lead: impl FnOnce(&Team)) {
        if !self.has_leader.swap(true, AcqRel) {
            let _over = Finally(|| self.is_over.store(true, Release));
            return lead(&Team { crew: Some(self).filter(|_| threads > 1), threads, ..Team::ALONE });
        }
        let mut seen = 0;
        while !self.is_over.load(Acquire) {
            wait_until(|| self.loops.load(Acquire) != seen || self.is_over.load(Acquire));
            seen = self.loops.load(Acquire);
            self.work();
        }
    }

    fn work(&self) {
        let posted = self.posted.read().unwrap_or_else(PoisonError::into_inner);
        let Some((task, count)) = *posted else { return };
        while let Some(index) = Some(self.claimed.fetch_add(1, Relaxed)).filter(|&index| index < count) {
            let _count = Finally(|| _ = self.completed.fetch_add(1, Release));
            task(index);
        }
    }

    fn post(&self, next: Option<(Task<'static>, usize)>) {
        let mut posted = self.posted.write().unwrap_or_else(PoisonError::into_inner);
        self.claimed.store(0, Relaxed);
        self.completed.store(0, Relaxed);
        *posted = next;
    }
}

impl Team<'_> {
    /// The calling thread, with no help.
    pub const ALONE: Self = Self { crew: None, threads: 1, _one_thread: PhantomData };

    /// How many threads may take part.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Calls `task` with each number below `count`, in any order and on any thread.
    pub fn share(&self, count: usize, task: Task) {
        let Some(crew) = self.crew.filter(|_| count > 1) else { return (0..count).for_each(task) };
        let _withdraw = Finally(|| crew.post(None));
        // SAFETY: the task is withdrawn before this returns, which waits for every thread that holds it.
        crew.post(Some((unsafe { std::mem::transmute::<Task<'_>, Task<'static>>(task) }, count)));
        crew.loops.fetch_add(1, Release);
        crew.work();
        wait_until(|| crew.completed.load(Acquire) == count);
    }
}

fn wait_until(done: impl Fn() -> bool) {
    let mut looks = 0_u32;
    while !done() {
        looks = looks.wrapping_add(1);
        if looks.is_multiple_of(256) { std::thread::yield_now() } else { std::hint::spin_loop() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_of_each_loop_runs_once_before_the_next_loop() {
        let (crew, runs) = (Crew::default(), [const { AtomicUsize::new(0) }; 7]);
        let lead = |team: &Team| {
            for round in 0..500 {
                team.share(runs.len(), &|index| _ = runs[index].fetch_add(1, Relaxed));
                assert!(runs.iter().all(|count| count.load(Relaxed) == round + 1));
            }
        };
        std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| crew.join(3, lead))));
        assert_eq!(runs[0].load(Relaxed), 500);
    }
}
