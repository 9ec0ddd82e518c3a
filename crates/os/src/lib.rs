//! Everything that warploom asks of the operating system and of the processor, beyond what `std` offers.
//!
//! A port to another system changes this crate and no other. It knows nothing of CUDA.

mod arena;
mod caller;
mod fault;
mod identity;
mod library;
mod machine;
mod memory;
mod process;
mod processor;

pub use arena::GuardedArena;
pub use caller::{Caller, Stack, caller};
pub use fault::{Fault, catch_fault, on_uncaught_fault, without_catching};
pub use identity::{build_notes, user_id};
pub use library::{Library, loaded_files};
pub use machine::{cache_size, clock_rate_khz, core_count, memory_size, processor_name};
pub use memory::{HUGE_PAGE, Reservation, SharedPages, is_mapped, page_size};
pub use process::{
    at_exit, at_fork_in_child, exit_at_once, flush_stdout, let_wait_for_children, run_in_foreground,
    spawn_background, write_stderr, write_stdout,
};
pub use processor::with_standard_floats;
