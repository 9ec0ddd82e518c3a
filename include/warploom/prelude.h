// What every .cu file starts with. The toolchain precompiles this file.
#include <cuda_runtime.h>

namespace __warploom {
// The toolchain puts this in place of a call that device code cannot make. T is what the call would give.
template <class T> __WL_BOTH T host_only() { __builtin_trap(); }
} // namespace __warploom
