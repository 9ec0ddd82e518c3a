/* cuBLAS as it was before handles: the functions in common use, as calls of today's on one handle for the process. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names different meanings: include only one"
#endif

#include "cublas_api.h"

#include <string.h>

typedef cublasStatus_t cublasStatus;

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) cublasHandle_t __warploom_blas;
__attribute__((weak)) cublasStatus __warploom_blas_error;
#ifdef __cplusplus
}
#endif

static inline cublasStatus cublasInit(void) {
    return __warploom_blas ? CUBLAS_STATUS_SUCCESS : cublasCreate(&__warploom_blas);
}

static inline cublasHandle_t __warploom_blas_handle(void) { return cublasInit(), __warploom_blas; }

static inline cublasStatus cublasShutdown(void) {
    cublasHandle_t handle = __warploom_blas;
    __warploom_blas = 0;
    return cublasDestroy(handle);
}

static inline cublasStatus cublasGetError(void) {
    cublasStatus error = __warploom_blas_error;
    __warploom_blas_error = CUBLAS_STATUS_SUCCESS;
    return error;
}

static inline cublasStatus cublasSetKernelStream(cudaStream_t stream) {
    return cublasSetStream(__warploom_blas_handle(), stream);
}

static inline cublasStatus cublasAlloc(int count, int size, void **pointer) {
    if (count <= 0 || size <= 0) return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMalloc(pointer, (size_t)count * size) ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS;
}

static inline cublasStatus cublasFree(void *pointer) {
    return cudaFree(pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

/* A mode's number is the place of its letter. Any other letter gives a number that no mode has. */
static inline int __warploom_blas_mode(const char *letters, char letter) {
    const char *found = strchr(letters, letter | 0x20);
    return found ? (int)(found - letters) : (int)strlen(letters);
}

#define __WL_OP(letter) (cublasOperation_t)__warploom_blas_mode("ntc", letter)
#define __WL_HALF(letter) (cublasFillMode_t)__warploom_blas_mode("lu", letter)
#define __WL_SIDE(letter) (cublasSideMode_t)__warploom_blas_mode("lr", letter)
#define __WL_UNIT(letter) (cublasDiagType_t)__warploom_blas_mode("nu", letter)

/* The plain names are macros for the newer functions, so ours take the newer names' place, at the end. */
#define __WL_CALL(name, ...) __warploom_blas_error = cublas##name##_v2(__warploom_blas_handle(), __VA_ARGS__)
#define __WL_ACTION(name, parameters, ...) \
    static inline void __warploom_##name parameters { __WL_CALL(name, __VA_ARGS__); }
#define __WL_QUESTION(Result, name, parameters, ...) \
    static inline Result __warploom_##name parameters { \
        Result result; \
        memset(&result, 0, sizeof result); \
        __WL_CALL(name, __VA_ARGS__, &result); \
        return result; \
    }

#define __WL_DEFINE(X, IX, XR, U, T, R) \
    __WL_QUESTION(int, IX##amax, (int n, const T *x, int incx), n, x, incx) \
    __WL_QUESTION(int, IX##amin, (int n, const T *x, int incx), n, x, incx) \
    __WL_QUESTION(R, XR##asum, (int n, const T *x, int incx), n, x, incx) \
    __WL_QUESTION(R, XR##nrm2, (int n, const T *x, int incx), n, x, incx) \
    __WL_QUESTION(T, X##dot##U, (int n, const T *x, int incx, const T *y, int incy), n, x, incx, y, incy) \
    __WL_ACTION(X##axpy, (int n, T alpha, const T *x, int incx, T *y, int incy), n, &alpha, x, incx, y, incy) \
    __WL_ACTION(X##copy, (int n, const T *x, int incx, T *y, int incy), n, x, incx, y, incy) \
    __WL_ACTION(X##swap, (int n, T *x, int incx, T *y, int incy), n, x, incx, y, incy) \
    __WL_ACTION(X##scal, (int n, T alpha, T *x, int incx), n, &alpha, x, incx) \
    __WL_ACTION(X##gemv, \
                (char op, int m, int n, T alpha, const T *a, int lda, const T *x, int incx, T beta, T *y, int incy), \
                __WL_OP(op), m, n, &alpha, a, lda, x, incx, &beta, y, incy) \
    __WL_ACTION(X##ger##U, (int m, int n, T alpha, const T *x, int incx, const T *y, int incy, T *a, int lda), \
                m, n, &alpha, x, incx, y, incy, a, lda) \
    __WL_ACTION(X##trsv, (char uplo, char op, char unit, int n, const T *a, int lda, T *x, int incx), \
                __WL_HALF(uplo), __WL_OP(op), __WL_UNIT(unit), n, a, lda, x, incx) \
    __WL_ACTION(X##gemm, \
                (char op_a, char op_b, int m, int n, int k, T alpha, const T *a, int lda, const T *b, int ldb, T beta, \
                 T *c, int ldc), \
                __WL_OP(op_a), __WL_OP(op_b), m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc) \
    __WL_ACTION(X##syrk, (char uplo, char op, int n, int k, T alpha, const T *a, int lda, T beta, T *c, int ldc), \
                __WL_HALF(uplo), __WL_OP(op), n, k, &alpha, a, lda, &beta, c, ldc) \
    __WL_ACTION(X##trsm, \
                (char side, char uplo, char op, char unit, int m, int n, T alpha, const T *a, int lda, T *b, int ldb), \
                __WL_SIDE(side), __WL_HALF(uplo), __WL_OP(op), __WL_UNIT(unit), m, n, &alpha, a, lda, b, ldb)
__WL_DEFINE(S, Is, S, , float, float)
__WL_DEFINE(D, Id, D, , double, double)
__WL_DEFINE(C, Ic, Sc, u, cuComplex, float)
__WL_DEFINE(Z, Iz, Dz, u, cuDoubleComplex, double)
__WL_QUESTION(cuComplex, Cdotc, (int n, const cuComplex *x, int incx, const cuComplex *y, int incy), n, x, incx, y, incy)
__WL_QUESTION(cuDoubleComplex, Zdotc, (int n, const cuDoubleComplex *x, int incx, const cuDoubleComplex *y, int incy),
              n, x, incx, y, incy)
#undef __WL_DEFINE

#define cublasIsamax_v2 __warploom_Isamax
#define cublasIsamin_v2 __warploom_Isamin
#define cublasSasum_v2 __warploom_Sasum
#define cublasSnrm2_v2 __warploom_Snrm2
#define cublasSdot_v2 __warploom_Sdot
#define cublasSaxpy_v2 __warploom_Saxpy
#define cublasScopy_v2 __warploom_Scopy
#define cublasSswap_v2 __warploom_Sswap
#define cublasSscal_v2 __warploom_Sscal
#define cublasSgemv_v2 __warploom_Sgemv
#define cublasSger_v2 __warploom_Sger
#define cublasStrsv_v2 __warploom_Strsv
#define cublasSgemm_v2 __warploom_Sgemm
#define cublasSsyrk_v2 __warploom_Ssyrk
#define cublasStrsm_v2 __warploom_Strsm
#define cublasIdamax_v2 __warploom_Idamax
#define cublasIdamin_v2 __warploom_Idamin
#define cublasDasum_v2 __warploom_Dasum
#define cublasDnrm2_v2 __warploom_Dnrm2
#define cublasDdot_v2 __warploom_Ddot
#define cublasDaxpy_v2 __warploom_Daxpy
#define cublasDcopy_v2 __warploom_Dcopy
#define cublasDswap_v2 __warploom_Dswap
#define cublasDscal_v2 __warploom_Dscal
#define cublasDgemv_v2 __warploom_Dgemv
#define cublasDger_v2 __warploom_Dger
#define cublasDtrsv_v2 __warploom_Dtrsv
#define cublasDgemm_v2 __warploom_Dgemm
#define cublasDsyrk_v2 __warploom_Dsyrk
#define cublasDtrsm_v2 __warploom_Dtrsm
#define cublasIcamax_v2 __warploom_Icamax
#define cublasIcamin_v2 __warploom_Icamin
#define cublasScasum_v2 __warploom_Scasum
#define cublasScnrm2_v2 __warploom_Scnrm2
#define cublasCdotu_v2 __warploom_Cdotu
#define cublasCdotc_v2 __warploom_Cdotc
#define cublasCaxpy_v2 __warploom_Caxpy
#define cublasCcopy_v2 __warploom_Ccopy
#define cublasCswap_v2 __warploom_Cswap
#define cublasCscal_v2 __warploom_Cscal
#define cublasCgemv_v2 __warploom_Cgemv
#define cublasCgeru_v2 __warploom_Cgeru
#define cublasCtrsv_v2 __warploom_Ctrsv
#define cublasCgemm_v2 __warploom_Cgemm
#define cublasCsyrk_v2 __warploom_Csyrk
#define cublasCtrsm_v2 __warploom_Ctrsm
#define cublasIzamax_v2 __warploom_Izamax
#define cublasIzamin_v2 __warploom_Izamin
#define cublasDzasum_v2 __warploom_Dzasum
#define cublasDznrm2_v2 __warploom_Dznrm2
#define cublasZdotu_v2 __warploom_Zdotu
#define cublasZdotc_v2 __warploom_Zdotc
#define cublasZaxpy_v2 __warploom_Zaxpy
#define cublasZcopy_v2 __warploom_Zcopy
#define cublasZswap_v2 __warploom_Zswap
#define cublasZscal_v2 __warploom_Zscal
#define cublasZgemv_v2 __warploom_Zgemv
#define cublasZgeru_v2 __warploom_Zgeru
#define cublasZtrsv_v2 __warploom_Ztrsv
#define cublasZgemm_v2 __warploom_Zgemm
#define cublasZsyrk_v2 __warploom_Zsyrk
#define cublasZtrsm_v2 __warploom_Ztrsm

#endif
