// Asynchronous copies from global to shared memory. Before compute capability 8.0 they finish at once.
#pragma once

#include "cuda_runtime.h"

#ifdef __WL_CUDA
// Copies 4, 8 or 16 bytes, which are aligned to their size. The last `zeros` bytes are cleared, not read.
__WL_DEVICE void __pipeline_memcpy_async(void *__restrict__ shared, const void *__restrict__ global, size_t bytes,
                                         size_t zeros = 0) {
#if __CUDA_ARCH__ >= 800
    unsigned to = __cvta_generic_to_shared(shared), read = bytes - zeros;
    size_t from = __cvta_generic_to_global(global);
    if (bytes == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from), "r"(read) : "memory");
    else if (bytes == 8)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(to), "l"(from), "r"(read) : "memory");
    else if (bytes == 4)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(from), "r"(read) : "memory");
    else __trap();
#else
    memcpy(shared, global, bytes - zeros);
    memset(static_cast<char *>(shared) + bytes - zeros, 0, zeros);
#endif
}

__WL_DEVICE void __pipeline_commit() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all batches but the latest `pending`. The instruction takes a constant; waiting for more is harmless.
__WL_DEVICE void __pipeline_wait_prior(size_t pending) {
#if __CUDA_ARCH__ >= 800
#define __WL_CASE(count) \
    if (pending >= count) { \
        asm volatile("cp.async.wait_group " #count ";" ::: "memory"); \
        return; \
    }
    __WL_CASE(8) __WL_CASE(7) __WL_CASE(6) __WL_CASE(5) __WL_CASE(4) __WL_CASE(3) __WL_CASE(2) __WL_CASE(1) __WL_CASE(0)
#undef __WL_CASE
#endif
}

// Makes a barrier wait for this thread's copies so far.
__WL_DEVICE void __pipeline_arrive_on(__UINT64_TYPE__ *barrier) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(unsigned(__cvta_generic_to_shared(barrier)))
                 : "memory");
#endif
}
#endif
