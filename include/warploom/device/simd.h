// Intrinsics on the two 16-bit or four 8-bit integers packed in a word.
//
// They are plain C++, as they are on every GPU since Maxwell, where the instructions are emulated.
#pragma once

#include "integer.h"

namespace __warploom {

template <class Part> struct Packed {
    static constexpr int bits = 8 * sizeof(Part), ones = (1 << bits) - 1;
    static constexpr int highest = Part(-1) < 0 ? ones / 2 : ones, lowest = highest - ones;

    __WL_BOTH int saturate(int x) { return min(max(x, lowest), highest); }

    // Applies `op` to each pair of parts, widened to int, and packs the results.
    template <int (*op)(int, int)> __WL_BOTH u32 each(u32 a, u32 b = 0) {
        u32 result = 0;
#pragma unroll
        for (int at = 0; at < 32; at += bits) result |= u32(op(Part(a >> at), Part(b >> at)) & ones) << at;
        return result;
    }

    __WL_BOTH u32 sum(u32 parts) {
        u32 total = 0;
#pragma unroll
        for (int at = 0; at < 32; at += bits) total += parts >> at & ones;
        return total;
    }

#define __WL_OPERATION(name, expression) \
    __WL_BOTH int name(int a, int b) { return expression; }
    __WL_OPERATION(magnitude, a < 0 ? -a : a)
    __WL_OPERATION(magnitude_saturated, saturate(a < 0 ? -a : a))
    __WL_OPERATION(negate, -a)
    __WL_OPERATION(negate_saturated, saturate(-a))
    __WL_OPERATION(add, a + b)
    __WL_OPERATION(add_saturated, saturate(a + b))
    __WL_OPERATION(subtract, a - b)
    __WL_OPERATION(subtract_saturated, saturate(a - b))
    __WL_OPERATION(distance, a < b ? b - a : a - b)
    __WL_OPERATION(average, (a + b + (a + b >= 0)) >> 1)
    __WL_OPERATION(half_sum, (a + b) >> 1)
    __WL_OPERATION(least, min(a, b))
    __WL_OPERATION(greatest, max(a, b))
    __WL_OPERATION(eq, a == b)
    __WL_OPERATION(ne, a != b)
    __WL_OPERATION(lt, a < b)
    __WL_OPERATION(le, a <= b)
    __WL_OPERATION(gt, a > b)
    __WL_OPERATION(ge, a >= b)
#undef __WL_OPERATION
};

} // namespace __warploom

// Each function is a template only so that a program pays for no more than those it calls.
#define __WL_PACKED(name, Part, parameters, expression) \
    template <class P = __warploom::Packed<Part>> __WL_BOTH unsigned name parameters { return expression; }
#define __WL_UNARY(name, Part, op) __WL_PACKED(name, Part, (unsigned a), P::template each<P::op>(a))
#define __WL_BINARY(name, Part, op) __WL_PACKED(name, Part, (unsigned a, unsigned b), P::template each<P::op>(a, b))
#define __WL_COMPARISON(op, suffix, Part) \
    __WL_BINARY(__vset##op##suffix, Part, op) \
    __WL_PACKED(__vcmp##op##suffix, Part, (unsigned a, unsigned b), P::template each<P::op>(a, b) * P::ones)
#define __WL_BY_SIGN(suffix, Part) \
    __WL_BINARY(__vabsdiff##suffix, Part, distance) __WL_BINARY(__vavg##suffix, Part, average) \
    __WL_BINARY(__vmin##suffix, Part, least) __WL_BINARY(__vmax##suffix, Part, greatest) \
    __WL_PACKED(__vsad##suffix, Part, (unsigned a, unsigned b), P::sum(P::template each<P::distance>(a, b))) \
    __WL_COMPARISON(lt, suffix, Part) __WL_COMPARISON(le, suffix, Part) \
    __WL_COMPARISON(gt, suffix, Part) __WL_COMPARISON(ge, suffix, Part)
#define __WL_DEFINE(count, Signed, Unsigned) \
    __WL_UNARY(__vabs##count, Signed, magnitude) __WL_UNARY(__vabsss##count, Signed, magnitude_saturated) \
    __WL_UNARY(__vneg##count, Signed, negate) __WL_UNARY(__vnegss##count, Signed, negate_saturated) \
    __WL_BINARY(__vadd##count, Unsigned, add) __WL_BINARY(__vsub##count, Unsigned, subtract) \
    __WL_BINARY(__vaddss##count, Signed, add_saturated) __WL_BINARY(__vaddus##count, Unsigned, add_saturated) \
    __WL_BINARY(__vsubss##count, Signed, subtract_saturated) \
    __WL_BINARY(__vsubus##count, Unsigned, subtract_saturated) \
    __WL_BINARY(__vhaddu##count, Unsigned, half_sum) \
    __WL_COMPARISON(eq, count, Unsigned) __WL_COMPARISON(ne, count, Unsigned) \
    __WL_BY_SIGN(s##count, Signed) __WL_BY_SIGN(u##count, Unsigned)
__WL_DEFINE(2, short, unsigned short)
__WL_DEFINE(4, signed char, unsigned char)
#undef __WL_DEFINE
#undef __WL_BY_SIGN
#undef __WL_COMPARISON
#undef __WL_BINARY
#undef __WL_UNARY
#undef __WL_PACKED

// The dynamic programming functions: min and max fused with another, with an addition or with zero.
#define __WL_FUSED(op, type, T, select, add) \
    __WL_BOTH T __vi##op##3_##type(T a, T b, T c) { return select(select(a, b), c); } \
    __WL_BOTH T __viadd##op##_##type(T a, T b, T c) { return select(T(add), c); }
#define __WL_RECTIFIED(op, type, T, select, greatest) \
    __WL_BOTH T __vi##op##_##type##_relu(T a, T b) { return greatest(select(a, b), 0); } \
    __WL_BOTH T __vi##op##3_##type##_relu(T a, T b, T c) { return greatest(__vi##op##3_##type(a, b, c), 0); } \
    __WL_BOTH T __viadd##op##_##type##_relu(T a, T b, T c) { return greatest(__viadd##op##_##type(a, b, c), 0); }
#define __WL_DEFINE(op, order) \
    __WL_FUSED(op, s32, int, op, unsigned(a) + b) __WL_FUSED(op, u32, unsigned, op, a + b) \
    __WL_FUSED(op, s16x2, unsigned, __v##op##s2, __vadd2(a, b)) \
    __WL_FUSED(op, u16x2, unsigned, __v##op##u2, __vadd2(a, b)) \
    __WL_RECTIFIED(op, s32, int, op, max) __WL_RECTIFIED(op, s16x2, unsigned, __v##op##s2, __vmaxs2) \
    __WL_BOTH int __vib##op##_s32(int a, int b, bool *first) { return *first = a order b, op(a, b); } \
    __WL_BOTH unsigned __vib##op##_u32(unsigned a, unsigned b, bool *first) { return *first = a order b, op(a, b); } \
    __WL_BOTH unsigned __vib##op##_s16x2(unsigned a, unsigned b, bool *first_high, bool *first_low) { \
        return *first_high = short(a >> 16) order short(b >> 16), *first_low = short(a) order short(b), \
            __v##op##s2(a, b); \
    } \
    __WL_BOTH unsigned __vib##op##_u16x2(unsigned a, unsigned b, bool *first_high, bool *first_low) { \
        return *first_high = a >> 16 order b >> 16, *first_low = (a & 0xffff) order(b & 0xffff), __v##op##u2(a, b); \
    }
__WL_DEFINE(min, <=)
__WL_DEFINE(max, >=)
#undef __WL_DEFINE
#undef __WL_RECTIFIED
#undef __WL_FUSED
