// What every .cu file starts with. The toolchain precompiles this file.
#include <cuda_runtime.h>

namespace __warploom {
// The toolchain puts this in place of a call that device code cannot make. T is what the call would give.
template <class T> __WL_BOTH T host_only() { __builtin_trap(); }
} // namespace __warploom

// <<<...>>> calls cudaLaunchKernel by that very name, which the macro for per-thread streams has renamed.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#pragma push_macro("cudaLaunchKernel")
#undef cudaLaunchKernel
static cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t) __asm__("cudaLaunchKernel");
__attribute__((used)) static cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                                          size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel_ptsz(kernel, grid, block, arguments, shared_bytes, stream);
}
#pragma pop_macro("cudaLaunchKernel")
#endif
