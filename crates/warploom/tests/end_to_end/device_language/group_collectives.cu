// Tiles of several warps, parts of coalesced groups, and copies that a group makes together.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

constexpr int THREADS = 256;

// t is the thread's rank, `wide` its tile of 128 threads, and `third` the lanes of its warp with the same t % 3.
#define EXPRESSIONS(X) \
    X(wide.meta_group_size() * 10000 + wide.meta_group_rank() * 1000 + wide.thread_rank()) X(wide.shfl(v, 77)) \
    X(wide.any(t == 200) * 10 + wide.all(t != 5)) X(cg::reduce(wide, v, cg::plus<int>())) X(cg::reduce(wide, v * 0.5, cg::less<double>())) \
    X(cg::inclusive_scan(wide, v)) X(cg::exclusive_scan(wide, v)) X(cg::tiled_partition<16>(wide).meta_group_rank()) \
    X(third.size() * 100 + third.thread_rank()) X(third.shfl_up(t, 2)) X(third.shfl_down(t, 3)) X(third.ballot(v > 2)) \
    X(third.match_any(v & 3)) X(cg::reduce(third, v * 1.0f, cg::greater<float>())) X(cg::exclusive_scan(third, v)) \
    X(part.meta_group_size() * 1000 + part.meta_group_rank() * 100 + part.size() * 10 + part.thread_rank()) X(part.shfl(t, 0)) \
    X(side.meta_group_size() * 10 + side.meta_group_rank()) X(third.meta_group_size()) X(warp.shfl_xor(make_double2(t, v), 5).y) \
    X(cg::invoke_one_broadcast(warp, [](int n) { return 2 * n; }, t / 32)) X(cg::this_thread().size()) \
    X(words[THREADS - 1 - t]) X(bytes[t % 101]) X(piped[t ^ 1].x + piped[t ^ 1].y)

#define NAME(e) #e,
static const char *names[] = {EXPRESSIONS(NAME)};
constexpr int ROWS = sizeof names / sizeof *names;

__global__ void collectives(const int *in, int *out) {
    __shared__ cg::block_tile_memory<THREADS> scratch;
    cg::thread_block block = cg::this_thread_block(scratch);
    int t = block.thread_rank(), v = t * 11 % 17 - 5;
    auto wide = cg::tiled_partition<128>(block);
    auto warp = cg::tiled_partition<32>(block);
    cg::coalesced_group third = cg::labeled_partition(warp, t % 3), part = cg::tiled_partition(third, 4), side = cg::binary_partition(warp, v < 0);

    __shared__ int words[THREADS];
    __shared__ char bytes[101];
    __shared__ int2 piped[THREADS];
    cg::memcpy_async(block, words, in, sizeof words);
    cg::memcpy_async(block, bytes, (const char *)in + 3, sizeof bytes);
    cg::wait(block);
    __pipeline_memcpy_async(&piped[t], in + t / 2 * 2, 8, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    block.sync();

    out += t;
#define APPLY(e) *out = e, out += THREADS;
    EXPRESSIONS(APPLY)
}

int main() {
    int *in, *out;
    cudaMallocManaged(&in, THREADS * sizeof(int));
    cudaMallocManaged(&out, ROWS * THREADS * sizeof(int));
    for (int i = 0; i < THREADS; i++) in[i] = i * 0x010305 + 7;
    collectives<<<1, dim3(64, 4)>>>(in, out);
    cudaDeviceSynchronize();
    for (int row = 0; row < ROWS; row++, out += THREADS) {
        unsigned hash = 0;
        for (int t = 0; t < THREADS; t++) hash = hash * 31 + out[t];
        printf("%.44s: %d %d %d %d hash=%08x\n", names[row], out[0], out[29], out[100], out[255], hash);
    }
    printf("last error: %d\n", (int)cudaGetLastError());
    return 0;
}
