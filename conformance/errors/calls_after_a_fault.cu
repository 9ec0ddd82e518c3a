// Which calls repeat the error of a faulting kernel.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void store(int *p) { *p = 1; }
__global__ void never_launched() {}
__device__ int variable;

int main() {
  int *cell, *pinned, value;
  size_t size;
  unsigned flags;
  cudaStream_t stream, other;
  cudaEvent_t event, another;
  cudaGraph_t graph;
  cudaDeviceProp properties;
  cudaFuncAttributes function;
  cudaPointerAttributes pointer;
  cudaMalloc(&cell, 4);
  cudaMallocHost(&pinned, 4);
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  store<<<1, 1>>>(nullptr);
  TRY(cudaDeviceSynchronize());
  TRY(cudaGetLastError());
  TRY(cudaGetLastError());
  TRY(cudaPeekAtLastError());
  TRY(cudaGetDevice(&value));
  TRY(cudaSetDevice(0));
  TRY(cudaGetDeviceFlags(&flags));
  TRY(cudaGetDeviceProperties(&properties, 0));
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  TRY(cudaDeviceGetLimit(&size, cudaLimitStackSize));
  TRY(cudaMemGetInfo(&size, &size));
  TRY(cudaFree(nullptr));
  TRY(cudaFreeHost(nullptr));
  TRY(cudaMalloc(&cell, 0));
  TRY(cudaMemcpy(&value, pinned, 0, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(&value, pinned, 4, cudaMemcpyHostToHost));
  TRY(cudaMemcpyFromSymbol(&value, variable, 4));
  TRY(cudaPointerGetAttributes(&pointer, pinned));
  TRY(cudaFuncGetAttributes(&function, never_launched));
  TRY(cudaStreamCreate(&other));
  TRY(cudaStreamQuery(stream));
  TRY(cudaEventCreate(&another));
  TRY(cudaEventQuery(event));
  TRY(cudaEventRecord(event));
  TRY(cudaGraphCreate(&graph, 0));
  TRY(cudaEventDestroy(event));
  TRY(cudaStreamDestroy(stream));
  TRY(cudaFreeHost(pinned));
  TRY(cudaDeviceReset());
  TRY(cudaGetLastError());
}
