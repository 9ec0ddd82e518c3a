/* Describes the devices that WARPLOOM_DEVICE and WARPLOOM_MODEL select, as any CUDA program would see them.
 * Each has a line with its name, a tab, its UUID, a tab, its bytes of memory, and its attributes from number 1 on.
 * With an argument, it prints only the lowest compute capability among them. */
#include <cuda_runtime_api.h>
#include <stdio.h>

static void describe(int number, const struct cudaDeviceProp *device) {
    printf("%s\tGPU", device->name);
    for (int at = 0; at < 16; at++)
        printf("%s%02x", at == 0 || at == 4 || at == 6 || at == 8 || at == 10 ? "-" : "", device->uuid.bytes[at] & 0xff);
    printf("\t%zu", device->totalGlobalMem);
    for (int attribute = 1; attribute < cudaDevAttrMax; attribute++) {
        int value = 0;
        cudaDeviceGetAttribute(&value, (enum cudaDeviceAttr)attribute, number);
        printf(" %d", value);
    }
    printf("\n");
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
