// Which calls wait for a kernel that is still running, and which return at once.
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

__device__ int variable;
static volatile int *flags;

template <typename Call>
static void probe(const char *what, cudaStream_t busy, Call call) {
  flags[0] = flags[1] = 0;
  hold<<<1, 1, 0, busy>>>(flags, flags + 1);
  const cudaError_t status = call();
  printf("%s: %s, %s\n", what, cudaGetErrorName(status), flags[1] ? "waits" : "returns at once");
  flags[0] = 1;
  cudaDeviceSynchronize();
}

#define BEHIND(stream, ...) probe(#stream ", " #__VA_ARGS__, stream, [&] { return __VA_ARGS__; })

int main() {
  static char host[64], other[64];
  char *device, *second, *pinned, *managed, *spare;
  cudaStream_t blocking, independent, doomed;
  cudaMallocHost((void **)&flags, 8);
  cudaMalloc(&device, 64);
  cudaMalloc(&second, 64);
  cudaMallocHost(&pinned, 64);
  cudaMallocManaged(&managed, 64);
  cudaStreamCreate(&blocking);
  cudaStreamCreate(&doomed);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  // Loading code on first use may wait for the device, so each kind of work runs once beforehand.
  cudaMemset(device, 0, 64);
  cudaMemcpy(second, device, 64, cudaMemcpyDeviceToDevice);
  cudaMemcpyToSymbol(variable, host, 4);

  BEHIND(blocking, cudaMemcpy(device, host, 64, cudaMemcpyHostToDevice));
  BEHIND(blocking, cudaMemcpy(device, pinned, 64, cudaMemcpyHostToDevice));
  BEHIND(blocking, cudaMemcpy(pinned, device, 64, cudaMemcpyDeviceToHost));
  BEHIND(blocking, cudaMemcpy(second, device, 64, cudaMemcpyDeviceToDevice));
  BEHIND(blocking, cudaMemcpy(other, host, 64, cudaMemcpyHostToHost));
  BEHIND(blocking, cudaMemcpy(host, device, 0, cudaMemcpyDeviceToHost));
  BEHIND(blocking, cudaMemset(device, 0, 64));
  BEHIND(blocking, cudaMemset(pinned, 0, 64));
  BEHIND(blocking, cudaMemset(managed, 0, 64));
  BEHIND(blocking, cudaMemcpyAsync(device, host, 64, cudaMemcpyHostToDevice, blocking));
  BEHIND(blocking, cudaMemcpyAsync(host, device, 64, cudaMemcpyDeviceToHost, blocking));
  BEHIND(blocking, cudaMemcpyAsync(pinned, device, 64, cudaMemcpyDeviceToHost, blocking));
  BEHIND(blocking, cudaMemcpyAsync(other, host, 64, cudaMemcpyHostToHost, blocking));
  BEHIND(blocking, cudaMalloc(&spare, 64));
  BEHIND(blocking, cudaFree(nullptr));
  BEHIND(independent, cudaFree(spare));
  BEHIND(independent, cudaMemcpy(host, device, 64, cudaMemcpyDeviceToHost));
  BEHIND(independent, cudaStreamSynchronize(0));
  BEHIND(cudaStreamPerThread, cudaStreamSynchronize(0));
  BEHIND(cudaStreamPerThread, cudaStreamSynchronize(blocking));
  BEHIND(doomed, cudaStreamDestroy(doomed));
  BEHIND(independent, cudaFreeHost(pinned));
}
