// Launches that all cores share, with whole warps on neighbouring elements. Each bug is in one warp, far into the grid.
const int N = 1 << 18, LATE = N - 4096;

__global__ void fill(int *a) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i != LATE + 7) a[i] = i;
}

__global__ void twice(const int *a, int *b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    b[i] = 2 * a[i]; // BUG: uninitialised
}

__global__ void shift(const int *b, int *c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = b[i + 1] != 0; // BUG: out-of-bounds
}

__global__ void overlap(int *b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    b[i / 32 == LATE / 32 ? i - 1 : i] = -i; // BUG: race
}

// This one races from the start.
__global__ void rotate(int *b) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    b[i] = b[(i + 256) % N] + i; // BUG: race
}

int main(int argc, char **argv) {
    int *a, *b;
    cudaMalloc(&a, N * sizeof *a);
    cudaMalloc(&b, N * sizeof *b);
    if (argv[1][0] == 'l') {
        fill<<<N / 256, 256>>>(a);
        twice<<<N / 256, 256>>>(a, b);
        overlap<<<N / 256, 256>>>(b);
    }
    cudaMemset(b, 0, N * sizeof *b);
    rotate<<<N / 256, 256>>>(b);
    if (argv[1][0] == 'l') shift<<<N / 256, 256>>>(b, a);
    cudaDeviceSynchronize();
    cudaFree(a);
    cudaFree(b);
}
