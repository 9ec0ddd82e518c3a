//! Texture and surface objects.

use warploom_api::*;

use crate::array;
use crate::context::enter;

fn driver_resource(resource: cudaResourceDesc) -> Result<CUDA_RESOURCE_DESC> {
    let mut result = CUDA_RESOURCE_DESC { resType: resource.resType, ..Default::default() };
    let (from, to) = (resource.res, &mut result.res);
    match resource.resType {
        cudaResourceTypeArray => to.set_array(CUDA_RESOURCE_DESC_res_array { hArray: from.array().array }),
        cudaResourceTypeMipmappedArray => {
            to.set_mipmap(CUDA_RESOURCE_DESC_res_mipmap { hMipmappedArray: from.mipmap().mipmap });
        }
        cudaResourceTypeLinear => {
            let from = from.linear();
            let (format, count) = array::format(from.desc)?;
            to.set_linear(CUDA_RESOURCE_DESC_res_linear {
                devPtr: from.devPtr.into(),
                format,
                numChannels: count,
                sizeInBytes: from.sizeInBytes,
            });
        }
        cudaResourceTypePitch2D => {
            let from = from.pitch2D();
            let (format, count) = array::format(from.desc)?;
            to.set_pitch2D(CUDA_RESOURCE_DESC_res_pitch2D {
                devPtr: from.devPtr.into(),
                format,
                numChannels: count,
                width: from.width,
                height: from.height,
                pitchInBytes: from.pitchInBytes,
            });
        }
        other => return Err(cudaErrorInvalidValue.because(format!("{other:?} is not a type of resource"))),
    }
    Ok(result)
}

fn runtime_resource(resource: CUDA_RESOURCE_DESC) -> Result<cudaResourceDesc> {
    let mut result = cudaResourceDesc { resType: resource.resType, ..Default::default() };
    let (from, to) = (resource.res, &mut result.res);
    match resource.resType {
        cudaResourceTypeArray => to.set_array(cudaResourceDesc_res_array { array: from.array().hArray }),
        cudaResourceTypeMipmappedArray => {
            to.set_mipmap(cudaResourceDesc_res_mipmap { mipmap: from.mipmap().hMipmappedArray });
        }
        cudaResourceTypeLinear => {
            let from = from.linear();
            let desc = array::channels(from.format, from.numChannels)?;
            to.set_linear(cudaResourceDesc_res_linear {
                devPtr: from.devPtr.into(),
                desc,
                sizeInBytes: from.sizeInBytes,
            });
        }
        _ => {
            let from = from.pitch2D();
            to.set_pitch2D(cudaResourceDesc_res_pitch2D {
                devPtr: from.devPtr.into(),
                desc: array::channels(from.format, from.numChannels)?,
                width: from.width,
                height: from.height,
                pitchInBytes: from.pitchInBytes,
            });
        }
    }
    Ok(result)
}

fn channels_of(resource: cudaResourceDesc) -> Result<cudaChannelFormatDesc> {
    match resource.resType {
        cudaResourceTypeArray => array::channels_of(resource.res.array().array),
        cudaResourceTypeMipmappedArray => array::channels_of(fetch(|level| {
            enter()?.cuMipmappedArrayGetLevel(level, resource.res.mipmap().mipmap, 0)
        })?),
        cudaResourceTypeLinear => Ok(resource.res.linear().desc),
        _ => Ok(resource.res.pitch2D().desc),
    }
}

fn is_integer(channels: cudaChannelFormatDesc) -> bool {
    matches!(channels.f, cudaChannelFormatKindSigned | cudaChannelFormatKindUnsigned)
}

fn check_read_mode(sampling: &cudaTextureDesc, channels: cudaChannelFormatDesc) -> Result<()> {
    let normalised = sampling.readMode == cudaReadModeNormalizedFloat;
    let plain = is_integer(channels) || channels.f == cudaChannelFormatKindFloat;
    let narrow_integer = is_integer(channels) && channels.x < 32;
    if is_integer(channels) && sampling.filterMode == cudaFilterModeLinear && !(normalised && narrow_integer)
    {
        return Err(
            cudaErrorInvalidFilterSetting.because("integers cannot be filtered unless they are normalised")
        );
    }
    if normalised && plain && !narrow_integer {
        return Err(cudaErrorInvalidNormSetting.because("only integers of 8 or 16 bits can be normalised"));
    }
    Ok(())
}

fn driver_sampling(sampling: cudaTextureDesc) -> CUDA_TEXTURE_DESC {
    let flags = [
        (CU_TRSF_READ_AS_INTEGER, sampling.readMode == cudaReadModeElementType),
        (CU_TRSF_NORMALIZED_COORDINATES, sampling.normalizedCoords != 0),
        (CU_TRSF_SRGB, sampling.sRGB != 0),
        (CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, sampling.disableTrilinearOptimization != 0),
        (CU_TRSF_SEAMLESS_CUBEMAP, sampling.seamlessCubemap != 0),
    ];
    CUDA_TEXTURE_DESC {
        addressMode: sampling.addressMode,
        filterMode: sampling.filterMode,
        flags: flags.into_iter().filter_map(|(flag, set)| set.then_some(flag)).sum(),
        maxAnisotropy: sampling.maxAnisotropy,
        mipmapFilterMode: sampling.mipmapFilterMode,
        mipmapLevelBias: sampling.mipmapLevelBias,
        minMipmapLevelClamp: sampling.minMipmapLevelClamp,
        maxMipmapLevelClamp: sampling.maxMipmapLevelClamp,
        borderColor: sampling.borderColor,
        reserved: [0; 12],
    }
}

pub fn sampling(result: Out<cudaTextureDesc>, texture: CUtexObject) -> Result<()> {
    let sampling = fetch(|sampling| enter()?.cuTexObjectGetTextureDesc(sampling, texture))?;
    let has = |flag| i32::from(sampling.flags & flag != 0);
    result.write(cudaTextureDesc {
        addressMode: sampling.addressMode,
        filterMode: sampling.filterMode,
        readMode: [cudaReadModeNormalizedFloat, cudaReadModeElementType]
            [has(CU_TRSF_READ_AS_INTEGER) as usize],
        sRGB: has(CU_TRSF_SRGB),
        borderColor: sampling.borderColor,
        normalizedCoords: has(CU_TRSF_NORMALIZED_COORDINATES),
        maxAnisotropy: sampling.maxAnisotropy,
        mipmapFilterMode: sampling.mipmapFilterMode,
        mipmapLevelBias: sampling.mipmapLevelBias,
        minMipmapLevelClamp: sampling.minMipmapLevelClamp,
        maxMipmapLevelClamp: sampling.maxMipmapLevelClamp,
        disableTrilinearOptimization: has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        seamlessCubemap: has(CU_TRSF_SEAMLESS_CUBEMAP),
    })
}

pub fn create(
    texture: Out<CUtexObject>,
    resource: In<cudaResourceDesc>,
    sampling: In<cudaTextureDesc>,
    view: In<cudaResourceViewDesc>,
) -> Result<()> {
    let current = enter()?;
    let (resource, sampling) = (resource.read()?, sampling.read()?);
    let described = driver_resource(resource)?;
    // The runtime's view is the driver's without its reserved tail.
    let mut whole_view = CUDA_RESOURCE_VIEW_DESC::default();
    let view = match view.read_optional() {
        Some(view) => Out::from(&mut whole_view).cast().write(view).map(|()| In::from(&whole_view))?,
        None => check_read_mode(&sampling, channels_of(resource)?).map(|()| In::NULL)?,
    };
    current.cuTexObjectCreate(texture, (&described).into(), (&driver_sampling(sampling)).into(), view)
}

pub fn view(result: Out<cudaResourceViewDesc>, texture: CUtexObject) -> Result<()> {
    let whole_view = fetch(|view| enter()?.cuTexObjectGetResourceViewDesc(view, texture))?;
    result.write(In::from(&whole_view).cast().read()?)
}

pub fn resource(result: Out<cudaResourceDesc>, texture: CUtexObject) -> Result<()> {
    result.write(runtime_resource(fetch(|resource| enter()?.cuTexObjectGetResourceDesc(resource, texture))?)?)
}

pub fn destroy(texture: CUtexObject) -> Result<()> {
    let current = enter()?;
    if texture == 0 { Ok(()) } else { current.cuTexObjectDestroy(texture) }
}

pub fn create_surface(surface: Out<CUsurfObject>, resource: In<cudaResourceDesc>) -> Result<()> {
    enter()?.cuSurfObjectCreate(surface, (&driver_resource(resource.read()?)?).into())
}

pub fn surface_resource(result: Out<cudaResourceDesc>, surface: CUsurfObject) -> Result<()> {
    result
        .write(runtime_resource(fetch(|resource| enter()?.cuSurfObjectGetResourceDesc(resource, surface))?)?)
}
