// Fetches choose a mipmap level, a layer or a cube face, and gather one channel; surfaces write what they read.
#include <cstdio>

struct Objects { cudaTextureObject_t levels, line, cube, cubes, colours; };

__global__ void paint(cudaSurfaceObject_t level, float base) { surf2Dwrite(base + threadIdx.y * 10 + threadIdx.x, level, threadIdx.x * 4, threadIdx.y); }
__global__ void paint_line(cudaSurfaceObject_t line) { surf1DLayeredwrite(make_short2(threadIdx.x, -(int)threadIdx.y), line, threadIdx.x * 4, threadIdx.y); }
__global__ void paint_cube(cudaSurfaceObject_t cube) { surfCubemapwrite((unsigned char)(threadIdx.z * 10 + threadIdx.y * 2 + threadIdx.x), cube, threadIdx.x, threadIdx.y, threadIdx.z); }
__global__ void paint_cubes(cudaSurfaceObject_t cubes) { surfCubemapLayeredwrite(threadIdx.z * 10 + threadIdx.y * 2 + threadIdx.x, cubes, threadIdx.x * 4, threadIdx.y, threadIdx.z); }
__global__ void paint_colours(cudaSurfaceObject_t colours) {
    float n = threadIdx.y * 4 + threadIdx.x;
    surf2Dwrite(make_float4(n, 100 + n, 200 + n, 300 + n), colours, threadIdx.x * 16, threadIdx.y);
}

__global__ void fetch(Objects t, cudaSurfaceObject_t colours) {
    for (int level = 0; level < 3; level++) {
        float step = (1 << level) / 8.0f;
        printf("level %d: %g, by gradient %g\n", level, tex2DLod<float>(t.levels, 0.7f, 0.3f, level),
               tex2DGrad<float>(t.levels, 0.7f, 0.3f, make_float2(step, 0), make_float2(0, step)));
    }
    short2 pair;
    tex1DLayered(&pair, t.line, 0.6f, 2);
    printf("layered line: %d %d\n", pair.x, pair.y);
    for (int face = 0; face < 6; face++) {
        float v[3] = {0.3f, -0.4f, 0.5f};
        v[face / 2] = face % 2 ? -1 : 1;
        printf("face %d: %d %u\n", face, texCubemap<unsigned char>(t.cube, v[0], v[1], v[2]), texCubemapLayered<unsigned>(t.cubes, v[0], v[1], v[2], 1));
    }
    for (int channel = 0; channel < 4; channel++) {
        float4 four = tex2Dgather<float4>(t.colours, 0.5f, 0.25f, channel);
        printf("gather %d: %g %g %g %g\n", channel, four.x, four.y, four.z, four.w);
    }
    printf("past the edge: %g %g\n", surf2Dread<float4>(colours, 64, 1, cudaBoundaryModeClamp).w, surf2Dread<float4>(colours, 64, 1, cudaBoundaryModeZero).w);
}

static cudaTextureObject_t sampler(const cudaResourceDesc &resource) {
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1, sampling.maxMipmapLevelClamp = 2;
    cudaTextureObject_t object;
    cudaCreateTextureObject(&object, &resource, &sampling, nullptr);
    return object;
}

static cudaSurfaceObject_t writer(cudaArray_t array) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaSurfaceObject_t object;
    cudaCreateSurfaceObject(&object, &resource);
    return object;
}

template <class T> static cudaTextureObject_t painted(void (*kernel)(cudaSurfaceObject_t), dim3 block, cudaExtent extent, unsigned flags, cudaSurfaceObject_t *surface) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags | cudaArraySurfaceLoadStore);
    kernel<<<1, block>>>(*surface = writer(resource.res.array.array));
    return sampler(resource);
}

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, make_cudaExtent(8, 8, 0), 3, cudaArraySurfaceLoadStore);
    for (int level = 0; level < 3; level++) {
        cudaArray_t array;
        cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
        paint<<<1, dim3(8 >> level, 8 >> level)>>>(writer(array), 100 * level);
    }
    Objects t;
    cudaSurfaceObject_t surface;
    t.levels = sampler(resource);
    t.line = painted<short2>(paint_line, dim3(8, 3), make_cudaExtent(8, 0, 3), cudaArrayLayered, &surface);
    t.cube = painted<unsigned char>(paint_cube, dim3(2, 2, 6), make_cudaExtent(2, 2, 6), cudaArrayCubemap, &surface);
    t.cubes = painted<unsigned>(paint_cubes, dim3(2, 2, 12), make_cudaExtent(2, 2, 12), cudaArrayCubemap | cudaArrayLayered, &surface);
    t.colours = painted<float4>(paint_colours, dim3(4, 4), make_cudaExtent(4, 4, 0), cudaArrayTextureGather, &surface);
    fetch<<<1, 1>>>(t, surface);
    printf("status: %d\n", (int)cudaDeviceSynchronize());
    return 0;
}
