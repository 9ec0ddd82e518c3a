//! Virtual memory management: reserved addresses, and allocations that the program maps into them.

use std::collections::BTreeMap;
use std::os::fd::{IntoRawFd, OwnedFd};
use std::sync::Arc;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{GRANULE, PhysicalMemory, invalid, require};

use crate::context::{self, named};
use crate::device::{located, platform};
use crate::handles::{Registry, new_handle};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuMemGetAllocationGranularity => |granularity, properties, option| {
            device_of(&properties.read()?)?;
            granularity.write(named(GRANULE as usize, option.name())?)
        },
        cuMemAddressReserve => |address, size, alignment, hint, flags| {
            require(flags == 0, "the flags must be zero")?;
            address.required()?.write(platform()?.memory.reserve(size as u64, alignment as u64, hint)?)
        },
        cuMemAddressFree => |address, size| platform()?.memory.unreserve(address, size as u64),
        cuMemCreate => create,
        cuMemRelease => release,
        cuMemMap => map,
        cuMemUnmap => unmap,
        cuMemSetAccess => |address, size, descriptions, count| {
            require(count > 0, "no access is described")?;
            descriptions.slice(count)?.iter().try_for_each(|description| {
                let (read, write) = permissions(description.flags)?;
                platform()?.memory.permit(address, size as u64, located(description.location)?, read, write)
            })
        },
        cuMemGetAccess => |flags, location, address| {
            mapped_at(address)?;
            flags.write(access_flags(platform()?.memory.permissions(located(location.read()?)?, address)).0.into())
        },
        cuMemRetainAllocationHandle => |handle, address| handle.required()?.write(retain(mapped_at(address.into())?)),
        cuMemGetAllocationPropertiesFromHandle => |properties, handle| properties.write(get(handle)?.properties),
        cuMemExportToShareableHandle => export,
        cuMemImportFromShareableHandle => import;
        ..rest
    }
}

struct Created {
    handle: usize,
    memory: PhysicalMemory,
    properties: CUmemAllocationProp,
    /// How many times the handle has yet to be released.
    references: Mutex<usize>,
}

static CREATED: Registry<Created> = Registry::new("allocation", CUDA_ERROR_INVALID_VALUE);
/// What is mapped, by the mapping's start.
static MAPPED: Mutex<BTreeMap<CUdeviceptr, Arc<Created>>> = Mutex::new(BTreeMap::new());

fn get(handle: CUmemGenericAllocationHandle) -> Result<Arc<Created>> {
    platform()?;
    CREATED.get(handle as usize)
}

fn mapped_at(address: CUdeviceptr) -> Result<Arc<Created>> {
    let found =
        platform()?.memory.find(address).and_then(|mapping| MAPPED.lock().get(&mapping.address).cloned());
    found.ok_or_else(|| invalid("nothing is mapped at the address"))
}

/// The kinds of handle by which the memory at `address` can be shared.
pub fn handle_types(address: CUdeviceptr) -> CUmemAllocationHandleType {
    mapped_at(address).map_or(CU_MEM_HANDLE_TYPE_NONE, |created| created.properties.requestedHandleTypes)
}

/// Whether the flags allow reading, and writing.
pub fn permissions(flags: CUmemAccess_flags) -> Result<(bool, bool)> {
    match flags {
        CU_MEM_ACCESS_FLAGS_PROT_NONE => Ok((false, false)),
        CU_MEM_ACCESS_FLAGS_PROT_READ => Ok((true, false)),
        CU_MEM_ACCESS_FLAGS_PROT_READWRITE => Ok((true, true)),
        _ => Err(invalid("the access flags are not valid")),
    }
}

pub fn access_flags(permissions: (bool, bool)) -> CUmemAccess_flags {
    match permissions {
        (_, true) => CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
        (true, _) => CU_MEM_ACCESS_FLAGS_PROT_READ,
        _ => CU_MEM_ACCESS_FLAGS_PROT_NONE,
    }
}

fn device_of(properties: &CUmemAllocationProp) -> Result<usize> {
    require(properties.type_ == CU_MEM_ALLOCATION_TYPE_PINNED, "the allocation type must be pinned")?;
    if properties.requestedHandleTypes != CU_MEM_HANDLE_TYPE_NONE {
        require_descriptor(properties.requestedHandleTypes)?;
    }
    located(properties.location)
}

pub fn require_descriptor(kind: CUmemAllocationHandleType) -> Result<()> {
    match kind {
        CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR => Ok(()),
        _ => Err(Error::unsupported(format_args!("sharing memory by {kind:?}"))),
    }
}

fn retain(created: Arc<Created>) -> CUmemGenericAllocationHandle {
    let mut references = created.references.lock();
    *references += 1;
    CREATED.insert(created.handle, created.clone());
    created.handle as u64
}

fn adopt(memory: PhysicalMemory, properties: CUmemAllocationProp) -> CUmemGenericAllocationHandle {
    retain(Arc::new(Created { handle: new_handle(), memory, properties, references: Mutex::new(0) }))
}

fn create(
    handle: Out<CUmemGenericAllocationHandle>,
    size: usize,
    properties: In<CUmemAllocationProp>,
    flags: u64,
) -> Result<()> {
    let (handle, properties) = (handle.required()?, properties.read()?);
    require(flags == 0, "the flags must be zero")?;
    handle.write(adopt(
        PhysicalMemory::new(&platform()?.memory, device_of(&properties)?, size as u64)?,
        properties,
    ))
}

fn release(handle: CUmemGenericAllocationHandle) -> Result<()> {
    let created = get(handle)?;
    let mut references = created.references.lock();
    *references = references.saturating_sub(1);
    if *references == 0 { CREATED.remove(created.handle).map(drop) } else { Ok(()) }
}

fn map(
    address: CUdeviceptr,
    size: usize,
    offset: usize,
    handle: CUmemGenericAllocationHandle,
    flags: u64,
) -> Result<()> {
    let created = get(handle)?;
    require(flags == 0, "the flags must be zero")?;
    platform()?.memory.map(address, size as u64, &created.memory, offset as u64)?;
    MAPPED.lock().insert(address, created);
    Ok(())
}

fn unmap(address: CUdeviceptr, size: usize) -> Result<()> {
    platform()?.wait_until_idle();
    platform()?.memory.unmap(address, size as u64)?;
    MAPPED.lock().retain(|start, _| !(address..address + size as u64).contains(start));
    Ok(())
}

fn export(
    descriptor: Pointer,
    handle: CUmemGenericAllocationHandle,
    kind: CUmemAllocationHandleType,
    flags: u64,
) -> Result<()> {
    let created = get(handle)?;
    require_descriptor(kind)?;
    require(
        flags == 0 && created.properties.requestedHandleTypes == kind,
        "the allocation was not made to be shared so",
    )?;
    write_descriptor(descriptor, created.memory.export()?)
}

pub fn write_descriptor(place: Pointer, descriptor: OwnedFd) -> Result<()> {
    // SAFETY: for this kind of handle, the API requires the pointer to be to an `int`.
    unsafe { Out::from_raw(place.0 as *mut i32) }.required()?.write(descriptor.into_raw_fd())
}

fn import(
    handle: Out<CUmemGenericAllocationHandle>,
    descriptor: Pointer,
    kind: CUmemAllocationHandleType,
) -> Result<()> {
    require_descriptor(kind)?;
    let device = context::current().map_or(0, |context| context.device());
    let location = CUmemLocation { type_: CU_MEM_LOCATION_TYPE_DEVICE, id: device as i32 };
    let properties =
        CUmemAllocationProp { type_: CU_MEM_ALLOCATION_TYPE_PINNED, location, ..Default::default() };
    handle
        .required()?
        .write(adopt(PhysicalMemory::import(&platform()?.memory, device, descriptor.0 as i32)?, properties))
}
