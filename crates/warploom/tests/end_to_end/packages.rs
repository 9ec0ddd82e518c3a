//! Thrust, CUB and libcu++, which are installed on first need. `conformance/libraries` runs their algorithms.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::{Finish, Project};

const VERSION: &str = "#include <cstdio>\n#include <thrust/version.h>
    int main() { printf(\"%d\", THRUST_MAJOR_VERSION); }";

#[test]
fn a_package_that_cannot_be_had_says_how_to_get_it() {
    let project = Project::new(&[
        ("a.cu", VERSION),
        ("bin/python3", "#!/bin/sh\necho no network >&2; [ $3 = --help ]"),
    ]);
    fs::set_permissions(project.path("bin/python3"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    for (allowed, cause) in [("0", "WARPLOOM_INSTALL is 0\n"), ("1", "pip failed\n    no network\n")] {
        let mut command = project.warploom("cc -E a.cu");
        command
            .env("WARPLOOM_DATA_DIR", project.path("data"))
            .env("WARPLOOM_INSTALL", allowed)
            .env("PATH", &path);
        let error = command.fails();
        let help = "  help: this does the same by hand: pip install";
        assert!(
            error.contains(&format!("cannot install Thrust, CUB and libcu++ 3.0: {cause}{help}")),
            "{error}"
        );
    }
}

#[test]
fn old_code_gets_the_release_that_it_was_written_for() {
    let removed = "#include <thrust/functional.h>\nthrust::unary_function<int, int> gone;\n";
    let project = Project::new(&[("a.cpp", VERSION), ("old.cpp", &format!("{removed}{VERSION}"))]);
    assert_eq!(project.warploom("run a.cpp").succeeds(), "3");
    assert_eq!(project.warploom("run a.cpp -std=c++14").succeeds(), "2");
    assert_eq!(project.warploom("run old.cpp").succeeds(), "2");
}

#[test]
fn cmake_and_the_host_compiler_find_cccl_on_a_fresh_machine() {
    let lists = "cmake_minimum_required(VERSION 3.21)\nproject(a CXX)\nfind_package(CCCL 3 REQUIRED)
        add_executable(a a.cpp)\ntarget_link_libraries(a CCCL::CCCL)";
    let project = Project::new(&[("CMakeLists.txt", lists), ("a.cpp", VERSION)]);
    project.warploom("exec -- cmake -B build").env("WARPLOOM_DATA_DIR", project.path("data")).succeeds();
    project.command("cmake").args(["--build", "build"]).succeeds();
    assert_eq!(project.program("build/a").succeeds(), "3");
}

#[test]
fn a_release_build_may_include_cccl_and_turn_assertions_on_again() {
    let source = "#include <cuda/std/utility>\n#undef NDEBUG\n#include <assert.h>
        __global__ void fail(int n) { assert(n < 0); }
        int main() { fail<<<1, 1>>>(1); return cudaDeviceSynchronize() != cudaErrorAssert; }";
    Project::new(&[("a.cu", source)]).warploom("run a.cu -DNDEBUG").succeeds();
}

#[test]
fn the_checker_blames_a_functor_and_not_thrust() {
    let source = "#include <thrust/device_vector.h>\n#include <thrust/unique.h>
        struct Racy { int *last; __device__ void operator()(int x) const { *last += x; } };
        int main() {
            thrust::device_vector<int> a(3000), last(1);
            thrust::sequence(a.begin(), a.end());
            a[1] = 0;
            thrust::unique(a.begin(), a.end());
            thrust::for_each(a.begin(), a.end(), Racy{last.data().get()});
            return thrust::reduce(a.begin(), a.end()) == 0;
        }";
    let report = Project::new(&[("a.cu", source)]).warploom("check a.cu -include thrust/sequence.h").fails();
    assert!(report.contains("--> a.cu:3:") && report.ends_with("1 error, no warnings\n"), "{report}");
}
