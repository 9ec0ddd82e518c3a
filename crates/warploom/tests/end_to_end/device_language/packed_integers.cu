// Every intrinsic on packed 8- and 16-bit integers, and the fused minimum and maximum functions, on edge values.
#include <cstdio>
#include <vector>

constexpr int VALUES = 9, CASES = VALUES * VALUES;

#define BY_SIGN(X, s) \
    X(__vabsdiff##s(a, b)) X(__vavg##s(a, b)) X(__vmin##s(a, b)) X(__vmax##s(a, b)) X(__vsad##s(a, b)) X(__vcmplt##s(a, b)) \
    X(__vcmple##s(a, b)) X(__vcmpgt##s(a, b)) X(__vcmpge##s(a, b)) X(__vsetlt##s(a, b)) X(__vsetle##s(a, b)) X(__vsetgt##s(a, b)) X(__vsetge##s(a, b))
#define BY_WIDTH(X, n) \
    X(__vabs##n(a)) X(__vabsss##n(a)) X(__vneg##n(a)) X(__vnegss##n(a)) X(__vadd##n(a, b)) X(__vaddss##n(a, b)) X(__vaddus##n(a, b)) \
    X(__vsub##n(a, b)) X(__vsubss##n(a, b)) X(__vsubus##n(a, b)) X(__vhaddu##n(a, b)) X(__vcmpeq##n(a, b)) X(__vcmpne##n(a, b)) \
    X(__vseteq##n(a, b)) X(__vsetne##n(a, b)) BY_SIGN(X, s##n) BY_SIGN(X, u##n)
#define FUSED(X, op) \
    X(__vi##op##3_u32(a, b, c)) X(__vi##op##3_s16x2(a, b, c)) X(__vi##op##3_u16x2(a, b, c)) X(__vi##op##3_s32_relu(a, b, c)) \
    X(__vi##op##_s16x2_relu(a, b)) X(__viadd##op##_u32(a, b, c)) X(__viadd##op##_s16x2_relu(a, b, c)) X(__viadd##op##_u16x2(a, b, c)) \
    X(__vib##op##_s32(a, b, &p)) X(p) X(__vib##op##_s16x2(a, b, &p, &q)) X(2 * p + q) X(__vib##op##_u16x2(a, b, &p, &q)) X(2 * p + q)
#define EXPRESSIONS(X) BY_WIDTH(X, 2) BY_WIDTH(X, 4) FUSED(X, min) FUSED(X, max) X(__byte_perm(a, b, c))

#define NAME(e) #e,
static const char *names[] = {EXPRESSIONS(NAME)};
constexpr int ROWS = sizeof names / sizeof *names;

__constant__ unsigned values[VALUES] = {0x12345678, 0xfedcba98, 0, 1, 0xffffffff, 0x80008080, 0x7fff7f7f, 0x7f80ff01, 0xdeadbeef};

__global__ void evaluate(unsigned *out) {
    unsigned a = values[threadIdx.x / VALUES], b = values[threadIdx.x % VALUES], c = (threadIdx.x + 1) * 0x9e3779b9u;
    bool p, q;
    out += threadIdx.x;
#define APPLY(e) *out = e, out += CASES;
    EXPRESSIONS(APPLY)
}

int main() {
    std::vector<unsigned> out(ROWS * CASES);
    unsigned *d_out;
    cudaMalloc(&d_out, out.size() * sizeof(unsigned));
    evaluate<<<1, CASES>>>(d_out);
    cudaMemcpy(out.data(), d_out, out.size() * sizeof(unsigned), cudaMemcpyDeviceToHost);
    for (int row = 0; row < ROWS; row++) {
        unsigned hash = 0;
        for (int i = 0; i < CASES; i++) hash = (hash ^ hash >> 15 ^ out[row * CASES + i]) * 0x01000193u;
        printf("%s: %x %x hash=%08x\n", names[row], out[row * CASES + 1], out[row * CASES + 5 * VALUES + 7], hash);
    }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
