//! The Debian package, and the shell completions in it.

use crate::{COUNT, Finish, Project, repository};

#[test]
fn the_package_holds_a_working_command_and_its_completions() {
    let project = Project::new(&[("count.cu", COUNT)]);
    let mut script = project.command(repository().join("scripts/package-deb"));
    let package = script.args([env!("CARGO_BIN_EXE_warploom"), "."]).succeeds();
    let depends = project.command("dpkg-deb").args(["--field", package.trim(), "Depends"]).succeeds();
    assert!(depends.starts_with("clang-22 | ") && depends.contains("g++"), "{depends}");
    project.command("dpkg-deb").args(["--extract", package.trim(), "."]).succeeds();
    assert_eq!(project.program("usr/bin/warploom").args(["run", "count.cu"]).succeeds(), "1 2 3 4\n");

    let script = r#"PATH=$PWD/usr/bin:$PATH; . usr/share/bash-completion/completions/warploom
        COMP_WORDS=(warploom run --engine = c a.cu) COMP_CWORD=4; _warploom; echo "${COMPREPLY[@]}""#;
    assert_eq!(project.command("bash").args(["-ec", script]).succeeds(), "compiled\n");
}

#[test]
fn completions_follow_the_verb() {
    for (words, candidates) in [
        ("e", "exec\nenv\n"),
        ("exec --ch", "--check\n"),
        ("exec -- make --ch", ""),
        ("check a.cu --sa", "--sarif\n--sample\n"),
        ("cc -genc", "-gencode\n"),
        ("devices --model h1", "h100\n"),
        ("run a", ""),
    ] {
        assert_eq!(Project::new(&[]).warploom(&format!("completions -- {words}")).succeeds(), candidates);
    }
}
