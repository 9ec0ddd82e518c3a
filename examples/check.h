// Nearly every CUDA call returns an error code. CHECK stops the program at the first one that fails.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((call), #call, __FILE__, __LINE__)

inline void check(cudaError_t status, const char *call, const char *file, int line) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, call, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

// How long the device takes over what `launch` gives it. A launch returns at once, so the host's
// clock would not tell: events are stamped by the device, in order with its work.
template <class Launch> float device_milliseconds(Launch launch) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    float milliseconds = 0;
    for (int run = 0; run < 2; run++) { // The first run also loads the kernel and warms the caches.
        CHECK(cudaEventRecord(start));
        launch();
        CHECK(cudaGetLastError());
        CHECK(cudaEventRecord(stop));
        CHECK(cudaEventSynchronize(stop));
        CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return milliseconds;
}

// Says whether the results were right, and gives the program's exit status.
inline int verdict(bool right) {
    puts(right ? "The results are right." : "The results are WRONG.");
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
