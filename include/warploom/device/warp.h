// Votes, shuffles, matches and reductions among the lanes of a warp.
#pragma once

#include "bits.h"
#include "builtin_variables.h"

__WL_DEVICE unsigned __activemask() {
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

__WL_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
__WL_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
__WL_DEVICE int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }
__WL_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }

// The forms without a mask, which CUDA has removed, work among the lanes that arrive together.
__WL_REDEFINABLE __WL_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }
__WL_REDEFINABLE __WL_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
__WL_REDEFINABLE __WL_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }

namespace __warploom {

enum class Shuffle { index, up, down, butterfly };

// Shuffles a value of any trivially copyable type, a word at a time.
template <Shuffle mode, class T> __WL_DEVICE T shuffle(u32 mask, T value, int source, int width) {
    constexpr int count = (sizeof(T) + 3) / 4;
    int words[count] = {};
    __builtin_memcpy(words, &value, sizeof(T));
    // The instruction's third operand: the bits of a lane's number that name its segment, and a bound.
    int segment = (warpSize - width) << 8 | (mode == Shuffle::up ? 0 : 31);
#pragma unroll
    for (int i = 0; i < count; i++) {
        if constexpr (mode == Shuffle::index) words[i] = __nvvm_shfl_sync_idx_i32(mask, words[i], source, segment);
        if constexpr (mode == Shuffle::up) words[i] = __nvvm_shfl_sync_up_i32(mask, words[i], source, segment);
        if constexpr (mode == Shuffle::down) words[i] = __nvvm_shfl_sync_down_i32(mask, words[i], source, segment);
        if constexpr (mode == Shuffle::butterfly) words[i] = __nvvm_shfl_sync_bfly_i32(mask, words[i], source, segment);
    }
    __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
    return value;
}

template <class T> __WL_DEVICE u32 match_any(u32 mask, T value) {
    if constexpr (sizeof(T) == 4) return __nvvm_match_any_sync_i32(mask, bit_cast<u32>(value));
    else return __nvvm_match_any_sync_i64(mask, bit_cast<i64>(value));
}

template <class T> __WL_DEVICE u32 match_all(u32 mask, T value, int *all_equal) {
    if constexpr (sizeof(T) == 4) return __nvvm_match_all_sync_i32p(mask, bit_cast<u32>(value), all_equal);
    else return __nvvm_match_all_sync_i64p(mask, bit_cast<i64>(value), all_equal);
}

} // namespace __warploom

// Overloads rather than templates, so that a bool, a char or an enum is promoted to int.
#define __WL_SHUFFLE(name, mode, T, Source) \
    __WL_DEVICE T name##_sync(unsigned mask, T value, Source source, int width = warpSize) { \
        return __warploom::shuffle<__warploom::Shuffle::mode>(mask, value, source, width); \
    } \
    __WL_REDEFINABLE __WL_DEVICE T name(T value, Source source, int width = warpSize) { \
        return __warploom::shuffle<__warploom::Shuffle::mode>(__activemask(), value, source, width); \
    }
#define __WL_SHUFFLES(T) \
    __WL_SHUFFLE(__shfl, index, T, int) __WL_SHUFFLE(__shfl_up, up, T, unsigned) \
    __WL_SHUFFLE(__shfl_down, down, T, unsigned) __WL_SHUFFLE(__shfl_xor, butterfly, T, int)

#define __WL_DEFINE(T) \
    __WL_SHUFFLES(T) \
    __WL_DEVICE unsigned __match_any_sync(unsigned mask, T value) { return __warploom::match_any(mask, value); } \
    __WL_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *all_equal) { \
        return __warploom::match_all(mask, value, all_equal); \
    }
__WL_DEFINE(int) __WL_DEFINE(unsigned) __WL_DEFINE(long) __WL_DEFINE(unsigned long)
__WL_DEFINE(long long) __WL_DEFINE(unsigned long long) __WL_DEFINE(float) __WL_DEFINE(double)
#undef __WL_DEFINE

#define __WL_DEFINE(name, T, builtin) \
    __WL_DEVICE T name(unsigned mask, T value) { return __nvvm_redux_sync_##builtin(value, mask); }
__WL_DEFINE(__reduce_add_sync, int, add) __WL_DEFINE(__reduce_add_sync, unsigned, add)
__WL_DEFINE(__reduce_min_sync, int, min) __WL_DEFINE(__reduce_min_sync, unsigned, umin)
__WL_DEFINE(__reduce_max_sync, int, max) __WL_DEFINE(__reduce_max_sync, unsigned, umax)
__WL_DEFINE(__reduce_and_sync, unsigned, and)
__WL_DEFINE(__reduce_or_sync, unsigned, or)
__WL_DEFINE(__reduce_xor_sync, unsigned, xor)
#undef __WL_DEFINE
