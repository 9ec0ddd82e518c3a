// sust.p converts to a surface's format, and sured combines atomically. CUDA C++ has functions for neither.
#include <cstdio>
#include <cstring>

__global__ void store(cudaSurfaceObject_t s, uint4 a, uint4 b) {
    asm volatile("sust.p.2d.v4.b32.trap [%0, {1, 1}], {%1, %2, %3, %4};" ::"l"(s), "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w));
    asm volatile("sust.p.2d.v2.b32.clamp [%0, {9, 1}], {%1, %2};" ::"l"(s), "r"(b.x), "r"(b.y));
    asm volatile("sust.p.2d.b32.zero [%0, {0, 1}], {%1};" ::"l"(s), "r"(b.z));
    asm volatile("sust.p.2d.b32.zero [%0, {-1, 1}], {%1};" ::"l"(s), "r"(b.w));
}

#define REDUCE(what, x, kind, value) asm volatile(what " [%0, {%1, %2}], %3;" ::"l"(s), "r"(x), "r"(1), kind(value))

__global__ void reduce_bytes(cudaSurfaceObject_t s) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    REDUCE("sured.b.add.2d.u32.trap", 0, "r", i);
    REDUCE("sured.b.min.2d.s32.trap", 4, "r", 5 - i);
    REDUCE("sured.b.max.2d.u32.trap", 8, "r", 5 - i);
    REDUCE("sured.b.and.2d.b32.trap", 12, "r", ~(1 << i % 5));
    REDUCE("sured.b.or.2d.b32.trap", 16, "r", 1 << i % 12);
    REDUCE("sured.b.add.2d.u32.zero", 400, "r", 1);
    REDUCE("sured.b.add.2d.u32.clamp", 400, "r", 1);
}

__global__ void reduce_wide(cudaSurfaceObject_t s) {
    long long i = blockIdx.x * blockDim.x + threadIdx.x;
    REDUCE("sured.b.add.2d.u64.trap", 8, "l", i << 28);
}

__global__ void reduce_texels(cudaSurfaceObject_t s) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    REDUCE("sured.p.add.2d.b32.trap", 0, "r", i);
    REDUCE("sured.p.min.2d.b32.trap", 1, "r", 5 - i);
    REDUCE("sured.p.max.2d.b32.trap", 2, "r", 5 - i);
    REDUCE("sured.p.or.2d.b32.clamp", 77, "r", 1 << i % 12);
}

__global__ void in_row(cudaSurfaceObject_t s) {
    asm volatile("sust.p.1d.b32.trap [%0, {1}], {%1};" ::"l"(s), "r"(5));
    asm volatile("sured.b.add.1d.u32.trap [%0, {8}], %1;" ::"l"(s), "r"(3));
}

__global__ void in_volume(cudaSurfaceObject_t s) {
    asm volatile("sust.p.3d.b32.trap [%0, {1, 1, 1, 0}], {%1};" ::"l"(s), "r"(5));
    asm volatile("sured.b.add.3d.u32.trap [%0, {8, 1, 1, 0}], %1;" ::"l"(s), "r"(3));
}

// Runs `launch` on a surface whose bytes start as 0x11, and prints its last row.
template <class Launch> static void show(const char *name, cudaChannelFormatDesc format, cudaExtent extent, Launch launch) {
    unsigned char bytes[256];
    memset(bytes, 0x11, sizeof bytes);
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, cudaArraySurfaceLoadStore);
    extent.height += !extent.height, extent.depth += !extent.depth;
    size_t channel = format.x / 8, row = extent.width * (format.x + format.y + format.z + format.w) / 8;
    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = out.dstPtr = {bytes, row, extent.width, extent.height};
    in.dstArray = out.srcArray = resource.res.array.array;
    in.extent = out.extent = extent;
    in.kind = cudaMemcpyHostToDevice, out.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&in);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    launch(surface);
    cudaError_t error = cudaMemcpy3D(&out);
    printf("%s:", name);
    for (size_t end = row * extent.height * extent.depth, at = end - row; at < end; at += channel) {
        unsigned value = 0;
        memcpy(&value, bytes + at, channel);
        printf(" %x", value);
    }
    printf(" %s\n", cudaGetErrorName(error));
}

int main() {
    auto integers = [](cudaSurfaceObject_t s) { store<<<1, 1>>>(s, {7, 300, -5u, 70000}, {-200u, -70000u, 129, 1}); };
    // 1.5, a third, -70000, a number halfway between two halves; 1e-6, a NaN, 0.7.
    auto floats = [](cudaSurfaceObject_t s) {
        store<<<1, 1>>>(s, {0x3fc00000, 0x3eaaaaab, 0xc788b800, 0x3f803000}, {0x358637bd, 0x7fc00000, 0x3f333333, 1});
    };
    show("uchar4", cudaCreateChannelDesc<uchar4>(), {3, 2, 0}, integers);
    show("char4", cudaCreateChannelDesc<char4>(), {3, 2, 0}, integers);
    show("ushort4", cudaCreateChannelDesc<ushort4>(), {3, 2, 0}, integers);
    show("short4", cudaCreateChannelDesc<short4>(), {3, 2, 0}, integers);
    show("int2", cudaCreateChannelDesc<int2>(), {3, 2, 0}, integers);
    show("uint", cudaCreateChannelDesc<unsigned>(), {3, 2, 0}, integers);
    show("half4", {16, 16, 16, 16, cudaChannelFormatKindFloat}, {3, 2, 0}, floats);
    show("float4", cudaCreateChannelDesc<float4>(), {3, 2, 0}, floats);
    show("row", cudaCreateChannelDesc<unsigned>(), {4, 0, 0}, [](auto s) { in_row<<<1, 1>>>(s); });
    show("volume", cudaCreateChannelDesc<unsigned>(), {4, 2, 2}, [](auto s) { in_volume<<<1, 1>>>(s); });
    show("bytes", cudaCreateChannelDesc<unsigned>(), {6, 2, 0}, [](auto s) { reduce_bytes<<<8, 64>>>(s); });
    show("wide", cudaCreateChannelDesc<uint2>(), {2, 2, 0}, [](auto s) { reduce_wide<<<8, 64>>>(s); });
    show("unsigned texels", cudaCreateChannelDesc<unsigned>(), {4, 2, 0}, [](auto s) { reduce_texels<<<8, 64>>>(s); });
    show("signed texels", cudaCreateChannelDesc<int>(), {4, 2, 0}, [](auto s) { reduce_texels<<<8, 64>>>(s); });
}
