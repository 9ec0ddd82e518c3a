// Judges an approximate instruction against the true value.
#pragma once
#include <cstdio>

#include "kernel_text.h"

static long double true_value(const std::string &opcode, long double a, long double b) {
  const std::string name = opcode.substr(0, opcode.find('.'));
  if (opcode.compare(0, 10, "div.approx") == 0 && fabsl(b) > 0x1p126) return a / (b * INFINITY);
  if (name == "div") return a / b;
  if (name == "rcp") return 1 / a;
  if (name == "sqrt") return sqrtl(a);
  if (name == "rsqrt") return 1 / sqrtl(a);
  if (name == "sin") return sinl(a);
  if (name == "cos") return cosl(a);
  if (name == "lg2") return log2l(a);
  if (name == "ex2") return exp2l(a);
  return tanhl(a);
}

// A bound is `ulps absolute`. For sine and cosine the absolute part grows with the angle.
static bool within_bound(const Case &one, int thread, u64 bits) {
  double ulps, absolute;
  sscanf(one.bound.c_str(), "%lf %lf", &ulps, &absolute);
  const std::string opcode = one.text.substr(0, one.text.find(' ')), packed = one.outputs[0].type;
  const std::string type = packed.substr(0, packed.find('x'));
  const Format f = format_of(type);
  const bool flush = opcode.find(".ftz") != std::string::npos;
  const long double least = ldexpl(1, 1 - f.bias()), most = ldexpl(2, f.bias());

  for (int shift = 0; shift <= (packed == type ? 0 : 16); shift += 16) {
    long double in[2] = {};
    for (const Register &operand : one.inputs) {
      const u64 looked_at = flush && type == "f64" ? ~0ull << 32 : ~0ull;
      const long double value = to_double(type, input(packed, operand.index, thread) >> shift & looked_at);
      in[operand.index] = flush && fabsl(value) < least ? value * 0 : value;
    }
    const long double want = true_value(opcode, in[0], in[1]), got = to_double(type, bits >> shift);
    if (std::isnan(want) != std::isnan(got)) return false;
    if (std::isnan(want)) continue;
    if (flush && got != 0 && fabsl(got) < least) return false;

    const long double near = std::clamp(want, -most, most), size = std::max(fabsl(near), least);
    const bool angle = opcode[0] == 'c' || opcode.compare(0, 3, "sin") == 0;
    const long double allowed = ulps * ldexpl(1, ilogbl(size) - f.fraction) + absolute * (angle ? 1 + fabsl(in[0]) : 1);
    const bool flushed = flush && got == 0 && fabsl(want) < least + allowed;
    if (!flushed && fabsl(std::clamp(got, -most, most) - near) > allowed) return false;
  }
  return true;
}
