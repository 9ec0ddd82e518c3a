/* Describes the devices of the kind that WARPLOOM_DEVICE selects, as any CUDA program would see them.
 * With an argument, it prints only the lowest compute capability among them. */
#include <cuda_runtime_api.h>
#include <stdio.h>

static void describe(int number, const struct cudaDeviceProp *device) {
    printf("device %d: %s\n", number, device->name);
    printf("  compute capability   %d.%d\n", device->major, device->minor);
    printf("  multiprocessors      %d\n", device->multiProcessorCount);
    printf("  global memory        %zu MiB\n", device->totalGlobalMem >> 20);
    printf("  shared memory        %zu KiB a block (%zu KiB on request)\n", device->sharedMemPerBlock >> 10,
           device->sharedMemPerBlockOptin >> 10);
    printf("  constant memory      %zu KiB\n", device->totalConstMem >> 10);
    printf("  threads              %d a block, %d a warp\n", device->maxThreadsPerBlock, device->warpSize);
}

int main(int argc, char **argv) {
    int count = 0, lowest = 0;
    (void)argv;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return 1;
    for (int number = 0; number < count; number++) {
        struct cudaDeviceProp device;
        if (cudaGetDeviceProperties(&device, number) != cudaSuccess) return 1;
        int capability = 10 * device.major + device.minor;
        if (number == 0 || capability < lowest) lowest = capability;
        if (argc == 1) describe(number, &device);
    }
    if (argc > 1) printf("%d", lowest);
    return 0;
}
