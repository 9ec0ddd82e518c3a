// Each kind of cuFFT plan, in one to three dimensions, in place and with advanced layouts, against a plain sum.
// flags: -lcufft
#include <cufft.h>
#include <complex>
#include <cstdio>
#include <vector>

typedef std::complex<double> Z;

// A stride of zero means the basic layout.
struct Side { int embed[3], stride, distance; };
struct Case { const char *name; int rank, n[3], batch; bool in_place; Side real, spectrum; };

cufftResult run(cufftHandle plan, bool real, int direction, float *from, float *to) {
  auto z = [](float *p) { return (cufftComplex *)p; };
  return !real ? cufftExecC2C(plan, z(from), z(to), direction) : direction < 0 ? cufftExecR2C(plan, from, z(to)) : cufftExecC2R(plan, z(from), to);
}
cufftResult run(cufftHandle plan, bool real, int direction, double *from, double *to) {
  auto z = [](double *p) { return (cufftDoubleComplex *)p; };
  return !real ? cufftExecZ2Z(plan, z(from), z(to), direction) : direction < 0 ? cufftExecD2Z(plan, from, z(to)) : cufftExecZ2D(plan, z(from), to);
}

// Transforms forward and back, and says whether each result is right.
template <class R> void check(Case c, bool real) {
  int size[3] = {1, 1, 1};
  for (int i = 0; i < c.rank; i++) size[3 - c.rank + i] = c.n[i];
  const int total = size[0] * size[1] * size[2], half = real ? size[2] / 2 + 1 : size[2], width = real ? 1 : 2;
  auto place = [&](const Side &side, int row, int batch, int i) {
    int x = i / size[2] / size[1], y = i / size[2] % size[1], z = i % size[2];
    if (!side.stride) return ((batch * size[0] + x) * size[1] + y) * row + z;
    return batch * side.distance + ((x * side.embed[c.rank > 1 ? c.rank - 2 : 0] + y) * side.embed[c.rank - 1] + z) * side.stride;
  };
  R *signal, *spectrum;
  cudaMallocManaged(&signal, 2 * 200000 * sizeof(R));
  spectrum = c.in_place ? signal : signal + 200000;
  auto sample = [&](int batch, int i) { return signal + width * place(c.real, real && c.in_place ? 2 * half : size[2], batch, i); };
  auto value = [&](int batch, int i) { return Z((i * i + batch * 3) % 7 - 3, real ? 0 : (i * 5 + batch) % 4 - 1); };
  for (int batch = 0; batch < c.batch; batch++)
    for (int i = 0; i < total; i++) sample(batch, i)[width - 1] = value(batch, i).imag(), sample(batch, i)[0] = value(batch, i).real();

  const int precision = sizeof(R) == 8 ? 0x40 : 0;
  const double tolerance = (precision ? 1e-11 : 1e-4) * total;
  auto transform = [&](int direction, Side from, Side to, R *input, R *output) {
    cufftHandle plan;
    auto type = cufftType(precision + (!real ? CUFFT_C2C : direction < 0 ? CUFFT_R2C : CUFFT_C2R));
    int status = cufftPlanMany(&plan, c.rank, c.n, from.stride ? from.embed : nullptr, from.stride, from.distance,
                               to.stride ? to.embed : nullptr, to.stride, to.distance, type, c.batch);
    if (!status) status = run(plan, real, direction, input, output), cudaDeviceSynchronize(), cufftDestroy(plan);
    return status;
  };
  int status = transform(CUFFT_FORWARD, c.real, c.spectrum, signal, spectrum), wrong = 0;
  for (int batch = 0; batch < c.batch; batch++)
    for (int k = 0; k < total; k += total > 999 ? 997 : 1) {
      if (k % size[2] >= half) continue;
      Z sum = 0;
      for (int i = 0; i < total; i++) {
        double turns = 0;
        for (int axis = 2, a = i, b = k; axis >= 0; a /= size[axis], b /= size[axis], axis--) turns += double(a % size[axis] * (b % size[axis]) % size[axis]) / size[axis];
        sum += value(batch, i) * std::polar(1.0, -6.283185307179586 * turns);
      }
      R *got = spectrum + 2 * place(c.spectrum, half, batch, k);
      wrong += !(abs(Z(got[0], got[1]) - sum) < tolerance);
    }
  printf(" %d/%d", status, wrong);
  for (int batch = 0; batch < c.batch && !c.in_place; batch++)
    for (int i = 0; i < total; i++) sample(batch, i)[0] = 99;
  status = transform(CUFFT_INVERSE, c.spectrum, c.real, spectrum, signal), wrong = 0;
  for (int batch = 0; batch < c.batch; batch++)
    for (int i = 0; i < total; i++) wrong += !(abs(Z(sample(batch, i)[0], real ? 0 : sample(batch, i)[1]) - value(batch, i) * (double)total) < tolerance);
  printf(" %d/%d", status, wrong);
  cudaFree(signal);
}

int main() {
  const Case cases[] = {
      {"one point", 1, {1}, 3, false},
      {"odd length", 1, {15}, 3, false},
      {"prime length in place", 1, {131}, 2, true},
      {"even length in place", 1, {12}, 4, true},
      {"2-D", 2, {6, 9}, 2, false},
      {"2-D in place", 2, {5, 20}, 2, true},
      {"3-D", 3, {3, 4, 10}, 1, false},
      {"3-D in place", 3, {4, 3, 5}, 2, true},
      {"interleaved", 1, {16}, 11, false, {{16}, 11, 1}, {{16}, 11, 1}},
      {"columns to rows", 1, {10}, 5, false, {{10}, 5, 1}, {{12}, 1, 12}},
      {"embedded 2-D", 2, {4, 6}, 3, false, {{5, 8}, 2, 90}, {{4, 7}, 3, 100}},
      {"embedded 3-D", 3, {2, 3, 8}, 2, false, {{2, 4, 10}, 1, 80}, {{3, 5, 9}, 1, 140}},
      {"large", 2, {192, 200}, 1, false},
  };
  printf("status/wrong elements, forward and back, for C2C, R2C, Z2Z and D2Z\n");
  for (const Case &c : cases) {
    printf("%s:", c.name);
    check<float>(c, false), check<float>(c, true), check<double>(c, false), check<double>(c, true);
    printf("\n");
  }

  // The stride counts only if both sides have an embedding.
  cufftComplex *z;
  cudaMallocManaged(&z, 64 * sizeof *z);
  for (int side = 0; side < 2; side++) {
    for (int i = 0; i < 64; i++) z[i] = {i < 32 ? float(i) : 0, 0};
    cufftHandle plan;
    int n = 4, status = cufftPlanMany(&plan, 1, &n, side ? &n : nullptr, 2, 8, side ? nullptr : &n, 2, 8, CUFFT_C2C, 2);
    cufftExecC2C(plan, z, z + 32, CUFFT_FORWARD), cudaDeviceSynchronize();
    printf("one embedding: %d", status);
    for (int i = 32; i < 42; i++) printf(" %ld", lround(z[i].x));
    printf("\n");
  }
}
