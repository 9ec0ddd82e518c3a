// Lesson 2: a loop becomes a kernel. Each thread does one iteration, and finds out which from its indices.
#include "check.h"

#include <chrono>
#include <vector>

void add_serial(const float *a, const float *b, float *sum, int n) {
    for (int i = 0; i < n; i++) sum[i] = a[i] + b[i];
}

__global__ void add_parallel(const float *a, const float *b, float *sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i]; // The last block has threads to spare.
}

int main() {
    const int n = 5'000'000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> a(n), b(n), serial(n), parallel(n);
    for (int i = 0; i < n; i++) a[i] = i % 1000, b[i] = 0.5f * (i % 7);

    auto start = std::chrono::steady_clock::now();
    add_serial(a.data(), b.data(), serial.data(), n);
    std::chrono::duration<double, std::milli> serial_time = std::chrono::steady_clock::now() - start;

    // The device has its own memory: allocate there, copy in, launch, and copy back.
    float *device_a, *device_b, *device_sum;
    CHECK(cudaMalloc(&device_a, bytes));
    CHECK(cudaMalloc(&device_b, bytes));
    CHECK(cudaMalloc(&device_sum, bytes));
    CHECK(cudaMemcpy(device_a, a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_b, b.data(), bytes, cudaMemcpyHostToDevice));
    const int threads = 256, blocks = (n + threads - 1) / threads;
    float parallel_time = device_milliseconds([&] { add_parallel<<<blocks, threads>>>(device_a, device_b, device_sum, n); });
    CHECK(cudaMemcpy(parallel.data(), device_sum, bytes, cudaMemcpyDeviceToHost));
    for (float *memory : {device_a, device_b, device_sum}) CHECK(cudaFree(memory));

    printf("Adding two vectors of %d floats\n", n);
    printf("  one host thread              %7.2f ms\n", serial_time.count());
    printf("  %d blocks of %d threads  %7.2f ms\n", blocks, threads, parallel_time);
    return verdict(serial == parallel);
}
