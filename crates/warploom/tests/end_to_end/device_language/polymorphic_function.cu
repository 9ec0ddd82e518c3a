// nvstd::function holds a lambda, a functor or a function in a kernel and on the host, and copies its state.
#include <cstdio>
#include <nvfunctional>

struct Counter {
    int count;
    __host__ __device__ int operator()(int step) { return count += step; }
};

__host__ __device__ int twice(int x) { return 2 * x; }

__host__ __device__ void exercise(int offset) {
    nvstd::function<int(int)> empty, shifted = [=](int x) { return x + offset; }, plain = twice, counter = Counter{10};
    counter(1);
    nvstd::function<int(int)> copy = counter;
    counter(100);
    printf("%d %d %d %d\n", (bool)empty, shifted(1), plain(4), copy(2));
    empty = plain, plain = nullptr;
    printf("%d %d %d\n", empty(5), plain == nullptr, counter(0));
}

__global__ void on_device(int offset) { exercise(offset); }

int main() {
    exercise(7);
    on_device<<<1, 1>>>(8);
    return cudaDeviceSynchronize();
}
