// What clang calls for complex division, and for a complex product whose first attempt gave NaN.
// std::complex reaches them. They follow Annex G of the C standard.
#pragma once

#include "exact.h"

namespace __warploom::math {

template <class R> struct Complex { R real, imaginary; };

// An infinity as ±1 and anything else as ±0, which is the direction of an infinite complex number.
template <class R> __WL_DEVICE R direction(R x) { return copysign(R(abs(x) == infinity), x); }
template <class R> __WL_DEVICE bool is_infinite(R x, R y) { return abs(x) == infinity || abs(y) == infinity; }

template <class R> __WL_DEVICE Complex<R> complex_product(R a, R b, R c, R d) {
    Complex<R> z = {a * c - b * d, a * d + b * c};
    if (z.real == z.real || z.imaginary == z.imaginary) return z;
    bool left = is_infinite(a, b), right = is_infinite(c, d);
    if (!left && !right) return z;
    auto tame = [](R x, bool infinite) { return infinite || x != x ? direction(x) : x; };
    a = tame(a, left), b = tame(b, left), c = tame(c, right), d = tame(d, right);
    return {infinity * (a * c - b * d), infinity * (a * d + b * c)};
}

template <class R> __WL_DEVICE Complex<R> complex_quotient(R a, R b, R c, R d) {
    if (c == 0 && d == 0) return {a / c, b / c};
    if (is_infinite(c, d))
        return {0 * (a * direction(c) + b * direction(d)), 0 * (b * direction(c) - a * direction(d))};
    int exponent;
    frexp(at_least(abs(c), abs(d)), &exponent);
    c = ldexp(c, -exponent), d = ldexp(d, -exponent);
    Complex<R> top = complex_product(a, b, c, -d);
    return {ldexp(top.real / (c * c + d * d), -exponent), ldexp(top.imaginary / (c * c + d * d), -exponent)};
}

} // namespace __warploom::math

#define __WL_DEFINE(name, R, function) \
    extern "C" __WL_DEVICE_METHOD _Complex R name(R a, R b, R c, R d) { \
        return __builtin_bit_cast(_Complex R, __warploom::math::function(a, b, c, d)); \
    }
__WL_DEFINE(__mulsc3, float, complex_product)
__WL_DEFINE(__muldc3, double, complex_product)
__WL_DEFINE(__divsc3, float, complex_quotient)
__WL_DEFINE(__divdc3, double, complex_quotient)
#undef __WL_DEFINE
