// What a library writes is defined, and its accesses are in stream order. The argument picks a bug.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cstdio>
#include <string>

__global__ void count_positive(const float *x, int *count) {
  if (x[threadIdx.x] > 0) atomicAdd(count, 1); // BUG: uninitialised
}

int main(int, char **arguments) {
  const std::string bug = arguments[1];
  const float one = 1, zero = 0;
  float *a, *c, host[64] = {};
  int *count;
  cudaStream_t stream, other;
  cudaStreamCreate(&stream), cudaStreamCreate(&other);
  cudaMallocAsync(&a, 64 * sizeof(float), stream), cudaMalloc(&c, 64 * sizeof(float)), cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  cublasHandle_t blas;
  curandGenerator_t random;
  cufftHandle fft;
  cublasCreate(&blas), cublasSetStream(blas, stream);
  curandCreateGenerator(&random, CURAND_RNG_PSEUDO_PHILOX4_32_10), curandSetStream(random, stream);
  cufftPlan1d(&fft, 32, CUFFT_C2C, 1), cufftSetStream(fft, stream);

  curandGenerateUniform(random, a, 64);
  cudaStreamSynchronize(stream);
  // Two streams share the rows of one matrix.
  const auto N = CUBLAS_OP_N;
  cublasSgemm(blas, N, N, 4, 8, 8, &one, a, 8, a, 8, &zero, c, 8);
  cublasSetStream(blas, other);
  if (bug != "uninitialised") cublasSgemm(blas, N, N, 4, 8, 8, &one, a + 4, 8, a, 8, &zero, c + 4, 8);
  if (bug == "stream-race") cublasSscal(blas, 8, &one, c, 1);                          // BUG: stream-race
  if (bug == "out-of-bounds") cublasSgemm(blas, N, N, 8, 9, 8, &one, a, 8, a, 8, &zero, c, 8); // BUG: out-of-bounds
  if (bug == "host-pointer") cublasScopy(blas, 64, host, 1, c, 1);                     // BUG: host-pointer
  if (bug == "api-error") cublasSgemm(blas, N, N, 8, 8, 8, &one, a, 7, a, 8, &zero, c, 8); // BUG: api-error
  cudaDeviceSynchronize();

  count_positive<<<1, 64, 0, stream>>>(c, count);
  cufftExecC2C(fft, (cufftComplex *)c, (cufftComplex *)a, CUFFT_FORWARD);
  count_positive<<<1, 1, 0, stream>>>(a, count);
  cudaFreeAsync(a, stream), cudaFree(c);
  if (bug == "use-after-free") curandGenerateUniform(random, c, 64); // BUG: use-after-free
  printf("%s %d\n", cudaGetErrorName(cudaDeviceSynchronize()), *count);
  cudaFree(count);
}
