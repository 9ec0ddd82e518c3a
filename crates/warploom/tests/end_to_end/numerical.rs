//! cuBLAS, cuFFT and cuRAND, in what the conformance programs cannot show.

use warploom_findings::from_json;

use crate::{Finish, Project};

#[test]
fn the_checker_follows_the_libraries_and_names_their_misuse() {
    let source = include_str!("numerical/checked.cu");
    let project = Project::new(&[("checked.cu", source)]);
    project.warploom("cc checked.cu -o checked -lcublas -lcufft_static -lcurand").succeeds();
    let check = |bug: &str| {
        let outcome = project.warploom("check --json found.json checked --").arg(bug).finish();
        (outcome, from_json(&project.read("found.json")).unwrap())
    };
    let (clean, findings) = check("none");
    assert_eq!((&*clean.stdout, findings.len()), ("cudaSuccess 65\n", 0), "{}", clean.stderr);
    for (line, text) in (1..).zip(source.lines()) {
        let Some((_, bug)) = text.split_once("// BUG: ") else { continue };
        let (outcome, findings) = check(bug);
        let found: Vec<_> = findings.iter().map(|it| (it.kind.name(), it.locations[0].line)).collect();
        assert_eq!(found, [(bug, line)], "{}", outcome.stderr);
    }

    let unchecked = project.program("checked").arg("out-of-bounds").finish();
    assert!(unchecked.stdout.starts_with("cudaErrorIllegalAddress"), "{}", unchecked.stdout);
    assert!(
        unchecked.stderr.starts_with("warploom: cublasSgemm reads 288 bytes at 0x"),
        "{}",
        unchecked.stderr
    );
}

#[test]
fn the_old_interface_of_cublas_works_from_c() {
    let source = r#"#include <cublas.h>
#include <stdio.h>
int main() {
    float host[] = {1, 2, 3, 4}, *a;
    cublasInit();
    cublasAlloc(8, sizeof(float), (void **)&a);
    cublasSetMatrix(2, 2, sizeof(float), host, 2, a, 2);
    cublasSgemm('T', 'n', 2, 2, 2, 1, a, 2, a, 2, 0, a + 4, 2);
    printf("%g %d ", cublasSdot(4, a, 1, a + 4, 1), cublasIsamax(4, a + 4, 1));
    cublasSgemv('?', 2, 2, 1, a, 2, a, 1, 0, a + 4, 1);
    printf("%d ", cublasGetError());
    printf("%d %d\n", cublasGetError(), cublasShutdown());
}
"#;
    let outcome = Project::new(&[("old.c", source)]).warploom("run old.c -lcublas").finish();
    assert_eq!(outcome.stdout, "160 4 7 0 0\n", "{}", outcome.stderr);
    assert_eq!(outcome.stderr, "warploom: cublasSgemv: `trans` is not an operation\n");
}

#[test]
fn each_soname_is_versioned_and_what_is_missing_says_its_name() {
    let source = r#"#include <dlfcn.h>
#include <stdio.h>
static int call(const char *file, const char *name, void *argument) {
    return ((int (*)(void *))dlvsym(dlopen(file, RTLD_NOW), name, file))(argument);
}
int main() {
    long word;
    printf("%d ", call("libcublas.so.12", "cublasCreate_v2", &word));
    printf("%d ", call("libcublas.so.13", "cublasDestroy_v2", (void *)word));
    printf("%d %d ", call("libcufft.so.11", "cufftGetVersion", &word), call("libcurand.so.10", "curandGetVersion", &word));
    printf("%d\n", call("libcufft.so.12", "cufftXtSetGPUs", 0));
}
"#;
    let outcome = Project::new(&[("open.c", source)]).warploom("run open.c -D_GNU_SOURCE").finish();
    assert_eq!(outcome.stdout, "0 0 0 0 16\n", "{}", outcome.stderr);
    assert_eq!(outcome.stderr, "warploom: cufftXtSetGPUs is not supported\n");
}

/// These are not NVIDIA's numbers, so no recording can vouch for them.
#[test]
fn poisson_numbers_and_scrambled_points_have_their_distributions() {
    let project = Project::new(&[("moments.cu", include_str!("numerical/moments.cu"))]);
    assert_eq!(project.warploom("run moments.cu -lcurand").succeeds(), "ok\n".repeat(8));
}

#[test]
fn on_a_gpu_calls_go_to_nvidias_library() {
    let driver = "int cuInit(unsigned flags) { return 0; }
        int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
        int cuDeviceGetAttribute(int *value, int which, int device) { *value = 8; return 0; }";
    let library = "int cufftGetVersion(int *version) { *version = 42; return 0; }";
    let program = "#include <cufft.h>\n#include <stdio.h>
        int main() { int version; cufftGetVersion(&version); printf(\"%d\", version); }";
    let project = Project::new(&[("driver.c", driver), ("gpu/library.c", library), ("version.c", program)]);
    for (source, file) in [("driver.c", "gpu/libcuda.so.1"), ("gpu/library.c", "gpu/libcufft.so.12")] {
        project.command("cc").args(["-shared", "-fPIC", source, "-o", file]).succeeds();
    }
    project.warploom("cc version.c -o version -lcufft").succeeds();
    let version = |device, libraries| {
        let mut program = project.program("version");
        program.env("LD_LIBRARY_PATH", project.path("gpu"));
        program.env("WARPLOOM_DEVICE", device).env("WARPLOOM_LIBRARIES", libraries).succeeds()
    };
    assert_eq!(
        [version("gpu", "auto"), version("gpu", "own"), version("cpu", "auto")],
        ["42", "12000", "12000"]
    );
}

#[test]
fn bad_arguments_get_nvidias_answers() {
    let project = Project::new(&[("statuses.cu", include_str!("numerical/statuses.cu"))]);
    let outcome = project.warploom("run statuses.cu -lcublas -lcufft -lcurand").finish();
    assert_eq!(outcome.stdout, include_str!("numerical/statuses.out"));
    assert!(outcome.stderr.contains("warploom: cublasSgemm: `lda` is 3, and must be at least 4\n"));
}

#[test]
fn mrg32k3a_in_kernels_gives_nvidias_numbers() {
    let project = Project::new(&[("draw.cu", include_str!("numerical/mrg32k3a.cu"))]);
    assert_eq!(project.warploom("run draw.cu").succeeds(), include_str!("numerical/mrg32k3a.out"));
}
