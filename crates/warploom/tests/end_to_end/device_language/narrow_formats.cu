// Half, bfloat16 and fp8 conversions and operators give the same bits on the host as on the device.
#include <cmath>
#include <cstdio>
#include <cuda_fp8.h>

#define BOTH __host__ __device__
typedef unsigned long long u64;
constexpr int CASES = 256;

// NaN payloads are not compared.
BOTH u64 bits(float v) {
    unsigned word;
    memcpy(&word, &v, sizeof word);
    return v != v ? 1 : word;
}
BOTH u64 bits(__half v) { return bits(__half2float(v)); }
BOTH u64 bits(__nv_bfloat16 v) { return bits(__bfloat162float(v)); }
BOTH u64 bits(__half2 v) { return bits(v.x) * 3 + bits(v.y); }
BOTH u64 bits(__nv_bfloat162 v) { return bits(v.x) * 3 + bits(v.y); }
BOTH u64 bits(float4 v) { return bits(v.x) + 3 * bits(v.y) + 5 * bits(v.z) + 7 * bits(v.w); }
template <class T> BOTH u64 bits(T v) { return (u64)v; }
template <class T> BOTH T stepped(T v) { return v++, --v, v *= v; }

#define ROUNDED(X, fn, arg) X(fn##_rn(arg)) X(fn##_rz(arg)) X(fn##_ru(arg)) X(fn##_rd(arg))
#define SIXTEEN(X, name, a, b) \
    ROUNDED(X, __float2##name, f) X(__ll2##name##_rn(n)) X(__uint2##name##_rn(n)) X(__double2##name(d)) \
    X(__##name##2short_rz(a)) X(__##name##2ll_rz(a)) X(__##name##2ushort_rz(a)) X(__##name##2ull_rz(a)) X(__##name##2char_rz(a)) \
    X(a + b) X(a - b) X(a * b) X(a / b) X(-a) X(a < b) X(a != b) X(stepped(a)) X(__hsub_sat(a, b)) X(__hmul_sat(a, b)) X(__hisinf(a)) \
    X(make_##name##2(a, b) * make_##name##2(b, b)) X(make_##name##2(a, b) != make_##name##2(b, b)) X(__hmin_nan(a, b))
#define EIGHT(X, type, FORMAT) \
    X((float)__nv_fp8_##type(f)) X((float)__nv_fp8_##type(d)) X((float)__nv_fp8_##type(h)) X((int)__nv_fp8_##type(i - 99)) \
    X((float4)__nv_fp8x4_##type(make_float4(f, -f, 2 * f, i))) X((__half2)__nv_fp8x2_##type(make_half2(h, g))) \
    X(__half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(f, __NV_NOSAT, FORMAT), FORMAT))) X(__half(__nv_cvt_fp8_to_halfraw(i, FORMAT)))
#define EXPRESSIONS(X) \
    SIXTEEN(X, half, h, g) SIXTEEN(X, bfloat16, u, v) EIGHT(X, e4m3, __NV_E4M3) EIGHT(X, e5m2, __NV_E5M2) \
    X(__nv_fp8_e8m0(f).__x) X(__nv_cvt_float_to_e8m0(f, __NV_NOSAT, cudaRoundZero)) X(__half(u)) X(__nv_bfloat16(h))

#define NAME(e) #e,
static const char *names[] = {EXPRESSIONS(NAME)};
constexpr int ROWS = sizeof names / sizeof *names;

BOTH void evaluate(const double *values, int i, u64 *out) {
    double d = values[i];
    float f = d, other = values[(i * 7 + 3) % CASES];
    long long n = (long long)(i * 0x9e3779b97f4a7c15ull) >> i % 60;
    __half h = f, g = other;
    __nv_bfloat16 u = f, v = other;
    out += i;
#define APPLY(e) *out = bits(e), out += CASES;
    EXPRESSIONS(APPLY)
}

__global__ void on_device(const double *values, u64 *out) { evaluate(values, threadIdx.x, out); }

static unsigned hash(const u64 *results) {
    u64 sum = 0;
    for (int i = 0; i < CASES; i++) sum = (sum ^ sum >> 29 ^ results[i]) * 0x100000001b3ull;
    return sum >> 32;
}

int main() {
    double *values, edges[] = {0, -0.0, INFINITY, -INFINITY, NAN, 65520, 464, 465, 61440, 0x1p-25, 0x1p-10, 0x1p-17, 1e-40, -3.4e38, 1e300, 2.5};
    u64 *device;
    static u64 host[ROWS * CASES];
    cudaMallocManaged(&values, CASES * sizeof(double));
    cudaMallocManaged(&device, sizeof host);
    for (int i = 0; i < CASES; i++) values[i] = i < 16 ? edges[i] : ldexp((i % 2 ? -1 : 1) * (1 + (i * 157 % 4096) / (i % 3 ? 4096.0 : 256.0)), i % 47 - 28);
    on_device<<<1, CASES>>>(values, device);
    cudaDeviceSynchronize();
    for (int i = 0; i < CASES; i++) evaluate(values, i, host);
    for (int row = 0; row < ROWS; row++) printf("%.60s: host %08x device %08x\n", names[row], hash(host + row * CASES), hash(device + row * CASES));
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
