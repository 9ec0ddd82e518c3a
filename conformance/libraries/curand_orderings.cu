// The order of cuRAND's host interface: long runs, offsets, each distribution, a new seed, and quasirandom points.
// flags: -lcurand
#include <curand.h>
#include <cstdio>
#include <initializer_list>

const int most = 300002;
void *memory;

template <class T> void exact(const char *what, int count, curandStatus_t status) {
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (size_t i = 0; i < count * sizeof(T) / 4; i++) hash = hash * 31 + ((unsigned *)memory)[i];
  printf(" %s=%d/%08x", what, status, hash);
}

// A GPU's logarithm and sine are approximate.
template <class T> void rough(const char *what, int count, curandStatus_t status) {
  cudaDeviceSynchronize();
  T *x = (T *)memory;
  printf(" %s=%d/%.3f,%.3f,%.3f", what, status, x[0], x[count / 2], x[count - 1]);
}

void sequence(const char *name, curandGenerator_t g, int count) {
  float *f = (float *)memory;
  double *d = (double *)memory;
  printf("%s:", name);
  exact<float>("uniform", count, curandGenerateUniform(g, f, count));
  exact<double>("double", count, curandGenerateUniformDouble(g, d, count));
  rough<float>("normal", count, curandGenerateNormal(g, f, count, 1, 2));
  rough<double>("double", count, curandGenerateNormalDouble(g, d, count, 1, 2));
  rough<float>("log", count, curandGenerateLogNormal(g, f, count, 0, 0.5));
  rough<double>("double", count, curandGenerateLogNormalDouble(g, d, count, 0, 0.5));
  exact<float>("uniform", 6, curandGenerateUniform(g, f, 6));
  printf("\n");
}

int main() {
  cudaMallocManaged(&memory, most * sizeof(double));
  unsigned *words = (unsigned *)memory;
  curandGenerator_t g;
  for (auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A}) {
    printf("generator %d\n", type);
    for (auto ordering : {CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_LEGACY}) {
      curandCreateGenerator(&g, type);
      curandSetGeneratorOrdering(g, ordering);
      printf("ordering %d:", ordering);
      for (int count : {3, most, 4097}) exact<unsigned>("bits", count, curandGenerate(g, words, count));
      curandSetPseudoRandomGeneratorSeed(g, 0x123456789abcdefULL);
      exact<unsigned>("reseeded", 1001, curandGenerate(g, words, 1001));
      curandSetGeneratorOffset(g, 1234567890123ULL);
      exact<unsigned>("offset", 9000, curandGenerate(g, words, 9000));
      printf("\n");
      curandDestroyGenerator(g);
    }
    for (int count : {10, most}) {
      curandCreateGenerator(&g, type);
      curandSetPseudoRandomGeneratorSeed(g, 42);
      sequence(count == most ? "long" : "short", g, count);
      curandDestroyGenerator(g);
    }
    curandCreateGeneratorHost(&g, type);
    curandSetGeneratorOffset(g, 7);
    sequence("on the host", g, 9002);
    curandDestroyGenerator(g);
  }
  for (auto type : {CURAND_RNG_QUASI_SOBOL32, CURAND_RNG_QUASI_SOBOL64}) {
    curandCreateGenerator(&g, type);
    curandSetQuasiRandomGeneratorDimensions(g, 3);
    curandSetGeneratorOffset(g, 5);
    sequence("sobol", g, 30003);
    curandSetQuasiRandomGeneratorDimensions(g, 50);
    curandSetGeneratorOffset(g, 100000);
    if (type == CURAND_RNG_QUASI_SOBOL32) exact<unsigned>("bits", 5000, curandGenerate(g, words, 5000));
    else exact<double>("bits", 5000, curandGenerateLongLong(g, (unsigned long long *)words, 5000));
    printf("\n");
    curandDestroyGenerator(g);
  }
}
