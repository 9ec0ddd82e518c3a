//! What `docs/limits.md` states. Each program here runs under a cap on its memory and its processor time.

use std::fs::File;

use crate::faults::{ENGINES, kernel_with, limited, loader, scenes};
use crate::{Finish, Outcome, Project};

const CAPS: &str = "ulimit -v 2000000; ulimit -t 30";

fn load(ptx: &str, engine: &str) -> Outcome {
    let project = Project::new(&[("a.ptx", ptx)]);
    limited(&project, CAPS, loader()).arg("a.ptx").env("WARPLOOM_ENGINE", engine).finish()
}

#[track_caller]
fn is_refused(ptx: &str, engine: &str, reason: &str) {
    let Outcome { status, stdout, stderr } = load(ptx, engine);
    assert!(status == Some(1) && stderr.contains(reason), "{status:?} {stdout}{stderr}");
}

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// Loops within loops, of which each runs once.
fn nested_loops(depth: usize) -> String {
    let closers =
        repeated(depth, |level| format!("setp.eq.u32 %p, %x, 0; @%p bra L{};\n", depth - 1 - level));
    kernel_with(&(repeated(depth, |level| format!("L{level}: add.u32 %x, %x, 1;\n")) + &closers))
}

#[test]
fn the_size_of_ptx() {
    let project = Project::new(&[]);
    File::create(project.path("huge.ptx")).unwrap().set_len(1 << 36).unwrap();
    assert!(limited(&project, CAPS, loader()).arg("huge.ptx").fails().contains("larger than 1024 MiB"));
    is_refused(
        &kernel_with(".local .b8 big[1000000000]; st.local.b8 [big], %x;"),
        "auto",
        "more than 16 MiB",
    );
    is_refused(&(kernel_with("") + ".global .b8 big[1 << 50];"), "auto", "larger than 1 TiB");
    is_refused(&(kernel_with("") + ".global .b8 big[1 << 39];"), "auto", "bytes were asked for");
}

#[test]
fn the_nesting_of_ptx() {
    let within = |depth: usize, [open, close]: [&str; 2], inner: &str| {
        open.repeat(depth) + inner + &close.repeat(depth)
    };
    assert_eq!(load(&kernel_with(&within(150, ["{", "}"], "mov.u32 %x, 7;")), "auto").stdout, "7\n");
    is_refused(&kernel_with(&within(1_000_000, ["{", "}"], "")), "auto", "nested more than 200 deep");
    let sum = format!("mov.u32 %x, {};", within(1_000_000, ["(", ")"], "7"));
    is_refused(&kernel_with(&sum), "auto", "nested more than 200 deep");

    assert_eq!(load(&nested_loops(500), "auto").stdout, "500\n");
    is_refused(&nested_loops(500), "compiled", "loops are nested over 32 deep");
    is_refused(&nested_loops(5000), "auto", "over a thousand deep");
}

#[test]
fn a_kernel_too_large_to_compile_is_interpreted() {
    let doubling =
        repeated(60, |level| format!(".func f{}() {{ call f{level}; call f{level}; ret; }}\n", level + 1));
    let body = "setp.ne.u32 %p, %x, 0; @%p call f60; mov.u32 %x, 7;";
    let ptx = kernel_with(body).replace(".entry", &format!(".func f0() {{ ret; }}\n{doubling}.entry"));
    assert_eq!(load(&ptx, "auto").stdout, "7\n");
    is_refused(&ptx, "compiled", "too large once its calls are inlined");
}

#[test]
fn large_kernels_and_modules_run() {
    let step = |at| format!("setp.eq.u32 %p, %x, -1; @%p bra END; add.u32 %x, %x, {};\n", at % 2 + 1);
    assert_eq!(load(&kernel_with(&(repeated(10_000, step) + "END:")), "interpreter").stdout, "15000\n");
    let others = repeated(999, |at| format!(".entry other{at}() {{ ret; }}\n"));
    assert_eq!(load(&(kernel_with("mov.u32 %x, 7;") + &others), "compiled").stdout, "7\n");
}

fn scene(engine: &str, arguments: &str) -> Outcome {
    limited(&Project::new(&[]), CAPS, scenes())
        .args(arguments.split(' '))
        .env("WARPLOOM_ENGINE", engine)
        .finish()
}

#[test]
fn device_memory() {
    for bytes in ["4000000000", "-1"] {
        assert_eq!(scene("auto", &format!("allocate {bytes}")).stdout, "2 2 2\n9 cudaSuccess\n");
    }
}

#[test]
fn the_depth_of_the_stack() {
    for engine in ENGINES {
        let Outcome { stdout, stderr, .. } = scene(engine, "recurse 2000000000");
        assert_eq!(stdout, "0 cudaErrorIllegalAddress\n");
        assert!(
            stderr.contains("kernel `recurses` at") && stderr.contains("its stack of 1024 bytes"),
            "{stderr}"
        );
        assert_eq!(scene(engine, "recurse 1000 200000").stdout, "1000 cudaSuccess\n");
    }
}

#[test]
fn a_full_printf_buffer_loses_nothing() {
    for engine in ENGINES {
        assert!(scene(engine, "chatter 50000").stdout == repeated(50_000, |line| format!("line {line:7}\n")));
    }
}
