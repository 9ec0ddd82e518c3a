//! The C interfaces of CUDA's driver and runtime, generated from `declarations/`.
//!
//! An implementation of either API is a table of safe functions:
//!
//! ```
//! use warploom_api::*;
//!
//! fn device_count(count: Out<i32>) -> Result<()> {
//!     count.write(1)
//! }
//! static TABLE: DriverTable = driver_table! { cuDeviceGetCount => device_count };
//!
//! assert_eq!(fetch(|count| TABLE.cuDeviceGetCount(count)), Ok(1));
//! assert_eq!(TABLE.cuInit(0).unwrap_err().to_string(), "cuInit is not supported");
//! ```

mod argument;
mod default_stream;
mod error;
mod message;
mod shim;
mod table;
mod types;

pub use std::ffi::c_void;

pub use argument::{In, Out, Pointer, fetch};
pub use default_stream::{per_thread_default, with_per_thread_default};
pub use error::{Error, Result};
pub use shim::{Shim, jumps, shims};
pub use table::*;
pub use types::*;

#[cfg(test)]
mod tests {
    use expect_test::expect_file;

    /// `UPDATE_EXPECT=1` rewrites the headers.
    #[test]
    fn headers_are_current() {
        macro_rules! generated {
            ($name:literal) => {
                include_str!(concat!(env!("OUT_DIR"), "/", $name))
            };
        }
        expect_file!["../../../include/cuda.h"].assert_eq(generated!("cuda.h"));
        expect_file!["../../../include/driver_types.h"].assert_eq(generated!("driver_types.h"));
        expect_file!["../../../include/cuda_runtime_api.h"].assert_eq(generated!("cuda_runtime_api.h"));
    }
}
