//! Launches, and questions about kernels.

use std::cell::Cell;

use warploom_api::*;

use crate::context::{Current, enter};
use crate::registry;

pub type Arguments<'a> = Out<'a, Out<'static, c_void>>;

/// What stands between `<<<` and `>>>`.
type Configuration = (dim3, dim3, usize, CUstream);

/// A kernel's arguments are evaluated after its configuration is pushed, and may launch kernels themselves.
const DEEPEST: usize = 16;

thread_local! {
    static PUSHED: [Cell<Option<Configuration>>; DEEPEST] = const { [const { Cell::new(None) }; DEEPEST] };
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// The stack is a ring, so that what an exception in an argument leaves behind never fills it.
pub fn push_configuration(grid: dim3, block: dim3, shared: usize, stream: CUstream) -> Result<()> {
    DEPTH.set((DEPTH.get() + 1) % DEEPEST);
    PUSHED.with(|pushed| pushed[DEPTH.get()].set(Some((grid, block, shared, stream))));
    Ok(())
}

pub fn pop_configuration(
    grid: Out<dim3>,
    block: Out<dim3>,
    shared: Out<usize>,
    stream: Out<CUstream>,
) -> Result<()> {
    let top = PUSHED.with(|pushed| pushed[DEPTH.get()].take());
    DEPTH.set((DEPTH.get() + DEEPEST - 1) % DEEPEST);
    // clang's stub launches whatever this returns, so a missing configuration becomes an empty one.
    let configuration = top.unwrap_or_default();
    grid.write(configuration.0)?;
    block.write(configuration.1)?;
    shared.write(configuration.2)?;
    stream.write(configuration.3)?;
    top.map(drop)
        .ok_or_else(|| cudaErrorMissingConfiguration.because("a kernel was called without `<<<…>>>`"))
}

/// The current context, and the kernel of `stub` in it.
#[inline]
pub fn kernel(stub: Pointer) -> Result<(Current, CUfunction)> {
    let current = enter()?;
    Ok((current, registry::function(current, stub)?))
}

pub fn launch(
    stub: Pointer,
    grid: dim3,
    block: dim3,
    arguments: Arguments,
    shared: usize,
    stream: CUstream,
) -> Result<()> {
    let (current, function) = kernel(stub)?;
    let (dim3 { x, y, z }, shared) = (grid, shared as u32);
    current.cuLaunchKernel(function, x, y, z, block.x, block.y, block.z, shared, stream, arguments, Out::NULL)
}

pub fn launch_cooperative(
    stub: Pointer,
    grid: dim3,
    block: dim3,
    arguments: Arguments,
    shared: usize,
    stream: CUstream,
) -> Result<()> {
    let (current, function) = kernel(stub)?;
    let (dim3 { x, y, z }, shared) = (grid, shared as u32);
    current.cuLaunchCooperativeKernel(function, x, y, z, block.x, block.y, block.z, shared, stream, arguments)
}

pub fn launch_extended(config: In<cudaLaunchConfig_t>, stub: Pointer, arguments: Arguments) -> Result<()> {
    let (current, function) = kernel(stub)?;
    current.cuLaunchKernelEx((&driver_config(config)?).into(), function, arguments, Out::NULL)
}

pub fn driver_config(config: In<cudaLaunchConfig_t>) -> Result<CUlaunchConfig> {
    let config = config.read()?;
    Ok(CUlaunchConfig {
        gridDimX: config.gridDim.x,
        gridDimY: config.gridDim.y,
        gridDimZ: config.gridDim.z,
        blockDimX: config.blockDim.x,
        blockDimY: config.blockDim.y,
        blockDimZ: config.blockDim.z,
        sharedMemBytes: config.dynamicSmemBytes as u32,
        hStream: config.stream,
        attrs: config.attrs,
        numAttrs: config.numAttrs,
    })
}

pub fn attributes(attributes: Out<cudaFuncAttributes>, stub: Pointer) -> Result<()> {
    attributes.required()?;
    let (current, function) = kernel(stub)?;
    let get = |attribute| fetch(|value| current.cuFuncGetAttribute(value, attribute, function));
    let of_clusters = |attribute| get(attribute).unwrap_or(0);
    attributes.write(cudaFuncAttributes {
        sharedSizeBytes: get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)? as usize,
        constSizeBytes: get(CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES)? as usize,
        localSizeBytes: get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)? as usize,
        maxThreadsPerBlock: get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
        numRegs: get(CU_FUNC_ATTRIBUTE_NUM_REGS)?,
        ptxVersion: get(CU_FUNC_ATTRIBUTE_PTX_VERSION)?,
        binaryVersion: get(CU_FUNC_ATTRIBUTE_BINARY_VERSION)?,
        cacheModeCA: get(CU_FUNC_ATTRIBUTE_CACHE_MODE_CA)?,
        maxDynamicSharedSizeBytes: get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)?,
        preferredShmemCarveout: get(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)?,
        clusterDimMustBeSet: of_clusters(CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET),
        requiredClusterWidth: of_clusters(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
        requiredClusterHeight: of_clusters(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
        requiredClusterDepth: of_clusters(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH),
        clusterSchedulingPolicyPreference: of_clusters(
            CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
        ),
        nonPortableClusterSizeAllowed: of_clusters(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED),
        reserved: [0; 16],
    })
}

/// Asks the driver about the kernel of `stub`.
pub fn with_kernel(stub: Pointer, call: impl FnOnce(&DriverTable, CUfunction) -> Result<()>) -> Result<()> {
    let (current, function) = kernel(stub)?;
    call(&current, function)
}
