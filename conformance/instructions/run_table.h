// Each row of a table becomes a piece of a kernel, and prints one hash of all that it computed.
// To study a row, pass the program some of its text: every thread's inputs and results are then printed.
#pragma once
#include <cuda.h>

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "bounds.h"
#include "images.h"
#include "inputs.h"
#include "kernel_text.h"

constexpr size_t INSTRUCTIONS_PER_KERNEL = 100;

static CUdeviceptr upload(const std::vector<u64> &words) {
  CUdeviceptr address;
  check(cuMemAlloc(&address, 8 * words.size()));
  check(cuMemcpyHtoD(address, words.data(), 8 * words.size()));
  return address;
}

static std::vector<u64> run(const KernelText &kernel, CUdeviceptr inputs) {
  static char log[4096];
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  CUmodule module;
  CUfunction function;
  check(cuModuleLoadDataEx(&module, kernel.module().c_str(), 2, options, values), log);
  check(cuModuleGetFunction(&function, module, "rows"));

  std::vector<u64> results(kernel.columns * THREADS + 1);
  CUdeviceptr outputs = upload(results);
  void *arguments[] = {&inputs, &outputs};
  check(cuLaunchKernel(function, THREADS / BLOCK, 1, 1, BLOCK, 1, 1, 0, nullptr, arguments, nullptr));
  check(cuMemcpyDtoH(results.data(), outputs, 8 * results.size()));
  check(cuMemFree(outputs));
  check(cuModuleUnload(module));
  return results;
}

// What a row's instructions computed, summed up.
struct Verdict {
  u64 hash = 0;
  int out_of_bounds = 0;

  void add(const Case &one, const u64 *results, bool verbose) {
    for (int thread = 0; thread < THREADS; thread++) {
      if (verbose) printf("%s @%d:", one.text.c_str(), thread);
      for (const Register &in : one.inputs)
        if (verbose) printf(" %llx", input(in.type, in.index, thread));
      if (verbose) printf(" ->");
      for (const Register &out : one.outputs) {
        u64 bits = results[out.index * THREADS + thread];
        if (out.type == "f64" && std::isnan(to_double("f64", bits))) bits = ~0ull;  // Payloads may differ.
        if (verbose) printf(" %llx", bits);
        if (one.bound.empty()) hash = mix(hash ^ bits);
        else if (!within_bound(one, thread, bits)) out_of_bounds++, verbose && printf(" out of bounds");
      }
      if (verbose) printf("\n");
    }
  }
};

static int run_table(const char *table, int count, char **arguments) {
  const std::string wanted = count > 1 ? arguments[1] : "";
  CUdevice device;
  CUcontext context;
  check(cuInit(0));
  check(cuDeviceGet(&device, 0));
  check(cuDevicePrimaryCtxRetain(&context, device));
  check(cuCtxSetCurrent(context));
  std::vector<u64> words = all_inputs();
  for (u64 object : all_images()) words.push_back(object);
  const CUdeviceptr inputs = upload(words);

  std::vector<std::string> rows;
  for (const std::string &row : rows_of(table))
    if (row.find(wanted) != std::string::npos) rows.push_back(row);

  for (size_t next = 0; next < rows.size();) {
    KernelText kernel;
    std::map<size_t, std::vector<Case>> cases;
    for (size_t size = 0; size < INSTRUCTIONS_PER_KERNEL && next < rows.size(); size += cases[next++].size())
      for (const std::string &text : alternatives(rows[next])) cases[next].push_back(kernel.add(text));

    const std::vector<u64> results = run(kernel, inputs);
    for (const auto &[row, all] : cases) {
      Verdict verdict;
      for (const Case &one : all) verdict.add(one, results.data(), count > 1);
      if (all[0].bound.empty()) printf("%08x %s\n", unsigned(verdict.hash), rows[row].c_str());
      else printf("%d beyond %s\n", verdict.out_of_bounds, rows[row].c_str());
    }
  }
  return 0;
}
