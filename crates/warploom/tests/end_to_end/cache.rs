//! The cache holds code that we execute. Neither rivals, nor `kill -9`, nor damage, nor odd names get past it.

use std::fs;
use std::process::Command;

use crate::faults::{COMPUTED, clang_that, kernel_with, loader, scenes};
use crate::{COUNT, Finish, Project};

fn compiling(project: &Project) -> Command {
    let mut command = project.command(scenes());
    command.arg("compute").env("WARPLOOM_ENGINE", "compiled").env("WARPLOOM_CACHE_DIR", "cache");
    command
}

#[test]
fn sixteen_processes_fill_a_cache_that_has_no_room() {
    let project = Project::new(&[]);
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| {
                assert_eq!(compiling(&project).env("WARPLOOM_CACHE_SIZE", "0").succeeds(), COMPUTED)
            });
        }
    });
    assert_eq!(fs::read_dir(project.path("cache/work")).unwrap().count(), 0);
}

#[test]
fn a_process_that_is_killed_while_writing_leaves_no_entry() {
    let project = Project::new(&[]);
    let clang = clang_that(&project, "for output; do :; done; echo half > \"$output\"; kill -9 $PPID; exit");
    assert_eq!(compiling(&project).env("WARPLOOM_CLANG", clang).finish().status, None);
    assert_eq!(fs::read_dir(project.path("cache/files")).unwrap().count(), 0);
    assert_eq!(compiling(&project).succeeds(), COMPUTED);
}

#[test]
fn a_damaged_entry_is_never_run() {
    let project = Project::new(&[]);
    compiling(&project).succeeds();
    for entry in fs::read_dir(project.path("cache/files")).unwrap() {
        let path = entry.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        let half = bytes.len() / 8;
        bytes[half..].fill(0xcc);
        fs::write(path, bytes).unwrap();
    }
    assert_eq!(compiling(&project).succeeds(), COMPUTED);
}

#[test]
fn names_in_ptx_stay_out_of_generated_code() {
    let name = "marker$0";
    let ptx = kernel_with(&format!(
        ".loc 1 1 1\n.shared .b32 {name}_s; st.shared.u32 [{name}_s], 42; ld.shared.u32 %x, [{name}_s];"
    ));
    let ptx = ptx.replace(".entry k", &format!(".file 1 \"marker\\\"\\012; $(touch made)\"\n.entry {name}"));
    let project = Project::new(&[("a.ptx", &ptx)]);
    let mut command = project.command(loader());
    let outcome = command
        .args(["a.ptx", name])
        .env("WARPLOOM_ENGINE", "compiled")
        .env("WARPLOOM_DUMP", "llvm")
        .finish();
    assert_eq!(outcome.stdout, "42\n");
    assert!(outcome.stderr.contains("define ") && !outcome.stderr.contains("marker"), "{}", outcome.stderr);
}

#[test]
fn names_on_the_command_line_reach_no_shell() {
    // The spaced brackets make clang read an edited copy in the file's place.
    let name = "a;touch made;$(touch made) `touch made` \"'%s @x.cu";
    let project = Project::new(&[(name, &COUNT.replace("<<<", "<< <").replace(">>>", ">> >"))]);
    let mut command = project.warploom("run --engine compiled");
    assert_eq!(command.args([name, "-DUNUSED=$(touch made)", "-I;touch made"]).succeeds(), "1 2 3 4\n");
    assert!(!project.path("made").exists());
}
