// The math library keeps its documented ulp bounds over each function's whole domain, subnormal and huge values included.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <vector>

typedef long double Real;

static Real sin_pi(Real x) {
    Real whole = roundl(x);
    return sinl(M_PIl * (x - whole)) * (fmodl(whole, 2) == 0 ? 1 : -1);
}

static Real cos_pi(Real x) { return sin_pi(0.5L - fabsl(remainderl(x, 2))); }

static Real erfc_scaled(Real x) {
    Real high = (float)x, tail = x;
    if (x < -100) return INFINITY;
    if (x < 25) return expl(high * high) * expl((x - high) * (x + high)) * erfcl(x);
    for (int k = 20; k > 0; k--) tail = x + k / 2.0L / tail;
    return M_2_SQRTPIl / 2 / tail;
}

static Real normal_cdf(Real x) {
    Real high = (float)x;
    return x > -1 ? erfcl(-x * M_SQRT1_2l) / 2 : x < -99 ? 0 : erfc_scaled(-x * M_SQRT1_2l) * expl(-high * high / 2) * expl((high - x) * (x + high) / 2) / 2;
}

// Newton's method on erf, or on the logarithm of erfc.
static Real erfc_inverse(Real p, Real x) {
    if (!(p > 0 && p < 2)) return p == 0 ? INFINITY : p == 2 ? -INFINITY : NAN;
    if (p > 1.5L) return -erfc_inverse(2 - p, -x);
    Real y = p < 0.5L ? sqrtl(-logl(p)) : x;
    for (int i = 0; i < 7; i++) y += (p < 0.5L ? logl(erfcl(y) / p) * erfcl(y) : x - erfl(y)) * expl(y * y) / M_2_SQRTPIl;
    return y;
}

static Real bessel_i(int order, Real x) {
    Real term = order ? x / 2 : 1, sum = 0;
    if (fabsl(x) > 999) return term * INFINITY;
    for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; k++) sum += term, term *= x * x / (4 * k * (k + order));
    return sum;
}

// Name, arguments, float bound, double bound, the interval that gets half of the samples, reference.
// A reference of `skip` leaves out an argument for which no bound in ulps is documented.
static const Real skip = 12345.678L;
#define AWAY_FROM_ZEROS(value) (fabsl(x) <= 8 && (fabsl(value) > 0.01 || fabsl(x) < 0.5 || std::isnan(value)) ? value : skip)
#define FUNCTIONS(X) \
    X(exp, (x), 2, 1, -110, 110, expl(x)) X(exp2, (x), 2, 1, -160, 160, exp2l(x)) X(exp10, (x), 2, 1, -50, 50, exp10l(x)) \
    X(expm1, (x), 1, 1, -3, 3, expm1l(x)) X(log, (x), 1, 1, 0.3, 3, logl(x)) X(log2, (x), 1, 1, 0.3, 3, log2l(x)) \
    X(log10, (x), 2, 1, 0.3, 3, log10l(x)) X(log1p, (x), 1, 1, -1, 2, log1pl(x)) X(pow, (x, y), 4, 2, 0, 3, powl(x, y)) \
    X(rsqrt, (x), 2, 1, 0, 9, 1 / sqrtl(x)) X(cbrt, (x), 1, 1, -9, 9, cbrtl(x)) X(rcbrt, (x), 1, 1, -9, 9, 1 / cbrtl(x)) \
    X(hypot, (x, y), 3, 2, -99, 99, hypotl(x, y)) X(rhypot, (x, y), 2, 1, -99, 99, 1 / hypotl(x, y)) \
    X(norm4d, (x, y, x, x), 3, 2, -99, 99, sqrtl(3 * x * x + y * y)) X(rnorm3d, (x, y, y), 2, 1, -99, 99, 1 / sqrtl(x * x + 2 * y * y)) \
    X(sin, (x), 2, 2, -1e5, 1e5, sinl(x)) X(cos, (x), 2, 2, -1e5, 1e5, cosl(x)) X(tan, (x), 4, 2, -99, 99, tanl(x)) \
    X(sinpi, (x), 1, 2, -3, 3, sin_pi(x)) X(cospi, (x), 1, 2, -3, 3, cos_pi(x)) \
    X(asin, (x), 2, 2, -1, 1, asinl(x)) X(acos, (x), 2, 2, -1, 1, acosl(x)) X(atan, (x), 2, 2, -3, 3, atanl(x)) \
    X(atan2, (y, x), 3, 2, -99, 99, atan2l(y, x)) X(sinh, (x), 3, 2, -4, 4, sinhl(x)) X(cosh, (x), 2, 1, -4, 4, coshl(x)) \
    X(tanh, (x), 2, 1, -2, 2, tanhl(x)) X(asinh, (x), 3, 3, -3, 3, asinhl(x)) X(acosh, (x), 4, 3, 1, 3, acoshl(x)) \
    X(atanh, (x), 3, 2, -1, 1, atanhl(x)) X(erf, (x), 2, 2, -4, 4, erfl(x)) X(erfc, (x), 4, 5, -3, 28, erfcl(x)) \
    X(erfcx, (x), 4, 4, -4, 9, erfc_scaled(x)) X(normcdf, (x), 5, 5, -39, 6, normal_cdf(x)) \
    X(erfinv, (x), 2, 5, -1, 1, erfc_inverse(1 - x, x)) X(erfcinv, (x), 4, 6, 0, 2, erfc_inverse(x, 1 - x)) \
    X(normcdfinv, (x), 5, 8, 0, 1, -M_SQRT2l * erfc_inverse(2 * x, 1 - 2 * x)) \
    X(lgamma, (x), 6, 4, -2, 12, x > -11.1 && x < -2.2 ? skip : lgammal(x)) X(tgamma, (x), 5, 10, -30, 40, tgammal(x)) \
    X(j0, (x), 9, 7, -8, 8, AWAY_FROM_ZEROS(j0l(x))) X(j1, (x), 9, 7, -8, 8, AWAY_FROM_ZEROS(j1l(x))) \
    X(y0, (x), 9, 7, 0, 8, AWAY_FROM_ZEROS(y0l(x))) X(y1, (x), 9, 7, 0, 8, AWAY_FROM_ZEROS(y1l(x))) \
    X(cyl_bessel_i0, (x), 6, 6, -40, 40, bessel_i(0, x)) X(cyl_bessel_i1, (x), 6, 6, -40, 40, bessel_i(1, x)) \
    X(fmod, (x, y), 0, 0, -1e9, 1e9, fmodl(x, y)) X(remainder, (x, y), 0, 0, -1e9, 1e9, remainderl(x, y)) \
    X(logb, (x), 0, 0, -9, 9, logbl(x)) X(round, (x), 0, 0, -9, 9, roundl(x)) \
    X(ldexp, (x, (int)fmod(y, (decltype(y))2100)), 0, 0, -9, 9, ldexpl(x, (int)fmodl(y, 2100)))

#define DEFINE(name, args, float_ulps, double_ulps, low, high, reference) \
    struct name##_case { \
        __device__ float operator()(float x, float y) const { return name##f args; } \
        __device__ double operator()(double x, double y) const { return name args; } \
        static Real exact(Real x, Real y) { return reference; } \
    };
FUNCTIONS(DEFINE)

template <class T> struct Sample { T x, y, result; };

template <class F, class T> __global__ void evaluate(Sample<T> *samples) {
    Sample<T> &sample = samples[blockIdx.x * blockDim.x + threadIdx.x];
    sample.result = F()(sample.x, sample.y);
}

static double uniform() {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return (state >> 11) * 0x1p-53;
}

// Half of the values lie in the interval; the others have a moderate exponent, or any.
template <class T> static T draw(double low, double high) {
    typedef std::numeric_limits<T> Limits;
    double kind = uniform(), sign = uniform() < 0.4 ? -1 : 1, where = uniform(), least = Limits::min_exponent - Limits::digits;
    if (kind < 0.5) return low + (high - low) * where;
    return sign * ldexp(1 + uniform(), kind < 0.75 ? 24 * where - 12 : least + (Limits::max_exponent - 1 - least) * where);
}

template <class T> static int distance(T got, T want) {
    if (std::isnan(got) || std::isnan(want)) return std::isnan(got) && std::isnan(want) ? 0 : 99;
    int ulps = 0;
    for (; got != want && ulps < 99; ulps++) want = std::nextafter(want, got);
    return ulps;
}

template <class F, class T> static bool check(const char *type, int bound, double low, double high, int count) {
    std::vector<Sample<T>> samples(count);
    for (Sample<T> &sample : samples) sample.x = draw<T>(low, high), sample.y = draw<T>(-150, 150);
    Sample<T> *device;
    cudaMalloc(&device, count * sizeof *device);
    cudaMemcpy(device, samples.data(), count * sizeof *device, cudaMemcpyHostToDevice);
    evaluate<F><<<count / 128, 128>>>(device);
    cudaMemcpy(samples.data(), device, count * sizeof *device, cudaMemcpyDeviceToHost);
    cudaFree(device);

    int worst = 0;
    Sample<T> at = samples[0];
    for (Sample<T> sample : samples) {
        Real want = F::exact(sample.x, sample.y);
        int ulps = want == skip ? 0 : distance<T>(sample.result, want);
        if (ulps > worst) worst = ulps, at = sample;
    }
    if (worst <= bound) printf("  %s within %d", type, bound);
    else printf("  %s is %d ulp out: %.17g at %.17g, %.17g", type, worst, at.result, at.x, at.y);
    return worst <= bound;
}

// An argument sets the number of samples, in thousands.
int main(int argc, char **argv) {
    int count = 1024 * (argc > 1 ? atoi(argv[1]) : 2);
    bool good = true;
#define CHECK(name, args, float_ulps, double_ulps, low, high, reference) \
    printf("%-14s", #name); \
    good &= check<name##_case, float>("float", float_ulps, low, high, count); \
    good &= check<name##_case, double>("double", double_ulps, low, high, count); \
    printf("\n");
    FUNCTIONS(CHECK)
    return !good || cudaGetLastError();
}
