// A kernel's bad launch is the last error of that thread alone, and the host never hears of it.
#include <cstdio>

__device__ int children;
__device__ void *memory;
__global__ void child() { atomicAdd(&children, 1); }

__device__ void report(const char *what) {
    cudaError_t peeked = cudaPeekAtLastError(), taken = cudaGetLastError();
    printf("%s: %d, %d (%s), then %d\n", what, peeked, taken, cudaGetErrorString(taken), cudaGetLastError());
}

__global__ void parent() {
    child<<<1, 2048>>>();
    report("a large block");
    child<<<0, 1>>>();
    report("no blocks");
    child<<<dim3(1, 70000), 1>>>();
    report("a tall grid");
    child<<<1, 1, 1 << 20>>>();
    report("much shared memory");
    child<<<1, 0>>>();
    child<<<1, 1>>>();
    report("a good launch after a bad one");
    cudaMalloc(&memory, size_t(1) << 40);
    report("a large allocation");
}

__global__ void one_of_many(int *errors) {
    if (blockIdx.x == 1 && threadIdx.x == 2) child<<<1, 2048>>>();
    __syncthreads();
    errors[blockIdx.x * 4 + threadIdx.x] = cudaGetLastError();
}

int main() {
    int *errors, ran;
    cudaMallocManaged(&errors, 8 * sizeof(int));
    parent<<<1, 1>>>();
    one_of_many<<<2, 4>>>(errors);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < 8; i++) printf("%d ", errors[i]);
    cudaMemcpyFromSymbol(&ran, children, sizeof ran);
    printf("\n%d ran\n", ran);
}
