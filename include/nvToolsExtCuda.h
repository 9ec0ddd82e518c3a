/* Where this header was before NVTX 3. */
#include "nvtx3/nvToolsExtCuda.h"
