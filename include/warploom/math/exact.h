// Functions whose result is exact: they take numbers apart, scale them or divide with remainder.
#pragma once

#include "real.h"

namespace __warploom::math {

template <class R> __WL_BOTH bool is_finite_nonzero(R x) { return abs(x) < infinity && x != 0; }

template <class R> __WL_BOTH R frexp(R x, int *exponent) {
    typedef Format<R> F;
    bool subnormal = abs(x) < F::least_normal;
    Bits<R> bits = to_bits(subnormal ? x * F::integers : x);
    int excess = int(bits << 1 >> (F::fraction_bits + 1)) - (F::bias - 1);
    *exponent = is_finite_nonzero(x) ? excess - (subnormal ? F::fraction_bits : 0) : 0;
    return is_finite_nonzero(x) ? from_bits(bits - (Bits<R>(excess) << F::fraction_bits)) : x;
}

template <class R> __WL_BOTH int ilogb(R x) {
    int exponent;
    frexp(x, &exponent);
    return is_finite_nonzero(x) ? exponent - 1 : abs(x) == infinity ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class R> __WL_BOTH R logb(R x) { return is_finite_nonzero(x) ? R(ilogb(x)) : x == 0 ? -infinity : abs(x); }

template <class R, class Integer> __WL_BOTH R ldexp(R x, Integer n) {
    constexpr int bias = Format<R>::bias;
    if (!__WL_RARELY(n <= -bias || n > bias)) return x * power_of_two<R>(n);
    // Two factors, of which only the second can round.
    int exponent;
    R fraction = frexp(x, &exponent);
    exponent += n < -4 * bias ? -4 * bias : n > 4 * bias ? 4 * bias : n;
    exponent = exponent < 4 - 2 * bias ? 4 - 2 * bias : exponent > 2 * bias ? 2 * bias : exponent;
    return fraction * power_of_two<R>(exponent / 2) * power_of_two<R>(exponent - exponent / 2);
}

template <class R> __WL_BOTH R modf(R x, R *whole) {
    *whole = trunc(x);
    return copysign(abs(x) == infinity ? 0 : x - trunc(x), x);
}

template <class R> __WL_BOTH R round(R x) {
    R just_under_half = R(0.5) - R(0.25) / Format<R>::integers;
    return trunc(x + copysign(just_under_half, x));
}

template <class R> __WL_BOTH R fdim(R x, R y) { return x <= y ? 0 : x - y; }

template <class R> __WL_BOTH R nextafter(R x, R target) {
    if (!(x < target || x > target)) return x == target ? target : x + target;
    if (x == 0) return copysign(from_bits(Bits<R>(1)), target);
    return from_bits(to_bits(x) + ((x < target) == (x > 0) ? 1 : -1));
}

// Long division of magnitudes, most of a significand at a time. Gives the quotient's low bits too.
template <class R> __WL_BOTH R divide(R rest, R divisor, u32 *quotient) {
    constexpr int step = Format<R>::fraction_bits - 2;
    *quotient = 0;
    if (__WL_RARELY(!(rest < infinity && divisor > 0))) return not_a_number;
    while (rest >= divisor) {
        int shift = 0;
        R part = divisor;
        if (__WL_RARELY(rest > divisor * Format<R>::integers / 2)) {
            shift = ilogb(rest) - ilogb(divisor) - step;
            part = ldexp(divisor, shift);
        }
        R digit = at_least(trunc(rest / part), R(1));
        rest = fma(-digit, part, rest);
        if (rest < 0) rest += part, digit -= 1;
        if (shift < 32) *quotient += u32(Bits<R>(digit)) << shift;
    }
    return rest;
}

template <class R> __WL_BOTH R fmod(R x, R y) {
    u32 quotient;
    return copysign(divide(abs(x), abs(y), &quotient), x);
}

template <class R> __WL_BOTH R remquo(R x, R y, int *low_bits) {
    u32 quotient;
    R rest = divide(abs(x), abs(y), &quotient), beyond = abs(y) - rest;
    if (rest > beyond || (rest == beyond && quotient % 2)) rest = -beyond, quotient++;
    *low_bits = (x < 0) == (y < 0) ? int(quotient % 8) : -int(quotient % 8);
    return rest * copysign(R(1), x);
}

template <class R> __WL_BOTH R remainder(R x, R y) {
    int low_bits;
    return remquo(x, y, &low_bits);
}

} // namespace __warploom::math
