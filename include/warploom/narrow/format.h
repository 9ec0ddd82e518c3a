// Rounding to and from the floating-point formats that are narrower than float, in portable code.
#pragma once

#include "../../device_types.h"
#include "../device/bits.h"

namespace __warploom {

__WL_BOTH float power_of_two(int n) { return bit_cast<float>(u32(127 + n) << 23); }

// A format with a sign bit, laid out as IEEE 754 lays out its own. `largest` is the bits of its
// largest finite value; the next encoding is what a value overflows to.
template <int exponent_bits, int fraction_bits, u32 largest> struct NarrowFormat {
    enum : u32 { sign = 1u << (exponent_bits + fraction_bits), nan = sign - 1 };
    enum : int { bias = (1 << (exponent_bits - 1)) - 1 };

    __WL_BOTH u32 round(double value, cudaRoundMode mode, bool saturate = false) {
        if (value != value) return nan;
        u64 bits = bit_cast<u64>(value), magnitude = bits << 1 >> 1;
        u32 negative = bits >> 63 ? u32(sign) : 0;
        if (magnitude == 0) return negative;

        int exponent = int(magnitude >> 52) - 1023 + bias;
        int dropped = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
        if (dropped > 60) dropped = 60;
        u64 significand = (magnitude & ((1ull << 52) - 1)) | 1ull << 52, unit = 1ull << dropped;
        bool away = mode == (negative ? cudaRoundMinInf : cudaRoundPosInf);
        significand += mode == cudaRoundNearest ? unit / 2 - 1 + (significand >> dropped & 1) : away ? unit - 1 : 0;
        // The leading one adds to the exponent field, and so does a carry out of the fraction.
        u32 result = u32(significand >> dropped) + (exponent < 1 ? 0 : u32(exponent - 1) << fraction_bits);
        bool overflows = !saturate && (mode == cudaRoundNearest || away || magnitude >> 52 == 0x7ff);
        return negative | (result > largest ? largest + overflows : result);
    }

    __WL_BOTH float widen(u32 bits) {
        u32 magnitude = bits & nan;
        float value;
        if (magnitude > largest + 1 || magnitude == nan) value = __builtin_nanf("");
        else if (magnitude > largest) value = __builtin_inff();
        else if (magnitude >> fraction_bits == 0) value = float(magnitude) * power_of_two(1 - bias - fraction_bits);
        else value = bit_cast<float>((magnitude << (23 - fraction_bits)) + (u32(127 - bias) << 23));
        return bits & sign ? -value : value;
    }
};

// An integer as a double that rounds as the integer would: bits that do not fit leave a trace.
template <class Integer> __WL_BOTH double sticky_double(Integer n) {
    u64 magnitude = n < 1 ? 0 - u64(n) : u64(n);
    if (magnitude >> 53 == 0) return double(n);
    return double(Integer((n & ~2047ll) | (n & 2047 ? 2048 : 0)));
}

// Rounds to an integer type as the device does: saturating, and with NaN as zero (or the top bit, in 64 bits).
template <class Integer> __WL_BOTH Integer round_to_integer(float value, cudaRoundMode mode) {
    float whole = mode == cudaRoundNearest ? __builtin_rintf(value)
                  : mode == cudaRoundZero  ? __builtin_truncf(value)
                  : mode == cudaRoundPosInf ? __builtin_ceilf(value)
                                            : __builtin_floorf(value);
    const Integer top = Integer(1ull << (8 * sizeof(Integer) - 1));
    const Integer lowest = top < 1 ? top : 0, highest = Integer(~lowest);
    if (value != value) return sizeof(Integer) == 8 ? top : 0;
    return whole <= float(lowest) ? lowest : whole >= float(highest) ? highest : Integer(whole);
}

// Each has a member `Type` only for the types that its name says.
template <class T> struct IfNarrow {};
template <class T> struct IfInteger {};
#define __WL_DEFINE(T) \
    template <> struct IfInteger<T> { typedef int Type; };
__WL_DEFINE(bool) __WL_DEFINE(char) __WL_DEFINE(signed char) __WL_DEFINE(unsigned char) __WL_DEFINE(short)
__WL_DEFINE(unsigned short)
__WL_DEFINE(int) __WL_DEFINE(unsigned) __WL_DEFINE(long) __WL_DEFINE(unsigned long) __WL_DEFINE(long long)
__WL_DEFINE(unsigned long long)
#undef __WL_DEFINE

} // namespace __warploom
