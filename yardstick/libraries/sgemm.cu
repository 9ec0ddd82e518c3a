// Times cublasSgemm and OpenBLAS's sgemm in turn, on all cores, and prints ours as a share of OpenBLAS's speed.
//
//     warploom run --device cpu -O2 yardstick/libraries/sgemm.cu -lcublas -- [path to libopenblas.so.0]
//
// The exit status is 1 if the results differ, or if the geometric mean is below 0.8.
#include <cublas_v2.h>
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>

using Clock = std::chrono::steady_clock;
using Sgemm = void(int order, int op_a, int op_b, int m, int n, int k, float alpha, const float *a, int lda,
                   const float *b, int ldb, float beta, float *c, int ldc);

// The least time of some calls, after a pause in which the other library's threads stop spinning.
template <class Call> double least_seconds(Call call) {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    double least = INFINITY;
    const auto end = Clock::now() + std::chrono::milliseconds(200);
    for (int calls = 0; calls < 2 || Clock::now() < end; calls++) {
        const auto start = Clock::now();
        call();
        least = std::min(least, std::chrono::duration<double>(Clock::now() - start).count());
    }
    return least;
}

int main(int count, char **arguments) {
    void *openblas = dlopen(count > 1 ? arguments[1] : "libopenblas.so.0", RTLD_NOW);
    if (!openblas) return fprintf(stderr, "%s\n", dlerror()), 1;
    const auto sgemm = (Sgemm *)dlsym(openblas, "cblas_sgemm");
    printf("%s\n%6s %10s %10s %6s   (GFLOP/s)\n", ((char *(*)())dlsym(openblas, "openblas_get_config"))(), "n",
           "warploom", "OpenBLAS", "ratio");
    cublasHandle_t handle;
    cublasCreate(&handle);
    const int sizes[] = {256, 512, 1000, 2048}, by_columns = 102, plain = 111;
    double product = 1;
    for (int n : sizes) {
        const int size = n * n;
        const float one = 1, zero = 0;
        std::vector<float> factors(2 * size), theirs(size), ours(size);
        for (int i = 0; i < 2 * size; i++) factors[i] = (i * 7 + i / 11) % 9 - 4;
        float *device;
        cudaMalloc(&device, 3 * size * sizeof(float));
        cublasSetVector(2 * size, sizeof(float), factors.data(), 1, device, 1);
        double our_time = INFINITY, their_time = INFINITY;
        for (int round = 0; round < 3; round++) {
            our_time = std::min(our_time, least_seconds([&] {
                cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, device, n, device + size, n, &zero,
                            device + 2 * size, n);
                cudaDeviceSynchronize();
            }));
            their_time = std::min(their_time, least_seconds([&] {
                sgemm(by_columns, plain, plain, n, n, n, 1, &factors[0], n, &factors[size], n, 0, &theirs[0], n);
            }));
        }
        cublasGetVector(size, sizeof(float), device + 2 * size, 1, ours.data(), 1);
        cudaFree(device);
        if (ours != theirs) return fprintf(stderr, "the results for %d differ\n", n), 1;
        const double work = 2e-9 * size * n;
        printf("%6d %10.1f %10.1f %6.2f\n", n, work / our_time, work / their_time, their_time / our_time);
        product *= their_time / our_time;
    }
    const double mean = std::pow(product, 1.0 / std::size(sizes));
    printf("geometric mean %.2f\n", mean);
    return mean < 0.8;
}
