//! `cudaDeviceProp`, filled from the driver's attributes in the layouts of CUDA 13 and 12.

use warploom_api::*;

use crate::context::driver_of;

/// Writes the fields that both layouts have, and then those given.
macro_rules! properties {
    ($layout:ident, $result:ident, $device:ident, { $($field:ident: $attribute:ident,)* }) => {{
        $result.required()?;
        let driver = driver_of($device)?;
        // An older driver does not know the newest attributes.
        let get = |attribute| fetch(|value| driver.cuDeviceGetAttribute(value, attribute, $device)).unwrap_or(0);
        let mut name = [0; 256];
        driver.cuDeviceGetName(name.as_mut_slice().into(), 256, $device)?;
        $result.write($layout {
            name,
            uuid: fetch(|uuid| driver.cuDeviceGetUuid_v2(uuid, $device))?,
            totalGlobalMem: fetch(|size| driver.cuDeviceTotalMem_v2(size, $device))?,
            sharedMemPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) as _,
            regsPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK) as _,
            warpSize: get(CU_DEVICE_ATTRIBUTE_WARP_SIZE) as _,
            memPitch: get(CU_DEVICE_ATTRIBUTE_MAX_PITCH) as _,
            maxThreadsPerBlock: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK) as _,
            maxThreadsDim: [
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
            ]
            .map(get),
            maxGridSize: [
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
            ]
            .map(get),
            totalConstMem: get(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY) as _,
            major: get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) as _,
            minor: get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) as _,
            textureAlignment: get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT) as _,
            texturePitchAlignment: get(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT) as _,
            multiProcessorCount: get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) as _,
            integrated: get(CU_DEVICE_ATTRIBUTE_INTEGRATED) as _,
            canMapHostMemory: get(CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY) as _,
            maxTexture1D: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH) as _,
            maxTexture1DMipmap: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH) as _,
            maxTexture2D: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT,
            ]
            .map(get),
            maxTexture2DMipmap: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT,
            ]
            .map(get),
            maxTexture2DLinear: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH,
            ]
            .map(get),
            maxTexture2DGather: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT,
            ]
            .map(get),
            maxTexture3D: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH,
            ]
            .map(get),
            maxTexture3DAlt: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE,
            ]
            .map(get),
            maxTextureCubemap: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH) as _,
            maxTexture1DLayered: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS,
            ]
            .map(get),
            maxTexture2DLayered: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS,
            ]
            .map(get),
            maxTextureCubemapLayered: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS,
            ]
            .map(get),
            maxSurface1D: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH) as _,
            maxSurface2D: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT,
            ]
            .map(get),
            maxSurface3D: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH,
            ]
            .map(get),
            maxSurface1DLayered: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS,
            ]
            .map(get),
            maxSurface2DLayered: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS,
            ]
            .map(get),
            maxSurfaceCubemap: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH) as _,
            maxSurfaceCubemapLayered: [
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH,
                CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS,
            ]
            .map(get),
            surfaceAlignment: get(CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT) as _,
            concurrentKernels: get(CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS) as _,
            ECCEnabled: get(CU_DEVICE_ATTRIBUTE_ECC_ENABLED) as _,
            pciBusID: get(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) as _,
            pciDeviceID: get(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID) as _,
            pciDomainID: get(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID) as _,
            tccDriver: get(CU_DEVICE_ATTRIBUTE_TCC_DRIVER) as _,
            asyncEngineCount: get(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT) as _,
            unifiedAddressing: get(CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING) as _,
            memoryBusWidth: get(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) as _,
            l2CacheSize: get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE) as _,
            persistingL2CacheMaxSize: get(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE) as _,
            maxThreadsPerMultiProcessor: get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) as _,
            streamPrioritiesSupported: get(CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED) as _,
            globalL1CacheSupported: get(CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED) as _,
            localL1CacheSupported: get(CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED) as _,
            sharedMemPerMultiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) as _,
            regsPerMultiprocessor: get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR) as _,
            managedMemory: get(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) as _,
            isMultiGpuBoard: get(CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD) as _,
            multiGpuBoardGroupID: get(CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID) as _,
            hostNativeAtomicSupported: get(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED) as _,
            pageableMemoryAccess: get(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) as _,
            concurrentManagedAccess: get(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) as _,
            computePreemptionSupported: get(CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED) as _,
            canUseHostPointerForRegisteredMem: get(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) as _,
            cooperativeLaunch: get(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) as _,
            sharedMemPerBlockOptin: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) as _,
            pageableMemoryAccessUsesHostPageTables: get(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES) as _,
            directManagedMemAccessFromHost: get(CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST) as _,
            maxBlocksPerMultiProcessor: get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR) as _,
            accessPolicyMaxWindowSize: get(CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE) as _,
            reservedSharedMemPerBlock: get(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK) as _,
            hostRegisterSupported: get(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED) as _,
            sparseCudaArraySupported: get(CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED) as _,
            hostRegisterReadOnlySupported: get(CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED) as _,
            timelineSemaphoreInteropSupported: get(CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED) as _,
            memoryPoolsSupported: get(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) as _,
            gpuDirectRDMASupported: get(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED) as _,
            gpuDirectRDMAFlushWritesOptions: get(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS) as _,
            gpuDirectRDMAWritesOrdering: get(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING) as _,
            memoryPoolSupportedHandleTypes: get(CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES) as _,
            deferredMappingCudaArraySupported: get(CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED) as _,
            ipcEventSupported: get(CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED) as _,
            clusterLaunch: get(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) as _,
            unifiedFunctionPointers: get(CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS) as _,
            clockRate: get(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) as _,
            deviceOverlap: get(CU_DEVICE_ATTRIBUTE_GPU_OVERLAP) as _,
            kernelExecTimeoutEnabled: get(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) as _,
            computeMode: get(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) as _,
            maxTexture1DLinear: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH) as _,
            memoryClockRate: get(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) as _,
            singleToDoublePrecisionPerfRatio: get(CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO) as _,
            cooperativeMultiDeviceLaunch: get(CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH) as _,
            $($field: get($attribute) as _,)*
            ..Default::default()
        })
    }};
}

pub fn current(result: Out<cudaDeviceProp>, device: CUdevice) -> Result<()> {
    properties!(cudaDeviceProp, result, device, {
        deviceNumaConfig: CU_DEVICE_ATTRIBUTE_NUMA_CONFIG,
        deviceNumaId: CU_DEVICE_ATTRIBUTE_NUMA_ID,
        mpsEnabled: CU_DEVICE_ATTRIBUTE_MPS_ENABLED,
        hostNumaId: CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID,
        gpuPciDeviceID: CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID,
        gpuPciSubsystemID: CU_DEVICE_ATTRIBUTE_GPU_PCI_SUBSYSTEM_ID,
        hostNumaMultinodeIpcSupported: CU_DEVICE_ATTRIBUTE_HOST_NUMA_MULTINODE_IPC_SUPPORTED,
    })
}

pub fn of_cuda_12(result: Out<cudaDeviceProp_v12>, device: CUdevice) -> Result<()> {
    properties!(cudaDeviceProp_v12, result, device, {})
}
