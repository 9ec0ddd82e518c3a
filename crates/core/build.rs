//! Names the library for the loader, and keeps it loaded: its threads outlive any `dlclose`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libwarploom_core.so,-z,nodelete");
}
