// Integer intrinsics, and abs, min and max.
#pragma once

#include "../../vector_types.h"
#include "bits.h"

__WL_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__WL_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__WL_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__WL_DEVICE int __clzll(long long x) { return __builtin_clzg(__warploom::u64(x), 64); }
__WL_DEVICE int __ffs(int x) { return 32 - __clz(x & -unsigned(x)); }
__WL_DEVICE int __ffsll(long long x) { return 64 - __clzll(x & -__warploom::u64(x)); }
__WL_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__WL_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__WL_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) { return __nvvm_fns(mask, base, offset); }
__WL_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    return __nvvm_prmt(low, high, selector & 0x7777);
}
__WL_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__WL_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__WL_BOTH unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

__WL_DEVICE int __mul24(int x, int y) { return __nvvm_mul24_i(x, y); }
__WL_DEVICE unsigned __umul24(unsigned x, unsigned y) { return __nvvm_mul24_ui(x, y); }
__WL_DEVICE int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
__WL_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
__WL_DEVICE long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
__WL_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __nvvm_mulhi_ull(x, y); }
__WL_DEVICE unsigned __sad(int x, int y, unsigned sum) { return __nvvm_sad_i(x, y, sum); }
__WL_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return __nvvm_sad_ui(x, y, sum); }

// Averages that cannot overflow, rounded down and (with r) up.
__WL_DEVICE int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__WL_DEVICE int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__WL_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__WL_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

#define __WL_DEFINE(name, T, instruction) \
    __WL_DEVICE T name(T a, T b, T c) { \
        asm(instruction " %0, %1, %2, %3;" : "=r"(c) : "r"(a), "r"(b), "r"(c)); \
        return c; \
    }
__WL_DEFINE(__funnelshift_l, unsigned, "shf.l.wrap.b32")
__WL_DEFINE(__funnelshift_lc, unsigned, "shf.l.clamp.b32")
__WL_DEFINE(__funnelshift_r, unsigned, "shf.r.wrap.b32")
__WL_DEFINE(__funnelshift_rc, unsigned, "shf.r.clamp.b32")
#define __WL_DOT_PRODUCT(name, instruction, Signed, Unsigned) \
    __WL_DEFINE(name, int, instruction ".s32.s32") \
    __WL_DEFINE(name, unsigned, instruction ".u32.u32") \
    __WL_DEVICE int name(Signed a, char4 b, int c) { \
        return name(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), c); \
    } \
    __WL_DEVICE unsigned name(Unsigned a, uchar4 b, unsigned c) { \
        return name(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), c); \
    }
__WL_DOT_PRODUCT(__dp4a, "dp4a", char4, uchar4)
__WL_DOT_PRODUCT(__dp2a_lo, "dp2a.lo", short2, ushort2)
__WL_DOT_PRODUCT(__dp2a_hi, "dp2a.hi", short2, ushort2)
#undef __WL_DOT_PRODUCT
#undef __WL_DEFINE

__WL_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
__WL_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
__WL_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
__WL_DEVICE long labs(long x) { return abs(x); }
__WL_DEVICE long long llabs(long long x) { return abs(x); }

// min and max exist on the host too. Mixed arguments convert to the unsigned or to the wider type.
#define __WL_DEFINE(prefix, Result, Left, Right) \
    __WL_REDEFINABLE __WL_BOTH Result prefix##min(Left x, Right y) { \
        return __builtin_elementwise_min((Result)x, (Result)y); \
    } \
    __WL_REDEFINABLE __WL_BOTH Result prefix##max(Left x, Right y) { \
        return __builtin_elementwise_max((Result)x, (Result)y); \
    }
#define __WL_MIXED(Weak, Strong) \
    __WL_DEFINE(, Weak, Weak, Weak) __WL_DEFINE(, Strong, Strong, Strong) \
    __WL_DEFINE(, Strong, Weak, Strong) __WL_DEFINE(, Strong, Strong, Weak)
__WL_MIXED(int, unsigned)
__WL_MIXED(long, unsigned long)
__WL_MIXED(long long, unsigned long long)
__WL_MIXED(float, double)
__WL_DEFINE(u, unsigned, unsigned, unsigned)
__WL_DEFINE(ll, long long, long long, long long)
__WL_DEFINE(ull, unsigned long long, unsigned long long, unsigned long long)
#undef __WL_MIXED
#undef __WL_DEFINE
