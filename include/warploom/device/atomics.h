// Atomic functions, for the device and with the suffixes _block and _system.
//
// clang's builtins let the optimiser find an address's state space, so the plain forms use them. The
// rest are assembly: clang 22 puts a system-wide fence before its compare-and-swap, emulates the
// 16-bit one with a wider access, and compares unsigned values as signed in its scoped min and max.
#pragma once

#include "bits.h"

// X(function, type, PTX operation, register class, builtin, the builtin's type)
#define __WL_ATOMICS(X) \
    X(atomicAdd, int, "add.s32", "r", add_gen_i, int) \
    X(atomicAdd, unsigned, "add.u32", "r", add_gen_i, int) \
    X(atomicAdd, unsigned long long, "add.u64", "l", add_gen_ll, long long) \
    X(atomicAdd, float, "add.f32", "f", add_gen_f, float) \
    X(atomicAdd, double, "add.f64", "d", add_gen_d, double) \
    X(atomicExch, int, "exch.b32", "r", xchg_gen_i, int) \
    X(atomicExch, unsigned, "exch.b32", "r", xchg_gen_i, int) \
    X(atomicExch, unsigned long long, "exch.b64", "l", xchg_gen_ll, long long) \
    X(atomicExch, float, "exch.b32", "f", xchg_gen_i, int) \
    X(atomicInc, unsigned, "inc.u32", "r", inc_gen_ui, unsigned) \
    X(atomicDec, unsigned, "dec.u32", "r", dec_gen_ui, unsigned) \
    __WL_ORDERING_ATOMICS(X, atomicMin, min) __WL_ORDERING_ATOMICS(X, atomicMax, max) \
    __WL_BITWISE_ATOMICS(X, atomicAnd, "and", and_gen_i, and_gen_ll) \
    __WL_BITWISE_ATOMICS(X, atomicOr, "or", or_gen_i, or_gen_ll) \
    __WL_BITWISE_ATOMICS(X, atomicXor, "xor", xor_gen_i, xor_gen_ll)
#define __WL_ORDERING_ATOMICS(X, name, op) \
    X(name, int, #op ".s32", "r", op##_gen_i, int) \
    X(name, unsigned, #op ".u32", "r", op##_gen_ui, unsigned) \
    X(name, long long, #op ".s64", "l", op##_gen_ll, long long) \
    X(name, unsigned long long, #op ".u64", "l", op##_gen_ull, unsigned long long)
#define __WL_BITWISE_ATOMICS(X, name, op, narrow, wide) \
    X(name, int, op ".b32", "r", narrow, int) \
    X(name, unsigned, op ".b32", "r", narrow, int) \
    X(name, long long, op ".b64", "l", wide, long long) \
    X(name, unsigned long long, op ".b64", "l", wide, long long)

#define __WL_SCOPED(name, T, op, reg) \
    __WL_DEVICE T name(T *address, T value) { \
        asm volatile("atom" op " %0, [%1], %2;" : "=" reg(value) : "l"(address), reg(value) : "memory"); \
        return value; \
    }
#define __WL_DEFINE(name, T, op, reg, builtin, Word) \
    __WL_REDEFINABLE __WL_DEVICE T name(T *address, T value) { \
        return __builtin_bit_cast(T, __nvvm_atom_##builtin((Word *)address, __builtin_bit_cast(Word, value))); \
    } \
    __WL_SCOPED(name##_block, T, ".cta." op, reg) __WL_SCOPED(name##_system, T, ".sys." op, reg)
__WL_ATOMICS(__WL_DEFINE)
#undef __WL_DEFINE
#undef __WL_SCOPED

#define __WL_COMPARE_AND_SWAP(name, T, op, reg) \
    __WL_DEVICE T name(T *address, T expected, T value) { \
        asm volatile("atom" op " %0, [%1], %2, %3;" : "=" reg(value) : "l"(address), reg(expected), reg(value) \
            : "memory"); \
        return value; \
    }
#define __WL_DEFINE(suffix, scope) \
    __WL_COMPARE_AND_SWAP(atomicCAS##suffix, unsigned short, scope ".cas.b16", "h") \
    __WL_COMPARE_AND_SWAP(atomicCAS##suffix, int, scope ".cas.b32", "r") \
    __WL_COMPARE_AND_SWAP(atomicCAS##suffix, unsigned, scope ".cas.b32", "r") \
    __WL_COMPARE_AND_SWAP(atomicCAS##suffix, unsigned long long, scope ".cas.b64", "l") \
    __WL_DEVICE int atomicSub##suffix(int *address, int value) { \
        return atomicAdd##suffix(address, -unsigned(value)); \
    } \
    __WL_DEVICE unsigned atomicSub##suffix(unsigned *address, unsigned value) { \
        return atomicAdd##suffix(address, -value); \
    }
__WL_DEFINE(, "")
__WL_DEFINE(_block, ".cta")
__WL_DEFINE(_system, ".sys")
#undef __WL_DEFINE
#undef __WL_COMPARE_AND_SWAP
