// The error function, the normal distribution, and their inverses.
#pragma once

#include "logarithm.h"

namespace __warploom::math {

template <class R> __WL_BOTH R erf_near_zero(R x) { return fma(erf_polynomial(x * x), x, x); }

template <class R> __WL_BOTH R erf(R x) {
    R a = abs(x), power = erf_tail_polynomial(at_most(a, by_type<R>(4, 6)) - 1);
    Binade<R> n(power, 1);
    return a < 1 ? erf_near_zero(x) : copysign(fma(-exp2_of_rest(power - n.value), n.normal(), R(1)), x);
}

// e^(a^2) erfc(a) for a >= 0, by one polynomial over the whole half-line (Shepherd and Laframboise, 1981).
template <class R> __WL_BOTH R erfcx_of_magnitude(R a) {
    R bounded = at_most(a, R(0x1p60)), q = narrow(exact_sum(bounded, R(-3)) / exact_sum(bounded, R(3)));
    R result = narrow(ordered_sum(R(1), erfcx_polynomial(q)) / exact_sum(2 * bounded, R(1)));
    return a > bounded ? R(0.56418958354775629) / a : result;
}

template <class R> __WL_BOTH R erfcx(R x) {
    R mirrored = erfcx_of_magnitude(abs(x));
    return x < 0 ? exp(exact_product(x, x), R(2)) - mirrored : mirrored;
}

// erfc(x) * scale, given -x^2 with extra precision.
template <class R> __WL_BOTH R scaled_erfc(R x, Wide<R> minus_square, R scale) {
    R tail = exp(minus_square, erfcx_of_magnitude(abs(x)) * scale);
    return abs(x) < R(0.5) ? fma(-scale, erf_near_zero(x), scale) : x < 0 ? 2 * scale - tail : tail;
}

template <class R> __WL_BOTH R erfc(R x) { return scaled_erfc(x, exact_product(-x, x), R(1)); }

template <class R> __WL_BOTH R normcdf(R x) {
    return scaled_erfc(x * R(-0.70710678118654752), exact_product(x / -2, x), R(0.5));
}

// erfinv(x), given also 1 - x^2, whose logarithm straightens the function (Giles, 2010).
template <class R> __WL_BOTH R inverse_erf(R x, R one_minus_square) {
    R w = -log(one_minus_square);
    if (!__WL_RARELY(w >= 4)) return fma(erfinv_polynomial(w - 2), x, x);
    R root = sqrt(w);
    return copysign(w == infinity ? w : fma(erfinv_tail_polynomial(1 / sqrt(root) - R(29) / 64), root, root), x);
}

template <class R> __WL_BOTH R erfinv(R x) { return x == 0 ? x : inverse_erf(x, fma(-x, x, R(1))); }
template <class R> __WL_BOTH R erfcinv(R x) { return inverse_erf(1 - x, x * (2 - x)); }
template <class R> __WL_BOTH R normcdfinv(R p) { return fma(erfcinv(2 * p), R(-1.4142135623730950), R(0)); }

} // namespace __warploom::math
