//! What programs and scripts may rely on never disappears.
//!
//! Each list in `promises/` may only grow. `UPDATE_EXPECT=1` adds what is new, as a release must, and removes nothing.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::{Finish, Project, repository};

#[track_caller]
fn keeps(list: &str, present: impl IntoIterator<Item = String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/end_to_end/promises/{list}.txt"));
    let promised: BTreeSet<String> = fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    let present = BTreeSet::from_iter(present);
    let gone: Vec<_> = promised.difference(&present).collect();
    assert!(gone.is_empty(), "users rely on these {list}, which are gone: {gone:#?}");
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(path, present.iter().flat_map(|line| [line, "\n"]).collect::<String>()).unwrap();
    }
}

fn toolkit() -> PathBuf {
    Project::new(&[]).warploom("exec -- printenv CUDA_HOME").succeeds().trim_end().into()
}

/// The paths below `folder`, as from `root`. Links are not followed: some lead to packages that may be absent.
fn files(root: &Path, folder: &str) -> Vec<String> {
    let names = fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("{folder}/{}", name.display()));
    let is_folder = |path: &str| root.join(path).symlink_metadata().unwrap().is_dir();
    paths.flat_map(|path| if is_folder(&path) { files(root, &path) } else { vec![path] }).collect()
}

#[test]
fn the_toolkit_s_files() {
    let root = toolkit();
    let all = ["bin", "include", "lib64"].into_iter().flat_map(|folder| files(&root, folder));
    // Stubs stand in for libraries until they exist, and some headers are private or another project's.
    let all = all.filter(|path| !path.starts_with("lib64/stubs/") && !path.contains("warploom"));
    keeps("files", all.filter(|path| !path.starts_with("include/") || repository().join(path).is_file()));
}

#[test]
fn exported_symbols() {
    let (project, root) = (Project::new(&[]), toolkit());
    let is_linker_script = |path: &String| fs::read_to_string(root.join(path)).is_ok();
    let is_public = |path: &String| {
        path.matches('/').count() == 1
            && !path.contains("warploom")
            && !root.join(path).is_symlink()
            && !is_linker_script(path)
    };
    let symbols = files(&root, "lib64").into_iter().filter(is_public).flat_map(|library| {
        let table = if library.ends_with(".a") { "--extern-only" } else { "--dynamic" };
        let listing =
            project.command("nm").args([table, "--defined-only"]).arg(root.join(&library)).succeeds();
        let names = listing.lines().filter_map(|line| line.split(' ').nth(2));
        let public = names.filter(|name| ["cu", "__cu", "nv"].iter().any(|start| name.starts_with(start)));
        public.map(|name| format!("{} {name}", &library["lib64/".len()..])).collect::<Vec<_>>()
    });
    keeps("symbols", symbols);
}

#[test]
fn commands_and_flags() {
    let project = Project::new(&[]);
    let listed = ["warploom", "cc"].into_iter().flat_map(|command| {
        let help = project.warploom(if command == "cc" { "cc --help" } else { "--help" }).succeeds();
        let mut found = Vec::new();
        for line in help.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   ")) {
            // Two spaces start the explanation, which may name other flags.
            let usage = line.trim_start().split("  ").next().unwrap();
            let owner = usage.strip_prefix("warploom ").and_then(|rest| rest.split(' ').next());
            found.extend(owner.map(str::to_owned));
            let flags =
                usage.split([' ', ',', '[', ']']).filter(|word| word.starts_with('-') && *word != "--");
            found.extend(flags.map(|flag| format!("{} {flag}", owner.unwrap_or(command))));
        }
        found
    });
    keeps("flags", listed);
}

/// A variable is there if the manual has it, and the command or the libraries inside it name it.
#[test]
fn variables() {
    let manual = fs::read_to_string(repository().join("docs/settings.md")).unwrap();
    let mut search = Project::new(&[]).command("grep");
    search.current_dir(repository()).env("LC_ALL", "C").args(["-aoE", "(WARPLOOM|CUDA|NVCC)_[A-Z_]+"]);
    let built_in = search.arg(env!("CARGO_BIN_EXE_warploom")).succeeds();
    let named = manual.split('`').filter(|word| {
        word.contains('_') && !word.contains(|it: char| it != '_' && !it.is_ascii_uppercase())
    });
    keeps("variables", named.filter(|name| built_in.contains(name)).map(str::to_owned));
}

/// The path and the type of each value.
fn fields(path: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(object) => {
            object.iter().flat_map(|(key, value)| fields(&format!("{path}.{key}"), value)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| fields(&format!("{path}[]"), item)).collect(),
        Value::Null => Vec::new(),
        Value::Bool(_) => vec![format!("{path}: boolean")],
        Value::Number(_) => vec![format!("{path}: number")],
        Value::String(kind) if path.ends_with("rules[].id") => vec![format!("{path}: {kind}")],
        Value::String(_) => vec![format!("{path}: string")],
    }
}

#[test]
fn json_fields() {
    let project = Project::new(&[]);
    let race = repository().join("conformance/bugs/reduction_without_step_barrier.cu");
    project.warploom("check --json check --sarif sarif").arg(race).fails();
    let wasteful = repository().join("crates/warploom/tests/end_to_end/profiling/wasteful.cu");
    project.warploom("profile --json profile").arg(wasteful).succeeds();
    project.warploom("devices --model h100 --json devices").succeeds();
    let report = |name| fields(name, &serde_json::from_str(&project.read(name)).unwrap());
    keeps("fields", ["check", "sarif", "profile", "devices"].into_iter().flat_map(report));
}
