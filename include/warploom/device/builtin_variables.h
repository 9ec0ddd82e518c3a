// threadIdx, blockIdx, blockDim, gridDim and warpSize.
//
// Each is an empty object whose fields are properties that read a special register. Where a program
// uses one whole, the toolchain wraps it in `as_value`, so that it has the type that CUDA gives it.
#pragma once

#include "../../vector_types.h"

namespace __warploom {

#define __WL_AXIS(reg, axis) \
    __declspec(property(get = read_##axis)) unsigned axis; \
    __WL_DEVICE unsigned read_##axis() { return __nvvm_read_ptx_sreg_##reg##_##axis(); }

#define __WL_DEFINE(Name, reg, Value) \
    struct Name { \
        __WL_AXIS(reg, x) __WL_AXIS(reg, y) __WL_AXIS(reg, z) \
        __WL_DEVICE_METHOD operator uint3() const { return uint3{x, y, z}; } \
        __WL_DEVICE_METHOD operator dim3() const { return dim3(x, y, z); } \
    }; \
    __WL_DEVICE Value as_value(const Name &variable) { return Value{variable.x, variable.y, variable.z}; }
__WL_DEFINE(ThreadIndex, tid, uint3)
__WL_DEFINE(BlockIndex, ctaid, uint3)
__WL_DEFINE(BlockExtent, ntid, dim3)
__WL_DEFINE(GridExtent, nctaid, dim3)
#undef __WL_DEFINE
#undef __WL_AXIS

// A program's own variable that shadows a built-in one passes through.
template <class T> __WL_BOTH constexpr T &&as_value(T &&value) { return static_cast<T &&>(value); }

__WL_DEVICE unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
__WL_DEVICE unsigned lanes_below() { return __nvvm_read_ptx_sreg_lanemask_lt(); }

} // namespace __warploom

static constexpr __device__ __warploom::ThreadIndex threadIdx{};
static constexpr __device__ __warploom::BlockIndex blockIdx{};
static constexpr __device__ __warploom::BlockExtent blockDim{};
static constexpr __device__ __warploom::GridExtent gridDim{};
static constexpr int warpSize = 32;
