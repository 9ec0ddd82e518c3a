// Repeats y = a * x + y on pairs of halves.
#include <cuda_fp16.h>

#include "yardstick.h"

__global__ void axpy(const __half2 *x, __half2 *y, int pairs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < pairs) y[i] = __hfma2(__float2half2_rn(0.5f), x[i], y[i]);
}

int main() {
  const int n = 4000000, rounds = 16;
  const auto whole = below(64);
  Array<__half> x(n, [&](size_t i) { return __float2half(whole(i)); }), y(n);
  return measure(
      y, Tolerance{},
      [&] {
        for (int i = 0; i < rounds; ++i) axpy<<<blocks(n / 2, 256), 256>>>((__half2 *)x.dev, (__half2 *)y.dev, n / 2);
      },
      [&] {
        for (int i = 0; i < n; ++i) y.host[i] = __float2half(0.5f * rounds * __half2float(x.host[i]));
      });
}
