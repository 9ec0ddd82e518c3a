// The statuses that cuBLAS, cuFFT and cuRAND give for bad arguments, and for sizes of zero.
// statuses.out has an H200's answers (CUDA 13.0), taken from a run that also made calls which crash there.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cstdio>

#define SHOW(...) printf("%d %s\n", (int)(__VA_ARGS__), #__VA_ARGS__)

float *a, *b, *c, **list, one = 1, host[64];

void blas() {
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, C = CUBLAS_OP_C;
  const auto LOWER = CUBLAS_FILL_MODE_LOWER;
  const auto F = CUDA_R_32F, H = CUDA_R_16F;
  cublasHandle_t h;
  cublasCreate(&h);
  float result = 5;
  int info = 5;
  SHOW(cublasSgemm(nullptr, N, N, 4, 4, 4, &one, a, 4, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, (cublasOperation_t)7, N, 4, 4, 4, &one, a, 4, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, -1, 4, 4, &one, a, 4, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 4, -1, &one, a, 4, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 3, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, N, T, 4, 5, 4, &one, a, 4, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &one, c, 3));
  SHOW(cublasSgemm(h, N, N, 4, 4, 4, nullptr, a, 4, b, 4, &one, c, 4));
  SHOW(cublasSgemm(h, N, N, 0, 4, 4, &one, nullptr, 1, b, 4, &one, nullptr, 1));
  SHOW(cublasSgemm(h, N, N, 0, 4, 4, &one, a, 0, b, 4, &one, c, 0));
  SHOW(cublasSgemm(h, N, N, 4, 4, 0, &one, a, 4, b, 0, &one, c, 4));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 3, 0, b, 4, 0, &one, c, 4, 16, 2));
  SHOW(cublasSgemmStridedBatched(h, N, N, 4, 4, 4, &one, a, 4, 0, b, 4, 0, &one, c, 4, 16, -1));
  SHOW(cublasSgemmBatched(h, N, N, 4, 4, 4, &one, list, 4, list, 4, &one, list, 4, 0));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F, 4, b, H, 4, &one, c, F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F, 4, b, F, 4, &one, c, F, 4, CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F, 3, b, F, 4, &one, c, F, 4, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
  SHOW(cublasSgemv(h, N, 4, 4, &one, a, 3, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, 4, 4, &one, a, 4, b, 0, &one, c, 1));
  SHOW(cublasSgemv(h, N, 4, -1, &one, a, 4, b, 1, &one, c, 1));
  SHOW(cublasSger(h, 4, 4, &one, a, 1, b, 0, c, 4));
  SHOW(cublasSsyrk(h, (cublasFillMode_t)5, N, 4, 4, &one, a, 4, &one, c, 4));
  SHOW(cublasSsyrk(h, LOWER, C, 4, 4, &one, a, 4, &one, c, 4));
  SHOW(cublasCherk(h, LOWER, T, 2, 2, &one, (cuComplex *)a, 2, &one, (cuComplex *)c, 2));
  SHOW(cublasStrsm(h, CUBLAS_SIDE_RIGHT, LOWER, N, CUBLAS_DIAG_UNIT, 2, 4, &one, a, 3, b, 2));
  SHOW(cublasSgeam(h, T, N, 4, 4, &one, c, 4, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, N, N, 4, 4, &one, a, 3, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, T, N, 4, 2, &one, a, 2, host, nullptr, 2, c, 4));
  SHOW(cublasSgetrfBatched(h, 4, list, 3, nullptr, (int *)c, 1));
  SHOW(cublasSgetrsBatched(h, N, 4, 1, list, 3, nullptr, list, 4, &info, 1));
  SHOW(info);
  SHOW(cublasSmatinvBatched(h, 33, list, 33, list, 33, (int *)c, 1));
  SHOW(cublasSaxpy(h, -1, &one, a, 1, b, 1));
  SHOW(cublasSaxpy(h, 4, &one, a, 0, b, 1));
  SHOW(cublasScopy(h, -1, a, 1, b, 1));
  SHOW(cublasSscal(h, 4, &one, a, 0));
  SHOW(cublasSdot(h, -1, a, 1, b, 1, &result));
  SHOW(result);
  SHOW(cublasSdot(h, 4, a, 1, b, 1, nullptr));
}

void fft() {
  cufftHandle plan, other;
  cufftComplex *z = (cufftComplex *)a, *w = (cufftComplex *)b;
  int n[] = {4, 4, 4, 4}, small[] = {2, 2};
  size_t size;
  SHOW(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, -4, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 4, CUFFT_C2C, 0));
  SHOW(cufftPlan1d(&plan, 4, (cufftType)1, 1));
  SHOW(cufftPlan1d(nullptr, 4, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 0, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 1, n, n, 0, 4, n, 1, 4, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 1));
  SHOW(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 0, CUFFT_C2C, 2));
  SHOW(cufftPlanMany(&plan, 2, n, small, 1, 16, n, 1, 16, CUFFT_C2C, 1));
  SHOW(cufftPlan1d(&plan, 4, CUFFT_C2C, 1));
  SHOW(cufftExecC2C(plan, z, w, 0));
  SHOW(cufftExecC2C(plan, z, w, 2));
  SHOW(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &size));
  SHOW(cufftDestroy(plan));
  SHOW(cufftDestroy(plan));
  SHOW(cufftExecC2C(plan, z, w, CUFFT_FORWARD));
  SHOW(cufftSetStream(12345, 0));
  SHOW(cufftCreate(&other));
  SHOW(cufftExecC2C(other, z, w, CUFFT_FORWARD));
  SHOW(cufftGetSize(other, &size));
  SHOW(cufftDestroy(other));
}

void random_numbers() {
  curandGenerator_t g;
  SHOW(curandCreateGenerator(&g, (curandRngType_t)5));
  SHOW(curandGenerateUniform(nullptr, a, 4));
  SHOW(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT));
  SHOW(curandGenerateUniform(g, a, 0));
  SHOW(curandGenerateNormal(g, a, 3, 0, 1));
  SHOW(curandGenerateLongLong(g, (unsigned long long *)a, 4));
  SHOW(curandGeneratePoisson(g, (unsigned *)a, 4, 0));
  SHOW(curandGeneratePoisson(g, (unsigned *)a, 4, 1e6));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 2));
  SHOW(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
  SHOW(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DYNAMIC));
  SHOW(curandDestroyGenerator(g));
  SHOW(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  SHOW(curandGenerateNormal(g, a, 3, 0, 1));
  SHOW(curandCreateGenerator(&g, CURAND_RNG_QUASI_SOBOL32));
  SHOW(curandSetPseudoRandomGeneratorSeed(g, 1));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 20001));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 3));
  SHOW(curandGenerateUniform(g, a, 4));
}

int main() {
  cudaMalloc(&a, 3 * 1024), cudaMemset(a, 0, 3 * 1024), cudaMalloc(&list, 64);
  b = a + 256, c = b + 256;
  blas();
  fft();
  random_numbers();
  SHOW(cudaDeviceSynchronize());
}
