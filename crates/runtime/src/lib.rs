//! The CUDA runtime API, written once over a [`DriverTable`], which may be NVIDIA's or the CPU's.
//!
//! The runtime adds three things to the driver: a context that appears by itself (`context`), kernels and
//! variables named by host addresses (`registry`), and a last error (`last_error`). The rest translates
//! arguments. Functions that need no translation are marked in their declarations, and have no code here.

#![deny(unsafe_code)]
// The API's constants keep NVIDIA's spelling in patterns too, and its functions their long argument lists.
#![allow(non_upper_case_globals, clippy::too_many_arguments)]

mod array;
mod context;
mod copy;
mod device;
mod graph;
#[allow(unsafe_code)]
mod image;
mod last_error;
mod launch;
mod memory;
mod properties;
mod region;
mod registry;
mod table;
mod texture;

use warploom_api::{DriverTable, Result, RuntimeTable};

pub use image::container_at;
pub use last_error::record as record_error;
pub use registry::with_containers;

/// Gives an initialised driver, or says why there is none.
pub type ChooseDriver = fn() -> Result<&'static DriverTable>;

/// The driver, with the context current that a runtime call would work in. It must follow [`over`].
pub fn driver_in_context() -> Result<&'static DriverTable> {
    <context::Current as warploom_api::Enter>::enter()
}

/// The runtime's functions. The first of them that needs a driver gets it from the first `choose` given here.
#[inline]
pub fn over(choose: ChooseDriver) -> &'static RuntimeTable {
    context::CHOOSE_DRIVER.get_or_init(|| choose);
    &table::TABLE
}
