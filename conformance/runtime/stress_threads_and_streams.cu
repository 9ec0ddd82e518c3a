// Eight host threads drive 64 streams with launches, events and allocations; the sums are right and memory use is flat.
// flags: -lpthread
// An argument gives the number of launches, each with its own event and allocation: the full test is 1000000.
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <unistd.h>
#include <vector>

#define CHECK(call)                                                        \
  do {                                                                     \
    cudaError_t status_ = (call);                                          \
    if (status_ != cudaSuccess) {                                          \
      printf("line %d failed: %s\n", __LINE__, cudaGetErrorName(status_)); \
      exit(1);                                                             \
    }                                                                      \
  } while (0)

const int kThreads = 8, kStreamsEach = 8, kRounds = 4, kLanes = 32;
typedef unsigned long long Sum;

// Each step depends on the one before, so a step that runs out of order changes the result.
__host__ __device__ Sum next(Sum sum, Sum input) { return sum * 31 + input; }

__global__ void step(Sum *sums, const unsigned char *scratch) {
  sums[threadIdx.x] = next(sums[threadIdx.x], scratch[threadIdx.x] + threadIdx.x);
}

struct Worker {
  cudaStream_t streams[kStreamsEach];
  Sum *sums, expected[kLanes];

  // The chain of steps hops from stream to stream, held together by events alone.
  void run(int id, int steps) {
    for (int i = 0; i < steps; i++) {
      const cudaStream_t stream = streams[i % kStreamsEach];
      const unsigned char input = i * 7 + id;
      const size_t bytes = kLanes + i % 5 * 1000;
      const bool ordered = i % 512 != 0;
      unsigned char *scratch;
      cudaEvent_t done;
      CHECK(ordered ? cudaMallocAsync(&scratch, bytes, stream) : cudaMalloc(&scratch, bytes));
      CHECK(cudaMemsetAsync(scratch, input, kLanes, stream));
      step<<<1, kLanes, 0, stream>>>(sums, scratch);
      CHECK(cudaGetLastError());
      CHECK(cudaEventCreateWithFlags(&done, cudaEventDisableTiming));
      CHECK(cudaEventRecord(done, stream));
      CHECK(cudaStreamWaitEvent(streams[(i + 1) % kStreamsEach], done));
      CHECK(cudaEventDestroy(done));
      CHECK(ordered ? cudaFreeAsync(scratch, stream) : cudaFree(scratch));
      for (int lane = 0; lane < kLanes; lane++) expected[lane] = next(expected[lane], input + lane);
    }
    for (cudaStream_t stream : streams) CHECK(cudaStreamSynchronize(stream));
  }
};

static long resident_mebibytes() {
  long size = 0, pages = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file || fscanf(file, "%ld %ld", &size, &pages) != 2) exit(1);
  fclose(file);
  return pages * sysconf(_SC_PAGESIZE) >> 20;
}

int main(int argc, char **argv) {
  const int launches = argc > 1 ? atoi(argv[1]) : 16000;
  static Worker workers[kThreads];
  for (Worker &worker : workers) {
    for (cudaStream_t &stream : worker.streams) CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CHECK(cudaMalloc(&worker.sums, sizeof worker.expected));
    CHECK(cudaMemset(worker.sums, 0, sizeof worker.expected));
  }
  CHECK(cudaDeviceSynchronize());

  long after_first_round = 0;
  for (int round = 0; round < kRounds; round++) {
    std::vector<std::thread> threads;
    for (int id = 0; id < kThreads; id++) threads.emplace_back(&Worker::run, workers + id, id, launches / kRounds / kThreads);
    for (std::thread &thread : threads) thread.join();
    if (round == 0) after_first_round = resident_mebibytes();
  }
  const long growth = resident_mebibytes() - after_first_round;
  fprintf(stderr, "%ld MiB after the first round, and %ld MiB more after the last\n", after_first_round, growth);

  int wrong = 0;
  for (Worker &worker : workers) {
    Sum sums[kLanes];
    CHECK(cudaMemcpy(sums, worker.sums, sizeof sums, cudaMemcpyDeviceToHost));
    for (int lane = 0; lane < kLanes; lane++) wrong += sums[lane] != worker.expected[lane];
  }
  printf("wrong sums: %d\nmemory use is flat: %d\n", wrong, growth < 16);
}
