// The few operations on half and bfloat16 bits that all the others are made from. Each is one
// instruction where the device has it, and portable code on the host and on older devices.
#pragma once

#include "format.h"

namespace __warploom {

template <class Format, class Self> struct Portable {
    __WL_BOTH u16 from_double(double x, cudaRoundMode mode = cudaRoundNearest) { return u16(Format::round(x, mode)); }
    __WL_BOTH u16 from_float(float x, cudaRoundMode mode = cudaRoundNearest) { return from_double(x, mode); }
    template <class Integer> __WL_BOTH u16 from_integer(Integer n, cudaRoundMode mode = cudaRoundNearest) {
        return from_double(sticky_double(n), mode);
    }

    __WL_BOTH u16 fma(u16 a, u16 b, u16 c) {
        return from_double(double(Self::widen(a)) * Self::widen(b) + Self::widen(c));
    }
    __WL_BOTH u32 fma(u32 a, u32 b, u32 c) {
        return fma(u16(a), u16(b), u16(c)) | u32(fma(u16(a >> 16), u16(b >> 16), u16(c >> 16))) << 16;
    }

    // For Word = u16, one value, and u32, a pair. The forms named `exact` are never fused with a neighbour.
    template <class Word> __WL_BOTH Word exact_add(Word a, Word b) {
        return Self::fma(a, Word(Self::one * 0x10001u), b);
    }
    template <class Word> __WL_BOTH Word exact_sub(Word a, Word b) {
        return Self::fma(b, Word(Self::one * 0x10001u | 0x80008000), a);
    }
    template <class Word> __WL_BOTH Word exact_mul(Word a, Word b) { return Self::fma(a, b, Word(0x80008000)); }
    template <class Word> __WL_BOTH Word add(Word a, Word b) { return exact_add(a, b); }
    template <class Word> __WL_BOTH Word sub(Word a, Word b) { return exact_sub(a, b); }
    template <class Word> __WL_BOTH Word mul(Word a, Word b) { return exact_mul(a, b); }
};

#define __WL_INSTRUCTIONS(type) \
    __WL_BOTH u16 from_float(float x, cudaRoundMode mode = cudaRoundNearest) { \
        u16 bits; \
        if (mode == cudaRoundNearest) asm("cvt.rn." type ".f32 %0, %1;" : "=h"(bits) : "f"(x)); \
        else if (mode == cudaRoundZero) asm("cvt.rz." type ".f32 %0, %1;" : "=h"(bits) : "f"(x)); \
        else bits = from_double(x, mode); \
        return bits; \
    } \
    __WL_BOTH u16 fma(u16 a, u16 b, u16 c) { \
        asm("fma.rn." type " %0, %1, %2, %3;" : "=h"(a) : "h"(a), "h"(b), "h"(c)); \
        return a; \
    } \
    __WL_BOTH u32 fma(u32 a, u32 b, u32 c) { \
        asm("fma.rn." type "x2 %0, %1, %2, %3;" : "=r"(a) : "r"(a), "r"(b), "r"(c)); \
        return a; \
    }

struct Half : Portable<NarrowFormat<5, 10, 0x7bff>, Half> {
    enum : u32 { one = 0x3c00, infinity = 0x7c00 };
#ifdef __CUDA_ARCH__
    __WL_INSTRUCTIONS("f16")
    __WL_BOTH float widen(u16 bits) { return bit_cast<_Float16>(bits); }
    __WL_BOTH u16 from_double(double x, cudaRoundMode mode = cudaRoundNearest) {
        return mode == cudaRoundNearest ? bit_cast<u16>(_Float16(x)) : Portable::from_double(x, mode);
    }
    // An integer that a float cannot hold is far beyond the range of half.
    template <class Integer> __WL_BOTH u16 from_integer(Integer n, cudaRoundMode mode = cudaRoundNearest) {
        return from_float(float(n), mode);
    }
#define __WL_DEFINE(op) \
    __WL_BOTH u16 op(u16 a, u16 b) { \
        asm(#op ".f16 %0, %1, %2;" : "=h"(a) : "h"(a), "h"(b)); \
        return a; \
    } \
    __WL_BOTH u32 op(u32 a, u32 b) { \
        asm(#op ".f16x2 %0, %1, %2;" : "=r"(a) : "r"(a), "r"(b)); \
        return a; \
    }
    __WL_DEFINE(add) __WL_DEFINE(sub) __WL_DEFINE(mul)
#undef __WL_DEFINE
#else
    __WL_BOTH float widen(u16 bits) { return NarrowFormat<5, 10, 0x7bff>::widen(bits); }
#endif
};

struct Bfloat16 : Portable<NarrowFormat<8, 7, 0x7f7f>, Bfloat16> {
    enum : u32 { one = 0x3f80, infinity = 0x7f80 };
    __WL_BOTH float widen(u16 bits) { return bit_cast<float>(u32(bits) << 16); }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    __WL_INSTRUCTIONS("bf16")
#endif
};

#undef __WL_INSTRUCTIONS

} // namespace __warploom
