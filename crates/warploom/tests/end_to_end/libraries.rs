//! The libraries with NVIDIA's names, and the choice between NVIDIA's driver and the CPU.

use crate::{COUNT, Finish, Project};

/// `cuda_12.out` is what NVIDIA's CUDA 12.8 answered to these calls on a GPU.
#[test]
fn the_signatures_of_cuda_12_work_in_c_and_cpp() {
    let source = include_str!("api/cuda_12.c");
    for name in ["old.c", "old.cpp", "old.cu"] {
        let output = Project::new(&[(name, source)]).warploom(&format!("run {name} -lcuda")).succeeds();
        assert_eq!(output, include_str!("api/cuda_12.out"), "{name}");
    }
}

#[test]
fn each_runtime_library_versions_its_symbols() {
    let source = r#"#include <dlfcn.h>
#include <stdio.h>
int main() {
    void *old = dlopen("libcudart.so.12", RTLD_NOW), *current = dlopen("libcudart.so.13", RTLD_NOW);
    int (*allocate)(void **, size_t, unsigned) = dlvsym(current, "cudaMallocManaged", "libcudart.so.13");
    int (*advise)(void *, size_t, int, int) = dlvsym(old, "cudaMemAdvise", "libcudart.so.12");
    void *memory;
    int allocated = allocate(&memory, 64, 1);
    printf("%d %d %d\n", allocated, advise(memory, 64, 3, -1), !dlvsym(old, "cudaMalloc", "libcudart.so.13"));
}
"#;
    let project = Project::new(&[("open.c", source)]);
    assert_eq!(project.warploom("run open.c -D_GNU_SOURCE -ldl").succeeds(), "0 0 1\n");
}

#[test]
fn an_unsupported_function_says_its_name_once() {
    let source = r#"#include <cstdio>
int main() {
    for (int i = 0; i < 3; i++) printf("%d ", cudaGraphicsUnregisterResource(nullptr));
    cudaSetDevice(7);
}
"#;
    let project = Project::new(&[("interop.cu", source)]);
    let quiet = project.warploom("run interop.cu").finish();
    assert_eq!(quiet.stdout, "801 801 801 ");
    assert_eq!(quiet.stderr, "warploom: cudaGraphicsUnregisterResource is not supported\n");

    let logged = project.warploom("run interop.cu").env("WARPLOOM_LOG_ERRORS", "1").finish().stderr;
    let last = logged.lines().last().unwrap();
    assert!(last.starts_with("warploom: cudaSetDevice at /") && last.contains("+0x"), "{last}");
    assert!(last.ends_with("gives cudaErrorInvalidDevice: there is no device 7 among 1"), "{last}");
}

#[test]
fn a_gpu_that_cannot_take_the_program_is_named() {
    let driver_of_a_t4 = "int cuInit(unsigned flags) { return 0; }
        int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
        int cuDeviceGetAttribute(int *value, int which, int device) { *value = which == 75 ? 7 : 5; return 0; }";
    let project = Project::new(&[("count.cu", COUNT), ("t4/driver.c", driver_of_a_t4)]);
    project.command("cc").args(["-shared", "-fPIC", "t4/driver.c", "-o", "t4/libcuda.so.1"]).succeeds();
    project.warploom("cc -arch=sm_80 count.cu -o count").succeeds();
    let run = |device| {
        project
            .program("count")
            .env("LD_LIBRARY_PATH", project.path("t4"))
            .env("WARPLOOM_DEVICE", device)
            .finish()
    };
    let why = "the program is built for sm_80 and the GPU is sm_75 (use -arch=sm_75)\n";

    let automatic = run("auto");
    assert_eq!(automatic.stdout, "1 2 3 4\n");
    assert_eq!(automatic.stderr, format!("warploom: running on the CPU, because {why}"));
    assert_eq!(run("gpu").stderr, format!("warploom: WARPLOOM_DEVICE is gpu, but {why}"));
    assert_eq!(run("tpu").stderr, "warploom: WARPLOOM_DEVICE is `tpu`, not auto, cpu or gpu\n");
}

#[test]
fn conditional_nodes_choose_and_repeat() {
    let project = Project::new(&[("a.cu", include_str!("api/conditional_nodes.cu"))]);
    for verb in ["run --engine=interpreter", "run --engine=compiled", "profile"] {
        assert_eq!(project.warploom(&format!("{verb} a.cu")).succeeds(), "111 41 -1\n8 2 2\n");
    }
}

#[test]
fn processes_share_memory_and_events() {
    let project = Project::new(&[("a.cu", include_str!("api/interprocess.cu"))]);
    for devices in ["1", "2"] {
        let output = project.warploom("run a.cu").env("WARPLOOM_CPU_DEVICES", devices).succeeds();
        assert_eq!(output, "1 2 3 4\n2 4 6 8\n2 4 3 4\n");
    }
}

#[test]
fn the_driver_s_oldest_names_are_there_and_refuse() {
    let source = "#include <stdio.h>\nint cuMemAlloc(unsigned *, unsigned);
        int main() { unsigned address; printf(\"%d\", cuMemAlloc(&address, 4)); }";
    assert_eq!(Project::new(&[("a.c", source)]).warploom("run a.c -lcuda").succeeds(), "801");
}

#[test]
fn nvrtc_takes_options_headers_and_names() {
    let project = Project::new(&[("a.cpp", include_str!("api/nvrtc.cpp"))]);
    assert_eq!(project.warploom("run a.cpp -lnvrtc -lcuda").succeeds(), include_str!("api/nvrtc.out"));
}

#[test]
fn nvtx_ranges_label_the_timeline() {
    let project = Project::new(&[("a.cu", include_str!("api/ranges.cu"))]);
    project.warploom("profile --json p.json a.cu -lnvToolsExt").succeeds();
    let profile: serde_json::Value = serde_json::from_str(&project.read("p.json")).unwrap();
    let ranges: Vec<_> =
        profile["timeline"].as_array().unwrap().iter().map(|bar| bar["ranges"].to_string()).collect();
    assert_eq!(ranges, [r#"["all","step"]"#, r#"["all","wide"]"#, "[]"]);
}

#[test]
fn the_launches_of_cuda_3_work() {
    let source = r#"#include <cuda.h>
#include <stdio.h>
int main() {
    CUcontext context; CUmodule module; CUfunction add; CUdeviceptr total; float result;
    cuInit(0); cuDevicePrimaryCtxRetain(&context, 0); cuCtxPushCurrent(context);
    cuModuleLoad(&module, "add.ptx"); cuModuleGetFunction(&add, module, "add");
    cuMemAlloc(&total, 4); cuMemsetD32(total, 0, 1);
    cuFuncSetBlockShape(add, 5, 2, 1);
    cuParamSetv(add, 0, &total, 8); cuParamSeti(add, 8, 3); cuParamSetf(add, 12, 0.5f);
    int without_size = cuLaunch(add);
    cuParamSetSize(add, 16); cuLaunchGrid(add, 2, 4);
    cuMemcpyDtoH(&result, total, 4);
    cuCtxPopCurrent(&context);
    printf("%d %g %d", without_size, result, cuMemFree(total));
}
"#;
    let kernel =
        r#"extern "C" __global__ void add(float *total, int a, float b) { atomicAdd(total, a * b); }"#;
    let project = Project::new(&[("old.c", source), ("add.cu", kernel)]);
    project.warploom("cc -ptx add.cu").succeeds();
    assert_eq!(project.warploom("run old.c -lcuda").succeeds(), "1 120 0");
}
