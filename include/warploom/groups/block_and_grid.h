// The thread block, the grid, and thread_group, to which every group converts.
#pragma once

#include "../../cuda_runtime.h"

namespace __warploom {

__WL_DEVICE u32 rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__WL_DEVICE u32 block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__WL_DEVICE u64 rank_in_grid() { return (u64(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
__WL_DEVICE u64 grid_size() { return u64(gridDim.x) * gridDim.y * gridDim.z; }

// A tile of whole warps meets at a named barrier that no other tile of any width uses: its midpoint's.
// That leaves barriers for tiles of 64 only in blocks of up to 512. In larger ones they meet in twos.
__WL_DEVICE void sync_warps(u32 width) {
    if (width == 64 && block_size() <= 512) return __barrier_sync_count(8 + rank_in_block() / 64, 64);
    width = max(width, 128u);
    u32 first = rank_in_block() & -width;
    __barrier_sync_count((first + width / 2) / 64, min(width, block_size() - first));
}

// What the driver sets aside for a cooperative launch. It puts the address in two registers.
struct GridWorkspace {
    u32 size, barrier;

    __WL_DEVICE GridWorkspace *find() {
        u32 high, low;
        asm("mov.u32 %0, %%envreg1;" : "=r"(high));
        asm("mov.u32 %0, %%envreg2;" : "=r"(low));
        return reinterpret_cast<GridWorkspace *>(u64(high) << 32 | low);
    }
};

// The blocks' arrivals add up to 2^31, so the last flips the counter's top bit and nobody resets it.
__WL_DEVICE u32 arrive_at_grid_barrier() {
    GridWorkspace *workspace = GridWorkspace::find();
    if (!workspace) __trap();
    __syncthreads();
    if (rank_in_block() != 0) return 0;
    __threadfence();
    return atomicAdd(&workspace->barrier, rank_in_grid() == 0 ? 0x80000000 - u32(grid_size() - 1) : 1);
}

__WL_DEVICE void wait_at_grid_barrier(u32 arrival) {
    if (rank_in_block() == 0) {
        volatile u32 *barrier = &GridWorkspace::find()->barrier;
        while (int(*barrier ^ arrival) >= 0) __nanosleep(20);
        __threadfence();
    }
    __syncthreads();
}

// Gives this file's neighbours the groups' private constructors and fields.
struct Groups;

} // namespace __warploom

namespace cooperative_groups {

// Any group, with its kind known at run time. Each kind hides these members with cheaper ones.
class thread_group {
  public:
    __WL_DEVICE_METHOD void sync() const {
        if (kind == Kind::lanes) __syncwarp(mask);
        else if (kind == Kind::block) __syncthreads();
        else if (kind == Kind::warps) __warploom::sync_warps(threads);
        else __warploom::wait_at_grid_barrier(__warploom::arrive_at_grid_barrier());
    }
    __WL_DEVICE_METHOD unsigned long long thread_rank() const {
        if (kind == Kind::lanes) return __popc(mask & __warploom::lanes_below());
        if (kind == Kind::warps) return __warploom::rank_in_block() % threads;
        return __warploom::rank_in_block() +
               (kind == Kind::grid ? __warploom::rank_in_grid() * __warploom::block_size() : 0);
    }
    __WL_DEVICE_METHOD unsigned long long num_threads() const {
        if (kind == Kind::lanes) return __popc(mask);
        if (kind == Kind::warps) return threads;
        return __warploom::block_size() * (kind == Kind::grid ? __warploom::grid_size() : 1);
    }
    __WL_DEVICE_METHOD unsigned long long size() const { return num_threads(); }

  protected:
    friend struct __warploom::Groups;
    enum class Kind { lanes, warps, block, grid };
    __WL_DEVICE_METHOD explicit thread_group(Kind kind, unsigned mask = 0, unsigned threads = 0)
        : kind(kind), mask(mask), threads(threads) {}

    Kind kind;
    unsigned mask;    // The members of a group of lanes.
    unsigned threads; // The size of a group of whole warps.
};

// Tiles that are wider than a warp need no memory from the program.
template <unsigned threads = 1024> struct block_tile_memory {};

class thread_block : public thread_group {
  public:
    struct arrival_token {};

    __WL_DEVICE void sync() { __syncthreads(); }
    __WL_DEVICE arrival_token barrier_arrive() { return {}; }
    __WL_DEVICE void barrier_wait(arrival_token &&) { sync(); }
    __WL_DEVICE unsigned thread_rank() { return __warploom::rank_in_block(); }
    __WL_DEVICE unsigned num_threads() { return __warploom::block_size(); }
    __WL_DEVICE unsigned size() { return num_threads(); }
    __WL_DEVICE dim3 group_index() { return blockIdx; }
    __WL_DEVICE dim3 thread_index() { return threadIdx; }
    __WL_DEVICE dim3 dim_threads() { return blockDim; }
    __WL_DEVICE dim3 group_dim() { return blockDim; }

  private:
    friend __device__ thread_block this_thread_block();
    __WL_DEVICE_METHOD thread_block() : thread_group(Kind::block) {}
};

__WL_DEVICE_METHOD thread_block this_thread_block() { return thread_block(); }
template <unsigned threads> __WL_DEVICE thread_block this_thread_block(block_tile_memory<threads> &) {
    return this_thread_block();
}

class grid_group : public thread_group {
  public:
    typedef unsigned arrival_token;

    __WL_DEVICE bool is_valid() { return __warploom::GridWorkspace::find(); }
    __WL_DEVICE void sync() { barrier_wait(barrier_arrive()); }
    __WL_DEVICE arrival_token barrier_arrive() { return __warploom::arrive_at_grid_barrier(); }
    __WL_DEVICE void barrier_wait(arrival_token &&arrival) { __warploom::wait_at_grid_barrier(arrival); }
    __WL_DEVICE unsigned long long block_rank() { return __warploom::rank_in_grid(); }
    __WL_DEVICE unsigned long long num_blocks() { return __warploom::grid_size(); }
    __WL_DEVICE unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    __WL_DEVICE unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    __WL_DEVICE unsigned long long size() { return num_threads(); }
    __WL_DEVICE dim3 block_index() { return blockIdx; }
    __WL_DEVICE dim3 dim_blocks() { return gridDim; }
    __WL_DEVICE dim3 group_dim() { return gridDim; }
    __WL_DEVICE dim3 dim_threads() {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    __WL_DEVICE dim3 thread_index() {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }

  private:
    friend __device__ grid_group this_grid();
    __WL_DEVICE_METHOD grid_group() : thread_group(Kind::grid) {}
};

__WL_DEVICE_METHOD grid_group this_grid() { return grid_group(); }

template <class Group> __WL_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __WL_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> __WL_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
    return group.thread_rank();
}
template <class Group> __WL_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
    return group.size();
}

// Calls a function in one thread of the group.
template <class Group, class Function, class... Arguments>
__WL_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

} // namespace cooperative_groups
