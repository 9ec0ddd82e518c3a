// Shared accesses that are not volatile, some of which the assembler joins into wider ones.
#include <cstdio>

constexpr int SIDE = 64, N = SIDE * SIDE;

template <class T, int TILE, int PITCH> __device__ __forceinline__ void product(const T *in, T *out) {
    __shared__ T a[TILE][PITCH], b[TILE][PITCH];
    int tx = threadIdx.x, ty = threadIdx.y, column = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    T sum = 0;
    for (int base = 0; base < SIDE; base += TILE) {
        a[ty][tx] = in[row * SIDE + base + tx];
        b[ty][tx] = in[(base + ty) * SIDE + column];
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += a[ty][k] * b[k][tx];
        __syncthreads();
    }
    out[row * SIDE + column] = sum;
}

extern "C" __global__ void product_16(const int *in, int *out) { product<int, 16, 16>(in, out); }
extern "C" __global__ void product_32(const int *in, int *out) { product<int, 32, 32>(in, out); }
extern "C" __global__ void product_pitch_17(const int *in, int *out) { product<int, 16, 17>(in, out); }
extern "C" __global__ void product_pitch_18(const int *in, int *out) { product<int, 16, 18>(in, out); }
extern "C" __global__ void product_64_bits(const long long *in, long long *out) { product<long long, 16, 16>(in, out); }

// Each thread writes COUNT neighbours, and reads another thread's from FIRST up to LAST.
template <class T, int COUNT, int FIRST = 0, int LAST = COUNT> __device__ __forceinline__ void runs(const int *in, int *out) {
    __shared__ T slots[64 * COUNT];
    int t = threadIdx.x, value = in[t], sum = 0;
    for (int k = 0; k < COUNT; ++k) slots[t * COUNT + k] = value + k;
    __syncthreads();
    for (int k = FIRST; k < LAST; ++k) sum = sum * 3 + slots[(t ^ 32) * COUNT + k];
    out[t] = sum;
}

extern "C" __global__ void runs_of_2(const int *in, int *out) { runs<int, 2>(in, out); }
extern "C" __global__ void runs_of_3(const int *in, int *out) { runs<int, 3>(in, out); }
extern "C" __global__ void runs_of_4(const int *in, int *out) { runs<int, 4>(in, out); }
extern "C" __global__ void runs_of_6(const int *in, int *out) { runs<int, 6>(in, out); }
extern "C" __global__ void first_3_of_4(const int *in, int *out) { runs<int, 4, 0, 3>(in, out); }
extern "C" __global__ void last_3_of_4(const int *in, int *out) { runs<int, 4, 1, 4>(in, out); }
extern "C" __global__ void middle_2_of_4(const int *in, int *out) { runs<int, 4, 1, 3>(in, out); }
extern "C" __global__ void runs_of_bytes(const int *in, int *out) { runs<unsigned char, 4>(in, out); }
extern "C" __global__ void runs_of_shorts(const int *in, int *out) { runs<short, 4>(in, out); }

extern "C" __global__ void stencil(const int *in, int *out) {
    __shared__ int line[64 + 4];
    int t = threadIdx.x;
    line[t + 2] = in[t + 2];
    if (t < 2) line[t] = in[t], line[t + 66] = in[t + 66];
    __syncthreads();
    out[t] = line[t] + line[t + 1] + line[t + 2] + line[t + 3] + line[t + 4];
}

extern "C" __global__ void dynamic_pairs(const int *in, int *out) {
    extern __shared__ int pairs[];
    int t = threadIdx.x;
    pairs[2 * t] = in[t];
    pairs[2 * t + 1] = t;
    __syncthreads();
    out[t] = pairs[2 * (63 - t)] * pairs[2 * (63 - t) + 1];
}

extern "C" __global__ void after_an_odd_array(const int *in, int *out) {
    __shared__ int odd[3], table[64];
    int t = threadIdx.x, sum = 0;
    odd[t % 3] = t % 3;
    table[t] = in[t];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum = sum * t + table[k];
    out[t] = sum + odd[(t + 1) % 3];
}

extern "C" __global__ void unrolled_tree(const int *in, int *out) {
    __shared__ int part[64];
    int t = threadIdx.x;
    part[t] = in[t];
    __syncthreads();
    for (int step = 32; step > 0; step /= 2) {
        if (t < step) part[t] += part[t + step];
        __syncthreads();
    }
    if (t == 0) out[0] = part[0];
}

extern "C" __global__ void serial_sum(const int *in, int *out) {
    __shared__ int part[64];
    part[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int k = 0; k < 64; ++k) sum += part[k];
        out[0] = sum;
    }
}

static int host[2 * N];

static void report(const char *name, int *out) {
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    cudaMemset(out, 0, sizeof host);
    unsigned checksum = 0;
    for (int v : host) checksum = checksum * 31 + v;
    printf("%s %u\n", name, checksum);
}

#define RUN(kernel, ...) kernel<<<__VA_ARGS__>>>(in, out), report(#kernel, out)

int main() {
    int *in, *out;
    for (int i = 0; i < 2 * N; ++i) host[i] = i % 2 ? 0 : i * 7 % 101;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    RUN(product_16, dim3(4, 4), dim3(16, 16));
    RUN(product_32, dim3(2, 2), dim3(32, 32));
    RUN(product_pitch_17, dim3(4, 4), dim3(16, 16));
    RUN(product_pitch_18, dim3(4, 4), dim3(16, 16));
    product_64_bits<<<dim3(4, 4), dim3(16, 16)>>>((long long *)in, (long long *)out);
    report("product_64_bits", out);
    RUN(runs_of_2, 1, 64);
    RUN(runs_of_3, 1, 64);
    RUN(runs_of_4, 1, 64);
    RUN(runs_of_6, 1, 64);
    RUN(first_3_of_4, 1, 64);
    RUN(last_3_of_4, 1, 64);
    RUN(middle_2_of_4, 1, 64);
    RUN(runs_of_bytes, 1, 64);
    RUN(runs_of_shorts, 1, 64);
    RUN(stencil, 1, 64);
    RUN(dynamic_pairs, 1, 64, 512);
    RUN(after_an_odd_array, 1, 64);
    RUN(unrolled_tree, 1, 64);
    RUN(serial_sum, 1, 64);
    cudaFree(in);
    cudaFree(out);
    return cudaGetLastError() != cudaSuccess;
}
