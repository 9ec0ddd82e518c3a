//! Memsets. Even those without a stream return at once, unless the host can see the memory.

use warploom_api::*;
use warploom_device::{Extent, Fill, MemoryKind, Pitch, Span, Work, require};

use super::pointer::is_synchronous;
use crate::action::Action;
use crate::device::platform;
use crate::graph::capture;
use crate::stream;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuMemsetD8_v2 => |to, value, count| set(to, 0, value, count, 1, None),
        cuMemsetD16_v2 => |to, value, count| set(to, 0, value, count, 1, None),
        cuMemsetD32_v2 => |to, value, count| set(to, 0, value, count, 1, None),
        cuMemsetD8Async => |to, value, count, stream| set(to, 0, value, count, 1, Some(stream)),
        cuMemsetD16Async => |to, value, count, stream| set(to, 0, value, count, 1, Some(stream)),
        cuMemsetD32Async => |to, value, count, stream| set(to, 0, value, count, 1, Some(stream)),
        cuMemsetD2D8_v2 => |to, pitch, value, width, height| set(to, pitch, value, width, height, None),
        cuMemsetD2D16_v2 => |to, pitch, value, width, height| set(to, pitch, value, width, height, None),
        cuMemsetD2D32_v2 => |to, pitch, value, width, height| set(to, pitch, value, width, height, None),
        cuMemsetD2D8Async => |to, pitch, value, width, height, stream| set(to, pitch, value, width, height, Some(stream)),
        cuMemsetD2D16Async => |to, pitch, value, width, height, stream| set(to, pitch, value, width, height, Some(stream)),
        cuMemsetD2D32Async => |to, pitch, value, width, height, stream| set(to, pitch, value, width, height, Some(stream));
        ..rest
    }
}

/// Checks a memset.
pub fn action(memset: CUDA_MEMSET_NODE_PARAMS) -> Result<Action> {
    let size = memset.elementSize as usize;
    require(matches!(size, 1 | 2 | 4), "an element has one, two or four bytes")?;
    let extent = Extent { width: memset.width.saturating_mul(size), height: memset.height, depth: 1 };
    if extent.is_empty() {
        return Ok(Action::Fill(None, memset));
    }
    require(extent.height == 1 || memset.pitch >= extent.width, "a row is wider than the pitch")?;
    let to = Span::allocated(&platform()?.memory, memset.dst, Pitch { row: memset.pitch, slice: 0 }, extent)?;
    Ok(Action::Fill(Some(Fill::new(to, memset.value, size)?), memset))
}

fn set<T: Into<u32>>(
    dst: CUdeviceptr,
    pitch: usize,
    value: T,
    width: usize,
    height: usize,
    stream: Option<CUstream>,
) -> Result<()> {
    let (synchronous, stream) = (stream.is_none(), stream::get(stream.unwrap_or_default())?);
    let memset = CUDA_MEMSET_NODE_PARAMS {
        dst,
        pitch,
        value: value.into(),
        elementSize: size_of::<T>() as u32,
        width,
        height,
    };
    let action = match action(memset) {
        Err(_) if dst == 0 && !synchronous && capture::point_of(&stream)?.is_some() => {
            return stream.enqueue(Action::Fill(None, memset));
        }
        checked => checked?,
    };
    match action {
        Action::Fill(None, _) => Ok(()),
        Action::Fill(Some(fill), _)
            if synchronous
                && (fill.to().kind().is_some_and(MemoryKind::is_host_accessible) || is_synchronous(dst)) =>
        {
            capture::forbid_in_stream(&stream)?;
            stream.inner.run(Work::Fill(fill).into())
        }
        action => stream.enqueue(action),
    }
}
