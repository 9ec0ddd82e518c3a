// Reading textures on the device, through an object or a reference.
#pragma once

#include "../device/bits.h"
#include "references.h"

namespace __warploom {

// The instruction always gives four 32-bit channels. This keeps those that T has, at T's width.
template <class T> __WL_DEVICE T from_channels(const u32 (&words)[4]) {
    typedef typename Texel<T>::Channel Channel;
    static_assert(Texel<T>::channels != 0, "a texel is 1, 2 or 4 channels of char, short, int or float");
    struct { Channel at[Texel<T>::channels]; } texel;
#pragma unroll
    for (int i = 0; i < Texel<T>::channels; i++) {
        if constexpr (__is_same(Channel, float)) texel.at[i] = bit_cast<float>(words[i]);
        else texel.at[i] = Channel(words[i]);
    }
    return bit_cast<T>(texel);
}

// What a fetch through a reference gives: its texel type, or as many floats; or four channels, from a gather.
template <class Channel, int channels> struct VectorOf { typedef Channel Type; };
template <> struct VectorOf<float, 2> { typedef float2 Type; };
#define __WL_DEFINE(name, T) \
    template <> struct VectorOf<T, 4> { typedef name##4 Type; };
__WL_VECTOR_FAMILIES(__WL_DEFINE)
#undef __WL_DEFINE
template <class T, cudaTextureReadMode mode> struct Fetched {
    typedef T Sample;
    typedef typename VectorOf<typename Texel<T>::Channel, 4>::Type Gather;
};
template <class T> struct Fetched<T, cudaReadModeNormalizedFloat> {
    typedef typename VectorOf<float, Texel<T>::channels>::Type Sample;
    typedef float4 Gather;
};

// On the device a reference is the handle that was bound to it.
__WL_DEVICE u64 handle(const void *reference) { return *static_cast<const u64 *>(reference); }

} // namespace __warploom

#define __WL_LIST(...) __VA_ARGS__

// The instruction, with results of T's kind. Operand 4 is the texture, and the coordinates follow.
#define __WL_TYPED(opcode, rest, ...) \
    asm(opcode rest : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "l"(object), __VA_ARGS__)
#define __WL_INSTRUCTION(opcode, coordinate, operands, ...) \
    if constexpr (int(__warploom::Texel<T>::kind) == cudaChannelFormatKindFloat) \
        __WL_TYPED(opcode ".v4.f32.", coordinate " {%0, %1, %2, %3}, " operands ";", __VA_ARGS__); \
    else if constexpr (int(__warploom::Texel<T>::kind) == cudaChannelFormatKindSigned) \
        __WL_TYPED(opcode ".v4.s32.", coordinate " {%0, %1, %2, %3}, " operands ";", __VA_ARGS__); \
    else __WL_TYPED(opcode ".v4.u32.", coordinate " {%0, %1, %2, %3}, " operands ";", __VA_ARGS__)

// A function's three forms: it returns the texel, stores it through a pointer, or takes a reference.
#define __WL_FETCH(name, Result, parameters, arguments, ...) \
    template <class T> __WL_DEVICE T name(cudaTextureObject_t object, __WL_LIST parameters) { \
        unsigned words[4]; \
        __VA_ARGS__; \
        return __warploom::from_channels<T>(words); \
    } \
    template <class T> __WL_DEVICE void name(T *texel, cudaTextureObject_t object, __WL_LIST parameters) { \
        *texel = name<T>(object, __WL_LIST arguments); \
    } \
    template <class T, int type, cudaTextureReadMode mode, class Texel = typename __warploom::Fetched<T, \
        mode>::Result> \
    __WL_DEVICE Texel name(const __warploom::texture<T, type, mode> &reference, __WL_LIST parameters) { \
        return name<Texel>(__warploom::handle(&reference), __WL_LIST arguments); \
    }

// A geometry's three functions: at the finest level, at a given level, and at the level that gradients choose.
#define __WL_GEOMETRY(name, geometry, parameters, arguments, coordinates, Gradient, gradients, gradient_operands, ...) \
    __WL_FETCH(name, Sample, parameters, arguments, \
        __WL_INSTRUCTION("tex." geometry, "f32", "[%4, " coordinates "]", __VA_ARGS__)) \
    __WL_FETCH(name##Lod, Sample, (__WL_LIST parameters, float level), (__WL_LIST arguments, level), \
               __WL_INSTRUCTION("tex.level." geometry, "f32", "[%4, " coordinates "], %[level]", __VA_ARGS__, \
                   [level] "f"(level))) \
    __WL_FETCH(name##Grad, Sample, (__WL_LIST parameters, Gradient dx, Gradient dy), (__WL_LIST arguments, dx, dy), \
               __WL_INSTRUCTION("tex.grad." geometry, "f32", "[%4, " coordinates "], " gradients, __VA_ARGS__, \
                   gradient_operands))
#define __WL_LINE(name, geometry, parameters, arguments, coordinates, ...) \
    __WL_GEOMETRY(name, geometry, parameters, arguments, coordinates, float, "{%[a]}, {%[b]}", \
        __WL_LIST([a] "f"(dx), [b] "f"(dy)), __VA_ARGS__)
#define __WL_PLANE(name, geometry, parameters, arguments, coordinates, ...) \
    __WL_GEOMETRY(name, geometry, parameters, arguments, coordinates, float2, "{%[a], %[b]}, {%[c], %[d]}", \
                  __WL_LIST([a] "f"(dx.x), [b] "f"(dx.y), [c] "f"(dy.x), [d] "f"(dy.y)), __VA_ARGS__)
#define __WL_SPACE(name, geometry, parameters, arguments, coordinates, ...) \
    __WL_GEOMETRY(name, geometry, parameters, arguments, coordinates, float4, \
        "{%[a], %[b], %[c], %[c]}, {%[d], %[e], %[f], %[f]}", \
                  __WL_LIST([a] "f"(dx.x), [b] "f"(dx.y), [c] "f"(dx.z), [d] "f"(dy.x), [e] "f"(dy.y), \
                      [f] "f"(dy.z)), __VA_ARGS__)

__WL_FETCH(tex1Dfetch, Sample, (int x), (x), __WL_INSTRUCTION("tex.1d", "s32", "[%4, {%5}]", "r"(x)))
__WL_LINE(tex1D, "1d", (float x), (x), "{%5}", "f"(x))
__WL_LINE(tex1DLayered, "a1d", (float x, int layer), (x, layer), "{%5, %6}", "r"(layer), "f"(x))
__WL_PLANE(tex2D, "2d", (float x, float y), (x, y), "{%5, %6}", "f"(x), "f"(y))
__WL_PLANE(tex2DLayered, "a2d", (float x, float y, int layer), (x, y, layer), "{%5, %6, %7, %7}", "r"(layer),
    "f"(x), "f"(y))
__WL_SPACE(tex3D, "3d", (float x, float y, float z), (x, y, z), "{%5, %6, %7, %7}", "f"(x), "f"(y), "f"(z))
__WL_SPACE(texCubemap, "cube", (float x, float y, float z), (x, y, z), "{%5, %6, %7, %7}", "f"(x), "f"(y), "f"(z))
__WL_SPACE(texCubemapLayered, "acube", (float x, float y, float z, int layer), (x, y, z, layer),
    "{%5, %6, %7, %8}", "r"(layer), "f"(x), "f"(y), "f"(z))

#define __WL_GATHER(number, letter) \
    case number: __WL_INSTRUCTION("tld4." letter ".2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y)); break;
__WL_FETCH(tex2Dgather, Gather, (float x, float y, int channel = 0), (x, y, channel),
           switch (channel){default : __WL_GATHER(0, "r") __WL_GATHER(1, "g") __WL_GATHER(2, "b") __WL_GATHER(3, "a")})

#undef __WL_GATHER
#undef __WL_SPACE
#undef __WL_PLANE
#undef __WL_LINE
#undef __WL_GEOMETRY
#undef __WL_FETCH
#undef __WL_INSTRUCTION
#undef __WL_TYPED
#undef __WL_LIST
