#!/usr/bin/env python3
"""Prints the processor time that kernels of growing size cost: to build, and to launch once in each engine.

Usage: scripts/scaling.py WARPLOOM
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

# One step of each kind of kernel, in which `@` is the step's number.
STEPS = {
    "arithmetic": "x = x * x + @; x ^= x >> 3;",
    "branches": "if (x >> @ % 7 & 1) data[32 + t] = x = x * x + @;",
    "loops": "for (unsigned n = x & 3; n; n >>= 1) x = x * x + @;",
    "barriers": "tile[t] = x; __syncthreads(); x = x * tile[t ^ 1] + @; __syncthreads();",
}
MAIN = "int main() { unsigned *p; cudaMallocManaged(&p, 256); k0<<<1, 32>>>(p); return cudaDeviceSynchronize(); }"


def program(kind: str, steps: int, kernels: int) -> str:
    def kernel(number: int) -> str:
        body = "\n".join(STEPS[kind].replace("@", str(number + step)) for step in range(steps))
        start = "__shared__ unsigned tile[32]; unsigned t = threadIdx.x, x = data[t] + t;"
        return f"__global__ void k{number}(unsigned *data) {{ {start}\n{body}\ndata[t] = x; }}\n"

    return "".join(map(kernel, range(kernels))) + MAIN


def seconds(command: list[str], **settings: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, check=True, env={**os.environ, **settings})
    return used() - before


def main() -> None:
    warploom = sys.argv[1]
    rows = [(kind, steps, 1) for kind in STEPS for steps in (30, 300)] + [("arithmetic", 30, 1000)]
    print("| Kernel | Steps | Kernels | Build | Interpreted | Compiled |\n|---|--:|--:|--:|--:|--:|")
    for kind, steps, kernels in rows:
        with tempfile.TemporaryDirectory() as folder:
            source, binary = Path(folder, "a.cu"), f"{folder}/a"
            source.write_text(program(kind, steps, kernels))
            times = [seconds([warploom, "cc", str(source), "-o", binary])]
            for engine in ("interpreter", "compiled"):
                times.append(seconds([binary], WARPLOOM_ENGINE=engine, WARPLOOM_CACHE_DIR=f"{folder}/cache"))
        print(f"| {kind} | {steps} | {kernels} |", " | ".join(f"{time:.2f}" for time in times), "|", flush=True)


if __name__ == "__main__":
    main()
