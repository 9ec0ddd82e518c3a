// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include "scan.h"

namespace cooperative_groups {

template <class Group, class T, class Op>
__WL_DEVICE auto reduce(const Group &group, T input, Op op) -> __remove_cvref(decltype(op(input, input))) {
    typedef __remove_cvref(decltype(op(input, input))) Result;
    constexpr unsigned width = __warploom::TileWidth<Group>::value;
    Result value = input;
    if constexpr (width > 32) {
        return group.exchange(reduce(tiled_partition<32>(group), value, op), __warploom::lane() == 0,
                              [&](const Result *totals) {
                                  Result sum = totals[0];
                                  for (unsigned warp = 1; warp < width / 32; warp++) sum = op(sum, totals[warp]);
                                  return sum;
                              });
    } else {
#if __CUDA_ARCH__ >= 800
        if constexpr (__is_same(Result, int) || __is_same(Result, unsigned)) {
            unsigned mask = width == 32 ? ~0u : __warploom::Groups::mask(group);
            if constexpr (__is_same(Op, plus<Result>)) return __reduce_add_sync(mask, value);
            if constexpr (__is_same(Op, less<Result>)) return __reduce_min_sync(mask, value);
            if constexpr (__is_same(Op, greater<Result>)) return __reduce_max_sync(mask, value);
            if constexpr (__is_same(Op, bit_and<Result>)) return __reduce_and_sync(mask, value);
            if constexpr (__is_same(Op, bit_or<Result>)) return __reduce_or_sync(mask, value);
            if constexpr (__is_same(Op, bit_xor<Result>)) return __reduce_xor_sync(mask, value);
        }
#endif
        if constexpr (width == 0) return group.shfl(inclusive_scan(group, value, op), group.size() - 1);
        else {
#pragma unroll
            for (unsigned distance = width / 2; distance > 0; distance /= 2)
                value = op(value, group.shfl_xor(value, distance));
            return value;
        }
    }
}

template <class Group, class Atomic, class T, class Op>
__WL_DEVICE void reduce_update_async(const Group &group, Atomic &&atomic, T value, Op op) {
    value = reduce(group, value, op);
    if (group.thread_rank() == 0) __warploom::update(atomic, value, op);
}

// The destination is a pointer, a cuda::atomic or a cuda::atomic_ref.
template <class Group, class Destination, class T, class Op>
__WL_DEVICE void reduce_store_async(const Group &group, Destination &&destination, T value, Op op) {
    value = reduce(group, value, op);
    if (group.thread_rank() != 0) return;
    if constexpr (__is_class(__remove_cvref(Destination))) destination.store(value);
    else *destination = value;
}

} // namespace cooperative_groups
