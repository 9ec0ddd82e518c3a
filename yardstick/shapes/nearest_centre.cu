// The assignment step of k-means: finds the nearest centre of each point, stored point by point.
#include "yardstick.h"

KERNELS(
__global__ void assign(GLOBAL const float *points, GLOBAL const float *centres, GLOBAL int *nearest, int n,
                       int count, int dimensions) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float least = 1e30f;
  int best = 0;
  for (int c = 0; c < count; ++c) {
    float distance = 0.0f;
    for (int d = 0; d < dimensions; ++d) {
      float difference = points[i * dimensions + d] - centres[c * dimensions + d];
      distance += difference * difference;
    }
    if (distance < least) least = distance, best = c;
  }
  nearest[i] = best;
}
)

void assign_loops(const float *points, const float *centres, int *nearest, int n, int count, int dimensions) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float least = 1e30f;
    for (int c = 0; c < count; ++c) {
      float distance = 0.0f;
      for (int d = 0; d < dimensions; ++d) {
        float difference = points[i * dimensions + d] - centres[c * dimensions + d];
        distance += difference * difference;
      }
      if (distance < least) least = distance, nearest[i] = c;
    }
  }
}

int main() {
  const int n = 100000, count = 32, dimensions = 16;
  Array<float> points(n * dimensions, uniform(0, 1)), centres(count * dimensions, uniform(0, 1));
  Array<int> nearest(n);
  return measure(
      nearest, Tolerance{0, 0.001},
      [&] { LAUNCH(assign, blocks(n, 256), 256, points.dev, centres.dev, nearest.dev, n, count, dimensions); },
      [&] { assign_loops(points.host, centres.host, nearest.host, n, count, dimensions); });
}
