// Members of dependent types that are called as templates without the keyword.
#include <cassert>

template <class To, class From> struct Cast {
    template <int N> __device__ static int times(From x) { return N * x; }
    template <int N> __device__ static void add(To *sum, From x) { *sum += N + x; }
    template <int N> __device__ int plus(int x) const { return N + x; }
};

template <class T, int N> __global__ void use(T *out) {
    Cast<T, short> cast;
    *out = Cast<T, short>::times<N>(2);
    *out += cast.plus<N>(1);
    Cast<T, short>::add<N>(out, 100);
}

int main() {
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    use<int, 5><<<1, 1>>>(out);
    assert(cudaDeviceSynchronize() == cudaSuccess && *out == 10 + 6 + 105);
}
