// Transposes a square matrix in three ways. docs/tutorial.md follows them with the profiler.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void naive(const float *in, float *out, int n) {
    int x = blockIdx.x * 32 + threadIdx.x;
    int y = blockIdx.y * 32 + threadIdx.y;
    for (int k = 0; k < 32; k += 8) {
        float value = in[(y + k) * n + x];
        out[x * n + y + k] = value;
    }
}

template <int PITCH>
__global__ void tiled(const float *in, float *out, int n) {
    __shared__ float tile[32][PITCH];
    int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int k = 0, y = threadIdx.y; k < 4; k++, y += 8)
        tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int k = 0, y = threadIdx.y; k < 4; k++, y += 8)
        out[(left + y) * n + top + x] = tile[x][y];
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 4096;
    if (n < 32 || n > 4096 || n % 32) return puts("the side must be a multiple of 32, up to 4096"), 1;
    std::vector<float> matrix(n * n), result(n * n);
    for (int i = 0; i < n * n; i++) matrix[i] = i;
    size_t bytes = n * n * sizeof(float);
    float *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice);

    int wrong = 0;
    for (auto kernel : {naive, tiled<32>, tiled<33>}) {
        cudaMemset(out, 0, bytes);
        kernel<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in, out, n);
        cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost);
        for (int i = 0; i < n * n; i++) wrong += result[i] != matrix[i % n * n + i / n];
    }
    printf("%d wrong\n", wrong);
    cudaFree(in);
    cudaFree(out);
    return wrong != 0;
}
