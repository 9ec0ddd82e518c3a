// Graph nodes that copy symbols, the general node call, and parameters read back and replaced.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int table[4] = {1, 2, 3, 4};
__global__ void add(int *p, int amount) { p[threadIdx.x] += amount + table[threadIdx.x]; }

int main() {
  int *host, *cells, amount = 100;
  cudaMallocHost(&host, 12 * sizeof(int));
  for (int i = 0; i < 12; i++) host[i] = 10 * i;
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaGraphNode_t allocate, fill, upload, compute, download, read, release;

  cudaGraphNodeParams allocation = {cudaGraphNodeTypeMemAlloc};
  allocation.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.alloc.poolProps.location = {cudaMemLocationTypeDevice, 0};
  allocation.alloc.bytesize = 16;
  TRY(cudaGraphAddNode(&allocate, graph, nullptr, nullptr, 0, &allocation));
  cells = (int *)allocation.alloc.dptr;
  cudaGraphNodeParams filling = {cudaGraphNodeTypeMemset};
  filling.memset = {cells, 0, 7, 4, 4, 1};
  TRY(cudaGraphAddNode(&fill, graph, &allocate, nullptr, 1, &filling));
  TRY(cudaGraphAddMemcpyNodeToSymbol(&upload, graph, &fill, 1, table, host + 8, 8, 4, cudaMemcpyHostToDevice));
  void *arguments[] = {&cells, &amount};
  cudaGraphNodeParams kernel = {cudaGraphNodeTypeKernel};
  kernel.kernel.func = (void *)add;
  kernel.kernel.gridDim.x = kernel.kernel.gridDim.y = kernel.kernel.gridDim.z = 1;
  kernel.kernel.blockDim = kernel.kernel.gridDim;
  kernel.kernel.blockDim.x = 4;
  kernel.kernel.kernelParams = arguments;
  TRY(cudaGraphAddNode(&compute, graph, &upload, nullptr, 1, &kernel));
  cudaGraphNodeParams copy = {cudaGraphNodeTypeMemcpy};
  copy.memcpy.copyParams.srcPtr = make_cudaPitchedPtr(cells, 16, 4, 1);
  copy.memcpy.copyParams.dstPtr = make_cudaPitchedPtr(host, 16, 4, 1);
  copy.memcpy.copyParams.extent = make_cudaExtent(16, 1, 1);
  copy.memcpy.copyParams.kind = cudaMemcpyDeviceToHost;
  TRY(cudaGraphAddNode(&download, graph, &compute, nullptr, 1, &copy));
  TRY(cudaGraphAddMemcpyNodeFromSymbol(&read, graph, &download, 1, host + 4, table, 16, 0, cudaMemcpyDeviceToHost));
  TRY(cudaGraphAddMemFreeNode(&release, graph, &read, 1, cells));

  cudaKernelNodeParams stored_kernel;
  cudaMemcpy3DParms stored_copy;
  TRY(cudaGraphKernelNodeGetParams(compute, &stored_kernel));
  printf("  same kernel %d, threads %u\n", stored_kernel.func == (void *)add, stored_kernel.blockDim.x);
  TRY(cudaGraphMemcpyNodeGetParams(read, &stored_copy));
  printf("  same target %d, width %zu, kind %d\n", stored_copy.dstPtr.ptr == host + 4, stored_copy.extent.width,
         stored_copy.kind);
  TRY(cudaGraphKernelNodeGetParams(read, &stored_kernel));
  TRY(cudaGraphAddDependencies(graph, &fill, &upload, nullptr, 1));

  cudaGraphExec_t executable;
  TRY(cudaGraphInstantiate(&executable, graph));
  for (int round = 0; round < 2; round++) {
    TRY(cudaGraphLaunch(executable, 0));
    TRY(cudaDeviceSynchronize());
    for (int i = 0; i < 8; i++) printf(" %d%s", host[i], i == 7 ? "\n" : "");
    amount = -100;
    TRY(cudaGraphExecNodeSetParams(executable, compute, &kernel));
    TRY(cudaGraphExecMemcpyNodeSetParamsToSymbol(executable, upload, table, host + 10, 8, 8, cudaMemcpyHostToDevice));
  }
  TRY(cudaGraphExecDestroy(executable));
  TRY(cudaGraphDestroy(graph));
}
