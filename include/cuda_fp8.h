/* Eight-bit floating-point storage types, alone and in packs of two and four. They have no arithmetic. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

namespace __warploom {

template <class Format> struct Fp8 {
    __WL_BOTH u8 round(double x, bool saturate = true) { return u8(Format::round(x, cudaRoundNearest, saturate)); }
    __WL_BOTH float widen(u8 bits) { return Format::widen(bits); }
};
typedef Fp8<NarrowFormat<4, 3, 0x7e>> Fp8_e4m3;
typedef Fp8<NarrowFormat<5, 2, 0x7b>> Fp8_e5m2;

// A power of two with no sign. It serves as a scale, so it rounds up unless told otherwise.
struct Fp8_e8m0 {
    __WL_BOTH u8 round(double x, bool saturate = true, cudaRoundMode mode = cudaRoundPosInf) {
        u64 magnitude = bit_cast<u64>(x) << 1 >> 1;
        int exponent = int((magnitude + (mode == cudaRoundPosInf ? (1ull << 52) - 1 : 0)) >> 52) - 1023 + 127;
        return u8(x != x ? 255 : exponent < 0 ? 0 : exponent > 254 ? 255 - saturate : exponent);
    }
    __WL_BOTH float widen(u8 bits) {
        return bit_cast<float>(bits == 255 ? 0x7fffffffu : bits == 0 ? 1u << 22 : u32(bits) << 23);
    }
};

} // namespace __warploom

#define __WL_FROM(name, T, ...) \
    __WL_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T x, __nv_saturation_t saturate, \
        __nv_fp8_interpretation_t format) { \
        return format == __NV_E4M3 ? __warploom::Fp8_e4m3::round(__VA_ARGS__, saturate) \
            : __warploom::Fp8_e5m2::round(__VA_ARGS__, saturate); \
    }
#define __WL_FROM_PAIR(name, Pair, scalar, T) \
    __WL_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##_to_fp8x2(Pair v, __nv_saturation_t saturate, \
        __nv_fp8_interpretation_t format) { \
        return __nv_fp8x2_storage_t(__nv_cvt_##scalar##_to_fp8(T{v.x}, saturate, format) | \
                                    __nv_cvt_##scalar##_to_fp8(T{v.y}, saturate, format) << 8); \
    }
__WL_FROM(double, double, x) __WL_FROM_PAIR(double2, double2, double, double)
__WL_FROM(float, float, x) __WL_FROM_PAIR(float2, float2, float, float)
__WL_FROM(halfraw, __half_raw, __half2float(x)) __WL_FROM_PAIR(halfraw2, __half2_raw, halfraw, __half_raw)
__WL_FROM(bfloat16raw, __nv_bfloat16_raw, __bfloat162float(x))
__WL_FROM_PAIR(bfloat16raw2, __nv_bfloat162_raw, bfloat16raw, __nv_bfloat16_raw)
#undef __WL_FROM_PAIR
#undef __WL_FROM

__WL_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t format) {
    return __float2half(format == __NV_E4M3 ? __warploom::Fp8_e4m3::widen(x) : __warploom::Fp8_e5m2::widen(x));
}
__WL_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(x), format).x,
            __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t(x >> 8), format).x};
}
__WL_BOTH __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double x, __nv_saturation_t saturate, cudaRoundMode mode) {
    return __warploom::Fp8_e8m0::round(x, saturate, mode);
}
__WL_BOTH __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, __nv_saturation_t saturate, cudaRoundMode mode) {
    return __warploom::Fp8_e8m0::round(x, saturate, mode);
}
__WL_BOTH __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_e8m0(__nv_bfloat16_raw x, __nv_saturation_t saturate,
                                                          cudaRoundMode mode) {
    return __warploom::Fp8_e8m0::round(__bfloat162float(x), saturate, mode);
}
__WL_BOTH __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
    return __float2bfloat16(__warploom::Fp8_e8m0::widen(x));
}

// The classes' conversions are explicit, and saturate.
#define __WL_EXPLICIT __WL_BOTH_METHOD explicit
#define __WL_DEFINE(One, Two, Four, Format) \
    struct One { \
        __nv_fp8_storage_t __x; \
        One() = default; \
        __WL_EXPLICIT One(double x) : __x(Format::round(x)) {} \
        __WL_EXPLICIT One(__half x) : One(__half2float(x)) {} \
        __WL_EXPLICIT One(__nv_bfloat16 x) : One(__bfloat162float(x)) {} \
        __WL_EXPLICIT operator float() const { return Format::widen(__x); } \
        __WL_EXPLICIT operator double() const { return Format::widen(__x); } \
        __WL_EXPLICIT operator bool() const { return Format::widen(__x) != 0; } \
        __WL_EXPLICIT operator __half() const { return __float2half(Format::widen(__x)); } \
        __WL_EXPLICIT operator __nv_bfloat16() const { return __float2bfloat16(Format::widen(__x)); } \
        template <class Integer, typename __warploom::IfInteger<Integer>::Type = 0> \
        __WL_EXPLICIT operator Integer() const { \
            return __warploom::round_to_integer<Integer>(Format::widen(__x), cudaRoundZero); \
        } \
    }; \
    struct Two { \
        __nv_fp8x2_storage_t __x; \
        Two() = default; \
        __WL_EXPLICIT Two(double2 v) : __x(__nv_fp8x2_storage_t(Format::round(v.x) | Format::round(v.y) << 8)) {} \
        __WL_EXPLICIT Two(float2 v) : Two(double2{v.x, v.y}) {} \
        __WL_EXPLICIT Two(__half2 v) : Two(__half22float2(v)) {} \
        __WL_EXPLICIT Two(__nv_bfloat162 v) : Two(__bfloat1622float2(v)) {} \
        __WL_EXPLICIT operator float2() const { return {Format::widen(__x & 255), Format::widen(__x >> 8)}; } \
        __WL_EXPLICIT operator __half2() const { return __float22half2_rn(float2(*this)); } \
        __WL_EXPLICIT operator __nv_bfloat162() const { return __float22bfloat162_rn(float2(*this)); } \
    }; \
    struct Four { \
        __nv_fp8x4_storage_t __x; \
        Four() = default; \
        __WL_EXPLICIT Four(double4 v) \
            : __x(Two(double2{v.x, v.y}).__x | unsigned(Two(double2{v.z, v.w}).__x) << 16) {} \
        __WL_EXPLICIT Four(float4 v) : Four(double4{v.x, v.y, v.z, v.w}) {} \
        __WL_EXPLICIT Four(__half2 low, __half2 high) : __x(Two(low).__x | unsigned(Two(high).__x) << 16) {} \
        __WL_EXPLICIT Four(__nv_bfloat162 low, __nv_bfloat162 high) \
            : __x(Two(low).__x | unsigned(Two(high).__x) << 16) {} \
        __WL_EXPLICIT operator float4() const { \
            return {Format::widen(__x & 255), Format::widen(__x >> 8 & 255), Format::widen(__x >> 16 & 255), \
                Format::widen(__x >> 24)}; \
        } \
    };
__WL_DEFINE(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __warploom::Fp8_e4m3)
__WL_DEFINE(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __warploom::Fp8_e5m2)
__WL_DEFINE(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, __warploom::Fp8_e8m0)
#undef __WL_DEFINE
#undef __WL_EXPLICIT
#endif

#endif
