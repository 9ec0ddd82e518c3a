// Multiplies a sparse matrix in compressed rows by a vector, one thread per row of uneven length.
#include "yardstick.h"

KERNELS(
__global__ void spmv(GLOBAL const int *starts, GLOBAL const int *columns, GLOBAL const float *values,
                     GLOBAL const float *x, GLOBAL float *y, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0.0f;
  for (int j = starts[row]; j < starts[row + 1]; ++j) sum += values[j] * x[columns[j]];
  y[row] = sum;
}
)

void spmv_loops(const int *starts, const int *columns, const float *values, const float *x, float *y, int rows) {
#pragma omp parallel for
  for (int row = 0; row < rows; ++row) {
    float sum = 0.0f;
    for (int j = starts[row]; j < starts[row + 1]; ++j) sum += values[j] * x[columns[j]];
    y[row] = sum;
  }
}

int main() {
  const int rows = 400000;
  int total = 0;
  Array<int> starts(rows + 1, [&](size_t i) { return i ? total += 4 + below(24)(i) : 0; });
  Array<int> columns(total, [&](size_t i) { return int((i * rows / total + below(4000)(i)) % rows); });
  Array<float> values(total, uniform(-1, 1)), x(rows, uniform(-1, 1)), y(rows);
  return measure(
      y, Tolerance{1e-4},
      [&] { LAUNCH(spmv, blocks(rows, 256), 256, starts.dev, columns.dev, values.dev, x.dev, y.dev, rows); },
      [&] { spmv_loops(starts.host, columns.host, values.host, x.host, y.host, rows); });
}
