//! Stream-ordered allocation, and the pools that it draws on.

use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{
    self as device, DeviceSet, GRANULE, MemoryKind, Operation, PhysicalMemory, invalid, require,
};

use super::mapping::{access_flags, permissions, require_descriptor, write_descriptor};
use crate::action::Action;
use crate::device::{located, ordinal, platform};
use crate::graph::{GraphAllocation, capture};
use crate::handles::Registry;
use crate::{interprocess, stream};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuMemAllocAsync => |address, size, stream| {
            let pool = pools_of(stream::get(stream)?.context().device(), |pools| pools.current)?;
            allocate(address, size, pool, stream)
        },
        cuMemAllocFromPoolAsync => allocate,
        cuMemFreeAsync => free_async,
        cuDeviceGetDefaultMemPool => |pool, device| pool.write(pools_of(ordinal(device)?, |pools| pools.default)?),
        cuDeviceGetMemPool => |pool, device| pool.write(pools_of(ordinal(device)?, |pools| pools.current)?),
        cuDeviceSetMemPool => |device, pool| set_current(ordinal(device)?, pool),
        cuMemGetDefaultMemPool => |pool, location, kind| pool.write(pools_of(device_of(location.read()?, kind)?, |pools| pools.default)?),
        cuMemGetMemPool => |pool, location, kind| pool.write(pools_of(device_of(location.read()?, kind)?, |pools| pools.current)?),
        cuMemSetMemPool => |location, kind, pool| set_current(device_of(location.read()?, kind)?, pool),
        cuMemPoolCreate => create,
        cuMemPoolDestroy => destroy,
        cuMemPoolExportToShareableHandle => |handle, pool, kind, _| {
            require_descriptor(kind)?;
            let descriptor = get(pool)?.identity()?.0.try_clone().map_err(|error| CUDA_ERROR_OPERATING_SYSTEM.because(error.to_string()))?;
            write_descriptor(handle, descriptor.into())
        },
        cuMemPoolImportFromShareableHandle => |pool, descriptor, kind, _| {
            require_descriptor(kind)?;
            let device = crate::context::current()?.device();
            let identity = PhysicalMemory::import(&platform()?.memory, device, descriptor.0 as i32)?;
            pool.write(open(device, 0, Some(identity.export()?.into()))?)
        },
        cuMemPoolExportPointer => |data, address| {
            data.cast().write(interprocess::share(address, MemoryKind::Pooled, get(holding(address))?.identity()?.1)?)
        },
        cuMemPoolImportPointer => |address, pool, data| {
            let pool = get(pool)?;
            address.required()?.write(interprocess::open(data.cast().read()?, pool.identity()?.1, pool.inner.device())?)
        },
        cuMemPoolTrimTo => |pool, keep| get(pool).map(|pool| pool.inner.trim(keep as u64)),
        cuMemPoolGetAttribute => get_attribute,
        cuMemPoolSetAttribute => set_attribute,
        cuMemPoolSetAccess => set_access,
        cuMemPoolGetAccess => |flags, pool, location| {
            let admitted = get(pool)?.settings.lock().admitted.contains(located(location.read()?)?);
            flags.write(access_flags((admitted, admitted)))
        };
        ..rest
    }
}

struct Pool {
    inner: device::Pool,
    most_bytes: u64,
    settings: Mutex<Settings>,
    /// For a pool that processes share, a file that stands for it.
    file: Option<File>,
}

impl Pool {
    /// The file, and a number that is the same for it in every process.
    fn identity(&self) -> Result<(&File, u64)> {
        let found = self.file.as_ref().and_then(|file| Some((file, file.metadata().ok()?.ino())));
        found.ok_or_else(|| invalid("the pool was not created for sharing"))
    }
}

struct Settings {
    release_threshold: u64,
    /// The three reuse policies, by attribute number. They are kept only to be read back.
    policies: [i32; 3],
    admitted: DeviceSet,
    /// A destroyed pool stays until its last block is freed.
    destroyed: bool,
}

#[derive(Clone, Copy)]
struct DevicePools {
    default: CUmemoryPool,
    current: CUmemoryPool,
}

static POOLS: Registry<Pool> = Registry::new("memory pool", CUDA_ERROR_INVALID_VALUE);
static DEVICE_POOLS: Mutex<BTreeMap<usize, DevicePools>> = Mutex::new(BTreeMap::new());
/// Spares programs that use no pool from looking at them after every wait.
static USED: AtomicBool = AtomicBool::new(false);

fn get(handle: CUmemoryPool) -> Result<Arc<Pool>> {
    platform()?;
    let pool = POOLS.get(handle.0)?;
    let destroyed = pool.settings.lock().destroyed;
    require(!destroyed, "the pool is destroyed").map(|()| pool)
}

fn open(device: usize, most_bytes: u64, file: Option<File>) -> Result<CUmemoryPool> {
    let admitted = DeviceSet::default().with(device, true);
    let settings =
        Mutex::new(Settings { release_threshold: 0, policies: [1; 3], admitted, destroyed: false });
    USED.store(true, Relaxed);
    Ok(CUmemoryPool(POOLS.add(Pool {
        inner: device::Pool::new(&platform()?.memory, device),
        most_bytes,
        settings,
        file,
    })))
}

fn pools_of<T>(device: usize, act: impl FnOnce(&mut DevicePools) -> T) -> Result<T> {
    let mut all = DEVICE_POOLS.lock();
    if let Some(pools) = all.get_mut(&device) {
        return Ok(act(pools));
    }
    let default = open(device, u64::MAX, None)?;
    Ok(act(all.entry(device).or_insert(DevicePools { default, current: default })))
}

/// The device that memory of this kind, at this location, belongs to.
pub fn device_of(location: CUmemLocation, kind: CUmemAllocationType) -> Result<usize> {
    if kind == CU_MEM_ALLOCATION_TYPE_MANAGED {
        return Err(Error::unsupported("a pool of managed memory"));
    }
    require(kind == CU_MEM_ALLOCATION_TYPE_PINNED, "the allocation type must be pinned")?;
    located(location)
}

fn set_current(device: usize, pool: CUmemoryPool) -> Result<()> {
    require(get(pool)?.inner.device() == device, "the pool belongs to another device")?;
    pools_of(device, |pools| pools.current = pool)
}

fn create(handle: Out<CUmemoryPool>, properties: In<CUmemPoolProps>) -> Result<()> {
    let (handle, properties) = (handle.required()?, properties.read()?);
    let (device, mut file) = (device_of(properties.location, properties.allocType)?, None);
    if properties.handleTypes != CU_MEM_HANDLE_TYPE_NONE {
        require_descriptor(properties.handleTypes)?;
        file = Some(PhysicalMemory::new(&platform()?.memory, device, GRANULE)?.export()?.into());
    }
    let most_bytes = if properties.maxSize == 0 { u64::MAX } else { properties.maxSize as u64 };
    handle.write(open(device, most_bytes, file)?)
}

fn destroy(handle: CUmemoryPool) -> Result<()> {
    let pool = get(handle)?;
    let default = pools_of(pool.inner.device(), |pools| {
        pools.current = if pools.current == handle { pools.default } else { pools.current };
        pools.default
    })?;
    require(handle != default, "a device's default pool cannot be destroyed")?;
    pool.settings.lock().destroyed = true;
    trim_after_wait();
    Ok(())
}

fn allocate(address: Out<CUdeviceptr>, size: usize, pool: CUmemoryPool, stream: CUstream) -> Result<()> {
    let (stream, pool, address, size) = (stream::get(stream)?, get(pool)?, address.required()?, size as u64);
    if size == 0 {
        return address.write(0);
    }
    if capture::point_of(&stream)?.is_some() {
        let allocation = GraphAllocation::new(pool.inner.device(), size)?;
        address.write(allocation.address)?;
        return stream.enqueue(Action::Allocate(allocation));
    }
    if pool.inner.usage().used.saturating_add(size) > pool.most_bytes {
        return Err(CUDA_ERROR_OUT_OF_MEMORY.because("the pool has reached its greatest size"));
    }
    address.write(pool.inner.allocate(size, &stream.inner)?)
}

fn free_async(address: CUdeviceptr, stream: CUstream) -> Result<()> {
    let (stream, memory) = (stream::get(stream)?, &platform()?.memory);
    if address == 0 {
        return Ok(());
    }
    if let Some(allocation) = GraphAllocation::at(address) {
        return stream.enqueue(Action::Free(allocation));
    }
    require(capture::point_of(&stream)?.is_none(), "a graph can free only what a graph allocated")?;
    if let Some(imported) = interprocess::take(address) {
        stream.inner.submit(Operation::Host(Box::new(move |_| drop(imported))));
        return Ok(());
    }
    let ordinary = |found: &device::Allocation| found.kind == MemoryKind::Device && found.address == address;
    let Some(allocation) = memory.find(address).filter(ordinary) else { return free(address, &stream.inner) };
    // The address may have been freed, and given out again, by the time that the stream gets here.
    let free = move |_: Option<&Error>| {
        if memory.find(address) == Some(allocation) {
            _ = memory.free(address, &[MemoryKind::Device]);
        }
    };
    stream.inner.submit(Operation::Host(Box::new(free)));
    Ok(())
}

/// Returns a block to its pool, in the order of `stream`.
pub fn free(address: CUdeviceptr, stream: &Arc<device::Stream>) -> Result<()> {
    let freed = POOLS.select(|_| true).iter().any(|(_, pool)| pool.inner.free(address, stream));
    require(freed, "the pointer is not the start of a live allocation")
}

/// The pool of the live block at `address`, or null.
pub fn holding(address: CUdeviceptr) -> CUmemoryPool {
    CUmemoryPool(POOLS.select(|pool| pool.inner.holds(address)).first().map_or(0, |found| found.0))
}

/// Pools give back what is above their thresholds whenever the host has waited for the device.
#[inline]
pub fn trim_after_wait() {
    if USED.load(Relaxed) {
        trim(|settings| if settings.destroyed { 0 } else { settings.release_threshold });
    }
}

/// Makes room for an allocation that did not fit.
pub fn trim_all() {
    trim(|_| 0);
}

fn trim(keep: fn(&Settings) -> u64) {
    for (handle, pool) in POOLS.select(|_| true) {
        let settings = pool.settings.lock();
        pool.inner.trim(keep(&settings));
        if settings.destroyed && pool.inner.usage().reserved == 0 {
            _ = POOLS.remove(handle);
        }
    }
}

fn policy(which: CUmemPool_attribute) -> Result<usize> {
    let index = which.0.wrapping_sub(CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES.0) as usize;
    Some(index)
        .filter(|&index| index < 3)
        .ok_or_else(|| invalid("there is no such pool attribute, or it cannot be set"))
}

fn get_attribute(pool: CUmemoryPool, which: CUmemPool_attribute, value: Out<c_void>) -> Result<()> {
    let pool = get(pool)?;
    let (usage, settings) = (pool.inner.usage(), pool.settings.lock());
    value.cast().write(match which {
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD => settings.release_threshold,
        CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT => usage.reserved,
        CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH => usage.reserved_peak,
        CU_MEMPOOL_ATTR_USED_MEM_CURRENT => usage.used,
        CU_MEMPOOL_ATTR_USED_MEM_HIGH => usage.used_peak,
        _ => return value.cast().write(settings.policies[policy(which)?]),
    })
}

fn set_attribute(pool: CUmemoryPool, which: CUmemPool_attribute, value: Out<c_void>) -> Result<()> {
    let pool = get(pool)?;
    match which {
        CU_MEMPOOL_ATTR_RELEASE_THRESHOLD => pool.settings.lock().release_threshold = value.cast().read()?,
        CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH | CU_MEMPOOL_ATTR_USED_MEM_HIGH => {
            require(value.cast::<u64>().read()? == 0, "a peak can only be reset to zero")?;
            pool.inner.reset_peaks(
                which == CU_MEMPOOL_ATTR_USED_MEM_HIGH,
                which == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH,
            );
        }
        _ => pool.settings.lock().policies[policy(which)?] = value.cast().read()?,
    }
    Ok(())
}

fn set_access(pool: CUmemoryPool, descriptions: In<CUmemAccessDesc>, count: usize) -> Result<()> {
    let pool = get(pool)?;
    for description in descriptions.slice(count)? {
        let (device, (read, write)) = (located(description.location)?, permissions(description.flags)?);
        require(read == write && (write || device != pool.inner.device()), "a pool cannot have that access")?;
        let admitted = &mut pool.settings.lock().admitted;
        *admitted = admitted.with(device, write);
        if write {
            platform()?.memory.admit_peer(pool.inner.device(), device, true)?;
        }
    }
    Ok(())
}
