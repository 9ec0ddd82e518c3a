//! A function's attributes, its parameters and its occupancy.

use std::ops::Range;
use std::sync::Arc;

use warploom_api::*;
use warploom_device::{WARP_SIZE, invalid, require};

use super::library;
use super::module::{FUNCTIONS, Loaded};
use crate::context::{self, named};
use crate::device::platform;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuFuncGetAttribute => get_attribute,
        cuFuncSetAttribute => set_attribute,
        cuFuncSetCacheConfig => |function, choice| get(function).and_then(|_| named((), choice.name())),
        cuFuncSetSharedMemConfig => |function, banks| get(function).and_then(|_| named((), banks.name())),
        cuFuncGetModule => |module, function| module.write(get(function)?.module),
        // SAFETY: the name lives as long as the function, and the API promises no more.
        cuFuncGetName => |name, function| name.write(unsafe { In::from_raw(get(function)?.name.as_ptr().cast()) }),
        cuFuncGetParamInfo => |function, index, offset, size| parameter(get(function)?.function.parameters(), index, offset, size),
        cuFuncIsLoaded => |state, function| get(function).and_then(|_| state.write(CU_FUNCTION_LOADING_STATE_LOADED)),
        cuFuncLoad => |function| get(function).map(drop),
        cuOccupancyMaxActiveBlocksPerMultiprocessor => |blocks, function, threads, shared| {
            occupancy(blocks, function, threads, shared, 0)
        },
        cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags => occupancy,
        cuOccupancyMaxPotentialBlockSize => |grid, block, function, shared_for, shared, limit| {
            best_block(grid, block, function, shared_for, shared, limit, 0)
        },
        cuOccupancyMaxPotentialBlockSizeWithFlags => best_block,
        cuOccupancyAvailableDynamicSMemPerBlock => available_shared;
        ..rest
    }
}

/// Choices that tune a GPU. They are kept only to be read back.
#[derive(Default)]
pub struct Tuning {
    carveout: Option<i32>,
}

pub fn get(handle: CUfunction) -> Result<Arc<Loaded>> {
    platform()?;
    if library::is_kernel(handle.0) {
        return get(library::function(CUkernel(handle.0), &context::current()?.inner)?);
    }
    let loaded = FUNCTIONS.get(handle.0)?;
    loaded.function.context().check()?;
    Ok(loaded)
}

pub fn get_attribute(value: Out<i32>, which: CUfunction_attribute, handle: CUfunction) -> Result<()> {
    let loaded = get(handle)?;
    let (function, (major, minor)) = (&loaded.function, platform()?.model.capability);
    let found = match which {
        CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK => function.most_threads(),
        CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES => function.static_shared_bytes(),
        CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES => function.module().code().constant_bytes(),
        CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES => function.local_bytes(),
        CU_FUNC_ATTRIBUTE_NUM_REGS => function.registers(),
        CU_FUNC_ATTRIBUTE_PTX_VERSION => function.module().code().architecture(),
        CU_FUNC_ATTRIBUTE_BINARY_VERSION => major * 10 + minor,
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => function.most_dynamic_shared(),
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => {
            loaded.tuning.lock().carveout.unwrap_or(-1) as u32
        }
        // The rest is about clusters and caching.
        CUfunction_attribute(number) if number < CU_FUNC_ATTRIBUTE_MAX.0 => 0,
        _ => return Err(invalid("there is no such function attribute")),
    };
    value.write(found as i32)
}

pub fn set_attribute(handle: CUfunction, which: CUfunction_attribute, value: i32) -> Result<()> {
    let loaded = get(handle)?;
    match which {
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES => {
            loaded.function.set_most_dynamic_shared(value as u32)
        }
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT => {
            require((-1..=100).contains(&value), "the carveout is a percentage, or -1")?;
            loaded.tuning.lock().carveout = Some(value);
            Ok(())
        }
        _ if (CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH.0..CU_FUNC_ATTRIBUTE_MAX.0).contains(&which.0) => {
            Err(Error::unsupported("a cluster attribute, which needs compute capability 9.0,"))
        }
        _ => Err(invalid("the function attribute cannot be set")),
    }
}

pub fn parameter(
    parameters: &[Range<usize>],
    index: usize,
    offset: Out<usize>,
    size: Out<usize>,
) -> Result<()> {
    let place = parameters.get(index).ok_or_else(|| invalid("the kernel has no parameter of that index"))?;
    size.write_optional(place.len());
    offset.write(place.start)
}

fn check_flags(flags: u32) -> Result<()> {
    require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE.0, "the occupancy flags are not valid")
}

fn occupancy(blocks: Out<i32>, function: CUfunction, threads: i32, shared: usize, flags: u32) -> Result<()> {
    let function = &get(function)?.function;
    check_flags(flags)?;
    require(threads > 0, "a block has at least one thread")?;
    blocks.write(function.occupancy(threads as u32, shared) as i32)
}

/// The largest block among those that keep the most threads resident, and the grid that fills the device with it.
fn best_block(
    grid: Out<i32>,
    block: Out<i32>,
    function: CUfunction,
    shared_for: CUoccupancyB2DSize,
    shared: usize,
    limit: i32,
    flags: u32,
) -> Result<()> {
    let function = &get(function)?.function;
    check_flags(flags)?;
    require(limit >= 0, "the limit on the block size is negative")?;
    let limit = function.most_threads().min(if limit == 0 { u32::MAX } else { limit as u32 });
    let sizes = (1..=limit.div_ceil(WARP_SIZE)).map(|warps| (warps * WARP_SIZE).min(limit));
    let resident = |threads| {
        (threads, function.occupancy(threads, shared_for.map_or(shared, |size| size(threads as i32))))
    };
    let best = sizes
        .map(resident)
        .filter(|&(_, blocks)| blocks > 0)
        .max_by_key(|(threads, blocks)| threads * blocks);
    let (threads, blocks) = best.unwrap_or_default();
    grid.write((blocks * platform()?.model.multiprocessors) as i32)?;
    block.write(threads as i32)
}

fn available_shared(bytes: Out<usize>, function: CUfunction, blocks: i32, threads: i32) -> Result<()> {
    let function = &get(function)?.function;
    let fits = |shared| function.occupancy(threads as u32, shared) >= blocks as u32;
    require(blocks > 0 && threads > 0 && fits(0), "that many blocks never fit on a multiprocessor")?;
    let (mut fitting, mut too_much) = (0, function.most_dynamic_shared() as usize + 1);
    while too_much - fitting > 1 {
        let middle = fitting.midpoint(too_much);
        *(if fits(middle) { &mut fitting } else { &mut too_much }) = middle;
    }
    bytes.write(fitting)
}
