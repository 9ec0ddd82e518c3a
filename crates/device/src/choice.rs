//! Work that is chosen only when its stream reaches it, as for a graph's conditional node.

use crate::context::Context;
use crate::error::Result;
use crate::operation::Operation;
use crate::scheduler::{Grain, Turn};
use crate::sync::Mutex;

/// Stands in a stream for the operations that a function gives then.
pub struct Choice {
    choose: Box<dyn Fn() -> Result<Vec<Operation>> + Send + Sync>,
    chosen: Mutex<Vec<Operation>>,
}

impl Choice {
    /// `choose` runs on any thread, and its failure is the context's.
    pub fn new(choose: impl Fn() -> Result<Vec<Operation>> + Send + Sync + 'static) -> Self {
        Self { choose: Box::new(choose), chosen: Mutex::default() }
    }

    pub(crate) fn run(&self, context: &Context, turn: &mut Turn) {
        while turn.next_task(Grain::Single).is_some() {
            match (self.choose)() {
                Ok(chosen) => *self.chosen.lock() = chosen,
                Err(error) => context.fail(error),
            }
        }
    }

    pub(crate) fn finish(self) -> Vec<Operation> {
        std::mem::take(&mut self.chosen.lock())
    }
}
