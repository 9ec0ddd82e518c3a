// Each family of cuBLAS in each of its types, modes and layouts, on small integers so that the results are exact.
// flags: -lcublas
#include <cublas_v2.h>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <initializer_list>

cublasHandle_t handle;
const int count = 600, m = 7, n = 5, k = 4, ld = 9;
const cublasOperation_t ops[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
const cublasFillMode_t halves[] = {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER};
const cublasSideMode_t sides[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};
const cublasDiagType_t diagonals[] = {CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT};

// T is an element, and R its real type. A call works on fresh arrays, and adds all of C to a checksum.
template <class T, class R> struct Bench {
  static const int parts = sizeof(T) / sizeof(R);
  T *A, *B, *C, **list, alpha, beta, result;
  R real_alpha = 2, real_beta = -3, real_result;
  int *numbers, position;
  unsigned checksum = 0, calls = 0;

  static T value(R re, R im) {
    R both[] = {re, im};
    T made;
    memcpy(&made, both, sizeof made);
    return made;
  }
  Bench(const char *name) : alpha(value(2, -1)), beta(value(-1, 3)) {
    cudaMallocManaged(&A, 3 * count * sizeof(T));
    cudaMallocManaged(&list, 9 * sizeof(T *));
    cudaMallocManaged(&numbers, 64 * sizeof(int));
    B = A + count, C = B + count;
    for (int i = 0; i < 9; i++) list[i] = A + i * 200;
    printf("%s\n", name);
    reset();
  }
  void reset() {
    for (int i = 0; i < 3 * count * parts; i++) ((R *)A)[i] = (i * 7 + i / 11 + i / 97) % 5 - 2;
    result = value(0, 0), real_result = position = 0;
    memset(numbers, 0, 64 * sizeof(int));
  }
  // Makes A safe to divide by, wherever a layout has its diagonal.
  void without_zeros() {
    for (int i = 0; i < count; i++) A[i] = i % 3 ? value(i % 2 ? 1 : -1, 0) : parts == 2 ? value(0, 1) : value(1, 0);
  }
  // Makes the batch in A into matrices with whole inverses and factors, whose rows are out of order.
  void invertible() {
    for (int b = 0; b < 3; b++)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          list[b][(i * 2 + b) % n + j * ld] = i == j ? value(i % 2 ? 1 : -1, 0) : i < j ? value((i + j + b) % 3 - 1, i % 2) : value(0, 0);
  }
  void add(double x) { checksum = checksum * 31 + (unsigned)llround(x * 4); }
  void tally(cublasStatus_t status) {
    if (status || cudaDeviceSynchronize()) printf(" [call %u gives %d]", calls, status);
    for (int i = 0; i < count * parts; i++) add(((R *)C)[i]);
    for (int i = 0; i < parts; i++) add(((R *)&result)[i]);
    for (int i = 0; i < 64; i++) add(numbers[i]);
    add(real_result), add(position), calls++;
    reset();
  }
  void report(const char *name) { printf("  %s %08x\n", name, checksum), checksum = calls = 0; }
};

#define EACH(loops, function, ...) \
  loops t.tally(cublas##function(handle, __VA_ARGS__)); \
  t.report(#function);
#define ONCE
#define STEPS for (int s : {1, 2, -3})
#define OPS for (auto op : ops)
#define HALVES for (auto half : halves)
#define SIDES for (auto side : sides)
#define TRIANGLES HALVES OPS for (auto diagonal : diagonals)
#define AFTER(step) if (t.step(), true)

#define COMMON(X, x, XR) \
  EACH(STEPS, I##x##amax, 40, t.A + 3, s, &t.position) \
  EACH(STEPS, I##x##amin, 40, t.A + 3, s, &t.position) \
  EACH(STEPS, XR##asum, 90, t.A, s, &t.real_result) \
  EACH(STEPS, XR##nrm2, 90, t.A, s, &t.real_result) \
  EACH(STEPS, X##axpy, 90, &t.alpha, t.A, s, t.C, 2) \
  EACH(STEPS, X##copy, 90, t.A, 2, t.C, s) \
  EACH(STEPS, X##swap, 90, t.A, s, t.C, 1) \
  EACH(STEPS, X##scal, 90, &t.alpha, t.C, s) \
  EACH(STEPS, X##rot, 90, t.C, s, t.C + 300, 1, &t.real_alpha, &t.beta) \
  EACH(STEPS OPS, X##gemv, op, m, n, &t.alpha, t.A, ld, t.B, s, &t.beta, t.C, -s) \
  EACH(OPS, X##gemvBatched, op, m, n, &t.alpha, t.list, ld, t.list + 3, 2, &t.beta, t.list + 6, 1, 3) \
  EACH(OPS, X##gemvStridedBatched, op, m, n, &t.alpha, t.A, ld, 50, t.B, 1, 0, &t.beta, t.C, 2, 20, 9) \
  EACH(STEPS OPS, X##gbmv, op, m, n, 2, 1, &t.alpha, t.A, ld, t.B, s, &t.beta, t.C, 2) \
  EACH(STEPS TRIANGLES, X##trmv, half, op, diagonal, m, t.A, ld, t.C, s) \
  EACH(TRIANGLES, X##tbmv, half, op, diagonal, m, 2, t.A, ld, t.C, 2) \
  EACH(TRIANGLES, X##tpmv, half, op, diagonal, m, t.A, t.C, -1) \
  EACH(STEPS TRIANGLES AFTER(without_zeros), X##trsv, half, op, diagonal, m, t.A, ld, t.C, s) \
  EACH(TRIANGLES AFTER(without_zeros), X##tbsv, half, op, diagonal, m, 2, t.A, ld, t.C, 2) \
  EACH(TRIANGLES AFTER(without_zeros), X##tpsv, half, op, diagonal, m, t.A, t.C, -1) \
  EACH(OPS for (auto other : ops), X##gemm, op, other, m, n, k, &t.alpha, t.A, ld, t.B, ld - 1, &t.beta, t.C, ld) \
  EACH(OPS for (int rows : {1, 19}) for (int columns : {1, 21}), X##gemm, op, op, rows, columns, 17, &t.alpha, t.A, 23, t.B, 22, &t.beta, t.C, 20) \
  EACH(ONCE, X##gemm, ops[0], ops[0], m, n, 0, &t.alpha, t.A, ld, t.B, ld, &t.beta, t.C, ld) \
  EACH(OPS, X##gemmBatched, op, ops[1], m, n, k, &t.alpha, t.list, ld, t.list + 3, ld, &t.beta, t.list + 6, ld, 3) \
  EACH(OPS, X##gemmStridedBatched, ops[0], op, m, n, k, &t.alpha, t.A, ld, 0, t.B, ld, 7, &t.beta, t.C, ld, 50, 11) \
  EACH(SIDES TRIANGLES, X##trmm, side, half, op, diagonal, m, n, &t.alpha, t.A, ld, t.B, ld, t.C, ld + 1) \
  EACH(SIDES TRIANGLES, X##trmm, side, half, op, diagonal, m, n, &t.alpha, t.A, ld, t.C, ld, t.C, ld) \
  EACH(SIDES TRIANGLES AFTER(without_zeros), X##trsm, side, half, op, diagonal, m, n, &t.alpha, t.A, ld, t.C, ld) \
  EACH(SIDES TRIANGLES AFTER(without_zeros), X##trsmBatched, side, half, op, diagonal, m, n, &t.alpha, t.list, ld, t.list + 6, ld, 3) \
  EACH(OPS for (auto other : ops), X##geam, op, other, m, n, &t.alpha, t.A, ld, &t.beta, t.B, ld - 1, t.C, ld) \
  EACH(OPS, X##geam, ops[0], op, m, n, &t.alpha, t.C, ld, &t.beta, t.B, ld, t.C, ld) \
  EACH(SIDES for (int s : {0, 1, 2, -3}), X##dgmm, side, m, n, t.A, ld, t.B, s, t.C, ld) \
  EACH(AFTER(invertible), X##getrfBatched, n, t.list, ld, t.numbers, t.numbers + 60, 3) \
  EACH(OPS AFTER(invertible) if (!cublas##X##getrfBatched(handle, n, t.list, ld, t.numbers, t.numbers + 60, 3)), \
       X##getrsBatched, op, n, k, t.list, ld, t.numbers, t.list + 6, ld, &t.position, 3) \
  EACH(AFTER(invertible) if (!cublas##X##getrfBatched(handle, n, t.list, ld, t.numbers, t.numbers + 60, 3)), \
       X##getriBatched, n, t.list, ld, t.numbers, t.list + 6, ld, t.numbers + 50, 3) \
  EACH(AFTER(invertible), X##matinvBatched, n, t.list, ld, t.list + 6, ld, t.numbers, 3)

#define PAIRS(X, U) \
  EACH(STEPS, X##dot##U, 90, t.A, s, t.B, 2, &t.result) \
  EACH(STEPS, X##ger##U, m, n, &t.alpha, t.A, s, t.B, 2, t.C, ld)

#define MIRRORED(X, real_alpha, real_beta, transposed) \
  EACH(STEPS HALVES, X##mv, half, m, &t.alpha, t.A, ld, t.B, s, &t.beta, t.C, 2) \
  EACH(STEPS HALVES, X##r, half, m, &t.real_alpha, t.A, s, t.C, ld) \
  EACH(STEPS HALVES, X##r2, half, m, &t.alpha, t.A, s, t.B, 2, t.C, ld) \
  EACH(SIDES HALVES, X##mm, side, half, m, n, &t.alpha, t.A, ld, t.B, ld, &t.beta, t.C, ld) \
  EACH(HALVES for (auto op : {ops[0], transposed}), X##rk, half, op, m, k, &t.real_alpha, t.A, ld, &t.real_beta, t.C, ld) \
  EACH(HALVES for (auto op : {ops[0], transposed}), X##r2k, half, op, m, k, &t.alpha, t.A, ld, t.B, ld, &t.real_beta, t.C, ld) \
  EACH(HALVES for (auto op : {ops[0], transposed}), X##rkx, half, op, m, k, &t.alpha, t.A, ld, t.B, ld, &t.real_beta, t.C, ld)

#define BANDED_AND_PACKED(X) \
  EACH(STEPS HALVES, X##bmv, half, m, 2, &t.alpha, t.A, ld, t.B, s, &t.beta, t.C, 2) \
  EACH(STEPS HALVES, X##pmv, half, m, &t.alpha, t.A, t.B, s, &t.beta, t.C, 2) \
  EACH(STEPS HALVES, X##pr, half, m, &t.real_alpha, t.A, s, t.C) \
  EACH(STEPS HALVES, X##pr2, half, m, &t.alpha, t.A, s, t.B, 2, t.C)

#define REAL(X, x, T) { \
  Bench<T, T> t(#T); \
  COMMON(X, x, X) PAIRS(X, ) MIRRORED(X##sy, alpha, beta, ops[1]) BANDED_AND_PACKED(X##s) \
  EACH(for (T flag : {-2, -1, 0, 1}) for (T h[] = {flag, 2, 3, -4, 5}, *once = h; once; once = 0), X##rotm, 50, t.C, 2, t.C + 300, 1, h) \
  EACH(for (T a : {3, -4, 0}) for (T b : {4, -3, 0}) if (t.C[0] = 100 * a, t.C[1] = 100 * b, true), X##rotg, t.C, t.C + 1, t.C + 2, t.C + 3) \
}

#define COMPLEX(X, x, XR, r, T, R) { \
  Bench<T, R> t(#T); \
  COMMON(X, x, XR) PAIRS(X, u) PAIRS(X, c) BANDED_AND_PACKED(X##h) \
  MIRRORED(X##sy, alpha, beta, ops[1]) MIRRORED(X##he, real_alpha, real_beta, ops[2]) \
  EACH(STEPS, X##r##scal, 90, &t.real_alpha, t.C, s) \
  EACH(STEPS, X##r##rot, 90, t.C, s, t.C + 300, 1, &t.real_alpha, &t.real_beta) \
  EACH(for (R a : {30, 0}) if (t.C[0] = t.value(a, 4 * a / 3), t.C[1] = t.value(-96, 72), true), X##rotg, t.C, t.C + 1, &t.real_result, t.C + 3) \
}

int main() {
  cublasCreate(&handle);
  REAL(S, s, float)
  REAL(D, d, double)
  COMPLEX(C, c, Sc, s, cuComplex, float)
  COMPLEX(Z, z, Dz, d, cuDoubleComplex, double)
}
