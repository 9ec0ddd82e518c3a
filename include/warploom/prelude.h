// What every .cu file starts with. The toolchain precompiles this file.
#include <cuda_runtime.h>
