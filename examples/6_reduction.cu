// Lesson 6: many values become one. Three ways to sum an array, each needing less waiting than the last.
#include "check.h"

constexpr int THREADS = 256;

// Every thread adds to the one total, so they all queue for it.
__global__ void sum_atomic(const int *values, int *total, int n) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) atomicAdd(total, values[i]);
}

// A block folds its values in half, again and again, and only its sum goes to the total.
__global__ void sum_tree(const int *values, int *total, int n) {
    __shared__ int partial[THREADS];
    int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    partial[t] = i < n ? values[i] : 0;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads(); // Outside the `if`: every thread of the block must reach a barrier.
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

// Each thread first sums many values. Then the 32 threads of a warp read each other's registers,
// which needs no shared memory and no barrier.
__global__ void sum_shuffle(const int *values, int *total, int n) {
    int sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) sum += values[i];
    for (int half = warpSize / 2; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
    if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

int main() {
    const int n = 2'000'000, blocks = (n + THREADS - 1) / THREADS;
    int *values, *total, expected = 0;
    CHECK(cudaMallocManaged(&values, n * sizeof(int)));
    CHECK(cudaMallocManaged(&total, sizeof(int)));
    for (int i = 0; i < n; i++) expected += values[i] = i % 100;

    struct { const char *name; void (*kernel)(const int *, int *, int); int blocks; } ways[] = {
        {"atomic", sum_atomic, blocks}, {"tree", sum_tree, blocks}, {"shuffle", sum_shuffle, blocks / 32}};
    printf("Summing %d integers\n", n);
    bool right = true;
    for (auto way : ways) {
        float milliseconds = device_milliseconds([&] {
            CHECK(cudaMemset(total, 0, sizeof(int)));
            way.kernel<<<way.blocks, THREADS>>>(values, total, n);
        });
        printf("  %-8s %7.2f ms\n", way.name, milliseconds);
        right &= *total == expected;
    }
    CHECK(cudaFree(values));
    CHECK(cudaFree(total));
    return verdict(right);
}
