/* CUDA's qualifiers. Outside a .cu file they are empty, so that shared headers still compile. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__CUDA__) && defined(__clang__)
#define __WL_CUDA 1
#define __WL_CUDA_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
#else
#define __WL_CUDA_ATTRIBUTE(...)
/* No __noinline__ here either: libstdc++ writes __attribute__((__noinline__)). */
#endif

#ifndef __host__
#define __host__ __WL_CUDA_ATTRIBUTE(host)
#endif
#ifndef __device__
#define __device__ __WL_CUDA_ATTRIBUTE(device)
#endif
#ifndef __global__
#define __global__ __WL_CUDA_ATTRIBUTE(global)
#endif
#ifndef __shared__
#define __shared__ __WL_CUDA_ATTRIBUTE(shared)
#endif
#ifndef __constant__
#define __constant__ __WL_CUDA_ATTRIBUTE(constant)
#endif
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __WL_CUDA_ATTRIBUTE(launch_bounds(__VA_ARGS__))

/* On the host a managed variable is marked thread_local, which turns each use into a call. The
 * toolchain redirects that call to the variable's real storage, and drops the mark. */
#if defined(__WL_CUDA) && !defined(__CUDA_ARCH__)
#define __managed__ thread_local __attribute__((device, section("managed")))
#else
#define __managed__ __WL_CUDA_ATTRIBUTE(device, annotate("managed"))
#endif

/* Hints that change no result. */
#define __grid_constant__
#define __maxnreg__(count)
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#ifndef CUDART_CB
#define CUDART_CB
#endif

#ifndef __dv
#ifdef __cplusplus
#define __dv(value) = value
#else
#define __dv(value)
#endif
#endif

/* How these headers define a function. Without debug information of its own, its instructions
 * carry the caller's line, which is the one that a report should name. */
#ifdef __WL_CUDA
#define __WL_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define __WL_INLINE __inline__
#endif
#define __WL_DEVICE_METHOD __device__ __WL_INLINE
#define __WL_BOTH_METHOD __host__ __device__ __WL_INLINE
#define __WL_DEVICE static __WL_DEVICE_METHOD
#define __WL_BOTH static __WL_BOTH_METHOD

/* For functions that programs often define for themselves, because some CUDA or C library lacked
 * them. The attribute is part of the signature, so the two definitions do not collide. */
#ifdef __WL_CUDA
#define __WL_REDEFINABLE __attribute__((enable_if(true, "")))
#else
#define __WL_REDEFINABLE
#endif

#endif
