/* NVTX's names for the runtime API's objects. They have no effect. */
#pragma once

#include "../driver_types.h"
#include "nvToolsExt.h"

__WL_NVTX_NAMER(nvtxNameCudaDevice, int)
__WL_NVTX_NAMER(nvtxNameCudaStream, cudaStream_t)
__WL_NVTX_NAMER(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice __WL_NVTX_TEXT(nvtxNameCudaDevice)
#define nvtxNameCudaStream __WL_NVTX_TEXT(nvtxNameCudaStream)
#define nvtxNameCudaEvent __WL_NVTX_TEXT(nvtxNameCudaEvent)
