// Textbook kernels on shared memory: scans, sorts, halos and tiles, none of them volatile.
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(const float *in, const int *index, float *out, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

#define T threadIdx.x

KERNEL(reverse_block) {
    __shared__ float part[256];
    part[T] = in[I];
    __syncthreads();
    out[I] = part[255 - T];
}
KERNEL(tree_by_remainder) {
    __shared__ float part[256];
    part[T] = in[I];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (T % (2 * step) == 0) part[T] += part[T + step];
        __syncthreads();
    }
    if (T == 0) out[blockIdx.x] = part[0];
}
KERNEL(tree_by_stride) {
    extern __shared__ float dynamic[];
    dynamic[T] = in[I];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        int slot = 2 * step * T;
        if (slot < blockDim.x) dynamic[slot] += dynamic[slot + step];
        __syncthreads();
    }
    if (T == 0) out[blockIdx.x] = dynamic[0];
}
KERNEL(tree_of_known_size) {
    __shared__ float part[256];
    part[T] = in[I];
    __syncthreads();
    for (int step = 1; step < 256; step *= 2) {
        int slot = 2 * step * T;
        if (slot < 256) part[slot] += part[slot + step];
        __syncthreads();
    }
    if (T == 0) out[blockIdx.x] = part[0];
}
KERNEL(tree_of_maxima) {
    __shared__ float part[256];
    part[T] = in[I];
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (T < step && part[T + step] > part[T]) part[T] = part[T + step];
        __syncthreads();
    }
    if (T == 0) out[blockIdx.x] = part[0];
}
KERNEL(warps_then_block) {
    __shared__ float sums[8];
    float sum = in[I];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (T % 32 == 0) sums[T / 32] = sum;
    __syncthreads();
    if (T >= 32) return;
    sum = T < 8 ? sums[T] : 0;
    for (int step = 4; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (T == 0) out[blockIdx.x] = sum;
}
KERNEL(doubling_scan) {
    __shared__ float part[256];
    part[T] = in[I];
    for (int step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        float before = T >= step ? part[T - step] : 0;
        __syncthreads();
        part[T] += before;
    }
    out[I] = part[T];
}
KERNEL(two_buffer_scan) {
    __shared__ float part[2][256];
    int to = 0;
    part[0][T] = in[I];
    __syncthreads();
    for (int step = 1; step < 256; step *= 2) {
        to ^= 1;
        if (T >= step) part[to][T] = part[to ^ 1][T] + part[to ^ 1][T - step];
        else part[to][T] = part[to ^ 1][T];
        __syncthreads();
    }
    out[I] = part[to][T];
}
KERNEL(sweeping_scan) {
    __shared__ float part[256];
    int gap = 1;
    part[2 * T] = in[2 * I], part[2 * T + 1] = in[2 * I + 1];
    for (int busy = n / 2; busy > 0; busy /= 2, gap *= 2) {
        __syncthreads();
        if (T < busy) part[gap * (2 * T + 2) - 1] += part[gap * (2 * T + 1) - 1];
    }
    if (T == 0) part[n - 1] = 0;
    for (int busy = 1; busy < n; busy *= 2) {
        gap /= 2;
        __syncthreads();
        if (T < busy) {
            int left = gap * (2 * T + 1) - 1, right = gap * (2 * T + 2) - 1;
            float kept = part[left];
            part[left] = part[right];
            part[right] += kept;
        }
    }
    __syncthreads();
    out[2 * I] = part[2 * T], out[2 * I + 1] = part[2 * T + 1];
}
KERNEL(bitonic_sort) {
    __shared__ int keys[128];
    keys[T] = index[I];
    __syncthreads();
    for (int run = 2; run <= blockDim.x; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = T ^ gap;
            if (other > T && (keys[T] > keys[other]) == ((T & run) == 0)) {
                int kept = keys[T];
                keys[T] = keys[other], keys[other] = kept;
            }
            __syncthreads();
        }
    out[I] = keys[T];
}
KERNEL(rank_sort) {
    __shared__ int keys[64];
    keys[T] = index[I];
    __syncthreads();
    int rank = 0;
    for (int k = 0; k < 64; ++k) rank += keys[k] < keys[T];
    out[blockIdx.x * 64 + rank] = keys[T];
}
KERNEL(halo_line) {
    __shared__ float line[256 + 6];
    line[T + 3] = in[I + 3];
    if (T < 3) line[T] = in[I], line[T + 259] = in[I + 259];
    __syncthreads();
    float sum = 0;
    for (int k = -3; k <= 3; ++k) sum += line[T + 3 + k];
    out[I] = sum;
}
KERNEL(halo_tile) {
    __shared__ float tile[18][18];
    int x = T, y = threadIdx.y;
    for (int k = y * 16 + x; k < 18 * 18; k += 256) tile[k / 18][k % 18] = in[(blockIdx.y * 16 + k / 18) * n + blockIdx.x * 16 + k % 18];
    __syncthreads();
    out[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x] = tile[y][x + 1] + tile[y + 2][x + 1] + tile[y + 1][x] + tile[y + 1][x + 2];
}
KERNEL(lookup_table) {
    __shared__ float table[1024];
    for (int k = T; k < n; k += blockDim.x) table[k] = in[k];
    __syncthreads();
    out[I] = table[index[I]];
}
KERNEL(swizzled_transpose) {
    __shared__ float tile[32][32];
    for (int y = threadIdx.y; y < 32; y += 8) tile[y][T ^ y] = in[(blockIdx.y * 32 + y) * n + blockIdx.x * 32 + T];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) out[(blockIdx.x * 32 + y) * n + blockIdx.y * 32 + T] = tile[T][y ^ T];
}
KERNEL(small_transpose) {
    __shared__ double tile[16][17];
    tile[threadIdx.y][T] = in[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + T];
    __syncthreads();
    out[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + T] = tile[T][threadIdx.y];
}
KERNEL(ragged_product) {
    __shared__ float a[16][16], b[16][16];
    int x = T, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        a[y][x] = row < n && base + x < n ? in[row * n + base + x] : 0;
        b[y][x] = column < n && base + y < n ? in[4096 + (base + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    if (row < n && column < n) out[row * n + column] = sum;
}
KERNEL(register_product) {
    __shared__ float a[16][64], b[16][64];
    int x = T, y = threadIdx.y;
    float sums[4][4] = {};
    for (int base = 0; base < n; base += 16) {
        for (int k = 0; k < 4; ++k) a[y][x + 16 * k] = in[(base + y) * n + x + 16 * k], b[y][x + 16 * k] = in[4096 + (base + y) * n + x + 16 * k];
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j) sums[i][j] += a[k][4 * y + i] * b[k][4 * x + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) out[(4 * y + i) * n + 4 * x + j] = sums[i][j];
}
KERNEL(bodies) {
    __shared__ float4 others[64];
    float4 own = ((const float4 *)in)[I];
    float pull = 0;
    for (int base = 0; base < n; base += 64) {
        others[T] = ((const float4 *)in)[base + T];
        __syncthreads();
        for (int k = 0; k < 64; ++k) pull += others[k].w * (others[k].x - own.x + others[k].y - own.y + others[k].z - own.z);
        __syncthreads();
    }
    out[I] = pull;
}
KERNEL(bodies_of_three) {
    __shared__ float3 others[64];
    float3 own = ((const float3 *)in)[I];
    float pull = 0;
    for (int base = 0; base < n; base += 64) {
        others[T] = ((const float3 *)in)[base + T];
        __syncthreads();
        for (int k = 0; k < 64; ++k) pull += (others[k].x - own.x) * (others[k].y - own.y) + others[k].z - own.z;
        __syncthreads();
    }
    out[I] = pull;
}
KERNEL(shared_vector) {
    __shared__ float vector[64];
    vector[T] = in[8192 + T];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[k * n + T] * vector[k];
    out[T] = sum;
}
KERNEL(own_row) {
    __shared__ float tile[32][32];
    for (int k = 0; k < 32; ++k) tile[k][T] = in[k * 32 + T];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; ++k) sum += tile[T][k];
    out[T] = sum;
}
KERNEL(own_padded_row) {
    __shared__ float tile[32][33];
    for (int k = 0; k < 32; ++k) tile[k][T] = in[k * 32 + T];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; ++k) sum += tile[T][k];
    out[T] = sum;
}
KERNEL(own_bins) {
    __shared__ int bins[8][64];
    for (int k = 0; k < 8; ++k) bins[k][T] = 0;
    for (int k = 0; k < n; ++k) ++bins[index[k * 128 + I] % 8][T];
    __syncthreads();
    out[I] = bins[T % 8][T / 8];
}
KERNEL(one_value_for_all) {
    __shared__ float scale;
    if (T == 0) scale = in[blockIdx.x];
    __syncthreads();
    out[I] = scale * in[I];
}
KERNEL(shared_bytes) {
    __shared__ unsigned char bytes[256 * 5];
    bytes[5 * T] = index[I];
    __syncthreads();
    out[I] = bytes[5 * (255 - T)];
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
    RUN(reverse_block, 1024, 4, 256);
    RUN(tree_by_remainder, 1024, 4, 256);
    RUN(tree_by_stride, 0, 4, 256, 1024);
    RUN(tree_of_known_size, 1024, 4, 256);
    RUN(tree_of_maxima, 1024, 4, 256);
    RUN(warps_then_block, 1024, 4, 256);
    RUN(doubling_scan, 1024, 4, 256);
    RUN(two_buffer_scan, 1024, 4, 256);
    RUN(sweeping_scan, 256, 2, 128);
    RUN(bitonic_sort, 0, 2, 128);
    RUN(rank_sort, 0, 2, 64);
    RUN(halo_line, 1024, 4, 256);
    RUN(halo_tile, 64, dim3(2, 2), dim3(16, 16));
    RUN(lookup_table, 1024, 4, 256);
    RUN(swizzled_transpose, 64, dim3(2, 2), dim3(32, 8));
    RUN(small_transpose, 32, dim3(2, 2), dim3(16, 16));
    RUN(ragged_product, 40, dim3(3, 3), dim3(16, 16));
    RUN(register_product, 64, 1, dim3(16, 16));
    RUN(bodies, 128, 2, 64);
    RUN(bodies_of_three, 128, 2, 64);
    RUN(shared_vector, 64, 1, 64);
    RUN(own_row, 0, 1, 32);
    RUN(own_padded_row, 0, 1, 32);
    RUN(own_bins, 20, 2, 64);
    RUN(one_value_for_all, 1024, 4, 256);
    RUN(shared_bytes, 1024, 4, 256);
    cudaFree(in);
    cudaFree(index);
    cudaFree(out);
    return cudaGetLastError() != cudaSuccess;
}
