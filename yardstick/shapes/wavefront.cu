// Aligns two sequences by dynamic programming: tiles go by anti-diagonals, and so do a tile's cells.
#include "yardstick.h"

#define TILE 32

KERNELS(
__global__ void align(GLOBAL const int *a, GLOBAL const int *b, GLOBAL int *score, int n, int diagonal, int first) {
  __shared__ int cell[TILE + 1][TILE + 1];
  int t = threadIdx.x, left = (first + blockIdx.x) * TILE, top = (diagonal - first - blockIdx.x) * TILE;
  cell[0][t + 1] = score[top * (n + 1) + left + t + 1];
  cell[t + 1][0] = score[(top + t + 1) * (n + 1) + left];
  if (t == 0) cell[0][0] = score[top * (n + 1) + left];
  __syncthreads();
  for (int step = 0; step < 2 * TILE - 1; ++step) {
    int row = step - t;
    if (row >= 0 && row < TILE) {
      int gain = a[top + row] == b[left + t] ? 2 : -1;
      cell[row + 1][t + 1] = max(cell[row][t] + gain, max(cell[row][t + 1], cell[row + 1][t]) - 1);
    }
    __syncthreads();
  }
  for (int row = 0; row < TILE; ++row) score[(top + row + 1) * (n + 1) + left + t + 1] = cell[row + 1][t + 1];
}
)

void align_loops(const int *a, const int *b, int *score, int n) {
  const int tiles = n / TILE;
  for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal)
#pragma omp parallel for
    for (int tile = std::max(0, diagonal - tiles + 1); tile <= std::min(diagonal, tiles - 1); ++tile)
      for (int y = (diagonal - tile) * TILE; y < (diagonal - tile + 1) * TILE; ++y)
        for (int x = tile * TILE; x < (tile + 1) * TILE; ++x) {
          int *above = score + y * (n + 1) + x, *here = above + n + 1;
          here[1] = std::max(above[0] + (a[y] == b[x] ? 2 : -1), std::max(above[1], here[0]) - 1);
        }
}

int main() {
  const int n = 64 * TILE, tiles = n / TILE;
  Array<int> a(n, below(4)), b(n, below(4)), score((n + 1) * (n + 1));
  return measure(
      score, Tolerance{},
      [&] {
        for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal) {
          const int first = std::max(0, diagonal - tiles + 1), count = std::min(diagonal, tiles - 1) - first + 1;
          LAUNCH(align, count, TILE, a.dev, b.dev, score.dev, n, diagonal, first);
        }
      },
      [&] { align_loops(a.host, b.host, score.host, n); });
}
