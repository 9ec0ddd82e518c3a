// What device code may use without including anything.
//
// The order matters. The C++ library copies names into std:: with using-declarations, which see only
// the overloads declared so far. So the device's functions come first, and the library's headers last.
#pragma once

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

// Under clang a device lambda is an ordinary closure, with no placeholder type on the host.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#define __assume(condition) __builtin_assume(condition)

#include "atomics.h"
#include "builtin_variables.h"
#include "conversions.h"
#include "float_intrinsics.h"
#include "integer.h"
#include "libc.h"
#include "memory.h"
#include "ordered_atomics.h"
#include "simd.h"
#include "synchronisation.h"
#include "warp.h"

#include "../math/complex.h"
#include "../math/library.h"

#ifdef __WL_FREESTANDING
#include "freestanding.h"
#else
// The headers that nvcc includes for every program, and that programs therefore forget.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#endif
