// Cooperative groups: sets of threads that synchronise and exchange values.
#pragma once

#include "cuda_runtime.h"

#ifdef __WL_CUDA
#include "warploom/groups/block_and_grid.h"
#include "warploom/groups/partitions.h"
#endif
