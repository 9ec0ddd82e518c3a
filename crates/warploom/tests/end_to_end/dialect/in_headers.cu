// The rules reach into headers, and a global's constructor can already use kernels and managed variables.
#include "in_headers.cuh"

#include <cassert>

struct Early {
    Early() {
        total = 1000;
        LAUNCH(add_lanes, 3)();
        cudaDeviceSynchronize();
    }
} early;

int main() { assert(total == 1000 + 0 + 11 + 22); }
