// Texture and surface objects refuse bad descriptors, give good ones back, and fetch zeros where there is nothing.
#include <cstdio>

__global__ void fetch(cudaTextureObject_t texture, int *out) { out[threadIdx.x] = tex1Dfetch<int>(texture, (int)threadIdx.x - 2); }

static void attempt(const char *label, const cudaResourceDesc &resource, const cudaTextureDesc &sampling = {}, const cudaResourceViewDesc *view = nullptr) {
    cudaTextureObject_t texture = 0;
    printf("%s: %d\n", label, (int)cudaCreateTextureObject(&texture, &resource, &sampling, view));
    cudaDestroyTextureObject(texture);
    cudaGetLastError();
}

int main() {
    int *memory, *out, host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cudaMalloc(&memory, 1 << 16);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    auto linear = [&](void *start, size_t bytes) {
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear = {start, format, bytes};
        return resource;
    };
    auto pitched = [&](void *start, size_t width, size_t height, size_t pitch) {
        cudaResourceDesc resource = {};
        resource.resType = cudaResourceTypePitch2D;
        resource.res.pitch2D = {start, format, width, height, pitch};
        return resource;
    };
    attempt("linear", linear(memory, 64));
    attempt("linear, null", linear(nullptr, 64));
    attempt("linear, empty", linear(memory, 0));
    attempt("linear, 4 bytes in", linear(memory + 1, 64));
    attempt("linear, 256 bytes in", linear(memory + 64, 64));
    attempt("linear, 512 bytes in", linear(memory + 128, 64));
    attempt("linear, part of an element", linear(memory, 66));
    attempt("linear, past the allocation", linear(memory, 1 << 17));
    attempt("linear, too long", linear(memory, 1ULL << 36));
    attempt("pitched", pitched(memory, 5, 4, 32));
    attempt("pitched, odd pitch", pitched(memory, 5, 4, 20));
    attempt("pitched, row longer than pitch", pitched(memory, 9, 4, 32));
    attempt("pitched, 32 bytes in", pitched(memory + 8, 5, 4, 32));
    attempt("pitched, no rows", pitched(memory, 5, 0, 32));

    cudaResourceDesc array = {};
    array.resType = cudaResourceTypeArray;
    cudaMallocArray(&array.res.array.array, &format, 8, 4);
    cudaTextureDesc filtered = {}, normalised = {};
    filtered.filterMode = cudaFilterModeLinear;
    normalised.readMode = cudaReadModeNormalizedFloat;
    attempt("filtered integers", array, filtered);
    attempt("normalised 32 bits", array, normalised);
    const cudaResourceViewDesc bytes = {cudaResViewFormatUnsignedChar4, 8, 4}, wide = {cudaResViewFormatFloat2, 8, 4}, narrow = {cudaResViewFormatFloat1, 4, 4};
    attempt("view as bytes", array, {}, &bytes);
    attempt("view with larger texels", array, {}, &wide);
    attempt("view of another width", array, {}, &narrow);

    cudaSurfaceObject_t surface = 0;
    cudaResourceDesc resource = linear(memory, 16), back = {};
    printf("surface of linear memory: %d\n", (int)cudaCreateSurfaceObject(&surface, &resource));
    printf("surface of an array without the flag: %d\n", (int)cudaCreateSurfaceObject(&surface, &array));
    printf("destroying no surface: %d\n", (int)cudaDestroySurfaceObject(0));
    cudaGetLastError();

    cudaTextureObject_t texture = 0;
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = cudaAddressModeClamp;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    cudaGetTextureObjectResourceDesc(&back, texture);
    printf("given back: type=%d same memory=%d bytes=%zu\n", (int)back.resType, back.res.linear.devPtr == memory, back.res.linear.sizeInBytes);
    fetch<<<1, 8>>>(texture, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    printf("fetched:");
    for (int v : host) printf(" %d", v);
    printf("\nlast error: %d\n", (int)cudaGetLastError());
    return 0;
}
