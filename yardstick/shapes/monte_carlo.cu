// Walks random price paths in double precision, with a 64-bit generator and exp, log and sqrt.
#include "yardstick.h"

#define WALK                                                              \
  double walk(unsigned long state, int steps) {                           \
    double price = 1.0;                                                   \
    for (int i = 0; i < steps; ++i) {                                     \
      state = state * 6364136223846793005UL + 1442695040888963407UL;      \
      double u = ((int)(state >> 34) + 0.5) / 1073741824.0;               \
      double size = sqrt(-2.0 * log(u));                                  \
      price *= exp(((state >> 33) & 1) ? 0.01 * size : -0.01 * size);     \
    }                                                                     \
    return price;                                                         \
  }

KERNELS(
__device__ WALK

__global__ void paths(GLOBAL double *out, int n, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = walk(i, steps);
}
)

namespace loops {
inline WALK

void paths(double *out, int n, int steps) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) out[i] = walk(i, steps);
}
}  // namespace loops

int main() {
  const int n = 50000, steps = 64;
  Array<double> out(n);
  return measure(
      out, Tolerance{1e-10}, [&] { LAUNCH(paths, blocks(n, 128), 128, out.dev, n, steps); },
      [&] { loops::paths(out.host, n, steps); });
}
