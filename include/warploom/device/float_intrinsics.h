// Arithmetic with a stated rounding, which is never fused, and the fast approximations.
#pragma once

#include "conversions.h"

#define __WL_DEFINE(letter, T, suffix, rounding) \
    __WL_DEVICE T __##letter##add_##suffix(T x, T y) { return __nvvm_add_##rounding##_##letter(x, y); } \
    __WL_DEVICE T __##letter##sub_##suffix(T x, T y) { return __nvvm_add_##rounding##_##letter(x, -y); } \
    __WL_DEVICE T __##letter##mul_##suffix(T x, T y) { return __nvvm_mul_##rounding##_##letter(x, y); } \
    __WL_DEVICE T __##letter##div_##suffix(T x, T y) { return __nvvm_div_##rounding##_##letter(x, y); } \
    __WL_DEVICE T __##letter##rcp_##suffix(T x) { return __nvvm_rcp_##rounding##_##letter(x); } \
    __WL_DEVICE T __##letter##sqrt_##suffix(T x) { return __nvvm_sqrt_##rounding##_##letter(x); }
__WL_ROUNDINGS(__WL_DEFINE, f, float)
__WL_ROUNDINGS(__WL_DEFINE, d, double)
#undef __WL_DEFINE

#define __WL_DEFINE(name, letter, T, suffix, rounding) \
    __WL_DEVICE T name##_##suffix(T x, T y, T z) { return __nvvm_fma_##rounding##_##letter(x, y, z); }
__WL_ROUNDINGS(__WL_DEFINE, __fmaf, f, float)
__WL_ROUNDINGS(__WL_DEFINE, __fmaf_ieee, f, float)
__WL_ROUNDINGS(__WL_DEFINE, __fma, d, double)
#undef __WL_DEFINE

// No float's reciprocal root lies so near a rounding boundary that double precision misjudges it.
__WL_DEVICE float __frsqrt_rn(float x) { return float(1 / __builtin_sqrt(double(x))); }
__WL_DEVICE float __saturatef(float x) { return __nvvm_saturate_f(x); }

// One of the hardware's approximations. Under --use_fast_math they flush subnormal numbers to zero.
#ifdef __USE_FAST_MATH__
#define __WL_APPROXIMATE(op) __nvvm_##op##_approx_ftz_f
#else
#define __WL_APPROXIMATE(op) __nvvm_##op##_approx_f
#endif

// glibc declares most of these names for the host, without defining them.
__WL_DEVICE float __fdividef(float x, float y) { return __WL_APPROXIMATE(div)(x, y); }
__WL_DEVICE float __exp2f(float x) { return __WL_APPROXIMATE(ex2)(x); }
__WL_DEVICE float __expf(float x) { return __exp2f(x * 1.44269504f); }
__WL_DEVICE float __exp10f(float x) { return __exp2f(x * 3.32192809f); }
__WL_DEVICE float __log2f(float x) { return __WL_APPROXIMATE(lg2)(x); }
__WL_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
__WL_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
__WL_DEVICE float __powf(float x, float y) { return __exp2f(y * __log2f(x)); }
__WL_DEVICE float __sinf(float x) { return __WL_APPROXIMATE(sin)(x); }
__WL_DEVICE float __cosf(float x) { return __WL_APPROXIMATE(cos)(x); }
__WL_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__WL_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__WL_DEVICE float __tanhf(float x) {
    asm("tanh.approx.f32 %0, %1;" : "=f"(x) : "f"(x));
    return x;
}
