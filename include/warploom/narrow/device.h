// What only the device does with a 16-bit type and its pair. See types.h.

#define __WL_DEFINE(name, expression) \
    __WL_DEVICE __WL_ONE h##name(__WL_ONE a) { \
        float x = __warploom::widen(a); \
        return __WL_ROUND(expression); \
    } \
    __WL_DEVICE __WL_TWO h2##name(__WL_TWO a) { return {h##name(a.x), h##name(a.y)}; }
__WL_DEFINE(ceil, ceilf(x)) __WL_DEFINE(floor, floorf(x)) __WL_DEFINE(rint, rintf(x)) __WL_DEFINE(trunc, truncf(x))
__WL_DEFINE(rcp, 1 / x) __WL_DEFINE(sqrt, sqrtf(x)) __WL_DEFINE(rsqrt, rsqrtf(x))
__WL_DEFINE(exp, expf(x)) __WL_DEFINE(exp2, exp2f(x)) __WL_DEFINE(exp10, exp10f(x))
__WL_DEFINE(log, logf(x)) __WL_DEFINE(log2, log2f(x)) __WL_DEFINE(log10, log10f(x))
__WL_DEFINE(sin, sinf(x)) __WL_DEFINE(cos, cosf(x)) __WL_DEFINE(tanh, tanhf(x)) __WL_DEFINE(tanh_approx, __tanhf(x))
#undef __WL_DEFINE

__WL_SHUFFLES(__WL_ONE)
__WL_SHUFFLES(__WL_TWO)
