// cuBLAS with narrow types, with operands large enough to share among cores, in a stream, and in a graph.
// flags: -lcublas
#include <cublas_v2.h>
#include <cmath>
#include <cstdio>
#include <vector>

cublasHandle_t handle;
const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;

template <class E> struct Array {
  E *at;
  int count;
  Array(int count, int seed) : count(count) {
    std::vector<E> host(count);
    for (int i = 0; i < count; i++) host[i] = (E)(float)((i * seed + i / 7 + i / 331) % 5 - 2);
    cudaMalloc(&at, count * sizeof(E));
    cublasSetVector(count, sizeof(E), host.data(), 1, at, 1);
  }
  ~Array() { cudaFree(at); }
  void report(const char *what, int status) {
    std::vector<E> host(count);
    cudaDeviceSynchronize();
    cublasGetVector(count, sizeof(E), at, 1, host.data(), 1);
    unsigned checksum = 0;
    for (E element : host) checksum = checksum * 31 + (unsigned)lround((float)element);
    printf("%s: %d %08x\n", what, status, checksum);
  }
};

template <class A, class C, class S, class Compute>
void mixed(const char *what, cudaDataType a_type, cudaDataType c_type, Compute compute) {
  Array<A> a(2048, 3), b(2048, 4);
  Array<C> c(2048, 1);
  S alpha = (S)2.f, beta = (S)-1.f;
  int status = cublasGemmEx(handle, T, N, 12, 8, 16, &alpha, a.at, a_type, 16, b.at, a_type, 20, &beta, c.at, c_type, 16, compute, CUBLAS_GEMM_DEFAULT);
  status |= cublasGemmStridedBatchedEx(handle, T, N, 12, 8, 16, &alpha, a.at, a_type, 16, 256, b.at, a_type, 20, 160, &beta, c.at + 256, c_type, 16, 256, 5, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
  c.report(what, status);
}

void narrow_types() {
  mixed<__half, __half, __half>("half", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  mixed<__half, __half, float>("half, summed in float", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  mixed<__half, float, float>("half to float, with the old compute type", CUDA_R_16F, CUDA_R_32F, CUDA_R_32F);
  mixed<__nv_bfloat16, __nv_bfloat16, float>("bfloat16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  mixed<__nv_bfloat16, float, float>("bfloat16 to float", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<signed char, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  mixed<signed char, float, float>("int8 to float", CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  mixed<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  mixed<double, double, double>("double", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);

  Array<__half> x(300, 3), y(300, 4);
  __half result, two = 2.f;
  float three = 3;
  y.report("Hgemm", cublasHgemm(handle, N, T, 9, 7, 5, &two, x.at, 10, x.at + 100, 8, &two, y.at, 11));
  y.report("AxpyEx", cublasAxpyEx(handle, 100, &three, CUDA_R_32F, x.at, CUDA_R_16F, 2, y.at, CUDA_R_16F, 3, CUDA_R_32F));
  x.report("ScalEx", cublasScalEx(handle, 100, &three, CUDA_R_32F, x.at, CUDA_R_16F, 2, CUDA_R_32F));
  int status = cublasDotEx(handle, 90, x.at, CUDA_R_16F, 1, x.at + 7, CUDA_R_16F, 2, &result, CUDA_R_16F, CUDA_R_32F);
  printf("DotEx: %d %g\n", status, (float)result);
  status = cublasNrm2Ex(handle, 90, x.at, CUDA_R_16F, 1, &result, CUDA_R_16F, CUDA_R_32F);
  printf("Nrm2Ex: %d %.0f\n", status, (float)result);
}

void large_operands() {
  const int n = 150, many = 200000;
  const double one = 1, two = 2;
  Array<double> a(many, 3), b(many, 4), c(many, 1);
  c.report("gemm", cublasDgemm(handle, N, T, n + 9, n, n - 7, &two, a.at, 170, b.at, 160, &one, c.at, 165));
  c.report("gemv", cublasDgemv(handle, N, 410, 400, &two, a.at, 420, b.at, 1, &one, c.at, 2));
  c.report("syrk", cublasDsyrk(handle, CUBLAS_FILL_MODE_UPPER, T, n, 60, &two, a.at, 170, &one, c.at, 165));
  c.report("axpy", cublasDaxpy(handle, many, &two, a.at, 1, c.at, 1));
  double dot;
  int position;
  cublasDdot(handle, many, a.at, 1, c.at, 1, &dot);
  cublasIdamax(handle, many, c.at, 1, &position);
  printf("dot: %.0f, amax: %d\n", dot, position);

  // With so heavy a diagonal, the solution undoes the product to within rounding.
  std::vector<double> diagonal(n, 256);
  cublasSetVector(n, sizeof(double), diagonal.data(), 1, a.at, 171);
  b.report("before", 0);
  for (auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
    int status = cublasDtrmm(handle, side, CUBLAS_FILL_MODE_LOWER, T, CUBLAS_DIAG_NON_UNIT, n, 70, &one, a.at, 170, b.at, 160, b.at, 160);
    status |= cublasDtrsm(handle, side, CUBLAS_FILL_MODE_LOWER, T, CUBLAS_DIAG_NON_UNIT, n, 70, &one, a.at, 170, b.at, 160);
    b.report("trmm and trsm", status);
  }

  double block[6] = {1e200, 1e200, 3e-200, 4e-200}, norms[2];
  cublasSetMatrix(2, 2, sizeof(double), block, 2, a.at, 5);
  cublasDnrm2(handle, 2, a.at, 1, norms), cublasDnrm2(handle, 2, a.at + 5, 1, norms + 1);
  cublasGetMatrix(1, 2, sizeof(double), a.at + 1, 5, block + 4, 1);
  printf("extreme norms: %g %g, second row: %g %g\n", norms[0], norms[1], block[4], block[5]);
}

__global__ void add_one(float *x) { x[threadIdx.x] += 1; }

// The factor of the axpy is the result of the dot, which the host never sees.
int chain(cudaStream_t stream, float *x, float *y, float *factor) {
  add_one<<<1, 4, 0, stream>>>(x);
  int status = cublasSdot(handle, 2, x, 1, x + 2, 1, factor);
  status |= cublasSaxpy(handle, 64, factor, x, 1, y, 1);
  add_one<<<1, 64, 0, stream>>>(y);
  return status;
}

void stream_and_graph() {
  Array<float> x(64, 3), y(64, 4), factor(1, 1);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  cublasSetStream(handle, stream);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  y.report("stream", chain(stream, x.at, y.at, factor.at));

  cudaGraph_t graph;
  cudaGraphExec_t launchable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  int status = chain(stream, x.at, y.at, factor.at);
  cudaStreamEndCapture(stream, &graph);
  y.report("captured", status);
  cudaGraphInstantiate(&launchable, graph, 0);
  for (int i = 0; i < 3; i++) status |= cudaGraphLaunch(launchable, stream);
  y.report("launched three times", status);
}

int main() {
  cublasCreate(&handle);
  narrow_types();
  large_operands();
  stream_and_graph();
  cublasDestroy(handle);
}
