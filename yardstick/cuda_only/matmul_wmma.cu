// Multiplies square matrices of halves with wmma, one warp to each 16 x 16 tile of the result.
#include <mma.h>

#include "yardstick.h"

using namespace nvcuda;

__global__ void matmul(const __half *a, const __half *b, float *c, int n) {
  const int row = blockIdx.y * 16, col = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(left, a + row * n + k, n);
    wmma::load_matrix_sync(right, b + col * n + k, n);
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(c + row * n + col, sum, n, wmma::mem_row_major);
}

int main() {
  const int n = 45 * 16;
  const auto whole = below(8);
  const auto fill = [&](size_t i) { return __float2half(whole(i)); };
  Array<__half> a(n * n, fill), b(n * n, fill);
  Array<float> c(n * n);
  return measure(
      c, Tolerance{}, [&] { matmul<<<dim3(n / 16, n / 16), 32>>>(a.dev, b.dev, c.dev, n); },
      [&] {
        const std::vector<float> left(a.host, a.host + n * n), right(b.host, b.host + n * n);
        for (int i = 0; i < n * n; ++i)
          for (int k = 0; k < n; ++k) c.host[i] += left[i / n * n + k] * right[i % n * n + k];
      });
}
