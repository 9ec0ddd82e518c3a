//! The Rust forms of the declared enums, records, handles and constants. Any bits are a valid value of each.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, clippy::unused_unit)]

use std::ffi::{CStr, c_void};
use std::{fmt, mem};

use crate::{In, Out, Pointer};

#[doc(hidden)]
#[macro_export]
macro_rules! handle {
    ($name:ident) => {
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub usize);

        impl $name {
            pub const NULL: Self = Self(0);

            pub fn is_null(self) -> bool {
                self.0 == 0
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! enumerators {
    ($name:ident: $($enumerator:ident = $value:literal,)*) => {
        $(pub const $enumerator: $name = $name($value);)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! enumeration {
    ($name:ident: $($enumerator:ident = $value:literal,)*) => {
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);

        $crate::enumerators!($name: $($enumerator = $value,)*);

        impl $name {
            /// The first enumerator with this number.
            #[inline]
            pub fn name(self) -> Option<&'static std::ffi::CStr> {
                $crate::find_enumerator(&[$(($value, concat!(stringify!($enumerator), "\0")),)*], self.0)
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                $crate::show_enumerator(self.name(), self.0, f)
            }
        }
    };
}

#[doc(hidden)]
pub fn find_enumerator(names: &[(u32, &'static str)], value: u32) -> Option<&'static CStr> {
    CStr::from_bytes_with_nul(names.iter().find(|row| row.0 == value)?.1.as_bytes()).ok()
}

#[doc(hidden)]
pub fn show_enumerator(name: Option<&CStr>, value: u32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match name {
        Some(name) => f.write_str(&name.to_string_lossy()),
        None => write!(f, "{value}"),
    }
}

macro_rules! record {
    (struct $name:ident { $($field:ident: $type:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub struct $name { $(pub $field: $type,)* }

        record!(@zeroed $name);
    };
    (union $name:ident { $($field:ident $setter:ident: $type:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub union $name { $(pub $field: $type,)* }

        impl $name {$(
            #[inline]
            pub fn $field(&self) -> $type {
                // SAFETY: any bits are a valid value of every declared type, and a union starts as zeros.
                unsafe { self.$field }
            }

            #[inline]
            pub fn $setter(&mut self, value: $type) {
                self.$field = value;
            }
        )*}

        record!(@zeroed $name);
    };
    (@zeroed $name:ident) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: zero is a valid number, handle, pointer and callback.
                unsafe { mem::zeroed() }
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/types.rs"));

/// In C, `vector_types.h` declares this.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

pub const CU_STREAM_LEGACY: CUstream = CUstream(1);
pub const CU_STREAM_PER_THREAD: CUstream = CUstream(2);
pub const CU_DEVICE_CPU: CUdevice = -1;
pub const CU_DEVICE_INVALID: CUdevice = -2;
