#define LAUNCH(kernel, threads) kernel << <1, threads >> >

__managed__ int total;

__global__ void add_lanes() {
    unsigned lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    auto place = threadIdx;
    place.x *= 10;
    atomicAdd(&total, place.x + lane);
}
