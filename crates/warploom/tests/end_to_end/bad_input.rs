//! Each mistake gets a message that names its cause and its place.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use expect_test::{Expect, expect};

use crate::{COUNT, Finish, Project};

#[track_caller]
fn check(source: &str, expected: Expect) {
    let messages = Project::new(&[("a.cu", source)]).warploom("run a.cu").fails();
    // What is underlined differs between versions of clang.
    let lines = messages.lines().flat_map(|line| [line.trim_end_matches(['~', ' ']), "\n"]);
    expected.assert_eq(&lines.collect::<String>());
}

#[test]
fn a_mistake_is_shown_once_at_its_line() {
    check(
        "__global__ void k(int *out) {\n    out[threadIdx.x] = nowhere + 1;\n}\n",
        expect![[r#"
        a.cu:2:24: error: use of undeclared identifier 'nowhere'
            2 |     out[threadIdx.x] = nowhere + 1;
              |                        ^
    "#]],
    );
}

#[test]
fn a_line_that_was_fixed_is_shown_as_the_user_wrote_it() {
    let source = "__global__ void k(int *p) {\n    if (p > 0) *p = nowhere;\n}\nint main() { k << <{1, 2}, 1 >> > (absent); }";
    check(
        source,
        expect![[r#"
        a.cu:2:21: error: use of undeclared identifier 'nowhere'
            2 |     if (p > 0) *p = nowhere;
              |                     ^
        a.cu:4:36: error: use of undeclared identifier 'absent'
            4 | int main() { k << <{1, 2}, 1 >> > (absent); }
              |                                    ^
    "#]],
    );
}

#[test]
fn what_nvcc_refuses_stays_refused() {
    check(
        "int host();\n__device__ int device() { return host(); }\n__global__ void k() { __shared__ int x = 0; }",
        expect![[r#"
            a.cu:2:34: error: no matching function for call to 'host'
                2 | __device__ int device() { return host(); }
                  |                                  ^
            a.cu:1:5: note: candidate function not viable: call to __host__ function from __device__ function
                1 | int host();
                  |     ^
            a.cu:3:38: error: initialization is not supported for __shared__ variables
                3 | __global__ void k() { __shared__ int x = 0; }
                  |                                      ^
        "#]],
    );
}

#[test]
fn a_device_function_from_another_file_needs_rdc() {
    check(
        "__device__ int twice(int);\n__global__ void k(int *p) { *p = twice(*p); }",
        expect![[r#"
        a.cu: error: device code uses `twice`, which is not defined
          help: to use another file's device code, compile both with `-rdc=true` and link them
    "#]],
    );
}

#[test]
fn a_bad_command_line_is_named_and_destroys_nothing() {
    let project = Project::new(&[("a.cu", COUNT), ("notes.txt", "")]);
    let lines = [
        "cc a.cu --frobnicate",
        "cc a.cu -o a.cu",
        "cc b.cu",
        "cc notes.txt",
        "cc",
        "run a.cu --engine=fast",
        "run",
    ];
    expect![[r#"
        warploom: error: unknown flag `--frobnicate`
          help: a flag for the host compiler goes after `-Xcompiler`; `warploom cc --help` lists ours
        warploom: error: the output would overwrite the input a.cu
        warploom: error: cannot read b.cu: No such file or directory (os error 2)
        warploom: error: do not know what to do with notes.txt
          help: sources end in .cu, .cpp or .c; `-x cu` takes any file as CUDA
        warploom: error: no input files
        warploom: error: `--engine` takes one of auto, interpreter, compiled, not `fast`
        warploom: error: nothing to run
          help: name a source file, as in `warploom run add.cu`
    "#]]
    .assert_eq(&lines.map(|line| project.warploom(line).fails()).concat());
    assert_eq!(project.read("a.cu"), COUNT);
}

#[test]
fn a_missing_or_old_clang_gives_the_command_that_installs_one() {
    let project = Project::new(&[("a.cu", COUNT), ("clang-14", "")]);
    fs::set_permissions(project.path("clang-14"), fs::Permissions::from_mode(0o755)).unwrap();
    for (clang, cause) in [("./clang-14", "is clang 14"), ("./absent", "which is not a clang")] {
        let message = project.warploom("run a.cu").env("WARPLOOM_CLANG", clang).fails();
        assert!(message.contains(cause) && message.contains("install one with `sudo "), "{message}");
    }
}

#[test]
fn unsupported_ptx_is_refused_by_name_and_line_and_spares_other_kernels() {
    let source = r#"#include <cstdio>
        __global__ void newer() { asm volatile("wgmma.fence.sync.aligned;"); }
        __global__ void older() { printf("older ran\n"); }
        int main() {
            newer<<<1, 128>>>();
            printf("%d\n", cudaGetLastError() != cudaSuccess);
            older<<<1, 1>>>();
            return cudaDeviceSynchronize();
        }"#;
    let outcome = Project::new(&[("a.cu", source)]).warploom("run a.cu").finish();
    assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "1\nolder ran\n"));
    assert!(outcome.stderr.contains("wgmma") && outcome.stderr.contains("a.cu:2"), "{}", outcome.stderr);
}

#[test]
fn a_launch_of_1025_threads_is_an_error_and_runs_nothing() {
    let source = r#"#include <cstdio>
        __global__ void k() { printf("ran\n"); }
        int main() { k<<<1, 1025>>>(); puts(cudaGetErrorName(cudaGetLastError())); return cudaDeviceSynchronize(); }"#;
    assert_eq!(Project::new(&[("a.cu", source)]).warploom("run a.cu").succeeds(), "cudaErrorInvalidValue\n");
}
