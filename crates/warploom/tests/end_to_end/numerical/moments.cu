#include <curand_kernel.h>
#include <cstdio>
#include <set>

const int count = 1 << 14;

__global__ void draw(unsigned *out, double lambda) {
  curandStatePhilox4_32_10_t state;
  curand_init(1, threadIdx.x, 0, &state);
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = curand_poisson(&state, lambda);
}

// The mean and the variance must be within four standard errors of lambda.
void expect_poisson(const unsigned *x, double lambda) {
  cudaDeviceSynchronize();
  double mean = 0, variance = 0;
  for (int i = 0; i < count; i++) mean += x[i] / double(count), variance += (x[i] - lambda) * (x[i] - lambda) / count;
  bool is_right = fabs(mean - lambda) < 4 * sqrt(lambda / count) && fabs(variance - lambda) < 4 * sqrt((lambda + 2 * lambda * lambda) / count);
  printf(is_right ? "ok\n" : "lambda %g gives mean %g and variance %g\n", lambda, mean, variance);
}

int main() {
  unsigned *x;
  cudaMallocManaged(&x, 2 * count * sizeof *x);
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  for (double lambda : {0.1, 7.5, 300.0, 4e5}) curandGeneratePoisson(generator, x, count, lambda), expect_poisson(x, lambda);
  for (double lambda : {64.0, 900.5}) draw<<<1, 64>>>(x, lambda), expect_poisson(x, lambda);

  // In two dimensions each square of a grid gets one point, and the first is not at the origin.
  curandCreateGenerator(&generator, CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
  curandSetQuasiRandomGeneratorDimensions(generator, 2);
  curandGenerate(generator, x, 2 * count), cudaDeviceSynchronize();
  std::set<unsigned> squares;
  for (int i = 0; i < count; i++) squares.insert(x[i] >> 25 << 7 | x[count + i] >> 25);
  printf(squares.size() == count && x[0] ? "ok\n" : "%zu squares\n", squares.size());

  // The tables give a kernel the same points.
  curandDirectionVectors32_t *vectors;
  unsigned *shifts;
  curandGetDirectionVectors32(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6), curandGetScrambleConstants32(&shifts);
  curandStateScrambledSobol32 state;
  curand_init(vectors[1], shifts[1], 1234, &state);
  puts(curand(&state) == x[count + 1234] ? "ok" : "the tables differ");
}
