// What <<<...>>> is compiled into, on the host and in a kernel.
#pragma once

#include "../../cuda_runtime_api.h"

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                cudaStream_t stream = 0);

extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);

// The runtime API inside kernels, which needs separate compilation (-rdc=true).
//
// The CPU device runs a grid's children in the order of their launches, which is an order that every
// stream and event allows, so those are only names here.
#ifdef __CLANG_RDC__
extern "C" {
__device__ cudaError_t __cudaSwapLastError(cudaError_t error);
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes = 0, cudaStream_t stream = 0);
}

#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
#endif

namespace __warploom {
__WL_DEVICE cudaError_t fail(cudaError_t error) { return __cudaSwapLastError(error), error; }
} // namespace __warploom

__WL_DEVICE cudaError_t cudaGetLastError() { return __cudaSwapLastError(cudaSuccess); }
__WL_DEVICE cudaError_t cudaPeekAtLastError() { return __warploom::fail(cudaGetLastError()); }

// For the only errors that these functions return.
__WL_DEVICE const char *cudaGetErrorName(cudaError_t error) {
    return error == cudaSuccess                     ? "cudaSuccess"
           : error == cudaErrorMemoryAllocation     ? "cudaErrorMemoryAllocation"
           : error == cudaErrorInvalidConfiguration ? "cudaErrorInvalidConfiguration"
                                                    : "cudaErrorInvalidValue";
}
__WL_DEVICE const char *cudaGetErrorString(cudaError_t error) {
    return error == cudaSuccess                     ? "no error"
           : error == cudaErrorMemoryAllocation     ? "out of memory"
           : error == cudaErrorInvalidConfiguration ? "invalid configuration argument"
                                                    : "invalid argument";
}

__WL_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    *stream = nullptr;
    return flags == cudaStreamNonBlocking ? cudaSuccess : __warploom::fail(cudaErrorInvalidValue);
}
__WL_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    *event = nullptr;
    return flags == cudaEventDisableTiming ? cudaSuccess : __warploom::fail(cudaErrorInvalidValue);
}
__WL_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__WL_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }

namespace __warploom {
// Copies, or with no source fills. It is a kernel, so that it takes its turn among the other children.
template <class Byte> static __global__ void move_bytes(Byte *to, const Byte *from, Byte fill, size_t count) {
    for (size_t i = threadIdx.x; i < count; i += blockDim.x) to[i] = from ? from[i] : fill;
}

template <class Byte>
__WL_DEVICE cudaError_t queue_move(Byte *to, const void *from, int fill, size_t count, cudaStream_t stream) {
    struct Parameters { Byte *to; const void *from; Byte fill; size_t count; };
    void *buffer = cudaGetParameterBuffer(alignof(Parameters), sizeof(Parameters));
    *static_cast<Parameters *>(buffer) = {to, from, Byte(fill), count};
    return cudaLaunchDevice((void *)move_bytes<Byte>, buffer, 1, 256, 0, stream);
}
} // namespace __warploom

// Templates, so that only a program that calls them gets the kernel.
template <class Byte = char>
__WL_DEVICE cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                        cudaStream_t stream = 0) {
    if (!from || (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault))
        return __warploom::fail(cudaErrorInvalidValue);
    return __warploom::queue_move(static_cast<Byte *>(to), from, 0, bytes, stream);
}
template <class Byte = char>
__WL_DEVICE cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream = 0) {
    return __warploom::queue_move(static_cast<Byte *>(to), nullptr, byte, bytes, stream);
}

template <class T> __WL_DEVICE cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    *pointer = static_cast<T *>(malloc(bytes));
    return *pointer || !bytes ? cudaSuccess : __warploom::fail(cudaErrorMemoryAllocation);
}
__WL_DEVICE cudaError_t cudaFree(void *pointer) { return free(pointer), cudaSuccess; }
#endif
