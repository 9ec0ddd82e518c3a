//! `warploom exec` and `warploom env`: existing builds, with warploom as their toolkit.

use std::fs;
use std::process::Command;

use crate::{COUNT, Finish, Project, repository};

const DEVICES: &str = "#include <cstdio>\n#include <cuda_runtime.h>
    int main() { int count = 0; cudaGetDeviceCount(&count); printf(\"%d\", count); }";

impl Project {
    /// A line for the shell, under `warploom exec`.
    fn exec(&self, line: &str) -> Command {
        let mut command = self.warploom("exec -- sh -ec");
        command.arg(line);
        command
    }
}

#[test]
fn exec_is_its_command() {
    let project = Project::new(&[]);
    let outcome =
        project.warploom("exec --model t4 -- sh -c").arg("echo $WARPLOOM_MODEL --check; exit 7").finish();
    assert_eq!((outcome.status, &*outcome.stdout), (Some(7), "t4 --check\n"));
    assert!(project.warploom("exec make").fails().contains("the command goes after `--`"));
    assert!(project.warploom("exec -- no-such-command").fails().contains("cannot run no-such-command"));
}

#[test]
fn env_may_be_applied_twice_and_from_any_folder() {
    let project = Project::new(&[]);
    let script = r#"eval "$("$0" env)"; eval "$("$0" env)"; echo "$LD_LIBRARY_PATH"; command -v nvcc"#;
    let mut shell = project.command("sh");
    shell
        .args(["-ec", script, env!("CARGO_BIN_EXE_warploom")])
        .env("WARPLOOM_DATA_DIR", project.path("it's mine"));
    let output = shell.succeeds();
    let mut folders = fs::read_dir(project.path("it's mine")).unwrap().map(|entry| entry.unwrap().path());
    let root = folders.find(|folder| folder.join("bin").is_dir()).unwrap();
    assert_eq!(output, format!("{0}/lib64\n{0}/bin/nvcc\n", root.display()));
    assert!(project.warploom("env plain --device=cpu").succeeds().ends_with("\nWARPLOOM_DEVICE=cpu\n"));
}

#[test]
fn a_makefile_for_another_toolkit_builds_programs_that_run_by_themselves() {
    let makefile = "THEIRS = -I/nowhere/cuda/include -L/nowhere/cuda/lib64
all: by_nvcc static shared
count.o: count.cu
\t$(CUDA_PATH)/bin/nvcc -Itheirs -gencode arch=compute_52,code=sm_52 -Xcompiler -MMD -c $<
by_nvcc: count.o
\tnvcc $< -Ltheirs theirs/libcudart_static.a -lcudart -lcuda -lcusparse -lnccl -lculibos -o $@
static: count.o
\tg++ $< $(THEIRS) -lcudart_static -ldl -Wl,-rpath,/nowhere -o $@
shared: devices.cpp
\tg++ $< $(THEIRS) -lcudart -o $@
-include count.d
";
    let project = Project::new(&[
        ("Makefile", makefile),
        ("count.cu", &format!("#include \"step.h\"\n{COUNT}")),
        ("step.h", "#define STEP 3"),
        ("devices.cpp", DEVICES),
        ("theirs/cuda_runtime_api.h", "#error theirs"),
        ("theirs/libcuda.so", "theirs"),
        ("theirs/libcudart_static.a", "theirs"),
    ]);
    project.warploom("exec -- make").succeeds();
    assert_eq!(project.program("by_nvcc").succeeds(), "3 6 9 12\n");
    assert_eq!(project.program("static").succeeds(), "3 6 9 12\n");
    assert_eq!(project.program("shared").succeeds(), "1");
    assert!(project.warploom("exec -- make --dry-run --what-if=step.h").succeeds().contains("-c count.cu"));
}

#[test]
fn cmake_builds_cuda_and_every_test_is_checked() {
    let project = Project::new(&[
        ("CMakeLists.txt", include_str!("builds/language.cmake")),
        ("main.cu", include_str!("separate/main.cu")),
        ("library.cu", include_str!("separate/library.cu")),
        ("scale.cu", include_str!("separate/scale.cu")),
        ("count.cu", &COUNT.replace(";\n}\n", ";\n    return 0;\n}\n")),
        ("overrun.cu", &COUNT.replace("<<<1, 4>>>", "<<<1, 5>>>")),
        ("host.cpp", "#include <cuda.h>\nint count_up(); int main() { count_up(); return cuInit(0); }"),
    ]);
    project.warploom("exec -- cmake -B build").succeeds();
    // From here on the build knows its toolkit.
    project.command("cmake").args(["--build", "build"]).succeeds();
    assert_eq!(project.program("build/separate").succeeds(), "result 1307, calls 2, own 20\n");
    assert_eq!(project.program("build/host").succeeds(), "1 2 3 4\n");

    let ctest = |flags: &str| project.warploom(flags).current_dir(project.path("build")).finish();
    let clean = ctest("exec --check -- ctest -E overrun");
    assert_eq!(clean.status, Some(0), "{}", clean.stderr);
    let all = ctest("exec --check --json found.json -- ctest");
    assert_eq!(all.status, Some(1));
    assert!(all.stderr.contains("overrun.cu:5"), "{}", all.stderr);
    assert!(project.read("build/found.json").contains("out-of-bounds"));
}

#[test]
fn cmake_s_find_modules_find_the_toolkit() {
    let project = Project::new(&[
        ("CMakeLists.txt", include_str!("builds/modules.cmake")),
        ("count.cu", COUNT),
        ("devices.cpp", DEVICES),
    ]);
    project.exec("cmake -B build -DCMAKE_BUILD_TYPE=Debug; cmake --build build").succeeds();
    assert_eq!(project.program("build/count").succeeds(), "2 4 6 8\n");
    assert_eq!(project.program("build/devices").succeeds(), "1");
}

#[test]
fn exec_profiles_every_process() {
    let project = Project::new(&[("count.cu", COUNT)]);
    project
        .warploom("exec --profile --json p.json -- sh -ec")
        .arg("nvcc count.cu; ./a.out; ./a.out")
        .succeeds();
    let profile: serde_json::Value = serde_json::from_str(&project.read("p.json")).unwrap();
    assert_eq!(profile["launches"].as_array().unwrap().len(), 2);
}

#[test]
fn openmp_needs_only_gcc_s_library() {
    let project = Project::new(&[("a.cu", include_str!("builds/openmp.cu"))]);
    let ours = project.exec("nvcc -Xcompiler -fopenmp -c a.cu; nvcc a.o -lgomp; ./a.out").succeeds();
    assert_eq!(ours, project.exec("g++ -fopenmp -x c++ a.cu; ./a.out").succeeds());
    assert!(ours.starts_with("00001111222 00112200112 55 10 10\n"), "{ours}");
}

#[test]
fn every_kind_of_cubin_loads() {
    let loader = r#"#include <cuda.h>
#include <stdio.h>
int main(int count, char **files) {
    CUcontext context; CUmodule module; CUfunction function;
    cuInit(0), cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context);
    while (*++files)
        if (cuModuleLoad(&module, *files) || cuModuleGetFunction(&function, module, "hello") ||
            cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0) || cuCtxSynchronize()) return 1;
}"#;
    let project = Project::new(&[
        ("load.c", loader),
        ("k.cu", r#"extern "C" __global__ void hello() { printf("."); }"#),
    ]);
    let script = "nvcc --cubin -arch sm_80 k.cu; nvcc -ptx k.cu; nvcc -fatbin k.ptx
        ptxas -lineinfo -v --gpu-name sm_80 k.ptx -o assembled
        cc load.c -lcuda; ./a.out k.cubin k.fatbin assembled";
    assert_eq!(project.exec(script).succeeds(), "...");
    assert!(project.exec("ptxas k.cu").fails().contains("k.cu is not PTX"));
}

#[test]
fn nvidia_smi_answers_the_common_queries() {
    let project = Project::new(&[]);
    let smi = |flags: &str| {
        let mut command = project.warploom(&format!("exec --model t4 -- nvidia-smi {flags}"));
        command.env("WARPLOOM_CPU_DEVICES", "2");
        command
    };
    assert_eq!(smi("--query-gpu=compute_cap --format=csv,noheader").succeeds(), "7.5\n7.5\n");
    assert_eq!(
        smi("-i 1 --query-gpu=index,gpu_bus_id,memory.used,temperature.gpu --format=csv").succeeds(),
        "index, pci.bus_id, memory.used [MiB], temperature.gpu\n1, 00000000:01:00.0, 0 MiB, [N/A]\n"
    );
    let list = smi("-L").succeeds();
    assert!(
        list.lines().count() == 2 && list.ends_with("T4 (UUID: GPU-01776172-706c-6f6f-6d2d-646576696365)\n"),
        "{list}"
    );
    assert!(smi("").succeeds().contains("CUDA Version: 13.0"));
    assert!(smi("--query-gpu=colour").fails().contains("no field `colour`"));
}

/// Under `exec` our `libcuda.so.1` hides NVIDIA's from the loader, and must pass calls on to it.
#[test]
fn a_client_that_opens_the_driver_still_reaches_a_gpu() {
    let driver = "int cuInit(unsigned flags) { return 0; }
        int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
        int cuDeviceGetAttribute(int *value, int which, int device) { *value = 9; return 0; }
        int cuDeviceGetCount(int *count) { *count = 5; return 0; }";
    let client = r#"#include <dlfcn.h>
#include <stdio.h>
int main() {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);
    int (*start)(unsigned) = dlsym(driver, "cuInit"), (*get)(int *) = dlsym(driver, "cuDeviceGetCount"), count = 0;
    start(0), get(&count), printf("%d", count);
}"#;
    let project = Project::new(&[("gpu/driver.c", driver), ("client.c", client)]);
    project
        .exec("cc -shared -fPIC gpu/driver.c -Wl,-soname,libcuda.so.1 -o gpu/libcuda.so.1; cc client.c -ldl")
        .succeeds();
    for (device, count) in [("auto", "5"), ("cpu", "1")] {
        let mut command = project.warploom(&format!("exec --device {device} -- ./a.out"));
        assert_eq!(command.env("LD_LIBRARY_PATH", project.path("gpu")).succeeds(), count);
    }
}

#[test]
fn two_mpi_ranks_exchange_their_halos() {
    let project = Project::new(&[]);
    let example = repository().join("examples/mpi/halo_exchange.cu");
    project.warploom("cc -ccbin mpicxx -O2 -o halo").arg(example).succeeds();
    let mut mpirun = project.command("mpirun");
    // Over TCP, as between machines, but only on loopback.
    mpirun.args("--allow-run-as-root --oversubscribe -np 2 --mca pml ob1 --mca btl self,tcp".split(' '));
    mpirun.args("--mca btl_tcp_if_include lo --mca oob_tcp_if_include lo ./halo".split(' '));
    let output = mpirun.succeeds();
    for line in ["Rank 0 has rows 1 to 125", "Rank 1 has rows 126 to 250", "The results are right."] {
        assert!(output.contains(line), "{output}");
    }
}

#[test]
fn a_program_from_nvidia_s_nvcc_runs_from_its_ptx_or_is_told_how_to_rebuild() {
    let static_runtime = "#include <cuda.h>\nint main() { const void *table; CUuuid id = {0};
        return cuGetExportTable(&table, &id) == CUDA_ERROR_NOT_SUPPORTED; }";
    let project =
        Project::new(&[("shared.c", include_str!("builds/as_nvcc.c")), ("static.c", static_runtime)]);
    project
        .exec("unset LD_RUN_PATH; cc shared.c -lcudart -o shared; cc static.c -lcuda -o static")
        .succeeds();
    assert_eq!(project.warploom("run shared -- whole").succeeds(), "42");
    assert_eq!(project.warploom("run shared -- separate").succeeds(), "42");
    assert!(project.warploom("run shared -- machine").fails().contains("help: rebuild it with"));
    assert!(project.warploom("run static").fails().contains("`nvcc -cudart shared`"));
}

#[test]
fn libraries_may_come_before_what_needs_them() {
    let project = Project::new(&[
        ("main.c", "#include <cuda.h>\nint seven(void); int main() { return cuInit(0) + seven() - 7; }"),
        ("seven.c", "int seven(void) { return 7; }"),
    ]);
    project.exec("nvcc -lib seven.c -o libseven.a; nvcc -L. -lseven -lcuda main.c; ./a.out").succeeds();
}

#[test]
fn the_flags_that_makefiles_use_most_are_accepted() {
    let flags = "-std=c++20 -O0 -g -G -lineinfo -m64 -t 0 -x cu -arch sm_60 -rdc=true -extended-lambda -use_fast_math
        -Wno-deprecated-gpu-targets -maxrregcount=64 -expt-relaxed-constexpr -keep -default-stream per-thread
        -src-in-ptx -Xptxas -v -Xcompiler -isystem,first -ccbin g++ -lcublas -lcublasLt -lcuda -lcudart -lcudadevrt
        -lcufft -lcufft_static -lculibos -lcurand -lcusparse -lcusolver -lcudnn -lnccl -lnppc -lnppif -lnppisu
        -lnvjpeg -lnvidia-ml -lnvrtc -lnvToolsExt -lgomp -lm -ldl -lpthread";
    let project =
        Project::new(&[("a.cu", &format!("#include <step.h>\n{COUNT}")), ("first/step.h", "#define STEP 2")]);
    assert_eq!(project.warploom(&format!("cc -run a.cu {flags}")).succeeds(), "2 4 6 8\n");
}
