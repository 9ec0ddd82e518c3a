// Prefix sums over a tile or a coalesced group.
#pragma once

#include "../warploom/groups/operators.h"

namespace __warploom {

// Gives both scans. The first thread's exclusive one is T{}.
template <class Group, class T, class Op> __WL_DEVICE T scan(const Group &group, T value, Op &op, T *exclusive) {
    if constexpr (TileWidth<Group>::value > 32) {
        value = scan(cooperative_groups::tiled_partition<32>(group), value, op, exclusive);
        u32 warp = group.thread_rank() / 32;
        T before = group.exchange(value, lane() == 31, [&](const T *totals) {
            T sum = totals[0];
            for (u32 i = 1; i < warp; i++) sum = op(sum, totals[i]);
            return sum;
        });
        if (warp > 0) value = op(before, value), *exclusive = lane() == 0 ? before : T(op(before, *exclusive));
    } else {
        for (u32 distance = 1; distance < group.size(); distance *= 2) {
            T before = group.shfl_up(value, distance);
            if (group.thread_rank() >= distance) value = op(before, value);
        }
        if (exclusive) {
            T before = group.shfl_up(value, 1);
            *exclusive = group.thread_rank() == 0 ? T{} : before;
        }
    }
    return value;
}

// Adds the group's total to an atomic, and gives every thread its value from before.
template <class Group, class Atomic, class T, class Op>
__WL_DEVICE T reserve(const Group &group, Atomic &atomic, T inclusive, Op &op) {
    if (group.thread_rank() == group.size() - 1) inclusive = update(atomic, inclusive, op);
    return group.shfl(inclusive, group.size() - 1);
}

} // namespace __warploom

namespace cooperative_groups {

template <class Group, class T, class Op = plus<T>>
__WL_DEVICE T inclusive_scan(const Group &group, T value, Op op = Op()) {
    T exclusive = value;
    return __warploom::scan(group, value, op, __warploom::TileWidth<Group>::value > 32 ? &exclusive : nullptr);
}

template <class Group, class T, class Op = plus<T>>
__WL_DEVICE T exclusive_scan(const Group &group, T value, Op op = Op()) {
    __warploom::scan(group, value, op, &value);
    return value;
}

template <class Group, class Atomic, class T, class Op = plus<T>>
__WL_DEVICE T inclusive_scan_update(const Group &group, Atomic &&atomic, T value, Op op = Op()) {
    value = inclusive_scan(group, value, op);
    return op(__warploom::reserve(group, atomic, value, op), value);
}

template <class Group, class Atomic, class T, class Op = plus<T>>
__WL_DEVICE T exclusive_scan_update(const Group &group, Atomic &&atomic, T value, Op op = Op()) {
    T inclusive = __warploom::scan(group, value, op, &value),
      before = __warploom::reserve(group, atomic, inclusive, op);
    return group.thread_rank() == 0 ? before : T(op(before, value));
}

} // namespace cooperative_groups
