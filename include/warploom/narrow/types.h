// A 16-bit floating-point type, its pair, and the conversions to and from them.
//
// This file, arithmetic.h and device.h are included once for half and once for bfloat16, with:
//   __WL_ONE, __WL_TWO    the scalar and the pair type
//   __WL_RAW, __WL_RAW2   the plain structs that hold their bits
//   __WL_OPS              the format's operations, from instructions.h
//   __WL_NAME(a, b)       a name with `half` or `bfloat16` between its two parts

struct __WL_ONE;
namespace __warploom {
template <> struct IfNarrow<__WL_ONE> { typedef int Type; };
}

struct __align__(2) __WL_ONE {
    __WL_ONE() = default;
    __WL_BOTH_METHOD constexpr __WL_ONE(const __WL_RAW &raw) : __x(raw.x) {}
    __WL_BOTH_METHOD operator __WL_RAW() const { return {__x}; }
    __WL_BOTH_METHOD operator __WL_RAW() const volatile { return {__x}; }
    __WL_BOTH_METHOD __WL_ONE &operator=(const __WL_RAW &raw) { return __x = raw.x, *this; }
    __WL_BOTH_METHOD void operator=(const __WL_RAW &raw) volatile { __x = raw.x; }

#ifndef __WL_NO_CONVERSIONS
    __WL_BOTH_METHOD __WL_ONE(float x) : __x(__WL_OPS::from_float(x)) {}
    __WL_BOTH_METHOD __WL_ONE(double x) : __x(__WL_OPS::from_double(x)) {}
    template <class Integer, typename __warploom::IfInteger<Integer>::Type = 0>
    __WL_BOTH_METHOD __WL_ONE(Integer n) : __x(__WL_OPS::from_integer(+n)) {}
    template <class Other, typename __warploom::IfNarrow<Other>::Type = 0>
    __WL_BOTH_METHOD explicit __WL_ONE(Other other) : __WL_ONE(float(other)) {}
    // Every other arithmetic type is reached through float, which holds each value exactly.
    __WL_BOTH_METHOD operator float() const { return __WL_OPS::widen(__x); }
#endif

  protected:
    unsigned short __x;
};

struct __align__(4) __WL_TWO {
    __WL_ONE x, y;

    __WL_TWO() = default;
    __WL_BOTH_METHOD constexpr __WL_TWO(const __WL_ONE &low, const __WL_ONE &high) : x(low), y(high) {}
    __WL_BOTH_METHOD constexpr __WL_TWO(const __WL_RAW2 &raw) : x(__WL_RAW{raw.x}), y(__WL_RAW{raw.y}) {}
    __WL_BOTH_METHOD operator __WL_RAW2() const { return __warploom::bit_cast<__WL_RAW2>(*this); }
};

namespace __warploom {
__WL_BOTH u16 word(__WL_ONE a) { return bit_cast<u16>(a); }
__WL_BOTH u32 word(__WL_TWO a) { return bit_cast<u32>(a); }
__WL_BOTH float widen(__WL_ONE a) { return __WL_OPS::widen(word(a)); }
} // namespace __warploom

__WL_BOTH unsigned short __WL_NAME(__, _as_ushort)(__WL_ONE a) { return __warploom::word(a); }
__WL_BOTH short __WL_NAME(__, _as_short)(__WL_ONE a) { return short(__warploom::word(a)); }
__WL_BOTH __WL_ONE __WL_NAME(__ushort_as_, )(unsigned short bits) { return __WL_RAW{bits}; }
__WL_BOTH __WL_ONE __WL_NAME(__short_as_, )(short bits) { return __WL_RAW{(unsigned short)bits}; }

#define __WL_ROUND(x) __WL_ONE(__WL_RAW{__WL_OPS::from_float(x)})
__WL_BOTH float __WL_NAME(__, 2float)(__WL_ONE a) { return __warploom::widen(a); }
__WL_BOTH __WL_ONE __WL_NAME(__float2, )(float x) { return __WL_ROUND(x); }
__WL_BOTH __WL_ONE __WL_NAME(__double2, )(double x) { return __WL_RAW{__WL_OPS::from_double(x)}; }

#define __WL_INTEGER(name, T, suffix, mode) \
    __WL_BOTH T __WL_NAME(__, 2##name##suffix)(__WL_ONE a) { \
        return __warploom::round_to_integer<T>(__warploom::widen(a), mode); \
    } \
    __WL_BOTH __WL_ONE __WL_NAME(__##name##2, suffix)(T n) { return __WL_RAW{__WL_OPS::from_integer(n, mode)}; }
#define __WL_DEFINE(suffix, mode) \
    __WL_BOTH __WL_ONE __WL_NAME(__float2, suffix)(float x) { return __WL_RAW{__WL_OPS::from_float(x, mode)}; } \
    __WL_INTEGER(short, short, suffix, mode) __WL_INTEGER(ushort, unsigned short, suffix, mode) \
    __WL_INTEGER(int, int, suffix, mode) __WL_INTEGER(uint, unsigned, suffix, mode) \
    __WL_INTEGER(ll, long long, suffix, mode) __WL_INTEGER(ull, unsigned long long, suffix, mode)
__WL_DEFINE(_rn, cudaRoundNearest)
__WL_DEFINE(_rz, cudaRoundZero)
__WL_DEFINE(_ru, cudaRoundPosInf)
__WL_DEFINE(_rd, cudaRoundMinInf)
#undef __WL_DEFINE
#undef __WL_INTEGER
__WL_BOTH signed char __WL_NAME(__, 2char_rz)(__WL_ONE a) {
    return __warploom::round_to_integer<signed char>(__warploom::widen(a), cudaRoundZero);
}
__WL_BOTH unsigned char __WL_NAME(__, 2uchar_rz)(__WL_ONE a) {
    return __warploom::round_to_integer<unsigned char>(__warploom::widen(a), cudaRoundZero);
}

__WL_BOTH __WL_TWO __WL_NAME(make_, 2)(__WL_ONE low, __WL_ONE high) { return {low, high}; }
__WL_BOTH __WL_TWO __WL_NAME(__halves2, 2)(__WL_ONE low, __WL_ONE high) { return {low, high}; }
__WL_BOTH __WL_TWO __WL_NAME(__floats2, 2_rn)(float low, float high) { return {__WL_ROUND(low), __WL_ROUND(high)}; }
__WL_BOTH __WL_TWO __WL_NAME(__float22, 2_rn)(float2 v) { return {__WL_ROUND(v.x), __WL_ROUND(v.y)}; }
__WL_BOTH __WL_TWO __WL_NAME(__float2, 2_rn)(float x) { return {__WL_ROUND(x), __WL_ROUND(x)}; }
__WL_BOTH float2 __WL_NAME(__, 22float2)(__WL_TWO a) { return {__warploom::widen(a.x), __warploom::widen(a.y)}; }
__WL_BOTH float __low2float(__WL_TWO a) { return __warploom::widen(a.x); }
__WL_BOTH float __high2float(__WL_TWO a) { return __warploom::widen(a.y); }
__WL_BOTH __WL_ONE __WL_NAME(__low2, )(__WL_TWO a) { return a.x; }
__WL_BOTH __WL_ONE __WL_NAME(__high2, )(__WL_TWO a) { return a.y; }
__WL_BOTH __WL_TWO __WL_NAME(__low2, 2)(__WL_TWO a) { return {a.x, a.x}; }
__WL_BOTH __WL_TWO __WL_NAME(__high2, 2)(__WL_TWO a) { return {a.y, a.y}; }
__WL_BOTH __WL_TWO __WL_NAME(__lows2, 2)(__WL_TWO a, __WL_TWO b) { return {a.x, b.x}; }
__WL_BOTH __WL_TWO __WL_NAME(__highs2, 2)(__WL_TWO a, __WL_TWO b) { return {a.y, b.y}; }
__WL_BOTH __WL_TWO __lowhigh2highlow(__WL_TWO a) { return {a.y, a.x}; }
