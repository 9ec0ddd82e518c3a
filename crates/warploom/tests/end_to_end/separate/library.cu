__constant__ int offset;
__managed__ int calls;
__device__ int scale(int x);

static __device__ int own = 20;
static __global__ void apply(int *) {}

__device__ int transform(int x) {
    calls++;
    return scale(x) + offset;
}

__global__ void add_own(int *out) { out[1] = own; }

void unused() { apply<<<1, 1>>>(nullptr); }
