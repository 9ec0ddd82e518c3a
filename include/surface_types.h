/* Programs include this by name; driver_types.h has its contents. */
#pragma once

#include "driver_types.h"
