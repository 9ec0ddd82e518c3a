//! The text form. A [`Kernel`](crate::Kernel) prints with `Display` and parses with `FromStr`.
//!
//! ```text
//! kernel "scale" entry fn0 shared 0 parameters 8
//! file0 = "scale.cu"
//! var0 = param "data" size 8 align 8 offset 0
//!
//! fn0 "scale" frame 0 align 0 {      ; a device function has `-> b32, b64` before `frame`
//! bb0:
//!     v0: b32 = address var0
//!     v1: b64 = load.param v0
//!     v2: b32, v3: b32 = load.global v1+8  @ file0:3:12
//!     v4: pred = flt v2, v3
//!     branch v4, bb1(v2), bb1(v3)
//! bb1(v5: b32):
//!     store.global.volatile v1, v5
//!     return
//! }
//! ```
//!
//! Files, variables, functions and blocks are numbered in the order in which they are written.

mod mnemonic;
mod parse;
mod print;

pub use parse::ParseError;
