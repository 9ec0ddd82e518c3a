//! Assembles the toolkit that the command carries, because `cargo install` installs only executables.
//!
//! Cargo cannot yet hand one package another's shared library, so ours are built by a cargo of
//! their own. Only that one compiles the engines: the command does not depend on them.

mod extra_libraries;
mod layout;
mod libraries;
mod packages;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use warploom_generator::Library;

fn main() {
    let package = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let workspace = package.ancestors().nth(2).expect("the package lies in crates/");
    let out = PathBuf::from(variable("OUT_DIR"));
    // Builds, tests and lints each get another OUT_DIR, and share this folder above them.
    let profile_folder = out.ancestors().nth(3).expect("OUT_DIR lies in the profile's folder");

    // Cargo never looks for changes in its own git checkouts, so two of those must not share a folder.
    let is_cargo_checkout = workspace.join(".cargo-ok").exists();
    let target_folder = if is_cargo_checkout { &out } else { profile_folder }.join("core");
    let extras = Library::all_in(&workspace.join("crates"));
    let built = build_libraries(workspace, &target_folder, &extras);
    let core = built.join("libwarploom_core.so");
    let mut files = libraries::build(&core, &package.join("tools"), &workspace.join("include"), &out);
    files.extend(extras.iter().flat_map(|library| extra_libraries::build(library, &built, &out)));
    add_tree(&workspace.join("include"), "include", &mut files);
    layout::complete(&mut files, &out);
    files.extend(packages::links());
    files.sort_by(|a, b| a.0.cmp(&b.0));
    fs::write(out.join("toolkit.rs"), table(&files)).unwrap();

    for input in [
        workspace.join("include"),
        workspace.join("Cargo.toml"),
        workspace.join("Cargo.lock"),
        package.join("tools"),
    ] {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for library in extras.iter().map(|library| built.join(library.private_file())).chain([core]) {
        let rule = fs::read_to_string(library.with_extension("d")).expect("cargo lists a library's sources");
        for source in rule.trim().replace("\\ ", "\0").split(' ').skip(1).map(|name| name.replace('\0', " "))
        {
            if !Path::new(&source).starts_with(profile_folder) {
                println!("cargo::rerun-if-changed={source}");
            }
        }
    }
    if variable("PROFILE") == "debug" {
        println!("cargo::rustc-env=DEVELOPMENT_FOLDER={}", profile_folder.display());
    }
}

/// One file of the toolkit: where it is now, or what it links to.
enum Entry {
    Data(PathBuf),
    Program(PathBuf),
    Located(PathBuf),
    Link(&'static str),
}

/// Returns the folder that holds the core library and the others.
fn build_libraries(workspace: &Path, target_folder: &Path, extras: &[Library]) -> PathBuf {
    let profile = if variable("PROFILE") == "release" { "release" } else { "toolkit" };
    let target = variable("TARGET");
    let cross = (target != variable("HOST")).then_some(target.as_str());
    let mut cargo = Command::new(variable("CARGO"));
    cargo
        .current_dir(workspace)
        .args(["build", "--package", "warploom-core", "--target-dir"])
        .arg(target_folder)
        .args(extras.iter().map(|library| format!("--package=warploom-{}", library.name)));
    cargo.args(["--profile", profile]).args(cross.map(|target| format!("--target={target}")));
    // The outer cargo holds the lock on its build folder, and its linter is not wanted here.
    cargo
        .env("CARGO_BUILD_BUILD_DIR", target_folder)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CLIPPY_ARGS");
    run(&mut cargo);
    target_folder.join(cross.unwrap_or_default()).join(profile)
}

fn add_tree(folder: &Path, name: &str, files: &mut Vec<(String, Entry)>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{name}/{}", entry.file_name().display());
        match entry.path() {
            path if path.is_dir() => add_tree(&path, &name, files),
            path => files.push((name, Entry::Data(path))),
        }
    }
}

/// Rust text that embeds the files, and names the toolkit by its version and contents.
fn table(files: &[(String, Entry)]) -> String {
    let (mut hash, mut rows) = (blake3::Hasher::new(), String::new());
    for (name, entry) in files {
        let (contents, packed) = match entry {
            Entry::Data(path) => (fs::read(path).unwrap(), format!("Data(include_bytes!({path:?}))")),
            Entry::Program(path) => (fs::read(path).unwrap(), format!("Program(include_bytes!({path:?}))")),
            Entry::Located(path) => (fs::read(path).unwrap(), format!("Located(include_bytes!({path:?}))")),
            Entry::Link(target) => (target.as_bytes().to_vec(), format!("Link({target:?})")),
        };
        hash.update(name.as_bytes()).update(&contents.len().to_le_bytes()).update(&contents);
        rows += &format!("    ({name:?}, Packed::{packed}),\n");
    }
    let name = format!("{}-{}", variable("CARGO_PKG_VERSION"), &hash.finalize().to_hex()[..16]);
    format!("const NAME: &str = {name:?};\nstatic FILES: &[(&str, Packed)] = &[\n{rows}];\n")
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(status.success(), "{command:?} failed");
}
