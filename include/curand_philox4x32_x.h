/* curand_kernel.h has all of the device interface. */
#include "curand_kernel.h"
