// Exponentials and the hyperbolic functions. Each splits x into n log 2 + r, with |r| <= log(2) / 2.
#pragma once

#include "coefficients.h"

namespace __warploom::math {

// Beyond this, e^x is zero or infinite even after a factor of 2^±8.
template <class R> __WL_BOTH constexpr R exp_limit() { return by_type<R>(120, 800); }

template <class R> __WL_BOTH R clamp(R x, R limit) { return at_most(at_least(x, -limit), limit); }

// The power of two nearest 2^(x * scale), times 2^extra. It is applied as two factors, so that a
// result may overflow or be subnormal without a test.
template <class R> struct Binade : Nearest<R> {
    __WL_BOTH_METHOD Binade(R x, R scale, int extra = 0) : Nearest<R>(x, scale, 2 * Format<R>::bias + extra) {}
    __WL_BOTH_METHOD R times(R p) const {
        Bits<R> half = this->bits >> 1;
        return p * from_bits(half << Format<R>::fraction_bits) *
               from_bits((this->bits - half) << Format<R>::fraction_bits);
    }
    // The cheaper form, for a power that is known to be a normal number.
    __WL_BOTH_METHOD R normal() const { return from_bits((this->bits - Format<R>::bias) << Format<R>::fraction_bits); }
};

template <class R> __WL_BOTH R exp_of_rest(R x, R n) {
    R r = fma(n, -Constants<R>::ln2_low, fma(n, -Constants<R>::ln2, x));
    return horner(r, exp_polynomial(r), R(1), R(1));
}

// e^x * 2^extra.
template <class R> __WL_BOTH R exp(R x, int extra = 0) {
    x = clamp(x, exp_limit<R>());
    Binade<R> n(x, Constants<R>::log2_e, extra);
    return n.times(exp_of_rest(x, n.value));
}

// e^x * factor, for an argument with extra precision. The factor is applied before any underflow.
template <class R> __WL_BOTH R exp(Wide<R> x, R factor = 1) {
    R low = abs(x.high) < exp_limit<R>() ? x.low : 0, high = clamp(x.high, exp_limit<R>());
    Binade<R> n(high, Constants<R>::log2_e);
    Wide<R> r = ordered_sum(fma(n.value, -Constants<R>::ln2, high), fma(n.value, -Constants<R>::ln2_low, low));
    return n.times(fma(r.high + fma(r.high * r.high, exp_polynomial(r.high), r.low), factor, factor));
}

template <class R> __WL_BOTH R exp2_of_rest(R r) { return fma(exp2_polynomial(r), r, R(1)); }

template <class R> __WL_BOTH R exp2(R x) {
    x = clamp(x, by_type<R>(160, 1100));
    Binade<R> n(x, 1);
    return n.times(exp2_of_rest(x - n.value));
}

template <class R> __WL_BOTH R exp10(R x) { return exp(Wide<R>{Constants<R>::ln10, Constants<R>::ln10_low} * x); }

template <class R> __WL_BOTH R expm1(R x) {
    R bounded = at_most(at_least(x, R(-40)), by_type<R>(89, 710));
    // Half of the result is (s - 1/2) + s r + s (e^r - 1 - r), with s = 2^(n - 1), which cannot overflow.
    Binade<R> n(bounded, Constants<R>::log2_e, -1);
    Wide<R> r = ordered_sum(fma(n.value, -Constants<R>::ln2, bounded), product(n.value, -Constants<R>::ln2_low));
    R s = n.normal(), curve = fma(r.high * r.high, expm1_polynomial(r.high), r.low);
    Wide<R> line = ordered_sum(s - R(0.5), s * r.high);
    return abs(x) < R(0x1p-60) ? x : 2 * (line.high + fma(s, curve, line.low));
}

template <class R> __WL_BOTH R cosh(R x) {
    R half = exp(abs(x), -1);
    return fma(R(0.25), 1 / half, half);
}

template <class R> __WL_BOTH R sinh(R x) {
    R a = abs(x), z = a * a, half = exp(a, -1);
    return copysign(a < 1 ? fma(z * sinh_polynomial(z), a, a) : fma(R(-0.25), 1 / half, half), x);
}

template <class R> __WL_BOTH R tanh(R x) {
    R a = abs(x), z = a * a, twice = 2 * at_most(a, R(20));
    Binade<R> n(twice, Constants<R>::log2_e);
    R far = fma(R(-2), 1 / fma(exp_of_rest(twice, n.value), n.normal(), R(1)), R(1));
    return copysign(a < R(0.625) ? fma(z * tanh_polynomial(z), a, a) : far, x);
}

} // namespace __warploom::math
