//! Runs a library's routine on the pool, and notes what it touches.

use std::cell::{Cell, RefCell};

use warploom_api::CUDA_ERROR_ILLEGAL_ADDRESS;
use warploom_routine::{Access, Area, Crew, Routine};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::memory::Memory;
use crate::observer::observer;
use crate::scheduler::{Grain, Turn, scheduler};
use crate::transfer::{Extent, Pitch, Span};

/// One run of a routine. Its units are the threads that it can use.
pub struct RoutineRun {
    routine: Routine,
    crew: Crew,
}

/// What a routine did, for an observer.
pub struct RoutineReport {
    /// The library's function.
    pub name: &'static str,
    /// Its operands.
    pub touched: Vec<(Span, Access)>,
    /// Why it failed.
    pub failure: Option<Error>,
    /// The operand that it could not reach.
    pub refused: Option<Area>,
}

struct Operands<'a> {
    memory: &'a Memory,
    touched: RefCell<Vec<(Span, Access)>>,
    refused: Cell<Option<Area>>,
}

impl From<Routine> for RoutineRun {
    fn from(routine: Routine) -> Self {
        Self { routine, crew: Crew::default() }
    }
}

impl RoutineRun {
    pub(crate) fn units(&self) -> u64 {
        if self.routine.is_large { scheduler().cores() as u64 } else { 1 }
    }

    pub(crate) fn run(&self, context: &Context, turn: &mut Turn) {
        while turn.next_task(Grain::Even).is_some() {
            warploom_os::with_standard_floats(|| {
                self.crew.join(self.units() as usize, |team| {
                    let (touched, refused) = Default::default();
                    let operands = Operands { memory: &context.platform().memory, touched, refused };
                    let failure = (self.routine.body)(&operands, team).err();
                    let (touched, refused) = (operands.touched.take(), operands.refused.get());
                    finish(turn, RoutineReport { name: self.routine.name, touched, failure, refused });
                });
            });
        }
    }
}

fn finish(turn: &Turn, report: RoutineReport) {
    let (stream, position) = turn.place();
    let is_told = observer().is_some_and(|observer| observer.routine_ran(stream, position, &report));
    if let Some(error) = report.failure {
        let error = error.code().because(format!("{} {error}", report.name));
        if is_told { _ = stream.context().fail_quietly(error) } else { stream.context().fail(error) }
    }
}

// SAFETY: a span is checked against a live allocation, and a free waits for the work that is ordered before it.
unsafe impl warploom_routine::Memory for Operands<'_> {
    fn locate(&self, area: Area, access: Access) -> Result<Area> {
        let extent = Extent { width: area.width, height: area.rows, depth: 1 };
        let found = Span::allocated(self.memory, area.address, Pitch { row: area.pitch, slice: 0 }, extent);
        let span = found.map_err(|why| {
            self.refused.set(Some(area));
            let verb = if access == Access::Read { "reads" } else { "writes" };
            let (bytes, address) = (extent.bytes(), area.address);
            CUDA_ERROR_ILLEGAL_ADDRESS.because(format!("{verb} {bytes} bytes at {address:#x}, but {why}"))
        })?;
        let address = span.at(0, 0) as u64;
        if observer().is_some() {
            self.touched.borrow_mut().push((span, access));
        }
        Ok(Area { address, ..area })
    }
}
