// Named barriers pair producer warps with consumer warps, and count and vote among some warps of a block.
#include <cstdio>

constexpr int ROUNDS = 5;

__device__ void wait_at(int barrier, int threads) { asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory"); }
__device__ void arrive_at(int barrier, int threads) { asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "r"(threads) : "memory"); }

// Warps 0 and 1 consume what warps 2 and 3 produce, through one buffer for each pair.
__global__ void pipeline(int *out) {
    __shared__ int buffers[2][32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, pair = warp % 2, full = 1 + pair, empty = 3 + pair, sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        if (warp < 2) {
            wait_at(full, 64);
            sum = 3 * sum + buffers[pair][31 - lane];
            if (round + 1 < ROUNDS) arrive_at(empty, 64);
        } else {
            if (round > 0) wait_at(empty, 64);
            buffers[pair][lane] = 100 * pair + lane * round;
            arrive_at(full, 64);
        }
    }
    out[threadIdx.x] = sum;
}

// The first warp and the other three each count among themselves.
__global__ void teams(int *out) {
    int t = threadIdx.x, count;
    asm volatile("{ .reg .pred p; setp.eq.s32 p, %3, 0; bar.red.popc.u32 %0, %1, %2, p; }"
                 : "=r"(count) : "r"(t < 32 ? 5 : 15), "r"(t < 32 ? 32 : 96), "r"(t % 3));
    out[t] = count;
}

// The threads of a warp come to one barrier through different instructions.
__global__ void two_ways_in(int *out) {
    __shared__ int slots[128];
    int t = threadIdx.x;
    if (t % 3 == 0) {
        slots[t] = t * t;
        asm volatile("barrier.sync 0; // first" ::: "memory");
        out[t] = slots[127 - t] + 1;
    } else {
        slots[t] = -t;
        asm volatile("barrier.sync 0; // second" ::: "memory");
        out[t] = slots[(t + 50) % 128] * 2;
    }
}

int main() {
    int *d, h[128];
    cudaMalloc(&d, sizeof h);
    const struct { const char *name; void (*kernel)(int *); } cases[] = {{"pipeline", pipeline}, {"teams", teams}, {"two ways in", two_ways_in}};
    for (auto c : cases) {
        c.kernel<<<1, 128>>>(d);
        cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
        unsigned hash = 0;
        for (int v : h) hash = hash * 31 + v;
        printf("%s: %d %d %d %d hash=%08x\n", c.name, h[0], h[7], h[40], h[127], hash);
    }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
