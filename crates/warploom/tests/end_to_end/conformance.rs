//! The conformance programs must print what a GPU printed. Each is built once, and run under each engine.

use std::fs;
use std::path::Path;

use crate::{Finish, Outcome, Project, sources_in};

macro_rules! groups {
    ($($group:ident: $($engine:ident),+;)+) => {$(
        #[test]
        fn $group() {
            check_group(stringify!($group), &[$(stringify!($engine)),+]);
        }
    )+};
}

groups! {
    basics: interpreter, compiled;
    warp: interpreter, compiled;
    math: interpreter, compiled;
    instructions: interpreter, compiled;
    texture: interpreter, compiled;
    apps: interpreter, compiled;
    control: interpreter, auto;
    cpp: interpreter, auto;
    dialect: interpreter, auto;
    runtime: auto;
    driver: auto;
    libraries: interpreter, compiled;
    errors: interpreter, compiled;
    reports: auto;
}

fn check_group(group: &str, engines: &[&str]) {
    let cases = sources_in(&format!("conformance/{group}"));
    let failures: Vec<_> = cases.iter().filter_map(|case| check_case(case, engines).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check_case(case: &Path, engines: &[&str]) -> Result<(), String> {
    let (project, name) = (Project::new(&[]), case.file_stem().unwrap().display());
    let text = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let (source, expected) = (text(case), text(&case.with_extension("out")));
    let flags = source.lines().take(3).find_map(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let built = project.warploom("cc -o case").arg(case).args(flags.split_whitespace()).finish();
    if built.status != Some(0) {
        return Err(format!("{name} does not build:\n{}", built.stderr));
    }
    for engine in engines {
        let Outcome { status, stdout, stderr } =
            project.program("case").env("WARPLOOM_ENGINE", engine).finish();
        if let Some((ours, theirs)) =
            stdout.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs)
        {
            return Err(format!("{name} ({engine}) prints {ours:?} where a GPU prints {theirs:?}\n{stderr}"));
        } else if status != Some(0) || stdout != expected {
            return Err(format!("{name} ({engine}) ends with {status:?} after:\n{stdout}{stderr}"));
        }
    }
    Ok(())
}
