//! Python's CUDA clients, unmodified and from their registry, under `warploom exec`.
//!
//! They are installed once into an environment in cargo's folder. `tests/cudarc.rs` has the Rust client.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::{Finish, Project, repository};

const PYCUDA: &str = "pycuda==2026.1";

fn file(name: &str) -> PathBuf {
    repository().join("crates/warploom/tests/end_to_end/clients").join(name)
}

/// Runs `commands`, unless they have succeeded for the same `recipe`. They may take minutes.
fn install<const N: usize>(stamp: &Path, recipe: &str, commands: [&mut Command; N]) {
    if !fs::read_to_string(stamp).is_ok_and(|done| done == recipe) {
        for command in commands {
            let output = command.output().unwrap();
            assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        }
        fs::write(stamp, recipe).unwrap();
    }
}

static PYTHON: LazyLock<PathBuf> = LazyLock::new(|| {
    let (folder, list) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("clients"), file("requirements.txt"));
    let python = folder.join("bin/python");
    let (mut create, mut pip) = (Command::new("python3"), Command::new(&python));
    create.args(["-m", "venv", "--clear"]).arg(&folder);
    pip.args(["-m", "pip", "install", "--no-compile", "-r"]).arg(&list);
    install(&folder.join("installed"), &fs::read_to_string(list).unwrap(), [&mut create, &mut pip]);
    python
});

/// Python under `warploom exec`, with the clients' own caches in the project's folder.
fn python(project: &Project) -> Command {
    let mut command = project.warploom("exec --");
    for variable in ["IPYTHONDIR", "PYCUDA_CACHE_DIR", "TI_OFFLINE_CACHE_FILE_PATH"] {
        command.env(variable, project.path(""));
    }
    command.arg(&*PYTHON).env("TI_SKIP_VERSION_CHECK", "ON");
    command
}

fn passes(name: &str) {
    let project = Project::new(&[(name, &fs::read_to_string(file(name)).unwrap())]);
    python(&project).args(["-m", "pytest", "--tb=short", name]).succeeds();
}

#[test]
fn pycuda() {
    // It is built from source, which takes far longer with optimisation.
    let project = Project::new(&[]);
    let mut pip = python(&project);
    pip.args([
        "-m",
        "pip",
        "install",
        "--no-compile",
        "--no-deps",
        "--no-build-isolation",
        "--no-cache-dir",
        PYCUDA,
    ]);
    pip.envs(["CFLAGS", "CXXFLAGS"].map(|flags| (flags, "-O0 -g0 -w")));
    install(&PYTHON.with_file_name("built"), PYCUDA, [&mut pip]);
    passes("with_pycuda.py");
}

#[test]
fn numba() {
    passes("with_numba.py");
}

#[test]
fn taichi() {
    passes("with_taichi.py");
}

#[test]
fn a_notebook_through_nvcc4jupyter() {
    let output = python(&Project::new(&[])).args(["-m", "IPython"]).arg(file("notebook.ipynb")).succeeds();
    assert!(output.contains("thread 0 has 0\nthread 1 has 1\nthread 2 has 4\n"), "{output}");
}
