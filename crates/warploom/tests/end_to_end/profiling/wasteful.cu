#include <initializer_list>

#define I (blockIdx.x * blockDim.x + threadIdx.x)

constexpr int BLOCKS = 320, THREADS = 256, N = BLOCKS * THREADS;
__constant__ float weights[8];

__global__ void tidy(float *data) { data[I] = 2.5f * data[I] + 1; }

__global__ void strided(float *data) {
    data[I] = data[N + 8 * I]; // ADVICE: uncoalesced
}

__global__ void columns(float *data) {
    __shared__ float tile[32][32];
    tile[threadIdx.x / 32][threadIdx.x % 32] = data[I];
    __syncthreads();
    data[I] = tile[threadIdx.x % 32][threadIdx.x / 32]; // ADVICE: bank-conflict
}

__global__ void table(float *data) {
    data[I] = weights[threadIdx.x % 8]; // ADVICE: constant-divergence
}

__global__ void one_counter(float *data) {
    atomicAdd(data, data[1]); // ADVICE: atomic-contention
}

__global__ void odd_lanes(float *data) {
    float x = data[I];
    if (threadIdx.x % 2) { // ADVICE: divergence
#pragma unroll
        for (int k = 0; k < 100; ++k) x = x * x + 0.25f;
    }
    data[I] = x;
}

__global__ void one_long_loop(float *data, int longest) {
    float x = data[I];
    for (int k = 0; k < (threadIdx.x % 16 ? 1 : longest); ++k) x = x * x + 0.25f; // ADVICE: divergence
    data[I] = x;
}

__global__ void first_thread_sums(float *data) {
    __shared__ float part[THREADS];
    part[threadIdx.x] = data[I];
    __syncthreads();
    if (threadIdx.x == 0) { // ADVICE: divergence
        float sum = 0;
        for (int k = 0; k < THREADS; ++k) sum += part[k];
        data[I] = sum;
    }
}

__global__ void few_bins(float *data) {
    atomicAdd((int *)data + I * I % 61, 1); // ADVICE: atomic-contention
}

__global__ void own_chunk(float *data) {
    for (int k = 0; k < 8; ++k) data[8 * I + k] += 1; // ADVICE: uncoalesced
}

__global__ void window(float *data) {
    float sum = 0;
    for (int k = 0; k < 64; ++k) sum += data[N + I + k]; // ADVICE: reuse
    data[I] = sum;
}

__global__ void from_afar(float *data, const float *pinned) {
    data[I] = pinned[I]; // ADVICE: host-memory
}

__global__ void doubles(float *data) {
    double x = data[I];
    for (int k = 0; k < 20; ++k) x = x * x + 0.1; // ADVICE: double-precision
    data[I] = x;
}

__global__ void own_array(float *data, int from, int to) {
    float own[64];
    own[to] = data[I]; // ADVICE: local-memory
    data[I] = own[from]; // ADVICE: local-memory
}

__global__ void fetches(float *data, cudaTextureObject_t texture) { data[N + I] = tex1Dfetch<float>(texture, I); }

__global__ void tiny_blocks(float *data) { data[I] = 0; }

int main() {
    float *data, *pinned, host[8] = {};
    cudaMallocHost(&pinned, N * sizeof(float));
    cudaMalloc(&data, 9 * N * sizeof(float));
    cudaMemset(data, 0, 9 * N * sizeof(float));
    cudaMemcpyToSymbol(weights, host, sizeof host);
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {data, cudaCreateChannelDesc<float>(), N * sizeof(float)};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    for (auto kernel : {tidy, tidy, strided, columns, table, one_counter, odd_lanes, first_thread_sums, few_bins, own_chunk, window, doubles})
        kernel<<<BLOCKS, THREADS>>>(data);
    one_long_loop<<<BLOCKS, THREADS>>>(data, 500);
    from_afar<<<BLOCKS, THREADS>>>(data, pinned);
    own_array<<<BLOCKS, THREADS>>>(data, 3, 3);
    fetches<<<BLOCKS, THREADS>>>(data, texture);
    tiny_blocks<<<N / 32, 32>>>(data);
    return cudaDeviceSynchronize();
}
