// Uses the other files' device functions, variables and kernels, and has statics of the same names as theirs.
#include <cstdio>

extern __constant__ int offset;
extern __managed__ int calls;
__device__ int transform(int x);
__global__ void add_own(int *out);

static __device__ int own;
static __global__ void apply(int *out) { *out = transform(100) + own; }

int main() {
    int *out, seven = 7, zero = 0;
    cudaMallocManaged(&out, 2 * sizeof(int));
    cudaMemcpyToSymbol(offset, &seven, sizeof seven);
    cudaMemcpyToSymbol(own, &zero, sizeof zero);
    calls = 1;
    apply<<<1, 1>>>(out);
    add_own<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    printf("result %d, calls %d, own %d\n", out[0], calls, out[1]);
}
