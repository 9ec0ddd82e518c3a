// Sorts each run of 512 keys with a bitonic network in shared memory, one thread per key.
#include "yardstick.h"

#define BLOCK 512

KERNELS(
__global__ void sort_runs(GLOBAL int *keys) {
  __shared__ int run[BLOCK];
  int t = threadIdx.x;
  run[t] = keys[blockIdx.x * BLOCK + t];
  __syncthreads();
  for (int k = 2; k <= BLOCK; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      int partner = t ^ j;
      if (partner > t) {
        int a = run[t], b = run[partner];
        if ((a > b) == ((t & k) == 0)) {
          run[t] = b;
          run[partner] = a;
        }
      }
      __syncthreads();
    }
  keys[blockIdx.x * BLOCK + t] = run[t];
}
)

void sort_loops(int *keys, int n) {
#pragma omp parallel for
  for (int first = 0; first < n; first += BLOCK) std::sort(keys + first, keys + first + BLOCK);
}

int main() {
  const int n = 2048 * BLOCK;
  Array<int> keys(n, below(1 << 30));
  return measure(
      keys, Tolerance{}, [&] { LAUNCH(sort_runs, n / BLOCK, BLOCK, keys.dev); }, [&] { sort_loops(keys.host, n); });
}
