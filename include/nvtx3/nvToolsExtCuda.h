/* NVTX's names for the driver API's objects. They have no effect. */
#pragma once

#include "../cuda.h"
#include "nvToolsExt.h"

__WL_NVTX_NAMER(nvtxNameCuDevice, CUdevice)
__WL_NVTX_NAMER(nvtxNameCuContext, CUcontext)
__WL_NVTX_NAMER(nvtxNameCuStream, CUstream)
__WL_NVTX_NAMER(nvtxNameCuEvent, CUevent)

#define nvtxNameCuDevice __WL_NVTX_TEXT(nvtxNameCuDevice)
#define nvtxNameCuContext __WL_NVTX_TEXT(nvtxNameCuContext)
#define nvtxNameCuStream __WL_NVTX_TEXT(nvtxNameCuStream)
#define nvtxNameCuEvent __WL_NVTX_TEXT(nvtxNameCuEvent)
