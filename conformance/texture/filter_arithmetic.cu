// Blends of arbitrary texels at arbitrary places give exactly the hardware's bits, in every format and dimension.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int SAMPLES = 2000, W = 13, H = 7, D = 5;

static unsigned next_random() {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state >> 32;
}

__global__ void sample(cudaTextureObject_t texture, int dimensions, const float3 *at, float4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float3 p = at[i];
    out[i] = dimensions == 1 ? tex1D<float4>(texture, p.x) : dimensions == 2 ? tex2D<float4>(texture, p.x, p.y) : tex3D<float4>(texture, p.x, p.y, p.z);
}

// Floats are spread over sixteen powers of two, so that the filter has bits to drop.
static unsigned channel(cudaChannelFormatKind kind, int bits) {
    unsigned r = next_random();
    if (kind != cudaChannelFormatKindFloat) return r;
    return bits == 32 ? (r & 0x87ffffff) | 0x38000000 : r & 0xbfff;
}

static unsigned run(cudaChannelFormatKind kind, int bits, int dimensions, int mode, cudaTextureFilterMode filter) {
    std::vector<char> texels(W * H * D * bits / 2);
    for (size_t i = 0; i < texels.size(); i += bits / 8) {
        unsigned value = channel(kind, bits);
        memcpy(&texels[i], &value, bits / 8);
    }
    cudaChannelFormatDesc format = cudaCreateChannelDesc(bits, bits, bits, bits, kind);
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(W, dimensions > 1 ? H : 0, dimensions > 2 ? D : 0));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), W * bits / 2, W, H);
    copy.dstArray = resource.res.array.array;
    copy.extent = make_cudaExtent(W, dimensions > 1 ? H : 1, dimensions > 2 ? D : 1);
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    cudaTextureDesc sampling = {};
    for (auto &axis : sampling.addressMode) axis = (cudaTextureAddressMode)mode;
    sampling.filterMode = filter;
    sampling.normalizedCoords = 1;
    sampling.readMode = kind == cudaChannelFormatKindFloat ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    sampling.borderColor[0] = 0.3f, sampling.borderColor[1] = -0.7f, sampling.borderColor[2] = 2.5f;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);

    float3 *at;
    float4 *out;
    cudaMallocManaged(&at, SAMPLES * sizeof *at);
    cudaMallocManaged(&out, SAMPLES * sizeof *out);
    auto coordinate = [] { return (int)(next_random() >> 8) / 8388608.0f - 0.5f; };
    for (int i = 0; i < SAMPLES; i++) at[i].x = coordinate(), at[i].y = coordinate(), at[i].z = coordinate();
    // Texel edges, as programs compute them, and coordinates that are no place at all.
    for (int i = 0; i < W; i++) at[i].x = i / (float)W;
    at[W].x = NAN, at[W + 1].x = INFINITY, at[W + 2].x = -1e30f, at[W + 3].x = -1e-40f;
    sample<<<SAMPLES / 100, 100>>>(texture, dimensions, at, out);
    cudaDestroyTextureObject(texture);
    cudaDeviceSynchronize();

    unsigned hash = 0, word;
    for (int i = 0; i < 4 * SAMPLES; i++) memcpy(&word, (char *)out + 4 * i, 4), hash = (hash ^ hash >> 15) * 31 + word;
    cudaFree(at);
    cudaFree(out);
    cudaFreeArray(resource.res.array.array);
    return hash;
}

int main() {
    const struct { const char *name; cudaChannelFormatKind kind; int bits; } formats[] = {
        {"float", cudaChannelFormatKindFloat, 32}, {"half", cudaChannelFormatKindFloat, 16}, {"uchar", cudaChannelFormatKindUnsigned, 8},
        {"char", cudaChannelFormatKindSigned, 8}, {"ushort", cudaChannelFormatKindUnsigned, 16}, {"short", cudaChannelFormatKindSigned, 16}};
    printf("columns: wrap, clamp, mirror and border, each with point and linear filtering\n");
    for (auto f : formats) {
        for (int dimensions = 1; dimensions <= 3; dimensions++) {
            printf("%-6s %d-D:", f.name, dimensions);
            for (int mode = 0; mode < 4; mode++)
                for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) printf(" %08x", run(f.kind, f.bits, dimensions, mode, filter));
            printf("\n");
        }
    }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
