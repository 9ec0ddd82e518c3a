// The __nv_atomic_ functions, on each width and kind of value.
#include <cstdio>
#include <cstdlib>

struct Totals {
    int sum, most, lock, guarded;
    long least;
    unsigned bits, swapped;
    float halves;
    double quarters;
    unsigned char byte;
    short half;
};

__global__ void update(Totals *t) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __nv_atomic_add(&t->sum, i, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_fetch_sub(&t->sum, 1, __NV_ATOMIC_ACQ_REL);
    __nv_atomic_max(&t->most, i - 50, __NV_ATOMIC_RELAXED);
    __nv_atomic_min(&t->least, -i, __NV_ATOMIC_RELAXED);
    __nv_atomic_or(&t->bits, 1u << i % 8, __NV_ATOMIC_RELEASE);
    __nv_atomic_add(&t->halves, 0.5f, __NV_ATOMIC_RELAXED);
    __nv_atomic_sub(&t->quarters, 0.25, __NV_ATOMIC_SEQ_CST);
    __nv_atomic_store_n(&t->byte, 200, __NV_ATOMIC_RELAXED);
    __nv_atomic_store_n(&t->half, -3, __NV_ATOMIC_RELAXED);
    unsigned seen = __nv_atomic_load_n(&t->swapped, __NV_ATOMIC_ACQUIRE);
    while (!__nv_atomic_compare_exchange_n(&t->swapped, &seen, seen + 2, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED)) {}
    if (threadIdx.x == 0) {
        while (__nv_atomic_exchange_n(&t->lock, 1, __NV_ATOMIC_ACQUIRE)) {}
        t->guarded += __nv_atomic_load_n(&t->byte, __NV_ATOMIC_RELAXED) + __nv_atomic_load_n(&t->half, __NV_ATOMIC_RELAXED);
        __nv_atomic_store_n(&t->lock, 0, __NV_ATOMIC_RELEASE);
    }
}

int main() {
    Totals *t;
    cudaMallocManaged(&t, sizeof *t);
    *t = {};
    update<<<4, 25>>>(t);
    if (cudaDeviceSynchronize() != cudaSuccess) return 2;
    bool right = t->sum == 4850 && t->most == 49 && t->least == -99 && t->bits == 255 && t->swapped == 200 &&
                 t->halves == 50 && t->quarters == -25 && t->guarded == 4 * 197 && t->lock == 0;
    return right ? 0 : 1;
}
