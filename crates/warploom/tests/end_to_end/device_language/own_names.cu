// A program may define names that CUDA once had.
#include <cassert>

struct texture { int colour; };
__device__ int surface = 3;

float saturate(float x) { return x; }

__global__ void shade(texture t) { assert(min(t.colour, surface) == 3); }

int main() {
    shade<<<1, 1>>>(texture{int(saturate(7))});
    return cudaDeviceSynchronize();
}
