// Bessel functions, from their definitions: the power series below 20, in wide arithmetic because its
// terms cancel, and Hankel's expansion above (DLMF 10.8, 10.17 and 10.40). The float forms round these.
#pragma once

#include "logarithm.h"
#include "trigonometric.h"

namespace __warploom::math {

enum class Bessel { j, y, i };

__WL_BOTH double bessel_series(Bessel kind, int order, double x) {
    typedef Wide<double> W;
    W step = exact_product(x / 2, kind == Bessel::i ? x / 2 : x / -2), term = {order ? x / 2 : 1, 0}, sum = term;
    // Y also weighs each term by the harmonic numbers H(k) + H(k + order).
    W harmonic = {double(order), 0}, weighted = term * harmonic;
    for (double k = 1; abs(term.high) > 0x1p-80 * abs(sum.high); k++) {
        W divisor = {k * (k + order), 0};
        term = term * step / divisor, sum = sum + term;
        if (kind != Bessel::y) continue;
        harmonic = harmonic + W{2 * k + order, 0} / divisor;
        weighted = weighted + term * harmonic;
    }
    if (kind != Bessel::y) return sum.high;
    if (order && x < 0x1p-60) return -0.63661977236758134 / x;
    if (x == 0) return -infinity;
    W euler_minus_ln2 = {-0.11593151565841245, 3.7780767526472776e-19};
    W y = (wide_log(x) + euler_minus_ln2) * sum + weighted * -0.5;
    if (order) y = y + W{-1, 0} / W{x, 0};
    return 2 * narrow(y / W{Constants<double>::pi, Constants<double>::pi_low});
}

__WL_BOTH double bessel_expansion(Bessel kind, int order, double x) {
    if (x == infinity) return kind == Bessel::i ? x : 0;
    double even = 0, odd = 0, term = 1, turn = kind == Bessel::i ? 1 : -1, inverse = 0.125 / x;
    for (double k = 1; k < 36 && abs(term) > 0x1p-56; k += 2) {
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) * inverse / k, odd += term;
        term *= (4 * order - (2 * k + 1) * (2 * k + 1)) * inverse / (k + 1) * turn, even += term;
    }
    if (kind == Bessel::i)
        return exp(Wide<double>{x, 0}, (even - odd + 1) * 0.39894228040143268 / sqrt(at_most(x, 800.0)));
    // sqrt(2) times the cosine and sine of x - pi / 4, turned back a quarter for each order and for Y.
    double sine, cosine;
    sincos(x, &sine, &cosine);
    double c = cosine + sine, s = sine - cosine;
    u64 quarters = -u64(order + (kind == Bessel::y));
    double wave = (1 + even) * in_quadrant(quarters + 1, s, c) - odd * in_quadrant(quarters, s, c);
    return wave * 0.56418958354775629 / sqrt(x);
}

// For order 0 or 1.
__WL_OUTLINED double bessel(Bessel kind, int order, double x) {
    if (x != x || (kind == Bessel::y && x < 0)) return not_a_number;
    double value = abs(x) < 20 ? bessel_series(kind, order, abs(x)) : bessel_expansion(kind, order, abs(x));
    return order && kind != Bessel::y ? value * copysign(1.0, x) : value;
}

// J or Y of any order, by recurrence. Upwards it is stable for Y, but for J only while the order is
// below x; the rest of the way multiplies ratios, which are found downwards.
__WL_OUTLINED double bessel_of_order(Bessel kind, int order, double x) {
    if (order < 0) return not_a_number;
    int stable = kind == Bessel::j && abs(x) < order ? int(abs(x)) : order;
    double previous = bessel(kind, 0, x), value = stable ? bessel(kind, 1, x) : previous;
    for (int k = 1; k < stable && abs(value) < infinity; k++) {
        double next = fma(2.0 * k / x, value, -previous);
        previous = value, value = next;
    }
    if (stable == order) return value;
    double ratio = 0;
    for (double k = order + rint(20 + 3 * sqrt(double(order))); k > stable; k--) {
        ratio = x / fma(-x, ratio, 2 * k);
        if (k <= order) value *= ratio;
    }
    return value;
}

} // namespace __warploom::math
