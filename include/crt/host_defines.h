/* Programs include this by name; host_defines.h has its contents. */
#pragma once

#include "../host_defines.h"
