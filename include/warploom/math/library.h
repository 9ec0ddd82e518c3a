// The mathematics library's public names: for each function, `name` for double, `namef` for float,
// and C++'s overload of `name` for float. <cmath> comes later, and copies them into std::.
#pragma once

#include "../device/float_intrinsics.h"
#include "bessel.h"
#include "error_function.h"
#include "exact.h"
#include "gamma.h"
#include "roots.h"

// Each signature gives a function's result and parameters for the floating-point type R.
#define __WL_OF_X(name, R) R name(R x)
#define __WL_OF_XY(name, R) R name(R x, R y)
#define __WL_OF_XYZ(name, R) R name(R x, R y, R z)
#define __WL_OF_XYZW(name, R) R name(R x, R y, R z, R w)
#define __WL_OF_X_INT(name, R) R name(R x, int n)
#define __WL_OF_X_LONG(name, R) R name(R x, long n)
#define __WL_OF_INT_X(name, R) R name(int n, R x)
#define __WL_OF_ARRAY(name, R) R name(int count, const R *parts)
#define __WL_INT_OF_X(name, R) int name(R x)
#define __WL_LONG_OF_X(name, R) long name(R x)
#define __WL_LONG_LONG_OF_X(name, R) long long name(R x)
#define __WL_PAIR_OF_X(name, R) void name(R x, R *sine, R *cosine)
#define __WL_WITH_EXPONENT(name, R) R name(R x, int *exponent)
#define __WL_WITH_WHOLE(name, R) R name(R x, R *whole)
#define __WL_WITH_QUOTIENT(name, R) R name(R x, R y, int *quotient)

#define __WL_FORM(qualifiers, signature, name, R, ...) \
    qualifiers __WL_##signature(name, R) { return __VA_ARGS__; }
#define __WL_FORMS(qualifiers, signature, name, for_float, ...) \
    __WL_FORM(qualifiers, signature, name, double, __VA_ARGS__) \
    __WL_FORM(qualifiers, signature, name, float, for_float) \
    __WL_FORM(qualifiers, signature, name##f, float, for_float)
#define __WL_DEFINE(signature, name, ...) __WL_FORMS(__WL_DEVICE, signature, name, (__VA_ARGS__), __VA_ARGS__)
#define __WL_OURS(signature, name, ...) __WL_DEFINE(signature, name, __warploom::math::name(__VA_ARGS__))

// Functions that --use_fast_math replaces, for float, with the intrinsic of the same name.
#ifdef __USE_FAST_MATH__
#define __WL_OURS_OR_FAST(signature, name, ...) \
    __WL_FORMS(__WL_DEVICE, signature, name, __##name##f(__VA_ARGS__), __warploom::math::name(__VA_ARGS__))
#else
#define __WL_OURS_OR_FAST __WL_OURS
#endif

// CUDA's additions to the C library, which exist on the host too.
#define __WL_ALSO_ON_HOST(signature, name, ...) \
    __WL_FORMS(__WL_REDEFINABLE __WL_BOTH, signature, name, __warploom::math::name(__VA_ARGS__), \
        __warploom::math::name(__VA_ARGS__))

namespace __warploom::math {
#ifdef __CUDA_ARCH__
__WL_BOTH float rsqrt(float x) { return __WL_APPROXIMATE(rsqrt)(x); }
__WL_BOTH double rsqrt(double x) { return __nvvm_rsqrt_approx_d(x); }
#else
template <class R> __WL_BOTH R rsqrt(R x) { return R(1 / sqrt(double(x))); }
#endif
__WL_DEVICE i64 to_integer(float x) { return __float2ll_rn(x); }
__WL_DEVICE i64 to_integer(double x) { return __double2ll_rn(x); }
} // namespace __warploom::math

__WL_DEFINE(OF_X, fabs, __warploom::math::abs(x))
__WL_DEFINE(OF_X, floor, __builtin_elementwise_floor(x))
__WL_DEFINE(OF_X, ceil, __builtin_elementwise_ceil(x))
__WL_DEFINE(OF_X, nearbyint, __warploom::math::rint(x))
__WL_DEFINE(OF_XY, fmin, __builtin_elementwise_min(x, y))
__WL_DEFINE(OF_XY, fmax, __builtin_elementwise_max(x, y))
__WL_DEFINE(OF_X_INT, scalbn, __warploom::math::ldexp(x, n))
__WL_DEFINE(OF_X_LONG, scalbln, __warploom::math::ldexp(x, n))
__WL_DEFINE(LONG_OF_X, lrint, __warploom::math::to_integer(x))
__WL_DEFINE(LONG_OF_X, lround, __warploom::math::to_integer(__warploom::math::round(x)))
__WL_DEFINE(LONG_LONG_OF_X, llrint, __warploom::math::to_integer(x))
__WL_DEFINE(LONG_LONG_OF_X, llround, __warploom::math::to_integer(__warploom::math::round(x)))
__WL_OURS(OF_X, trunc, x)
__WL_OURS(OF_X, rint, x)
__WL_OURS(OF_X, round, x)
__WL_OURS(OF_X, sqrt, x)
__WL_OURS(OF_X, logb, x)
__WL_OURS(OF_XY, copysign, x, y)
__WL_OURS(OF_XY, fdim, x, y)
__WL_OURS(OF_XY, fmod, x, y)
__WL_OURS(OF_XY, remainder, x, y)
__WL_OURS(OF_XY, nextafter, x, y)
__WL_OURS(OF_XYZ, fma, x, y, z)
__WL_OURS(OF_X_INT, ldexp, x, n)
__WL_OURS(INT_OF_X, ilogb, x)
__WL_OURS(WITH_EXPONENT, frexp, x, exponent)
__WL_OURS(WITH_WHOLE, modf, x, whole)
__WL_OURS(WITH_QUOTIENT, remquo, x, y, quotient)

__WL_OURS_OR_FAST(OF_X, exp, x)
__WL_OURS_OR_FAST(OF_X, exp2, x)
__WL_OURS_OR_FAST(OF_X, exp10, x)
__WL_OURS_OR_FAST(OF_X, log, x)
__WL_OURS_OR_FAST(OF_X, log2, x)
__WL_OURS_OR_FAST(OF_X, log10, x)
__WL_OURS_OR_FAST(OF_XY, pow, x, y)
__WL_OURS_OR_FAST(OF_X, sin, x)
__WL_OURS_OR_FAST(OF_X, cos, x)
__WL_OURS_OR_FAST(OF_X, tan, x)
__WL_OURS_OR_FAST(OF_X, tanh, x)
__WL_OURS_OR_FAST(PAIR_OF_X, sincos, x, sine, cosine)
__WL_OURS(OF_X, expm1, x)
__WL_OURS(OF_X, log1p, x)
__WL_OURS(OF_X, cbrt, x)
__WL_OURS(OF_X, asin, x)
__WL_OURS(OF_X, acos, x)
__WL_OURS(OF_X, atan, x)
__WL_OURS(OF_XY, atan2, x, y)
__WL_OURS(OF_X, sinh, x)
__WL_OURS(OF_X, cosh, x)
__WL_OURS(OF_X, asinh, x)
__WL_OURS(OF_X, acosh, x)
__WL_OURS(OF_X, atanh, x)
__WL_OURS(OF_X, erf, x)
__WL_OURS(OF_X, erfc, x)
__WL_OURS(OF_X, tgamma, x)
__WL_OURS(OF_X, lgamma, x)

__WL_ALSO_ON_HOST(OF_X, rsqrt, x)
__WL_ALSO_ON_HOST(OF_X, rcbrt, x)
__WL_ALSO_ON_HOST(OF_X, sinpi, x)
__WL_ALSO_ON_HOST(OF_X, cospi, x)
__WL_ALSO_ON_HOST(PAIR_OF_X, sincospi, x, sine, cosine)
__WL_ALSO_ON_HOST(OF_X, erfcx, x)
__WL_ALSO_ON_HOST(OF_X, erfinv, x)
__WL_ALSO_ON_HOST(OF_X, erfcinv, x)
__WL_ALSO_ON_HOST(OF_X, normcdf, x)
__WL_ALSO_ON_HOST(OF_X, normcdfinv, x)

__WL_DEFINE(OF_XY, hypot, __warploom::math::length_of<false>(x, y))
__WL_DEFINE(OF_XY, rhypot, __warploom::math::length_of<true>(x, y))
__WL_DEFINE(OF_XYZ, norm3d, __warploom::math::length_of<false>(x, y, z))
__WL_DEFINE(OF_XYZ, rnorm3d, __warploom::math::length_of<true>(x, y, z))
__WL_DEFINE(OF_XYZW, norm4d, __warploom::math::length_of<false>(x, y, z, w))
__WL_DEFINE(OF_XYZW, rnorm4d, __warploom::math::length_of<true>(x, y, z, w))
__WL_DEFINE(OF_ARRAY, norm, __warploom::math::length<false>(count, parts))
__WL_DEFINE(OF_ARRAY, rnorm, __warploom::math::length<true>(count, parts))

#define __WL_BESSEL(name, kind, order) \
__WL_DEFINE(OF_X, name, __warploom::math::bessel(__warploom::math::Bessel::kind, order, x))
__WL_BESSEL(j0, j, 0)
__WL_BESSEL(j1, j, 1)
__WL_BESSEL(y0, y, 0)
__WL_BESSEL(y1, y, 1)
__WL_BESSEL(cyl_bessel_i0, i, 0)
__WL_BESSEL(cyl_bessel_i1, i, 1)
__WL_DEFINE(OF_INT_X, jn, __warploom::math::bessel_of_order(__warploom::math::Bessel::j, n, x))
__WL_DEFINE(OF_INT_X, yn, __warploom::math::bessel_of_order(__warploom::math::Bessel::y, n, x))
#undef __WL_DEFINE

__WL_DEVICE float abs(float x) { return fabsf(x); }
__WL_DEVICE double abs(double x) { return fabs(x); }
__WL_DEVICE float fdividef(float x, float y) { return x / y; }
__WL_DEVICE double fdivide(double x, double y) { return x / y; }
__WL_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
__WL_DEVICE double nan(const char *) { return __builtin_nan(""); }

// isnan and its kin need nothing: <cmath> defines them as constexpr, which device code may call.
#define __WL_DEFINE(name, builtin) \
    __WL_DEVICE int name(double x) { return builtin(x); } \
    __WL_DEVICE int name##f(float x) { return builtin(x); }
__WL_DEFINE(__isnan, __builtin_isnan)
__WL_DEFINE(__isinf, __builtin_isinf)
__WL_DEFINE(__finite, __builtin_isfinite)
__WL_DEFINE(__signbit, __builtin_signbit)
#undef __WL_DEFINE

// An integer argument means double. <cmath> says so too, but by calling the host's functions.
#define __WL_FOR_INTEGERS(name) \
    template <class T> __WL_DEVICE typename __warploom::EnableIf<__is_integral(T), \
        decltype(name(0.0))>::Type name(T x) { \
        return name(double(x)); \
    }
#define __WL_DEFINE(a, b, c, d) __WL_FOR_INTEGERS(a) __WL_FOR_INTEGERS(b) __WL_FOR_INTEGERS(c) __WL_FOR_INTEGERS(d)
__WL_DEFINE(exp, exp2, exp10, expm1)
__WL_DEFINE(log, log2, log10, log1p)
__WL_DEFINE(sin, cos, tan, cbrt)
__WL_DEFINE(asin, acos, atan, logb)
__WL_DEFINE(sinh, cosh, tanh, round)
__WL_DEFINE(asinh, acosh, atanh, sqrt)
__WL_DEFINE(erf, erfc, tgamma, lgamma)
__WL_DEFINE(lrint, llrint, lround, llround)
__WL_FOR_INTEGERS(ilogb)
#undef __WL_DEFINE
#undef __WL_FOR_INTEGERS
#undef __WL_BESSEL
#undef __WL_ALSO_ON_HOST
#undef __WL_OURS_OR_FAST
#undef __WL_OURS
#undef __WL_FORMS
#undef __WL_FORM
