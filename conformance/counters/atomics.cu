// Atomics on global and shared memory, at one address for a warp and at many.
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(const float *in, const int *index, float *out, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

#define COUNTS ((int *)out)

KERNEL(own_word) { atomicAdd(COUNTS + I, 1); }
KERNEL(word_for_two) { atomicAdd(COUNTS + I / 2, 1); }
KERNEL(eight_words) { atomicAdd(COUNTS + I % 8, 1); }
KERNEL(far_words) { atomicAdd(COUNTS + I % 4 * 64, 1); }
KERNEL(bins) { atomicAdd(COUNTS + index[I] % 100, 1); }
KERNEL(one_counter) { atomicAdd(COUNTS, 1); }
KERNEL(one_sum) { atomicAdd(COUNTS, index[I]); }
KERNEL(sum_for_each_block) { atomicAdd(COUNTS + blockIdx.x, index[I]); }
KERNEL(sum_at_a_loaded_place) { atomicAdd(COUNTS + index[0], index[I]); }
KERNEL(sum_for_each_warp) { atomicAdd(COUNTS + I / 32, index[I]); }
KERNEL(sum_of_some) { if (index[I] % 3 == 0) atomicAdd(COUNTS, index[I]); }
KERNEL(sums_in_a_loop) { for (int k = 0; k < n; ++k) atomicAdd(COUNTS + k, index[I] + k); }
KERNEL(one_difference) { atomicSub(COUNTS, index[I]); }
KERNEL(one_maximum) { atomicMax(COUNTS, index[I]); }
KERNEL(one_minimum) { atomicMin(COUNTS, -index[I]); }
KERNEL(one_or) { atomicOr(COUNTS, index[I]); }
KERNEL(one_and) { atomicAnd(COUNTS, index[I]); }
KERNEL(one_xor) { atomicXor(COUNTS, index[I]); }
KERNEL(one_increment) { atomicInc((unsigned *)out, 5000); }
KERNEL(one_exchange) { atomicExch(COUNTS, 7); }
KERNEL(one_swap) { atomicCAS(COUNTS, 0, 7); }
KERNEL(tickets) { out[1 + atomicAdd(COUNTS, 1)] = 1; }
KERNEL(ranges) { if (atomicAdd(COUNTS, index[I]) < 0) out[1] = 1; }
KERNEL(record_maximum) { if (atomicMax(COUNTS, index[I]) < 0) out[1] = 1; }
KERNEL(one_float_sum) { atomicAdd(out, in[I]); }
KERNEL(one_double_sum) { atomicAdd((double *)out, in[I]); }
KERNEL(one_wide_counter) { atomicAdd((unsigned long long *)out, 1); }
KERNEL(one_wide_sum) { atomicAdd((unsigned long long *)out, index[I]); }
KERNEL(own_wide_word) { atomicAdd((unsigned long long *)out + I, 1); }

template <class Update> __device__ __forceinline__ void in_shared(float *out, Update update) {
    __shared__ int words[256];
    words[threadIdx.x] = 0;
    __syncthreads();
    update(words);
    __syncthreads();
    out[I] = words[threadIdx.x];
}

KERNEL(shared_own_word) { in_shared(out, [=](int *words) { atomicAdd(words + threadIdx.x, index[I]); }); }
KERNEL(shared_bin_sums) { in_shared(out, [=](int *words) { atomicAdd(words + index[I] % 100, n); }); }
KERNEL(shared_bin_counts) { in_shared(out, [=](int *words) { atomicAdd(words + index[I] % 100, 1); }); }
KERNEL(shared_four_counts) { in_shared(out, [=](int *words) { atomicAdd(words + index[I] % 4, 1); }); }
KERNEL(shared_four_sums) { in_shared(out, [=](int *words) { atomicAdd(words + index[I] % 4, n); }); }
KERNEL(shared_counter) { in_shared(out, [=](int *words) { atomicAdd(words, 1); }); }
KERNEL(shared_sum) { in_shared(out, [=](int *words) { atomicAdd(words, index[I]); }); }
KERNEL(shared_maximum) { in_shared(out, [=](int *words) { atomicMax(words, index[I]); }); }
KERNEL(shared_or) { in_shared(out, [=](int *words) { atomicOr(words, index[I]); }); }
KERNEL(shared_tickets) { in_shared(out, [=](int *words) { if (atomicAdd(words, 1) < 0) words[1] = 1; }); }
KERNEL(shared_bin_tickets) { in_shared(out, [=](int *words) { if (atomicAdd(words + index[I] % 4, 1) < 0) words[9] = 1; }); }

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
    RUN(own_word, 1024, 4, 256);
    RUN(word_for_two, 1024, 4, 256);
    RUN(eight_words, 1024, 4, 256);
    RUN(far_words, 1024, 4, 256);
    RUN(bins, 1024, 4, 256);
    RUN(one_counter, 1024, 4, 256);
    RUN(one_sum, 1024, 4, 256);
    RUN(sum_for_each_block, 1024, 4, 256);
    RUN(sum_at_a_loaded_place, 1024, 4, 256);
    RUN(sum_for_each_warp, 1024, 4, 256);
    RUN(sum_of_some, 1024, 4, 256);
    RUN(sums_in_a_loop, 5, 4, 256);
    RUN(one_difference, 1024, 4, 256);
    RUN(one_maximum, 1024, 4, 256);
    RUN(one_minimum, 1024, 4, 256);
    RUN(one_or, 1024, 4, 256);
    RUN(one_and, 1024, 4, 256);
    RUN(one_xor, 1024, 4, 256);
    RUN(one_increment, 1024, 4, 256);
    RUN(one_exchange, 1024, 4, 256);
    RUN(one_swap, 1024, 4, 256);
    RUN(tickets, 1024, 4, 256);
    RUN(ranges, 1024, 4, 256);
    RUN(record_maximum, 1024, 4, 256);
    RUN(one_float_sum, 1024, 4, 256);
    RUN(one_double_sum, 1024, 4, 256);
    RUN(one_wide_counter, 1024, 4, 256);
    RUN(one_wide_sum, 1024, 4, 256);
    RUN(own_wide_word, 1024, 4, 256);
    RUN(shared_own_word, 1024, 4, 256);
    RUN(shared_bin_sums, 1024, 4, 256);
    RUN(shared_bin_counts, 1024, 4, 256);
    RUN(shared_four_counts, 1024, 4, 256);
    RUN(shared_four_sums, 1024, 4, 256);
    RUN(shared_counter, 1024, 4, 256);
    RUN(shared_sum, 1024, 4, 256);
    RUN(shared_maximum, 1024, 4, 256);
    RUN(shared_or, 1024, 4, 256);
    RUN(shared_tickets, 1024, 4, 256);
    RUN(shared_bin_tickets, 1024, 4, 256);
    cudaFree(in);
    cudaFree(index);
    cudaFree(out);
    return cudaGetLastError() != cudaSuccess;
}
