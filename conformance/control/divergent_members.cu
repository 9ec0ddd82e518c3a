// The members of a shuffle, a ballot or a warp sync meet although they come through different branches and calls.
#include <cstdio>

constexpr unsigned ALL = 0xffffffff;

__device__ __noinline__ int mirrored(int value) { return __shfl_xor_sync(ALL, value, 31); }

__global__ void shuffles(int *out) {
    int lane = threadIdx.x % 32;
    if (lane % 3 == 0) out[threadIdx.x] = __shfl_sync(ALL, 100 + lane, lane + 1);
    else out[threadIdx.x] = -__shfl_sync(ALL, 200 + lane, 2 * lane);
}

__global__ void calls(int *out) {
    int t = threadIdx.x;
    if (t % 32 < 9) out[t] = mirrored(t * t) + 1;
    else out[t] = 3 * mirrored(-t);
}

// The low half syncs by itself first, which must not release the high half.
__global__ void syncs(int *out) {
    __shared__ int slots[64];
    int t = threadIdx.x;
    slots[t] = t;
    if (t % 32 < 16) {
        __syncwarp(0xffff);
        int other = slots[t ^ 15];
        __syncwarp(0xffff);
        slots[t] = 10 * other;
        __syncwarp();
        out[t] = slots[t + 16];
    } else {
        __syncwarp();
        out[t] = -slots[t - 16];
    }
}

__global__ void ballots(int *out) {
    int t = threadIdx.x;
    if (t % 8 == 7) return;
    if (t % 2) out[t] = __ballot_sync(ALL, t % 3 == 0) >> 1;
    else out[t] = ~__ballot_sync(ALL, t % 5 == 0);
}

int main() {
    int *d, h[64];
    cudaMalloc(&d, sizeof h);
    const struct { const char *name; void (*kernel)(int *); } cases[] = {
        {"shuffles", shuffles}, {"calls", calls}, {"syncs", syncs}, {"ballots", ballots}};
    for (auto c : cases) {
        cudaMemset(d, 0, sizeof h);
        c.kernel<<<1, 64>>>(d);
        cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
        unsigned hash = 0;
        for (int v : h) hash = hash * 31 + v;
        printf("%s: %d %d %d %d hash=%08x\n", c.name, h[0], h[5], h[20], h[62], hash);
    }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
