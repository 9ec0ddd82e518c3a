//! Reads `declarations/` and writes the Rust items and the C headers that follow from it.

mod header;
mod parse;
mod rust;
mod syntax;

use std::path::{Path, PathBuf};
use std::{env, fs};

use syntax::{Apis, Item};

fn main() {
    println!("cargo::rerun-if-changed=declarations");
    let apis = Apis {
        common: read_file(Path::new("declarations/common.api")),
        driver: read_folder("declarations/driver"),
        runtime: read_folder("declarations/runtime"),
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for (name, text) in [
        ("types.rs", rust::types(&apis)),
        ("functions.rs", rust::functions(&apis)),
        ("cuda.h", header::driver(&apis)),
        ("driver_types.h", header::runtime_types(&apis)),
        ("cuda_runtime_api.h", header::runtime_functions(&apis)),
    ] {
        fs::write(out.join(name), text).expect("OUT_DIR is writable");
    }
}

fn read_folder(folder: &str) -> Vec<Item> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{folder}: {error}"));
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.iter().flat_map(|path| read_file(path)).collect()
}

fn read_file(path: &Path) -> Vec<Item> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    parse::items(path, &text)
}
