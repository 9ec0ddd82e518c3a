// Looks up random keys in a sorted table, one thread per key.
#include "yardstick.h"

KERNELS(
__global__ void search(GLOBAL const int *table, int size, GLOBAL const int *keys, GLOBAL int *places, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int key = keys[i], low = 0, high = size;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] < key) low = middle + 1;
    else high = middle;
  }
  places[i] = low;
}
)

void search_loops(const int *table, int size, const int *keys, int *places, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) places[i] = std::lower_bound(table, table + size, keys[i]) - table;
}

int main() {
  const int size = 100000, n = 1000000;
  Array<int> table(size, [](size_t i) { return int(7 * i); }), keys(n, below(7 * size)), places(n);
  return measure(
      places, Tolerance{}, [&] { LAUNCH(search, blocks(n, 256), 256, table.dev, size, keys.dev, places.dev, n); },
      [&] { search_loops(table.host, size, keys.host, places.host, n); });
}
