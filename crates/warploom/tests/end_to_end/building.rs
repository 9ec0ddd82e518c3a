//! `warploom cc`.

use std::fs;

use crate::{COUNT, Finish, Project, repository};

#[test]
fn c_cpp_and_cuda_link_into_one_program() {
    let project = Project::new(&[
        ("include/parts.h", "#include <cuda_runtime.h>\nint on_device(int); extern \"C\" int from_c(void);"),
        (
            "main.cpp",
            "#include <cstdio>\n#include \"parts.h\"\nint main() { printf(\"%d\", on_device(from_c())); }",
        ),
        (
            "plain.c",
            "#include <cuda_runtime.h>\nint from_c(void) { int n; cudaGetDeviceCount(&n); return n * SIX; }",
        ),
        (
            "kernel.cu",
            "__managed__ int v; __global__ void k(int x) { v = 7 * x; }
                       int on_device(int x) { k<<<1, 1>>>(x); cudaDeviceSynchronize(); return v; }",
        ),
    ]);
    project.warploom("cc -c kernel.cu -O3 -g -G -lineinfo -arch=sm_35 -std=c++11 -Xptxas -v -Xcompiler -Wall,-fipa-pta").succeeds();
    project
        .warploom("cc main.cpp plain.c kernel.o -Iinclude -DSIX=6 -m64 -lcudart -lcudadevrt -lcuda -lm")
        .succeeds();
    assert_eq!(project.program("a.out").succeeds(), "42");
}

#[test]
fn another_toolkit_s_headers_come_after_ours() {
    let project = Project::new(&[
        ("cuda/cuda_runtime_api.h", "#error theirs"),
        ("cuda/extra.h", ""),
        ("a.cpp", "#include <cuda_runtime_api.h>\n#include <extra.h>"),
    ]);
    project.warploom("cc -c a.cpp -Icuda").succeeds();
}

#[test]
fn a_shared_library_carries_its_kernels() {
    let project =
        Project::new(&[("count.cu", COUNT), ("main.cpp", "int count_up(); int main() { count_up(); }")]);
    project.warploom("cc -shared -cudart shared -Dmain=count_up count.cu -o libcount.so").succeeds();
    project.command("g++").args(["main.cpp", "-L.", "-lcount", "-Wl,-rpath,$ORIGIN"]).succeeds();
    assert_eq!(project.program("a.out").succeeds(), "1 2 3 4\n");
}

#[test]
fn a_portable_program_outlives_the_toolkit() {
    let project = Project::new(&[("a.cu", COUNT)]);
    project.warploom("cc --portable a.cu -lcuda").env("WARPLOOM_DATA_DIR", project.path("data")).succeeds();
    assert!(project.warploom("cc --portable a.cu -lcublas").fails().contains("cannot take `-lcublas`"));
    fs::remove_dir_all(project.path("data")).unwrap();
    assert_eq!(project.program("a.out").env("WARPLOOM_CLANG", "/missing").succeeds(), "1 2 3 4\n");
}

#[test]
fn separately_compiled_device_code_links_in_every_way() {
    let project = Project::new(&[]);
    for name in ["main.cu", "library.cu", "scale.cu"] {
        fs::copy(
            repository().join("crates/warploom/tests/end_to_end/separate").join(name),
            project.path(name),
        )
        .unwrap();
    }
    for step in [
        "cc -dc main.cu library.cu scale.cu",
        "cc main.o library.o scale.o -o implicit",
        "cc -lib library.o scale.o -o libparts.a",
        "cc main.o -L. -lparts -o archived",
        "cc -dlink main.o libparts.a -o link.o",
        "cc main.o link.o libparts.a -o explicit",
    ] {
        project.warploom(step).succeeds();
    }
    for program in ["implicit", "archived", "explicit"] {
        assert_eq!(project.program(program).succeeds(), "result 1307, calls 2, own 20\n");
    }
    assert!(
        project
            .warploom("cc main.o library.o")
            .fails()
            .contains("device code uses `scale`, which is not defined")
    );
}

#[test]
fn a_kernel_launches_kernels() {
    // Older ones cannot compile a launch in device code.
    if warploom_clang::Clang::find().unwrap().version() < 22 {
        return;
    }
    let source = r#"#include <cstdio>
        __managed__ int threads;
        __global__ void spawn(int depth) {
            atomicAdd(&threads, 1);
            if (depth > 0) spawn<<<1, 2>>>(depth - 1);
        }
        int main() { spawn<<<1, 1>>>(3); cudaDeviceSynchronize(); printf("%d", threads); }"#;
    assert_eq!(Project::new(&[("a.cu", source)]).warploom("run -rdc=true a.cu -lcudadevrt").succeeds(), "15");

    // The expected output is an H200's.
    let project = Project::new(&[("a.cu", include_str!("separate/bad_child_launch.cu"))]);
    assert_eq!(
        project.warploom("run -rdc=true a.cu").succeeds(),
        include_str!("separate/bad_child_launch.out")
    );
}

#[test]
fn ptx_shows_the_flags_that_concern_the_device() {
    let source = "extern \"C\" __global__ void k(float *x, float4 *v) {
        __shared__ float tile[64];
        x[0] = x[1] / x[2] * x[3] + __CUDA_ARCH__;
        *(float4 *)&tile[4 * threadIdx.x] = v[0];
        __syncthreads();
        v[1] = *(float4 *)&tile[4];
    }";
    let project = Project::new(&[("k.cu", source)]);
    for (flags, expected) in [
        (
            "",
            &[
                ".target sm_80",
                ".loc\t1 3",
                "div.rn.f32",
                "fma.rn.f32",
                "ld.global.v4",
                "st.shared.v4",
                "ld.shared.v4",
            ][..],
        ),
        ("-arch=sm_75 --use_fast_math", &[".target sm_75", "0f443B8000", "div.approx.ftz.f32"]),
        ("-fmad=false", &["mul.rn.f32", "add.rn.f32"]),
    ] {
        project.warploom(&format!("cc -ptx k.cu {flags}")).succeeds();
        let ptx = project.read("k.ptx");
        expected.iter().for_each(|text| assert!(ptx.contains(text), "`{flags}` gives no {text}:\n{ptx}"));
    }
}

#[test]
fn dependency_files_name_the_headers_of_both_sides() {
    let source = "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#else\n#include \"my host.h\"\n#endif\n";
    let project = Project::new(&[("k.cu", source), ("device.h", ""), ("my host.h", "")]);
    let rule = "k.o : k.cu \\\n    device.h \\\n    my\\ host.h\n";
    project.warploom("cc -c k.cu -MMD").succeeds();
    assert_eq!(project.read("k.d"), rule);
    assert_eq!(project.warploom("cc -MM k.cu").succeeds(), rule);
}

#[test]
fn build_systems_can_read_the_version() {
    let banner = Project::new(&[]).warploom("cc --version").succeeds();
    assert_eq!(banner.lines().nth(3), Some("Cuda compilation tools, release 13.0, V13.0.88"));
}
