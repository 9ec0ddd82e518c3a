//! CUDA's driver API over the CPU device.
//!
//! This crate turns handles into objects, checks arguments as NVIDIA's driver does, and decides which calls wait.
//! Each module lists the API functions that it implements in its `entries`. What no module lists answers
//! "not supported", with its name.

mod action;
mod attributes;
mod code;
mod context;
mod device;
mod event;
mod graph;
mod handles;
mod interprocess;
mod launch;
mod memory;
mod staged_launch;
mod stream;
mod texture;
mod texture_reference;

pub use stream::submit_routine;
use warploom_api::DriverTable;

/// The CPU's implementation of the driver API.
pub static TABLE: DriverTable = {
    let table = device::entries(DriverTable::EMPTY);
    let table = context::entries(table);
    let table = stream::entries(table);
    let table = event::entries(table);
    let table = memory::entries(table);
    let table = interprocess::entries(table);
    let table = texture::entries(table);
    let table = texture_reference::entries(table);
    let table = code::entries(table);
    let table = launch::entries(table);
    let table = staged_launch::entries(table);
    graph::entries(table)
};
