// Lesson 1: ask what the device is. Its limits shape every launch in the later lessons.
#include "check.h"

int main() {
    int count;
    CHECK(cudaGetDeviceCount(&count));
    for (int number = 0; number < count; number++) {
        cudaDeviceProp device;
        CHECK(cudaGetDeviceProperties(&device, number));
        const int *block = device.maxThreadsDim, *grid = device.maxGridSize;
        printf("Device %d: %s\n", number, device.name);
        printf("  compute capability       %d.%d\n", device.major, device.minor);
        printf("  multiprocessors          %d\n", device.multiProcessorCount);
        printf("  threads in a warp        %d\n", device.warpSize);
        printf("  threads in a block       up to %d\n", device.maxThreadsPerBlock);
        printf("  block shape              up to %d x %d x %d\n", block[0], block[1], block[2]);
        printf("  grid shape               up to %d x %d x %d\n", grid[0], grid[1], grid[2]);
        printf("  global memory            %zu MiB\n", device.totalGlobalMem >> 20);
        printf("  constant memory          %zu KiB\n", device.totalConstMem >> 10);
        printf("  shared memory per block  %zu KiB\n", device.sharedMemPerBlock >> 10);
    }
}
