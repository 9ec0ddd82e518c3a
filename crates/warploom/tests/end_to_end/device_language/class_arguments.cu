// An object with a destructor is passed by value as on the host.
#include <cassert>

struct Owner {
    int *releases;
    __device__ explicit Owner(int *counter) : releases(counter) {}
    __device__ Owner(Owner &&other) : releases(other.releases) { other.releases = nullptr; }
    __device__ ~Owner() {
        if (releases) ++*releases;
    }
};

__device__ __noinline__ void consume(Owner owner) { Owner last(static_cast<Owner &&>(owner)); }

__global__ void check() {
    int releases = 0;
    consume(Owner(&releases));
    assert(releases == 1);
}

int main() {
    check<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
