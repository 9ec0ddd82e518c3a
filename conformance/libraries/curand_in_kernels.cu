// cuRAND's device interface: far subsequences and offsets, skipping ahead, each distribution, and Sobol's points.
// flags: -lcurand
#include <curand_kernel.h>
#include <cstdio>

struct Log {
  int count;
  char format[64];
  double value[64];
  __device__ void add(char how, double x) { format[count] = how, value[count++] = x; }
  __device__ void exact(double x) { add('x', x); }
  __device__ void rough(double x) { add('r', x); }
};

template <class State> __device__ void single_words(State &state, Log &log) {
  log.exact(curand(&state));
  log.exact(curand_uniform(&state));
  log.exact(curand_uniform_double(&state));
  for (int i = 0; i < 3; i++) log.rough(curand_normal(&state));
  for (int i = 0; i < 3; i++) log.rough(curand_normal_double(&state));
  for (int i = 0; i < 3; i++) log.rough(curand_log_normal(&state, 0.5f, 0.25f));
  for (int i = 0; i < 3; i++) log.rough(curand_log_normal_double(&state, 0.5, 0.25));
  skipahead(1000003, &state);
  log.exact(curand(&state));
}

template <class State> __global__ void pseudorandom(Log *logs) {
  Log &log = logs[threadIdx.x];
  State state;
  curand_init(0x9876543210ULL * threadIdx.x, threadIdx.x ? 0xfedcba9876543ULL >> 20 * threadIdx.x : ~0ULL, 0xabcdef012345ULL * threadIdx.x, &state);
  single_words(state, log);
  skipahead_sequence(77, &state);
  log.rough(curand_normal2(&state).y);
  log.rough(curand_normal2_double(&state).y);
  log.rough(curand_log_normal2(&state, 0, 1).x);
  log.exact(curand_poisson(&state, 0.7));
  log.exact(curand_poisson(&state, 30));
  log.exact(curand_poisson(&state, 1e4));
  log.exact(curand(&state));
}

__global__ void fours(Log *logs) {
  Log &log = logs[threadIdx.x];
  curandStatePhilox4_32_10_t state;
  curand_init(5, 6, threadIdx.x, &state);
  uint4 words = curand4(&state);
  log.exact(words.x), log.exact(words.w);
  log.exact(curand_uniform4(&state).z);
  log.exact(curand_uniform2_double(&state).y);
  log.exact(curand_uniform4_double(&state).w);
  log.rough(curand_normal4(&state).w);
  log.rough(curand_normal4_double(&state).z);
  log.rough(curand_log_normal4(&state, 0, 1).y);
  log.exact(curand(&state));
}

template <class State, class Vectors> __global__ void quasirandom(Log *logs, Vectors *vectors) {
  State state;
  curand_init(vectors[threadIdx.x * 7], 1000 * threadIdx.x + 2, &state);
  single_words(state, logs[threadIdx.x]);
}

__global__ void scrambled(Log *logs, curandDirectionVectors32_t *vectors) {
  curandStateScrambledSobol32_t state;
  curand_init(vectors[threadIdx.x], 0x9e3779b9, 17, &state);
  single_words(state, logs[threadIdx.x]);
}

Log *logs;

void report(const char *name) {
  printf("%s: %s\n", name, cudaGetErrorName(cudaDeviceSynchronize()));
  for (Log *log = logs; log < logs + 3; log++) {
    for (int i = 0; i < log->count; i++) printf(log->format[i] == 'x' ? " %.17g" : " %.3f", log->value[i]);
    printf("\n");
    log->count = 0;
  }
}

template <class Vectors> Vectors *upload(Vectors *host) {
  Vectors *device;
  cudaMalloc(&device, 20 * sizeof(Vectors));
  cudaMemcpy(device, host + 19980, 20 * sizeof(Vectors), cudaMemcpyHostToDevice);
  return device;
}

int main() {
  cudaMallocManaged(&logs, 3 * sizeof(Log));
  cudaMemset(logs, 0, 3 * sizeof(Log));
  printf("sizes: %zu %zu %zu %zu %zu\n", sizeof(curandState), sizeof(curandStatePhilox4_32_10_t), sizeof(curandStateMRG32k3a),
         sizeof(curandStateSobol32), sizeof(curandStateScrambledSobol64));
  pseudorandom<curandState><<<1, 3>>>(logs), report("xorwow");
  pseudorandom<curandStatePhilox4_32_10_t><<<1, 3>>>(logs), report("philox");
  fours<<<1, 3>>>(logs), report("philox by fours");

  curandDirectionVectors32_t *short_vectors;
  curandDirectionVectors64_t *long_vectors;
  curandGetDirectionVectors32(&short_vectors, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
  curandGetDirectionVectors64(&long_vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
  quasirandom<curandStateSobol32><<<1, 3>>>(logs, upload(short_vectors)), report("sobol32");
  quasirandom<curandStateSobol64><<<1, 3>>>(logs, upload(long_vectors)), report("sobol64");
  scrambled<<<1, 3>>>(logs, upload(short_vectors)), report("scrambled sobol32");
}
