/* Programs include this by name; cuda_awbarrier_primitives.h has its contents. */
#pragma once

#include "cuda_awbarrier_primitives.h"
