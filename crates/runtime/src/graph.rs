//! Graph nodes whose parameters differ between the runtime and the driver: kernels and copies above all.

use warploom_api::*;

use crate::context::enter;
use crate::copy::{in_symbol, sides};
use crate::{launch, region, registry};

pub fn kernel(node: In<cudaKernelNodeParams>) -> Result<CUDA_KERNEL_NODE_PARAMS> {
    let node = node.read()?;
    Ok(CUDA_KERNEL_NODE_PARAMS {
        func: launch::kernel(node.func)?.1,
        gridDimX: node.gridDim.x,
        gridDimY: node.gridDim.y,
        gridDimZ: node.gridDim.z,
        blockDimX: node.blockDim.x,
        blockDimY: node.blockDim.y,
        blockDimZ: node.blockDim.z,
        sharedMemBytes: node.sharedMemBytes,
        kernelParams: node.kernelParams,
        extra: node.extra,
        ..Default::default()
    })
}

pub fn kernel_of(node: CUgraphNode, result: Out<cudaKernelNodeParams>) -> Result<()> {
    let node = fetch(|kernel| enter()?.cuGraphKernelNodeGetParams_v2(node, kernel))?;
    result.write(cudaKernelNodeParams {
        func: registry::stub_of(node.func).unwrap_or(Pointer(node.kern.0)),
        gridDim: dim3 { x: node.gridDimX, y: node.gridDimY, z: node.gridDimZ },
        blockDim: dim3 { x: node.blockDimX, y: node.blockDimY, z: node.blockDimZ },
        sharedMemBytes: node.sharedMemBytes,
        kernelParams: node.kernelParams,
        extra: node.extra,
    })
}

pub fn copy_to_symbol(
    symbol: Pointer,
    from: Pointer,
    count: usize,
    offset: usize,
    kind: cudaMemcpyKind,
) -> Result<CUDA_MEMCPY3D> {
    region::describe_bytes(in_symbol(symbol, offset, count, sides(kind)?.1)?, from, count, kind)
}

pub fn copy_from_symbol(
    to: Pointer,
    symbol: Pointer,
    count: usize,
    offset: usize,
    kind: cudaMemcpyKind,
) -> Result<CUDA_MEMCPY3D> {
    region::describe_bytes(to, in_symbol(symbol, offset, count, sides(kind)?.0)?, count, kind)
}

pub fn add_copy(
    node: Out<CUgraphNode>,
    graph: CUgraph,
    after: In<CUgraphNode>,
    count: usize,
    copy: CUDA_MEMCPY3D,
) -> Result<()> {
    let current = enter()?;
    current.cuGraphAddMemcpyNode(node, graph, after, count, (&copy).into(), current.handle()?)
}

pub fn set_copy(node: CUgraphNode, copy: CUDA_MEMCPY3D) -> Result<()> {
    enter()?.cuGraphMemcpyNodeSetParams(node, (&copy).into())
}

pub fn update_copy(executable: CUgraphExec, node: CUgraphNode, copy: CUDA_MEMCPY3D) -> Result<()> {
    let current = enter()?;
    current.cuGraphExecMemcpyNodeSetParams(executable, node, (&copy).into(), current.handle()?)
}

/// Calls the driver with its form of a node of any type, and passes back what the call writes into that.
pub fn with_any_node(
    node: Out<cudaGraphNodeParams>,
    call: impl FnOnce(&DriverTable, Out<CUgraphNodeParams>) -> Result<()>,
) -> Result<()> {
    let current = enter()?;
    let mut given = node.read()?;
    // The layouts agree, but for the fields that are set below.
    let mut translated: CUgraphNodeParams = node.cast().read()?;
    let variant = &mut translated.variant;
    match given.type_ {
        cudaGraphNodeTypeKernel => {
            let kernel = kernel(In::from(&given.variant.kernel()).cast())?;
            variant.set_kernel(In::from(&kernel).cast().read()?);
        }
        cudaGraphNodeTypeMemcpy => {
            let mut copy = CUDA_MEMCPY_NODE_PARAMS { copyCtx: current.handle()?, ..Default::default() };
            copy.copyParams = region::describe_box(given.variant.memcpy().copyParams)?;
            variant.set_memcpy(copy);
        }
        cudaGraphNodeTypeMemset => {
            variant.set_memset(CUDA_MEMSET_NODE_PARAMS_v2 { ctx: current.handle()?, ..variant.memset() });
        }
        cudaGraphNodeTypeConditional => {
            variant.set_conditional(CUDA_CONDITIONAL_NODE_PARAMS {
                ctx: current.handle()?,
                ..variant.conditional()
            });
        }
        _ => {}
    }
    call(&current, (&mut translated).into())?;
    match given.type_ {
        cudaGraphNodeTypeMemAlloc => {
            let dptr = translated.variant.alloc().dptr.into();
            given.variant.set_alloc(cudaMemAllocNodeParamsV2 { dptr, ..given.variant.alloc() });
        }
        cudaGraphNodeTypeConditional => {
            let mut conditional = given.variant.conditional();
            conditional.phGraph_out = translated.variant.conditional().phGraph_out;
            given.variant.set_conditional(conditional);
        }
        _ => return Ok(()),
    }
    node.write(given)
}
