// Mipmap levels are chosen by number or by gradients, with bias, clamps and views; a gather gives a footprint's texels.
#include <cstdio>
#include <vector>

constexpr int W = 32, H = 16, LEVELS = 5, SAMPLES = 12;
enum Kind { BASE, LEVEL, GRADIENT, GATHER };

__global__ void sample(cudaTextureObject_t texture, Kind kind, float *out) {
    int i = threadIdx.x;
    float x = (37 * i % 101) / 96.0f, y = (53 * i % 89) / 80.0f;
    if (kind == BASE) out[i] = tex2D<float2>(texture, x, y).x;
    if (kind == LEVEL) out[i] = tex2DLod<float2>(texture, x, y, (7 * i - 9) / 13.0f).x;
    // Gradients of a whole power of two leave no doubt about the level.
    float step = (1 << i / 2) / 32.0f;
    if (kind == GRADIENT) out[i] = tex2DGrad<float2>(texture, x, y, make_float2(i % 2 ? step : 0, 0), make_float2(0, i % 2 ? 0 : step)).x;
    if (kind == GATHER) {
        float4 four = tex2Dgather<float4>(texture, x, y, 1);
        out[i] = four.x + 16 * four.y + 256 * four.z + 4096 * four.w;
    }
}

static void fill(cudaArray_t array, int level) {
    int w = W >> level, h = H >> level;
    std::vector<float2> texels(w * h);
    for (int i = 0; i < w * h; i++) texels[i] = make_float2(100 * level + i * i % 23 / 7.0f, i * 7 % 13);
    cudaMemcpy2DToArray(array, 0, 0, texels.data(), w * sizeof(float2), w * sizeof(float2), h, cudaMemcpyHostToDevice);
}

static void show(const char *label, Kind kind, cudaResourceDesc resource, cudaTextureDesc sampling, const cudaResourceViewDesc *view = nullptr) {
    cudaTextureObject_t texture = 0;
    int status = cudaCreateTextureObject(&texture, &resource, &sampling, view);
    float *d, h[SAMPLES] = {};
    cudaMalloc(&d, sizeof h);
    if (status == 0) sample<<<1, SAMPLES>>>(texture, kind, d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%s: status=%d", label, status);
    for (float v : h) printf(" %.9g", v);
    printf("\n");
    cudaDestroyTextureObject(texture);
    cudaFree(d);
}

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float2>();
    cudaResourceDesc mipmap = {}, plain = {};
    mipmap.resType = cudaResourceTypeMipmappedArray;
    cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, make_cudaExtent(W, H, 0), LEVELS);
    for (int level = 0; level < LEVELS; level++) {
        cudaArray_t array;
        cudaGetMipmappedArrayLevel(&array, mipmap.res.mipmap.mipmap, level);
        fill(array, level);
    }
    plain.resType = cudaResourceTypeArray;
    cudaMallocArray(&plain.res.array.array, &format, W, H, cudaArrayTextureGather);
    fill(plain.res.array.array, 0);

    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = 1;
    sampling.addressMode[1] = cudaAddressModeClamp;
    show("gather", GATHER, plain, sampling);
    show("no greatest level given", LEVEL, mipmap, sampling);
    sampling.maxMipmapLevelClamp = LEVELS - 1;
    show("nearest", LEVEL, mipmap, sampling);
    sampling.mipmapFilterMode = cudaFilterModeLinear;
    show("between levels", LEVEL, mipmap, sampling);
    sampling.filterMode = cudaFilterModeLinear;
    show("trilinear", LEVEL, mipmap, sampling);
    show("gradients", GRADIENT, mipmap, sampling);
    const cudaResourceViewDesc view = {cudaResViewFormatFloat2, W, H, 0, 2, 3, 0, 0};
    show("view of two levels", LEVEL, mipmap, sampling, &view);
    sampling.mipmapLevelBias = 0.4f, sampling.minMipmapLevelClamp = 0.7f, sampling.maxMipmapLevelClamp = 3.2f;
    show("biased and clamped", LEVEL, mipmap, sampling);
    show("clamped, no level", BASE, mipmap, sampling);
    cudaFreeMipmappedArray(mipmap.res.mipmap.mipmap);
    cudaFreeArray(plain.res.array.array);
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
