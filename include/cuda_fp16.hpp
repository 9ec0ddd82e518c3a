/* Programs include this by name; cuda_fp16.h has its contents. */
#pragma once

#include "cuda_fp16.h"
