// Memory of the wrong kind, or with a pitch or extent that does not fit, in copies and other calls.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

__device__ int table[8];

int main() {
  static char host[4096], other[4096];
  char *device, *second, *pinned, *managed, *p;
  unsigned flags;
  cudaMalloc(&device, 4096);
  cudaMalloc(&second, 4096);
  cudaMallocHost(&pinned, 4096);
  cudaMallocManaged(&managed, 4096);

  TRY(cudaMemcpy(host, device, 16, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(device, host, 16, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(host, device, 16, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(host, other, 16, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(host, other, 16, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(device, second, 16, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, second, 16, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(device, second, 16, cudaMemcpyHostToHost));
  TRY(cudaMemcpy(device, host, 16, cudaMemcpyHostToHost));
  TRY(cudaMemcpy(pinned, device, 16, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, pinned, 16, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(pinned, device, 16, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(managed, host, 16, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(managed, host, 16, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpyAsync(host, device, 16, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToHost));
  TRY(cudaMemcpy(device, host, 4097, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device + 4000, host, 97, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyHostToHost));
  TRY(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDefault));
  TRY(cudaMemcpyToSymbol(device, host, 4));
  TRY(cudaMemcpyFromSymbol(host, table, 4, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemset(host, 0, 16));
  TRY(cudaMemset(pinned, 0, 16));
  TRY(cudaMemset(device, 0, 4097));

  TRY(cudaMemcpy2D(device, 8, host, 8, 16, 1, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 0, host, 0, 16, 1, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 16, host, 8, 16, 2, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 17, second, 19, 13, 5, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy2D(host, 17, other, 19, 13, 5, cudaMemcpyHostToHost));
  TRY(cudaMemcpy2D(device, 1024, host, 16, 16, 5, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(host, 16, device, 16, 16, 2, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 16, host, 16, 16, 2, (cudaMemcpyKind)17));
  TRY(cudaMemset2D(device, 8, 0, 16, 2));
  TRY(cudaMemset2D(device, 8, 0, 16, 1));
  TRY(cudaMemset3D(make_cudaPitchedPtr(device, 16, 16, 4), 0, make_cudaExtent(16, 5, 2)));
  TRY(cudaMemset3D(make_cudaPitchedPtr(device, 16, 16, 4), 0, make_cudaExtent(17, 4, 2)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 16, 16, 4);
  copy.dstPtr = make_cudaPitchedPtr(device, 16, 16, 4);
  copy.kind = cudaMemcpyHostToDevice;
  TRY((copy.extent = make_cudaExtent(17, 4, 2), cudaMemcpy3D(&copy)));
  TRY((copy.extent = make_cudaExtent(16, 5, 2), cudaMemcpy3D(&copy)));
  TRY((copy.extent = make_cudaExtent(16, 5, 1), cudaMemcpy3D(&copy)));
  TRY((copy.extent = make_cudaExtent(17, 1, 1), cudaMemcpy3D(&copy)));
  TRY((copy.extent = make_cudaExtent(16, 4, 2), copy.dstPos.x = 1, cudaMemcpy3D(&copy)));

  TRY(cudaFree(pinned));
  TRY(cudaFreeHost(device));
  TRY(cudaFreeHost(managed));
  TRY(cudaHostGetDevicePointer(&p, host, 0));
  TRY(cudaHostGetDevicePointer(&p, device, 0));
  TRY(cudaHostGetDevicePointer(&p, pinned, 1));
  TRY(cudaHostGetFlags(&flags, host));
  TRY(cudaHostGetFlags(&flags, pinned));
  printf("  flags: %u\n", flags);
  TRY(cudaHostRegister(pinned, 16, 0));
  TRY(cudaHostRegister(host, sizeof host, 0));
  TRY(cudaHostRegister(host, sizeof host, 0));
  TRY(cudaHostUnregister(host + 1));
  TRY(cudaHostUnregister(host));
  TRY(cudaHostUnregister(host));
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, absent = {cudaMemLocationTypeDevice, 99};
  TRY(cudaMemPrefetchAsync(device, 16, gpu, 0));
  TRY(cudaMemPrefetchAsync(managed, 16, absent, 0));
  TRY(cudaMemAdvise(device, 16, cudaMemAdviseSetReadMostly, gpu));
  TRY(cudaStreamAttachMemAsync(0, device));
  TRY(cudaDeviceSynchronize());
}
