//! Copies of one run of bytes. With no stream, each is the synchronous function.

use warploom_api::*;

use crate::context::{self, enter};
use crate::registry;

/// The kinds of memory that a copy reads and writes.
pub fn sides(kind: cudaMemcpyKind) -> Result<(CUmemorytype, CUmemorytype)> {
    Ok(match kind {
        cudaMemcpyHostToHost => (CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST),
        cudaMemcpyHostToDevice => (CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE),
        cudaMemcpyDeviceToHost => (CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST),
        cudaMemcpyDeviceToDevice => (CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE),
        cudaMemcpyDefault => (CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED),
        _ => return Err(cudaErrorInvalidMemcpyDirection.because(format!("{kind:?} is not a direction"))),
    })
}

/// Refuses a direction that puts a symbol or an array on the host.
pub fn require_device(side: CUmemorytype) -> Result<()> {
    if side == CU_MEMORYTYPE_HOST {
        return Err(cudaErrorInvalidMemcpyDirection.because("symbols and arrays are not in host memory"));
    }
    Ok(())
}

pub fn bytes(
    to: Pointer,
    from: Pointer,
    count: usize,
    kind: cudaMemcpyKind,
    stream: Option<CUstream>,
) -> Result<()> {
    let current = enter()?;
    if count == 0 {
        return Ok(());
    }
    sides(kind)?;
    let (target, source) = (to.into(), from.into());
    match (kind, stream) {
        (cudaMemcpyHostToDevice, None) => current.cuMemcpyHtoD_v2(target, from, count),
        (cudaMemcpyDeviceToHost, None) => current.cuMemcpyDtoH_v2(to, source, count),
        (cudaMemcpyDeviceToDevice, None) => current.cuMemcpyDtoD_v2(target, source, count),
        (_, None) => current.cuMemcpy(target, source, count),
        (cudaMemcpyHostToDevice, Some(stream)) => current.cuMemcpyHtoDAsync_v2(target, from, count, stream),
        (cudaMemcpyDeviceToHost, Some(stream)) => current.cuMemcpyDtoHAsync_v2(to, source, count, stream),
        (cudaMemcpyDeviceToDevice, Some(stream)) => {
            current.cuMemcpyDtoDAsync_v2(target, source, count, stream)
        }
        (_, Some(stream)) => current.cuMemcpyAsync(target, source, count, stream),
    }
}

pub fn between_peers(
    to: Pointer,
    to_device: CUdevice,
    from: Pointer,
    from_device: CUdevice,
    count: usize,
    stream: Option<CUstream>,
) -> Result<()> {
    let current = enter()?;
    if count == 0 {
        return Ok(());
    }
    let (to_context, from_context) = (context::primary(to_device)?, context::primary(from_device)?);
    match stream {
        None => current.cuMemcpyPeer(to.into(), to_context, from.into(), from_context, count),
        Some(stream) => {
            current.cuMemcpyPeerAsync(to.into(), to_context, from.into(), from_context, count, stream)
        }
    }
}

/// The address of `count` bytes at `offset` in a variable, which a copy takes to be on `side`.
pub fn in_symbol(symbol: Pointer, offset: usize, count: usize, side: CUmemorytype) -> Result<Pointer> {
    let (start, size) = registry::variable(enter()?, symbol)?;
    if offset.checked_add(count).is_none_or(|end| end > size) {
        let reason = format!("{count} bytes at offset {offset} do not fit in a variable of {size} bytes");
        return Err(cudaErrorInvalidValue.because(reason));
    }
    require_device(side)?;
    Ok(Pointer(start.0 + offset))
}

pub fn to_symbol(
    symbol: Pointer,
    from: Pointer,
    count: usize,
    offset: usize,
    kind: cudaMemcpyKind,
    stream: Option<CUstream>,
) -> Result<()> {
    let to = if count == 0 { Pointer::NULL } else { in_symbol(symbol, offset, count, sides(kind)?.1)? };
    bytes(to, from, count, kind, stream)
}

pub fn from_symbol(
    to: Pointer,
    symbol: Pointer,
    count: usize,
    offset: usize,
    kind: cudaMemcpyKind,
    stream: Option<CUstream>,
) -> Result<()> {
    let from = if count == 0 { Pointer::NULL } else { in_symbol(symbol, offset, count, sides(kind)?.0)? };
    bytes(to, from, count, kind, stream)
}

/// The attributes of a batch only permit a driver to hurry, so plain copies in order honour them all.
pub fn batch(
    to: In<Pointer>,
    from: In<Pointer>,
    sizes: In<usize>,
    count: usize,
    _attributes: Out<cudaMemcpyAttributes>,
    _first_indices: Out<usize>,
    _attribute_count: usize,
    stream: CUstream,
) -> Result<()> {
    let mut copies = to.slice(count)?.iter().zip(from.slice(count)?).zip(sizes.slice(count)?);
    copies.try_for_each(|((&to, &from), &size)| bytes(to, from, size, cudaMemcpyDefault, Some(stream)))
}
