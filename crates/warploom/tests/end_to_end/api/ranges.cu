#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>

struct Solver {
    static constexpr const char *name = "solver";
};

__global__ void work() {}

static void step() {
    NVTX3_FUNC_RANGE_IN(Solver);
    work<<<1, 1>>>();
}

int main() {
    int outer = nvtxRangePush("all");
    nvtxNameCudaStreamA(0, "default");
    step();
    {
        nvtx3::scoped_range range(nvtx3::rgb(1, 2, 3), L"wide");
        work<<<1, 1>>>();
    }
    int popped = nvtxRangePop();
    work<<<1, 1>>>();
    return outer || popped || nvtxRangePop() >= 0 || cudaDeviceSynchronize();
}
