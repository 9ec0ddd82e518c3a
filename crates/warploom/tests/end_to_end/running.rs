//! `warploom run` and `warploom devices`.

use crate::{COUNT, Finish, Project};

#[test]
fn the_status_the_streams_and_the_arguments_are_the_program_s() {
    let source = r#"#include <cstdio>
        int main(int count, char **words) { printf("%s", words[1]); fprintf(stderr, "%d\n", 1.0 ? count : 0); return 7; }
        int warns() {}"#;
    let outcome = Project::new(&[("a.cu", source)]).warploom("run a.cu -- --engine x").finish();
    assert_eq!((outcome.status, &*outcome.stdout, &*outcome.stderr), (Some(7), "--engine", "3\n"));
}

#[test]
fn only_what_has_changed_is_compiled_again() {
    let main = format!("#include \"step.h\"\n{COUNT}");
    let project = Project::new(&[("a.cu", &main), ("step.h", "#define STEP 2"), ("other.c", "int other;")]);
    let run = || {
        let outcome = project.warploom("run -v a.cu other.c").finish();
        (outcome.stdout, ["a.cu", "other.c", "#$"].map(|word| outcome.stderr.contains(word)))
    };
    assert_eq!(run(), ("2 4 6 8\n".into(), [true, true, true]));
    project.write("a.cu", &main);
    assert_eq!(run(), ("2 4 6 8\n".into(), [false, false, false]));
    project.write("step.h", "#define STEP 3");
    assert_eq!(run(), ("3 6 9 12\n".into(), [true, false, true]));
}

#[test]
fn a_changed_flag_or_library_is_noticed() {
    let main = "extern \"C\" int value(); int main() { return value() + OFFSET; }";
    let project = Project::new(&[("a.cpp", main)]);
    for (value, offset) in [(1, 10), (2, 10), (2, 20)] {
        project.write("value.c", format!("int value(void) {{ return {value}; }}"));
        project.warploom("cc -lib value.c -o libvalue.a").succeeds();
        let outcome = project.warploom(&format!("run a.cpp -DOFFSET={offset} -L. -lvalue")).finish();
        assert_eq!(outcome.status, Some(value + offset));
    }
}

#[test]
fn an_executable_runs_under_the_flags_given() {
    let project = Project::new(&[("a.cu", COUNT)]);
    project.warploom("cc a.cu -o count").succeeds();
    for engine in ["interpreter", "compiled"] {
        let outcome =
            project.warploom(&format!("run count --explain --device=cpu --engine {engine}")).finish();
        assert_eq!(outcome.stdout, "1 2 3 4\n");
        assert!(
            outcome.stderr.contains("count") && outcome.stderr.contains(&engine[..7]),
            "{}",
            outcome.stderr
        );
    }
}

#[test]
fn a_new_user_needs_only_the_command() {
    let project = Project::new(&[("a.cu", COUNT)]);
    let mut command = project.warploom("run a.cu");
    command.env_remove("WARPLOOM_CACHE_DIR").env_remove("XDG_CACHE_HOME").env("HOME", project.path("home"));
    assert_eq!(command.env("WARPLOOM_DATA_DIR", project.path("data")).succeeds(), "1 2 3 4\n");
    assert!(project.path("home/.cache/warploom/files").is_dir());
    assert_eq!(project.path("data").read_dir().unwrap().count(), 1);
}

#[test]
fn devices_lists_the_cpu() {
    let listing = Project::new(&[]).warploom("devices").succeeds();
    assert!(listing.starts_with("CPU (--device cpu)\ndevice 0: "), "{listing}");
    assert!(listing.contains("compute capability             8.0"), "{listing}");
}
