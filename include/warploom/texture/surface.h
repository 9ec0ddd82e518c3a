// Reading and writing surfaces on the device, through an object or a reference. x counts bytes.
#pragma once

#include "fetch.h"

#define __WL_LIST(...) __VA_ARGS__

// Operands 0 to 3 are the data (as many as the size needs), 4 is the surface, and the coordinates follow.
#define __WL_READ(geometry, type, mode, data, address, reg, ...) \
    asm volatile("suld.b." geometry type mode " " data ", " address ";" \
                 : "=" reg(words[0]), "=" reg(words[1]), "=" reg(words[2]), "=" reg(words[3]) : "l"(object), \
                     __VA_ARGS__ : "memory")
#define __WL_WRITE(geometry, type, mode, data, address, reg, ...) \
    asm volatile("sust.b." geometry type mode " " address ", " data ";" \
                 :: reg(words[0]), reg(words[1]), reg(words[2]), reg(words[3]), "l"(object), __VA_ARGS__ : "memory")
#define __WL_BY_MODE(ACCESS, geometry, type, ...) \
    { \
        if (mode == cudaBoundaryModeZero) ACCESS(geometry, type, ".zero", __VA_ARGS__); \
        else if (mode == cudaBoundaryModeClamp) ACCESS(geometry, type, ".clamp", __VA_ARGS__); \
        else ACCESS(geometry, type, ".trap", __VA_ARGS__); \
    }
#define __WL_BY_SIZE(ACCESS, geometry, address, ...) \
    if constexpr (sizeof(T) <= 2) \
    __WL_BY_MODE(ACCESS, geometry, ".b%[bits]", "{%0}", address, "h", __VA_ARGS__, [bits] "n"(8 * sizeof(T))) \
    else if constexpr (sizeof(T) == 4) __WL_BY_MODE(ACCESS, geometry, ".b32", "{%0}", address, "r", __VA_ARGS__) \
    else if constexpr (sizeof(T) == 8) \
    __WL_BY_MODE(ACCESS, geometry, ".v2.b32", "{%0, %1}", address, "r", __VA_ARGS__) \
    else __WL_BY_MODE(ACCESS, geometry, ".v4.b32", "{%0, %1, %2, %3}", address, "r", __VA_ARGS__)

namespace __warploom {

// The registers that carry a surface's element.
template <bool narrow> struct SurfaceRegister { typedef u32 Type; };
template <> struct SurfaceRegister<true> { typedef u16 Type; };

// Takes an object or a reference.
struct Surface {
    u64 object;
    __WL_DEVICE_METHOD Surface(cudaSurfaceObject_t object) : object(object) {}
    __WL_DEVICE_METHOD Surface(const surfaceReference &reference) : object(handle(&reference)) {}
};

} // namespace __warploom

#define __WL_MODE cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __WL_PREPARE \
    static_assert(16 % sizeof(T) == 0, "a surface's element has 1, 2, 4, 8 or 16 bytes"); \
    typename __warploom::SurfaceRegister<sizeof(T) <= 2>::Type words[4] = {}; \
    cudaSurfaceObject_t object = surface.object;
#define __WL_FORMS(name, parameters, arguments, read_body, write_body) \
    template <class T> __WL_DEVICE void name##read(T *element, __warploom::Surface surface, __WL_LIST parameters, \
        __WL_MODE) { __WL_LIST read_body } \
    template <class T> __WL_DEVICE void name##write(T element, __warploom::Surface surface, __WL_LIST parameters, \
        __WL_MODE) { __WL_LIST write_body } \
    template <class T> __WL_DEVICE T name##read(__warploom::Surface surface, __WL_LIST parameters, __WL_MODE) { \
        T element; \
        name##read(&element, surface, __WL_LIST arguments, mode); \
        return element; \
    }
#define __WL_DEFINE(name, geometry, parameters, arguments, coordinates, ...) \
    __WL_FORMS(name, parameters, arguments, \
               (__WL_PREPARE __WL_BY_SIZE(__WL_READ, geometry, "[%4, " coordinates "]", \
                   __VA_ARGS__) memcpy(element, words, sizeof(T));), \
               (__WL_PREPARE memcpy(words, &element, sizeof(T)); __WL_BY_SIZE(__WL_WRITE, geometry, \
                   "[%4, " coordinates "]", __VA_ARGS__)))
__WL_DEFINE(surf1D, "1d", (int x), (x), "{%5}", "r"(x))
__WL_DEFINE(surf2D, "2d", (int x, int y), (x, y), "{%5, %6}", "r"(x), "r"(y))
__WL_DEFINE(surf3D, "3d", (int x, int y, int z), (x, y, z), "{%5, %6, %7, %7}", "r"(x), "r"(y), "r"(z))
__WL_DEFINE(surf1DLayered, "a1d", (int x, int layer), (x, layer), "{%5, %6}", "r"(layer), "r"(x))
__WL_DEFINE(surf2DLayered, "a2d", (int x, int y, int layer), (x, y, layer), "{%5, %6, %7, %7}", "r"(layer), "r"(x),
    "r"(y))
#undef __WL_DEFINE

// A cube map's faces are layers.
#define __WL_DEFINE(name) \
    __WL_FORMS(name, (int x, int y, int face), (x, y, face), (surf2DLayeredread(element, surface, x, y, face, mode);), \
               (surf2DLayeredwrite(element, surface, x, y, face, mode);))
__WL_DEFINE(surfCubemap)
__WL_DEFINE(surfCubemapLayered)
#undef __WL_DEFINE

#undef __WL_FORMS
#undef __WL_PREPARE
#undef __WL_MODE
#undef __WL_BY_SIZE
#undef __WL_BY_MODE
#undef __WL_WRITE
#undef __WL_READ
#undef __WL_LIST
