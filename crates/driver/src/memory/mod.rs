//! Allocating and freeing device, pinned, managed and registered memory. The other kinds have a module each.

pub mod array;
pub mod copy;
pub mod fill;
mod managed;
mod mapping;
mod pointer;
pub mod pool;

use std::sync::Arc;

use warploom_api::*;
use warploom_device::{ALIGNMENT, Allocation, MemoryKind, invalid, require};

use crate::context;
use crate::device::platform;
use crate::graph::{GraphAllocation, capture};

pub const fn entries(rest: DriverTable) -> DriverTable {
    let rest = array::entries(copy::entries(fill::entries(rest)));
    let rest = managed::entries(mapping::entries(pointer::entries(pool::entries(rest))));
    driver_table! {
        cuMemGetInfo_v2 => |free, total| {
            let (device, memory) = (context::current()?.device(), &platform()?.memory);
            free.write_optional(memory.available(device) as usize);
            total.write_optional(memory.capacity() as usize);
            Ok(())
        },
        cuMemAlloc_v2 => |address, size| allocate(address, MemoryKind::Device, size, 0),
        cuMemAllocPitch_v2 => allocate_pitched,
        cuMemAllocManaged => |address, size, flags| {
            let attached = matches!(CUmemAttach_flags(flags), CU_MEM_ATTACH_GLOBAL | CU_MEM_ATTACH_HOST);
            require(attached, "managed memory starts out attached globally or to the host")?;
            allocate(address, MemoryKind::Managed, size, flags)
        },
        cuMemFree_v2 => free,
        cuMemAllocHost_v2 => |address, size| allocate_pinned(address, size, 0),
        cuMemHostAlloc => allocate_pinned,
        cuMemFreeHost => free_pinned,
        cuMemHostRegister_v2 => register,
        cuMemHostUnregister => |address| {
            require(!address.is_null(), "the address is null")?;
            wait_before_freeing(&*context_to_free(address.into())?, true)?;
            platform()?.memory.unregister(address.into())
        },
        cuMemHostGetFlags => |flags, address| flags.write(host_allocation(address)?.flags | CU_MEMHOSTALLOC_DEVICEMAP),
        cuMemHostGetDevicePointer_v2 => |pointer, address, flags| {
            require(flags == 0, "the flags must be zero")?;
            let (device, allocation) = (context::current()?.device(), host_allocation(address)?);
            pointer.write(platform()?.memory.device_pointer(device, &allocation, address.into()))
        };
        ..rest
    }
}

pub fn forget_context(id: u64) {
    array::forget_context(id);
    managed::forget_context(id);
}

fn allocate(address: Out<CUdeviceptr>, kind: MemoryKind, size: usize, flags: u32) -> Result<()> {
    let (context, address) = (context::current()?, address.required()?);
    capture::forbid_unless_relaxed()?;
    let allocate = || platform()?.memory.allocate(context.inner.holder(), kind, size as u64, flags);
    let allocation = allocate().or_else(|_| {
        pool::trim_all();
        allocate()
    })?;
    address.write(allocation.address)
}

fn allocate_pitched(
    address: Out<CUdeviceptr>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
    element: u32,
) -> Result<()> {
    require(matches!(element, 4 | 8 | 16), "an element has 4, 8 or 16 bytes")?;
    let row = width.checked_next_multiple_of(ALIGNMENT as usize).unwrap_or(usize::MAX);
    allocate(address, MemoryKind::Device, row.saturating_mul(height), 0).and(pitch.required()?.write(row))
}

fn allocate_pinned(address: Out<Pointer>, size: usize, flags: u32) -> Result<()> {
    let known = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
    require(flags & !known == 0, "the flags are not valid")?;
    if size == 0 {
        return context::current().and(address.write(Pointer::NULL));
    }
    allocate(address.into(), MemoryKind::Pinned, size, flags)
}

/// An address says whose it is, so freeing needs no current context. Numba's `cuda.close` has none.
fn context_to_free(address: CUdeviceptr) -> Result<Arc<context::Context>> {
    context::current().or_else(|error| {
        let holder = platform()?.memory.find(address).and_then(|allocation| allocation.holder.context);
        match holder.filter(|_| error.code() == CUDA_ERROR_INVALID_CONTEXT) {
            Some(id) => context::given(context::handle_of(id)),
            None => Err(error),
        }
    })
}

/// Freeing waits for the work that may use the memory: the context's, or if it is `shared`, every device's.
fn wait_before_freeing(context: &context::Context, shared: bool) -> Result<()> {
    capture::forbid_unless_relaxed()?;
    if shared {
        platform()?.wait_until_idle();
    }
    context.inner.synchronise()
}

fn free(address: CUdeviceptr) -> Result<()> {
    let (context, memory) = (context_to_free(address)?, &platform()?.memory);
    if address == 0 {
        return capture::forbid_unless_relaxed();
    }
    if let Some(_imported) = crate::interprocess::take(address) {
        return wait_before_freeing(&context, false);
    }
    let allocation = memory.find(address).filter(|allocation| allocation.address == address);
    let allocation =
        allocation.ok_or_else(|| invalid("the pointer is not the start of a live allocation"))?;
    let foreign = allocation.holder.context.is_some_and(|holder| holder != context.inner.id());
    wait_before_freeing(&context, foreign || allocation.kind.is_managed())?;
    if allocation.kind == MemoryKind::Pooled {
        let stream = &context.legacy_stream.inner;
        GraphAllocation::at(address)
            .map_or_else(|| pool::free(address, stream), |graphs| graphs.end_life(stream))?;
        pool::trim_after_wait();
        return Ok(());
    }
    memory.free(address, &[MemoryKind::Device, MemoryKind::Managed])?;
    managed::forget(address);
    Ok(())
}

fn free_pinned(address: Pointer) -> Result<()> {
    if address.is_null() {
        return context::current().map(drop);
    }
    wait_before_freeing(&*context_to_free(address.into())?, true)?;
    platform()?.memory.free(address.into(), &[MemoryKind::Pinned])
}

fn register(address: Pointer, size: usize, flags: u32) -> Result<()> {
    let context = context::current()?;
    require(flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY, "the flags are not valid")?;
    capture::forbid_unless_relaxed()?;
    platform()?.memory.register(context.inner.holder(), address.into(), size as u64, flags)
}

fn host_allocation(address: Pointer) -> Result<Allocation> {
    let found =
        platform()?.memory.find(address.into()).filter(|allocation| allocation.kind.is_host_accessible());
    found.ok_or_else(|| invalid("the pointer is not to pinned or registered memory"))
}
