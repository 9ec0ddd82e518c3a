// Vector loads of which only some elements are used, which the assembler narrows, and structs.
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(const float *in, const int *index, float *out, int n)
#define I (blockIdx.x * blockDim.x + threadIdx.x)

#define AT(type) ((const type *)in)[I]

KERNEL(x_of_float4) { float4 v = AT(float4); out[I] = v.x; }
KERNEL(z_of_float4) { float4 v = AT(float4); out[I] = v.z; }
KERNEL(xy_of_float4) { float4 v = AT(float4); out[I] = v.x + v.y; }
KERNEL(zw_of_float4) { float4 v = AT(float4); out[I] = v.z + v.w; }
KERNEL(yz_of_float4) { float4 v = AT(float4); out[I] = v.y + v.z; }
KERNEL(xw_of_float4) { float4 v = AT(float4); out[I] = v.x + v.w; }
KERNEL(xz_of_float4) { float4 v = AT(float4); out[I] = v.x + v.z; }
KERNEL(xyz_of_float4) { float4 v = AT(float4); out[I] = v.x + v.y + v.z; }
KERNEL(yzw_of_float4) { float4 v = AT(float4); out[I] = v.y + v.z + v.w; }
KERNEL(xyw_of_float4) { float4 v = AT(float4); out[I] = v.x + v.y + v.w; }
KERNEL(y_of_float2) { float2 v = AT(float2); out[I] = v.y; }
KERNEL(y_of_longlong2) { longlong2 v = AT(longlong2); ((long long *)out)[I] = v.y; }
KERNEL(y_of_short4) { short4 v = AT(short4); out[I] = v.y; }
KERNEL(zw_of_short4) { short4 v = AT(short4); out[I] = v.z + v.w; }
KERNEL(yw_of_short4) { short4 v = AT(short4); out[I] = v.y + v.w; }
KERNEL(z_of_uchar4) { uchar4 v = AT(uchar4); out[I] = v.z; }
KERNEL(xz_of_uchar4) { uchar4 v = AT(uchar4); out[I] = v.x + v.z; }
KERNEL(grey_of_uchar4) { uchar4 v = AT(uchar4); out[I] = v.x + 2 * v.y + v.z; }
KERNEL(grey_of_uchar3) { uchar3 v = AT(uchar3); out[I] = v.x + 2 * v.y + v.z; }
KERNEL(w_by_ldg) { float4 v = __ldg(&AT(float4)); out[I] = v.w; }
KERNEL(xz_by_ldg) { float4 v = __ldg(&AT(float4)); out[I] = v.x + v.z; }
KERNEL(xy_by_ldg) { float4 v = __ldg(&AT(float4)); out[I] = v.x + v.y; }
KERNEL(xyz_by_ldg) { float4 v = __ldg(&AT(float4)); out[I] = v.x + v.y + v.z; }
KERNEL(fields_in_place) { out[I] = AT(float4).x + AT(float4).y; }
KERNEL(far_fields_in_place) { out[I] = AT(float4).x + AT(float4).w; }
KERNEL(three_fields_in_place) { out[I] = AT(float4).x + AT(float4).y + AT(float4).z; }
KERNEL(store_two_fields) { float4 &v = ((float4 *)out)[I]; v.x = in[I], v.y = 1; }
KERNEL(store_three_fields) { float4 &v = ((float4 *)out)[I]; v.x = in[I], v.y = 1, v.z = 2; }
KERNEL(store_last_three_fields) { float4 &v = ((float4 *)out)[I]; v.y = in[I], v.z = 1, v.w = 2; }
KERNEL(update_one_field) { float4 v = ((float4 *)out)[I]; v.y += in[I]; ((float4 *)out)[I] = v; }
KERNEL(copy_float2) { ((float2 *)out)[I] = AT(float2); }
KERNEL(copy_float3) { ((float3 *)out)[I] = AT(float3); }
KERNEL(copy_float4) { ((float4 *)out)[I] = AT(float4); }
KERNEL(copy_int4) { ((int4 *)out)[I] = AT(int4); }
KERNEL(copy_double2) { ((double2 *)out)[I] = AT(double2); }
KERNEL(copy_uchar4) { ((uchar4 *)out)[I] = AT(uchar4); }
KERNEL(copy_uchar3) { ((uchar3 *)out)[I] = AT(uchar3); }
KERNEL(copy_short4) { ((short4 *)out)[I] = AT(short4); }

struct Pair { float a, b; };
struct Particle { float x, y, z, vx, vy, vz; };
struct __align__(16) Body { float x, y, z, mass, vx, vy, vz, charge; };
struct __align__(16) Mixed { int id; float weight; long long key; };

KERNEL(copy_pair) { ((Pair *)out)[I] = AT(Pair); }
KERNEL(copy_particle) { ((Particle *)out)[I] = AT(Particle); }
KERNEL(copy_body) { ((Body *)out)[I] = AT(Body); }
KERNEL(copy_mixed) { ((Mixed *)out)[I] = AT(Mixed); }
KERNEL(move_particle) { Particle &p = ((Particle *)out)[I]; p.x += p.vx + 1, p.y += p.vy + 2, p.z += p.vz + 3; }
KERNEL(move_body) { Body b = AT(Body); b.x += b.vx, b.y += b.vy, b.z += b.vz; ((Body *)out)[I] = b; }
KERNEL(mass_and_charge) { Body b = AT(Body); out[I] = b.mass * b.charge; }

template <class T, class Use> __device__ __forceinline__ void through_shared(const float *in, float *out, Use use) {
    __shared__ T slots[256];
    slots[threadIdx.x] = AT(T);
    __syncthreads();
    T v = slots[threadIdx.x ^ 32];
    out[I] = use(v);
}

KERNEL(shared_y_of_float4) { through_shared<float4>(in, out, [](float4 v) { return v.y; }); }
KERNEL(shared_zw_of_float4) { through_shared<float4>(in, out, [](float4 v) { return v.z + v.w; }); }
KERNEL(shared_yz_of_float4) { through_shared<float4>(in, out, [](float4 v) { return v.y + v.z; }); }
KERNEL(shared_xw_of_float4) { through_shared<float4>(in, out, [](float4 v) { return v.x + v.w; }); }
KERNEL(shared_xyz_of_float4) { through_shared<float4>(in, out, [](float4 v) { return v.x + v.y + v.z; }); }
KERNEL(shared_x_of_float2) { through_shared<float2>(in, out, [](float2 v) { return v.x; }); }
KERNEL(shared_float3) { through_shared<float3>(in, out, [](float3 v) { return v.x + v.y + v.z; }); }
KERNEL(shared_pair) { through_shared<Pair>(in, out, [](Pair v) { return v.a + v.b; }); }
KERNEL(shared_particle) { through_shared<Particle>(in, out, [](Particle v) { return v.x + v.y + v.vz; }); }
KERNEL(shared_yw_of_short4) { through_shared<short4>(in, out, [](short4 v) { return v.y + v.w; }); }
KERNEL(shared_uchar4) { through_shared<uchar4>(in, out, [](uchar4 v) { return v.x + v.y + v.z; }); }

template <int COUNT> __device__ __forceinline__ void shorts(const int *index, float *out) {
    __shared__ short slots[256 * 8];
    constexpr int PITCH = COUNT == 3 ? 4 : COUNT;
    int t = threadIdx.x, value = index[I], sum = 0;
    for (int k = 0; k < COUNT; ++k) slots[t * PITCH + k] = value + k;
    __syncthreads();
    for (int k = 0; k < COUNT; ++k) sum = sum * 3 + slots[(t ^ 32) * PITCH + k];
    out[I] = sum;
}

KERNEL(shared_2_shorts) { shorts<2>(index, out); }
KERNEL(shared_3_shorts) { shorts<3>(index, out); }
KERNEL(shared_6_shorts) { shorts<6>(index, out); }
KERNEL(shared_8_shorts) { shorts<8>(index, out); }

constexpr int SIZE = 1 << 16;
static float host[SIZE];
static int indices[SIZE];

static void report(const char *name, float *out) {
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    cudaMemset(out, 0, sizeof host);
    unsigned checksum = 0;
    for (int i = 0; i < 4 * SIZE; ++i) checksum = checksum * 31 + ((unsigned char *)host)[i];
    printf("%s %u\n", name, checksum);
}

#define RUN(kernel, n, ...) kernel<<<__VA_ARGS__>>>(in, index, out, n), report(#kernel, out)

int main() {
    float *in, *out;
    int *index;
    for (int i = 0; i < SIZE; ++i) host[i] = i * 7 % 13, indices[i] = (i * 389 + 11) % 1024;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&index, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(index, indices, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    RUN(x_of_float4, 1024, 4, 256);
    RUN(z_of_float4, 1024, 4, 256);
    RUN(xy_of_float4, 1024, 4, 256);
    RUN(zw_of_float4, 1024, 4, 256);
    RUN(yz_of_float4, 1024, 4, 256);
    RUN(xw_of_float4, 1024, 4, 256);
    RUN(xz_of_float4, 1024, 4, 256);
    RUN(xyz_of_float4, 1024, 4, 256);
    RUN(yzw_of_float4, 1024, 4, 256);
    RUN(xyw_of_float4, 1024, 4, 256);
    RUN(y_of_float2, 1024, 4, 256);
    RUN(y_of_longlong2, 1024, 4, 256);
    RUN(y_of_short4, 1024, 4, 256);
    RUN(zw_of_short4, 1024, 4, 256);
    RUN(yw_of_short4, 1024, 4, 256);
    RUN(z_of_uchar4, 1024, 4, 256);
    RUN(xz_of_uchar4, 1024, 4, 256);
    RUN(grey_of_uchar4, 1024, 4, 256);
    RUN(grey_of_uchar3, 1024, 4, 256);
    RUN(w_by_ldg, 1024, 4, 256);
    RUN(xz_by_ldg, 1024, 4, 256);
    RUN(xy_by_ldg, 1024, 4, 256);
    RUN(xyz_by_ldg, 1024, 4, 256);
    RUN(fields_in_place, 1024, 4, 256);
    RUN(far_fields_in_place, 1024, 4, 256);
    RUN(three_fields_in_place, 1024, 4, 256);
    RUN(store_two_fields, 1024, 4, 256);
    RUN(store_three_fields, 1024, 4, 256);
    RUN(store_last_three_fields, 1024, 4, 256);
    RUN(update_one_field, 1024, 4, 256);
    RUN(copy_float2, 1024, 4, 256);
    RUN(copy_float3, 1024, 4, 256);
    RUN(copy_float4, 1024, 4, 256);
    RUN(copy_int4, 1024, 4, 256);
    RUN(copy_double2, 1024, 4, 256);
    RUN(copy_uchar4, 1024, 4, 256);
    RUN(copy_uchar3, 1024, 4, 256);
    RUN(copy_short4, 1024, 4, 256);
    RUN(copy_pair, 1024, 4, 256);
    RUN(copy_particle, 1024, 4, 256);
    RUN(copy_body, 1024, 4, 256);
    RUN(copy_mixed, 1024, 4, 256);
    RUN(move_particle, 1024, 4, 256);
    RUN(move_body, 1024, 4, 256);
    RUN(mass_and_charge, 1024, 4, 256);
    RUN(shared_y_of_float4, 1024, 4, 256);
    RUN(shared_zw_of_float4, 1024, 4, 256);
    RUN(shared_yz_of_float4, 1024, 4, 256);
    RUN(shared_xw_of_float4, 1024, 4, 256);
    RUN(shared_xyz_of_float4, 1024, 4, 256);
    RUN(shared_x_of_float2, 1024, 4, 256);
    RUN(shared_float3, 1024, 4, 256);
    RUN(shared_pair, 1024, 4, 256);
    RUN(shared_particle, 1024, 4, 256);
    RUN(shared_yw_of_short4, 1024, 4, 256);
    RUN(shared_uchar4, 1024, 4, 256);
    RUN(shared_2_shorts, 1024, 4, 256);
    RUN(shared_3_shorts, 1024, 4, 256);
    RUN(shared_6_shorts, 1024, 4, 256);
    RUN(shared_8_shorts, 1024, 4, 256);
    cudaFree(in);
    cudaFree(index);
    cudaFree(out);
    return cudaGetLastError() != cudaSuccess;
}
