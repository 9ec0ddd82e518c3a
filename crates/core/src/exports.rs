//! One C function for each symbol of both APIs. The shims jump to these.

#![allow(non_snake_case, clippy::unused_unit)]

use warploom_api::*;

use crate::boundary::{self, Api};
use crate::choice;

macro_rules! export {
    ($api:ident $table:ident $answer:ident $symbol:ident $per_thread:literal
     $function:ident($($parameter:ident: $type:ty),*) -> $result:ty) => {
        #[unsafe(export_name = concat!("warploom_", stringify!($symbol)))]
        extern "C" fn $symbol($($parameter: $type),*) -> export!(@type $answer $result) {
            let name = stringify!($function);
            boundary::$answer(Api::$api, name, $per_thread, || $table(name)?.$function($($parameter),*))
        }
    };
    (@type status $result:ty) => { CUresult };
    (@type value $result:ty) => { $result };
}

macro_rules! driver_exports {
    ($($answer:ident $symbol:ident $per_thread:literal $function:ident $parameters:tt -> $result:ty;)*) => {
        $(export!(Driver driver $answer $symbol $per_thread $function $parameters -> $result);)*

        /// The address of the function that row `index` of [`DRIVER_SYMBOLS`] describes.
        pub fn driver_address(index: usize) -> Pointer {
            Pointer([$($symbol as *const (),)*][index] as usize)
        }
    };
}

macro_rules! runtime_exports {
    ($($answer:ident $symbol:ident $per_thread:literal $function:ident $parameters:tt -> $result:ty;)*) => {
        $(export!(Runtime runtime $answer $symbol $per_thread $function $parameters -> $result);)*
    };
}

with_driver_symbols!(driver_exports);
with_runtime_symbols!(runtime_exports);

use choice::for_driver_function as driver;

#[inline]
fn runtime(_function: &str) -> Result<&'static RuntimeTable> {
    Ok(warploom_runtime::over(choice::for_runtime))
}
