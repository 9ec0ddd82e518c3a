//! Whatever goes wrong around a program ends in the right result or a clear message.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use warploom_clang::Clang;

use crate::{COUNT, Finish, Outcome, Project};

pub const ENGINES: [&str; 2] = ["interpreter", "compiled"];
pub const COMPUTED: &str = "9 cudaSuccess\n";
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/end_to_end/faults");

fn built(source: &str) -> PathBuf {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(source).with_extension("");
    Project::new(&[])
        .warploom("cc -o")
        .arg(&program)
        .arg(Path::new(FOLDER).join(source))
        .arg("-lcuda")
        .succeeds();
    program
}

/// The program of `faults/scenes.cu`.
pub fn scenes() -> &'static Path {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| built("scenes.cu"));
    &PROGRAM
}

/// The program of `faults/load.c`.
pub fn loader() -> &'static Path {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| built("load.c"));
    &PROGRAM
}

/// A module for the loader, which prints what `body` leaves in `%x`.
pub fn kernel_with(body: &str) -> String {
    format!(
        ".version 7.0\n.target sm_80\n.address_size 64\n.entry k(.param .u64 word) {{\n\
         .reg .b64 %at, %step; .reg .b32 %x; .reg .pred %p; ld.param.u64 %at, [word]; mov.u32 %x, %tid.x; \
         mad.wide.u32 %at, %x, 4, %at; ld.global.u32 %x, [%at];\n{body}\nst.global.u32 [%at], %x;\nret;\n}}\n"
    )
}

/// `program`, after a shell has done `set_up`.
pub fn limited(project: &Project, set_up: &str, program: impl AsRef<Path>) -> Command {
    let mut command = project.command("sh");
    command.arg("-c").arg(format!("{set_up}; exec \"$0\" \"$@\"")).arg(program.as_ref());
    command
}

/// A clang that does `act` before its work.
pub fn clang_that(project: &Project, act: &str) -> PathBuf {
    let (real, path) = (Clang::find().unwrap(), project.path("clang-22"));
    // A script that this process wrote could still be open in another test's child, and could not be run.
    project.write("script", format!("#!/bin/sh\n{act}\nexec '{}' \"$@\"\n", real.path().display()));
    project.command("install").arg("script").arg(&path).succeeds();
    path
}

#[test]
fn a_time_limit_names_the_endless_kernel_and_keeps_the_output() {
    let project = Project::new(&[]);
    for verb in ["run --engine interpreter", "run --engine compiled", "check"] {
        let mut command = project.warploom(&format!("{verb} --time-limit 0.3"));
        let Outcome { status, stdout, stderr } = command.arg(scenes()).args(["--", "endless"]).finish();
        assert!(
            status == Some(124) && stdout.starts_with("the host began\nthe kernel began\n"),
            "{stdout}{stderr}"
        );
        assert!(stderr.contains("kernel `endless` is still running at the time limit of 0.3 s"), "{stderr}");
    }
    assert!(project.warploom("run --time-limit 0 a.cu").fails().contains("a number of seconds above 0"));
}

#[test]
fn compiling_does_not_count_against_the_time_limit() {
    let project = Project::new(&[]);
    let mut command = project.command(scenes());
    command.env("WARPLOOM_CLANG", clang_that(&project, "sleep 1.5")).env("WARPLOOM_CACHE_DIR", "cache");
    assert_eq!(command.arg("timed").env("WARPLOOM_TIME_LIMIT", "1").succeeds(), COMPUTED);
}

/// Starts a scene that never ends, in a process group of its own, as a shell would.
fn endless(project: &Project, verb: &str) -> Child {
    // Where tests run in the background, their children would ignore the signal.
    let mut command = project.command("env");
    command.arg("--default-signal=INT").arg(env!("CARGO_BIN_EXE_warploom")).args(verb.split(' '));
    command.arg(scenes()).args(["--", "interrupted"]).process_group(0);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn ctrl_c_ends_a_kernel_and_check_still_reports() {
    let project = Project::new(&[]);
    let interrupted = |verb| {
        let child = endless(&project, verb);
        project.command("sh").arg("-c").arg(format!("sleep 0.1; kill -s INT -- -{}", child.id())).succeeds();
        child.wait_with_output().unwrap()
    };
    for verb in ["run --engine interpreter", "run --engine compiled"] {
        assert_eq!(interrupted(verb).status.signal(), Some(2));
    }
    let report = String::from_utf8(interrupted("check").stderr).unwrap();
    assert!(report.contains("[api-error]"), "{report}");
}

#[test]
fn a_program_does_not_outlive_the_tool_that_watches_it() {
    let project = Project::new(&[]);
    let mut child = endless(&project, "check");
    child.kill().unwrap();
    // The program holds the pipes open for as long as it lives.
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(9));
}

#[test]
fn a_forked_child_is_refused_and_its_parent_goes_on() {
    let Outcome { stdout, stderr, .. } = Project::new(&[]).command(scenes()).arg("fork").finish();
    assert_eq!(stdout, format!("0 cudaErrorInitializationError\nthe child ended with 5\n{COMPUTED}"));
    assert!(stderr.contains("in a child that was forked"), "{stderr}");
}

#[test]
fn a_program_can_exit_while_a_kernel_runs() {
    for (engine, wait) in ENGINES.iter().flat_map(|engine| [(engine, "0"), (engine, "50000")]) {
        let outcome =
            Project::new(&[]).command(scenes()).args(["leave", wait]).env("WARPLOOM_ENGINE", engine).finish();
        assert_eq!((outcome.status, &*outcome.stderr), (Some(3), ""));
    }
}

/// What `command` gives for a kernel that should be compiled and cannot be.
#[track_caller]
fn falls_back(command: &mut Command, reason: &str) {
    let Outcome { stdout, stderr, .. } = command.arg("timed").finish();
    assert_eq!(stdout, COMPUTED, "{stderr}");
    assert!(
        stderr.starts_with("warploom: kernels run in the slower interpreter") && stderr.contains(reason),
        "{stderr}"
    );
    let forced = command.env("WARPLOOM_ENGINE", "compiled").finish().stderr;
    assert!(forced.contains("kernel `squares` cannot be") && forced.contains(reason), "{forced}");
}

#[test]
fn clang_can_be_missing_or_killed() {
    let project = Project::new(&[("a.cu", COUNT)]);
    let killed = clang_that(&project, "kill -9 $$");
    for (clang, reason) in [(&*killed, "SIGKILL"), ("absent".as_ref(), "is not a clang")] {
        falls_back(
            project.command(scenes()).env("WARPLOOM_CACHE_DIR", "cache").env("WARPLOOM_CLANG", clang),
            reason,
        );
    }
    assert!(project.warploom("run a.cu").env("WARPLOOM_CLANG", killed).fails().contains("SIGKILL"));
}

#[test]
fn kernels_compile_in_a_program_that_ignores_its_children_and_has_no_temporary_folder() {
    let project = Project::new(&[]);
    let mut command = project.command("env");
    command.args([
        "--ignore-signal=CHLD",
        "TMPDIR=/proc",
        "WARPLOOM_CACHE_DIR=cache",
        "WARPLOOM_ENGINE=compiled",
    ]);
    assert_eq!(command.arg(scenes()).arg("compute").succeeds(), COMPUTED);
}

#[test]
fn a_limit_on_files_fails_only_large_managed_and_pinned_allocations() {
    let project = Project::new(&[]);
    let mut command = limited(&project, "ulimit -f 20000", scenes());
    assert_eq!(command.args(["allocate", "100000000"]).succeeds(), format!("0 2 2\n{COMPUTED}"));
}

/// A limit on the size of files stands for a full disk, which a test cannot mount.
#[test]
fn the_disk_can_be_full() {
    let (project, full) = (Project::new(&[("a.cu", COUNT)]), "trap '' XFSZ; ulimit -f 1");
    falls_back(limited(&project, full, scenes()).env("WARPLOOM_CACHE_DIR", "cache"), "File too large");
    for variable in ["WARPLOOM_CACHE_DIR", "WARPLOOM_DATA_DIR"] {
        let mut command = limited(&project, full, env!("CARGO_BIN_EXE_warploom"));
        let message = command.args(["run", "a.cu"]).env(variable, "cache").fails();
        assert!(message.contains("File too large"), "{message}");
    }
    assert_eq!(
        project.command(scenes()).arg("timed").env("WARPLOOM_CACHE_DIR", "cache").succeeds(),
        COMPUTED
    );
}

#[test]
fn the_home_folder_can_be_missing_or_read_only() {
    for home in [None, Some("/proc"), Some("/dev/null")] {
        let project = Project::new(&[]);
        let mut command = project.command(scenes());
        command.env_remove("WARPLOOM_CACHE_DIR").env_remove("XDG_CACHE_HOME").env_remove("HOME");
        command.envs(home.map(|home| ("HOME", home))).env("TMPDIR", project.path(""));
        assert_eq!(command.arg("compute").env("WARPLOOM_ENGINE", "compiled").succeeds(), COMPUTED);
        assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
    }
    falls_back(
        Project::new(&[]).command(scenes()).env("WARPLOOM_CACHE_DIR", "/proc/cache"),
        "cannot write to",
    );
}

#[test]
fn a_cache_that_others_can_write_is_refused() {
    let project = Project::new(&[("a.cu", COUNT), ("cache/file", "")]);
    fs::set_permissions(project.path("cache"), Permissions::from_mode(0o777)).unwrap();
    assert!(
        project.warploom("run a.cu").env("WARPLOOM_CACHE_DIR", "cache").fails().contains("others can write")
    );
    falls_back(project.command(scenes()).env("WARPLOOM_CACHE_DIR", "cache"), "others can write");
}

#[test]
fn address_space_can_be_limited() {
    let project = Project::new(&[]);
    for (kib, engine) in [(1_000_000, "compiled"), (200_000, "interpreter")] {
        let mut command = limited(&project, &format!("ulimit -v {kib}"), scenes());
        command.env("WARPLOOM_CACHE_DIR", "cache").env("WARPLOOM_ENGINE", engine);
        assert_eq!(command.arg("compute").succeeds(), COMPUTED);
    }
}

#[test]
fn gdb_stops_in_host_code_and_nowhere_else() {
    for engine in ENGINES {
        let project = Project::new(&[]);
        let mut gdb = project.command("gdb");
        gdb.args(["-nx", "-batch", "-iex", "set debuginfod enabled off"]);
        gdb.args(["-ex", "break report", "-ex", "run", "-ex", "backtrace", "-ex", "continue", "--args"]);
        let log = gdb.arg(scenes()).arg("compute").env("WARPLOOM_ENGINE", engine).succeeds();
        assert!(
            ["in compute", "scenes.cu:", COMPUTED, "exited normally"].iter().all(|it| log.contains(it)),
            "{log}"
        );
    }
}

#[test]
fn address_sanitizer_finds_the_host_s_bugs_and_no_others() {
    let project = Project::new(&[]);
    project
        .warploom("cc -Xcompiler -fsanitize=address -o scenes")
        .arg(Path::new(FOLDER).join("scenes.cu"))
        .succeeds();
    for engine in ENGINES {
        let run = |bytes| {
            project.program("scenes").args(["overflow", bytes]).env("WARPLOOM_ENGINE", engine).finish()
        };
        let Outcome { status, stdout, stderr } = run("16");
        assert_eq!((status, &*stdout, &*stderr), (Some(0), COMPUTED, ""));
        let report = run("20").stderr;
        assert!(report.contains("heap-buffer-overflow"), "{report}");
    }
}
