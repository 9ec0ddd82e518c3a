#!/usr/bin/env python3
"""Runs seeded random kernels in both engines, and reports each kernel on which they disagree.

The kernels are free of races, so the interpreter's answer is the right one. They mix what the
vectoriser must get right: divergent branches and loops, barriers, shuffles, atomics, every memory
space and width, indices that wrap, and odd shapes of block.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SHAPES = [
    (32, 1, 1), (64, 1, 1), (256, 1, 1), (96, 1, 1), (75, 1, 1), (5, 1, 1), (16, 16, 1), (32, 4, 1), (8, 8, 1),
    (16, 6, 1), (10, 7, 1), (4, 4, 4), (3, 5, 2), (1, 40, 1), (8, 4, 3), (48, 2, 1), (16, 2, 2),
]  # fmt: skip

PRELUDE = """
#include <cstdio>
#include <vector>
constexpr unsigned SIZE = 1 << 14, SLOTS = 16, COUNTERS = 64;
__constant__ unsigned table[64] = {7, 1, 99, 4, 0x80000000u, 12, 5, 5, 0xffffffffu, 3};
__device__ unsigned fold(unsigned x, unsigned depth) {
  return depth == 0 || x % 5 == 0 ? x : fold(x / 3, depth - 1) * 7 + fold(x + 1, depth / 2);
}
typedef void Kernel(const unsigned *, unsigned *, unsigned *, int, unsigned);
void run(int seed, Kernel *kernel, dim3 grid, dim3 block) {
  const size_t words = grid.x * grid.y * block.x * block.y * block.z * SLOTS + COUNTERS;
  std::vector<unsigned> in(SIZE), out(words);
  unsigned state = seed, *from, *to;
  for (unsigned &word : in) word = (state = state * 1664525 + 1013904223) >> (state >> 8 & 24);
  cudaMalloc(&from, SIZE * 4), cudaMalloc(&to, words * 4), cudaMemset(to, 0, words * 4);
  cudaMemcpy(from, in.data(), SIZE * 4, cudaMemcpyHostToDevice);
  kernel<<<grid, block>>>(from, to + COUNTERS, to, 37 + seed % 50, 0u - 13);
  const int launched = cudaGetLastError(), copied = cudaMemcpy(out.data(), to, words * 4, cudaMemcpyDeviceToHost);
  unsigned long long hash = 0;
  for (unsigned word : out) hash = hash * 1099511628211 + word;
  if (launched == cudaErrorNotSupported) printf("%d refused\\n", seed);
  else printf("%d %d %llx\\n", seed, copied, hash);
  cudaFree(from), cudaFree(to);
}
"""

OPENING = """
__global__ void k{seed}(const unsigned *in, unsigned *out, unsigned *counters, int n, unsigned near_top) {{
  constexpr unsigned T = {threads};
  const unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const unsigned b = blockIdx.x + gridDim.x * blockIdx.y, g = b * T + t, G = gridDim.x * gridDim.y * T;
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  unsigned v0 = in[g], v1 = x, v2 = b, v3 = y, own[8] = {{1, 2, 3}};
  unsigned long long wide = g;
  float real = x;
  __shared__ unsigned shared[T], bins[8];
"""


class Generator:
    """Writes one kernel."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.block = self.random.choice(SHAPES)
        self.threads = self.block[0] * self.block[1] * self.block[2]
        self.barriers = self.random.random() < 0.5
        self.warps = self.threads % 32 == 0 and self.random.random() < 0.4
        self.counters: list[str] = []
        self.uniform_counters: list[str] = []

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def small(self) -> str:
        return self.pick("0", "1", "2", "3", "4", "7", "8", "16", "31", "32", "33")

    def variable(self) -> str:
        return f"v{self.random.randrange(4)}"

    def uniform(self) -> str:
        return self.pick("n", "b", "in[b]", "blockIdx.y", self.small(), *self.uniform_counters)

    def index(self) -> str:
        """Mostly a regular function of the thread's place."""
        place = self.pick("t", "g", "x", "x", "y", "threadIdx.x", "(y * n + x)", "(x * n + y)", *self.counters)
        operator = self.pick("+", "+", "-", "*", "^", "|", "&")
        return self.pick(
            place,
            f"({place} {operator} {self.small()})",
            f"({place} + {self.uniform()})",
            f"({place} {self.pick('/', '%', '>>')} {self.pick('2', '4', '5', '8', '16')})",
            f"(near_top + {place})",
            f"({self.uniform()} - {place})",
        )

    def load(self) -> str:
        index = self.pick(self.index(), self.index(), f"({self.variable()} % 999)")
        kind, count = self.random.choice([("unsigned", 1)] * 3 + [("unsigned char", 1), ("short", 1), ("uint4", 4)])
        member = self.pick(".x", ".w") if count > 1 else ""
        return f"((unsigned){index} < SIZE / {count} ? (unsigned)((const {kind} *)in)[{index}]{member} : 9u)"

    def expression(self, depth: int = 2) -> str:
        if depth == 0:
            return self.pick(self.variable(), self.variable(), f"(unsigned){self.index()}", f"(unsigned){self.uniform()}")
        a, b = self.expression(depth - 1), self.expression(depth - 1)
        return self.pick(
            f"({a} {self.pick('+', '-', '*', '^', '&', '|')} {b})",
            f"({a} {self.pick('+', '-', '^')} {b})",
            f"({a} {self.pick('<<', '>>')} ({b} & 31))",
            f"({a} {self.pick('/', '%')} ({b} | 1))",
            f"(unsigned)((int){a} {self.pick('/', '%')} (int)({b} % 9 + 2))",
            f"{self.pick('min', 'max', '__umulhi')}({a}, {b})",
            f"({self.condition(0)} ? {a} : {b})",
            self.load(),
            self.load(),
            f"{self.pick('own[%s & 7]', 'table[%s & 63]') % a}",
            f"(unsigned)(wide >> {self.small()})",
        )

    def condition(self, depth: int = 1) -> str:
        if depth > 0 and self.random.random() < 0.35:
            return f"({self.condition(depth - 1)} {self.pick('&&', '||')} {self.condition(depth - 1)})"
        left = self.pick(self.index(), self.index(), f"({self.variable()} % 40)", self.uniform())
        cast = self.pick("(int)", "(unsigned)", "(long long)")
        return f"({cast}{left} {self.pick('<', '<', '>=', '>', '==', '!=')} {cast}{self.uniform()})"

    def simple(self, in_loop: bool) -> str:
        value, target = self.expression(), self.variable()
        leave = self.pick("break", "continue") if in_loop else "v0++" if self.warps else "return"
        return self.pick(
            *[f"{target} = {value};", f"{target} += {value};"] * 2,
            f"own[{self.expression(0)} & 7] = {value};",
            f"wide = wide * 3 + {self.pick('(int)', '')}{value};",
            f"real = {self.pick('fminf(real, 99.f) * 0.5f +', 'real -')} (int){value};",
            f"out[{self.pick('G * 6 + g', 'G * 7 + (G - 1 - g)', 'G * 8 + g * 2')}] += {value};",
            f"((unsigned char *)(out + G * 10))[g] = {value};",
            f"((uint4 *)(out + G * 12))[g] = make_uint4({value}, v1, 5, v2);",
            f"atomicAdd(&counters[{self.pick(self.expression(0), self.uniform())} & 31], {value});",
            f"atomicMax(&counters[32 + ({self.expression(0)} & 31)], {value});",
            f"if ({self.condition()}) {leave};",
            f"{target} = fold({value}, 3);" if self.random.random() < 0.1 else f"{target} ^= {self.load()};",
        )

    def together(self) -> str:
        """A statement that the whole block reaches."""
        value, target = self.expression(), self.variable()
        choices = []
        if self.barriers:
            choices += [
                f"shared[t] = {value}; __syncthreads(); {target} += shared[(unsigned){self.index()} % T]; __syncthreads();",
                f"shared[t] = {value}; __syncthreads(); if (t >= 3) {target} ^= shared[t - 3]; __syncthreads();",
                f"{target} += __syncthreads_{self.pick('count', 'and', 'or')}({self.condition()});",
                f"atomicAdd(&bins[{self.expression(0)} & 7], {value}); __syncthreads(); v1 += bins[t & 7]; __syncthreads();",
            ]
        if self.warps:
            shuffle = self.pick("", "_up", "_down", "_xor")
            lane = self.pick("1", "4", "16", f"{self.expression(0)} & 31")
            choices += [
                f"{target} += __shfl{shuffle}_sync(~0u, {value}, {lane});",
                f"{target} ^= __ballot_sync(~0u, {self.condition()});",
            ]
        return self.pick(*choices) if choices else self.simple(False)

    def loop(self, depth: int, converged: bool) -> str:
        counter = f"i{depth}"
        header, uniform = self.random.choice([
            (f"int {counter} = 0; {counter} < n % 5; ++{counter}", True),
            (f"unsigned {counter} = T / 2; {counter} > 0; {counter} >>= 2", True),
            (f"int {counter} = {self.variable()} % 50, end = {counter} + {self.variable()} % 7; {counter} < end; ++{counter}", False),
            (f"int {counter} = t; {counter} < 4 * n; {counter} += T + 20", False),
            (f"size_t {counter} = g; {counter} < 3 * G - n; {counter} += gridDim.x * gridDim.y * T", False),
        ])  # fmt: skip
        together = converged and uniform
        self.counters.append(counter)
        self.uniform_counters += [counter] * together
        body = self.body(depth - 1, together, not together)
        self.counters.pop()
        self.uniform_counters = [each for each in self.uniform_counters if each != counter]
        return f"for ({header}) {{\n{body}}}"

    def body(self, depth: int, converged: bool, in_loop: bool) -> str:
        statements = []
        for _ in range(self.random.randint(1, 4) if depth < 3 else 5):
            chance = self.random.random() if depth > 0 else 0.5 + self.random.random() / 2
            if chance < 0.25:
                uniform = self.random.random() < 0.3
                condition = f"{self.uniform()} % 3" if uniform else self.condition()
                arms = [self.body(depth - 1, converged and uniform, in_loop) for _ in range(self.random.randint(1, 2))]
                statements.append(f"if ({condition}) {{\n" + "} else {\n".join(arms) + "}")
            elif chance < 0.45:
                statements.append(self.loop(depth, converged))
            else:
                statements.append(self.together() if converged and chance > 0.8 else self.simple(in_loop))
        return "".join(f"{statement}\n" for statement in statements)

    def kernel(self) -> str:
        clear = "shared[t] = 0; for (unsigned i = t; i < 8; i += T) bins[i] = 0; __syncthreads();\n" * self.barriers
        results = ["v0", "v1", "v2", "v3 + own[v0 & 7]", "wide ^ wide >> 32", "__float_as_uint(real)"]
        ending = "".join(f"out[G * {slot} + g] = {result};\n" for slot, result in enumerate(results))
        return OPENING.format(seed=self.seed, threads=self.threads) + clear + self.body(3, True, False) + ending + "}\n"


def program(seeds: range) -> str:
    generators = [Generator(seed) for seed in seeds]
    launches = "".join(f"  run({it.seed}, k{it.seed}, dim3(4, 2), dim3{it.block});\n" for it in generators)
    return PRELUDE + "".join(it.kernel() for it in generators) + f"int main() {{\n{launches}}}\n"


def answers(binary: Path, engine: str) -> list[str]:
    settings = {**os.environ, "WARPLOOM_DEVICE": "cpu", "WARPLOOM_ENGINE": engine}
    return subprocess.run([binary], env=settings, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warploom", default="warploom", help="the command to build with")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="how many kernels")
    parser.add_argument("--print", action="store_true", help="print the program and stop")
    options = parser.parse_args()
    text = program(range(options.first, options.first + options.count))
    if options.print:
        print(text)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "random.cu"), Path(folder, "random")
        source.write_text(text)
        subprocess.run([options.warploom, "cc", "-w", source, "-o", binary], check=True)
        pairs = list(zip(answers(binary, "interpreter"), answers(binary, "compiled"), strict=True))
    compared = [(right, ours) for right, ours in pairs if not ours.endswith("refused")]
    wrong = [(right, ours) for right, ours in compared if right != ours or right.split()[1] != "0"]
    for right, ours in wrong:
        print(f"seed, status and hash are {ours} compiled, and {right} interpreted")
    print(f"{len(compared) - len(wrong)} agree, {len(wrong)} differ, {len(pairs) - len(compared)} were not compiled")
    return 1 if wrong or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
