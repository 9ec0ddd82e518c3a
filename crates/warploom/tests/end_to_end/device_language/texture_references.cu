// Texture and surface references, which nvcc accepted before CUDA 12, read what is bound to them.
#include <cassert>

texture<float> linear;
static texture<uchar2, cudaTextureType2D, cudaReadModeNormalizedFloat> image(0, cudaFilterModeLinear);
surface<void, cudaSurfaceType2D> canvas;

__device__ float through_argument(texture<float> reference, int i) { return tex1Dfetch(reference, i); }

__global__ void paint() { surf2Dwrite(make_uchar2(threadIdx.x * 102, threadIdx.y * 255), canvas, threadIdx.x * 2, threadIdx.y); }

__global__ void sample() {
    assert(fabsf(tex2D(image, 1.0f, 0.5f).x - 0.2f) < 0.001f);
    assert(fabsf(tex2D(image, 0.5f, 1.0f).y - 0.5f) < 0.001f);
    assert(fabsf(tex2D(image, 9.0f, 0.5f).x - 0.4f) < 0.001f);
}

__global__ void fetch(int skipped, float first) {
    assert(tex1Dfetch(linear, skipped) == first && through_argument(linear, skipped + 2) == first + 2);
}

int main() {
    float values[] = {10, 11, 12, 13, 14, 15}, *device;
    cudaMalloc(&device, sizeof values);
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
    cudaBindTexture(0, linear, device, sizeof values);
    fetch<<<1, 1>>>(0, 10);
    size_t offset;
    cudaBindTexture(&offset, linear, device + 3, 3 * sizeof(float));
    fetch<<<1, 1>>>(offset / sizeof(float), 13);
    cudaUnbindTexture(linear);

    cudaArray_t array;
    cudaMallocArray(&array, &image.channelDesc, 2, 2, cudaArraySurfaceLoadStore);
    cudaBindSurfaceToArray(canvas, array);
    paint<<<1, dim3(2, 2)>>>();
    cudaBindTextureToArray(image, array);
    sample<<<1, 1>>>();
    return cudaDeviceSynchronize() || cudaGetLastError();
}
