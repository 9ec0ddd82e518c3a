// nvcuda::wmma: a warp multiplies small matrices whose elements are spread over its lanes.
#pragma once

#include "cuda_bf16.h"

#ifdef __WL_CUDA
namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace nvcuda::wmma

namespace __warploom::wmma {
using namespace nvcuda::wmma;
using namespace nvcuda::wmma::experimental::precision;

// How elements are kept: their type in a fragment, their type in memory, and how many share one.
template <class T> struct Storage { typedef T Type, Memory; enum { packed = 1 }; };
template <> struct Storage<precision::tf32> : Storage<float> {};
template <> struct Storage<u4> { typedef unsigned Type; typedef void Memory; enum { packed = 8 }; };
template <> struct Storage<s4> { typedef int Type; typedef void Memory; enum { packed = 8 }; };
template <> struct Storage<b1> { typedef unsigned Type; typedef void Memory; enum { packed = 32 }; };

// The tables below specialise these for each shape and type that the hardware has.
template <class Use, int m, int n, int k, class T> struct Access;
template <int m, int n, int k, class Input, class Result, class Addend> struct Product;

#define __WL_LOAD(Word, builtin) \
    template <int layout> __WL_DEVICE void load(void *fragment, const void *memory, unsigned stride) { \
        builtin((Word *)fragment, (const Word *)memory, stride, layout); \
    }
#define __WL_INPUTS(m, n, k, T, Word, family, suffix) \
    template <> struct Access<matrix_a, m, n, k, T> { __WL_LOAD(Word, family##_ld_a##suffix) }; \
    template <> struct Access<matrix_b, m, n, k, T> { __WL_LOAD(Word, family##_ld_b##suffix) };
#define __WL_ACCUMULATOR(m, n, k, T, Word, load, store_builtin) \
    template <> struct Access<accumulator, m, n, k, T> { \
        __WL_LOAD(Word, load) \
        template <int layout> __WL_DEVICE void store(void *memory, const void *fragment, unsigned stride) { \
            store_builtin((Word *)memory, (Word *)fragment, stride, layout); \
        } \
    };
// The builtins take each operand as an array of float, double or int: its "word".
#define __WL_PRODUCT(m, n, k, Input, InputWord, Result, ResultWord, Addend, AddendWord, builtin, saturation) \
    template <> struct Product<m, n, k, Input, Result, Addend> { \
        template <int layouts, int saturate> \
        __WL_DEVICE void run(void *d, const void *a, const void *b, const void *c) { \
            builtin((ResultWord *)d, (const InputWord *)a, (const InputWord *)b, (const AddendWord *)c, layouts, \
                saturation); \
        } \
    };
#define __WL_INTEGERS(m, n, k, T, family, type) \
    __WL_INPUTS(m, n, k, T, int, family, _##type) \
    __WL_PRODUCT(m, n, k, T, int, int, int, int, int, family##_mma_##type, saturate)
#define __WL_DEFINE(m, n, k, shape) \
    __WL_INPUTS(m, n, k, __half, int, __hmma_##shape, ) \
    __WL_INPUTS(m, n, k, __nv_bfloat16, int, __mma_bf16_##shape, ) \
    __WL_ACCUMULATOR(m, n, k, __half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16) \
    __WL_ACCUMULATOR(m, n, k, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32) \
    __WL_ACCUMULATOR(m, n, k, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32) \
    __WL_PRODUCT(m, n, k, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16, 0) \
    __WL_PRODUCT(m, n, k, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32, 0) \
    __WL_PRODUCT(m, n, k, __half, int, float, float, __half, int, __hmma_##shape##_mma_f32f16, 0) \
    __WL_PRODUCT(m, n, k, __half, int, float, float, float, float, __hmma_##shape##_mma_f32f32, 0) \
    __WL_PRODUCT(m, n, k, __nv_bfloat16, int, float, float, float, float, __mma_bf16_##shape##_mma_f32, 0) \
    __WL_INTEGERS(m, n, k, signed char, __imma_##shape, s8) __WL_INTEGERS(m, n, k, unsigned char, __imma_##shape, u8)
__WL_DEFINE(16, 16, 16, m16n16k16)
__WL_DEFINE(32, 8, 16, m32n8k16)
__WL_DEFINE(8, 32, 16, m8n32k16)

__WL_INPUTS(16, 16, 8, precision::tf32, int, __mma_tf32_m16n16k8, )
__WL_ACCUMULATOR(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__WL_PRODUCT(16, 16, 8, precision::tf32, int, float, float, float, float, __mma_tf32_m16n16k8_mma_f32, 0)

__WL_INPUTS(8, 8, 4, double, double, __dmma_m8n8k4, )
__WL_ACCUMULATOR(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__WL_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64, 0)

__WL_INTEGERS(8, 8, 32, s4, __imma_m8n8k32, s4)
__WL_INTEGERS(8, 8, 32, u4, __imma_m8n8k32, u4)
__WL_ACCUMULATOR(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)

__WL_INPUTS(8, 8, 128, b1, int, __bmma_m8n8k128, _b1)
__WL_ACCUMULATOR(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
#undef __WL_DEFINE
#undef __WL_INTEGERS
#undef __WL_PRODUCT
#undef __WL_ACCUMULATOR
#undef __WL_INPUTS
#undef __WL_LOAD

} // namespace __warploom::wmma

namespace nvcuda::wmma {

template <class Use, int m, int n, int k, class T, class Layout = void> struct __align__(8) fragment {
    typedef __warploom::wmma::Storage<T> Storage;
    typedef __warploom::wmma::Access<Use, m, n, k, T> Access;
    static_assert(sizeof(Access), "no fragment has this shape and type");

    typedef typename Storage::Type element_type, storage_element_type;
    // Inputs of half are held redundantly, in 16 elements whatever their shape.
    enum {
        num_elements = __is_same(Use, accumulator) ? m * n / 32
        : __is_same(T, __half)                     ? 16
                                                   : (__is_same(Use, matrix_a) ? m : n) * k / 32,
        num_storage_elements = num_elements / Storage::packed,
    };
    storage_element_type x[num_storage_elements];
};

template <class Fragment>
__WL_DEVICE void fill_fragment(Fragment &filled, const typename Fragment::storage_element_type &value) {
    auto element = value;
    if constexpr (constexpr int packed = Fragment::Storage::packed; packed > 1) {
        constexpr unsigned ones = (1u << 32 / packed) - 1;
        element = (value & ones) * (~0u / ones);
    }
#pragma unroll
    for (int i = 0; i < Fragment::num_storage_elements; i++) filled.x[i] = element;
}

template <class Use, int m, int n, int k, class T, class Layout>
__WL_DEVICE void load_matrix_sync(fragment<Use, m, n, k, T, Layout> &loaded,
                                  const typename __warploom::wmma::Storage<T>::Memory *memory, unsigned stride) {
    static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout argument");
    __warploom::wmma::Access<Use, m, n, k, T>::template load<__is_same(Layout, col_major)>(loaded.x, memory, stride);
}

template <int m, int n, int k, class T>
__WL_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, T> &loaded, const T *memory, unsigned stride,
                                  layout_t layout) {
    typedef __warploom::wmma::Access<accumulator, m, n, k, T> Access;
    if (layout == mem_row_major) Access::template load<0>(loaded.x, memory, stride);
    else Access::template load<1>(loaded.x, memory, stride);
}

template <int m, int n, int k, class T>
__WL_DEVICE void store_matrix_sync(T *memory, const fragment<accumulator, m, n, k, T> &stored, unsigned stride,
                                   layout_t layout) {
    typedef __warploom::wmma::Access<accumulator, m, n, k, T> Access;
    if (layout == mem_row_major) Access::template store<0>(memory, stored.x, stride);
    else Access::template store<1>(memory, stored.x, stride);
}

// d = a * b + c. Only integers saturate.
template <int m, int n, int k, class Input, class Result, class Addend, class LayoutA, class LayoutB>
__WL_DEVICE void mma_sync(fragment<accumulator, m, n, k, Result> &d,
                          const fragment<matrix_a, m, n, k, Input, LayoutA> &a,
                          const fragment<matrix_b, m, n, k, Input, LayoutB> &b,
                          const fragment<accumulator, m, n, k, Addend> &c, bool saturate = false) {
    typedef __warploom::wmma::Product<m, n, k, Input, Result, Addend> Product;
    constexpr int layouts = 2 * __is_same(LayoutA, col_major) + __is_same(LayoutB, col_major);
    if (saturate) Product::template run<layouts, 1>(d.x, a.x, b.x, c.x);
    else Product::template run<layouts, 0>(d.x, a.x, b.x, c.x);
}

__WL_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
                           const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
                           const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
                           const fragment<accumulator, 8, 8, 128, int> &c,
                           experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                           experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
#if __CUDA_ARCH__ >= 800
    if (op == experimental::bmmaBitOpAND)
        return __bmma_m8n8k128_mma_and_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
#endif
    if (op != experimental::bmmaBitOpXOR) __trap();
    __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
}

__WL_DEVICE float __float_to_tf32(float x) { return __int_as_float(__nvvm_f2tf32_rna(x)); }

} // namespace nvcuda::wmma
#endif
