// The gamma function and its logarithm. The float forms round these.
#pragma once

#include "logarithm.h"
#include "trigonometric.h"

namespace __warploom::math {

// Steps to gamma(2 + t) by gamma(x + 1) = x gamma(x), with enough precision that factorials are exact.
__WL_OUTLINED double tgamma(double x) {
    double n = rint(x), t = x - n;
    if (abs(x) < 0x1p-60) return 1 / x;
    if (!(x < 172)) return x * infinity;
    if (x < 0 && !(abs(t) > 0)) return not_a_number;
    if (x < -190) return copysign(0.0, sinpi(x));

    double scale = abs(x) > 100 ? 0x1p-256 : 1;
    Wide<double> factors = {scale, 0}, inverse = ordered_sum(1.0, product(t, rgamma_polynomial(t)));
    for (double k = at_most(n, 2.0); k < at_least(n, 2.0); k++) factors = factors * (t + k);
    return n >= 2 ? narrow(factors / inverse) / scale : scale / narrow(factors * inverse);
}

__WL_BOTH double lgamma_of_positive(double x) {
    if (x >= 8) {
        double inverse = 1 / x, rest = fma(inverse, stirling_polynomial(inverse * inverse), 0.41893853320467274);
        Wide<double> logarithm = wide_log(x);
        return x == infinity ? x : fma(x - 0.5, logarithm.high - 1 + logarithm.low, rest);
    }
    double n = rint(x), t = x - n, factors = n == 0 ? x : 1;
    for (double k = 2; k < n; k++) factors *= t + k;
    return fma(t, n < 2 ? lgamma_one_polynomial(t) : lgamma_two_polynomial(t), n == 0 ? -log(factors) : log(factors));
}

__WL_OUTLINED double lgamma(double x) {
    if (x < 0 && x == trunc(x)) return infinity;
    // The reflection formula's two terms nearly cancel where |gamma| is near 1.
    if (x < -0x1p-60 && x > -20) return log(abs(tgamma(x)));
    double mirrored = lgamma_of_positive(abs(x));
    return x <= -20 ? -log(abs(x * sinpi(x)) * 0.31830988618379067) - mirrored : mirrored;
}

} // namespace __warploom::math
