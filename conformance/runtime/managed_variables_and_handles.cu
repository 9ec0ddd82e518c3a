// A managed variable in a host function and as a symbol; a kernel's handle in both APIs.
// flags: -lcuda
#include <cuda.h>
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__managed__ int counter = 5;
__global__ void add(int amount) { counter += amount; }
static void twice(void *) { counter *= 2; }

int main() {
  int value = 0, amount = 3;
  size_t size = 0;
  printf("at first: %d\n", counter);
  add<<<1, 1>>>(1);
  TRY(cudaLaunchHostFunc(0, twice, nullptr));
  TRY(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  TRY(cudaGetSymbolSize(&size, counter));
  printf("value %d of %zu bytes\n", value, size);

  cudaKernel_t kernel;
  void *arguments[] = {&amount};
  TRY(cudaGetKernel(&kernel, (const void *)add));
  TRY(cudaLaunchKernel((const void *)kernel, 1, 1, arguments, 0, 0));
  printf("by the driver: %d\n", cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  TRY(cudaDeviceSynchronize());
  printf("after two more launches: %d\n", counter);
}
