// Cycles, foreign nodes and impossible updates in graphs; wrong frees and pools; CUDA calls in a host function.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void first() {}
__global__ void second() {}

static cudaGraph_t chain(int kernels, void (*kernel)(), cudaGraphNode_t *last) {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  const cudaKernelNodeParams parameters = {(void *)kernel, 1, 1, 0, nullptr, nullptr};
  for (int i = 0; i < kernels; i++) {
    const cudaGraphNode_t before = *last;
    cudaGraphAddKernelNode(last, graph, &before, i > 0, &parameters);
  }
  return graph;
}

static void call_inside(void *status) {
  void *p;
  *(cudaError_t *)status = cudaMalloc(&p, 16);
}

int main() {
  cudaGraphNode_t a = nullptr, b = nullptr, c, d, found[4];
  cudaGraphExec_t executable, other_executable;
  cudaGraphExecUpdateResultInfo update;
  cudaGraph_t graph = chain(2, first, &a), clone, loose;
  size_t count = 4;
  unsigned enabled;
  TRY(cudaGraphGetNodes(graph, found, &count));
  printf("  %zu nodes, the rest null: %d\n", count, found[2] == nullptr);
  TRY(cudaGraphInstantiate(&executable, graph));
  TRY(cudaGraphInstantiate(&other_executable, graph, 1 << 20));
  TRY(cudaGraphExecUpdate(executable, chain(3, first, &b), &update));
  printf("  result %d\n", update.result);
  TRY(cudaGraphExecUpdate(executable, chain(2, second, &b), &update));
  printf("  result %d\n", update.result);
  TRY(cudaGraphAddEmptyNode(&c, graph, &b, 1));
  TRY(cudaGraphAddEmptyNode(&c, graph, nullptr, 1));
  found[0] = found[1] = a;
  TRY(cudaGraphAddEmptyNode(&c, graph, found, 2));
  TRY(cudaGraphAddDependencies(graph, &a, &a, nullptr, 1));
  TRY(cudaGraphClone(&clone, graph));
  TRY(cudaGraphNodeFindInClone(&c, b, clone));
  TRY(cudaGraphNodeGetEnabled(executable, b, &enabled));
  TRY(cudaGraphNodeSetEnabled(executable, a, 0));
  const cudaKernelNodeParams too_large = {(void *)first, 1, 2000, 0, nullptr, nullptr};
  TRY(cudaGraphAddKernelNode(&c, graph, nullptr, 0, &too_large));
  TRY(cudaGraphExecKernelNodeSetParams(executable, a, &too_large));

  char *device, *p, host[16];
  cudaMalloc(&device, 64);
  cudaGraphCreate(&loose, 0);
  TRY(cudaGraphInstantiate(&other_executable, loose));
  TRY(cudaGraphLaunch(other_executable, 0));
  const cudaMemsetParams odd = {device, 0, 0, 3, 4, 1};
  TRY(cudaGraphAddMemsetNode(&c, loose, nullptr, 0, &odd));
  TRY(cudaGraphAddMemcpyNode1D(&c, loose, nullptr, 0, device, host, 0, cudaMemcpyHostToDevice));
  TRY(cudaGraphAddMemcpyNode1D(&c, loose, nullptr, 0, device, host, 65, cudaMemcpyHostToDevice));
  TRY(cudaGraphAddMemFreeNode(&c, loose, nullptr, 0, device));
  cudaGraphAddEmptyNode(&c, loose, nullptr, 0);
  cudaGraphAddEmptyNode(&d, loose, &c, 1);
  TRY(cudaGraphRemoveDependencies(loose, &d, &c, nullptr, 1));
  TRY(cudaGraphAddDependencies(loose, &d, &c, nullptr, 1));
  TRY(cudaGraphInstantiate(&other_executable, loose));

  cudaGraph_t allocating;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&p, 64, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &allocating);
  TRY(cudaGraphClone(&clone, allocating));
  TRY(cudaGraphInstantiate(&executable, allocating));
  TRY(cudaGraphInstantiate(&other_executable, allocating));
  TRY(cudaGraphLaunch(executable, 0));
  TRY(cudaGraphLaunch(executable, 0));
  TRY(cudaFree(p));
  TRY(cudaGraphLaunch(executable, 0));

  cudaMemPool_t pool;
  cudaMemPoolProps properties = {};
  unsigned long long one = 1;
  TRY(cudaMemPoolCreate(&pool, &properties));
  TRY(cudaDeviceGetDefaultMemPool(&pool, 99));
  TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
  TRY(cudaMemPoolDestroy(pool));
  TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &one));
  TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &one));
  TRY(cudaMallocAsync(&p, 1ULL << 50, 0));
  TRY(cudaMallocAsync(&p, 64, 0));
  TRY(cudaFreeAsync(p + 1, 0));
  TRY(cudaFree(p));
  TRY(cudaFreeAsync(device, 0));
  TRY(cudaFreeAsync(host, 0));

  cudaError_t inside = cudaSuccess;
  TRY(cudaLaunchHostFunc(0, call_inside, &inside));
  TRY(cudaDeviceSynchronize());
  TRY(inside);
}
