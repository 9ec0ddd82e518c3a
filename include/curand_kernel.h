/* cuRAND's generators for kernels. Seeds, subsequences and offsets mean what they do to NVIDIA's. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"

#include <math.h>

#ifdef __cplusplus
extern "C++" {
#include "warploom/random/jumps.h"

#include "warploom/random/generators.h"
#include "warploom/random/distributions.h"
}
#endif

#endif
