// Groups within a block: tiles of a fixed size, and coalesced groups of any lanes of a warp.
#pragma once

#include "block_and_grid.h"

namespace cooperative_groups {

class coalesced_group;
template <unsigned width, class Parent = void> class thread_block_tile;

} // namespace cooperative_groups

namespace __warploom {

// A group's place among the groups that its parent was cut into.
class Partition : public cooperative_groups::thread_group {
  public:
    __WL_DEVICE_METHOD unsigned meta_group_rank() const { return sibling_rank; }
    __WL_DEVICE_METHOD unsigned meta_group_size() const { return siblings; }

  protected:
    __WL_DEVICE_METHOD Partition(thread_group members, u32 rank, u32 count)
        : thread_group(members), sibling_rank(rank), siblings(count) {}
    u32 sibling_rank, siblings;
};

struct Groups {
    typedef cooperative_groups::thread_group Group;

    __WL_DEVICE u32 mask(const Group &group) { return group.mask; }
    __WL_DEVICE Group lanes(u32 mask) { return Group(Group::Kind::lanes, mask); }

    // This thread's tile, when its block is cut into tiles of `width` threads, a power of two.
    __WL_DEVICE Group tile(u32 width) {
        if (width > 32) return Group(Group::Kind::warps, 0, width);
        return lanes(width == 32 ? ~0u : ((1u << width) - 1) << (lane() & -width));
    }

    // Likewise for any parent, whose lanes may have gaps between them.
    __WL_DEVICE Group tile(const Group &parent, u32 width) {
        if (width == 0 || width > 32 || (width & (width - 1))) __trap();
        if (parent.kind != Group::Kind::lanes) return tile(width);
        u32 mask = 0, rest = parent.mask, first = parent.thread_rank() & -width;
        for (u32 rank = 0; rest && rank < first + width; rank++, rest &= rest - 1)
            if (rank >= first) mask |= rest & -rest;
        return lanes(mask);
    }

    template <class Part> __WL_DEVICE Part make(Group members, u32 rank, u32 count) {
        return Part(members, rank, count);
    }

    template <class Part, class Parent> __WL_DEVICE Part cut(Group members, const Parent &parent, u32 width) {
        return make<Part>(members, parent.thread_rank() / width, (parent.num_threads() + width - 1) / width);
    }
};

// Votes and matches, for a `Derived` group of lanes. It says how a mask of lanes becomes a mask of ranks.
template <class Derived> class Lanes : public Partition {
  public:
    __WL_DEVICE_METHOD void sync() const { __syncwarp(members()); }
    __WL_DEVICE_METHOD int any(int predicate) const { return __any_sync(members(), predicate); }
    __WL_DEVICE_METHOD int all(int predicate) const { return __all_sync(members(), predicate); }
    __WL_DEVICE_METHOD unsigned ballot(int predicate) const {
        return self().ranks(__ballot_sync(members(), predicate));
    }
    template <class T> __WL_DEVICE_METHOD unsigned match_any(T value) const {
        return self().ranks(__match_any_sync(members(), value));
    }
    template <class T> __WL_DEVICE_METHOD unsigned match_all(T value, int &all_equal) const {
        return self().ranks(__match_all_sync(members(), value, &all_equal));
    }

  protected:
    __WL_DEVICE_METHOD Lanes(thread_group members, u32 rank, u32 count) : Partition(members, rank, count) {}
    __WL_DEVICE_METHOD const Derived &self() const { return static_cast<const Derived &>(*this); }
    __WL_DEVICE_METHOD u32 members() const { return self().lanes(); }
};

// A tile within one warp.
template <unsigned width, bool = (width > 32)> class Tile : public Lanes<Tile<width>> {
  public:
    template <class T> __WL_DEVICE_METHOD T shfl(T value, int rank) const {
        return shuffle<Shuffle::index>(lanes(), value, rank, width);
    }
    template <class T> __WL_DEVICE_METHOD T shfl_up(T value, unsigned by) const {
        return shuffle<Shuffle::up>(lanes(), value, by, width);
    }
    template <class T> __WL_DEVICE_METHOD T shfl_down(T value, unsigned by) const {
        return shuffle<Shuffle::down>(lanes(), value, by, width);
    }
    template <class T> __WL_DEVICE_METHOD T shfl_xor(T value, unsigned bits) const {
        return shuffle<Shuffle::butterfly>(lanes(), value, bits, width);
    }

  protected:
    friend class Lanes<Tile>;
    __WL_DEVICE_METHOD Tile(cooperative_groups::thread_group members, u32 rank, u32 count)
        : Lanes<Tile>(members, rank, count) {}
    __WL_DEVICE u32 lanes() { return Groups::mask(Groups::tile(width)); }
    __WL_DEVICE u32 ranks(u32 mask) { return (mask & lanes()) >> (lane() & -width); }
};

// A tile of several warps. They meet at a named barrier, and trade values in shared memory.
template <unsigned width> class Tile<width, true> : public Partition {
  public:
    __WL_DEVICE_METHOD void sync() const { thread_group::sync(); }

    template <class T> __WL_DEVICE_METHOD T shfl(T value, int rank) const {
        return exchange(value, rank_in_block() % width == rank % width,
                        [=](const T *slots) { return slots[rank % width / 32]; });
    }
    __WL_DEVICE_METHOD int any(int predicate) const {
        return exchange(__any_sync(~0u, predicate), lane() == 0, [](const int *votes) {
            int result = 0;
            for (u32 warp = 0; warp < width / 32; warp++) result |= votes[warp];
            return result;
        });
    }
    __WL_DEVICE_METHOD int all(int predicate) const { return !any(!predicate); }

    // One thread of each warp may publish a value. Then every thread reads the tile's slots, one per warp.
    template <class T, class Read> __WL_DEVICE_METHOD T exchange(T value, bool publish, Read read) const {
        __shared__ __align__(alignof(T)) u8 bytes[32 * sizeof(T)];
        T *slots = reinterpret_cast<T *>(bytes);
        if (publish) slots[rank_in_block() / 32] = value;
        sync();
        T result = read(slots + rank_in_block() / width * (width / 32));
        sync();
        return result;
    }

  protected:
    __WL_DEVICE_METHOD Tile(thread_group members, u32 rank, u32 count) : Partition(members, rank, count) {}
};

} // namespace __warploom

namespace cooperative_groups {

class coalesced_group : public __warploom::Lanes<coalesced_group> {
  public:
    __WL_DEVICE_METHOD unsigned thread_rank() const { return __popc(mask & __warploom::lanes_below()); }
    __WL_DEVICE_METHOD unsigned num_threads() const { return __popc(mask); }
    __WL_DEVICE_METHOD unsigned size() const { return num_threads(); }

    template <class T> __WL_DEVICE_METHOD T shfl(T value, unsigned rank) const {
        unsigned source = rank == 0 ? __ffs(mask) - 1 : mask == ~0u ? rank : __fns(mask, 0, rank % size() + 1);
        return __warploom::shuffle<__warploom::Shuffle::index>(mask, value, source, warpSize);
    }
    template <class T> __WL_DEVICE_METHOD T shfl_up(T value, unsigned by) const {
        return shfl(value, by <= thread_rank() ? thread_rank() - by : thread_rank());
    }
    template <class T> __WL_DEVICE_METHOD T shfl_down(T value, unsigned by) const {
        return shfl(value, by < size() - thread_rank() ? thread_rank() + by : thread_rank());
    }

  private:
    friend struct __warploom::Groups;
    friend class __warploom::Lanes<coalesced_group>;
    __WL_DEVICE_METHOD coalesced_group(thread_group members, unsigned rank, unsigned count)
        : Lanes(members, rank, count) {}
    __WL_DEVICE_METHOD unsigned lanes() const { return mask; }
    __WL_DEVICE_METHOD unsigned ranks(unsigned chosen) const {
        if (mask == ~0u) return chosen;
        unsigned packed = 0;
        for (unsigned rest = mask, bit = 1; rest; rest &= rest - 1, bit *= 2)
            if (chosen & rest & -rest) packed |= bit;
        return packed;
    }
};

template <unsigned width> class thread_block_tile<width, void> : public __warploom::Tile<width> {
    static_assert(width != 0 && width <= 1024 && (width & (width - 1)) == 0,
                  "a tile's size is a power of two, up to 1024");

  public:
    __WL_DEVICE unsigned thread_rank() { return __warploom::rank_in_block() % width; }
    __WL_DEVICE constexpr unsigned num_threads() { return width; }
    __WL_DEVICE constexpr unsigned size() { return width; }

  protected:
    friend struct __warploom::Groups;
    __WL_DEVICE_METHOD thread_block_tile(thread_group members, unsigned rank, unsigned count)
        : __warploom::Tile<width>(members, rank, count) {}
};

template <unsigned width, class Parent> class thread_block_tile : public thread_block_tile<width> {
    friend struct __warploom::Groups;
    __WL_DEVICE_METHOD thread_block_tile(thread_group members, unsigned rank, unsigned count)
        : thread_block_tile<width>(members, rank, count) {}
};

template <unsigned width, class Parent>
__WL_DEVICE thread_block_tile<width, Parent> tiled_partition(const Parent &parent) {
    return __warploom::Groups::cut<thread_block_tile<width, Parent>>(__warploom::Groups::tile(width), parent, width);
}

__WL_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned width) {
    return __warploom::Groups::tile(parent, width);
}

__WL_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned width) {
    return __warploom::Groups::cut<coalesced_group>(__warploom::Groups::tile(parent, width), parent, width);
}

__WL_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

__WL_DEVICE coalesced_group coalesced_threads() {
    return __warploom::Groups::make<coalesced_group>(__warploom::Groups::lanes(__activemask()), 0, 1);
}

template <class Derived>
__WL_DEVICE coalesced_group binary_partition(const __warploom::Lanes<Derived> &parent, bool predicate) {
    unsigned all = __warploom::Groups::mask(parent), chosen = __ballot_sync(all, predicate) & all;
    bool split = chosen != 0 && chosen != all;
    return __warploom::Groups::make<coalesced_group>(__warploom::Groups::lanes(predicate ? chosen : all ^ chosen),
                                                     split && predicate, 1 + split);
}

// The parts are ranked by their first lanes.
template <class Derived, class Label>
__WL_DEVICE coalesced_group labeled_partition(const __warploom::Lanes<Derived> &parent, Label label) {
    unsigned all = __warploom::Groups::mask(parent), peers = __match_any_sync(all, (unsigned long long)label),
             first = peers & -peers;
    unsigned leaders = __ballot_sync(all, first == 1u << __warploom::lane()) & all;
    return __warploom::Groups::make<coalesced_group>(__warploom::Groups::lanes(peers), __popc(leaders & (first - 1)),
                                                     __popc(leaders));
}

// Calls a function in one thread of the group, and gives its result to all.
template <class Group, class Function, class... Arguments>
__WL_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
    -> __remove_cvref(decltype(function(static_cast<Arguments &&>(arguments)...))) {
    __remove_cvref(decltype(function(static_cast<Arguments &&>(arguments)...))) result{};
    if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
    return group.shfl(result, 0);
}

} // namespace cooperative_groups
