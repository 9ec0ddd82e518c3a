// tex and tld4 move a fetch by a constant or variable number of texels, before the address mode applies.
#include <cstdio>
#include <initializer_list>

#define FETCH(text, ...) [&] { float4 v; asm volatile(text : "=f"(v.x), "=f"(v.y), "=f"(v.z), "=f"(v.w) : __VA_ARGS__); return v; }()
#define RESULT " {%0, %1, %2, %3}, "

__global__ void in_plane(cudaTextureObject_t t, float x, float y, int dx, int dy) {
    float4 four = FETCH("tld4.r.2d.v4.f32.f32" RESULT "[%4, {%5, %6}], {%7, %8};", "l"(t), "f"(x), "f"(y), "r"(dx), "r"(dy));
    printf(" %g, constant %g, level %g, gradient %g, index %g, gather %g %g %g %g\n",
           FETCH("tex.2d.v4.f32.f32" RESULT "[%4, {%5, %6}], {%7, %8};", "l"(t), "f"(x), "f"(y), "r"(dx), "r"(dy)).x,
           FETCH("tex.2d.v4.f32.f32" RESULT "[%4, {%5, %6}], {2, -1};", "l"(t), "f"(x), "f"(y)).x,
           FETCH("tex.level.2d.v4.f32.f32" RESULT "[%4, {%5, %6}], 0f3F800000, {%7, %8};", "l"(t), "f"(x), "f"(y), "r"(dx), "r"(dy)).x,
           FETCH("tex.grad.2d.v4.f32.f32" RESULT "[%4, {%5, %6}], {%9, %9}, {%9, %9}, {%7, %8};", "l"(t), "f"(x), "f"(y), "r"(dx), "r"(dy), "f"(0.f)).x,
           FETCH("tex.2d.v4.f32.s32" RESULT "[%4, {%5, %6}], {%7, %8};", "l"(t), "r"(3), "r"(4), "r"(dx), "r"(dy)).x,
           four.x, four.y, four.z, four.w);
}

__global__ void elsewhere(cudaTextureObject_t row, cudaTextureObject_t volume, cudaTextureObject_t planes, int d) {
    printf("by %d: row %g, volume %g, planes %g\n", d,
           FETCH("tex.1d.v4.f32.f32" RESULT "[%4, {%5}], {%6};", "l"(row), "f"(5.5f), "r"(d)).x,
           FETCH("tex.3d.v4.f32.f32" RESULT "[%4, {%5, %5, %5, %5}], {%6, %7, %6, %6};", "l"(volume), "f"(3.5f), "r"(d), "r"(-d)).x,
           FETCH("tex.a2d.v4.f32.f32" RESULT "[%4, {%5, %6, %6, %6}], {%7, %7};", "l"(planes), "r"(2), "f"(3.5f), "r"(d)).x);
}

// A texel holds 1000 for each level, 10000 for each slice, 100 for each row, and its column.
static void fill(cudaArray_t array, cudaExtent extent, int level) {
    static float texels[16 * 16 * 8];
    size_t width = extent.width >> level, height = max(extent.height >> level, size_t(1)), depth = max(extent.depth, size_t(1));
    for (size_t i = 0; i < width * height * depth; i++)
        texels[i] = 1000 * level + i / width / height * 10000 + i / width % height * 100 + i % width;
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {texels, width * sizeof(float), width, height}, copy.dstArray = array;
    copy.extent = {width, height, depth}, copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
}

static cudaTextureObject_t texture_of(cudaExtent extent, unsigned flags, cudaTextureDesc sampling, int levels = 1) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {levels > 1 ? cudaResourceTypeMipmappedArray : cudaResourceTypeArray};
    if (levels > 1) cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels, flags);
    else cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    for (int level = 0; level < levels; level++) {
        cudaArray_t array = resource.res.array.array;
        if (levels > 1) cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
        fill(array, extent, level);
    }
    sampling.maxMipmapLevelClamp = levels - 1;
    cudaTextureObject_t object = 0;
    cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
    return object;
}

int main() {
    for (int mode = 0; mode < 4; mode++)
        for (int linear = 0; linear < 2; linear++) {
            cudaTextureDesc sampling = {{cudaTextureAddressMode(mode), cudaTextureAddressMode(mode)}, cudaTextureFilterMode(linear)};
            sampling.normalizedCoords = 1;
            cudaTextureObject_t plane = texture_of({16, 8, 0}, 0, sampling, 2);
            for (int2 by : {int2{1, 2}, int2{-8, 7}, int2{7, -8}, int2{9, -10}})
                for (float x : {0.3f, 1.1f}) {
                    printf("mode %d, filter %d, at %g by %d %d:", mode, linear, x, by.x, by.y);
                    in_plane<<<1, 1>>>(plane, x, 0.4f, by.x, by.y);
                    cudaDeviceSynchronize();
                }
        }
    cudaTextureObject_t row = texture_of({16, 0, 0}, 0, {}), volume = texture_of({8, 8, 8}, 0, {});
    cudaTextureObject_t planes = texture_of({8, 8, 4}, cudaArrayLayered, {});
    for (int by : {0, 2, -3, -7}) elsewhere<<<1, 1>>>(row, volume, planes, by);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
