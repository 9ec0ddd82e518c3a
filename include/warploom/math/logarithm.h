// Logarithms, and what is built on them: powers and the inverse hyperbolic functions.
#pragma once

#include "exponential.h"

namespace __warploom::math {

// x = 2^exponent * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). Where x is not positive and
// finite, the exponent is the logarithm's special value and f is harmless.
template <class R> struct Split {
    R exponent, f;

    __WL_BOTH_METHOD explicit Split(R x) {
        typedef Format<R> F;
        R adjustment = -R(0);
        if (__WL_RARELY(!(x >= F::least_normal && x < infinity))) {
            adjustment = x == 0 ? -infinity : x < 0 ? not_a_number : x < 1 ? -F::fraction_bits : x;
            x *= F::integers;
        }
        Bits<R> root_half = to_bits(R(0.70710678118654752)), above = to_bits(x) - root_half;
        // Through 32 bits, since most CPUs cannot shift or convert wider signed lanes.
        exponent = R(int(above >> (F::width - 32)) >> (F::fraction_bits - (F::width - 32))) + adjustment;
        f = from_bits((above & ((Bits<R>(1) << F::fraction_bits) - 1)) + root_half) - 1;
    }
};

// log(1 + f) - f.
__WL_BOTH float log_curve(float f) { return f * f * log1p_polynomial(f); }
__WL_BOTH double log_curve(double f) {
    // With s = f / (2 + f), the logarithm is 2 atanh(s), and 2s = f - f^2 / 2 + s f^2 / 2.
    double s = f / (2 + f), z = s * s, half = 0.5 * f;
    return fma(-half, f, s * fma(z, log_ratio_polynomial(z), half * f));
}

// log(x) + small.
template <class R> __WL_BOTH R log(R x, R small = -R(0)) {
    Split<R> split(x);
    R rest = log_curve(split.f) + small;
    // The float nearest log 2 is so near that it needs no second part.
    if constexpr (sizeof(R) == 4) return fma(split.exponent, 0.693147181f, split.f + rest);
    else return fma(split.exponent, Constants<R>::ln2, split.f + fma(split.exponent, Constants<R>::ln2_low, rest));
}

template <class R> __WL_BOTH R log1p(R x) {
    Wide<R> sum = exact_sum(R(1), x);
    return x == 0 ? x : log(sum.high, sum.high > 0 && x < infinity ? sum.low / sum.high : 0);
}

template <class R> __WL_BOTH R log2(R x) {
    typedef Constants<R> C;
    Split<R> split(x);
    return split.exponent + fma(split.f, C::log2_e, fma(log_curve(split.f), C::log2_e, split.f * C::log2_e_low));
}

// The logarithm of a positive, finite x, with a dozen more bits than R has.
template <class R> __WL_BOTH Wide<R> wide_log(R x) {
    typedef Constants<R> C;
    Split<R> split(x);
    R f = split.f, inverse = 1 / (2 + f), s = product(f, inverse), s_low = fma(-s, f, fma(R(-2), s, f)) * inverse;
    Wide<R> square = exact_product(s, s), curve;
    R z = square.high;
    if constexpr (sizeof(R) == 4) curve = {product(z * s, log_ratio_polynomial(z)), 0};
    else curve = square * s * ordered_sum(C::two_thirds, fma(z, log_ratio_tail_polynomial(z), C::two_thirds_low));
    Wide<R> whole = Wide<R>{C::ln2, C::ln2_low} * split.exponent;
    Wide<R> line = ordered_sum(whole.high, 2 * s), sum = ordered_sum(line.high, curve.high);
    return {sum.high, fma(2 * s_low, fma(z, z, z) + 1, curve.low) + whole.low + line.low + sum.low};
}

template <class R> __WL_BOTH R log10(R x) {
    R result = narrow(wide_log(x) * Wide<R>{Constants<R>::log10_e, Constants<R>::log10_e_low});
    return x > 0 && x < infinity ? result : Split<R>(x).exponent;
}

template <class R> __WL_BOTH R pow(R x, R y) {
    if (__builtin_constant_p(y) && (y == 1 || y == 2)) return y == 1 ? x : product(x, x);
    R a = abs(x), result = exp(wide_log(a) * y);
    if (__WL_RARELY(!(x > 0 && x < infinity && abs(y) < infinity))) {
        if (a == 0 || a == infinity || abs(y) == infinity) result = (a > 1) == (y > 0) ? infinity : 0;
        bool whole = trunc(y) == y, odd = whole && trunc(y / 2) != y / 2;
        if (odd) result = copysign(result, x);
        if ((x < 0 && a < infinity && !whole) || x != x || y != y) result = not_a_number;
        if (y == 0 || x == 1 || (a == 1 && abs(y) == infinity)) result = 1;
    }
    return result;
}

// log(1 + near), or log(2x) where x is so large that `near` may have overflowed.
template <class R> __WL_BOTH R log_of_sum_with_root(R x, R near) {
    bool large = x > R(0x1p60);
    return log1p(large ? x : near) + (large ? R(0.69314718055994531) : 0);
}

template <class R> __WL_BOTH R asinh(R x) {
    R a = abs(x);
    return copysign(log_of_sum_with_root(a, fma(a, a / (1 + sqrt(fma(a, a, R(1)))), a)), x);
}

template <class R> __WL_BOTH R acosh(R x) {
    R t = x - 1;
    return x < 1 ? not_a_number : log_of_sum_with_root(x, t + sqrt(fma(t, t, 2 * t)));
}

template <class R> __WL_BOTH R atanh(R x) {
    R a = abs(x), ratio = 2 * a / (1 - a);
    return copysign(R(0.5) * log1p(a < R(0.5) ? fma(ratio, a, 2 * a) : ratio), x);
}

} // namespace __warploom::math
