//! Advice, prefetching and attachment for managed memory.
//!
//! The host and the devices share its pages, so nothing ever moves. What a program asks for is checked, and kept
//! to be read back.

use std::collections::BTreeMap;
use std::ops::Range;

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{Allocation, DeviceSet, StreamKind, invalid, require};

use crate::action::Action;
use crate::device::{ordinal, platform};
use crate::{context, stream};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuMemAdvise => |address, size, advice, device| advise(address, size, advice, location_of(device)),
        cuMemAdvise_v2 => advise,
        cuMemPrefetchAsync => |address, size, device, stream| prefetch(address, size, location_of(device), 0, stream),
        cuMemPrefetchAsync_v2 => prefetch,
        cuMemRangeGetAttribute => range_attribute,
        cuMemRangeGetAttributes => |data, sizes, attributes, count, address, size| {
            (0..count).try_for_each(|index| {
                let (data, sizes, which) = (data.add(index).read()?, sizes.add(index).read()?, attributes.add(index).read()?);
                range_attribute(data, sizes, which, address, size)
            })
        },
        cuStreamAttachMemAsync => attach;
        ..rest
    }
}

/// Advice covers whole pages of this size.
const PAGE: u64 = 4096;

/// What holds for a run of pages. A place is a device's ordinal, or `CU_DEVICE_CPU`.
#[derive(Clone, Copy, Default)]
struct Advice {
    read_mostly: bool,
    preferred: Option<CUdevice>,
    prefetched: Option<CUdevice>,
    /// Places, each counted one higher.
    accessed_by: DeviceSet,
}

/// An allocation's advice. Each entry holds from its address up to the next entry's.
struct Runs {
    context: Option<u64>,
    from: BTreeMap<u64, Advice>,
}

/// By the allocation's address.
static ADVICE: Mutex<BTreeMap<u64, Runs>> = Mutex::new(BTreeMap::new());

pub fn forget(address: CUdeviceptr) {
    ADVICE.lock().remove(&address);
}

pub fn forget_context(id: u64) {
    ADVICE.lock().retain(|_, runs| runs.context != Some(id));
}

fn location_of(device: CUdevice) -> CUmemLocation {
    let type_ = if device == CU_DEVICE_CPU { CU_MEM_LOCATION_TYPE_HOST } else { CU_MEM_LOCATION_TYPE_DEVICE };
    CUmemLocation { type_, id: device }
}

fn place(location: CUmemLocation) -> Result<CUdevice> {
    match location.type_ {
        CU_MEM_LOCATION_TYPE_DEVICE => ordinal(location.id).map(|_| location.id),
        CU_MEM_LOCATION_TYPE_HOST
        | CU_MEM_LOCATION_TYPE_HOST_NUMA
        | CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT => Ok(CU_DEVICE_CPU),
        _ => Err(invalid("the location has no valid type")),
    }
}

/// The managed allocation that holds a range, and the range's pages within it.
fn pages(address: CUdeviceptr, size: usize) -> Result<(Allocation, Range<u64>)> {
    let end = address.saturating_add(size as u64);
    let holds = |found: &Allocation| found.kind.is_managed() && size > 0 && end <= found.range().end;
    let found = platform()?
        .memory
        .find(address)
        .filter(holds)
        .ok_or_else(|| invalid("the range is not managed memory"))?;
    let (first, last) = (address - found.address, end - found.address);
    Ok((found, found.address + first / PAGE * PAGE..found.address + last.next_multiple_of(PAGE)))
}

/// Visits the advice for each run of pages in a range.
fn visit(address: CUdeviceptr, size: usize, visitor: impl FnMut(&mut Advice)) -> Result<()> {
    let (allocation, pages) = pages(address, size)?;
    let mut advice = ADVICE.lock();
    let unadvised = || Runs { context: allocation.holder.context, from: BTreeMap::new() };
    let runs = &mut advice.entry(allocation.address).or_insert_with(unadvised).from;
    for edge in [pages.start, pages.end] {
        runs.insert(edge, runs.range(..=edge).next_back().map(|run| *run.1).unwrap_or_default());
    }
    runs.range_mut(pages).map(|run| run.1).for_each(visitor);
    Ok(())
}

fn advise(address: CUdeviceptr, size: usize, which: CUmem_advise, location: CUmemLocation) -> Result<()> {
    context::current()?;
    match which {
        CU_MEM_ADVISE_SET_READ_MOSTLY | CU_MEM_ADVISE_UNSET_READ_MOSTLY => {
            visit(address, size, |advice| advice.read_mostly = which == CU_MEM_ADVISE_SET_READ_MOSTLY)
        }
        CU_MEM_ADVISE_SET_PREFERRED_LOCATION => {
            let place = place(location)?;
            visit(address, size, |advice| advice.preferred = Some(place))
        }
        CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION => visit(address, size, |advice| advice.preferred = None),
        CU_MEM_ADVISE_SET_ACCESSED_BY | CU_MEM_ADVISE_UNSET_ACCESSED_BY => {
            let (member, set) = ((place(location)? + 1) as usize, which == CU_MEM_ADVISE_SET_ACCESSED_BY);
            visit(address, size, |advice| advice.accessed_by = advice.accessed_by.with(member, set))
        }
        _ => Err(invalid("there is no such advice")),
    }
}

fn prefetch(
    address: CUdeviceptr,
    size: usize,
    location: CUmemLocation,
    flags: u32,
    stream: CUstream,
) -> Result<()> {
    let (stream, place) = (stream::get(stream)?, place(location)?);
    require(flags == 0, "the flags must be zero")?;
    visit(address, size, |advice| advice.prefetched = Some(place))?;
    stream.enqueue(Action::Empty)
}

fn attach(stream: CUstream, address: CUdeviceptr, size: usize, flags: u32) -> Result<()> {
    let (stream, (allocation, _)) = (stream::get(stream)?, pages(address, size.max(1))?);
    require(
        address == allocation.address && [0, allocation.size].contains(&(size as u64)),
        "only a whole allocation can be attached",
    )?;
    context::named((), CUmemAttach_flags(flags).name())?;
    let legacy = stream.inner.kind() == StreamKind::Legacy;
    require(
        flags != CU_MEM_ATTACH_SINGLE.0 || !legacy,
        "memory cannot be attached to the legacy stream alone",
    )
}

fn range_attribute(
    data: Out<c_void>,
    bytes: usize,
    which: CUmem_range_attribute,
    address: CUdeviceptr,
    size: usize,
) -> Result<()> {
    context::current()?;
    let mut runs = Vec::new();
    visit(address, size, |advice| runs.push(*advice))?;
    let agreed = |of: fn(&Advice) -> Option<CUdevice>| {
        of(&runs[0]).filter(|&first| runs.iter().all(|run| of(run) == Some(first)))
    };
    let (preferred, prefetched) = (agreed(|run| run.preferred), agreed(|run| run.prefetched));
    let type_of = |place: Option<_>| {
        place.map_or(CU_MEM_LOCATION_TYPE_INVALID, |place| location_of(place).type_).0 as i32
    };
    let value = match which {
        CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY => runs.iter().all(|run| run.read_mostly).into(),
        CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION | CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID => {
            preferred.unwrap_or(CU_DEVICE_INVALID)
        }
        CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION | CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID => {
            prefetched.unwrap_or(CU_DEVICE_INVALID)
        }
        CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE => type_of(preferred),
        CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE => type_of(prefetched),
        CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY => {
            require(bytes > 0 && bytes.is_multiple_of(4), "the size of the result is no multiple of four")?;
            let everywhere =
                |&place: &CUdevice| runs.iter().all(|run| run.accessed_by.contains((place + 1) as usize));
            let mut places = (CU_DEVICE_CPU..platform()?.device_count() as CUdevice).filter(everywhere);
            return (0..bytes / 4).try_for_each(|index| {
                data.cast().add(index).write(places.next().unwrap_or(CU_DEVICE_INVALID))
            });
        }
        _ => return Err(invalid("there is no such range attribute")),
    };
    require(bytes == 4, "the size of the result must be four")?;
    data.cast::<i32>().write(value)
}
