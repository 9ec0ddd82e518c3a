/* char1 to double4, and dim3. Sizes and alignments are part of CUDA's binary interface. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* X(name, element) for each family of vector types. */
#define __WL_VECTOR_FAMILIES(X) \
    X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) \
    X(int, int) X(uint, unsigned) X(long, long) X(ulong, unsigned long) X(longlong, long long) \
    X(ulonglong, unsigned long long) X(float, float) X(double, double)

/* The families of 8-byte elements, whose four-element type also comes with a stated alignment. */
#define __WL_WIDE_VECTOR_FAMILIES(X) \
    X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) \
    X(double, double)

#define __WL_DEFINE(name, T) \
    typedef struct name##1 { T x; } name##1; \
    typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2; \
    typedef struct name##3 { T x, y, z; } name##3; \
    typedef struct __align__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; } name##4;
__WL_VECTOR_FAMILIES(__WL_DEFINE)
#undef __WL_DEFINE

#define __WL_DEFINE(name, T) \
    typedef struct __align__(16) name##4_16a { T x, y, z, w; } name##4_16a; \
    typedef struct __align__(32) name##4_32a { T x, y, z, w; } name##4_32a;
__WL_WIDE_VECTOR_FAMILIES(__WL_DEFINE)
#undef __WL_DEFINE

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __WL_CONSTEXPR constexpr
#else
#define __WL_CONSTEXPR
#endif

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    __WL_BOTH_METHOD __WL_CONSTEXPR dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    __WL_BOTH_METHOD __WL_CONSTEXPR dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __WL_BOTH_METHOD operator uint3() const {
        uint3 v = {x, y, z};
        return v;
    }
#endif
} dim3;

#endif
