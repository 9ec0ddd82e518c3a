//! How generated code is called, and how it calls back.
//!
//! ```text
//! u32 entry(const u64 *context, u8 *memory, u8 *shared, u8 *local, u8 *saved, u64 first, u64 end)
//! u32 serve(void *server, u32 request, u64 words[REQUEST_WORDS])
//! u32 fetch(void *server, u32 request, u64 texture, u32 lanes, Fetches *fetches)
//! ```
//!
//! The entry runs the blocks from `first` up to `end`, at least one, and gives a [`Status`].
//! `memory` is where global address 0 would be, and `saved` lies inside the local arena.

use warploom_ir::{Location, Op, Type};

pub const ENTRY: &str = "run_blocks";

/// A request has at most this many arguments, and its results overwrite them.
pub const REQUEST_WORDS: usize = 24;

/// The words of the context, in order.
#[derive(Clone, Copy)]
pub enum Field {
    GridX,
    GridY,
    GridZ,
    DynamicShared,
    Multiprocessors,
    Workspace,
    /// Points to the kernel's arguments.
    Parameters,
    /// Points to the address of each of the kernel's variables.
    Variables,
    /// The functions that answer requests, and their first argument.
    Serve,
    Fetch,
    Server,
}

impl Field {
    pub const COUNT: usize = Self::Server as usize + 1;
}

#[derive(Clone, Copy)]
pub enum Status {
    Done,
    Misaligned,
    /// What `serve` and `fetch` give to end the call.
    RequestFailed,
}

/// An instruction that generated code leaves to its caller.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// A service, or a pure operation.
    pub op: Op,
    pub args: usize,
    pub results: Vec<Type>,
    pub location: Option<Location>,
}

impl Request {
    /// A service's last arguments are the thread's index and the block's.
    pub const INDICES: usize = 6;
}
