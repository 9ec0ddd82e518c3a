//! Copies of rectangles and boxes, in pitched memory and arrays. Each becomes one `CUDA_MEMCPY3D`.

use warploom_api::*;

use crate::array;
use crate::context::{self, enter};
use crate::copy::{require_device, sides};

/// One end of a copy: an array or else pitched memory, and a corner in it with `x` in bytes.
#[derive(Clone, Copy, Default)]
pub struct End {
    array: Option<CUarray>,
    memory: cudaPitchedPtr,
    corner: cudaPos,
}

impl End {
    pub fn pitched(ptr: Pointer, pitch: usize) -> Self {
        Self { memory: cudaPitchedPtr { ptr, pitch, xsize: 0, ysize: 0 }, ..Self::default() }
    }

    pub fn array(array: CUarray, x: usize, y: usize) -> Self {
        Self { array: Some(array), corner: cudaPos { x, y, z: 0 }, ..Self::default() }
    }

    /// An end of a 3-D copy, whose corner counts elements in an array, and the size of those elements.
    fn of_box(array: CUarray, memory: cudaPitchedPtr, corner: cudaPos) -> Result<(Self, Option<usize>)> {
        if array.is_null() == memory.ptr.is_null() {
            return Err(
                cudaErrorInvalidValue.because("each end of a copy needs either an array or a pointer")
            );
        }
        let array = (!array.is_null()).then_some(array);
        let element = array.map(array::element_size).transpose()?;
        let corner = cudaPos { x: corner.x.saturating_mul(element.unwrap_or(1)), ..corner };
        Ok((Self { array, memory, corner }, element))
    }

    /// The driver's kind of memory for this end, and its rows in a slice.
    fn check(self, side: CUmemorytype, extent: cudaExtent) -> Result<(CUmemorytype, usize)> {
        if self.array == Some(CUarray::NULL) {
            return Err(cudaErrorInvalidResourceHandle.because("the array is null"));
        }
        if self.array.is_some() {
            return require_device(side).map(|()| (CU_MEMORYTYPE_ARRAY, 0));
        }
        let cudaPitchedPtr { pitch, ysize, .. } = self.memory;
        if (extent.height > 1 || extent.depth > 1) && extent.width > pitch {
            let reason = format!("a row of {} bytes is wider than the pitch of {pitch}", extent.width);
            return Err(cudaErrorInvalidPitchValue.because(reason));
        }
        if extent.depth > 1 && extent.height > ysize {
            let reason = format!("{} rows are more than the {ysize} of a slice", extent.height);
            return Err(cudaErrorInvalidPitchValue.because(reason));
        }
        Ok((
            side,
            if ysize == 0 && self.corner.z == 0 {
                self.corner.y.saturating_add(extent.height)
            } else {
                ysize
            },
        ))
    }
}

/// `extent.width` counts bytes.
fn describe(to: End, from: End, extent: cudaExtent, kind: cudaMemcpyKind) -> Result<CUDA_MEMCPY3D> {
    let (from_side, to_side) = sides(kind)?;
    let ((from_type, from_rows), (to_type, to_rows)) =
        (from.check(from_side, extent)?, to.check(to_side, extent)?);
    // A single row needs no pitch.
    let pitch = |end: End| match end.memory.pitch {
        0 if end.array.is_none() => extent.width,
        pitch => pitch,
    };
    Ok(CUDA_MEMCPY3D {
        srcXInBytes: from.corner.x,
        srcY: from.corner.y,
        srcZ: from.corner.z,
        srcMemoryType: from_type,
        srcHost: from.memory.ptr,
        srcDevice: from.memory.ptr.into(),
        srcArray: from.array.unwrap_or_default(),
        srcPitch: pitch(from),
        srcHeight: from_rows,
        dstXInBytes: to.corner.x,
        dstY: to.corner.y,
        dstZ: to.corner.z,
        dstMemoryType: to_type,
        dstHost: to.memory.ptr,
        dstDevice: to.memory.ptr.into(),
        dstArray: to.array.unwrap_or_default(),
        dstPitch: pitch(to),
        dstHeight: to_rows,
        WidthInBytes: extent.width,
        Height: extent.height,
        Depth: extent.depth,
        ..Default::default()
    })
}

pub fn describe_bytes(
    to: Pointer,
    from: Pointer,
    count: usize,
    kind: cudaMemcpyKind,
) -> Result<CUDA_MEMCPY3D> {
    describe(
        End::pitched(to, 0),
        End::pitched(from, 0),
        cudaExtent { width: count, height: 1, depth: 1 },
        kind,
    )
}

pub fn describe_box(copy: cudaMemcpy3DParms) -> Result<CUDA_MEMCPY3D> {
    let (from, from_element) = End::of_box(copy.srcArray, copy.srcPtr, copy.srcPos)?;
    let (to, to_element) = End::of_box(copy.dstArray, copy.dstPtr, copy.dstPos)?;
    if from_element.zip(to_element).is_some_and(|(from, to)| from != to) {
        return Err(cudaErrorInvalidValue.because("the elements of the two arrays differ in size"));
    }
    let width = copy.extent.width.saturating_mul(from_element.or(to_element).unwrap_or(1));
    describe(to, from, cudaExtent { width, ..copy.extent }, copy.kind)
}

/// The reverse of [`describe_box`].
pub fn runtime_box(copy: CUDA_MEMCPY3D) -> Result<cudaMemcpy3DParms> {
    let end = |side, array, host, device: CUdeviceptr, pitch, ysize| -> Result<_> {
        if side == CU_MEMORYTYPE_ARRAY {
            return Ok((array, cudaPitchedPtr::default(), array::element_size(array)?));
        }
        let ptr = if side == CU_MEMORYTYPE_HOST { host } else { device.into() };
        Ok((CUarray::NULL, cudaPitchedPtr { ptr, pitch, xsize: 0, ysize }, 1))
    };
    let from =
        end(copy.srcMemoryType, copy.srcArray, copy.srcHost, copy.srcDevice, copy.srcPitch, copy.srcHeight)?;
    let to =
        end(copy.dstMemoryType, copy.dstArray, copy.dstHost, copy.dstDevice, copy.dstPitch, copy.dstHeight)?;
    Ok(cudaMemcpy3DParms {
        srcArray: from.0,
        srcPos: cudaPos { x: copy.srcXInBytes / from.2, y: copy.srcY, z: copy.srcZ },
        srcPtr: from.1,
        dstArray: to.0,
        dstPos: cudaPos { x: copy.dstXInBytes / to.2, y: copy.dstY, z: copy.dstZ },
        dstPtr: to.1,
        extent: cudaExtent {
            width: copy.WidthInBytes / from.2.max(to.2),
            height: copy.Height,
            depth: copy.Depth,
        },
        kind: match (copy.srcMemoryType, copy.dstMemoryType) {
            (CU_MEMORYTYPE_UNIFIED, _) | (_, CU_MEMORYTYPE_UNIFIED) => cudaMemcpyDefault,
            (CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST) => cudaMemcpyHostToHost,
            (CU_MEMORYTYPE_HOST, _) => cudaMemcpyHostToDevice,
            (_, CU_MEMORYTYPE_HOST) => cudaMemcpyDeviceToHost,
            _ => cudaMemcpyDeviceToDevice,
        },
    })
}

/// An empty copy succeeds, whatever else is wrong with it.
fn submit(
    extent: cudaExtent,
    stream: Option<CUstream>,
    describe: impl FnOnce() -> Result<CUDA_MEMCPY3D>,
) -> Result<()> {
    let current = enter()?;
    if extent.width == 0 || extent.height == 0 || extent.depth == 0 {
        return Ok(());
    }
    let copy = describe()?;
    match stream {
        None => current.cuMemcpy3D_v2((&copy).into()),
        Some(stream) => current.cuMemcpy3DAsync_v2((&copy).into(), stream),
    }
}

pub fn rectangle(
    to: End,
    from: End,
    width: usize,
    height: usize,
    kind: cudaMemcpyKind,
    stream: Option<CUstream>,
) -> Result<()> {
    let extent = cudaExtent { width, height, depth: 1 };
    submit(extent, stream, || describe(to, from, extent, kind))
}

pub fn volume(copy: In<cudaMemcpy3DParms>, stream: Option<CUstream>) -> Result<()> {
    let copy = copy.read()?;
    submit(copy.extent, stream, || describe_box(copy))
}

/// Addresses are unified, so the two devices need only exist.
pub fn volume_between_peers(copy: In<cudaMemcpy3DPeerParms>, stream: Option<CUstream>) -> Result<()> {
    let copy = copy.read()?;
    context::driver_of(copy.srcDevice)?;
    context::driver_of(copy.dstDevice)?;
    let copy = cudaMemcpy3DParms {
        srcArray: copy.srcArray,
        srcPos: copy.srcPos,
        srcPtr: copy.srcPtr,
        dstArray: copy.dstArray,
        dstPos: copy.dstPos,
        dstPtr: copy.dstPtr,
        extent: copy.extent,
        kind: cudaMemcpyDeviceToDevice,
    };
    volume((&copy).into(), stream)
}

/// Copies `count` bytes that run on from the end of one row of an array into the next.
pub fn wrapping(
    to: End,
    from: End,
    count: usize,
    kind: cudaMemcpyKind,
    stream: Option<CUstream>,
) -> Result<()> {
    let (mut to, mut from) = (Cursor::new(to, count)?, Cursor::new(from, count)?);
    let mut left = count;
    while left > 0 {
        let width = left.min(to.left_in_row()).min(from.left_in_row());
        let height = if to.takes_rows_of(width) && from.takes_rows_of(width) { left / width } else { 1 };
        rectangle(to.advance(width, height), from.advance(width, height), width, height, kind, stream)?;
        left -= width * height;
    }
    Ok(())
}

struct Cursor {
    end: End,
    /// The bytes in a row, if the end is an array.
    row: Option<usize>,
}

impl Cursor {
    fn new(end: End, count: usize) -> Result<Self> {
        let Some(array) = end.array else { return Ok(Self { end, row: None }) };
        let shape = array::descriptor(array)?;
        let row = shape.Width * array::element_size(array)?;
        let start = end.corner.y.saturating_mul(row).saturating_add(end.corner.x);
        if end.corner.x >= row || start.saturating_add(count) > row * shape.Height.max(1) {
            return Err(cudaErrorInvalidValue.because("the copy runs past the end of the array"));
        }
        Ok(Self { end, row: Some(row) })
    }

    fn left_in_row(&self) -> usize {
        self.row.map_or(usize::MAX, |row| row - self.end.corner.x)
    }

    fn takes_rows_of(&self, width: usize) -> bool {
        self.row.is_none_or(|row| row == width)
    }

    /// The end for a rectangle that starts here. The cursor moves past it.
    fn advance(&mut self, width: usize, height: usize) -> End {
        let (before, count) = (self.end, width * height);
        let Some(row) = self.row else {
            self.end.memory.ptr.0 = before.memory.ptr.0.wrapping_add(count);
            return End::pitched(before.memory.ptr, width);
        };
        let x = before.corner.x + count;
        self.end.corner = cudaPos { x: x % row, y: before.corner.y + x / row, z: 0 };
        before
    }
}
