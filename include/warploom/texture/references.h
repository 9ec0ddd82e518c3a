// Texture and surface references, which CUDA 12 removed, built on the objects that replaced them.
//
// clang gives each reference a twin in device memory. The toolchain makes the twin a plain 64-bit
// variable, and binding stores a new object's handle there. So the sampling fields count as they
// are when the reference is bound.
#pragma once

#include "../../channel_descriptor.h"

struct textureReference {
    int normalized;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
    int sRGB;
    unsigned maxAnisotropy;
    cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization;
    cudaTextureReadMode __read_mode;
};

struct surfaceReference {
    cudaChannelFormatDesc channelDesc;
};

namespace __warploom {

// Today's programs use these two names for themselves. The toolchain adds the namespace where one is missed.
template <class T, int type = cudaTextureType1D, cudaTextureReadMode mode = cudaReadModeElementType>
struct __WL_CUDA_ATTRIBUTE(device_builtin_texture_type) texture : textureReference {
#ifndef __CUDA_ARCH__
    texture(int normalise = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
            cudaTextureAddressMode address = cudaAddressModeClamp,
            cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
        : textureReference() {
        normalized = normalise, filterMode = filter, channelDesc = format, __read_mode = mode;
        addressMode[0] = addressMode[1] = addressMode[2] = address;
    }
#else
    texture() = default;
    template <class... Settings> texture(int, Settings...) {}
#endif
};

template <class T, int type = cudaSurfaceType1D>
struct __WL_CUDA_ATTRIBUTE(device_builtin_surface_type) surface : surfaceReference {};

// Stores a handle in a reference's twin, and destroys the object that was there. The copies wait
// for earlier kernels, which may still be using it.
inline cudaError_t rebind(const void *reference, unsigned long long object,
                          cudaError_t (*destroy)(unsigned long long)) {
    unsigned long long before = 0;
    cudaError_t error = cudaDeviceSynchronize();
    if (!error) error = cudaMemcpyFromSymbol(&before, reference, sizeof before, 0, cudaMemcpyDeviceToHost);
    if (!error) error = cudaMemcpyToSymbol(reference, &object, sizeof object, 0, cudaMemcpyHostToDevice);
    unsigned long long unused = error ? object : before;
    if (unused) destroy(unused);
    return error;
}

inline cudaError_t bind(const textureReference *reference, const cudaResourceDesc &resource) {
    if (!reference) return cudaErrorInvalidTexture;
    cudaTextureDesc sampling = cudaTextureDesc();
    sampling.readMode = reference->__read_mode, sampling.sRGB = reference->sRGB;
    if (resource.resType != cudaResourceTypeLinear) {
        for (int axis = 0; axis < 3; axis++) sampling.addressMode[axis] = reference->addressMode[axis];
        sampling.filterMode = reference->filterMode, sampling.normalizedCoords = reference->normalized;
        sampling.maxAnisotropy = reference->maxAnisotropy, sampling.mipmapFilterMode = reference->mipmapFilterMode;
        sampling.mipmapLevelBias = reference->mipmapLevelBias,
        sampling.minMipmapLevelClamp = reference->minMipmapLevelClamp;
        sampling.maxMipmapLevelClamp = reference->maxMipmapLevelClamp;
    }
    cudaTextureObject_t object;
    if (cudaError_t error = cudaCreateTextureObject(&object, &resource, &sampling, 0)) return error;
    return rebind(reference, object, cudaDestroyTextureObject);
}

// A texture starts at a multiple of 512 bytes. A caller who takes `offset` adds the rest to each fetch.
inline size_t misalignment(size_t *offset, const void *memory) { return offset ? *offset = size_t(memory) % 512 : 0; }

} // namespace __warploom

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *memory,
                                   const cudaChannelFormatDesc *format, size_t bytes = UINT_MAX) {
    if (!format) return cudaErrorInvalidChannelDescriptor;
    // The default size means all that a texture can reach, which is 2^27 texels.
    size_t skipped = __warploom::misalignment(offset, memory),
           reach = size_t(format->x + format->y + format->z + format->w) << 24;
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear.devPtr = (char *)memory - skipped, resource.res.linear.desc = *format;
    resource.res.linear.sizeInBytes = bytes == UINT_MAX && reach < bytes ? reach : bytes + skipped;
    return __warploom::bind(reference, resource);
}

inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference, const void *memory,
                                     const cudaChannelFormatDesc *format, size_t width, size_t height, size_t pitch) {
    size_t texel_bytes = format ? (format->x + format->y + format->z + format->w) / 8 : 0,
           skipped = __warploom::misalignment(offset, memory);
    if (texel_bytes == 0) return cudaErrorInvalidChannelDescriptor;
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D.devPtr = (char *)memory - skipped, resource.res.pitch2D.desc = *format;
    resource.res.pitch2D.width = width + skipped / texel_bytes, resource.res.pitch2D.height = height,
    resource.res.pitch2D.pitchInBytes = pitch;
    return __warploom::bind(reference, resource);
}

// An array knows its own format.
inline cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc * = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = (cudaArray_t)array;
    return __warploom::bind(reference, resource);
}

inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference, cudaMipmappedArray_const_t array,
                                                   const cudaChannelFormatDesc * = 0) {
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    resource.res.mipmap.mipmap = (cudaMipmappedArray_t)array;
    return __warploom::bind(reference, resource);
}

inline cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc * = 0) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = (cudaArray_t)array;
    cudaSurfaceObject_t object;
    if (cudaError_t error = cudaCreateSurfaceObject(&object, &resource)) return error;
    return __warploom::rebind(reference, object, cudaDestroySurfaceObject);
}

inline cudaError_t cudaUnbindTexture(const textureReference *reference) {
    return __warploom::rebind(reference, 0, cudaDestroyTextureObject);
}

inline cudaError_t cudaGetTextureReference(const textureReference **reference, const void *symbol) {
    size_t bytes;
    if (cudaError_t error = cudaGetSymbolSize(&bytes, symbol)) return error;
    *reference = static_cast<const textureReference *>(symbol);
    return cudaSuccess;
}

// The C++ forms.

inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *memory,
                                   const cudaChannelFormatDesc &format, size_t bytes = UINT_MAX) {
    return cudaBindTexture(offset, &reference, memory, &format, bytes);
}
inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference, const void *memory,
                                   size_t bytes = UINT_MAX) {
    return cudaBindTexture(offset, &reference, memory, &reference.channelDesc, bytes);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *memory,
                                     const cudaChannelFormatDesc &format, size_t width, size_t height, size_t pitch) {
    return cudaBindTexture2D(offset, &reference, memory, &format, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference, const void *memory,
                                     size_t width, size_t height, size_t pitch) {
    return cudaBindTexture2D(offset, &reference, memory, &reference.channelDesc, width, height, pitch);
}
inline cudaError_t cudaBindTextureToArray(const textureReference &reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
    return cudaBindTextureToArray(&reference, array);
}
inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference &reference, cudaMipmappedArray_const_t array,
                                                   const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
    return cudaBindTextureToMipmappedArray(&reference, array);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc & = cudaChannelFormatDesc()) {
    return cudaBindSurfaceToArray(&reference, array);
}
inline cudaError_t cudaUnbindTexture(const textureReference &reference) { return cudaUnbindTexture(&reference); }
