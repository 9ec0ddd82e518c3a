// Functions that are no kernels, attributes out of range, and devices, flags and limits that do not exist.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void takes(int) {}
__device__ int variable;
static void on_host() {}

int main() {
  int value;
  unsigned flags;
  size_t size;
  cudaFuncAttributes attributes;
  TRY(cudaGetDeviceFlags(&flags));
  printf("  flags: %u\n", flags);
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  TRY(cudaFree(0));
  TRY(cudaGetDeviceFlags(&flags));
  printf("  flags: %u\n", flags);
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
  TRY(cudaGetDeviceFlags(&flags));
  printf("  flags: %u\n", flags);
  TRY(cudaSetDeviceFlags(3));
  TRY(cudaSetDeviceFlags(0x1000));
  TRY(cudaInitDevice(99, 0, 0));
  TRY(cudaDeviceGetAttribute(&value, (cudaDeviceAttr)9999, 0));
  TRY(cudaDeviceCanAccessPeer(&value, 0, 0));
  printf("  can: %d\n", value);
  TRY(cudaDeviceCanAccessPeer(&value, 0, 99));
  TRY(cudaDeviceEnablePeerAccess(0, 0));
  TRY(cudaDeviceEnablePeerAccess(99, 0));
  TRY(cudaDeviceDisablePeerAccess(0));
  TRY(cudaDeviceGetLimit(&size, (cudaLimit)99));
  TRY(cudaDeviceSetLimit((cudaLimit)99, 0));
  TRY(cudaDeviceSetCacheConfig((cudaFuncCache)99));

  TRY(cudaLaunchKernel((const void *)nullptr, 1, 1, nullptr, 0, 0));
  TRY(cudaLaunchKernel((const void *)on_host, 1, 1, nullptr, 0, 0));
  TRY(cudaLaunchKernel((const void *)takes, 1, 1, nullptr, 0, 0));
  TRY(cudaLaunchKernel((const void *)bounded, 1, 65, nullptr, 0, 0));
  TRY(cudaLaunchKernel((const void *)nothing, 1, 1, nullptr, 1ULL << 32, 0));
  TRY(cudaLaunchCooperativeKernel((const void *)nothing, 1 << 20, 32, nullptr, 0, 0));
  TRY(cudaLaunchCooperativeKernel((const void *)nothing, 0, 32, nullptr, 0, 0));
  TRY(cudaFuncGetAttributes(&attributes, (const void *)nullptr));
  TRY(cudaFuncGetAttributes(&attributes, (const void *)on_host));
  TRY(cudaFuncGetAttributes(nullptr, nothing));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, -2));
  TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  TRY(cudaFuncSetAttribute(nothing, (cudaFuncAttribute)0, 1));
  TRY(cudaFuncSetCacheConfig(nothing, (cudaFuncCache)99));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, nothing, 0, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, nothing, 2048, 0));
  printf("  blocks: %d\n", value);
  TRY(cudaGetSymbolSize(&size, (const void *)nothing));
  TRY(cudaGetSymbolSize(&size, (const void *)"variable"));
  TRY(cudaGetSymbolSize(&size, variable));

  cudaStream_t stream;
  cudaEvent_t event;
  TRY(cudaStreamCreateWithPriority(&stream, 0, 1000));
  TRY(cudaStreamGetPriority(stream, &value));
  printf("  priority: %d\n", value);
  TRY(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  TRY(cudaEventCreate(&event));
  TRY(cudaStreamWaitEvent(stream, event, 7));
  TRY(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  TRY(cudaDeviceReset());
  TRY(cudaGetLastError());
  TRY(cudaDeviceReset());
  printf("%s; %s\n", cudaGetErrorName((cudaError_t)1000), cudaGetErrorString(cudaErrorInvalidValue));
}
