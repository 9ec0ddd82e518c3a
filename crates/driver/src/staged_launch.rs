//! The launches of CUDA 3, whose block, shared memory and arguments are first set on the function, call by call.

use warploom_api::*;
use warploom_device::{Shape, invalid, require};

use crate::{code, launch};

/// The most bytes of arguments.
const MOST_BYTES: usize = 4096;

pub const fn entries(rest: DriverTable) -> DriverTable {
    driver_table! {
        cuFuncSetBlockShape => |function, x, y, z| {
            let block = [size(x)?, size(y)?, size(z)?];
            stage(function, |staged| staged.block = block)
        },
        cuFuncSetSharedSize => |function, bytes| stage(function, |staged| staged.dynamic_shared = bytes),
        cuParamSetSize => |function, bytes| {
            require(bytes as usize <= MOST_BYTES, "the arguments take too many bytes")?;
            stage(function, |staged| staged.size = bytes as usize)
        },
        cuParamSeti => |function, offset, value| set_bytes(function, offset, &value.to_ne_bytes()),
        cuParamSetf => |function, offset, value| set_bytes(function, offset, &value.to_ne_bytes()),
        cuParamSetv => |function, offset, value, bytes| {
            // SAFETY: the API requires this address to be that of so many bytes of the host's.
            set_bytes(function, offset, unsafe { In::from_raw(value.0 as *const u8) }.slice(bytes as usize)?)
        },
        cuLaunch => |function| launch(function, 1, 1, CUstream(0)),
        cuLaunchGrid => |function, width, height| launch(function, width, height, CUstream(0)),
        cuLaunchGridAsync => launch;
        ..rest
    }
}

/// What a function's next launch will have.
#[derive(Clone, Default)]
pub struct Staged {
    block: [u32; 3],
    dynamic_shared: u32,
    bytes: Vec<u8>,
    size: usize,
}

fn size(given: i32) -> Result<u32> {
    u32::try_from(given).ok().filter(|&size| size > 0).ok_or_else(|| invalid("a size is not positive"))
}

fn stage<T>(function: CUfunction, change: impl FnOnce(&mut Staged) -> T) -> Result<T> {
    Ok(change(&mut code::loaded(function)?.staged.lock()))
}

fn set_bytes(function: CUfunction, offset: i32, value: &[u8]) -> Result<()> {
    let start = usize::try_from(offset).ok().filter(|start| start + value.len() <= MOST_BYTES);
    let start = start.ok_or_else(|| invalid("the argument lies outside the space for them"))?;
    stage(function, |staged| {
        staged.bytes.resize(MOST_BYTES, 0);
        staged.bytes[start..][..value.len()].copy_from_slice(value);
    })
}

fn launch(function: CUfunction, width: i32, height: i32, stream: CUstream) -> Result<()> {
    let Staged { block, dynamic_shared, mut bytes, size: given } = stage(function, |staged| staged.clone())?;
    let shape = Shape { grid: [size(width)?, size(height)?, 1], block, dynamic_shared, cooperative: false };
    bytes.resize(given, 0);
    launch::submit(function, shape, stream, |function| launch::unpack(function, &bytes))
}
