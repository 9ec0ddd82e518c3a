// A cube map picks its face by direction, and blends over the face's edges only if it is seamless.
#include <cstdio>

constexpr int SIDE = 4, LAYERS = 2;

// The greatest component is 1, so that no division is rounded. The first twelve look at the faces, the rest at edges.
__constant__ float3 directions[] = {
    {1, 0.25f, -0.5f}, {-1, 0.125f, 0.375f}, {0.5f, 1, 0.0625f}, {-0.3125f, -1, 0.5f}, {0.1875f, -0.625f, 1}, {0.75f, 0.25f, -1},
    {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1},
    {1, 0.875f, 0.25f}, {1, -0.125f, -0.9375f}, {-1, -0.875f, 0.5f}, {-1, 0.25f, 0.875f}, {0.875f, 1, -0.25f}, {0.25f, 1, -0.875f},
    {-0.9375f, -1, 0.125f}, {0.5f, -1, 0.875f}, {0.375f, 0.875f, 1}, {-0.875f, 0.25f, -1}, {1, 1, 0.25f}, {0.5f, -1, -1}};
constexpr int SAMPLES = 24;

__global__ void sample(cudaTextureObject_t texture, bool layered, float *out) {
    float3 d = directions[threadIdx.x];
    out[threadIdx.x] = layered ? texCubemapLayered<float>(texture, d.x, d.y, d.z, threadIdx.x % 3) : texCubemap<float>(texture, d.x, d.y, d.z);
}

static void run(const char *label, bool layered, cudaTextureFilterMode filter, cudaTextureAddressMode mode, bool seamless) {
    int faces = layered ? 6 * LAYERS : 6;
    float texels[6 * LAYERS * SIDE * SIDE], *d, h[SAMPLES];
    for (int i = 0; i < faces * SIDE * SIDE; i++) texels[i] = i / (SIDE * SIDE) * 100 + i % (SIDE * SIDE);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(SIDE, SIDE, faces), cudaArrayCubemap | (layered ? cudaArrayLayered : 0));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels, SIDE * sizeof(float), SIDE, SIDE);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(SIDE, SIDE, faces);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    cudaTextureDesc sampling = {};
    for (auto &axis : sampling.addressMode) axis = mode;
    sampling.filterMode = filter;
    sampling.normalizedCoords = 1;
    sampling.seamlessCubemap = seamless;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaMalloc(&d, sizeof h);
    sample<<<1, SAMPLES>>>(texture, layered, d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%s:", label);
    for (float v : h) printf(" %.9g", v);
    printf("\n");
    cudaDestroyTextureObject(texture);
    cudaFreeArray(resource.res.array.array);
    cudaFree(d);
}

int main() {
    run("point", false, cudaFilterModePoint, cudaAddressModeClamp, false);
    run("linear, clamped", false, cudaFilterModeLinear, cudaAddressModeClamp, false);
    run("linear, wrapped", false, cudaFilterModeLinear, cudaAddressModeWrap, false);
    run("linear, seamless", false, cudaFilterModeLinear, cudaAddressModeClamp, true);
    run("layered, seamless", true, cudaFilterModeLinear, cudaAddressModeClamp, true);
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
