//! Which code answers each runtime function.

use warploom_api::*;

use crate::context::{self, Current, driver_of, enter};
use crate::launch::with_kernel;
use crate::region::End;
use crate::registry::Kind;
use crate::{array, copy, device, graph, last_error, launch, memory, properties, region, registry, texture};

pub static TABLE: RuntimeTable = runtime_table! {
    // What compilers call
    __cudaRegisterFatBinary => registry::register_image,
    __cudaRegisterFatBinaryEnd => |_| Ok(()),
    __cudaUnregisterFatBinary => registry::unregister_image,
    __cudaRegisterFunction => |image, stub, name| registry::register(Kind::Kernel, image, stub, name),
    __cudaRegisterVar => |image, shadow, _, name| registry::register(Kind::Variable, image, shadow, name),
    __cudaRegisterManagedVar => |image, slot, _, name| registry::register(Kind::ManagedSlot, image, slot, name),
    __cudaInitModule => registry::fill_managed_slots,
    __warploomManagedAddress => registry::managed_address,
    // Only `__cudaLaunchKernel` gets this handle, and it finds a stub faster than a kernel.
    __cudaGetKernel => |kernel, stub| kernel.write(CUkernel(stub.0)),
    __cudaPushCallConfiguration => launch::push_configuration,
    __cudaPopCallConfiguration => launch::pop_configuration,

    // Errors and versions
    cudaGetLastError => last_error::take,
    cudaPeekAtLastError => last_error::peek,
    cudaGetErrorName => last_error::name,
    cudaGetErrorString => last_error::message,
    cudaDriverGetVersion => device::driver_version,
    cudaRuntimeGetVersion => |version| version.write(CUDART_VERSION as i32),
    cudaGetDriverEntryPoint => |name, address, flags, status| {
        device::entry_point(name, address, CUDART_VERSION, flags, status)
    },
    cudaGetDriverEntryPointByVersion => device::entry_point,

    // Devices
    cudaGetDeviceCount => device::count,
    cudaGetDevice => |device| device.write(context::device()?),
    cudaSetDevice => context::set_device,
    cudaInitDevice => device::initialise,
    cudaChooseDevice => device::choose,
    cudaSetValidDevices => device::set_valid,
    cudaGetDeviceFlags => device::flags,
    cudaSetDeviceFlags => |flags| device::set_flags(context::device()?, flags),
    cudaGetDeviceProperties => properties::current,
    cudaGetDeviceProperties_v2 => properties::of_cuda_12,
    cudaDeviceGetAttribute => |value, name, device| driver_of(device)?.cuDeviceGetAttribute(value, name, device),
    // Every device has doubles, so these leave the number as it is.
    cudaSetDoubleForDevice => |_| Ok(()),
    cudaSetDoubleForHost => |_| Ok(()),
    cudaDeviceReset => device::reset,
    cudaThreadExit => device::reset,
    cudaDeviceEnablePeerAccess => device::enable_peer,
    cudaDeviceDisablePeerAccess => device::disable_peer,

    // Streams and events
    cudaStreamCreate => |stream| enter()?.cuStreamCreate(stream, cudaStreamDefault),
    cudaEventCreate => |event| enter()?.cuEventCreate(event, cudaEventDefault),

    // Kernels
    cudaLaunchKernel => launch::launch,
    cudaLaunchKernelExC => launch::launch_extended,
    cudaLaunchCooperativeKernel => launch::launch_cooperative,
    cudaGetKernel => |kernel, stub| kernel.write(registry::kernel(stub)?),
    cudaKernelSetAttributeForDevice => |kernel, name, value, device| {
        driver_of(device)?.cuKernelSetAttribute(name, value, kernel, device)
    },
    cudaGetFuncBySymbol => |function, stub| function.write(launch::kernel(stub)?.1),
    cudaFuncGetAttributes => launch::attributes,
    cudaFuncSetAttribute => |stub, name, value| with_kernel(stub, |cu, f| cu.cuFuncSetAttribute(f, name, value)),
    cudaFuncSetCacheConfig => |stub, config| with_kernel(stub, |cu, f| cu.cuFuncSetCacheConfig(f, config)),
    cudaFuncSetSharedMemConfig => |stub, config| with_kernel(stub, |cu, f| cu.cuFuncSetSharedMemConfig(f, config)),
    cudaFuncGetName => |name, stub| with_kernel(stub, |cu, f| cu.cuFuncGetName(name, f)),
    cudaFuncGetParamInfo => |stub, index, offset, size| {
        with_kernel(stub, |cu, f| cu.cuFuncGetParamInfo(f, index, offset, size))
    },
    cudaOccupancyMaxActiveBlocksPerMultiprocessor => |blocks, stub, threads, shared| {
        with_kernel(stub, |cu, f| cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, f, threads, shared))
    },
    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags => |blocks, stub, threads, shared, flags| {
        let (current, function) = launch::kernel(stub)?;
        current.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, flags)
    },
    cudaOccupancyAvailableDynamicSMemPerBlock => |shared, stub, blocks, threads| {
        with_kernel(stub, |cu, f| cu.cuOccupancyAvailableDynamicSMemPerBlock(shared, f, blocks, threads))
    },
    cudaOccupancyMaxActiveClusters => |count, stub, config| {
        let config = launch::driver_config(config)?;
        with_kernel(stub, |cu, f| cu.cuOccupancyMaxActiveClusters(count, f, (&config).into()))
    },
    cudaOccupancyMaxPotentialClusterSize => |size, stub, config| {
        let config = launch::driver_config(config)?;
        with_kernel(stub, |cu, f| cu.cuOccupancyMaxPotentialClusterSize(size, f, (&config).into()))
    },

    // Memory
    cudaMalloc => memory::allocate,
    cudaMallocHost => |result, size| memory::allocate_host(result, size, cudaHostAllocDefault),
    cudaHostAlloc => memory::allocate_host,
    cudaMallocManaged => memory::allocate_managed,
    cudaMallocPitch => memory::allocate_pitched,
    cudaMalloc3D => memory::allocate_3d,
    cudaPointerGetAttributes => memory::pointer_attributes,
    cudaGetSymbolAddress => |address, symbol| address.write(registry::variable(enter()?, symbol)?.0),
    cudaGetSymbolSize => |size, symbol| size.write(registry::variable(enter()?, symbol)?.1),
    cudaMemset => |to, value, count| memory::fill(to, value, count, None),
    cudaMemsetAsync => |to, value, count, stream| memory::fill(to, value, count, Some(stream)),
    cudaMemset2D => |to, pitch, value, width, height| memory::fill_2d(to, pitch, value, width, height, None),
    cudaMemset2DAsync => |to, pitch, value, width, height, stream| {
        memory::fill_2d(to, pitch, value, width, height, Some(stream))
    },
    cudaMemset3D => |to, value, extent| memory::fill_3d(to, value, extent, None),
    cudaMemset3DAsync => |to, value, extent, stream| memory::fill_3d(to, value, extent, Some(stream)),

    // Copies
    cudaMemcpy => |to, from, count, kind| copy::bytes(to, from, count, kind, None),
    cudaMemcpyAsync => |to, from, count, kind, stream| copy::bytes(to, from, count, kind, Some(stream)),
    cudaMemcpyPeer => |to, to_device, from, from_device, count| {
        copy::between_peers(to, to_device, from, from_device, count, None)
    },
    cudaMemcpyPeerAsync => |to, to_device, from, from_device, count, stream| {
        copy::between_peers(to, to_device, from, from_device, count, Some(stream))
    },
    cudaMemcpyBatchAsync => copy::batch,
    cudaMemcpyToSymbol => |to, from, count, offset, kind| copy::to_symbol(to, from, count, offset, kind, None),
    cudaMemcpyToSymbolAsync => |to, from, count, offset, kind, stream| {
        copy::to_symbol(to, from, count, offset, kind, Some(stream))
    },
    cudaMemcpyFromSymbol => |to, from, count, offset, kind| copy::from_symbol(to, from, count, offset, kind, None),
    cudaMemcpyFromSymbolAsync => |to, from, count, offset, kind, stream| {
        copy::from_symbol(to, from, count, offset, kind, Some(stream))
    },
    cudaMemcpy2D => |to, to_pitch, from, from_pitch, width, height, kind| {
        region::rectangle(End::pitched(to, to_pitch), End::pitched(from, from_pitch), width, height, kind, None)
    },
    cudaMemcpy2DAsync => |to, to_pitch, from, from_pitch, width, height, kind, stream| {
        let (to, from) = (End::pitched(to, to_pitch), End::pitched(from, from_pitch));
        region::rectangle(to, from, width, height, kind, Some(stream))
    },
    cudaMemcpy2DToArray => |to, x, y, from, pitch, width, height, kind| {
        region::rectangle(End::array(to, x, y), End::pitched(from, pitch), width, height, kind, None)
    },
    cudaMemcpy2DToArrayAsync => |to, x, y, from, pitch, width, height, kind, stream| {
        region::rectangle(End::array(to, x, y), End::pitched(from, pitch), width, height, kind, Some(stream))
    },
    cudaMemcpy2DFromArray => |to, pitch, from, x, y, width, height, kind| {
        region::rectangle(End::pitched(to, pitch), End::array(from, x, y), width, height, kind, None)
    },
    cudaMemcpy2DFromArrayAsync => |to, pitch, from, x, y, width, height, kind, stream| {
        region::rectangle(End::pitched(to, pitch), End::array(from, x, y), width, height, kind, Some(stream))
    },
    cudaMemcpy2DArrayToArray => |to, to_x, to_y, from, from_x, from_y, width, height, kind| {
        let (to, from) = (End::array(to, to_x, to_y), End::array(from, from_x, from_y));
        region::rectangle(to, from, width, height, kind, None)
    },
    cudaMemcpyToArray => |to, x, y, from, count, kind| {
        region::wrapping(End::array(to, x, y), End::pitched(from, 0), count, kind, None)
    },
    cudaMemcpyToArrayAsync => |to, x, y, from, count, kind, stream| {
        region::wrapping(End::array(to, x, y), End::pitched(from, 0), count, kind, Some(stream))
    },
    cudaMemcpyFromArray => |to, from, x, y, count, kind| {
        region::wrapping(End::pitched(to, 0), End::array(from, x, y), count, kind, None)
    },
    cudaMemcpyFromArrayAsync => |to, from, x, y, count, kind, stream| {
        region::wrapping(End::pitched(to, 0), End::array(from, x, y), count, kind, Some(stream))
    },
    cudaMemcpyArrayToArray => |to, to_x, to_y, from, from_x, from_y, count, kind| {
        region::wrapping(End::array(to, to_x, to_y), End::array(from, from_x, from_y), count, kind, None)
    },
    cudaMemcpy3D => |copy| region::volume(copy, None),
    cudaMemcpy3DAsync => |copy, stream| region::volume(copy, Some(stream)),
    cudaMemcpy3DPeer => |copy| region::volume_between_peers(copy, None),
    cudaMemcpy3DPeerAsync => |copy, stream| region::volume_between_peers(copy, Some(stream)),

    // Arrays, textures and surfaces
    cudaCreateChannelDesc => |x, y, z, w, f| Ok(cudaChannelFormatDesc { x, y, z, w, f }),
    cudaGetChannelDesc => |channels, array| channels.write(array::channels_of(array)?),
    cudaMallocArray => |array, channels, width, height, flags| {
        array::allocate(array, channels, cudaExtent { width, height, depth: 0 }, flags)
    },
    cudaMalloc3DArray => array::allocate,
    cudaMallocMipmappedArray => array::allocate_mipmapped,
    cudaFreeArray => array::free,
    cudaFreeMipmappedArray => array::free_mipmapped,
    cudaArrayGetInfo => array::info,
    cudaDeviceGetTexture1DLinearMaxWidth => array::widest_linear_texture,
    cudaCreateTextureObject => texture::create,
    cudaDestroyTextureObject => texture::destroy,
    cudaGetTextureObjectResourceDesc => texture::resource,
    cudaGetTextureObjectTextureDesc => texture::sampling,
    cudaGetTextureObjectResourceViewDesc => texture::view,
    cudaCreateSurfaceObject => texture::create_surface,
    cudaGetSurfaceObjectResourceDesc => texture::surface_resource,

    // Graphs
    cudaGraphAddKernelNode => |node, graph, after, count, kernel| {
        enter()?.cuGraphAddKernelNode_v2(node, graph, after, count, (&graph::kernel(kernel)?).into())
    },
    cudaGraphKernelNodeGetParams => graph::kernel_of,
    cudaGraphKernelNodeSetParams => |node, kernel| {
        enter()?.cuGraphKernelNodeSetParams_v2(node, (&graph::kernel(kernel)?).into())
    },
    cudaGraphExecKernelNodeSetParams => |executable, node, kernel| {
        enter()?.cuGraphExecKernelNodeSetParams_v2(executable, node, (&graph::kernel(kernel)?).into())
    },
    cudaGraphAddMemsetNode => |node, graph, after, count, fill| {
        let current = enter()?;
        current.cuGraphAddMemsetNode(node, graph, after, count, fill, current.handle()?)
    },
    cudaGraphExecMemsetNodeSetParams => |executable, node, fill| {
        let current = enter()?;
        current.cuGraphExecMemsetNodeSetParams(executable, node, fill, current.handle()?)
    },
    cudaGraphAddMemcpyNode => |node, graph, after, count, copy| {
        graph::add_copy(node, graph, after, count, region::describe_box(copy.read()?)?)
    },
    cudaGraphAddMemcpyNode1D => |node, graph, after, count, to, from, size, kind| {
        graph::add_copy(node, graph, after, count, region::describe_bytes(to, from, size, kind)?)
    },
    cudaGraphAddMemcpyNodeToSymbol => |node, graph, after, count, to, from, size, offset, kind| {
        graph::add_copy(node, graph, after, count, graph::copy_to_symbol(to, from, size, offset, kind)?)
    },
    cudaGraphAddMemcpyNodeFromSymbol => |node, graph, after, count, to, from, size, offset, kind| {
        graph::add_copy(node, graph, after, count, graph::copy_from_symbol(to, from, size, offset, kind)?)
    },
    cudaGraphMemcpyNodeGetParams => |node, copy| {
        copy.write(region::runtime_box(fetch(|copy| enter()?.cuGraphMemcpyNodeGetParams(node, copy))?)?)
    },
    cudaGraphMemcpyNodeSetParams => |node, copy| graph::set_copy(node, region::describe_box(copy.read()?)?),
    cudaGraphMemcpyNodeSetParams1D => |node, to, from, size, kind| {
        graph::set_copy(node, region::describe_bytes(to, from, size, kind)?)
    },
    cudaGraphMemcpyNodeSetParamsToSymbol => |node, to, from, size, offset, kind| {
        graph::set_copy(node, graph::copy_to_symbol(to, from, size, offset, kind)?)
    },
    cudaGraphMemcpyNodeSetParamsFromSymbol => |node, to, from, size, offset, kind| {
        graph::set_copy(node, graph::copy_from_symbol(to, from, size, offset, kind)?)
    },
    cudaGraphExecMemcpyNodeSetParams => |executable, node, copy| {
        graph::update_copy(executable, node, region::describe_box(copy.read()?)?)
    },
    cudaGraphExecMemcpyNodeSetParams1D => |executable, node, to, from, size, kind| {
        graph::update_copy(executable, node, region::describe_bytes(to, from, size, kind)?)
    },
    cudaGraphExecMemcpyNodeSetParamsToSymbol => |executable, node, to, from, size, offset, kind| {
        graph::update_copy(executable, node, graph::copy_to_symbol(to, from, size, offset, kind)?)
    },
    cudaGraphExecMemcpyNodeSetParamsFromSymbol => |executable, node, to, from, size, offset, kind| {
        graph::update_copy(executable, node, graph::copy_from_symbol(to, from, size, offset, kind)?)
    },
    cudaGraphMemFreeNodeGetParams => |node, address| enter()?.cuGraphMemFreeNodeGetParams(node, address.cast()),
    cudaGraphConditionalHandleCreate => |handle, graph, value, flags| {
        let current = enter()?;
        current.cuGraphConditionalHandleCreate(handle, graph, current.handle()?, value, flags)
    },
    cudaGraphAddNode => |node, graph, after, edges, count, any| {
        graph::with_any_node(any, |cu, any| cu.cuGraphAddNode_v2(node, graph, after, edges, count, any))
    },
    cudaGraphAddNode_v12 => |node, graph, after, count, any| {
        graph::with_any_node(any, |cu, any| cu.cuGraphAddNode_v2(node, graph, after, In::NULL, count, any))
    },
    cudaGraphNodeSetParams => |node, any| graph::with_any_node(any, |cu, any| cu.cuGraphNodeSetParams(node, any)),
    cudaGraphExecNodeSetParams => |executable, node, any| {
        graph::with_any_node(any, |cu, any| cu.cuGraphExecNodeSetParams(executable, node, any))
    };
    ..RuntimeTable::forwarding::<Current>()
};
