// Heat spreads through a plate that is cut into strips, one for each MPI rank. Each rank steps its strip on its own
// device, and between steps it trades its first and last rows, the halo, with its neighbours.
//
//     warploom cc -ccbin mpicxx -O2 halo_exchange.cu -o halo_exchange
//     mpirun -np 2 ./halo_exchange
#include <mpi.h>

#include <cmath>
#include <utility>
#include <vector>

#include "../check.h"

constexpr int WIDTH = 256, HEIGHT = 250, STEPS = 200;

__host__ __device__ float relaxed(const float *at) { return 0.25f * ((at[-1] + at[1]) + (at[-WIDTH] + at[WIDTH])); }

// Rows 1 to `rows` are the strip's own. The row on each side is a neighbour's, or the plate's fixed edge.
__global__ void relax(const float *before, float *after, int rows) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x > 0 && x < WIDTH - 1 && y <= rows) after[y * WIDTH + x] = relaxed(&before[y * WIDTH + x]);
}

// The whole plate with its edges: cold, but for a hot disc across the middle.
std::vector<float> first_plate() {
    std::vector<float> plate((HEIGHT + 2) * WIDTH);
    for (int y = 0; y < HEIGHT + 2; y++)
        for (int x = 0; x < WIDTH; x++) plate[y * WIDTH + x] = hypotf(x - 100, y - 110) < 60 ? 100 : 0;
    return plate;
}

std::vector<float> stepped_on_one_core(std::vector<float> before) {
    std::vector<float> after = before;
    for (int step = 0; step < STEPS; step++, before.swap(after))
        for (int y = 1; y <= HEIGHT; y++)
            for (int x = 1; x < WIDTH - 1; x++) after[y * WIDTH + x] = relaxed(&before[y * WIDTH + x]);
    return before;
}

// The ranks on one machine share out its devices.
int choose_device() {
    MPI_Comm machine;
    int rank_here, count;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank_here);
    MPI_Comm_free(&machine);
    CHECK(cudaGetDeviceCount(&count));
    CHECK(cudaSetDevice(rank_here % count));
    return rank_here % count;
}

// Sends one row of device memory and receives another. They go through the host, so any MPI will do.
void shift(const float *sent, int to, float *received, int from) {
    float row[WIDTH];
    CHECK(cudaMemcpy(row, sent, sizeof row, cudaMemcpyDeviceToHost));
    MPI_Sendrecv_replace(row, WIDTH, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL) CHECK(cudaMemcpy(received, row, sizeof row, cudaMemcpyHostToDevice));
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    int top = HEIGHT * rank / ranks, rows = HEIGHT * (rank + 1) / ranks - top;
    printf("Rank %d has rows %d to %d, on device %d.\n", rank, top + 1, top + rows, choose_device());

    std::vector<float> plate = first_plate(), strip((rows + 2) * WIDTH);
    size_t bytes = strip.size() * sizeof(float);
    float *before, *after;
    for (float **buffer : {&before, &after}) {
        CHECK(cudaMalloc(buffer, bytes));
        CHECK(cudaMemcpy(*buffer, &plate[top * WIDTH], bytes, cudaMemcpyHostToDevice));
    }
    for (int step = 0; step < STEPS; step++, std::swap(before, after)) {
        relax<<<dim3(WIDTH / 32, (rows + 7) / 8), dim3(32, 8)>>>(before, after, rows);
        CHECK(cudaGetLastError());
        shift(after + WIDTH, above, after + (rows + 1) * WIDTH, below);
        shift(after + rows * WIDTH, below, after, above);
    }
    CHECK(cudaMemcpy(strip.data(), before, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(before));
    CHECK(cudaFree(after));

    std::vector<float> expected = stepped_on_one_core(plate);
    int right = 1;
    for (size_t at = 0; at < strip.size(); at++) right &= fabsf(strip[at] - expected[top * WIDTH + at]) < 1e-4f;
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    MPI_Finalize();
    return rank == 0 ? verdict(right) : EXIT_SUCCESS;
}
