// Channel formats, extents, copies and sampling modes that arrays and textures refuse.
#include <cstdio>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

static cudaError_t allocate(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  cudaArray_t array;
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc(x, y, z, w, kind);
  return cudaMallocArray(&array, &channels, 8, 4);
}

static cudaError_t allocate(size_t width, size_t height, size_t depth, unsigned flags) {
  cudaArray_t array;
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  return cudaMalloc3DArray(&array, &channels, make_cudaExtent(width, height, depth), flags);
}

template <typename T>
static cudaError_t sample(cudaTextureReadMode read, cudaTextureFilterMode filter) {
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaMallocArray(&resource.res.array.array, &channels, 8, 4);
  cudaTextureDesc sampling = {};
  sampling.readMode = read;
  sampling.filterMode = filter;
  cudaTextureObject_t texture;
  return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}

int main() {
  TRY(allocate(32, 32, 32, 0, cudaChannelFormatKindFloat));
  TRY(allocate(8, 16, 0, 0, cudaChannelFormatKindSigned));
  TRY(allocate(8, 0, 0, 0, cudaChannelFormatKindFloat));
  TRY(allocate(64, 0, 0, 0, cudaChannelFormatKindFloat));
  TRY(allocate(0, 0, 0, 0, cudaChannelFormatKindNone));
  TRY(allocate(1 << 20, 1, 0, 0));
  TRY(allocate(4, 4, 0, cudaArrayLayered));
  TRY(allocate(4, 0, 3, cudaArrayLayered));
  TRY(allocate(4, 4, 5, cudaArrayCubemap));
  TRY(allocate(4, 5, 6, cudaArrayCubemap));
  TRY(allocate(4, 4, 12, cudaArrayCubemap | cudaArrayLayered));
  TRY(allocate(4, 4, 4, cudaArrayTextureGather));
  TRY(allocate(4, 4, 0, 0x10000));

  TRY(sample<float>(cudaReadModeNormalizedFloat, cudaFilterModePoint));
  TRY(sample<int>(cudaReadModeNormalizedFloat, cudaFilterModePoint));
  TRY(sample<int>(cudaReadModeNormalizedFloat, cudaFilterModeLinear));
  TRY(sample<int>(cudaReadModeElementType, cudaFilterModeLinear));
  TRY(sample<unsigned char>(cudaReadModeElementType, cudaFilterModeLinear));
  TRY(sample<short>(cudaReadModeNormalizedFloat, cudaFilterModeLinear));

  static char host[4096];
  char *device;
  cudaArray_t array;
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaMalloc(&device, 4096);
  cudaMallocArray(&array, &floats, 8, 4);
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 64, 36, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 1, host, 32, 32, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 16, 32, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 0, 32, 1, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyDefault));
  TRY(cudaMemcpy2DToArray(array, 1, 0, host, 32, 4, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 3, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 32, 32, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2DFromArray(host, 32, array, 0, 0, 32, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyToArray(array, 0, 0, host, 132, cudaMemcpyHostToDevice));

  cudaResourceDesc resource = {};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  TRY(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.array.array = array;
  TRY(cudaCreateSurfaceObject(&surface, &resource));
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {device + 4, floats, 64};
  TRY(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.res.linear = {device, floats, 64};
  TRY(cudaCreateSurfaceObject(&surface, &resource));
  resource.res.linear.desc = cudaCreateChannelDesc<int>();
  sampling.filterMode = cudaFilterModeLinear;
  TRY(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {device, floats, 3, 4, 12};
  TRY(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  TRY(cudaDeviceSynchronize());
}
