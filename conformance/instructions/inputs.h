// The values that the instructions are given. The first 1024 threads hold every pair of 32 edge values as their
// first two inputs, and the other threads hold random values.
#pragma once
#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

typedef unsigned long long u64;

constexpr int THREADS = 2048, BLOCK = 128, INPUTS_PER_TYPE = 24;

// Beside PTX's own types: `count` suits shifts, `lane` a shuffle, and `few` has four values. The `small` ones are
// whole numbers, so that a matrix product is exact in whatever order it is summed.
static const std::vector<std::string> TYPES = {
    "b32",   "b64",  "b16", "pred",     "f16",       "bf16",     "f16x2",    "bf16x2", "f32",   "f64",
    "count", "lane", "few", "smallf16", "smallbf16", "smallf32", "smallf64", "random", "sparse"};

static u64 mix(u64 x) {
  x = (x + 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 31) * 0x94d049bb133111eb;
  return x ^ x >> 29;
}

struct Format {
  int exponent, fraction;
  int bias() const { return (1 << (exponent - 1)) - 1; }
  u64 sign() const { return 1ull << (exponent + fraction); }
  u64 power(int n) const { return u64(std::clamp(n + bias(), 0, 2 * bias() + 1)) << fraction; }
};

static Format format_of(const std::string &type) {
  return type == "f64" ? Format{11, 52} : type == "f32" ? Format{8, 23} : type[0] == 'b' ? Format{8, 7} : Format{5, 10};
}

static double to_double(const std::string &type, u64 bits) {
  const Format f = format_of(type);
  const int exponent = (bits & (f.sign() - 1)) >> f.fraction;
  const u64 one = 1ull << f.fraction, fraction = bits & (one - 1);
  const double size = exponent > 2 * f.bias() ? (fraction ? NAN : INFINITY)
                      : ldexp(exponent ? one + fraction : fraction, std::max(exponent, 1) - f.bias() - f.fraction);
  return bits & f.sign() ? -size : size;
}

static u64 float_value(Format f, int edge, u64 random) {
  const u64 half = 1ull << (f.fraction - 1), minus = f.sign(), infinity = f.power(9999), one = f.power(0);
  const u64 edges[32] = {
      0, minus, 1, minus | (2 * half - 1), half, 2 * half, minus | (2 * half + 1), infinity - 1,
      minus | (infinity - 1), infinity, minus | infinity, infinity | half, minus | infinity | 1, one, minus | one, one + 1,
      one - 1, f.power(-1), minus | f.power(-1), one | half, minus | f.power(1) | half / 2, f.power(1) | half, f.power(7) - 1, f.power(8),
      f.power(15), f.power(16) - 1, f.power(31), minus | f.power(31), f.power(32), f.power(63), f.power(-25), f.power(-3) + half / 3};
  if (edge >= 0) return edges[edge];
  // Mostly of everyday size, and often with few digits, which makes ties.
  const u64 more = mix(random);
  const int exponent = more % 4 == 0 ? int(more / 4 % (2 * f.bias() + 1)) - f.bias()
                       : more % 4 == 1 ? int(more / 4 % 300) % (f.exponent > 8 ? 300 : 96) - (f.exponent > 8 ? 160 : 30)
                                       : int(more / 4 % 16) - 8;
  const int dropped = more >> 63 ? (more >> 32) % f.fraction : 0;
  return (random & minus) | f.power(std::min(exponent, f.bias())) | (random & (2 * half - 1)) >> dropped << dropped;
}

static u64 integer_value(int bits, int edge, u64 random) {
  const u64 top = 1ull << (bits - 1), middle = 1ull << bits / 2;
  const u64 edges[32] = {
      0, 1, 2, 3, 7, 31, 32, 127, 128, 255, 256, 0x7fff, 0x8000, 0xffff, 0x7fffff, 0x800000,
      0x1000001, ~0ull, ~1ull, ~127ull, ~128ull, ~0x8000ull, top, top - 1, top + 1, middle, middle - 1, middle / 2,
      0x5555555555555555, 0x80ff7f0180ff7f01, 0x20000000000001, 0xfedcba9876543210};
  const u64 more = mix(random), size = (random & (2 * top - 1)) >> (more & 1 ? more / 4 % bits : 0);
  return (edge >= 0 ? edges[edge] : more & 2 ? ~size : size) & (2 * top - 1);
}

// The bits of a whole number from -3 to 3.
static u64 small_value(Format f, u64 random) {
  const u64 sizes[] = {0, f.power(0), f.power(1), f.power(1) | 1ull << (f.fraction - 1)};
  return sizes[random % 4] | (random % 4 && random & 4 ? f.sign() : 0);
}

// The integer types of one width share their values.
static std::string values_of(const std::string &type) {
  if (type == "tf32") return "f32";
  if (type == "e4m3x2" || type == "e5m2x2") return "b16";
  const bool integer = strchr("bus", type[0]) && isdigit(type[1]);
  return !integer ? type : type[1] == '8' ? "b16" : "b" + type.substr(1);
}

static u64 input(const std::string &any_type, int index, int thread) {
  const std::string type = values_of(any_type);
  const int pick = index == 0 ? thread : index == 1 ? thread / 32 : thread * (2 * index + 3) + thread / 32;
  const int edge = thread < 1024 ? pick % 32 : -1;
  const u64 random = mix(thread * 64 + index);
  static const u64 COUNTS[32] = {0,  1,  2,  3,  4,  5,  7,  8,  9,  12, 15, 16,  17,  20,  23,         24,
                                 25, 30, 31, 32, 33, 40, 48, 62, 63, 64, 65, 255, 256, 260, 0x80000001, 0xffffffff};
  if (type == "pred") return random & 1;
  if (type == "count") return edge >= 0 ? COUNTS[edge] : random % 36;
  if (type == "lane") return edge >= 0 ? thread / 32 : random % 64;
  if (type == "few") return thread / 32 % 4 ? random % 4 : thread / 128 % 4;
  if (type == "random") return random & 0xffffffff;
  if (type == "sparse") {  // Eight pairs of rising positions, each pair in four bits.
    u64 pairs = 0;
    for (int i = 0; i < 8; i++) pairs = pairs << 4 | "\x4\x8\xc\x9\xd\xe"[(random >> 8 * i & 255) % 6];
    return pairs;
  }
  if (type.compare(0, 5, "small") == 0) {
    const Format f = format_of(type.substr(5));
    return small_value(f, random) | (f.fraction < 16 ? small_value(f, random >> 8) << 16 : 0);
  }
  if (type.find("x2") != std::string::npos) {
    const std::string half = type.substr(0, type.size() - 2);
    return input(half, index, thread) | input(half, index, THREADS - 1 - thread) << 16;
  }
  if (type.find('f') != std::string::npos) return float_value(format_of(type), edge, random);
  return integer_value(std::stoi(type.substr(1)), edge, random);
}

// Where an input's column of THREADS words lies in all_inputs().
static int input_column(const std::string &type, int index) {
  return (std::find(TYPES.begin(), TYPES.end(), values_of(type)) - TYPES.begin()) * INPUTS_PER_TYPE + index;
}

static std::vector<u64> all_inputs() {
  std::vector<u64> words;
  for (const std::string &type : TYPES)
    for (int index = 0; index < INPUTS_PER_TYPE; index++)
      for (int thread = 0; thread < THREADS; thread++) words.push_back(input(type, index, thread));
  return words;
}
