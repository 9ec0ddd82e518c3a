// Lesson 5: tiling. A matrix product uses each input many times, so a block copies a tile of each
// matrix into shared memory and works from there.
#include "check.h"

constexpr int TILE = 16;

// One thread for each element of the product. It reads 2n floats from global memory.
__global__ void multiply_naive(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    if (row >= n || column >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// The same threads, each reading only 2n / TILE floats from global memory.
__global__ void multiply_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        // A thread outside the matrix still has its part of the tiles to fill.
        tile_a[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        tile_b[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads(); // The tiles are full.
        for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads(); // All have finished with them, so they may be refilled.
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

int main() {
    const int n = 300;
    float *a, *b, *naive, *tiled;
    for (float **matrix : {&a, &b, &naive, &tiled}) CHECK(cudaMallocManaged(matrix, n * n * sizeof(float)));
    for (int i = 0; i < n * n; i++) a[i] = i % 11 - 5, b[i] = i % 7 - 3; // Small integers add up exactly.

    dim3 block(TILE, TILE), grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
    printf("Multiplying two %d x %d matrices\n", n, n);
    printf("  naive  %7.2f ms\n", device_milliseconds([&] { multiply_naive<<<grid, block>>>(a, b, naive, n); }));
    printf("  tiled  %7.2f ms\n", device_milliseconds([&] { multiply_tiled<<<grid, block>>>(a, b, tiled, n); }));

    bool right = true;
    for (int i = 0; i < n * n; i++) {
        float expected = 0;
        for (int k = 0; k < n; k++) expected += a[i / n * n + k] * b[k * n + i % n];
        right &= naive[i] == expected && tiled[i] == expected;
    }
    for (float *matrix : {a, b, naive, tiled}) CHECK(cudaFree(matrix));
    return verdict(right);
}
