/* The signatures of CUDA 12 and the names that CUDA 13 removed. It is both C and C++. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>

#define TRY(call) printf("%s: %d\n", #call, (int)(call))

int main(void) {
  struct cudaDeviceProp properties;
  int clock_rate = 0;
  TRY(cudaGetDeviceProperties(&properties, 0));
  TRY(cudaDeviceGetAttribute(&clock_rate, cudaDevAttrClockRate, 0));
  printf("same clock %d, warp %d, overlap %d, blocks %d\n", properties.clockRate == clock_rate, properties.warpSize,
         properties.deviceOverlap, properties.maxBlocksPerMultiProcessor >= 16);

  void *managed;
  int location = 0;
  TRY(cudaMallocManaged(&managed, 4096, 1));
  TRY(cudaMemPrefetchAsync(managed, 4096, -1, 0));
  TRY(cudaMemRangeGetAttribute(&location, 4, cudaMemRangeAttributeLastPrefetchLocation, managed, 4096));
  printf("prefetched to %d\n", location);
#ifdef __cplusplus
  if (cudaMemAdvise(managed, 4096, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId)) return 1;
#endif
  TRY(cudaThreadSynchronize());

  cudaGraph_t graph;
  cudaGraphNode_t first, second, from, to;
  size_t count = 1;
  enum cudaStreamCaptureStatus status;
  TRY(cudaGraphCreate(&graph, 0));
  TRY(cudaGraphAddEmptyNode(&first, graph, 0, 0));
  TRY(cudaGraphAddEmptyNode(&second, graph, 0, 0));
  TRY(cudaGraphAddDependencies(graph, &first, &second, 1));
  TRY(cudaGraphGetEdges(graph, &from, &to, &count));
  printf("the edge is right: %d\n", count == 1 && from == first && to == second);
  TRY(cudaGraphRemoveDependencies(graph, &first, &second, 1));
  TRY(cudaGraphNodeGetDependencies(second, 0, &count));
  printf("dependencies: %zu\n", count);
  TRY(cudaStreamGetCaptureInfo(0, &status, 0, 0, 0, 0));

  CUcontext context;
  TRY(cuCtxCreate(&context, 0, 0));
  TRY(cuMemPrefetchAsync((CUdeviceptr)managed, 4096, 0, 0));
  TRY(cuCtxSynchronize());
  TRY(cuCtxDestroy(context));
  return 0;
}
