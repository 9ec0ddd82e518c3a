// Measures what this machine can do at best: multiply-adds in registers, and reading from memory.
// Build: g++ -O3 -march=native -ffp-contract=fast -fopenmp peak.cpp
#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#ifdef __AVX512F__
using Floats = float __attribute__((vector_size(64)));
#else
using Floats = float __attribute__((vector_size(32)));
#endif

volatile float kept, factor = 0.999f;

// The best rate of `work`, which does `amount` of something, in units of 1e9 a second.
template <class Work> double best_rate(double amount, Work work) {
  double best = 0;
  for (int round = 0; round < 20; ++round) {
    const double start = omp_get_wtime();
#pragma omp parallel
    kept = work();
    best = std::max(best, amount / (omp_get_wtime() - start) / 1e9);
  }
  return best;
}

int main() {
  constexpr long TRIPS = 5000000, CHAINS = 12, LANES = sizeof(Floats) / sizeof(float);
  const double flops = best_rate(2.0 * TRIPS * CHAINS * LANES * omp_get_max_threads(), [] {
    const Floats scale = Floats{} + factor;
    Floats chains[CHAINS], total{};
    for (Floats &chain : chains) chain = scale + factor;
    for (long trip = 0; trip < TRIPS; ++trip)
      for (Floats &chain : chains) chain = chain * scale + scale;
    for (Floats chain : chains) total += chain;
    return total[0];
  });

  const std::vector<float> data(64 << 20, 1.0f);
  const double bytes = best_rate(data.size() * sizeof(float), [&] {
    const size_t share = data.size() / omp_get_num_threads() / 4;
    const float *own = data.data() + 4 * share * omp_get_thread_num();
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < share; ++i) sum += (own[i] + own[share + i]) + (own[2 * share + i] + own[3 * share + i]);
    return sum;
  });
  std::printf("%.0f GFLOP/s, %.1f GB/s\n", flops, bytes);
}
