//! Programs that check their own results.

use crate::{Finish, Project, sources_in};

#[test]
fn the_examples_are_right() {
    let project = Project::new(&[]);
    for (lesson, example) in sources_in("examples").iter().enumerate() {
        let output = project.warploom("run -O2").arg(example).succeeds();
        let expected = if lesson == 0 { "threads in a warp        32" } else { "The results are right." };
        assert!(output.contains(expected), "{}:\n{output}", example.display());
    }
}

/// These add to the conformance group `dialect`. nvcc accepts each, and each asserts what it computes.
#[test]
fn nvcc_s_dialect_keeps_its_meaning() {
    let project = Project::new(&[]);
    for program in sources_in("crates/warploom/tests/end_to_end/dialect") {
        project.warploom("run --extended-lambda").arg(program).succeeds();
    }
}

/// A program either checks itself, or has a `.out` file: what nvcc 13.0's build of it printed on the CPU
/// device. So these compare our headers with NVIDIA's, and not our engines with a GPU.
#[test]
fn the_device_language_has_its_meaning() {
    let project = Project::new(&[]);
    for program in sources_in("crates/warploom/tests/end_to_end/device_language") {
        let output = project.warploom("run").arg(&program).succeeds();
        if let Ok(expected) = std::fs::read_to_string(program.with_extension("out")) {
            assert_eq!(output, expected, "{}", program.display());
        }
    }
}

#[test]
fn an_argument_is_destroyed_once_in_relocatable_code() {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/end_to_end/device_language/class_arguments.cu");
    Project::new(&[]).warploom("run -rdc=true").arg(program).succeeds();
}

#[test]
fn a_host_s_int_wraps_when_optimised() {
    let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/end_to_end/builds/host_overflow.cu");
    Project::new(&[]).warploom("run -O3").arg(program).succeeds();
}
