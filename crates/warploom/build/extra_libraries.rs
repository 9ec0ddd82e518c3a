//! The toolkit's files for each crate that declares a library, such as cuBLAS.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use warploom_generator::Library;

use crate::{Entry, run};

/// `built` holds what the crate was built into, and the core library.
pub fn build(library: &Library, built: &Path, out: &Path) -> Vec<(String, Entry)> {
    let written = |folder: &str, name: &str, text: &str| {
        fs::write(out.join(name), text).unwrap();
        (format!("{folder}/{name}"), Entry::Data(out.join(name)))
    };
    let (name, private, (header, text)) = (&library.name, library.private_file(), library.header());
    let sonames = library.sonames();
    let mut files = vec![
        written("include", header, &text),
        // The linker takes a script for an archive.
        written("lib64", &format!("lib{name}_static.a"), &format!("INPUT({})\n", sonames[0])),
        (format!("lib64/{private}"), Entry::Data(built.join(&private))),
        (format!("lib64/lib{name}.so"), Entry::Link(sonames[0].clone().leak())),
    ];
    let symbols: Vec<&str> = library.symbols().collect();
    fs::write(out.join("shim.c"), warploom_api::jumps(symbols.iter().map(|&name| (name, name)))).unwrap();
    for soname in &sonames {
        let versions = format!("{soname} {{ global: {}; local: *; }};\n", symbols.join("; "));
        fs::write(out.join("shim.map"), versions).unwrap();
        run(Command::new(env::var("CC").unwrap_or("cc".into()))
            .current_dir(out)
            .args(["-shared", "-fPIC", "shim.c", "-o", soname, &format!("-Wl,-soname,{soname}")])
            .arg("-Wl,--version-script=shim.map,--no-as-needed,--disable-new-dtags,-rpath,$ORIGIN")
            .args([&private, "libwarploom_core.so"].map(|file| built.join(file))));
        files.push((format!("lib64/{soname}"), Entry::Data(out.join(soname))));
    }
    files
}
