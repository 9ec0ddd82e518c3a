// The sums of kernels/reduction.cu, with shuffles inside each warp in place of a tree in shared memory.
#include "yardstick.h"

constexpr int BLOCK = 256;

__device__ float warp_sum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void reduce(const float *in, float *sums, int n) {
  __shared__ float partial[BLOCK / 32];
  int t = threadIdx.x, i = blockIdx.x * 2 * BLOCK + t;
  float sum = warp_sum((i < n ? in[i] : 0.0f) + (i + BLOCK < n ? in[i + BLOCK] : 0.0f));
  if (t % 32 == 0) partial[t / 32] = sum;
  __syncthreads();
  if (t < 32) {
    sum = warp_sum(t < BLOCK / 32 ? partial[t] : 0.0f);
    if (t == 0) sums[blockIdx.x] = sum;
  }
}

int main() {
  const int n = 30000000, grid = blocks(n, 2 * BLOCK);
  Array<float> in(n, uniform(0, 1)), sums(grid);
  return measure(
      sums, Tolerance{1e-5}, [&] { reduce<<<grid, BLOCK>>>(in.dev, sums.dev, n); },
      [&] {
        for (int i = 0; i < n; ++i) sums.host[i / (2 * BLOCK)] += in.host[i];
      });
}
