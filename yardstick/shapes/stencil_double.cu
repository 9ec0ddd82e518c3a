// One Jacobi sweep of a seven-point stencil in double precision; each thread marches along z.
#include "yardstick.h"

KERNELS(
__global__ void sweep(GLOBAL const double *in, GLOBAL double *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  for (int z = 1; z < n - 1; ++z) {
    int i = (z * n + y) * n + x;
    out[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
  }
}
)

void sweep_loops(const double *in, double *out, int n) {
#pragma omp parallel for
  for (int z = 1; z < n - 1; ++z)
    for (int y = 1; y < n - 1; ++y)
      for (int x = 1; x < n - 1; ++x) {
        int i = (z * n + y) * n + x;
        out[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
      }
}

int main() {
  const int n = 200;
  Array<double> in(n * n * n, uniform(0, 1)), out(n * n * n);
  const dim3 grid(blocks(n, 32), blocks(n, 8)), block(32, 8);
  return measure(
      out, Tolerance{1e-12}, [&] { LAUNCH(sweep, grid, block, in.dev, out.dev, n); },
      [&] { sweep_loops(in.host, out.host, n); });
}
