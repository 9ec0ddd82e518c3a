// At zeros, ones, infinities, NaN and the ends of the range, the math library gives the special values that CUDA documents.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int VALUES = 17;

#define UNARY(X) \
    X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) X(sqrt) X(rsqrt) X(cbrt) X(rcbrt) X(sin) X(cos) X(tan) \
    X(sinpi) X(cospi) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc) X(erfcx) \
    X(erfinv) X(erfcinv) X(normcdf) X(normcdfinv) X(lgamma) X(tgamma) X(j0) X(j1) X(y0) X(y1) X(cyl_bessel_i0) X(cyl_bessel_i1) \
    X(logb) X(ilogb) X(round) X(nearbyint) X(llround) X(llrint)
#define BINARY(X) X(pow) X(atan2) X(hypot) X(rhypot) X(fmod) X(remainder) X(fdim) X(fmin) X(fmax) X(nextafter) X(copysign)

#define NAME(name) #name,
static const char *names[] = {UNARY(NAME) "frexp", "exponent", "modf", "whole", "ldexp", BINARY(NAME) "quotient"};
constexpr int ROWS = sizeof names / sizeof *names, FIRST_BINARY = ROWS - 12;

template <class T> __global__ void evaluate(const T *values, double *out) {
    T x = values[threadIdx.x], y = values[blockIdx.x], whole;
    int row = 0, n;
    auto put = [&](double result) { out[(row++ * VALUES + blockIdx.x) * VALUES + threadIdx.x] = result; };
#define APPLY_UNARY(name) put(sizeof(T) == 4 ? (double)name##f(x) : (double)name((double)x));
#define APPLY_BINARY(name) put(sizeof(T) == 4 ? name##f(x, y) : name((double)x, (double)y));
    UNARY(APPLY_UNARY)
    put(frexp(x, &n)), put(isfinite(x) ? n : 0), put(modf(x, &whole)), put(whole), put(ldexp(x, -3000));
    BINARY(APPLY_BINARY)
    put(isnan(remquo(x, y, &n)) ? 0 : n % 8);
}

// One letter for a result, in upper case if it is negative: zero, under one, one, greater, infinite, or ? for NaN.
static char kind(double v) {
    double a = fabs(v);
    char letter = a == 0 ? 'z' : a < 0.999 ? 'u' : a < 1.001 ? 'o' : std::isinf(a) ? 'i' : 'g';
    return v != v ? '?' : std::signbit(v) ? letter - 32 : letter;
}

template <class T> static std::vector<double> run() {
    const T values[VALUES] = {0, -T(0), 1, -1, 0.5, -0.5, 2, -2, 3, -3, 1e-30, -1e-30, 1e30, -1e30, INFINITY, -INFINITY, NAN};
    std::vector<double> out(ROWS * VALUES * VALUES);
    T *d_values;
    double *d_out;
    cudaMalloc(&d_values, sizeof values);
    cudaMalloc(&d_out, out.size() * sizeof(double));
    cudaMemcpy(d_values, values, sizeof values, cudaMemcpyHostToDevice);
    evaluate<<<VALUES, VALUES>>>(d_values, d_out);
    cudaMemcpy(out.data(), d_out, out.size() * sizeof(double), cudaMemcpyDeviceToHost);
    return out;
}

int main() {
    std::vector<double> results[] = {run<float>(), run<double>()};
    for (int row = 0; row < ROWS; row++)
        for (int type = 0; type < 2; type++) {
            printf("%-13s %-6s", names[row], type ? "double" : "float");
            for (int i = 0; i < (row < FIRST_BINARY ? VALUES : VALUES * VALUES); i++)
                printf("%s%c", i % VALUES ? "" : " ", kind(results[type][row * VALUES * VALUES + i]));
            printf("\n");
        }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
