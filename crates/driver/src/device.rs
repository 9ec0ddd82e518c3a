//! Initialisation, and questions about the devices.

use std::sync::Once;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use warploom_api::*;
use warploom_device::{Platform, in_host_function, invalid, require};

use crate::attributes::attribute;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuInit => init,
        cuDriverGetVersion => |version| version.write(CUDA_VERSION as i32),
        cuDeviceGetCount => |count| count.write(platform()?.device_count() as i32),
        cuDeviceGet => |device, number| device.write(ordinal(number)? as CUdevice),
        cuDeviceGetName => |name, len, device| {
            ordinal(device)?;
            write_text(name, len.max(0) as usize, &platform()?.device_name())
        },
        cuDeviceGetUuid_v2 => uuid,
        cuDeviceTotalMem_v2 => |bytes, device| {
            ordinal(device)?;
            bytes.write(platform()?.memory.capacity() as usize)
        },
        cuDeviceGetAttribute => |value, which, device| value.write(attribute(platform()?, ordinal(device)?, which)?),
        cuDeviceComputeCapability => capability,
        cuDeviceGetProperties => properties,
        cuDeviceGetPCIBusId => |text, len, device| write_text(text, len.max(0) as usize, &bus_id(ordinal(device)?)?),
        cuDeviceGetByPCIBusId => by_bus_id,
        cuDeviceCanAccessPeer => |can, device, peer| can.write((ordinal(device)? != ordinal(peer)?).into()),
        cuDeviceGetP2PAttribute => peer_attribute,
        cuDeviceGetExecAffinitySupport => |supported, _, device| ordinal(device).and_then(|_| supported.write(0)),
        // They mark a region for an outside profiler, and do nothing when none is attached.
        cuProfilerStart => || platform().map(drop),
        cuProfilerStop => || platform().map(drop);
        ..rest
    }
}

/// The pool's threads do not exist in the child of a `fork`.
static FORKED: AtomicBool = AtomicBool::new(false);

fn init(flags: u32) -> Result<()> {
    extern "C" fn forked() {
        FORKED.store(true, Relaxed);
    }
    static WATCH_FORKS: Once = Once::new();
    require(flags == 0, "the flags must be zero")?;
    Platform::start()?;
    WATCH_FORKS.call_once(|| warploom_os::at_fork_in_child(forked));
    platform().map(drop)
}

/// The devices. Every function that needs `cuInit` passes through here.
#[inline]
pub fn platform() -> Result<&'static Platform> {
    if FORKED.load(Relaxed) {
        return Err(CUDA_ERROR_NOT_INITIALIZED
            .because("CUDA cannot be used in a child that was forked after cuInit")
            .aloud());
    }
    if in_host_function() {
        return Err(CUDA_ERROR_NOT_PERMITTED.because("a stream's host function must not call CUDA"));
    }
    Platform::started().ok_or_else(|| CUDA_ERROR_NOT_INITIALIZED.because("cuInit has not been called"))
}

/// Checks a device's ordinal.
pub fn ordinal(device: CUdevice) -> Result<usize> {
    let count = platform()?.device_count();
    let found = usize::try_from(device).ok().filter(|&ordinal| ordinal < count);
    found.ok_or_else(|| {
        CUDA_ERROR_INVALID_DEVICE.because(format!("there is no device {device} among {count}"))
    })
}

/// The ordinal of the device at a location that must be one.
pub fn located(location: CUmemLocation) -> Result<usize> {
    match location.type_ {
        CU_MEM_LOCATION_TYPE_DEVICE => ordinal(location.id),
        CU_MEM_LOCATION_TYPE_HOST
        | CU_MEM_LOCATION_TYPE_HOST_NUMA
        | CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT => {
            Err(Error::unsupported("a pool or a mapping located on the host"))
        }
        _ => Err(invalid("the location has no valid type")),
    }
}

/// Writes as much of `text` as fits before a final zero.
pub fn write_text(buffer: Out<u8>, len: usize, text: &str) -> Result<()> {
    require(len > 0, "the buffer is empty")?;
    let kept = &text.as_bytes()[..text.len().min(len - 1)];
    buffer.write_slice(kept)?;
    buffer.add(kept.len()).write(0)
}

fn uuid(uuid: Out<CUuuid>, device: CUdevice) -> Result<()> {
    uuid.write(CUuuid { bytes: platform()?.device_uuid(ordinal(device)?) })
}

fn capability(major: Out<i32>, minor: Out<i32>, device: CUdevice) -> Result<()> {
    ordinal(device)?;
    let capability = platform()?.model.capability;
    major.write(capability.0 as i32)?;
    minor.write(capability.1 as i32)
}

fn properties(properties: Out<CUdevprop>, device: CUdevice) -> Result<()> {
    let (platform, ordinal) = (platform()?, ordinal(device)?);
    let get = |which| attribute(platform, ordinal, which);
    properties.write(CUdevprop {
        maxThreadsPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        maxThreadsDim: platform.model.block.map(|size| size as i32),
        maxGridSize: platform.model.grid.map(|size| size as i32),
        sharedMemPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
        totalConstantMemory: get(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY)?,
        SIMDWidth: get(CU_DEVICE_ATTRIBUTE_WARP_SIZE)?,
        memPitch: get(CU_DEVICE_ATTRIBUTE_MAX_PITCH)?,
        regsPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK)?,
        clockRate: get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE)?,
        textureAlign: get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)?,
    })
}

/// The devices are on no bus, but programs tell devices apart by it, so each has a bus number of its own.
fn bus_id(ordinal: usize) -> Result<String> {
    Ok(format!("0000:{:02X}:00.0", platform()?.device_number(ordinal)))
}

fn by_bus_id(device: Out<CUdevice>, text: In<u8>) -> Result<()> {
    let text = text.string()?.to_string_lossy();
    let bus = text.rsplit(':').nth(1).and_then(|bus| usize::from_str_radix(bus, 16).ok());
    let bus = bus.ok_or_else(|| invalid("a bus id reads domain:bus:device.function"))?;
    let platform = platform()?;
    let found = (0..platform.device_count()).find(|&ordinal| platform.device_number(ordinal) == bus);
    device.write(found.ok_or(CUDA_ERROR_INVALID_DEVICE)? as CUdevice)
}

fn peer_attribute(value: Out<i32>, which: CUdevice_P2PAttribute, from: CUdevice, to: CUdevice) -> Result<()> {
    if ordinal(from)? == ordinal(to)? {
        return Err(CUDA_ERROR_INVALID_DEVICE.because("a device is not its own peer"));
    }
    value.write(match which {
        CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED
        | CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED
        | CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED => 1,
        CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK
        | CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED => 0,
        _ => return Err(invalid("there is no such peer attribute")),
    })
}
