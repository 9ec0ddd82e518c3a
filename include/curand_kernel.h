/* cuRAND's generators for kernels. Seeds, subsequences and offsets mean what they do to NVIDIA's. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"

#include <math.h>

#define CURAND_2POW32_INV 2.3283064e-10f
#define CURAND_2POW32_INV_DOUBLE 2.3283064365386963e-10
#define CURAND_2PI 6.2831855f

#ifdef __cplusplus
extern "C++" {
#include "warploom/random/jumps.h"

#include "warploom/random/generators.h"
#include "warploom/random/distributions.h"
}
#endif

#endif
