// Viewing any value as integers, which is how most instructions take their operands.
#pragma once

#include "../../host_defines.h"

namespace __warploom {

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef long long i64;

template <class To, class From> __WL_BOTH To bit_cast(From value) {
    static_assert(sizeof(To) == sizeof(From), "the types differ in size");
#ifdef __clang__
    return __builtin_bit_cast(To, value);
#else
    To result;
    __builtin_memcpy(static_cast<void *>(&result), &value, sizeof result);
    return result;
#endif
}

// Keeps a parameter out of template argument deduction.
template <class T> struct Exactly { typedef T Type; };

template <bool condition, class T = void> struct EnableIf {};
template <class T> struct EnableIf<true, T> { typedef T Type; };

} // namespace __warploom
