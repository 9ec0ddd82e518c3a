// NVRTC's features, a line of output for each.
#define NVRTC_GET_TYPE_NAME 1
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>
#include <vector>

using Strings = std::vector<const char *>;

struct Program {
    nvrtcProgram handle;
    nvrtcResult result;

    Program(const char *source, Strings options, Strings names = {}, Strings headers = {}, Strings paths = {}) {
        nvrtcCreateProgram(&handle, source, "text.cu", headers.size(), headers.data(), paths.data());
        for (auto name : names) nvrtcAddNameExpression(handle, name);
        result = nvrtcCompileProgram(handle, options.size(), options.data());
    }
    ~Program() { nvrtcDestroyProgram(&handle); }

    template <class Size, class Copy> std::string get(Size measure, Copy copy) {
        size_t size;
        measure(handle, &size);
        std::string bytes(size, 0);
        copy(handle, &bytes[0]);
        return bytes;
    }
    std::string ptx() { return get(nvrtcGetPTXSize, nvrtcGetPTX); }
    std::string cubin() { return get(nvrtcGetCUBINSize, nvrtcGetCUBIN); }
    std::string headline() {
        std::string log = get(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
        return nvrtcGetErrorString(result) + (" " + log.substr(0, log.find_first_of("\n", 0, 2)));
    }
    const char *symbol(const char *name) {
        const char *symbol = nullptr;
        nvrtcResult found = nvrtcGetLoweredName(handle, name, &symbol);
        return found ? nvrtcGetErrorString(found) : symbol;
    }
};

// Runs a kernel that takes an `int *`, in one thread, after putting 40 in the `variable`.
static int run(const void *image, const char *name, const char *variable = nullptr) {
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr out;
    void *arguments[] = {&out};
    int result = -1;
    if (cuModuleLoadData(&module, image) || cuModuleGetFunction(&kernel, module, name)) return result;
    int forty = 40;
    if (variable && (cuModuleGetGlobal(&out, nullptr, module, variable) || cuMemcpyHtoD(out, &forty, sizeof forty))) return result;
    cuMemAlloc(&out, sizeof result);
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
    cuMemcpyDtoH(&result, out, sizeof result);
    return result;
}

int main() {
    CUcontext context;
    cuInit(0), cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context);

    std::string name;
    nvrtcGetTypeName<const short>(&name);
    name = "n::k<" + name + ">";
    Program named("#include <lib/a.h>\n#warning old\nnamespace n { __constant__ int c = 5;\n"
                  "template <class T> __global__ void k(int *o) { int v[] = {LIST}; *o = sizeof(T) + c + A + v[1]; } }",
                  {"-arch", "sm_90", "-D LIST=1,200"}, {name.c_str(), "&n::c"},
                  {"#include \"../../b.h\"\n#define A B", "#define B 30"}, {"lib/a.h", "../b.h"});
    printf("%s\n", named.headline().c_str());
    const char *kernel = named.symbol(name.c_str());
    printf("%s %s %s\n", kernel, named.symbol("&n::c"), named.symbol("other"));
    printf("cubin %d, ptx %d\n", run(named.cubin().data(), kernel), run(named.ptx().data(), kernel));

    Program bare("typedef long long int64_t;\nnamespace std { template <bool> struct enable_if {}; }\n"
                 "int twice(int64_t x) { assert(x); return 2 * x; }\n"
                 "extern \"C\" __global__ void k(int *o) { __shared__ int s; s = twice(sqrtf(16)); *o = s; }",
                 {"-default-device", "--std=c++14"});
    printf("%s%d, cubin of %zu bytes\n", bare.headline().c_str(), run(bare.ptx().data(), "k"), bare.cubin().size());

    Program hidden("static __constant__ int c;\nstatic __device__ int d[2] = {1, 2};\n"
                   "extern \"C\" __global__ void k(int *o) { *o = c + d[1]; }", {});
    printf("static %d\n", run(hidden.ptx().data(), "k", "c"));

    Program caller("__device__ int f();\nextern \"C\" __global__ void k(int *o) { *o = f(); }", {"-rdc=true"});
    Program callee("__device__ int f() { return __CUDA_ARCH__ + __CUDACC_RTC__; }", {"-dc", "-arch=compute_75"});
    CUlinkState link;
    void *linked;
    cuLinkCreate(0, nullptr, nullptr, &link);
    for (std::string ptx : {caller.ptx(), callee.ptx()})
        cuLinkAddData(link, CU_JIT_INPUT_PTX, &ptx[0], ptx.size(), "", 0, nullptr, nullptr);
    cuLinkComplete(link, &linked, nullptr);
    printf("linked %d\n", run(linked, "k"));

    printf("%s\n", Program("\n__global__ void k() { oops; }", {}).headline().c_str());
    for (auto option : {"-o=file", "-dlto", "--std=c++99"}) printf("%s\n", Program("", {option}).headline().c_str());
    printf("%s\n", nvrtcGetErrorString(nvrtcCompileProgram(nullptr, 0, nullptr)));
}
