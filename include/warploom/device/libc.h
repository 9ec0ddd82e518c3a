// The part of the C library that device code has.
#pragma once

#include "../../host_defines.h"

#include <stddef.h>

extern "C" {
// The driver supplies these four. clang turns a call of printf into one of vprintf.
__device__ int vprintf(const char *format, const char *arguments);
__device__ void *malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void *pointer) __attribute__((nothrow));
__device__ void __assertfail(const char *condition, const char *file, unsigned line, const char *function,
                             size_t char_size);

__device__ int printf(const char *format, ...);
}

// What glibc's assert macro calls. It wins over the declaration in ../system/assert.h.
__WL_REDEFINABLE __WL_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line,
                                                const char *function) {
    __assertfail(condition, file, line, function, 1);
}

__WL_DEVICE void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
__WL_DEVICE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

__WL_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__WL_DEVICE long clock() { return clock64(); }

__WL_DEVICE void __trap() { asm volatile("trap;"); }
__WL_DEVICE void __brkpt() { asm volatile("brkpt;"); }
__WL_DEVICE void __prof_trigger(int) {}

// What the table of an abstract class holds in place of a function.
extern "C" __device__ inline void __cxa_pure_virtual() { __trap(); }
extern "C" __device__ inline void __cxa_deleted_virtual() { __trap(); }
