/* Constructors for the arguments of pitched and three-dimensional copies. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"
#include "host_defines.h"

__WL_BOTH struct cudaPitchedPtr make_cudaPitchedPtr(void *data, size_t pitch, size_t width, size_t height) {
    struct cudaPitchedPtr pointer = {data, pitch, width, height};
    return pointer;
}

__WL_BOTH struct cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
    struct cudaPos position = {x, y, z};
    return position;
}

__WL_BOTH struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    struct cudaExtent extent = {width, height, depth};
    return extent;
}

#endif
