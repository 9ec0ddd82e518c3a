// A texture and a surface of each geometry, filled with floats that all differ.
#pragma once
#include <cuda.h>

#include <cstdio>

#include "inputs.h"

static void check(CUresult status, const char *log = "") {
  if (status == CUDA_SUCCESS) return;
  printf("error %d\n%s\n", (int)status, log);
  exit(1);
}

struct Geometry {
  std::string name;
  size_t width, height, depth;
  unsigned flags;
};

static const std::vector<Geometry> GEOMETRIES = {
    {"1d", THREADS, 0, 0, 0},
    {"2d", THREADS, 4, 0, 0},
    {"3d", THREADS, 4, 4, 0},
    {"a1d", THREADS, 0, 4, CUDA_ARRAY3D_LAYERED},
    {"a2d", THREADS, 4, 4, CUDA_ARRAY3D_LAYERED},
    {"cube", 8, 8, 6, CUDA_ARRAY3D_CUBEMAP},
    {"acube", 8, 8, 12, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_LAYERED}};

static CUDA_RESOURCE_DESC filled_array(const Geometry &g) {
  const CUDA_ARRAY3D_DESCRIPTOR shape = {g.width, g.height, g.depth, CU_AD_FORMAT_FLOAT, 4, g.flags | CUDA_ARRAY3D_SURFACE_LDST};
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
  check(cuArray3DCreate(&resource.res.array.hArray, &shape));

  CUDA_MEMCPY3D copy = {};
  copy.WidthInBytes = copy.srcPitch = 16 * g.width;
  copy.Height = copy.srcHeight = std::max<size_t>(g.height, 1);
  copy.Depth = std::max<size_t>(g.depth, 1);
  std::vector<float> texels(4 * g.width * copy.Height * copy.Depth);
  for (size_t i = 0; i < texels.size(); i++) texels[i] = i + 0.25f;
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels.data();
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = resource.res.array.hArray;
  check(cuMemcpy3D(&copy));
  return resource;
}

// For each geometry, the texture object and then the surface object.
static std::vector<u64> all_images() {
  std::vector<u64> objects;
  for (const Geometry &geometry : GEOMETRIES) {
    const CUDA_RESOURCE_DESC sampled = filled_array(geometry), written = filled_array(geometry);
    const CUDA_TEXTURE_DESC sampling = {{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP}};
    check(cuTexObjectCreate(&objects.emplace_back(), &sampled, &sampling, nullptr));
    check(cuSurfObjectCreate(&objects.emplace_back(), &written));
  }
  return objects;
}
