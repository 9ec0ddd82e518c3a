//! Allocation, filling, and questions about pointers.
//!
//! Unlike the driver, the runtime allocates zero bytes, as null.

use warploom_api::*;

use crate::context::{Current, enter};

fn allocate_with(
    result: Out<Pointer>,
    size: usize,
    allocate: impl FnOnce(Current) -> Result<()>,
) -> Result<()> {
    let current = enter()?;
    result.write(Pointer::NULL)?;
    if size == 0 { Ok(()) } else { allocate(current) }
}

pub fn allocate(result: Out<Pointer>, size: usize) -> Result<()> {
    allocate_with(result, size, |current| current.cuMemAlloc_v2(result.into(), size))
}

pub fn allocate_host(result: Out<Pointer>, size: usize, flags: u32) -> Result<()> {
    allocate_with(result, size, |current| current.cuMemHostAlloc(result, size, flags))
}

pub fn allocate_managed(result: Out<Pointer>, size: usize, flags: u32) -> Result<()> {
    allocate_with(result, size, |current| current.cuMemAllocManaged(result.into(), size, flags))
}

pub fn allocate_pitched(result: Out<Pointer>, pitch: Out<usize>, width: usize, height: usize) -> Result<()> {
    const ELEMENT_SIZE: u32 = 4;
    pitch.write(0)?;
    allocate_with(result, width.min(height), |current| {
        current.cuMemAllocPitch_v2(result.into(), pitch, width, height, ELEMENT_SIZE)
    })
}

pub fn allocate_3d(result: Out<cudaPitchedPtr>, extent: cudaExtent) -> Result<()> {
    result.required()?;
    let mut volume = cudaPitchedPtr { xsize: extent.width, ysize: extent.height, ..Default::default() };
    let rows = extent.height.saturating_mul(extent.depth);
    allocate_pitched((&mut volume.ptr).into(), (&mut volume.pitch).into(), extent.width, rows)?;
    result.write(volume)
}

/// With no stream, this and the like of it are the synchronous function.
pub fn fill(start: Pointer, value: i32, count: usize, stream: Option<CUstream>) -> Result<()> {
    let current = enter()?;
    match stream {
        _ if count == 0 => Ok(()),
        None => current.cuMemsetD8_v2(start.into(), value as u8, count),
        Some(stream) => current.cuMemsetD8Async(start.into(), value as u8, count, stream),
    }
}

pub fn fill_2d(
    start: Pointer,
    pitch: usize,
    value: i32,
    width: usize,
    height: usize,
    stream: Option<CUstream>,
) -> Result<()> {
    let current = enter()?;
    match stream {
        _ if width == 0 || height == 0 => Ok(()),
        None => current.cuMemsetD2D8_v2(start.into(), pitch, value as u8, width, height),
        Some(stream) => current.cuMemsetD2D8Async(start.into(), pitch, value as u8, width, height, stream),
    }
}

pub fn fill_3d(
    volume: cudaPitchedPtr,
    value: i32,
    extent: cudaExtent,
    stream: Option<CUstream>,
) -> Result<()> {
    let cudaExtent { width, height, depth } = extent;
    if depth <= 1 || height == volume.ysize || width == 0 || height == 0 {
        return fill_2d(volume.ptr, volume.pitch, value, width, height.saturating_mul(depth), stream);
    }
    if height > volume.ysize {
        return Err(cudaErrorInvalidValue.because("the extent is higher than a slice of the allocation"));
    }
    let slice_size = volume.pitch.saturating_mul(volume.ysize);
    (0..depth).try_for_each(|slice| {
        let start = Pointer(volume.ptr.0.saturating_add(slice.saturating_mul(slice_size)));
        fill_2d(start, volume.pitch, value, width, height, stream)
    })
}

pub fn pointer_attributes(result: Out<cudaPointerAttributes>, pointer: Pointer) -> Result<()> {
    let current = enter()?;
    let mut names = [
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER,
    ];
    // Each answer is at most a word, and fills the low end of its zeros.
    let mut values = [0_u64; 5];
    let mut slots = values.each_mut().map(|value| Out::from(value).cast::<c_void>());
    let slots = Out::from(slots.as_mut_slice()).cast();
    current.cuPointerGetAttributes(5, names.as_mut_slice().into(), slots, pointer.into())?;
    let [kind, managed, device, on_device, on_host] = values;
    let kind = match CUmemorytype(kind as u32) {
        _ if managed != 0 => cudaMemoryTypeManaged,
        CU_MEMORYTYPE_HOST => cudaMemoryTypeHost,
        CU_MEMORYTYPE_DEVICE => cudaMemoryTypeDevice,
        _ => cudaMemoryTypeUnregistered,
    };
    let known = kind != cudaMemoryTypeUnregistered;
    result.write(cudaPointerAttributes {
        type_: kind,
        device: if known { device as i32 } else { CU_DEVICE_INVALID },
        devicePointer: on_device.into(),
        hostPointer: if known { on_host.into() } else { pointer },
    })
}
