// What <<<...>>> is compiled into, on the host and in a kernel.
#pragma once

#include "../../cuda_runtime_api.h"

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);

// The runtime API inside kernels, which needs separate compilation (-rdc=true).
//
// The CPU device runs a grid's children in the order of their launches, which is an order that every
// stream and event allows, so those are only names here. A child that cannot be launched fails its
// parent, so a thread never has a last error.
#ifdef __CLANG_RDC__
extern "C" {
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block, unsigned shared_bytes = 0, cudaStream_t stream = 0);
}

#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
#endif

__WL_DEVICE cudaError_t cudaGetLastError() { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaPeekAtLastError() { return cudaSuccess; }

// For the only errors that these functions return.
__WL_DEVICE const char *cudaGetErrorName(cudaError_t error) {
    return error == cudaSuccess ? "cudaSuccess" : error == cudaErrorMemoryAllocation ? "cudaErrorMemoryAllocation" : "cudaErrorInvalidValue";
}
__WL_DEVICE const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaSuccess ? "no error" : error == cudaErrorMemoryAllocation ? "out of memory" : "invalid argument";
}

__WL_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    *stream = nullptr;
    return flags == cudaStreamNonBlocking ? cudaSuccess : cudaErrorInvalidValue;
}
__WL_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    *event = nullptr;
    return flags == cudaEventDisableTiming ? cudaSuccess : cudaErrorInvalidValue;
}
__WL_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }

template <class T> __WL_DEVICE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    *pointer = static_cast<T *>(malloc(bytes));
    return *pointer || !bytes ? cudaSuccess : cudaErrorMemoryAllocation;
}
__WL_DEVICE cudaError_t cudaFree(void *pointer) { return free(pointer), cudaSuccess; }
#endif
