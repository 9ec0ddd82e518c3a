/* make_char1 to make_double4. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __WL_MAKE(Vector, parameters, ...) \
    __WL_BOTH Vector make_##Vector parameters { \
        Vector v = {__VA_ARGS__}; \
        return v; \
    }

#define __WL_DEFINE(name, T) \
    __WL_MAKE(name##1, (T x), x) \
    __WL_MAKE(name##2, (T x, T y), x, y) \
    __WL_MAKE(name##3, (T x, T y, T z), x, y, z) \
    __WL_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)
__WL_VECTOR_FAMILIES(__WL_DEFINE)
#undef __WL_DEFINE

#define __WL_DEFINE(name, T) \
    __WL_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w) \
    __WL_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)
__WL_WIDE_VECTOR_FAMILIES(__WL_DEFINE)
#undef __WL_DEFINE
#undef __WL_MAKE

#endif
