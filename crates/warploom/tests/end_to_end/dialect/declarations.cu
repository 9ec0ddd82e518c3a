// A loose main, initialised variable-length arrays, shared objects, and an extern variable with no definition.
#include <cassert>

#define WIDTH (n + 1)

extern __constant__ int table[2];

template <class T> struct Cell {
    T value;
    __device__ Cell() : value(0) {}
};

struct OnHost {
    int value;
    OnHost() {}
};

const float length = 1.5f, step = 0.5f;
const int columns = length / step;

template <class T> __global__ void swap(T *out) {
    static __shared__ Cell<T> other, grid[2][3];
    __shared__ OnHost one;
    T row[columns];
    grid[threadIdx.x][2].value = table[threadIdx.x];
    if (threadIdx.x == 0) one.value = 100;
    __syncthreads();
    out[threadIdx.x] = grid[1 - threadIdx.x][2].value + one.value + sizeof grid / sizeof other + sizeof row;
}

main(unsigned count, char *arguments) {
    int n = count + 1, zeros[n][n] = {{0}}, some[WIDTH] = {1, 2}, *out;
    assert(zeros[1][1] == 0 && some[1] == 2 && some[2] == 0);
    cudaMemcpyToSymbol(table, some, sizeof table);
    cudaMallocManaged(&out, 2 * sizeof(int));
    swap<<<1, 2>>>(out);
    assert(cudaDeviceSynchronize() == cudaSuccess);
    assert(out[0] == 120 && out[1] == 119);
}
