// Execution spaces that are inherited, widened, misplaced, or broken only where no kernel goes.
#include <cassert>
#include <cstdlib>
#include <vector>

#define HOST_DEVICE __host__ __device__

template <class T> struct Box {
    T value;
    HOST_DEVICE Box(T value);
    __device__ Box &operator+=(T more);
    __device__ int unused() { return rand(); }
};
template <class T> Box<T>::Box(T value) : value(value) {}
template <class T> Box<T> &Box<T>::operator+=(T more) { return value += more, *this; }

struct Stamp {
    int *mark;
    __device__ ~Stamp();
};
Stamp::~Stamp() { *mark = 9; }

template <class T> __device__ T twice(T x) { return 2 * x; }
template int twice<int>(int);
template <> float twice<float>(float x) { return 3 * x; }

__device__ int first(__device__ const int *values) { return *values; }

HOST_DEVICE int checked(int x) {
    if (x < 0) exit(1);
    return x;
}

struct List {
    std::vector<int> items;
    HOST_DEVICE List();
};
HOST_DEVICE List::List() : items{1, 2} {}

__device__ constexpr int square(int x) { return x * x; }

template <class T> __global__ void never_used(T *out) { *out = rand(); }

__global__ void probe(int *out) {
    Box<int> box(4);
    box += 1;
    out[0] = box.value;
    out[1] = twice(5) + twice(10.f);
    out[2] = checked(first(out));
    Stamp stamp{out + 3};
}

int main() {
    constexpr int four = square(2);
    assert(List().items.size() == 2 && four == 4);
    int *out;
    cudaMallocManaged(&out, 4 * sizeof(int));
    probe<<<1, 1>>>(out);
    assert(cudaDeviceSynchronize() == cudaSuccess);
    assert(out[0] == 5 && out[1] == 40 && out[2] == 5 && out[3] == 9);
}
