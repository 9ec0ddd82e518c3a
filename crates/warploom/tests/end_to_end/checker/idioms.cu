// Correct programs that come close to a bug. None of this may be reported.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

__global__ void add_by_compare_and_swap(unsigned *total, int *largest) {
    unsigned old = *total, assumed;
    do assumed = old, old = atomicCAS(total, assumed, assumed + 1);
    while (old != assumed);
    if (int(threadIdx.x) > *largest) atomicMax(largest, int(threadIdx.x));
}
__global__ void last_block_resets_the_ticket(int *parts, unsigned *ticket) {
    __shared__ bool last;
    parts[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) last = atomicInc(ticket, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (last && threadIdx.x == 0) {
        for (int i = 1; i < gridDim.x * blockDim.x; ++i) parts[0] += parts[i];
        *ticket = 0;
    }
}
__device__ void move_four(const int *from, int *to) { *(int4 *)to = *(const int4 *)from; }
__global__ void moves_a_local_array_whole(int *data) {
    int odd[3] = {1, 2, 3}, four[4], after[3] = {4, 5, 6};
    move_four(data + 4 * threadIdx.x, four);
    four[threadIdx.x % 4] += odd[threadIdx.x % 3] + after[threadIdx.x % 3];
    move_four(four, data + 4 * threadIdx.x);
}
__global__ void every_thread_locks(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    *total += 1;
    __threadfence();
    *lock = 0;
}
__global__ void tiles(int *out) {
    __shared__ int stage[64];
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    stage[threadIdx.x] = threadIdx.x;
    tile.sync();
    out[threadIdx.x] = stage[threadIdx.x ^ 7];
}
__global__ void whole_grid(int *data) {
    auto grid = cg::this_grid();
    for (int round = 0; round < 2; ++round) {
        int next = data[(grid.thread_rank() + 33) % grid.size()];
        grid.sync();
        data[grid.thread_rank()] = next + 1;
        grid.sync();
    }
}
__global__ void producer_and_consumer(int *out) {
    __shared__ int stage[32];
    if (threadIdx.x < 32) {
        stage[threadIdx.x] = 1;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = stage[63 - threadIdx.x];
    }
}
__global__ void rubbish_in_ignored_lanes(int *out) {
    if (threadIdx.x >= 8) return;
    int sum = threadIdx.x;
    for (int distance = 4; distance > 0; distance /= 2) sum += __shfl_down_sync(0xff, sum, distance);
    if (threadIdx.x == 0) *out = sum;
}
__global__ void returns_inside_a_loop(int *out) {
    __shared__ int part[64];
    part[threadIdx.x] = 1;
    for (int step = 32; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x >= step) return;
        part[threadIdx.x] += part[threadIdx.x + step];
    }
    *out = part[0];
}
__global__ void swaps_buffers(int *out, int rounds) {
    __shared__ int even[64], odd[64];
    int *from = even, *to = odd;
    from[threadIdx.x] = 1;
    for (int round = 0; round < rounds; ++round) {
        __syncthreads();
        to[threadIdx.x] = from[63 - threadIdx.x] + 1;
        int *spare = from;
        from = to, to = spare;
    }
    out[threadIdx.x] = from[threadIdx.x];
}
__global__ void reuses_shared_memory(int *out) {
    extern __shared__ int words[];
    words[threadIdx.x] = threadIdx.x;
    __syncthreads();
    char byte = ((char *)words)[threadIdx.x];
    __syncthreads();
    ((short *)words)[threadIdx.x] = byte;
    __syncthreads();
    out[threadIdx.x] = words[threadIdx.x / 2];
}
struct Packed { unsigned low : 3, high : 7; };
__global__ void sets_some_bits(Packed *fresh, int *out) {
    fresh[threadIdx.x].low = threadIdx.x;
    out[threadIdx.x] = fresh[threadIdx.x].low + 1;
}
__global__ void uses_part_of_a_vector(float4 *fresh, int *out) {
    fresh[threadIdx.x].y = 2;
    float4 copy = fresh[threadIdx.x];
    out[threadIdx.x] = copy.y * 2;
}
__global__ void sets_only_what_it_uses(int *out) {
    int value;
    if (threadIdx.x % 2) value = out[threadIdx.x];
    __syncthreads();
    if (threadIdx.x % 2) out[threadIdx.x] = value + 1;
}
__global__ void counts_from_one(int *before, int *end) { before[threadIdx.x + 1] = end[-1 - int(threadIdx.x)]; }
__global__ void uses_the_heap(int *out) {
    int *own = (int *)malloc(8);
    own[1] = 1;
    out[blockIdx.x] = own[1];
    free(own);
}
__global__ void increment(int *data) { data[threadIdx.x] += 1; }

int main() {
    int *data, *more;
    void *fresh;
    cudaMalloc(&data, 1024), cudaMalloc(&more, 1024), cudaMalloc(&fresh, 1024);
    auto cleared = [](int *memory) { return cudaMemset(memory, 0, 1024), memory; };
    add_by_compare_and_swap<<<3, 64>>>((unsigned *)cleared(data), cleared(more));
    last_block_resets_the_ticket<<<4, 64>>>(data, (unsigned *)cleared(more));
    every_thread_locks<<<3, 40>>>(cleared(data), cleared(more));
    tiles<<<1, 64>>>(data);
    void *arguments[] = {&data};
    cudaLaunchCooperativeKernel((void *)whole_grid, 3, 64, arguments);
    producer_and_consumer<<<1, 64>>>(data);
    rubbish_in_ignored_lanes<<<1, 32>>>(data);
    returns_inside_a_loop<<<1, 64>>>(data);
    swaps_buffers<<<1, 64>>>(data, 3);
    reuses_shared_memory<<<1, 64, 256>>>(data);
    sets_some_bits<<<1, 8>>>((Packed *)fresh + 128, data);
    uses_part_of_a_vector<<<1, 32>>>((float4 *)fresh, data);
    sets_only_what_it_uses<<<1, 64>>>(data);
    counts_from_one<<<1, 64>>>(data - 1, more + 256);
    moves_a_local_array_whole<<<1, 8>>>(data);
    uses_the_heap<<<4, 1>>>(data);

    // The default stream orders the other two, and streams may share an allocation but not its bytes.
    cudaStream_t one, other;
    cudaStreamCreate(&one), cudaStreamCreate(&other);
    increment<<<1, 64, 0, one>>>(data);
    increment<<<1, 64>>>(more);
    increment<<<1, 64, 0, other>>>(data);
    increment<<<1, 64, 0, one>>>(data + 64);
    while (cudaStreamQuery(one) == cudaErrorNotReady) {}
    increment<<<1, 64, 0, other>>>(data + 64);
    cudaFree(data), cudaFree(more), cudaFree(fresh);
    puts(cudaGetErrorName(cudaGetLastError()));
}
