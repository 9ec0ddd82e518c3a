// Kernels whose counters look wasteful, and for which there is nothing better to advise.
#include <initializer_list>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

constexpr int BLOCKS = 1056, THREADS = 256, N = BLOCKS * THREADS;

__global__ void stencil(const float *in, float *out) { out[I] = in[I] + in[I + 1] + in[I + 2]; }

__global__ void factor_for_each_row(const float *in, float *out) { out[I] = in[I] * in[I / 16 * 64 % N]; }

__global__ void bytes(const float *in, float *out) { out[I] = ((const unsigned char *)in)[I]; }

__global__ void random_bins(const float *, float *out) {
    __shared__ int bins[THREADS];
    bins[threadIdx.x] = 0;
    __syncthreads();
    unsigned mixed = I * 2654435761u;
    atomicAdd(bins + ((mixed ^ mixed >> 15) * 2246822519u >> 24), 1);
    __syncthreads();
    atomicAdd((int *)out + threadIdx.x, bins[threadIdx.x]);
}

__global__ void one_atomic_for_each_block(const float *in, float *out) {
    float x = in[I];
    for (int step = 16; step > 0; step /= 2) x += __shfl_down_sync(~0u, x, step);
    if (threadIdx.x == 0) atomicAdd(out, x);
}

__global__ void grid_stride(const float *in, float *out) {
    for (int i = I; i < 4 * N - 99; i += blockDim.x * gridDim.x) out[i] = in[i];
}

__global__ void along_a_row_of_a_tile(const float *in, float *out) {
    __shared__ float tile[16][16];
    tile[threadIdx.x / 16][threadIdx.x % 16] = in[I];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; ++k) sum += tile[threadIdx.x / 16][k];
    out[I] = sum;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 4 * N * sizeof(float)), cudaMalloc(&out, 4 * N * sizeof(float));
    cudaMemset(in, 0, 4 * N * sizeof(float));
    for (auto kernel : {stencil, bytes, factor_for_each_row, random_bins, one_atomic_for_each_block, grid_stride, along_a_row_of_a_tile})
        kernel<<<BLOCKS, THREADS>>>(in, out);
    return cudaDeviceSynchronize();
}
