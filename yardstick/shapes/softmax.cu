// Takes the softmax of each row, a block to a row, with two tree reductions in shared memory.
#include "yardstick.h"

#define BLOCK 128

KERNELS(
__global__ void softmax(GLOBAL const float *in, GLOBAL float *out, int width) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x, row = blockIdx.x * width;
  float most = -1e30f, sum = 0.0f;
  for (int i = t; i < width; i += blockDim.x) most = fmaxf(most, in[row + i]);
  partial[t] = most;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s >>= 1) {
    if (t < s) partial[t] = fmaxf(partial[t], partial[t + s]);
    __syncthreads();
  }
  most = partial[0];
  __syncthreads();
  for (int i = t; i < width; i += blockDim.x) sum += expf(in[row + i] - most);
  partial[t] = sum;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s >>= 1) {
    if (t < s) partial[t] += partial[t + s];
    __syncthreads();
  }
  for (int i = t; i < width; i += blockDim.x) out[row + i] = expf(in[row + i] - most) / partial[0];
}
)

void softmax_loops(const float *in, float *out, int rows, int width) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    const float *from = in + row * width, most = *std::max_element(from, from + width);
    float *to = out + row * width, sum = 0.0f;
    for (int i = 0; i < width; ++i) sum += to[i] = expf(from[i] - most);
    for (int i = 0; i < width; ++i) to[i] /= sum;
  }
}

int main() {
  const int rows = 4096, width = 1000;
  Array<float> in(rows * width, uniform(-4, 4)), out(rows * width);
  return measure(
      out, Tolerance{1e-5}, [&] { LAUNCH(softmax, rows, BLOCK, in.dev, out.dev, width); },
      [&] { softmax_loops(in.host, out.host, rows, width); });
}
