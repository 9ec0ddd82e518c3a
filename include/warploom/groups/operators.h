// The operators that reductions and scans take. `less` and `greater` choose a value; they do not compare.
#pragma once

#include "../../cooperative_groups.h"

namespace cooperative_groups {

#define __WL_DEFINE(name, expression) \
    template <class T> struct name { \
        __WL_DEVICE_METHOD T operator()(T a, T b) const { return expression; } \
    };
__WL_DEFINE(plus, a + b)
__WL_DEFINE(less, b < a ? b : a)
__WL_DEFINE(greater, a < b ? b : a)
__WL_DEFINE(bit_and, a & b)
__WL_DEFINE(bit_or, a | b)
__WL_DEFINE(bit_xor, a ^ b)
#undef __WL_DEFINE

} // namespace cooperative_groups

namespace __warploom {

template <class Group> struct TileWidth { enum { value = 0 }; };
template <unsigned width, class Parent> struct TileWidth<cooperative_groups::thread_block_tile<width, Parent>> {
    enum { value = width };
};

// Applies an operator to a cuda::atomic or cuda::atomic_ref, and gives the value from before.
template <class Atomic, class T, class Op> __WL_DEVICE T update(Atomic &atomic, T value, Op &op) {
    typedef typename Atomic::value_type Stored;
    if constexpr (__is_same(__remove_cvref(Op), cooperative_groups::plus<Stored>)) return atomic.fetch_add(value);
    else {
        Stored before = atomic.load();
        while (!atomic.compare_exchange_weak(before, op(before, value))) {}
        return before;
    }
}

} // namespace __warploom
