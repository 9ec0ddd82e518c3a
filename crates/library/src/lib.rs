//! What the toolkit's libraries share. `README.md` says how to add one.
//!
//! ```text
//! libcublas.so.13 ─▶ exports ─┬─▶ NVIDIA's library, on a GPU that has it
//!                             └─▶ boundary ─▶ the library's code ─▶ enqueue ─▶ the core library ─▶ a stream
//! ```

mod boundary;
mod handles;
mod matrix;
mod stream;
mod types;

pub use boundary::{Boundary, Function, OWN_STATUS, current_function, driver};
pub use handles::Handles;
pub use matrix::{Element, Matrix};
pub use stream::{Device, Threads, compute, enqueue, scratch};
pub use types::*;
pub use warploom_api::*;
pub use warploom_routine::Access;

/// Makes the module `api`: the types and the exports that the crate's `library.api` declares.
#[macro_export]
macro_rules! declarations {
    () => {
        #[allow(dead_code, unused_imports, non_camel_case_types, non_snake_case, non_upper_case_globals)]
        #[allow(unsafe_code, clippy::redundant_closure_call, clippy::undocumented_unsafe_blocks)]
        mod api {
            pub use $crate::*;

            use super::*;

            include!(concat!(env!("OUT_DIR"), "/library.rs"));
        }
    };
}

/// One C function for each row, under a private name that the shims jump to.
#[doc(hidden)]
#[macro_export]
macro_rules! exports {
    ($status:ident, $invalid:ident, $unsupported:ident, $failed:ident, $internal:ident, $nvidias:expr;
     $($symbol:ident $name:literal $parameters:tt $(-> $result:ty)? $(= $body:expr)?;)*) => {
        static BOUNDARY: Boundary = Boundary {
            invalid: $invalid.0,
            unsupported: $unsupported.0,
            failed: $failed.0,
            internal: $internal.0,
            name_of: |status| $status(status).name(),
            nvidias_names: &$nvidias,
            nvidias: std::sync::OnceLock::new(),
        };

        impl $status {
            pub fn because(self, reason: impl Into<std::borrow::Cow<'static, str>>) -> Error {
                CUresult(OWN_STATUS + self.0).because(reason)
            }
        }

        $($crate::exports!(@answer $status $symbol $name $parameters [$($result)?] [$($body)?]);)*
    };
    (@answer $status:ident $symbol:ident $name:literal $parameters:tt [] $body:tt) => {
        $crate::exports!(@export $symbol $name $parameters $status, $body, |it| $status(it.err().unwrap_or(0)));
    };
    (@answer $status:ident $symbol:ident $name:literal $parameters:tt [$result:ty] $body:tt) => {
        $crate::exports!(@export $symbol $name $parameters $result, $body, Result::unwrap_or_default);
    };
    (@export $symbol:ident $name:literal ($($parameter:ident: $type:ty),*) $result:ty, $body:tt, $answer:expr) => {
        #[unsafe(export_name = concat!("warploom_", stringify!($symbol)))]
        extern "C" fn $symbol($($parameter: $type),*) -> $result {
            if let Some(address) = BOUNDARY.nvidias(concat!(stringify!($symbol), "\0")) {
                // SAFETY: the declarations give NVIDIA's signature for each name, and the library stays open.
                let theirs: extern "C" fn($($type),*) -> $result = unsafe { std::mem::transmute(address) };
                return theirs($($parameter),*);
            }
            let answer: fn(Result<_, u32>) -> $result = $answer;
            let function = Function { name: $name, parameters: &[$(stringify!($parameter)),*] };
            answer(BOUNDARY.call(function, &|| $crate::exports!(@call $name $body $($parameter)*)))
        }
    };
    (@call $name:literal [$body:expr] $($parameter:ident)*) => { $body($($parameter),*) };
    (@call $name:literal [] $($parameter:ident)*) => { Err::<(), _>(Error::unsupported($name)) };
}
