// Defines the 16-bit type that the macros listed in types.h describe, and then forgets them.

#include "types.h"

#include "arithmetic.h"
#ifdef __WL_CUDA
#include "device.h"
#endif

#undef __WL_ONE
#undef __WL_TWO
#undef __WL_RAW
#undef __WL_RAW2
#undef __WL_OPS
#undef __WL_NAME
#undef __WL_ROUND
#undef __WL_NO_CONVERSIONS
#undef __WL_NO_OPERATORS
#undef __WL_NO_PAIR_OPERATORS
