// Sorts an array with a bitonic network in global memory, one launch per step.
#include "yardstick.h"

KERNELS(
__global__ void exchange(GLOBAL float *keys, int j, int k) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ j;
  if (partner <= i) return;
  float a = keys[i], b = keys[partner];
  if ((i & k) == 0 ? a > b : a < b) {
    keys[i] = b;
    keys[partner] = a;
  }
}
)

void sort_loops(float *keys, int n) {
#pragma omp parallel for
  for (int half = 0; half < 2; ++half) std::sort(keys + half * n / 2, keys + (half + 1) * n / 2);
  std::inplace_merge(keys, keys + n / 2, keys + n);
}

int main() {
  const int n = 1 << 18;
  Array<float> keys(n, uniform(-1, 1));
  return measure(
      keys, Tolerance{},
      [&] {
        for (int k = 2; k <= n; k *= 2)
          for (int j = k / 2; j > 0; j /= 2) LAUNCH(exchange, n / 256, 256, keys.dev, j, k);
      },
      [&] { sort_loops(keys.host, n); });
}
