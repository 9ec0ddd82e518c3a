// Zero sizes, empty extents and null handles: which calls succeed, and what they return.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int table[8];
static int plain[8];

int main() {
  char host[256], *device, *p;
  size_t pitch;
  cudaPitchedPtr volume;
  cudaArray_t array;
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaMalloc(&device, 4096);

#define ALLOCATE(...) p = host, TRY(__VA_ARGS__), printf("  pointer: %s\n", !p ? "null" : p == host ? "kept" : "new")
  ALLOCATE(cudaMallocHost(&p, 0));
  ALLOCATE(cudaHostAlloc(&p, 0, 0));
  ALLOCATE(cudaMallocManaged(&p, 0));
  ALLOCATE(cudaMallocAsync(&p, 0, 0));
  ALLOCATE(cudaMallocPitch(&p, &pitch, 0, 4));
  ALLOCATE(cudaMallocPitch(&p, &pitch, 4, 0));
  ALLOCATE(cudaMalloc(&p, 1ULL << 50));
  ALLOCATE(cudaMallocManaged(&p, 16, 0));
  ALLOCATE(cudaHostAlloc(&p, 16, 0x100));
  TRY(cudaMalloc3D(&volume, make_cudaExtent(4, 4, 0)));
  TRY(cudaMallocArray(&array, &floats, 0, 0));
  TRY(cudaMalloc3DArray(&array, &floats, make_cudaExtent(4, 0, 4)));
  TRY(cudaHostRegister(host, 0, 0));
  TRY(cudaHostRegister(nullptr, 16, 0));
  TRY(cudaHostUnregister(nullptr));
  TRY(cudaFreeHost(nullptr));
  TRY(cudaFreeAsync(nullptr, 0));
  TRY(cudaFreeArray(nullptr));
  TRY(cudaFreeMipmappedArray(nullptr));
  TRY(cudaDestroyTextureObject(0));
  TRY(cudaDestroySurfaceObject(0));
  TRY(cudaStreamDestroy(0));
  TRY(cudaStreamDestroy(cudaStreamPerThread));
  TRY(cudaGraphDestroy(nullptr));
  TRY(cudaGraphExecDestroy(nullptr));
  TRY(cudaGraphLaunch(nullptr, 0));
  TRY(cudaEventQuery(nullptr));
  TRY(cudaEventSynchronize(nullptr));
  TRY(cudaStreamWaitEvent(0, nullptr));
  TRY(cudaLaunchHostFunc(0, nullptr, nullptr));
  TRY(cudaStreamAddCallback(0, nullptr, nullptr, 0));

  TRY(cudaMemset(nullptr, 0, 0));
  TRY(cudaMemsetAsync(nullptr, 0, 0));
  TRY(cudaMemset2D(nullptr, 0, 0, 0, 4));
  TRY(cudaMemset2D(device, 4, 0, 8, 0));
  TRY(cudaMemset3D(make_cudaPitchedPtr(nullptr, 0, 0, 0), 0, make_cudaExtent(4, 4, 0)));
  TRY(cudaMemcpy(device, host, 0, (cudaMemcpyKind)17));
  TRY(cudaMemcpyAsync(nullptr, nullptr, 0, cudaMemcpyDefault));
  TRY(cudaMemcpy2D(nullptr, 0, nullptr, 0, 0, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(nullptr, 4, nullptr, 4, 8, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 4, 0, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyPeer(nullptr, 0, nullptr, 0, 0));
  TRY(cudaMemcpyPeer(nullptr, 99, nullptr, 0, 0));
  TRY(cudaMemcpyToSymbol(table, host, 0, 64));
  TRY(cudaMemcpyToSymbol(plain, host, 0));
  cudaMemcpy3DParms copy = {};
  TRY(cudaMemcpy3D(&copy));
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 16, 4);
  copy.dstPtr = make_cudaPitchedPtr(device, 16, 16, 4);
  copy.kind = cudaMemcpyHostToDevice;
  TRY(cudaMemcpy3D(&copy));
  TRY(cudaMemcpy3D(nullptr));
  TRY(cudaMemPrefetchAsync(device, 0, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));

  TRY(cudaGetDeviceCount(nullptr));
  TRY(cudaGetDevice(nullptr));
  TRY(cudaGetDeviceProperties(nullptr, 0));
  TRY(cudaStreamCreate(nullptr));
  TRY(cudaEventCreate(nullptr));
  TRY(cudaMemGetInfo(nullptr, nullptr));
  TRY(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  TRY(cudaGetSymbolAddress((void **)&p, (const void *)nullptr));
  cudaPointerAttributes attributes;
  TRY(cudaPointerGetAttributes(&attributes, nullptr));
  TRY(cudaPointerGetAttributes(&attributes, host));
  printf("  device %d, device pointer %d, host pointer %d\n", attributes.device, attributes.devicePointer != nullptr,
         attributes.hostPointer == host);
  TRY(cudaDeviceSynchronize());
}
