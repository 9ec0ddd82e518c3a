/* cudaCreateChannelDesc<T>(): the texel format that a C++ type stands for. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"
#include "vector_types.h"

#ifdef __cplusplus
namespace __warploom {

/* The channels of a texel type: their type, their number and their kind. */
template <class T> struct Texel {
    typedef T Channel;
    enum { channels = 0, kind = cudaChannelFormatKindNone };
};

#define __WL_TEXEL(Type, T, count, format) \
    template <> struct Texel<Type> { \
        typedef T Channel; \
        enum { channels = count, kind = cudaChannelFormatKind##format }; \
    };
#define __WL_TEXELS(name, T, format) \
    __WL_TEXEL(T, T, 1, format) __WL_TEXEL(name##1, T, 1, format) \
    __WL_TEXEL(name##2, T, 2, format) __WL_TEXEL(name##4, T, 4, format)
#ifdef __CHAR_UNSIGNED__
__WL_TEXEL(char, unsigned char, 1, Unsigned)
#else
__WL_TEXEL(char, signed char, 1, Signed)
#endif
__WL_TEXELS(char, signed char, Signed)
__WL_TEXELS(uchar, unsigned char, Unsigned)
__WL_TEXELS(short, short, Signed)
__WL_TEXELS(ushort, unsigned short, Unsigned)
__WL_TEXELS(int, int, Signed)
__WL_TEXELS(uint, unsigned, Unsigned)
__WL_TEXELS(float, float, Float)
#undef __WL_TEXELS
#undef __WL_TEXEL

inline cudaChannelFormatDesc channel_format(int channels, int bits, int kind) {
    cudaChannelFormatDesc format = {channels > 0 ? bits : 0, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                    channels > 3 ? bits : 0, cudaChannelFormatKind(kind)};
    return format;
}

} // namespace __warploom

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    typedef __warploom::Texel<T> Texel;
    return __warploom::channel_format(Texel::channels, 8 * sizeof(typename Texel::Channel), Texel::kind);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
    return __warploom::channel_format(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
    return __warploom::channel_format(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
    return __warploom::channel_format(4, 16, cudaChannelFormatKindFloat);
}
#endif

#endif
