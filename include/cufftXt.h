/* Of the extended interface of cuFFT we have what serves one device, and cufft.h declares that. */
#include "cufft.h"
