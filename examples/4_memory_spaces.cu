// Lesson 4: where a kernel's data lives. This one smooths a signal, and uses every memory space.
#include "check.h"

#include <vector>

constexpr int RADIUS = 2, TAPS = 2 * RADIUS + 1, THREADS = 128;

// Constant memory: written by the host, and quick when all threads read the same element.
__constant__ int weights[TAPS];
// Global memory: large, seen by all threads, and kept between launches. cudaMalloc gives it too.
__device__ int peak;

__global__ void smooth(const int *signal, int *smoothed, int n) {
    // Shared memory: one copy for each block. Each input is fetched once, and then used by five threads.
    __shared__ int tile[THREADS + 2 * RADIUS];
    // Registers: plain variables, private to the thread.
    int first = blockIdx.x * THREADS, i = first + threadIdx.x;

    for (int slot = threadIdx.x; slot < THREADS + 2 * RADIUS; slot += THREADS) {
        int source = first + slot - RADIUS;
        tile[slot] = source >= 0 && source < n ? signal[source] : 0;
    }
    __syncthreads(); // No thread reads the tile until all have filled their part.
    if (i >= n) return;

    // Local memory: a thread's own array. It stays in registers if the compiler can resolve its indices.
    int terms[TAPS], sum = 0;
    for (int tap = 0; tap < TAPS; tap++) terms[tap] = weights[tap] * tile[threadIdx.x + tap];
    for (int term : terms) sum += term;

    smoothed[i] = sum;
    atomicMax(&peak, sum); // Many threads update one variable, so the update must be indivisible.
}

int main() {
    const int n = 1000, host_weights[TAPS] = {1, 4, 6, 4, 1};
    std::vector<int> signal(n), smoothed(n), expected(n);
    for (int i = 0; i < n; i++) signal[i] = i * i % 97;

    int *device_signal, *device_smoothed, found_peak, expected_peak = 0;
    CHECK(cudaMalloc(&device_signal, n * sizeof(int)));
    CHECK(cudaMalloc(&device_smoothed, n * sizeof(int)));
    CHECK(cudaMemcpy(device_signal, signal.data(), n * sizeof(int), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights));
    smooth<<<(n + THREADS - 1) / THREADS, THREADS>>>(device_signal, device_smoothed, n);
    CHECK(cudaMemcpy(smoothed.data(), device_smoothed, n * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpyFromSymbol(&found_peak, peak, sizeof found_peak));
    CHECK(cudaFree(device_signal));
    CHECK(cudaFree(device_smoothed));

    for (int i = 0; i < n; i++) {
        for (int j = max(i - RADIUS, 0); j <= min(i + RADIUS, n - 1); j++) expected[i] += host_weights[j - i + RADIUS] * signal[j];
        expected_peak = max(expected_peak, expected[i]);
    }
    printf("Smoothed %d samples; the peak is %d\n", n, found_peak);
    return verdict(smoothed == expected && found_peak == expected_peak);
}
