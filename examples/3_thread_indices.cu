// Lesson 3: grids and blocks have one, two or three dimensions, so that threads can mirror the data.
// Each cell of a line, a sheet and a box records which block and which thread filled it.
#include "check.h"

struct Owner { int block, thread; };

__global__ void claim(Owner *cells, dim3 size) {
    // An unused dimension has size 1 and index 0, so one kernel serves all three shapes.
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= size.x || y >= size.y || z >= size.z) return;

    // Memory is flat. x varies fastest, here and in the order in which threads form warps.
    Owner &cell = cells[(z * size.y + y) * size.x + x];
    cell.block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    cell.thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

unsigned blocks_for(unsigned cells, unsigned threads) { return (cells + threads - 1) / threads; }

// Prints the cells as block:thread, and says whether every one was filled.
bool show(dim3 size, dim3 block) {
    dim3 grid(blocks_for(size.x, block.x), blocks_for(size.y, block.y), blocks_for(size.z, block.z));
    printf("%u x %u x %u cells, in blocks of %u x %u x %u (block:thread)\n", size.x, size.y, size.z, block.x, block.y, block.z);

    const unsigned count = size.x * size.y * size.z;
    Owner *cells; // Managed memory can be used by the host and by the device, with no copies to write.
    CHECK(cudaMallocManaged(&cells, count * sizeof(Owner)));
    CHECK(cudaMemset(cells, -1, count * sizeof(Owner)));
    claim<<<grid, block>>>(cells, size);
    CHECK(cudaDeviceSynchronize());

    bool filled = true;
    for (unsigned i = 0; i < count; i++) {
        printf("  %d:%d", cells[i].block, cells[i].thread);
        if ((i + 1) % size.x == 0) puts("");
        if ((i + 1) % (size.x * size.y) == 0) puts("");
        filled &= cells[i].block >= 0;
    }
    CHECK(cudaFree(cells));
    return filled;
}

int main() {
    bool line = show(dim3(10), dim3(4));
    bool sheet = show(dim3(7, 4), dim3(4, 2));
    bool box = show(dim3(4, 2, 3), dim3(2, 2, 2));
    return verdict(line && sheet && box);
}
