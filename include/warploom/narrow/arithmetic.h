// Arithmetic and comparisons on a 16-bit type and its pair, for host and device. See types.h.

// `two` is the pair's suffix, or nothing for the scalar.
#define __WL_BINARY(name, T, op) \
    __WL_BOTH T name(T a, T b) { \
        return __warploom::bit_cast<T>(__WL_OPS::op(__warploom::word(a), __warploom::word(b))); \
    }
#define __WL_DEFINE(T, two, Word) \
    __WL_BINARY(__hadd##two, T, add) __WL_BINARY(__hadd##two##_rn, T, exact_add) \
    __WL_BINARY(__hsub##two, T, sub) __WL_BINARY(__hsub##two##_rn, T, exact_sub) \
    __WL_BINARY(__hmul##two, T, mul) __WL_BINARY(__hmul##two##_rn, T, exact_mul) \
    __WL_BOTH T __hfma##two(T a, T b, T c) { \
        return __warploom::bit_cast<T>(__WL_OPS::fma(__warploom::word(a), __warploom::word(b), __warploom::word(c))); \
    } \
    __WL_BOTH T __hneg##two(T a) { return __warploom::bit_cast<T>(Word(__warploom::word(a) ^ 0x80008000)); } \
    __WL_BOTH T __habs##two(T a) { return __warploom::bit_cast<T>(Word(__warploom::word(a) & 0x7fff7fff)); }
__WL_DEFINE(__WL_ONE, , __warploom::u16)
__WL_DEFINE(__WL_TWO, 2, __warploom::u32)
#undef __WL_DEFINE
#undef __WL_BINARY

__WL_BOTH bool __hisnan(__WL_ONE a) { return (__warploom::word(a) & 0x7fffu) > __WL_OPS::infinity; }
__WL_BOTH int __hisinf(__WL_ONE a) {
    return (__warploom::word(a) & 0x7fffu) != __WL_OPS::infinity ? 0 : __warploom::word(a) >> 15 ? -1 : 1;
}

namespace __warploom {
__WL_BOTH __WL_ONE rectify(__WL_ONE a) { return widen(a) <= 0 ? __WL_ONE(__WL_RAW{0}) : a; }
__WL_BOTH __WL_ONE saturate(__WL_ONE a) {
    return widen(a) > 1 ? __WL_ONE(__WL_RAW{__WL_OPS::one}) : widen(a) > 0 ? a : __WL_ONE(__WL_RAW{0});
}
__WL_BOTH __WL_TWO rectify(__WL_TWO a) { return {rectify(a.x), rectify(a.y)}; }
__WL_BOTH __WL_TWO saturate(__WL_TWO a) { return {saturate(a.x), saturate(a.y)}; }
__WL_BOTH __WL_TWO truth(__WL_TWO, bool low, bool high) {
    return bit_cast<__WL_TWO>(__WL_OPS::one * (u32(low) | u32(high) << 16));
}
} // namespace __warploom

#define __WL_DEFINE(T, two) \
    __WL_BOTH T __hadd##two##_sat(T a, T b) { return __warploom::saturate(__hadd##two(a, b)); } \
    __WL_BOTH T __hsub##two##_sat(T a, T b) { return __warploom::saturate(__hsub##two(a, b)); } \
    __WL_BOTH T __hmul##two##_sat(T a, T b) { return __warploom::saturate(__hmul##two(a, b)); } \
    __WL_BOTH T __hfma##two##_sat(T a, T b, T c) { return __warploom::saturate(__hfma##two(a, b, c)); } \
    __WL_BOTH T __hfma##two##_relu(T a, T b, T c) { return __warploom::rectify(__hfma##two(a, b, c)); }
__WL_DEFINE(__WL_ONE, )
__WL_DEFINE(__WL_TWO, 2)
#undef __WL_DEFINE

#define __WL_DEFINE(name, pair_name, expression) \
    __WL_BOTH __WL_ONE name(__WL_ONE a, __WL_ONE b) { \
        float x = __warploom::widen(a), y = __warploom::widen(b); \
        return __WL_ROUND(expression); \
    } \
    __WL_BOTH __WL_TWO pair_name(__WL_TWO a, __WL_TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; }
__WL_DEFINE(__hdiv, __h2div, x / y)
__WL_DEFINE(__hmin, __hmin2, __builtin_fminf(x, y))
__WL_DEFINE(__hmax, __hmax2, __builtin_fmaxf(x, y))
__WL_DEFINE(__hmin_nan, __hmin2_nan, x != x || y != y ? x + y : __builtin_fminf(x, y))
__WL_DEFINE(__hmax_nan, __hmax2_nan, x != x || y != y ? x + y : __builtin_fmaxf(x, y))
#undef __WL_DEFINE

// a * b + c, with each pair as a complex number.
__WL_BOTH __WL_TWO __hcmadd(__WL_TWO a, __WL_TWO b, __WL_TWO c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Each comparison of scalars, of pairs as 1.0 or 0.0, of pairs as a mask, and of both halves at once.
#define __WL_DEFINE(op, expression) \
    __WL_BOTH bool __h##op(__WL_ONE a, __WL_ONE b) { \
        float x = __warploom::widen(a), y = __warploom::widen(b); \
        return expression; \
    } \
    __WL_BOTH __WL_TWO __h##op##2(__WL_TWO a, __WL_TWO b) { \
        return __warploom::truth(a, __h##op(a.x, b.x), __h##op(a.y, b.y)); \
    } \
    __WL_BOTH unsigned __h##op##2_mask(__WL_TWO a, __WL_TWO b) { \
        return __h##op(a.x, b.x) * 0xffffu | __h##op(a.y, b.y) * 0xffff0000u; \
    } \
    __WL_BOTH bool __hb##op##2(__WL_TWO a, __WL_TWO b) { return __h##op(a.x, b.x) && __h##op(a.y, b.y); }
__WL_DEFINE(eq, x == y) __WL_DEFINE(equ, !(x < y || x > y))
__WL_DEFINE(ne, x < y || x > y) __WL_DEFINE(neu, x != y)
__WL_DEFINE(lt, x < y) __WL_DEFINE(ltu, !(x >= y))
__WL_DEFINE(le, x <= y) __WL_DEFINE(leu, !(x > y))
__WL_DEFINE(gt, x > y) __WL_DEFINE(gtu, !(x <= y))
__WL_DEFINE(ge, x >= y) __WL_DEFINE(geu, !(x < y))
#undef __WL_DEFINE
__WL_BOTH __WL_TWO __hisnan2(__WL_TWO a) { return __warploom::truth(a, __hisnan(a.x), __hisnan(a.y)); }

#define __WL_OPERATOR(T, op, function) \
    __WL_BOTH T operator op(const T &a, const T &b) { return function(a, b); } \
    __WL_BOTH T &operator op##=(T &a, const T &b) { return a = function(a, b); }
#define __WL_STEP(T, op, function, one) \
    __WL_BOTH T &operator op(T &a) { return a = function(a, one); } \
    __WL_BOTH T operator op(T &a, int) { \
        T before = a; \
        return op a, before; \
    }
#define __WL_RELATION(T, op, function) \
    __WL_BOTH bool operator op(const T &a, const T &b) { return function(a, b); }
#define __WL_DEFINE(T, two, both, divide, one) \
    __WL_OPERATOR(T, +, __hadd##two) __WL_OPERATOR(T, -, __hsub##two) __WL_OPERATOR(T, *, __hmul##two) \
    __WL_OPERATOR(T, /, divide) \
    __WL_STEP(T, ++, __hadd##two, one) __WL_STEP(T, --, __hsub##two, one) \
    __WL_BOTH T operator+(const T &a) { return a; } \
    __WL_BOTH T operator-(const T &a) { return __hneg##two(a); } \
    __WL_RELATION(T, ==, both##eq##two) __WL_RELATION(T, !=, both##neu##two) __WL_RELATION(T, <, both##lt##two) \
    __WL_RELATION(T, <=, both##le##two) __WL_RELATION(T, >, both##gt##two) __WL_RELATION(T, >=, both##ge##two)
#ifndef __WL_NO_OPERATORS
__WL_DEFINE(__WL_ONE, , __h, __hdiv, __WL_RAW{__WL_OPS::one})
#endif
#ifndef __WL_NO_PAIR_OPERATORS
__WL_DEFINE(__WL_TWO, 2, __hb, __h2div, __warploom::truth(a, true, true))
#endif
#undef __WL_DEFINE
#undef __WL_RELATION
#undef __WL_STEP
#undef __WL_OPERATOR
