// Cube roots and Euclidean norms.
#pragma once

#include "logarithm.h"

namespace __warploom::math {

// |x| = 8^n * v, with v near 1, and v^(-1/3) to at least half of R's precision.
template <class R> struct Cube {
    int n;
    R v, inverse_root;

    __WL_BOTH_METHOD explicit Cube(R x) {
        Split<R> split(abs(x) < infinity && x != 0 ? abs(x) : 1);
        n = int(rint(split.exponent * R(1.0 / 3)));
        v = (1 + split.f) * power_of_two<R>(int(split.exponent) - 3 * n);
        R y = rcbrt_polynomial(float(v));
#pragma unroll
        for (int step = 0; step < (sizeof(R) == 4 ? 2 : 3); step++)
            y = fma(fma(-v * y, y * y, R(1)), y * R(1.0 / 3), y);
        inverse_root = y;
    }
};

template <class R> __WL_BOTH R cbrt(R x) {
    Cube<R> cube(x);
    R square = cube.inverse_root * cube.inverse_root, root = cube.v * square;
    Wide<R> back = exact_product(root, root) * root;
    root = fma(cube.v - back.high - back.low, square * R(1.0 / 3), root);
    return abs(x) < infinity && x != 0 ? copysign(root * power_of_two<R>(cube.n), x) : x;
}

template <class R> __WL_BOTH R rcbrt(R x) {
    Cube<R> cube(x);
    R y = cube.inverse_root;
    Wide<R> back = exact_product(y, y) * y * cube.v;
    y = fma(1 - back.high - back.low, y * R(1.0 / 3), y);
    return abs(x) < infinity && x != 0 ? copysign(y * power_of_two<R>(-cube.n), x) : 1 / x;
}

// The length of a vector, or its reciprocal, with no overflow or underflow on the way.
template <bool reciprocal, class R> __WL_BOTH R length(int count, const R *parts) {
    R largest = 0;
    for (int i = 0; i < count; i++) largest = at_least(largest, abs(parts[i]));
    R far = by_type<R>(0x1p40, 0x1p400), step = by_type<R>(0x1p90, 0x1p600);
    R scale = 1, unscale = 1;
    if (largest > far) scale = 1 / step, unscale = step;
    if (largest < 1 / far) scale = step, unscale = 1 / step;
    Wide<R> sum = {0, 0};
    for (int i = 0; i < count; i++) {
        R part = parts[i] * scale;
        if constexpr (reciprocal) sum = sum + exact_product(part, part);
        else sum.high = fma(part, part, sum.high);
    }
    if constexpr (!reciprocal) return largest == infinity ? largest : sqrt(sum.high) * unscale;
    R y = 1 / sqrt(sum.high);
    Wide<R> back = sum * y * y;
    return largest == infinity ? 0 : sum.high == 0 ? infinity : fma(1 - back.high - back.low, y / 2, y) * scale;
}

template <bool reciprocal, class R, class... Rest> __WL_BOTH R length_of(R first, Rest... rest) {
    const R parts[] = {first, rest...};
    return length<reciprocal>(1 + sizeof...(rest), parts);
}

} // namespace __warploom::math
