// With a per-thread default stream, stream 0 does not wait for other streams, and can be captured.
// flags: --default-stream per-thread
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

// Spins until the host sets the flag, for at most about 200 ms.
__global__ void hold(volatile int *flag, volatile int *finished) {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (*flag == 0 && now - start < 200000000);
  *finished = 1;
}

__global__ void store(int *p, int value) { *p = value; }

int main() {
  volatile int *flags;
  int *cell, value = 0;
  cudaMallocHost((void **)&flags, 8);
  cudaMalloc(&cell, 4);
  cudaStream_t blocking;
  cudaStreamCreate(&blocking);
  store<<<1, 1>>>(cell, 1);
  TRY(cudaStreamSynchronize(0));

  flags[0] = flags[1] = 0;
  hold<<<1, 1, 0, blocking>>>(flags, flags + 1);
  store<<<1, 1>>>(cell, 2);
  TRY(cudaMemcpy(&value, cell, 4, cudaMemcpyDeviceToHost));
  printf("value %d, the other stream has finished: %d\n", value, flags[1]);
  TRY(cudaStreamQuery(0));
  TRY(cudaStreamQuery(cudaStreamLegacy));
  flags[0] = 1;
  TRY(cudaDeviceSynchronize());

  cudaGraph_t graph;
  size_t nodes;
  TRY(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  store<<<1, 1>>>(cell, 3);
  TRY(cudaMemsetAsync(cell, 0, 4));
  TRY(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  TRY(cudaGraphGetNodes(graph, nullptr, &nodes));
  printf("nodes: %zu\n", nodes);
}
