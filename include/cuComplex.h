/* Complex numbers for C and for device code, as pairs of a real part x and an imaginary part y. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "vector_types.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* Division and magnitude scale their operands first, so that no square overflows or underflows. */
#define __WL_DEFINE(Complex, R, f) \
    __WL_BOTH Complex make_##Complex(R real, R imaginary) { \
        Complex z = {real, imaginary}; \
        return z; \
    } \
    __WL_BOTH R cuCreal##f(Complex z) { return z.x; } \
    __WL_BOTH R cuCimag##f(Complex z) { return z.y; } \
    __WL_BOTH R cuCabs##f(Complex z) { return hypot##f(z.x, z.y); } \
    __WL_BOTH Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); } \
    __WL_BOTH Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); } \
    __WL_BOTH Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); } \
    __WL_BOTH Complex cuCmul##f(Complex a, Complex b) { \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); \
    } \
    __WL_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) { \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x); \
    } \
    __WL_BOTH Complex cuCdiv##f(Complex a, Complex b) { \
        R scale = 1 / (fabs##f(b.x) + fabs##f(b.y)); \
        Complex conjugate = {b.x * scale, -b.y * scale}, \
            top = cuCmul##f(make_##Complex(a.x * scale, a.y * scale), conjugate); \
        R inverse = 1 / (conjugate.x * conjugate.x + conjugate.y * conjugate.y); \
        return make_##Complex(top.x * inverse, top.y * inverse); \
    }
__WL_DEFINE(cuFloatComplex, float, f)
__WL_DEFINE(cuDoubleComplex, double, )
#undef __WL_DEFINE

__WL_BOTH cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
__WL_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
__WL_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
