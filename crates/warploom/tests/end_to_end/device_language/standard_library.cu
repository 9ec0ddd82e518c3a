// Kernels call <cmath>, <algorithm> and cuComplex.h, and load and store with cache hints.
// flags: --expt-relaxed-constexpr -std=c++20
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cuComplex.h>
#include <limits>
#include <math_constants.h>
#include <memory>

__global__ void library(float x, int n) {
    printf("%.4f %.4f %.4f %.4f %.4f\n", std::sqrt(x), std::exp(n), std::pow(x, n), std::pow(n, 2), std::atan2(x, 2.0));
    printf("%lu %lu %lu %lu\n", sizeof std::sin(x), sizeof sin(x), sizeof std::log(n), sizeof std::abs(-3L));
    printf("%d %d %d %d %ld\n", std::isnan(x), isinf(x / (n - 3)), std::signbit(-x), std::isfinite(CUDART_INF_F), std::lround(x));
    printf("%g %g %g %d\n", std::fmod(7.5f * x, x + 1), std::floor(x), std::fabs(-x), std::abs(-n));
    std::array<int, 3> values = {n, 7, -n};
    printf("%d %d %d %g\n", std::min(n, 2), std::max(values[1], values[2]), std::clamp(9, 0, n), std::numeric_limits<float>::epsilon());
    printf("%.6f %.15f %g\n", CUDART_PI_F, CUDART_LN2, CUDART_PIO2_LO);

    cuDoubleComplex w = cuCdiv(cuCmul(make_cuDoubleComplex(x, n), make_cuDoubleComplex(1e200, 2e200)), make_cuDoubleComplex(-3e200, 4e200));
    printf("%.6f %.6f %.4f\n", cuCreal(w), cuCimag(w), cuCabsf(cuConjf(cuComplexDoubleToFloat(w))));
}

template <class T> __device__ void copy(T *data) {
    __stcg(data + 1, __ldg(data)), __stcs(data + 2, __ldca(data)), __stwt(data + 3, __ldcs(data)), __stwb(data + 4, __ldcv(data));
}

__global__ void hints(char *bytes) {
    copy((signed char *)bytes), copy((short *)(bytes + 96)), copy((uchar4 *)(bytes + 192)), copy((double *)(bytes + 288));
    copy((float2 *)(bytes + 384)), copy((int4 *)(bytes + 480));
    __shared__ int word;
    *(int *)__cvta_shared_to_generic(__cvta_generic_to_shared(&word)) = __ldcg((signed char *)bytes);
    printf("%d %u %u %u\n", word, __isShared(&word), __isGlobal(&word), __isGlobal(bytes));
}

int main() {
    library<<<1, 1>>>(2.5f, 3);
    char *bytes;
    cudaMallocManaged(&bytes, 576);
    std::unique_ptr<char, decltype(&cudaFree)> owner(bytes, &cudaFree);
    std::unique_ptr<void, decltype(&free)> other(malloc(1), &free);
    cudaDeviceSynchronize();
    for (int i = 0; i < 576; i++) bytes[i] = i * 7 - 100;
    hints<<<1, 1>>>(bytes);
    cudaDeviceSynchronize();
    unsigned hash = 0;
    for (int i = 0; i < 576; i++) hash = hash * 31 + (unsigned char)bytes[i];
    printf("hash=%08x, last error: %d\n", hash, (int)cudaGetLastError());
    return 0;
}
