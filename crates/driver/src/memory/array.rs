//! CUDA arrays and mipmapped arrays. Their layout is opaque to the program, and here is simply row after row.

use std::sync::Arc;

use warploom_api::*;
use warploom_device::{Buffer, Extent, ImageLimits, Pitch, Span, invalid, require};
use warploom_texture::{Channel, Format};

use crate::context::{self, Context};
use crate::device::{ordinal, platform};
use crate::graph::capture;
use crate::handles::Registry;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuArray3DCreate_v2 => |array, descriptor| create(array, descriptor.read()?),
        cuArrayCreate_v2 => |array, descriptor| {
            let CUDA_ARRAY_DESCRIPTOR { Width, Height, Format, NumChannels } = descriptor.read()?;
            create(array, CUDA_ARRAY3D_DESCRIPTOR { Width, Height, Depth: 0, Format, NumChannels, Flags: 0 })
        },
        cuArray3DGetDescriptor_v2 => |descriptor, array| descriptor.write(get(array)?.descriptor),
        cuArrayGetDescriptor_v2 => |descriptor, array| {
            let CUDA_ARRAY3D_DESCRIPTOR { Width, Height, Depth, Format, NumChannels, .. } = get(array)?.descriptor;
            require(Depth == 0, "the array has three dimensions, or layers")?;
            descriptor.write(CUDA_ARRAY_DESCRIPTOR { Width, Height, Format, NumChannels })
        },
        cuArrayDestroy => |array| {
            require(!get(array)?.is_level, "a level belongs to its mipmapped array")?;
            super::wait_before_freeing(&*context::current()?, true)?;
            ARRAYS.remove(array.0).map(drop)
        },
        cuMipmappedArrayCreate => create_mipmapped,
        cuMipmappedArrayGetLevel => |array, mipmap, level| {
            array.write(*levels(mipmap)?.get(level as usize).ok_or_else(|| invalid("there is no such level"))?)
        },
        cuMipmappedArrayDestroy => |mipmap| {
            super::wait_before_freeing(&*context::current()?, true)?;
            MIPMAPS.remove(mipmap.0)?.levels.iter().try_for_each(|level| ARRAYS.remove(level.0).map(drop))
        },
        cuDeviceGetTexture1DLinearMaxWidth => |width, format, channels, device| {
            ordinal(device).and(self::format(format, channels))?;
            width.write(platform()?.model.images.linear as usize)
        };
        ..rest
    }
}

pub struct Array {
    pub descriptor: CUDA_ARRAY3D_DESCRIPTOR,
    pub storage: Buffer,
    /// In bytes, rows, and slices, layers or faces.
    pub extent: Extent,
    context: u64,
    is_level: bool,
}

struct Mipmap {
    levels: Vec<CUarray>,
    context: u64,
}

static ARRAYS: Registry<Array> = Registry::new("array", CUDA_ERROR_INVALID_HANDLE);
static MIPMAPS: Registry<Mipmap> = Registry::new("mipmapped array", CUDA_ERROR_INVALID_HANDLE);

pub fn get(handle: CUarray) -> Result<Arc<Array>> {
    platform()?;
    ARRAYS.get(handle.0)
}

pub fn levels(handle: CUmipmappedArray) -> Result<Vec<CUarray>> {
    platform()?;
    Ok(MIPMAPS.get(handle.0)?.levels.clone())
}

pub fn forget_context(id: u64) {
    ARRAYS.remove_all(|array| array.context == id);
    MIPMAPS.remove_all(|mipmap| mipmap.context == id);
}

pub fn format(format: CUarray_format, channels: u32) -> Result<Format> {
    require(matches!(channels, 1 | 2 | 4), "an element has one, two or four channels")?;
    let channel = match format {
        CU_AD_FORMAT_UNSIGNED_INT8 => Channel::U8,
        CU_AD_FORMAT_UNSIGNED_INT16 => Channel::U16,
        CU_AD_FORMAT_UNSIGNED_INT32 => Channel::U32,
        CU_AD_FORMAT_SIGNED_INT8 => Channel::S8,
        CU_AD_FORMAT_SIGNED_INT16 => Channel::S16,
        CU_AD_FORMAT_SIGNED_INT32 => Channel::S32,
        CU_AD_FORMAT_HALF => Channel::F16,
        CU_AD_FORMAT_FLOAT => Channel::F32,
        _ if format.name().is_some() => return Err(Error::unsupported(format_args!("{format:?}"))),
        _ => return Err(invalid("there is no such format")),
    };
    Ok(Format { channel, channels: channels as u8 })
}

/// Whether the last axis counts layers or faces, which a mipmap does not halve.
fn is_stacked(descriptor: &CUDA_ARRAY3D_DESCRIPTOR) -> bool {
    descriptor.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP) != 0
}

fn check_shape(descriptor: &CUDA_ARRAY3D_DESCRIPTOR, limits: &ImageLimits) -> Result<()> {
    let CUDA_ARRAY3D_DESCRIPTOR { Width: width, Height: height, Depth: depth, Flags: flags, .. } =
        *descriptor;
    if flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING) != 0 {
        return Err(Error::unsupported("an array that is sparse, or mapped later,"));
    }
    let within = |most: [u32; 3]| {
        [width, height, depth].into_iter().zip(most).all(|(size, most)| size <= most as usize)
    };
    let side = limits.side;
    let valid = match (flags & CUDA_ARRAY3D_CUBEMAP != 0, flags & CUDA_ARRAY3D_LAYERED != 0) {
        _ if flags & CUDA_ARRAY3D_TEXTURE_GATHER != 0 => {
            height > 0 && !is_stacked(descriptor) && within([side, side, 0])
        }
        (true, true) => {
            width == height && depth > 0 && depth % 6 == 0 && within([side, side, 6 * limits.cube_layers])
        }
        (true, false) => width == height && depth == 6 && within([side, side, 6]),
        (false, true) => depth > 0 && within([side, side, limits.layers]),
        (false, false) if height == 0 => within([limits.one, 0, 0]),
        (false, false) => {
            within([limits.two[0], limits.two[1], 0])
                || within(limits.three)
                || within(limits.three_alternate)
        }
    };
    require(
        valid && width > 0 && flags < 2 * CUDA_ARRAY3D_VIDEO_ENCODE_DECODE,
        "no array can have that shape with those flags",
    )
}

impl Array {
    fn new(context: &Context, descriptor: CUDA_ARRAY3D_DESCRIPTOR, is_level: bool) -> Result<Self> {
        let platform = platform()?;
        let element_bytes = format(descriptor.Format, descriptor.NumChannels)?.bytes();
        check_shape(&descriptor, &platform.model.images)?;
        capture::forbid_unless_relaxed()?;
        let extent = Extent {
            width: descriptor.Width * element_bytes,
            height: descriptor.Height.max(1),
            depth: descriptor.Depth.max(1),
        };
        let storage = Buffer::new(&platform.memory, context.device(), extent.bytes() as u64)?;
        Ok(Self { descriptor, storage, extent, context: context.inner.id(), is_level })
    }

    /// A box of it, at a byte of a row of a slice.
    pub fn span(&self, [x, y, z]: [usize; 3], extent: Extent) -> Result<Span> {
        let Extent { width, height, depth } = self.extent;
        let axes = [(x, extent.width, width), (y, extent.height, height), (z, extent.depth, depth)];
        require(
            axes.iter().all(|&(at, len, size)| at.saturating_add(len) <= size),
            "the copy goes outside the array",
        )?;
        let address = self.storage.range().start + ((z * height + y) * width + x) as u64;
        Span::allocated(&platform()?.memory, address, Pitch { row: width, slice: width * height }, extent)
    }
}

fn create(handle: Out<CUarray>, descriptor: CUDA_ARRAY3D_DESCRIPTOR) -> Result<()> {
    handle.required()?.write(CUarray(ARRAYS.add(Array::new(&*context::current()?, descriptor, false)?)))
}

fn create_mipmapped(
    handle: Out<CUmipmappedArray>,
    descriptor: In<CUDA_ARRAY3D_DESCRIPTOR>,
    count: u32,
) -> Result<()> {
    let (context, handle, first) = (context::current()?, handle.required()?, descriptor.read()?);
    let largest = first.Width.max(first.Height).max(if is_stacked(&first) { 1 } else { first.Depth }).max(1);
    let level = |level: u32| {
        let halved = |size: usize| (size >> level).max(size.min(1));
        let depth = if is_stacked(&first) { first.Depth } else { halved(first.Depth) };
        let descriptor = CUDA_ARRAY3D_DESCRIPTOR {
            Width: halved(first.Width),
            Height: halved(first.Height),
            Depth: depth,
            ..first
        };
        Array::new(&context, descriptor, true)
    };
    let arrays = (0..count.clamp(1, largest.ilog2() + 1)).map(level).collect::<Result<Vec<_>>>()?;
    let levels = arrays.into_iter().map(|array| CUarray(ARRAYS.add(array))).collect();
    handle.write(CUmipmappedArray(MIPMAPS.add(Mipmap { levels, context: context.inner.id() })))
}
