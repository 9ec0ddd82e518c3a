/* The runtime API for C and C++ and, in a .cu file, the device language. The toolchain includes
 * this first in every .cu file, so what it includes must be quick to parse. */
#ifndef __CUDA_RUNTIME_H__ /* Programs test this name to learn that the runtime API is declared. */
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

#ifdef __WL_CUDA
#include "warploom/device/language.h"
#endif

#include "builtin_types.h"
#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "warploom/host/graphs.h"
#include "warploom/host/occupancy.h"
#include "warploom/host/overloads.h"
#endif

#ifdef __WL_CUDA
#include "warploom/device/launch.h"
#include "warploom/texture/fetch.h"
#include "warploom/texture/surface.h"
#endif

#endif
