//! Arrays, and the two APIs' ways to describe an element.

use warploom_api::*;

use crate::context::{driver_of, enter};

/// A kind, the bits of a channel, and the driver's format. Where a number of channels follows, the format
/// has no other.
const FORMATS: &[(cudaChannelFormatKind, i32, CUarray_format, Option<u32>)] = &[
    (cudaChannelFormatKindUnsigned, 8, CU_AD_FORMAT_UNSIGNED_INT8, None),
    (cudaChannelFormatKindUnsigned, 16, CU_AD_FORMAT_UNSIGNED_INT16, None),
    (cudaChannelFormatKindUnsigned, 32, CU_AD_FORMAT_UNSIGNED_INT32, None),
    (cudaChannelFormatKindSigned, 8, CU_AD_FORMAT_SIGNED_INT8, None),
    (cudaChannelFormatKindSigned, 16, CU_AD_FORMAT_SIGNED_INT16, None),
    (cudaChannelFormatKindSigned, 32, CU_AD_FORMAT_SIGNED_INT32, None),
    (cudaChannelFormatKindFloat, 16, CU_AD_FORMAT_HALF, None),
    (cudaChannelFormatKindFloat, 32, CU_AD_FORMAT_FLOAT, None),
    (cudaChannelFormatKindUnsignedNormalized8X1, 8, CU_AD_FORMAT_UNORM_INT8X1, Some(1)),
    (cudaChannelFormatKindUnsignedNormalized8X2, 8, CU_AD_FORMAT_UNORM_INT8X2, Some(2)),
    (cudaChannelFormatKindUnsignedNormalized8X4, 8, CU_AD_FORMAT_UNORM_INT8X4, Some(4)),
    (cudaChannelFormatKindUnsignedNormalized16X1, 16, CU_AD_FORMAT_UNORM_INT16X1, Some(1)),
    (cudaChannelFormatKindUnsignedNormalized16X2, 16, CU_AD_FORMAT_UNORM_INT16X2, Some(2)),
    (cudaChannelFormatKindUnsignedNormalized16X4, 16, CU_AD_FORMAT_UNORM_INT16X4, Some(4)),
    (cudaChannelFormatKindSignedNormalized8X1, 8, CU_AD_FORMAT_SNORM_INT8X1, Some(1)),
    (cudaChannelFormatKindSignedNormalized8X2, 8, CU_AD_FORMAT_SNORM_INT8X2, Some(2)),
    (cudaChannelFormatKindSignedNormalized8X4, 8, CU_AD_FORMAT_SNORM_INT8X4, Some(4)),
    (cudaChannelFormatKindSignedNormalized16X1, 16, CU_AD_FORMAT_SNORM_INT16X1, Some(1)),
    (cudaChannelFormatKindSignedNormalized16X2, 16, CU_AD_FORMAT_SNORM_INT16X2, Some(2)),
    (cudaChannelFormatKindSignedNormalized16X4, 16, CU_AD_FORMAT_SNORM_INT16X4, Some(4)),
];

/// The driver's format and number of channels.
pub fn format(channels: cudaChannelFormatDesc) -> Result<(CUarray_format, u32)> {
    let cudaChannelFormatDesc { x, y, z, w, f: kind } = channels;
    if kind != cudaChannelFormatKindNone && kind.name().is_some() && FORMATS.iter().all(|row| row.0 != kind) {
        return Err(Error::unsupported(format!("{kind:?}")));
    }
    let invalid = || {
        cudaErrorInvalidChannelDescriptor
            .because(format!("no format has channels of {x}, {y}, {z} and {w} bits"))
    };
    let count = match [y, z, w] {
        [0, 0, 0] => 1,
        rest if rest == [x, 0, 0] => 2,
        rest if rest == [x; 3] => 4,
        _ => return Err(invalid()),
    };
    let row =
        FORMATS.iter().find(|row| (row.0, row.1) == (kind, x) && row.3.is_none_or(|only| only == count));
    Ok((row.ok_or_else(invalid)?.2, count))
}

/// The reverse of [`format`].
pub fn channels(format: CUarray_format, count: u32) -> Result<cudaChannelFormatDesc> {
    let row = FORMATS
        .iter()
        .find(|row| row.2 == format)
        .ok_or_else(|| Error::unsupported(format!("{format:?}")))?;
    let [x, y, z, w] = [0, 1, 2, 3].map(|channel| if channel < count { row.1 } else { 0 });
    Ok(cudaChannelFormatDesc { x, y, z, w, f: row.0 })
}

pub fn descriptor(array: CUarray) -> Result<CUDA_ARRAY3D_DESCRIPTOR> {
    fetch(|descriptor| enter()?.cuArray3DGetDescriptor_v2(descriptor, array))
}

pub fn channels_of(array: CUarray) -> Result<cudaChannelFormatDesc> {
    let descriptor = descriptor(array)?;
    channels(descriptor.Format, descriptor.NumChannels)
}

pub fn element_size(array: CUarray) -> Result<usize> {
    let channels = channels_of(array)?;
    Ok((channels.x + channels.y + channels.z + channels.w) as usize / 8)
}

fn describe(
    channels: In<cudaChannelFormatDesc>,
    extent: cudaExtent,
    flags: u32,
) -> Result<CUDA_ARRAY3D_DESCRIPTOR> {
    let (format, count) = format(channels.read()?)?;
    Ok(CUDA_ARRAY3D_DESCRIPTOR {
        Width: extent.width,
        Height: extent.height,
        Depth: extent.depth,
        Format: format,
        NumChannels: count,
        Flags: flags,
    })
}

pub fn allocate(
    array: Out<CUarray>,
    channels: In<cudaChannelFormatDesc>,
    extent: cudaExtent,
    flags: u32,
) -> Result<()> {
    let current = enter()?;
    array.write(CUarray::NULL)?;
    current.cuArray3DCreate_v2(array, (&describe(channels, extent, flags)?).into())
}

pub fn allocate_mipmapped(
    array: Out<CUmipmappedArray>,
    channels: In<cudaChannelFormatDesc>,
    extent: cudaExtent,
    levels: u32,
    flags: u32,
) -> Result<()> {
    let current = enter()?;
    array.write(CUmipmappedArray::NULL)?;
    current.cuMipmappedArrayCreate(array, (&describe(channels, extent, flags)?).into(), levels)
}

pub fn free(array: CUarray) -> Result<()> {
    let current = enter()?;
    if array.is_null() { Ok(()) } else { current.cuArrayDestroy(array) }
}

pub fn free_mipmapped(array: CUmipmappedArray) -> Result<()> {
    let current = enter()?;
    if array.is_null() { Ok(()) } else { current.cuMipmappedArrayDestroy(array) }
}

pub fn info(
    element: Out<cudaChannelFormatDesc>,
    extent: Out<cudaExtent>,
    flags: Out<u32>,
    array: CUarray,
) -> Result<()> {
    let shape = descriptor(array)?;
    element.write_optional(channels(shape.Format, shape.NumChannels)?);
    extent.write_optional(cudaExtent { width: shape.Width, height: shape.Height, depth: shape.Depth });
    flags.write_optional(shape.Flags);
    Ok(())
}

pub fn widest_linear_texture(
    width: Out<usize>,
    channels: In<cudaChannelFormatDesc>,
    device: CUdevice,
) -> Result<()> {
    let (format, count) = format(channels.read()?)?;
    driver_of(device)?.cuDeviceGetTexture1DLinearMaxWidth(width, format, count, device)
}
