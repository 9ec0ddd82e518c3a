/* IEEE half precision: __half, and the pair __half2. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "vector_functions.h"

typedef struct __align__(2) __half_raw { unsigned short x; } __half_raw;
typedef struct __align__(4) __half2_raw { unsigned short x, y; } __half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

#include "warploom/narrow/instructions.h"

#define __WL_ONE __half
#define __WL_TWO __half2
#define __WL_RAW __half_raw
#define __WL_RAW2 __half2_raw
#define __WL_OPS __warploom::Half
#define __WL_NAME(before, after) before##half##after
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __WL_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __WL_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __WL_NO_PAIR_OPERATORS
#endif
#include "warploom/narrow/define.h"

__WL_BOTH __half2 __half2half2(__half a) { return {a, a}; }

#ifdef __WL_CUDA
#define __WL_DEFINE(T, type, reg) \
    __WL_REDEFINABLE __WL_DEVICE T atomicAdd(T *address, T value) { \
        auto word = __warploom::word(value); \
        asm volatile("atom.add.noftz." type " %0, [%1], %2;" : "=" reg(word) : "l"(address), reg(word) : "memory"); \
        return __warploom::bit_cast<T>(word); \
    }
__WL_DEFINE(__half, "f16", "h")
__WL_DEFINE(__half2, "f16x2", "r")
#undef __WL_DEFINE
#endif

#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
typedef __half nv_half, __nv_half;
typedef __half2 nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
