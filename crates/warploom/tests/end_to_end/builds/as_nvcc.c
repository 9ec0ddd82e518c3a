/* Registers and launches a kernel as the host code from NVIDIA's nvcc does. The argument says how the program was
 * built: `whole` with PTX, `machine` without, or `separate`, where only the units before the device link have PTX. */
#include <cuda_runtime_api.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void **__cudaRegisterFatBinary(void *), __cudaRegisterFatBinaryEnd(void **);
void __cudaRegisterFunction(void **, const void *, char *, const char *, int, void *, void *, void *, void *, int *);
int __cudaGetKernel(void **, const void *), __cudaLaunchKernel(void *, dim3, dim3, void **, size_t, void *);

#define HEAD ".version 9.0\n.target sm_75\n.address_size 64\n"
#define ANSWER ".func (.param .b32 out) answer()"
#define BODY "{ st.param.b32 [out], 42; ret; }\n"
#define KERNEL \
    ".visible .entry k(.param .u64 p) { .reg .b32 v; .reg .b64 a; .param .b32 r;\n" \
    "call.uni (r), answer, (); ld.param.b32 v, [r]; ld.param.u64 a, [p]; st.u32 [a], v; ret; }\n"
enum { PTX = 1, MACHINE_CODE };

static uint64_t *container(uint64_t kind, const char *text) {
    uint64_t size = strlen(text) / 8 * 8 + 8, *words = calloc(96 + size, 1);
    words[0] = 0x00100001BA55ED50, words[1] = 80 + size;
    words[2] = 80ull << 32 | 0x01010000 | kind, words[3] = size, words[5] = 75ull << 32, words[7] = 0x11;
    strcpy((char *)&words[12], text);
    return words;
}

int main(int count, char **arguments) {
    void *units[] = {container(PTX, HEAD ".extern " ANSWER ";\n" KERNEL), container(PTX, HEAD ".visible " ANSWER BODY), 0};
    struct { int magic, version; void *container, *units; } wrapper = {0x466243B1, 1, container(MACHINE_CODE, "\177ELF")};
    if (!strcmp(arguments[1], "whole")) wrapper.container = container(PTX, HEAD ANSWER BODY KERNEL);
    if (!strcmp(arguments[1], "separate")) wrapper.version = 2, wrapper.units = units;

    static char stub;
    void **image = __cudaRegisterFatBinary(&wrapper), *kernel, *device, *parameters[] = {&device};
    __cudaRegisterFunction(image, &stub, "k", "k", -1, 0, 0, 0, 0, 0);
    __cudaRegisterFatBinaryEnd(image);
    int answer = 0;
    dim3 one = {1, 1, 1};
    cudaMalloc(&device, sizeof answer);
    if (__cudaGetKernel(&kernel, &stub) || __cudaLaunchKernel(kernel, one, one, parameters, 0, 0)) return 1;
    cudaMemcpy(&answer, device, sizeof answer, cudaMemcpyDeviceToHost);
    printf("%d", answer);
}
