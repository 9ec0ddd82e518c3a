// The arithmetic that the mathematics library is written in, for R = float and R = double.
//
// The library runs on SIMD lanes, so its common paths have no branch and no table. It is built on
// fma alone, which gives the same bits on every device. The compiler may fuse any `a * b + c`:
// where the product's own rounding matters, the code says `product(a, b)`.
#pragma once

#include "../device/bits.h"

// For long, rarely used functions, of which a kernel should hold one copy.
#define __WL_OUTLINED static __host__ __device__ __inline__ __attribute__((noinline, nodebug, const))
#define __WL_RARELY(condition) __builtin_expect(condition, false)

namespace __warploom::math {

template <class R> struct Format;
template <> struct Format<float> {
    typedef u32 Bits;
    typedef int Signed;
    static constexpr int width = 32, fraction_bits = 23, bias = 127;
    static constexpr float integers = 0x1p23f, least_normal = 0x1p-126f;
};
template <> struct Format<double> {
    typedef u64 Bits;
    typedef i64 Signed;
    static constexpr int width = 64, fraction_bits = 52, bias = 1023;
    static constexpr double integers = 0x1p52, least_normal = 0x1p-1022; // From `integers` up there are no fractions.
};
template <class R> using Bits = typename Format<R>::Bits;

constexpr float infinity = __builtin_inff(), not_a_number = __builtin_nanf("");

#define __WL_DEFINE(R, f) \
    __WL_BOTH R fma(R x, R y, R z) { return __builtin_fma##f(x, y, z); } \
    __WL_BOTH R abs(R x) { return __builtin_fabs##f(x); } \
    __WL_BOTH R copysign(R x, R sign) { return __builtin_copysign##f(x, sign); } \
    __WL_BOTH R sqrt(R x) { return __builtin_sqrt##f(x); } \
    __WL_BOTH R rint(R x) { return __builtin_rint##f(x); } \
    __WL_BOTH R trunc(R x) { return __builtin_trunc##f(x); } \
    __WL_BOTH Bits<R> to_bits(R x) { return __builtin_bit_cast(Bits<R>, x); } \
    __WL_BOTH R from_bits(Bits<R> bits) { return __builtin_bit_cast(R, bits); } \
    /* Unlike fmin and fmax these keep a NaN, and on a CPU they are one instruction. */ \
    __WL_BOTH R at_most(R x, R limit) { return x > limit ? limit : x; } \
    __WL_BOTH R at_least(R x, R limit) { return x < limit ? limit : x; }
__WL_DEFINE(float, f)
__WL_DEFINE(double, )
#undef __WL_DEFINE

// Rounded to nearest, whatever the compiler's flags, and never fused.
#ifdef __CUDA_ARCH__
__WL_BOTH float product(float x, float y) { return __nvvm_mul_rn_f(x, y); }
__WL_BOTH double product(double x, double y) { return __nvvm_mul_rn_d(x, y); }
#else
__WL_BOTH float product(float x, float y) { return fma(x, y, -0.0f); }
__WL_BOTH double product(double x, double y) { return fma(x, y, -0.0); }
#endif

// A polynomial's value, from its coefficients with the highest power first.
template <class R, class... Rest> __WL_BOTH R horner(R x, R sum, Rest... coefficients) {
    ((sum = fma(sum, x, coefficients)), ...);
    return sum;
}

// The first value for float, the second for double.
template <class R> __WL_BOTH constexpr R by_type(double for_float, double for_double) {
    return R(sizeof(R) == 4 ? for_float : for_double);
}

// 2^n, for n in the range of normal numbers.
template <class R> __WL_BOTH R power_of_two(int n) {
    return from_bits(Bits<R>(n + Format<R>::bias) << Format<R>::fraction_bits);
}

// An integer near x * scale, both as a number and in the low bits of a word, with no conversion:
// adding a large constant pushes the fraction out. The word also holds `offset`.
template <class R> struct Nearest {
    R value;
    Bits<R> bits;
    __WL_BOTH_METHOD Nearest(R x, R scale, int offset = 0) {
        R shift = R(1.5) * Format<R>::integers + offset, shifted = fma(x, scale, shift);
        value = shifted - shift, bits = to_bits(shifted);
    }
};

// An unevaluated sum, with about twice the precision of R (Dekker, 1971).
template <class R> struct Wide { R high, low; };

template <class R> __WL_BOTH Wide<R> exact_product(R x, R y) {
    R high = product(x, y);
    return {high, fma(x, y, -high)};
}

// Needs |large| >= |small|, or large = 0.
template <class R> __WL_BOTH Wide<R> ordered_sum(R large, R small) {
    R high = large + small;
    return {high, large - high + small};
}

template <class R> __WL_BOTH Wide<R> exact_sum(R x, R y) {
    R high = x + y, from_y = high - x;
    return {high, (x - (high - from_y)) + (y - from_y)};
}

template <class R> __WL_BOTH Wide<R> operator+(Wide<R> x, Wide<R> y) {
    Wide<R> sum = exact_sum(x.high, y.high);
    return ordered_sum(sum.high, sum.low + (x.low + y.low));
}

template <class R> __WL_BOTH Wide<R> operator*(Wide<R> x, R y) {
    Wide<R> p = exact_product(x.high, y);
    return {p.high, fma(x.low, y, p.low)};
}

template <class R> __WL_BOTH Wide<R> operator*(Wide<R> x, Wide<R> y) {
    Wide<R> p = x * y.high;
    return {p.high, fma(x.high, y.low, p.low)};
}

template <class R> __WL_BOTH Wide<R> operator/(Wide<R> x, Wide<R> y) {
    R inverse = 1 / y.high, q = product(x.high, inverse);
    return {q, (fma(-q, y.high, x.high) + fma(-q, y.low, x.low)) * inverse};
}

template <class R> __WL_BOTH R narrow(Wide<R> x) { return x.high + x.low; }

} // namespace __warploom::math
