// Sine, cosine and tangent, and their inverses.
#pragma once

#include "coefficients.h"

namespace __warploom::math {

// x = quadrant * pi / 2 + rest, modulo 2 pi, with |rest| about pi / 4 at most.
template <class R> struct Angle {
    Wide<R> rest;
    Bits<R> quadrant;
};

// Multiplies the significand by only those bits of 2 / pi that decide the result (Payne and Hanek, 1983).
__WL_OUTLINED Angle<double> reduce_huge(double x) {
    u64 significand = (to_bits(x) & ((1ull << 52) - 1)) | 1ull << 52;
    int first_bit = int(to_bits(x) >> 52 & 0x7ff) - 1075 + 62, shift = first_bit % 64;
    const u64 *table = two_over_pi + first_bit / 64;
    u64 window[3];
#pragma unroll
    for (int i = 0; i < 3; i++) window[i] = table[i] << shift | table[i + 1] >> 1 >> (63 - shift);
    typedef unsigned __int128 u128;
    u128 turns = u128(significand * window[0]) << 64;
    turns += u128(significand) * window[1];
    turns += u128(significand) * window[2] >> 64;

    // The top two bits are the quadrant. Read as signed, the others are the distance to the nearest one.
    i64 upper = i64(turns >> 62);
    u64 quadrant = u64(turns >> 126) + (upper < 0);
    typedef Wide<double> W;
    W fraction = exact_sum(double(upper & ~0x7ffll), double(upper & 0x7ff)) + W{double(u64(turns) << 2) * 0x1p-64, 0};
    W rest = fraction * W{Constants<double>::pi, Constants<double>::pi_low} * copysign(0x1p-65, x);
    // Only an infinite x makes x - x anything but zero.
    return {ordered_sum(rest.high + (x - x), rest.low), x < 0 ? -quadrant : quadrant};
}

// Subtracts a multiple of pi / 2 in three parts (Cody and Waite, 1980).
template <class R> __WL_BOTH Angle<R> reduce(R x) {
    typedef Constants<R> C;
    Nearest<R> n(x, R(0.63661977236758134));
    R first = fma(n.value, -C::pi / 2, x);
    R second = fma(n.value, -C::pi_low / 2, first);
    R third = fma(n.value, -C::pi_lowest / 2, second);
    // What those roundings lost. Only tan reads it.
    Wide<R> taken = exact_product(n.value, -C::pi_low / 2), left = exact_sum(first, taken.high);
    R lost = (left.high - third) + fma(n.value, -C::pi_lowest / 2, left.low + taken.low);
    Angle<R> angle = {{third, lost}, n.bits};
    if (__WL_RARELY(abs(x) > by_type<R>(0x1p16, 0x1p31))) {
        Angle<double> huge = reduce_huge(x);
        angle = {{R(huge.rest.high), R(huge.rest.high - R(huge.rest.high) + huge.rest.low)}, Bits<R>(huge.quadrant)};
    }
    return angle;
}

// The sine of an angle, from the sine and cosine of its rest.
template <class R> __WL_BOTH R in_quadrant(Bits<R> quadrant, R sine, R cosine) {
    return from_bits(to_bits(quadrant & 1 ? cosine : sine) ^ (quadrant & 2) << (Format<R>::width - 2));
}

template <class R> __WL_BOTH void sincos(R x, R *sine, R *cosine) {
    Angle<R> angle = reduce(x);
    R r = angle.rest.high, z = r * r;
    R s = fma(fma(z, r, R(0)), sin_polynomial(z), r); // Adding zero to the cube keeps the sign of sin(-0).
    R c = fma(z, cos_polynomial(z), R(1));
    *sine = in_quadrant(angle.quadrant, s, c);
    *cosine = in_quadrant(angle.quadrant + 1, s, c);
}

template <class R> __WL_BOTH void sincospi(R x, R *sine, R *cosine) {
    R turn = fma(R(-2), rint(x / 2), x);
    Nearest<R> n(turn, 2);
    R r = fma(n.value, R(-0.5), turn), z = r * r, c = fma(z, cospi_polynomial(z), R(1));
    R s = fma(r, Constants<R>::pi, r * fma(z, sinpi_polynomial(z), Constants<R>::pi_low));
    *sine = turn == trunc(turn) ? copysign(R(0), x) : in_quadrant(n.bits, s, c);
    *cosine = in_quadrant(n.bits + 1, s, c) + 0;
}

#define __WL_DEFINE(name, both, result) \
    template <class R> __WL_BOTH R name(R x) { \
        R sine, cosine; \
        both(x, &sine, &cosine); \
        return result; \
    }
__WL_DEFINE(sin, sincos, sine)
__WL_DEFINE(cos, sincos, cosine)
__WL_DEFINE(sinpi, sincospi, sine)
__WL_DEFINE(cospi, sincospi, cosine)
#undef __WL_DEFINE

template <class R> __WL_BOTH R tan(R x) {
    Angle<R> angle = reduce(x);
    R r = angle.rest.high, low = angle.rest.low, z = r * r;
    Wide<R> top = ordered_sum(r, fma(z * r, sin_polynomial(z), low));
    Wide<R> bottom = ordered_sum(R(1), fma(z, cos_polynomial(z), -r * low));
    if (angle.quadrant & 1) {
        Wide<R> sine = top;
        top = {-bottom.high, -bottom.low}, bottom = sine;
    }
    return x == 0 ? x : narrow(top / bottom);
}

// quarters * pi / 2 - (x + small).
template <class R> __WL_BOTH R from_quarters(R quarters, R x, R small) {
    return fma(quarters, Constants<R>::pi / 2, -x) + fma(quarters, Constants<R>::pi_low / 2, -small);
}

// asin|x| up to 1/2, and acos|x| beyond, where it is 2 asin sqrt((1 - |x|) / 2).
template <class R> __WL_BOTH Wide<R> smaller_arc(R x) {
    R a = abs(x), z = a > R(0.5) ? fma(a, R(-0.5), R(0.5)) : a * a, s = a > R(0.5) ? 2 * sqrt(z) : a;
    return {s, s * z * asin_polynomial(z)};
}

template <class R> __WL_BOTH R asin(R x) {
    Wide<R> arc = smaller_arc(x);
    return copysign(abs(x) > R(0.5) ? from_quarters(R(1), arc.high, arc.low) : narrow(arc), x);
}

template <class R> __WL_BOTH R acos(R x) {
    Wide<R> arc = smaller_arc(x);
    R sign = x > R(0.5) || (x < 0 && x >= R(-0.5)) ? -1 : 1, quarters = x > R(0.5) ? 0 : x < R(-0.5) ? 2 : 1;
    return from_quarters(quarters, sign * arc.high, sign * arc.low);
}

template <class R> __WL_BOTH R atan_curve(R t) { return t * t * atan_polynomial(t * t) * t; }

template <class R> __WL_BOTH R atan(R x) {
    R a = abs(x), t = a > 1 ? 1 / a : a, curve = atan_curve(t);
    return copysign(a > 1 ? from_quarters(R(1), t, curve) : t + curve, x);
}

template <class R> __WL_BOTH R atan2(R y, R x) {
    bool steep = abs(y) > abs(x), behind = copysign(R(1), x) < 0;
    R t = (steep ? abs(x) : abs(y)) / (steep ? abs(y) : abs(x));
    if (abs(x) == abs(y)) t = x == 0 ? 0 : 1;
    R sign = steep == behind ? -1 : 1;
    return copysign(from_quarters(R(steep ? 1 : behind ? 2 : 0), sign * t, sign * atan_curve(t)), y);
}

} // namespace __warploom::math
