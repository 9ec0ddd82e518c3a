// What NVRTC has built in, for a program that cannot stand the C and C++ libraries because it
// defines some of their names itself.
#pragma once

#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __func__))
#endif

#include <new>
