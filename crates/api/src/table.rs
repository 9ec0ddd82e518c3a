//! An implementation of an API is a table with an optional entry, and a method, for each function.

#![allow(non_snake_case, clippy::too_many_arguments, clippy::type_complexity)]

use crate::*;

/// One name that a library exports.
pub struct Symbol {
    pub name: &'static str,
    /// The table entry that it calls.
    pub function: &'static str,
    /// The name without suffixes, by which `cuGetProcAddress` is asked.
    pub plain: &'static str,
    /// The CUDA version that introduced a driver symbol.
    pub since: u32,
    /// Whether the null stream is the calling thread's.
    pub per_thread: bool,
    /// The driver function that does all of a runtime function's work.
    pub forwards_to: Option<&'static str>,
}

macro_rules! table {
    ($table:ident $($name:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {
        /// Calling a method whose entry is absent gives "not supported", with the function's name.
        pub struct $table {
            $(pub $name: Option<fn($($type),*) -> Result<$result>>,)*
        }

        impl $table {
            pub const EMPTY: Self = Self { $($name: None,)* };

            /// Whether the function of this name has an entry.
            #[inline]
            pub fn supports(&self, name: &str) -> bool {
                [$((stringify!($name), self.$name.is_some()),)*].contains(&(name, true))
            }

            $(
                #[inline]
                pub fn $name(&self, $($parameter: $type),*) -> Result<$result> {
                    match self.$name {
                        Some(entry) => entry($($parameter),*),
                        None => Err(Error::unsupported(stringify!($name))),
                    }
                }
            )*
        }
    };
}

/// The source of the driver for runtime functions that only forward to it.
pub trait Enter {
    /// The driver, with a context current on this thread.
    fn enter() -> Result<&'static DriverTable>;
}

macro_rules! forwarding {
    ($($name:ident => $target:ident($($argument:ident),*);)*) => {
        impl RuntimeTable {
            /// The functions that are declared as `= cuX`.
            #[allow(clippy::useless_conversion)]
            pub const fn forwarding<E: Enter>() -> Self {
                Self {
                    $($name: Some(|$($argument),*| E::enter()?.$target($($argument.into()),*)),)*
                    ..Self::EMPTY
                }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/functions.rs"));

/// A [`DriverTable`] with the entries `name => function`, and after `; ..` another table for the rest.
#[macro_export]
macro_rules! driver_table {
    ($($name:ident => $function:expr),* $(,)?) => {
        $crate::driver_table! { $($name => $function),*; ..$crate::DriverTable::EMPTY }
    };
    ($($name:ident => $function:expr),* $(,)?; ..$rest:expr) => {
        $crate::DriverTable { $($name: Some($function),)* ..$rest }
    };
}

/// A [`RuntimeTable`] with the entries `name => function`, and after `; ..` another table for the rest.
#[macro_export]
macro_rules! runtime_table {
    ($($name:ident => $function:expr),* $(,)?; ..$rest:expr) => {
        $crate::RuntimeTable { $($name: Some($function),)* ..$rest }
    };
}
