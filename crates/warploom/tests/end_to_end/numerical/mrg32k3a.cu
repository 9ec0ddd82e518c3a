// mrg32k3a.out is what this prints on the CPU device when nvcc builds it with NVIDIA's own cuRAND 10.4.
#include <curand_kernel.h>
#include <cstdio>

__global__ void draw(unsigned long long seed, unsigned long long subsequence, unsigned long long offset) {
  curandStateMRG32k3a state;
  curand_init(seed, subsequence, offset, &state);
  printf("%u", curand(&state));
  printf(" %.9g", curand_uniform(&state));
  printf(" %.17g", curand_uniform_double(&state));
  for (int i = 0; i < 3; i++) printf(" %.3f", curand_normal(&state));
  for (int i = 0; i < 3; i++) printf(" %.9f", curand_log_normal_double(&state, 0.5, 0.25));
  skipahead(1000003, &state), skipahead_subsequence(5, &state), skipahead_sequence(77, &state);
  printf(" %u\n", curand(&state));
}

int main() {
  draw<<<1, 1>>>(0, 0, 0);
  draw<<<1, 1>>>(0x9876543210, 0x3edcba9876543, 0xabcdef012345);
  cudaDeviceSynchronize();
}
