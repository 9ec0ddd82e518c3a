// Conversions with a stated rounding, and reinterpretations of bits.
#pragma once

#include "bits.h"

// X(..., CUDA's suffix, PTX's suffix) for each rounding: nearest, zero, up and down.
#define __WL_ROUNDINGS(X, ...) X(__VA_ARGS__, rn, rn) X(__VA_ARGS__, rz, rz) X(__VA_ARGS__, ru, rp) X(__VA_ARGS__, \
    rd, rm)

#define __WL_DEFINE(name, From, To, builtin, suffix, rounding) \
    __WL_DEVICE To name##_##suffix(From x) { return __nvvm_##builtin##_##rounding(x); }
__WL_ROUNDINGS(__WL_DEFINE, __float2int, float, int, f2i)
__WL_ROUNDINGS(__WL_DEFINE, __float2uint, float, unsigned, f2ui)
__WL_ROUNDINGS(__WL_DEFINE, __float2ll, float, long long, f2ll)
__WL_ROUNDINGS(__WL_DEFINE, __float2ull, float, unsigned long long, f2ull)
__WL_ROUNDINGS(__WL_DEFINE, __double2int, double, int, d2i)
__WL_ROUNDINGS(__WL_DEFINE, __double2uint, double, unsigned, d2ui)
__WL_ROUNDINGS(__WL_DEFINE, __double2ll, double, long long, d2ll)
__WL_ROUNDINGS(__WL_DEFINE, __double2ull, double, unsigned long long, d2ull)
__WL_ROUNDINGS(__WL_DEFINE, __double2float, double, float, d2f)
#undef __WL_DEFINE

// In assembly, because LLVM 19 turns its built-ins that round towards zero into ones that round to nearest.
#define __WL_DEFINE(name, From, To, types, from, to, suffix, rounding) \
    __WL_DEVICE To name##_##suffix(From x) { \
        To result; \
        asm("cvt." #rounding "." types " %0, %1;" : "=" to(result) : from(x)); \
        return result; \
    }
__WL_ROUNDINGS(__WL_DEFINE, __int2float, int, float, "f32.s32", "r", "f")
__WL_ROUNDINGS(__WL_DEFINE, __uint2float, unsigned, float, "f32.u32", "r", "f")
__WL_ROUNDINGS(__WL_DEFINE, __ll2float, long long, float, "f32.s64", "l", "f")
__WL_ROUNDINGS(__WL_DEFINE, __ull2float, unsigned long long, float, "f32.u64", "l", "f")
__WL_ROUNDINGS(__WL_DEFINE, __ll2double, long long, double, "f64.s64", "l", "d")
__WL_ROUNDINGS(__WL_DEFINE, __ull2double, unsigned long long, double, "f64.u64", "l", "d")
#undef __WL_DEFINE

__WL_DEVICE double __int2double_rn(int x) { return x; }
__WL_DEVICE double __uint2double_rn(unsigned x) { return x; }

#define __WL_DEFINE(name, From, To) \
    __WL_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__WL_DEFINE(__float_as_int, float, int)
__WL_DEFINE(__float_as_uint, float, unsigned)
__WL_DEFINE(__int_as_float, int, float)
__WL_DEFINE(__uint_as_float, unsigned, float)
__WL_DEFINE(__double_as_longlong, double, long long)
__WL_DEFINE(__longlong_as_double, long long, double)
#undef __WL_DEFINE

__WL_DEVICE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
__WL_DEVICE int __double2loint(double x) { return int(__double_as_longlong(x)); }
__WL_DEVICE double __hiloint2double(int high, int low) {
    return __longlong_as_double(__warploom::u64(high) << 32 | unsigned(low));
}
