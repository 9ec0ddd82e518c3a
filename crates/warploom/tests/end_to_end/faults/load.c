// Loads a file of PTX, runs one kernel of it on a pointer to a word, and prints the word or the error.
#include <cuda.h>
#include <stdio.h>

int main(int count, char **words) {
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr word;
    void *arguments[] = {&word};
    const char *name;
    int result;
    CUresult error;
    if ((error = cuInit(0)) || (error = cuDevicePrimaryCtxRetain(&context, 0)) || (error = cuCtxSetCurrent(context)) ||
        (error = cuMemAlloc(&word, 4096)) || (error = cuMemsetD8(word, 0, 4096)) || (error = cuModuleLoad(&module, words[1])) ||
        (error = cuModuleGetFunction(&kernel, module, count > 2 ? words[2] : "k")) ||
        (error = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, arguments, 0)) || (error = cuMemcpyDtoH(&result, word, 4))) {
        cuGetErrorName(error, &name);
        puts(name);
        return 1;
    }
    printf("%d\n", result);
}
