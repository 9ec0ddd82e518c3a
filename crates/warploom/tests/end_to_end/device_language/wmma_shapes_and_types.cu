// Warp matrix products in every shape and element type, on small integers, for which all are exact.
#include <cstdio>
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;
namespace sub_byte = experimental::precision;

template <int m, int n, int k, class Element, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const Stored *a, const Stored *b, Sum *c, int stride, layout_t layout, int *counts) {
    fragment<matrix_a, m, n, k, Element, LayoutA> fa;
    fragment<matrix_b, m, n, k, Element, LayoutB> fb;
    fragment<accumulator, m, n, k, Sum> sum;
    load_matrix_sync(fa, a, stride);
    load_matrix_sync(fb, b, stride);
    load_matrix_sync(sum, c, 32, mem_col_major);
    if constexpr (k == 128) bmma_sync(sum, fa, fb, sum);
    else mma_sync(sum, fa, fb, sum);
    store_matrix_sync(c + 1024, sum, 32, layout);
    *counts = fa.num_elements * 10000 + fb.num_elements * 100 + sum.num_elements;
}

template <int m, int n, int k, class Element, class Stored, class Sum, class LayoutA = row_major, class LayoutB = col_major>
static void run(const char *label, layout_t layout = mem_row_major) {
    Stored *a;
    Sum *c;
    int *counts;
    cudaMallocManaged(&a, 2048 * sizeof(Stored));
    cudaMallocManaged(&c, 2048 * sizeof(Sum));
    cudaMallocManaged(&counts, sizeof(int));
    for (int i = 0; i < 2048; i++) a[i] = k > 16 ? Stored(int(i * 0x9e3779b9u)) : Stored(i * i % 7 - 2), c[i] = Sum(i % 5);
    multiply<m, n, k, Element, Stored, Sum, LayoutA, LayoutB><<<1, 32>>>(a, a + 1024, c, k == 128 ? 128 : 32, layout, counts);
    cudaDeviceSynchronize();
    unsigned hash = 0;
    for (int i = 1024; i < 2048; i++) hash = hash * 31 + int(float(c[i]));
    printf("%dx%dx%d %s: elements %06d, first %g, hash=%08x\n", m, n, k, label, *counts, double(float(c[1024])), hash);
}

template <int m, int n> static void run_shape() {
    run<m, n, 16, half, half, half>("half");
    run<m, n, 16, half, half, float, col_major, row_major>("half to float", mem_col_major);
    run<m, n, 16, __nv_bfloat16, __nv_bfloat16, float, row_major, row_major>("bfloat16");
    run<m, n, 16, signed char, signed char, int, col_major, col_major>("signed char");
    run<m, n, 16, unsigned char, unsigned char, int>("unsigned char");
}

int main() {
    run_shape<16, 16>();
    run_shape<32, 8>();
    run_shape<8, 32>();
    run<16, 16, 8, precision::tf32, float, float, col_major, row_major>("tf32");
    run<8, 8, 4, double, double, double>("double");
    run<8, 8, 32, sub_byte::s4, int, int>("s4");
    run<8, 8, 32, sub_byte::u4, int, int>("u4");
    run<8, 8, 128, sub_byte::b1, int, int>("b1");
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
