// Copies into, between and out of arrays, also those that wrap around rows, and what arrays and textures say of themselves.
#include <cstdio>
#include <initializer_list>

#define TRY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

static void print(cudaArray_t array) {
  short cells[4][5];
  TRY(cudaMemcpy2DFromArray(cells, sizeof cells[0], array, 0, 0, sizeof cells[0], 4, cudaMemcpyDeviceToHost));
  for (auto &row : cells) printf("  %3d %3d %3d %3d %3d\n", row[0], row[1], row[2], row[3], row[4]);
}

int main() {
  short source[60], zeros[20] = {}, run[9], *device;
  for (int i = 0; i < 60; i++) source[i] = i + 1;
  cudaMalloc(&device, sizeof source);
  cudaMemcpy(device, source, sizeof source, cudaMemcpyHostToDevice);
  const cudaChannelFormatDesc shorts = cudaCreateChannelDesc<short>();
  cudaArray_t a, b, volume;
  for (cudaArray_t *array : {&a, &b}) {
    cudaMallocArray(array, &shorts, 5, 4);
    cudaMemcpyToArray(*array, 0, 0, zeros, sizeof zeros, cudaMemcpyHostToDevice);
  }
  TRY(cudaMemcpyToArray(a, 6, 0, source, 28, cudaMemcpyHostToDevice));
  print(a);
  TRY(cudaMemcpyFromArray(run, a, 8, 1, sizeof run, cudaMemcpyDeviceToHost));
  printf("  %d %d %d\n", run[0], run[1], run[8]);
  TRY(cudaMemcpyArrayToArray(b, 2, 1, a, 8, 0, 20));
  print(b);
  TRY(cudaMemcpy2DToArrayAsync(b, 4, 0, device + 30, 14, 6, 2, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy2DArrayToArray(b, 0, 2, a, 6, 1, 4, 2));
  print(b);

  TRY(cudaMalloc3DArray(&volume, &shorts, make_cudaExtent(5, 4, 3)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(source, 10, 5, 4);
  copy.dstArray = volume;
  copy.extent = make_cudaExtent(5, 4, 3);
  copy.kind = cudaMemcpyHostToDevice;
  TRY(cudaMemcpy3D(&copy));
  copy = {volume, {1, 2, 2}, {}, a, {2, 0, 0}, {}, {3, 2, 1}, cudaMemcpyDeviceToDevice};
  TRY(cudaMemcpy3D(&copy));
  print(a);

  cudaChannelFormatDesc channels;
  cudaExtent extent;
  unsigned flags;
  TRY(cudaArrayGetInfo(&channels, &extent, &flags, a));
  printf("  %d %d kind %d, %zu x %zu x %zu, flags %u\n", channels.x, channels.y, channels.f, extent.width, extent.height,
         extent.depth, flags);
  cudaMipmappedArray_t pyramid;
  cudaArray_t level;
  TRY(cudaMallocMipmappedArray(&pyramid, &shorts, make_cudaExtent(20, 6, 0), 4));
  TRY(cudaGetMipmappedArrayLevel(&level, pyramid, 3));
  TRY(cudaArrayGetInfo(nullptr, &extent, nullptr, level));
  printf("  %zu x %zu x %zu\n", extent.width, extent.height, extent.depth);
  TRY(cudaGetMipmappedArrayLevel(&level, pyramid, 4));

  cudaResourceDesc resource = {}, stored_resource;
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {device, cudaCreateChannelDesc<float2>(), 64};
  cudaTextureDesc sampling = {}, stored;
  cudaTextureObject_t texture;
  TRY(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  TRY(cudaGetTextureObjectResourceDesc(&stored_resource, texture));
  TRY(cudaGetTextureObjectTextureDesc(&stored, texture));
  printf("  same memory %d, %zu bytes, second channel %d, read mode %d\n", stored_resource.res.linear.devPtr == device,
         stored_resource.res.linear.sizeInBytes, stored_resource.res.linear.desc.y, stored.readMode);
  TRY(cudaDestroyTextureObject(texture));
  TRY(cudaFreeMipmappedArray(pyramid));
  TRY(cudaFreeArray(a));
}
