//! Texture and surface objects: checks their descriptors, and describes them to the sampler.

use std::sync::Arc;

use warploom_api::*;
use warploom_device::{ALIGNMENT, ImageObject, invalid, require};
use warploom_ir::Geometry;
use warploom_texture::{AddressMode, Channel, Filter, Format, Image, Sampling, Shape, Surface, Texture};

use crate::context;
use crate::device::platform;
use crate::handles::Registry;
use crate::memory::array;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuTexObjectCreate => create_texture,
        cuTexObjectDestroy => |handle| destroy(&TEXTURES, handle),
        cuTexObjectGetResourceDesc => |resource, handle| resource.write(get(&TEXTURES, handle)?.resource),
        cuTexObjectGetTextureDesc => |sampling, handle| sampling.write(get(&TEXTURES, handle)?.sampling),
        cuTexObjectGetResourceViewDesc => |view, handle| {
            view.write(get(&TEXTURES, handle)?.view.ok_or_else(|| invalid("the texture has no view"))?)
        },
        cuSurfObjectCreate => create_surface,
        cuSurfObjectDestroy => |handle| destroy(&SURFACES, handle),
        cuSurfObjectGetResourceDesc => |resource, handle| resource.write(get(&SURFACES, handle)?.resource);
        ..rest
    }
}

/// What an object was made from, for the functions that give it back.
struct Object {
    context: Arc<warploom_device::Context>,
    resource: CUDA_RESOURCE_DESC,
    sampling: CUDA_TEXTURE_DESC,
    view: Option<CUDA_RESOURCE_VIEW_DESC>,
}

static TEXTURES: Registry<Object> = Registry::new("texture object", CUDA_ERROR_INVALID_VALUE);
static SURFACES: Registry<Object> = Registry::new("surface object", CUDA_ERROR_INVALID_VALUE);

pub fn forget_context(id: u64) {
    TEXTURES.remove_all(|object| object.context.id() == id);
    SURFACES.remove_all(|object| object.context.id() == id);
}

fn get(registry: &Registry<Object>, handle: u64) -> Result<Arc<Object>> {
    context::current()?;
    registry.get(handle as usize)
}

fn add(registry: &Registry<Object>, object: Object, image: ImageObject) -> u64 {
    let context = object.context.clone();
    let handle = registry.add(object) as u64;
    context.add_image(handle, image);
    handle
}

fn destroy(registry: &Registry<Object>, handle: u64) -> Result<()> {
    context::current()?;
    if handle != 0 {
        registry.remove(handle as usize)?.context.retire_image(handle);
    }
    Ok(())
}

fn create_texture(
    handle: Out<CUtexObject>,
    resource: In<CUDA_RESOURCE_DESC>,
    sampling: In<CUDA_TEXTURE_DESC>,
    view: In<CUDA_RESOURCE_VIEW_DESC>,
) -> Result<()> {
    let (context, handle) = (context::current()?.inner.clone(), handle.required()?);
    let (resource, sampling, view) = (resource.read()?, sampling.read()?, view.read_optional());
    let mut levels = levels(&resource)?;
    if let Some(view) = &view {
        let is_array = matches!(resource.resType, CU_RESOURCE_TYPE_ARRAY | CU_RESOURCE_TYPE_MIPMAPPED_ARRAY);
        require(is_array, "only an array can have a view")?;
        levels = viewed(&levels, view)?;
    }
    let mut described = describe_sampling(&sampling)?;
    described.normalised_coordinates |= resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    let texture = Texture::new(levels, described)
        .map_err(|reason| CUDA_ERROR_INVALID_VALUE.because(reason.to_string()))?;
    handle.write(add(&TEXTURES, Object { context, resource, sampling, view }, ImageObject::Texture(texture)))
}

fn create_surface(handle: Out<CUsurfObject>, resource: In<CUDA_RESOURCE_DESC>) -> Result<()> {
    let (context, handle, resource) =
        (context::current()?.inner.clone(), handle.required()?, resource.read()?);
    require(resource.resType == CU_RESOURCE_TYPE_ARRAY, "a surface is made from an array")?;
    let surface = Surface::new(array_image(resource.res.array().hArray)?);
    let object = Object { context, resource, sampling: CUDA_TEXTURE_DESC::default(), view: None };
    handle.write(add(&SURFACES, object, ImageObject::Surface(surface)))
}

fn describe_sampling(sampling: &CUDA_TEXTURE_DESC) -> Result<Sampling> {
    let mode = |axis: usize| match sampling.addressMode[axis] {
        CU_TR_ADDRESS_MODE_WRAP => Ok(AddressMode::Wrap),
        CU_TR_ADDRESS_MODE_CLAMP => Ok(AddressMode::Clamp),
        CU_TR_ADDRESS_MODE_MIRROR => Ok(AddressMode::Mirror),
        CU_TR_ADDRESS_MODE_BORDER => Ok(AddressMode::Border),
        _ => Err(invalid("there is no such address mode")),
    };
    let filter = |filter| match filter {
        CU_TR_FILTER_MODE_POINT => Ok(Filter::Point),
        CU_TR_FILTER_MODE_LINEAR => Ok(Filter::Linear),
        _ => Err(invalid("there is no such filter mode")),
    };
    let has = |flag: u32| sampling.flags & flag != 0;
    Ok(Sampling {
        address: [mode(0)?, mode(1)?, mode(2)?],
        filter: filter(sampling.filterMode)?,
        mipmap_filter: filter(sampling.mipmapFilterMode)?,
        normalised_coordinates: has(CU_TRSF_NORMALIZED_COORDINATES),
        read_as_integer: has(CU_TRSF_READ_AS_INTEGER),
        srgb: has(CU_TRSF_SRGB),
        seamless_cubemap: has(CU_TRSF_SEAMLESS_CUBEMAP),
        border: sampling.borderColor,
        level_bias: sampling.mipmapLevelBias,
        min_level: sampling.minMipmapLevelClamp,
        max_level: sampling.maxMipmapLevelClamp,
        max_anisotropy: sampling.maxAnisotropy,
    })
}

fn levels(resource: &CUDA_RESOURCE_DESC) -> Result<Vec<Image>> {
    let limits = &platform()?.model.images;
    let image = match resource.resType {
        CU_RESOURCE_TYPE_ARRAY => return Ok(vec![array_image(resource.res.array().hArray)?]),
        CU_RESOURCE_TYPE_MIPMAPPED_ARRAY => {
            return array::levels(resource.res.mipmap().hMipmappedArray)?
                .into_iter()
                .map(array_image)
                .collect();
        }
        CU_RESOURCE_TYPE_LINEAR => {
            let linear = resource.res.linear();
            let format = array::format(linear.format, linear.numChannels)?;
            let width = linear.sizeInBytes / format.bytes();
            require(width <= limits.linear as usize, "the memory is too long for a texture")?;
            Image {
                address: linear.devPtr,
                format,
                shape: Shape::Buffer,
                size: [width as u32, 1, 1],
                pitch: 0,
            }
        }
        CU_RESOURCE_TYPE_PITCH2D => {
            let plane = resource.res.pitch2D();
            let format = array::format(plane.format, plane.numChannels)?;
            let (width, height, pitch) = (plane.width, plane.height, plane.pitchInBytes);
            let within = [width, height, pitch]
                .into_iter()
                .zip(limits.pitched)
                .all(|(size, most)| size <= most as usize);
            require(within, "the memory is too wide or too high for a texture")?;
            require(
                pitch.is_multiple_of(limits.pitch_alignment as usize),
                "the pitch is not aligned for a texture",
            )?;
            // A GPU accepts a plane without texels, and rows that overlap.
            let shape = if width * height == 0 { Shape::Buffer } else { Shape::Plain(Geometry::D2) };
            let size = [width as u32, height as u32, 1];
            Image { address: plane.devPtr, format, shape, size, pitch: pitch as u64 }
        }
        _ => return Err(invalid("there is no such type of resource")),
    };
    require(platform()?.memory.resolve(image.address).is_some(), "a texture needs device memory")?;
    require(image.address.is_multiple_of(ALIGNMENT), "the memory is not aligned for a texture")?;
    Ok(vec![image])
}

fn array_image(handle: CUarray) -> Result<Image> {
    let array = array::get(handle)?;
    let CUDA_ARRAY3D_DESCRIPTOR { Width: width, Height: height, Depth: depth, Flags: flags, .. } =
        array.descriptor;
    let geometry = match (flags & CUDA_ARRAY3D_CUBEMAP != 0, flags & CUDA_ARRAY3D_LAYERED != 0, height, depth)
    {
        (true, true, ..) => Geometry::LayeredCube,
        (true, false, ..) => Geometry::Cube,
        (false, true, 0, _) => Geometry::Layered1,
        (false, true, ..) => Geometry::Layered2,
        (false, false, 0, _) => Geometry::D1,
        (false, false, _, 0) => Geometry::D2,
        (false, false, ..) => Geometry::D3,
    };
    Ok(Image {
        address: array.storage.range().start,
        format: array::format(array.descriptor.Format, array.descriptor.NumChannels)?,
        shape: Shape::Plain(geometry),
        size: [width, height, depth].map(|size| size.max(1) as u32),
        pitch: array.extent.width as u64,
    })
}

/// Some of an array's levels and layers, read in another format of the same size.
fn viewed(levels: &[Image], view: &CUDA_RESOURCE_VIEW_DESC) -> Result<Vec<Image>> {
    use Channel::{F16, F32, S8, S16, S32, U8, U16, U32};
    let first = levels[0];
    // The formats go through these channels, with one, two and four of each.
    let format = match view.format.0.checked_sub(1).map(|index| (index as usize / 3, 1 << (index % 3))) {
        None => first.format,
        Some((kind, channels)) => {
            let channel = [U8, S8, U16, S16, U32, S32, F16, F32].get(kind);
            Format {
                channel: *channel.ok_or_else(|| Error::unsupported(format_args!("{:?}", view.format)))?,
                channels,
            }
        }
    };
    require(format.bytes() == first.format.bytes(), "a view's texels are as large as its array's")?;
    let same_size =
        [view.width, view.height].into_iter().zip(first.size).all(|(size, own)| size.max(1) == own as usize);
    require(same_size, "a view is as wide and as high as its array")?;

    let (first_layer, last_layer) = (u64::from(view.firstLayer), u64::from(view.lastLayer));
    let slices = match first.shape {
        Shape::Plain(Geometry::Layered1 | Geometry::Layered2) => Some(first_layer..last_layer + 1),
        Shape::Plain(Geometry::LayeredCube) => Some(first_layer..(last_layer + 1).next_multiple_of(6)),
        _ => None,
    };
    let has_slices =
        slices.as_ref().is_none_or(|slices| !slices.is_empty() && slices.end <= first.size[2].into());
    require(has_slices, "the array has no such layers")?;
    let chosen = levels.get(view.firstMipmapLevel as usize..=view.lastMipmapLevel as usize);
    let narrowed = |level: &Image| {
        let ([width, height, depth], mut address) = (level.size, level.address);
        let slices = slices.clone().unwrap_or(0..depth.into());
        address += slices.start * u64::from(height) * level.pitch;
        Image { address, format, size: [width, height, (slices.end - slices.start) as u32], ..*level }
    };
    Ok(chosen.ok_or_else(|| invalid("the array has no such levels"))?.iter().map(narrowed).collect())
}
