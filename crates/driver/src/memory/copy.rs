//! Copies. Every form becomes a `CUDA_MEMCPY3D`, which one function checks and another decides whether to wait for.

use warploom_api::*;
use warploom_device::{Copy, Extent, Pitch, Span, Work, invalid, require};

use super::array;
use super::pointer::is_synchronous;
use crate::action::Action;
use crate::device::platform;
use crate::graph::capture;
use crate::{context, stream};

pub const fn entries(rest: DriverTable) -> DriverTable {
    use End::{Array, Device, Host, Unified};
    driver_table! {
        cuMemcpy => |to, from, size| linear(Unified(to), Unified(from), size, None),
        cuMemcpyHtoD_v2 => |to, from, size| linear(Device(to), Host(from), size, None),
        cuMemcpyDtoH_v2 => |to, from, size| linear(Host(to), Device(from), size, None),
        cuMemcpyDtoD_v2 => |to, from, size| linear(Device(to), Device(from), size, None),
        cuMemcpyHtoA_v2 => |to, at, from, size| linear(Array(to, at), Host(from), size, None),
        cuMemcpyDtoA_v2 => |to, at, from, size| linear(Array(to, at), Device(from), size, None),
        cuMemcpyAtoH_v2 => |to, from, at, size| linear(Host(to), Array(from, at), size, None),
        cuMemcpyAtoD_v2 => |to, from, at, size| linear(Device(to), Array(from, at), size, None),
        cuMemcpyAtoA_v2 => |to, to_at, from, from_at, size| linear(Array(to, to_at), Array(from, from_at), size, None),
        cuMemcpyAsync => |to, from, size, stream| linear(Unified(to), Unified(from), size, Some(stream)),
        cuMemcpyHtoDAsync_v2 => |to, from, size, stream| linear(Device(to), Host(from), size, Some(stream)),
        cuMemcpyDtoHAsync_v2 => |to, from, size, stream| linear(Host(to), Device(from), size, Some(stream)),
        cuMemcpyDtoDAsync_v2 => |to, from, size, stream| linear(Device(to), Device(from), size, Some(stream)),
        cuMemcpyHtoAAsync_v2 => |to, at, from, size, stream| linear(Array(to, at), Host(from), size, Some(stream)),
        cuMemcpyAtoHAsync_v2 => |to, from, at, size, stream| linear(Host(to), Array(from, at), size, Some(stream)),
        cuMemcpyPeer => |to, to_context, from, from_context, size| {
            between([to_context, from_context], row(Device(to), Device(from), size), None)
        },
        cuMemcpyPeerAsync => |to, to_context, from, from_context, size, stream| {
            between([to_context, from_context], row(Device(to), Device(from), size), Some(stream))
        },
        cuMemcpy2D_v2 => |copy| perform(from_2d(copy.read()?), None),
        cuMemcpy2DUnaligned_v2 => |copy| perform(from_2d(copy.read()?), None),
        cuMemcpy2DAsync_v2 => |copy, stream| perform(from_2d(copy.read()?), Some(stream)),
        cuMemcpy3D_v2 => |copy| perform(copy.read()?, None),
        cuMemcpy3DAsync_v2 => |copy, stream| perform(copy.read()?, Some(stream)),
        cuMemcpy3DPeer => |copy| peer_3d(copy, None),
        cuMemcpy3DPeerAsync => |copy, stream| peer_3d(copy, Some(stream)),
        cuMemcpyBatchAsync_v2 => |to, from, sizes, count, _, _, _, stream| batch(to, from, sizes, count, stream),
        cuMemcpyBatchAsync => |to, from, sizes, count, _, _, _, _, stream| batch(to, from, sizes, count, stream);
        ..rest
    }
}

/// An asynchronous copy of this much pageable memory, or less, is staged and does not wait for its stream.
const LARGEST_STAGED: usize = 64 << 10;

/// One end of a copy.
#[derive(Clone, Copy)]
enum End {
    Host(Pointer),
    Device(CUdeviceptr),
    Unified(CUdeviceptr),
    /// With the byte in a row at which the copy starts.
    Array(CUarray, usize),
}

impl End {
    fn new(kind: CUmemorytype, host: Pointer, device: CUdeviceptr, array: CUarray, x: usize) -> Result<Self> {
        match kind {
            CU_MEMORYTYPE_HOST => Ok(Self::Host(host)),
            CU_MEMORYTYPE_DEVICE => Ok(Self::Device(device)),
            CU_MEMORYTYPE_UNIFIED => Ok(Self::Unified(device)),
            CU_MEMORYTYPE_ARRAY => Ok(Self::Array(array, x)),
            _ => Err(invalid("there is no such memory type")),
        }
    }

    /// What [`new`](Self::new) takes.
    fn fields(self) -> (CUmemorytype, Pointer, CUdeviceptr, CUarray, usize) {
        match self {
            Self::Host(pointer) => (CU_MEMORYTYPE_HOST, pointer, 0, CUarray::NULL, 0),
            Self::Device(address) => (CU_MEMORYTYPE_DEVICE, Pointer::NULL, address, CUarray::NULL, 0),
            Self::Unified(address) => (CU_MEMORYTYPE_UNIFIED, Pointer::NULL, address, CUarray::NULL, 0),
            Self::Array(array, x) => (CU_MEMORYTYPE_ARRAY, Pointer::NULL, 0, array, x),
        }
    }

    /// The box at byte `x` of row `y` of slice `z`, where memory has rows of `pitch` bytes and slices of `rows` rows.
    fn span(self, [x, y, z]: [usize; 3], pitch: usize, rows: usize, extent: Extent) -> Result<Span> {
        let address = match self {
            Self::Array(array, _) => return array::get(array)?.span([x, y, z], extent),
            Self::Host(pointer) => pointer.into(),
            Self::Device(address) | Self::Unified(address) => address,
        };
        // A single row needs no pitch, and a single slice no height.
        let holds = |size: usize, needed: usize, single: bool| size >= needed || (size == 0 && single);
        require(
            holds(pitch, x.saturating_add(extent.width), extent.height == 1 && extent.depth == 1),
            "a row is wider than the pitch",
        )?;
        require(holds(rows, y.saturating_add(extent.height), extent.depth == 1), "a slice has too few rows")?;
        let (memory, pitch) = (&platform()?.memory, Pitch { row: pitch, slice: pitch.saturating_mul(rows) });
        let skipped =
            y.saturating_mul(pitch.row).saturating_add(z.saturating_mul(pitch.slice)).saturating_add(x);
        let address =
            address.checked_add(skipped as u64).ok_or_else(|| invalid("the position is beyond memory"))?;
        match self {
            Self::Device(_) => Span::allocated(memory, address, pitch, extent),
            // SAFETY: the API requires a host pointer to be valid for the copy, until the copy is complete.
            _ => unsafe { Span::anywhere(memory, address, pitch, extent) },
        }
    }
}

/// Checks a copy.
pub fn action(copy: CUDA_MEMCPY3D) -> Result<Action> {
    let extent = Extent { width: copy.WidthInBytes, height: copy.Height, depth: copy.Depth };
    if extent.is_empty() {
        return Ok(Action::Copy(None, copy));
    }
    let from = End::new(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray, copy.srcXInBytes)?;
    let to = End::new(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray, copy.dstXInBytes)?;
    let from = from.span([copy.srcXInBytes, copy.srcY, copy.srcZ], copy.srcPitch, copy.srcHeight, extent)?;
    let to = to.span([copy.dstXInBytes, copy.dstY, copy.dstZ], copy.dstPitch, copy.dstHeight, extent)?;
    Ok(Action::Copy(Some(Copy::new(from, to)), copy))
}

/// Copies in a stream, or without one, and waits where the API's "synchronization behavior" says that a GPU does.
fn perform(description: CUDA_MEMCPY3D, stream: Option<CUstream>) -> Result<()> {
    let (synchronous, stream) = (stream.is_none(), stream::get(stream.unwrap_or_default())?);
    let mut action = action(description)?;
    if matches!(action, Action::Copy(None, _)) {
        return Ok(());
    } else if synchronous {
        capture::forbid_in_stream(&stream)?;
    } else {
        let Some(uncaptured) = capture::divert(&stream, action)? else { return Ok(()) };
        action = uncaptured;
    }
    let Action::Copy(Some(mut copy), _) = action else { return Ok(()) };
    let ends = [copy.from(), copy.to()];
    let [from_pageable, to_pageable] = ends.map(|end| end.kind().is_none());
    let [from_host, to_host] = ends.map(|end| end.kind().is_none_or(|kind| kind.is_host()));
    let wait = if synchronous {
        ends.iter().any(|end| {
            end.kind().is_none_or(|kind| kind.is_host_accessible()) || is_synchronous(end.address())
        })
    } else if from_pageable && !to_host && copy.from().extent().bytes() <= LARGEST_STAGED {
        copy = Copy::new(copy.from().snapshot(), copy.to().clone());
        false
    } else {
        from_pageable || to_pageable || (from_host && to_host)
    };
    if wait {
        return stream.inner.run(Work::Copy(copy).into());
    }
    stream.inner.submit(Work::Copy(copy).into());
    Ok(())
}

fn row(to: End, from: End, size: usize) -> CUDA_MEMCPY3D {
    let mut copy = CUDA_MEMCPY3D { WidthInBytes: size, Height: 1, Depth: 1, ..Default::default() };
    (copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray, copy.srcXInBytes) = from.fields();
    (copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray, copy.dstXInBytes) = to.fields();
    copy
}

fn linear(to: End, from: End, size: usize, stream: Option<CUstream>) -> Result<()> {
    perform(row(to, from, size), stream)
}

fn batch(
    to: Out<CUdeviceptr>,
    from: Out<CUdeviceptr>,
    sizes: Out<usize>,
    count: usize,
    stream: CUstream,
) -> Result<()> {
    let mut copies = to.slice(count)?.iter().zip(from.slice(count)?).zip(sizes.slice(count)?);
    copies.try_for_each(|((&to, &from), &size)| {
        linear(End::Unified(to), End::Unified(from), size, Some(stream))
    })
}

/// A copy between contexts. Without a stream, it follows the work of both, and their later work follows it.
fn between(contexts: [CUcontext; 2], copy: CUDA_MEMCPY3D, stream: Option<CUstream>) -> Result<()> {
    for context in contexts {
        let context = context::given(context)?;
        if stream.is_none() {
            context.inner.synchronise()?;
        }
    }
    perform(copy, stream)?;
    if stream.is_none() { stream::get(CUstream::NULL)?.inner.synchronise() } else { Ok(()) }
}

/// Copies the fields that two descriptions share.
macro_rules! converted {
    ($from:ident: $($field:ident)* ; $($extra:tt)*) => {
        CUDA_MEMCPY3D { $($field: $from.$field,)* $($extra)* ..Default::default() }
    };
}

fn from_2d(copy: CUDA_MEMCPY2D) -> CUDA_MEMCPY3D {
    converted!(copy: srcXInBytes srcY srcMemoryType srcHost srcDevice srcArray srcPitch
        dstXInBytes dstY dstMemoryType dstHost dstDevice dstArray dstPitch WidthInBytes Height; Depth: 1,)
}

fn peer_3d(copy: In<CUDA_MEMCPY3D_PEER>, stream: Option<CUstream>) -> Result<()> {
    let copy = copy.read()?;
    let plain = converted!(copy: srcXInBytes srcY srcZ srcMemoryType srcHost srcDevice srcArray srcPitch srcHeight
        dstXInBytes dstY dstZ dstMemoryType dstHost dstDevice dstArray dstPitch dstHeight WidthInBytes Height Depth;);
    between([copy.dstContext, copy.srcContext], plain, stream)
}
