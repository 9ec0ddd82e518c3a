// The host checks a kernel's results with a product that overflows.
__global__ void square(int *x) { x[blockIdx.x] = unsigned(blockIdx.x) * blockIdx.x; }

int main() {
    const int count = 70000;
    int *x;
    cudaMallocManaged(&x, count * sizeof *x);
    square<<<count, 1>>>(x);
    cudaDeviceSynchronize();
    for (int i = 0; i < count; ++i)
        if (x[i] != i * i) return printf("%d\n", i), 1;
}
