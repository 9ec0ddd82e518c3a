// What each call does to a capture in progress, by mode and by thread.
// flags: -lpthread
#include <cstdio>
#include <thread>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void nothing() {}
static void on_host(void *) {}
static void callback(cudaStream_t, cudaError_t, void *) {}

static cudaStream_t stream, side, independent;

template <typename Action>
static void during(cudaStreamCaptureMode mode, const char *what, Action action) {
  cudaStreamBeginCapture(stream, mode);
  nothing<<<1, 1, 0, stream>>>();
  const cudaError_t status = action();
  cudaGraph_t graph = nullptr;
  size_t nodes = 0;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  if (graph) cudaGraphGetNodes(graph, nullptr, &nodes), cudaGraphDestroy(graph);
  printf("%s: %s, ends with %s and %zu nodes\n", what, cudaGetErrorName(status), cudaGetErrorName(ended), nodes);
}

template <typename Action>
static cudaError_t in_thread(Action action) {
  cudaError_t status;
  std::thread([&] { status = action(); }).join();
  return status;
}

#define DURING(mode, ...) during(cudaStreamCaptureMode##mode, #mode ", " #__VA_ARGS__, [&] { return __VA_ARGS__; })
#define ELSEWHERE(...) in_thread([&] { return __VA_ARGS__; })

int main() {
  char host[16], *device, *pinned, *p;
  float ms;
  size_t size;
  cudaEvent_t event, earlier;
  cudaGraph_t graph, child;
  cudaGraphExec_t executable;
  cudaGraphNode_t node;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&earlier);
  cudaEventRecord(earlier, independent);
  cudaMalloc(&device, 16);
  cudaMallocHost(&pinned, 16);
  cudaGraphCreate(&child, 0);
  cudaGraphAddEmptyNode(&node, child, nullptr, 0);
  cudaGraphInstantiate(&executable, child);

  DURING(Global, cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  DURING(Global, cudaStreamQuery(stream));
  DURING(Global, cudaStreamQuery(independent));
  DURING(Global, cudaStreamSynchronize(independent));
  DURING(Global, cudaStreamSynchronize(0));
  DURING(Global, cudaEventQuery(earlier));
  DURING(Global, cudaEventSynchronize(earlier));
  DURING(Global, cudaStreamWaitEvent(stream, earlier));
  DURING(Global, cudaStreamWaitEvent(stream, earlier, cudaEventWaitExternal));
  DURING(Global, cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  DURING(Global, (cudaEventRecord(event, stream), cudaEventQuery(event)));
  DURING(Global, (cudaEventRecord(event, stream), cudaEventElapsedTime(&ms, earlier, event)));
  DURING(Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(0, event)));
  DURING(Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event)));
  DURING(Global, (cudaEventRecord(event, stream), cudaStreamWaitEvent(side, event), cudaMemsetAsync(device, 0, 4, side)));
  DURING(Global, cudaMemcpy(device, host, 4, cudaMemcpyHostToDevice));
  DURING(Global, cudaMemcpyAsync(device, host, 4, cudaMemcpyHostToDevice, stream));
  DURING(Global, cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream));
  DURING(Global, cudaMemcpyAsync(pinned, device, 0, cudaMemcpyDeviceToHost, stream));
  DURING(Global, cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, independent));
  DURING(Global, cudaMemsetAsync(nullptr, 0, 4, stream));
  DURING(Global, cudaLaunchKernel((const void *)nothing, 1, 2000, nullptr, 0, stream));
  DURING(Global, cudaLaunchHostFunc(stream, on_host, nullptr));
  DURING(Global, cudaStreamAddCallback(stream, callback, nullptr, 0));
  DURING(Global, cudaGraphLaunch(executable, stream));
  DURING(Global, (cudaMallocAsync(&p, 16, stream), cudaFreeAsync(p, stream)));
  DURING(Global, cudaFree(nullptr));
  DURING(Global, cudaMallocHost(&p, 16));
  DURING(Global, cudaMallocManaged(&p, 16));
  DURING(Global, cudaMemGetInfo(&size, &size));
  DURING(Global, cudaSetDevice(0));
  DURING(Global, ELSEWHERE(cudaMalloc(&p, 16)));
  DURING(ThreadLocal, ELSEWHERE(cudaMalloc(&p, 16)));
  DURING(ThreadLocal, cudaFree(p));
  DURING(Relaxed, cudaMalloc(&p, 16));
  DURING(Relaxed, cudaStreamSynchronize(independent));
  DURING(Relaxed, cudaDeviceSynchronize());
  DURING(Relaxed, ELSEWHERE(cudaStreamEndCapture(stream, &graph)));
  TRY(cudaEventQuery(event));
  TRY(cudaStreamWaitEvent(independent, event));
  TRY(cudaDeviceSynchronize());
}
