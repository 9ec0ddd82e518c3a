//! Reads declarations of C interfaces, and writes the Rust items and the C headers that follow from them.
//!
//! Build scripts call it, so a mistake in a declaration is a panic that names its line.

#![forbid(unsafe_code)]

#[cfg(test)]
mod coverage;
mod families;
mod header;
mod library;
mod parse;
mod rust;
mod syntax;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub use library::Library;
use syntax::{Apis, Item};

/// The build script of the crate that declares the driver and the runtime.
pub fn build_apis() {
    println!("cargo::rerun-if-changed=declarations");
    let apis = Apis {
        common: read_file(Path::new("declarations/common.api")),
        driver: read_folder("declarations/driver"),
        runtime: read_folder("declarations/runtime"),
    };
    write("types.rs", &rust::types(apis.common.iter().chain(&apis.driver).chain(&apis.runtime)));
    write("functions.rs", &rust::functions(&apis));
    write("cuda.h", &header::driver(&apis));
    write("driver_types.h", &header::runtime_types(&apis));
    write("cuda_runtime_api.h", &header::runtime_functions(&apis));
}

/// The build script of a library's crate.
pub fn build_library() {
    println!("cargo::rerun-if-changed={}", library::FILE);
    let library = Library::read(&env::current_dir().expect("cargo runs a script in its package"));
    // Streams and graphs may hold its code after a `dlclose`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,{},-z,nodelete", library.private_file());
    write("library.rs", &library.rust());
}

fn write(name: &str, text: &str) {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join(name), text).expect("OUT_DIR is writable");
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn read_folder(folder: &str) -> Vec<Item> {
    entries(Path::new(folder)).iter().flat_map(|path| read_file(path)).collect()
}

fn read_file(path: &Path) -> Vec<Item> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    parse::items(path, &text)
}
