//! What can be asked about a pointer.

use std::collections::BTreeSet;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{Allocation, MemoryKind, invalid, require};

use super::{mapping, pool};
use crate::context;
use crate::device::platform;
use crate::launch::Pointers;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuPointerGetAttribute => get_one,
        cuPointerGetAttributes => get_many,
        cuPointerSetAttribute => set,
        cuMemGetAddressRange_v2 => |base, size, address| {
            context::current()?;
            let (allocation, own) = platform()?.memory.resolve(address).ok_or(CUDA_ERROR_NOT_FOUND)?;
            base.write_optional(address.wrapping_sub(own - allocation.address));
            size.write_optional(allocation.size as usize);
            Ok(())
        };
        ..rest
    }
}

/// The ids of the allocations whose copies must always wait.
static SYNCHRONOUS: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());

/// An attribute's value, in the width that the caller expects.
enum Value {
    Word(u32),
    Wide(u64),
}

impl Value {
    fn write(self, data: Out<c_void>) -> Result<()> {
        match self {
            Self::Word(word) => data.cast().write(word),
            Self::Wide(wide) => data.cast().write(wide),
        }
    }
}

/// `found` is the allocation, and the pointer in its terms. Without one, every attribute has a neutral value.
fn attribute(which: CUpointer_attribute, found: Option<(Allocation, u64)>) -> Result<Value> {
    let memory = &platform()?.memory;
    let word =
        |of: &dyn Fn(&Allocation) -> u32| Value::Word(found.map_or(0, |(allocation, _)| of(&allocation)));
    let wide = |of: &dyn Fn(&Allocation, u64) -> u64| {
        Value::Wide(found.map_or(0, |(allocation, own)| of(&allocation, own)))
    };
    let device = |allocation: &Allocation| {
        context::current().map_or(allocation.holder.device, |context| context.device())
    };
    Ok(match which {
        CU_POINTER_ATTRIBUTE_CONTEXT => {
            wide(&|found, _| found.holder.context.map_or(0, |id| context::handle_of(id).0 as u64))
        }
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE => {
            word(&|found| if found.kind.is_host() { CU_MEMORYTYPE_HOST } else { CU_MEMORYTYPE_DEVICE }.0)
        }
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER => {
            wide(&|found, own| memory.device_pointer(device(found), found, own))
        }
        CU_POINTER_ATTRIBUTE_HOST_POINTER => {
            wide(&|found, own| if found.kind.is_host_accessible() { own } else { 0 })
        }
        CU_POINTER_ATTRIBUTE_SYNC_MEMOPS => {
            word(&|found| (found.kind.is_managed() || SYNCHRONOUS.lock().contains(&found.id)).into())
        }
        CU_POINTER_ATTRIBUTE_BUFFER_ID | CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID => wide(&|found, _| found.id),
        CU_POINTER_ATTRIBUTE_IS_MANAGED => word(&|found| found.kind.is_managed().into()),
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL => {
            Value::Word(found.map_or(CU_DEVICE_INVALID as u32, |(found, _)| found.holder.device as u32))
        }
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR | CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR => {
            wide(&|found, _| found.address)
        }
        CU_POINTER_ATTRIBUTE_RANGE_SIZE | CU_POINTER_ATTRIBUTE_MAPPING_SIZE => wide(&|found, _| found.size),
        CU_POINTER_ATTRIBUTE_MAPPED => word(&|_| 1),
        CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES => {
            wide(&|found, _| mapping::handle_types(found.address).0.into())
        }
        CU_POINTER_ATTRIBUTE_ACCESS_FLAGS => word(&|found| {
            let device = device(found);
            mapping::access_flags(
                memory.permissions(device, memory.device_pointer(device, found, found.address)),
            )
            .0
        }),
        CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE => wide(&|found, _| {
            if found.kind == MemoryKind::Pooled { pool::holding(found.address).0 as u64 } else { 0 }
        }),
        CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE => {
            word(&|found| (found.kind == MemoryKind::Device).into())
        }
        CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE | CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE => {
            Value::Word(0)
        }
        CU_POINTER_ATTRIBUTE_P2P_TOKENS => return Err(Error::unsupported("CU_POINTER_ATTRIBUTE_P2P_TOKENS")),
        _ => return Err(invalid("there is no such pointer attribute")),
    })
}

fn known(address: CUdeviceptr) -> Result<(Allocation, u64)> {
    platform()?.memory.resolve(address).ok_or_else(|| invalid("the pointer is in no allocation"))
}

fn get_one(data: Out<c_void>, which: CUpointer_attribute, address: CUdeviceptr) -> Result<()> {
    let found = known(address)?;
    let has_it = which != CU_POINTER_ATTRIBUTE_HOST_POINTER || found.0.kind.is_host_accessible();
    require(has_it, "device memory has no host pointer")?;
    attribute(which, Some(found))?.write(data)
}

fn get_many(
    count: u32,
    attributes: Out<CUpointer_attribute>,
    data: Pointers,
    address: CUdeviceptr,
) -> Result<()> {
    let found = platform()?.memory.resolve(address);
    let mut pairs = attributes.slice(count as usize)?.iter().zip(data.slice(count as usize)?);
    pairs.try_for_each(|(&which, &data)| attribute(which, found)?.write(data))
}

fn set(value: In<c_void>, which: CUpointer_attribute, address: CUdeviceptr) -> Result<()> {
    let (allocation, _) = known(address)?;
    require(which == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, "the pointer attribute cannot be set")?;
    let ids = &mut SYNCHRONOUS.lock();
    _ = if value.cast::<u8>().read()? != 0 { ids.insert(allocation.id) } else { ids.remove(&allocation.id) };
    Ok(())
}

/// Whether the program asked that synchronous copies and memsets at this address never return early.
pub fn is_synchronous(address: CUdeviceptr) -> bool {
    let ids = SYNCHRONOUS.lock();
    !ids.is_empty() && known(address).is_ok_and(|(allocation, _)| ids.contains(&allocation.id))
}
