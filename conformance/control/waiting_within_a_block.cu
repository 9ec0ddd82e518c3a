// Threads wait for later lanes and later warps of their own block, by polling in loops and in callees.
#include <cstdio>

constexpr int THREADS = 77;

__device__ __noinline__ int peek(volatile int *word) { return *word; }

// A token goes from the last thread down to the first.
__global__ void relay(int *out) {
    __shared__ volatile int turn, value;
    int t = threadIdx.x;
    if (t == 0) turn = THREADS - 1, value = 1;
    __syncthreads();
    while (peek(&turn) != t) {}
    __threadfence_block();
    out[t] = value = (value * 7 + t) % 1009;
    __threadfence_block();
    turn = t - 1;
}

// Tickets are served in order, while each waiting thread counts its tries in memory.
__global__ void tickets(int *out) {
    __shared__ int next, serving, tries, total;
    if (threadIdx.x == 0) next = serving = tries = total = 0;
    __syncthreads();
    int ticket = atomicAdd(&next, 1);
    while (atomicAdd(&serving, 0) != ticket) {
        atomicAdd(&tries, 1);
        __nanosleep(20);
    }
    __threadfence_block();
    out[ticket] = *(volatile int *)&total = *(volatile int *)&total + ticket;
    __threadfence_block();
    atomicAdd(&serving, 1);
}

// Odd lanes wait for a value that their even neighbours publish in the other arm of a branch.
__global__ void neighbours(int *out) {
    __shared__ volatile int mail[THREADS];
    int t = threadIdx.x, got = 0;
    mail[t] = 0;
    __syncthreads();
    if (t % 2 == 1) {
        do got = mail[t - 1]; while (got == 0);
    } else {
        mail[t] = 5 * t + 1;
    }
    out[t] = __syncthreads_count(got > 100) * 1000 + got;
}

int main() {
    int *d, h[THREADS];
    cudaMalloc(&d, sizeof h);
    const struct { const char *name; void (*kernel)(int *); } cases[] = {{"relay", relay}, {"tickets", tickets}, {"neighbours", neighbours}};
    for (auto c : cases) {
        c.kernel<<<1, THREADS>>>(d);
        cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
        unsigned hash = 0;
        for (int v : h) hash = hash * 31 + v;
        printf("%s: %d %d %d %d hash=%08x\n", c.name, h[0], h[7], h[41], h[THREADS - 1], hash);
    }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
