//! Device code: modules and their functions, libraries and their kernels, and linking.

mod attributes;
mod image;
mod library;
mod link;
mod module;

use std::sync::Arc;

use warploom_api::{CUfunction, CUkernel, DriverTable, Result};
use warploom_device::{Context, Function};

pub use attributes::get as loaded;

pub const fn entries(rest: DriverTable) -> DriverTable {
    module::entries(attributes::entries(library::entries(link::entries(rest))))
}

/// The function that a handle stands for. A library's kernel may stand in for one, and is taken in `context`.
#[inline]
pub fn function(handle: CUfunction, context: &Arc<Context>) -> Result<Arc<Function>> {
    let loaded = match module::FUNCTIONS.get(handle.0) {
        Err(_) if library::is_kernel(handle.0) => {
            module::FUNCTIONS.get(library::function(CUkernel(handle.0), context)?.0)
        }
        found => found,
    };
    Ok(loaded?.function.clone())
}

pub fn forget_context(id: u64) {
    module::forget_context(id);
    library::forget_context(id);
}
