// The C library's common headers need no #include.
#include <cuda.h>

__global__ void square(int *x) {
    assert(*x == 7);
    *x *= *x;
}

int main() {
    int *x;
    char text[8];
    cudaMallocManaged(&x, sizeof *x);
    *x = atoi("7");
    square<<<ceil(1 / 256.0), 1>>>(x);
    cudaDeviceSynchronize();
    sprintf(text, "%d", *x);
    assert(strcmp(text, "49") == 0);
    fprintf(stdout, "%s\n", text);
}
