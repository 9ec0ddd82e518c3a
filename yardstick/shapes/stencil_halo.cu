// Steps of heat diffusion through shared tiles with a halo, with the edges clamped.
#include "yardstick.h"

#define TILE 16

KERNELS(
__global__ void diffuse(GLOBAL const float *in, GLOBAL float *out, int n) {
  __shared__ float tile[TILE + 2][TILE + 2];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * TILE + tx, y = blockIdx.y * TILE + ty;
  tile[ty + 1][tx + 1] = in[y * n + x];
  if (tx == 0) tile[ty + 1][0] = in[y * n + max(x - 1, 0)];
  if (tx == TILE - 1) tile[ty + 1][TILE + 1] = in[y * n + min(x + 1, n - 1)];
  if (ty == 0) tile[0][tx + 1] = in[max(y - 1, 0) * n + x];
  if (ty == TILE - 1) tile[TILE + 1][tx + 1] = in[min(y + 1, n - 1) * n + x];
  __syncthreads();
  out[y * n + x] = 0.6f * tile[ty + 1][tx + 1] +
                   0.1f * (tile[ty + 1][tx] + tile[ty + 1][tx + 2] + tile[ty][tx + 1] + tile[ty + 2][tx + 1]);
}
)

void diffuse_loops(const float *in, float *out, int n) {
#pragma omp parallel for
  for (int y = 0; y < n; ++y) {
    const float *row = in + y * n, *up = in + std::max(y - 1, 0) * n, *down = in + std::min(y + 1, n - 1) * n;
    for (int x = 0; x < n; ++x)
      out[y * n + x] = 0.6f * row[x] + 0.1f * (row[std::max(x - 1, 0)] + row[std::min(x + 1, n - 1)] + up[x] + down[x]);
  }
}

int main() {
  const int n = 100 * TILE, rounds = 4;
  Array<float> a(n * n, uniform(0, 1)), b(n * n);
  const dim3 grid(n / TILE, n / TILE), block(TILE, TILE);
  return measure(
      a, Tolerance{1e-5},
      [&] {
        for (int i = 0; i < rounds; ++i) {
          LAUNCH(diffuse, grid, block, a.dev, b.dev, n);
          LAUNCH(diffuse, grid, block, b.dev, a.dev, n);
        }
      },
      [&] {
        for (int i = 0; i < rounds; ++i) diffuse_loops(a.host, b.host, n), diffuse_loops(b.host, a.host, n);
      });
}
