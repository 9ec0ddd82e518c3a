// Bugs of every kind. The program runs the case that its argument numbers, and exits with 77 if there is none.
#include <cassert>
#include <cstdlib>

template <class T = int> T *zeroed(int count) {
    T *memory;
    cudaMallocManaged(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

__device__ int table[8];
struct Job { int *data; int weights[4]; };

__global__ void shared_into_neighbour(int *out) {
    __shared__ int first[32], second[32];
    second[threadIdx.x] = 0;
    first[threadIdx.x + 1] = 1; // BUG: out-of-bounds
    out[threadIdx.x] = second[threadIdx.x];
}
__global__ void local_into_neighbour(int *out, int n) {
    int first[4] = {}, second[4] = {};
    first[n] = 1; // BUG: out-of-bounds
    *out = first[n - 1] + second[n - 1];
}
__global__ void before_the_start(int *data) { data[threadIdx.x] = data[int(threadIdx.x) - 32]; } // BUG: out-of-bounds
__global__ void past_a_variable(int *out) { out[threadIdx.x] = table[threadIdx.x]; } // BUG: out-of-bounds
__global__ void past_an_argument(Job job, int n) { *job.data = job.weights[n]; } // BUG: out-of-bounds
__global__ void through_a_loaded_pointer(int **rows) { rows[0][threadIdx.x] = 1; } // BUG: out-of-bounds
__global__ void through_null(int *data) { *data = 1; } // BUG: out-of-bounds
__global__ void dead_write(int n) { int unused[2]; unused[n] = 1; } // BUG: out-of-bounds
__global__ void past_the_heap(int n) {
    int *block = (int *)malloc(n * sizeof(int));
    block[n] = 1; // BUG: out-of-bounds
    free(block);
    block[0] = 2; // BUG: use-after-free
}
__global__ void odd_shared_double(int offset) {
    extern __shared__ char bytes[];
    *(double *)(bytes + offset) = 1; // BUG: misaligned
}
__global__ void odd_pair(float *data) {
    float2 pair = *(float2 *)(data + 1); // BUG: misaligned
    data[0] = pair.x + pair.y;
}
__global__ void odd_pixel(char *bytes, int at) { *(uchar4 *)(bytes + at) = make_uchar4(1, 2, 3, at); } // BUG: misaligned
__global__ void after_async_free(int *data) { *data = 1; } // BUG: use-after-free
__global__ void inner_host_pointer(Job *job) { *job->data = 1; } // BUG: host-pointer

__global__ void unset_sum(const int *in, int *out, int n) {
    int sum;
    for (int i = 0; i < n; ++i) sum += in[i]; // BUG: uninitialised
    *out = sum;
}
__global__ void unset_bins(int *out) {
    __shared__ int bins[4];
    atomicAdd(&bins[threadIdx.x % 4], 1); // BUG: uninitialised
}
__global__ void unset_index(const int *index, int *out) { out[index[threadIdx.x] & 1] = 1; } // BUG: uninitialised
__global__ void unset_local(int *out, int n) {
    int counts[4];
    counts[0] = 0;
    if (counts[n] > 0) *out = 1; // BUG: uninitialised
}

__global__ void cleared_without_barrier(int *out) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0; // BUG: race
    atomicAdd(&count, 1); // BUG: race
}
__global__ void read_without_barrier(int *out) {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    atomicAdd(&count, 1); // BUG: race
    if (threadIdx.x == 63) *out = count; // BUG: race
}
__global__ void flag_without_fence(int *data, volatile int *flag) {
    if (blockIdx.x == 0) {
        data[0] = 7; // BUG: race
        *flag = 1;
    } else {
        while (*flag == 0) {}
        data[1] = data[0]; // BUG: race
    }
}
__global__ void lock_without_fence(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    *total += 1; // BUG: race
    atomicExch(lock, 0);
}
__global__ void syncwarp_between_warps(int *out) {
    __shared__ int stage[64];
    stage[threadIdx.x] = 1; // BUG: race
    __syncwarp();
    out[threadIdx.x] = stage[63 - threadIdx.x]; // BUG: race
}
__global__ void block_atomic_between_blocks(int *count) { atomicAdd_block(count, 1); } // BUG: race
__global__ void last_writer_wins(int *out) { *out = blockIdx.x; } // BUG: race
__global__ void fill(int *data) { data[threadIdx.x] = 1; } // BUG: stream-race

__global__ void skips_the_barrier(int *out) {
    if (threadIdx.x >= 32) __syncthreads(); // BUG: divergent-barrier
    out[threadIdx.x] = 1;
}
__global__ void leaves_the_loop_early(int *out, int n) {
    int sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        sum += i;
        __syncthreads(); // BUG: divergent-barrier
    }
    out[threadIdx.x] = sum;
}
__global__ void outside_its_mask(int *out) { __syncwarp(0xffff); } // BUG: warp-mask
__global__ void full_mask_in_a_branch(int *out) {
    unsigned votes = 0;
    if (threadIdx.x < 10) votes = __ballot_sync(~0u, true); // BUG: warp-mask
    out[threadIdx.x] = votes;
}
__global__ void never_unlocked(int *lock) { while (atomicCAS(lock, 0, 1) != 0) {} } // BUG: deadlock
__global__ void waits_without_volatile(int *flag) { while (*flag == 0) {} } // BUG: deadlock
__global__ void too_few_come() { asm volatile("bar.sync 1, 64;"); } // BUG: deadlock
__global__ void asserts(int n) { assert(n > 0); } // BUG: trap
__global__ void traps() { __trap(); } // BUG: trap

int main(int, char **arguments) {
    int *data = zeroed(64), *more = zeroed(64), *fresh, host[64];
    cudaMalloc(&fresh, sizeof host); // BUG: leak
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    switch (atoi(arguments[1])) {
    case 0: shared_into_neighbour<<<1, 32>>>(data); break;
    case 1: local_into_neighbour<<<1, 1>>>(data, 4); break;
    case 2: before_the_start<<<1, 32>>>(more); break;
    case 3: past_a_variable<<<1, 9>>>(data); break;
    case 4: past_an_argument<<<1, 1>>>({data}, 4); break;
    case 5: *(int **)data = more, through_a_loaded_pointer<<<1, 65>>>((int **)data); break;
    case 6: through_null<<<1, 1>>>(nullptr); break;
    case 7: dead_write<<<1, 1>>>(2); break;
    case 8: past_the_heap<<<1, 1>>>(3); break;
    case 9: odd_shared_double<<<1, 1, 64>>>(4); break;
    case 10:
        cudaMallocAsync(&more, 4, stream), cudaFreeAsync(more, stream);
        after_async_free<<<1, 1, 0, stream>>>(more);
        break;
    case 11: ((Job *)data)->data = host, inner_host_pointer<<<1, 1>>>((Job *)data); break;
    case 12: unset_sum<<<1, 1>>>(data, more, 4); break;
    case 13: unset_bins<<<1, 32>>>(data); break;
    case 14: unset_index<<<1, 1>>>(fresh, data); break;
    case 15: unset_local<<<1, 1>>>(data, 1); break;
    case 16: cleared_without_barrier<<<1, 64>>>(data); break;
    case 17: read_without_barrier<<<1, 64>>>(data); break;
    case 18: flag_without_fence<<<2, 1>>>(data, more); break;
    case 19: lock_without_fence<<<2, 1>>>(data, more); break;
    case 20: syncwarp_between_warps<<<1, 64>>>(data); break;
    case 21: block_atomic_between_blocks<<<2, 1>>>(data); break;
    case 22: last_writer_wins<<<2, 1>>>(data); break;
    case 23:
        fill<<<1, 64, 0, stream>>>(fresh);
        cudaMemcpy(host, fresh, sizeof host, cudaMemcpyDeviceToHost); // BUG: stream-race
        break;
    case 24: skips_the_barrier<<<1, 64>>>(data); break;
    case 25: leaves_the_loop_early<<<1, 64>>>(data, 100); break;
    case 26: outside_its_mask<<<1, 32>>>(data); break;
    case 27: full_mask_in_a_branch<<<1, 32>>>(data); break;
    case 28: cudaMemset(fresh, 0, 4), never_unlocked<<<2, 1>>>(fresh); break;
    case 29: too_few_come<<<1, 32>>>(); break;
    case 30: asserts<<<1, 1>>>(0); break;
    case 31: traps<<<1, 1>>>(); break;
    case 32: fresh[3] = 1; break; // BUG: device-pointer
    case 33: cudaMemcpy(fresh, host, sizeof host + 1, cudaMemcpyHostToDevice); break; // BUG: api-error
    case 34: cudaFree(more), cudaFree(more); break; // BUG: api-error
    case 35: waits_without_volatile<<<1, 1>>>(data); break;
    case 36: odd_pair<<<1, 1>>>((float *)data); break;
    case 37: odd_pixel<<<1, 1>>>((char *)data, 3); break;
    default: return 77;
    }
    cudaDeviceSynchronize();
}
