// Textbook kernels on global memory: loops, stencils, gathers and branches.
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(const float *in, const int *index, float *out, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

KERNEL(guarded_add) { int i = I; if (i < n) out[i] = in[i] + in[i + n]; }
KERNEL(grid_stride) { for (int i = I; i < n; i += blockDim.x * gridDim.x) out[i] = 2 * in[i]; }
KERNEL(grid_stride_tail) { for (int i = I; i < n; i += blockDim.x * gridDim.x) out[i] = 2 * in[i]; }
KERNEL(grid_stride_sum) {
    float sum = 0;
    for (int i = I; i < n; i += blockDim.x * gridDim.x) sum += in[i];
    out[I] = sum;
}
KERNEL(block_stride) { for (int i = threadIdx.x; i < n; i += blockDim.x) out[blockIdx.x * n + i] = in[i] + 1; }
KERNEL(own_chunk) { for (int k = 0; k < n; ++k) out[I * n + k] = in[I * n + k] + 1; }
KERNEL(own_four) { for (int k = 0; k < 4; ++k) out[I * 4 + k] = in[I * 4 + k] + 1; }
KERNEL(row_sums) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[I * n + k];
    out[I] = sum;
}
KERNEL(column_sums) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[k * 128 + I];
    out[I] = sum;
}
KERNEL(sums_in_memory) { for (int k = 0; k < n; ++k) out[I] += in[k * 128 + I]; }
KERNEL(warp_row_sums) {
    int row = I / 32, lane = I % 32;
    float sum = 0;
    for (int k = lane; k < n; k += 32) sum += in[row * n + k];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (lane == 0) out[row] = sum;
}
KERNEL(matrix_vector) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[I * n + k] * in[8192 + k];
    out[I] = sum;
}
KERNEL(naive_product) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[Y * n + k] * in[4096 + k * n + X];
    out[Y * n + X] = sum;
}
KERNEL(naive_product_ragged) {
    int x = X, y = Y;
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[x * n + k] * in[4096 + k * n + y];
    out[x * n + y] = sum;
}
KERNEL(three_points) { int i = I; if (i > 0 && i < n - 1) out[i] = in[i - 1] + 2 * in[i] + in[i + 1]; }
KERNEL(clamped_points) { int i = I; out[i] = in[max(i - 1, 0)] + in[min(i + 1, n - 1)]; }
KERNEL(zero_edges) { int i = I; out[i] = (i > 0 ? in[i - 1] : 0) + (i < n - 1 ? in[i + 1] : 0); }
KERNEL(five_points) {
    int x = X, y = Y, at = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) out[at] = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] - 4 * in[at];
}
KERNEL(blur) {
    int x = X, y = Y;
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if (x + dx >= 0 && x + dx < n && y + dy >= 0 && y + dy < n) sum += in[(y + dy) * n + x + dx];
    out[y * n + x] = sum;
}
KERNEL(filter) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[I + k] * in[4096 + k];
    out[I] = sum;
}
KERNEL(volume) {
    int x = X, y = Y, z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < n) out[(z * n + y) * n + x] = in[(x * n + y) * n + z];
}
KERNEL(reversed) { out[I] = in[n - 1 - I]; }
KERNEL(halved) { out[I] = in[I / 2]; }
KERNEL(one_for_all) { out[I] = in[I] * in[0]; }
KERNEL(one_for_each_block) { out[I] = in[I] * in[blockIdx.x]; }
KERNEL(read_twice) { out[I] = in[I] * in[I]; }
KERNEL(read_around_a_store) { out[I] = in[I]; out[I + n] = in[I]; }
KERNEL(written_twice) { out[I] = 1; out[I] = in[I]; }
KERNEL(two_hops) { out[I] = in[index[index[I]]]; }
KERNEL(chase) {
    int at = I;
    for (int k = 0; k < n; ++k) at = index[at];
    out[I] = at;
}
KERNEL(search) {
    int low = 0, high = n, wanted = index[I];
    while (low < high) {
        int middle = (low + high) / 2;
        if (index[middle] < wanted) low = middle + 1;
        else high = middle;
    }
    out[I] = low;
}
KERNEL(ragged_rows) {
    float sum = 0;
    for (int k = 0; k < index[I] % 8; ++k) sum += in[I * 8 + k];
    out[I] = sum;
}
KERNEL(triangle) {
    float sum = 0;
    for (int k = 0; k <= threadIdx.x; ++k) sum += in[k];
    out[I] = sum;
}
KERNEL(until_zero) {
    int k = I;
    while (in[k] != 0) ++k;
    out[I] = k;
}
KERNEL(store_if_large) { if (in[I] > 6) out[I] = 1; }
KERNEL(load_if_odd) { float v = 0; if (index[I] % 2) v = in[I]; out[I] = v; }
KERNEL(either_input) { if (I % 2) out[I] = in[I]; else out[I] = in[I + n] + 1; }
KERNEL(either_output) { if (I % 2) out[I] = in[I]; else out[I + n] = 3; }
KERNEL(either_constant) { if (in[I] > 6) out[I] = 1; else out[I] = 2; }
KERNEL(either_half) { if (threadIdx.x % 32 < 16) out[I] = 2 * in[I]; else out[I] = in[I] + 5; }
KERNEL(both_conditions) { if (index[I] > 500 && in[I] > 3) out[I] = 1; }
KERNEL(first_lane_only) { if (threadIdx.x % 32 == 0) out[I / 32] = in[I]; }
KERNEL(four_ways) {
    switch (I % 4) {
    case 0: out[I] = in[I]; break;
    case 1: out[I + n] = in[2 * I] + 1; break;
    case 2: out[I + 2 * n] = index[I]; break;
    }
}
KERNEL(tree_in_global) {
    float *part = out + blockIdx.x * 128;
    part[threadIdx.x] = in[I];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (threadIdx.x % (2 * step) == 0) part[threadIdx.x] += part[threadIdx.x + step];
        __syncthreads();
    }
}
KERNEL(swap_pairs) {
    float a = in[2 * I], b = in[2 * I + 1];
    out[2 * I] = b, out[2 * I + 1] = a;
}
KERNEL(restricted) {
    const float *__restrict__ from = in;
    float *__restrict__ to = out;
    to[I] = from[I] + from[I + 1];
}

constexpr int SIZE = 1 << 16;
static float host[SIZE];
static int indices[SIZE];

static void report(const char *name, float *out) {
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    cudaMemset(out, 0, sizeof host);
    unsigned checksum = 0;
    for (int i = 0; i < 4 * SIZE; ++i) checksum = checksum * 31 + ((unsigned char *)host)[i];
    printf("%s %u\n", name, checksum);
}

#define RUN(kernel, n, ...) kernel<<<__VA_ARGS__>>>(in, index, out, n), report(#kernel, out)

int main() {
    float *in, *out;
    int *index;
    for (int i = 0; i < SIZE; ++i) host[i] = i * 7 % 13, indices[i] = (i * 389 + 11) % 1024;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&index, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(index, indices, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    RUN(guarded_add, 1000, 4, 256);
    RUN(grid_stride, 8192, 4, 128);
    RUN(grid_stride_tail, 5000, 4, 128);
    RUN(grid_stride_sum, 5000, 3, 96);
    RUN(block_stride, 1000, 4, 128);
    RUN(own_chunk, 10, 2, 128);
    RUN(own_four, 1024, 4, 256);
    RUN(row_sums, 50, 2, 64);
    RUN(column_sums, 50, 2, 64);
    RUN(sums_in_memory, 18, 2, 64);
    RUN(warp_row_sums, 200, 4, 128);
    RUN(matrix_vector, 64, 1, 64);
    RUN(naive_product, 48, dim3(3, 3), dim3(16, 16));
    RUN(naive_product_ragged, 37, dim3(3, 3), dim3(16, 16));
    RUN(three_points, 1024, 4, 256);
    RUN(clamped_points, 1024, 4, 256);
    RUN(zero_edges, 1024, 4, 256);
    RUN(five_points, 60, dim3(2, 8), dim3(32, 8));
    RUN(blur, 40, dim3(3, 3), dim3(16, 16));
    RUN(filter, 7, 2, 128);
    RUN(volume, 12, dim3(2, 3, 3), dim3(8, 4, 4));
    RUN(reversed, 1024, 4, 256);
    RUN(halved, 1024, 4, 256);
    RUN(one_for_all, 1024, 4, 256);
    RUN(one_for_each_block, 1024, 4, 256);
    RUN(read_twice, 1024, 4, 256);
    RUN(read_around_a_store, 1024, 4, 256);
    RUN(written_twice, 1024, 4, 256);
    RUN(two_hops, 1024, 4, 256);
    RUN(chase, 9, 2, 128);
    RUN(search, 1000, 2, 128);
    RUN(ragged_rows, 0, 2, 64);
    RUN(triangle, 0, 1, 64);
    RUN(until_zero, 1024, 4, 256);
    RUN(store_if_large, 1024, 4, 256);
    RUN(load_if_odd, 1024, 4, 256);
    RUN(either_input, 1024, 4, 256);
    RUN(either_output, 1024, 4, 256);
    RUN(either_constant, 1024, 4, 256);
    RUN(either_half, 1024, 4, 256);
    RUN(both_conditions, 1024, 4, 256);
    RUN(first_lane_only, 1024, 4, 256);
    RUN(four_ways, 1024, 4, 256);
    RUN(tree_in_global, 0, 2, 128);
    RUN(swap_pairs, 512, 2, 256);
    RUN(restricted, 1024, 4, 256);
    cudaFree(in);
    cudaFree(index);
    cudaFree(out);
    return cudaGetLastError() != cudaSuccess;
}
