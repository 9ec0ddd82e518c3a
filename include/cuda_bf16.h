/* The upper half of a float: __nv_bfloat16, and the pair __nv_bfloat162. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw { unsigned short x; } __nv_bfloat16_raw;
typedef struct __align__(4) __nv_bfloat162_raw { unsigned short x, y; } __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#define __WL_ONE __nv_bfloat16
#define __WL_TWO __nv_bfloat162
#define __WL_RAW __nv_bfloat16_raw
#define __WL_RAW2 __nv_bfloat162_raw
#define __WL_OPS __warploom::Bfloat16
#define __WL_NAME(before, after) before##bfloat16##after
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __WL_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __WL_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __WL_NO_PAIR_OPERATORS
#endif
#include "warploom/narrow/define.h"

__WL_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

#ifdef __WL_CUDA
/* The instruction is newer than compute capability 8.0. */
#define __WL_DEFINE(T, Word, add) \
    __WL_REDEFINABLE __WL_DEVICE T atomicAdd(T *address, T value) { \
        for (Word guess = 0;;) { \
            T before = __warploom::bit_cast<T>(guess); \
            Word seen = atomicCAS(reinterpret_cast<Word *>(address), guess, __warploom::word(add(before, value))); \
            if (seen == guess) return before; \
            guess = seen; \
        } \
    }
__WL_DEFINE(__nv_bfloat16, unsigned short, __hadd)
__WL_DEFINE(__nv_bfloat162, unsigned, __hadd2)
#undef __WL_DEFINE
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
