// Jumps past initialisers of every kind, pointers used as numbers, and pragmas with no loop.
#include <cassert>

#define UNROLL _Pragma("unroll")

__global__ void probe(int *out, const char *text) {
    int t = threadIdx.x;
    switch (t) {
    case 0:
        int a = t + 3, *p = &a, later;
        const float3 v = make_float3(a, 2, 0);
        out[t] = *p * v.y;
        break;
    case 1:
        auto half = 0.5f;
        later = 14;
        out[t] = later * half;
        break;
    default:
        if (t == 3) break;
        unsigned low = (unsigned)out % 16 + reinterpret_cast<int>(out + 1) % 16;
        UNROLL if (text == '\0' && 0 < out) out[t] = low;
    }
#pragma unroll
}

int main() {
    int *out;
    cudaMallocManaged(&out, 4 * sizeof(int));
    out[3] = -1;
    probe<<<{1, 1}, {4}>>>(out, nullptr);
    assert(cudaDeviceSynchronize() == cudaSuccess);
    assert(out[0] == 6 && out[1] == 7 && out[2] == 4 && out[3] == -1);
}
