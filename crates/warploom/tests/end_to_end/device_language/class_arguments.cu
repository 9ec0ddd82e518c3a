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

struct Keeper {
    Owner kept;
    __device__ explicit Keeper(Owner owner) : kept(static_cast<Owner &&>(owner)) {}
};

// It has Owner's layout and no destructor, so a callee changes only its own copy.
struct Plain {
    int *pointer;
};

__device__ __noinline__ void clear(Plain plain) { plain.pointer = nullptr; }

__device__ __noinline__ void clear_twice(Plain plain) {
    clear(plain);
    assert(plain.pointer);
}

struct Sink {
    __device__ virtual void take(Owner owner) { consume(static_cast<Owner &&>(owner)); }
};

__device__ void (*volatile consumer)(Owner) = consume;

__global__ void check() {
    int releases = 0;
    consume(Owner(&releases));
    assert(releases == 1);
    { Keeper keeper{Owner(&releases)}; }
    assert(releases == 2);
    consumer(Owner(&releases));
    assert(releases == 3);
    Sink sink, *volatile unknown = &sink;
    unknown->take(Owner(&releases));
    assert(releases == 4);
    Plain plain = {&releases};
    clear(plain);
    clear_twice(plain);
    assert(plain.pointer);
}

int main() {
    check<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
