//! Texture and surface references, built on the objects that replaced them.
//!
//! Our compiler makes a reference a 64-bit variable. Calls change its description piece by piece, through states
//! that describe no texture, so only the next launch makes the object, and stores its handle in the variable.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use warploom_api::*;
use warploom_device::sync::Mutex;
use warploom_device::{ALIGNMENT, invalid, require};

use crate::handles::Registry;
use crate::memory::array;
use crate::{TABLE, context};

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuModuleGetTexRef => |handle, module, name| handle.write(CUtexref(in_module(module, name, false)?)),
        cuModuleGetSurfRef => |handle, module, name| handle.write(CUsurfref(in_module(module, name, true)?)),
        cuParamSetTexRef => |_, _, texture| REFERENCES.get(texture.0).map(drop),
        cuSurfRefSetArray => |surface, array, _| bind(CUtexref(surface.0), Source::Array(array)),
        cuSurfRefGetArray => |array, surface| bound_array(array, CUtexref(surface.0)),

        cuTexRefSetArray => |texture, array, _| {
            let descriptor = array::get(array)?.descriptor;
            set(texture, |it| it.format = (descriptor.Format, descriptor.NumChannels))?;
            bind(texture, Source::Array(array))
        },
        cuTexRefSetMipmappedArray => |texture, levels, _| bind(texture, Source::Levels(levels)),
        cuTexRefSetAddress_v2 => |offset, texture, address, bytes| {
            let skipped = address % ALIGNMENT;
            require(skipped == 0 || !offset.is_null(), "the memory is not aligned for a texture")?;
            offset.write_optional(skipped as usize);
            bind(texture, Source::Linear { address: address - skipped, bytes: bytes.saturating_add(skipped as usize) })
        },
        cuTexRefSetAddress2D_v3 => |texture, plane, address, pitch| {
            bind(texture, Source::Pitched { address, plane: plane.read()?, pitch })
        },
        cuTexRefSetFormat => |texture, format, channels| {
            array::format(format, channels as u32)?;
            set(texture, |it| it.format = (format, channels as u32))
        },
        cuTexRefSetAddressMode => |texture, axis, mode| {
            let (axis, mode) = (self::axis(axis)?, context::named(mode, mode.name())?);
            set(texture, |it| it.sampling.addressMode[axis] = mode)
        },
        cuTexRefSetFilterMode => |texture, mode| set(texture, |it| it.sampling.filterMode = mode),
        cuTexRefSetFlags => |texture, flags| set(texture, |it| it.sampling.flags = flags),
        cuTexRefSetMaxAnisotropy => |texture, most| set(texture, |it| it.sampling.maxAnisotropy = most),
        cuTexRefSetMipmapFilterMode => |texture, mode| set(texture, |it| it.sampling.mipmapFilterMode = mode),
        cuTexRefSetMipmapLevelBias => |texture, bias| set(texture, |it| it.sampling.mipmapLevelBias = bias),
        cuTexRefSetMipmapLevelClamp => |texture, least, most| {
            set(texture, |it| (it.sampling.minMipmapLevelClamp, it.sampling.maxMipmapLevelClamp) = (least, most))
        },
        cuTexRefSetBorderColor => |texture, colour| {
            let colour = colour.cast().read()?;
            set(texture, |it| it.sampling.borderColor = colour)
        },

        cuTexRefGetArray => bound_array,
        cuTexRefGetMipmappedArray => |result, texture| match get(texture)?.source {
            Some(Source::Levels(levels)) => result.write(levels),
            _ => Err(invalid("the reference is not bound to a mipmapped array")),
        },
        cuTexRefGetAddress_v2 => |result, texture| match get(texture)?.source {
            Some(Source::Linear { address, .. } | Source::Pitched { address, .. }) => result.write(address),
            _ => Err(invalid("the reference is not bound to an address")),
        },
        cuTexRefGetFormat => |format, channels, texture| {
            let found = get(texture)?.format;
            format.write_optional(found.0);
            channels.write_optional(found.1 as i32);
            Ok(())
        },
        cuTexRefGetAddressMode => |mode, texture, axis| mode.write(get(texture)?.sampling.addressMode[self::axis(axis)?]),
        cuTexRefGetFilterMode => |mode, texture| mode.write(get(texture)?.sampling.filterMode),
        cuTexRefGetFlags => |flags, texture| flags.write(get(texture)?.sampling.flags),
        cuTexRefGetMaxAnisotropy => |most, texture| most.write(get(texture)?.sampling.maxAnisotropy as i32),
        cuTexRefGetMipmapFilterMode => |mode, texture| mode.write(get(texture)?.sampling.mipmapFilterMode),
        cuTexRefGetMipmapLevelBias => |bias, texture| bias.write(get(texture)?.sampling.mipmapLevelBias),
        cuTexRefGetMipmapLevelClamp => |least, most, texture| {
            let sampling = get(texture)?.sampling;
            least.write(sampling.minMipmapLevelClamp).and(most.write(sampling.maxMipmapLevelClamp))
        },
        cuTexRefGetBorderColor => |colour, texture| colour.write_slice(&get(texture)?.sampling.borderColor);
        ..rest
    }
}

struct Reference {
    module: CUmodule,
    variable: CUdeviceptr,
    is_surface: bool,
    state: Mutex<State>,
}

#[derive(Clone, Copy)]
struct State {
    source: Option<Source>,
    /// Of linear memory, with its number of channels.
    format: (CUarray_format, u32),
    sampling: CUDA_TEXTURE_DESC,
    /// What the variable holds.
    object: u64,
    is_stale: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Array(CUarray),
    Levels(CUmipmappedArray),
    Linear { address: CUdeviceptr, bytes: usize },
    Pitched { address: CUdeviceptr, plane: CUDA_ARRAY_DESCRIPTOR, pitch: usize },
}

static REFERENCES: Registry<Reference> =
    Registry::new("texture or surface reference", CUDA_ERROR_INVALID_HANDLE);
/// Spares the launches of all other programs a lock.
static ANY_MADE: AtomicBool = AtomicBool::new(false);

fn in_module(module: CUmodule, name: In<u8>, is_surface: bool) -> Result<usize> {
    let (mut variable, mut bytes) = (0, 0);
    TABLE.cuModuleGetGlobal_v2((&mut variable).into(), (&mut bytes).into(), module, name)?;
    if bytes != size_of::<CUtexObject>() {
        return Err(CUDA_ERROR_NOT_FOUND.because("the variable is not a texture or surface reference"));
    }
    if let Some((handle, _)) =
        REFERENCES.select(|known| (known.module, known.variable) == (module, variable)).first()
    {
        return Ok(*handle);
    }
    let sampling = CUDA_TEXTURE_DESC { addressMode: [CU_TR_ADDRESS_MODE_CLAMP; 3], ..Default::default() };
    let state = State { source: None, format: (CU_AD_FORMAT_FLOAT, 1), sampling, object: 0, is_stale: false };
    ANY_MADE.store(true, Release);
    Ok(REFERENCES.add(Reference { module, variable, is_surface, state: Mutex::new(state) }))
}

pub fn forget_module(module: CUmodule) {
    REFERENCES.remove_all(|reference| reference.module == module);
}

fn get(handle: CUtexref) -> Result<State> {
    Ok(*REFERENCES.get(handle.0)?.state.lock())
}

fn set(handle: CUtexref, change: impl FnOnce(&mut State)) -> Result<()> {
    let reference = REFERENCES.get(handle.0)?;
    let mut state = reference.state.lock();
    change(&mut state);
    state.is_stale = true;
    Ok(())
}

fn bind(handle: CUtexref, source: Source) -> Result<()> {
    set(handle, |state| state.source = Some(source))
}

fn bound_array(result: Out<CUarray>, handle: CUtexref) -> Result<()> {
    match get(handle)?.source {
        Some(Source::Array(array)) => result.write(array),
        _ => Err(invalid("the reference is not bound to an array")),
    }
}

fn axis(given: i32) -> Result<usize> {
    usize::try_from(given).ok().filter(|&axis| axis < 3).ok_or_else(|| invalid("a texture has three axes"))
}

/// Brings the references of a kernel's module up to date, before it is launched.
#[inline]
pub fn refresh(function: CUfunction) -> Result<()> {
    if !ANY_MADE.load(Acquire) {
        return Ok(());
    }
    let module = fetch(|module| TABLE.cuFuncGetModule(module, function))?;
    REFERENCES.select(|reference| reference.module == module).iter().try_for_each(|(_, it)| remake(it))
}

fn remake(reference: &Reference) -> Result<()> {
    let mut state = reference.state.lock();
    let Some(source) = state.source.filter(|_| state.is_stale) else { return Ok(()) };
    let resource = describe(source, state.format);
    let object = fetch(|object| match reference.is_surface {
        true => TABLE.cuSurfObjectCreate(object, (&resource).into()),
        false => TABLE.cuTexObjectCreate(object, (&resource).into(), (&state.sampling).into(), In::NULL),
    })?;
    // Earlier kernels must still find the earlier object.
    TABLE.cuCtxSynchronize()?;
    TABLE.cuMemcpyHtoD_v2(reference.variable, Pointer(&raw const object as usize), size_of_val(&object))?;
    TABLE.cuCtxSynchronize()?;
    let before = std::mem::replace(&mut state.object, object);
    state.is_stale = false;
    if reference.is_surface { TABLE.cuSurfObjectDestroy(before) } else { TABLE.cuTexObjectDestroy(before) }
}

fn describe(source: Source, (format, channels): (CUarray_format, u32)) -> CUDA_RESOURCE_DESC {
    let mut resource = CUDA_RESOURCE_DESC::default();
    let to = &mut resource.res;
    resource.resType = match source {
        Source::Array(array) => {
            to.set_array(CUDA_RESOURCE_DESC_res_array { hArray: array });
            CU_RESOURCE_TYPE_ARRAY
        }
        Source::Levels(levels) => {
            to.set_mipmap(CUDA_RESOURCE_DESC_res_mipmap { hMipmappedArray: levels });
            CU_RESOURCE_TYPE_MIPMAPPED_ARRAY
        }
        Source::Linear { address, bytes } => {
            to.set_linear(CUDA_RESOURCE_DESC_res_linear {
                devPtr: address,
                format,
                numChannels: channels,
                sizeInBytes: bytes,
            });
            CU_RESOURCE_TYPE_LINEAR
        }
        Source::Pitched { address, plane, pitch } => {
            to.set_pitch2D(CUDA_RESOURCE_DESC_res_pitch2D {
                devPtr: address,
                format: plane.Format,
                numChannels: plane.NumChannels,
                width: plane.Width,
                height: plane.Height,
                pitchInBytes: pitch,
            });
            CU_RESOURCE_TYPE_PITCH2D
        }
    };
    resource
}
