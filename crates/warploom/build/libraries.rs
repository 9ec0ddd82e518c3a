//! The toolkit's binaries: the core library, the shims with NVIDIA's names over it, and our small tools.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::{Entry, run};

const CORE: &str = "libwarploom_core.so";
const NVTX: &str = "libnvToolsExt.so.1";

pub fn build(core: &Path, tools: &Path, headers: &Path, out: &Path) -> Vec<(String, Entry)> {
    let tool = |variable: &str, usual: &str| {
        let mut command = Command::new(env::var(variable).unwrap_or(usual.into()));
        command.current_dir(out);
        command
    };
    let archive = |name: &str, members: &[&str]| {
        _ = fs::remove_file(out.join(name));
        run(tool("AR", "ar").args(["qcsD", name]).args(members));
    };
    let library = |name: &str| (format!("lib64/{name}"), Entry::Data(out.join(name)));

    fs::copy(core, out.join(CORE)).unwrap();
    // We need nothing from this one, but makefiles ask for it.
    archive("libcudadevrt.a", &[]);
    let mut files = vec![library(CORE), library("libcudadevrt.a")];
    for shim in warploom_api::shims() {
        fs::write(out.join("shim.c"), &shim.source).unwrap();
        let mut compiler = tool("CC", "cc");
        compiler.args(["-fPIC", "shim.c"]);
        if let Some(script) = &shim.version_script {
            fs::write(out.join("shim.map"), script).unwrap();
            compiler.arg("-Wl,--version-script=shim.map");
        }
        if shim.is_static {
            run(compiler.arg("-c"));
            archive(shim.file_name, &["shim.o"]);
        } else {
            compiler.args(["-shared", "-L.", "-lwarploom_core", "-Wl,--disable-new-dtags,-rpath,$ORIGIN"]);
            run(compiler.args(["-o", shim.file_name, &format!("-Wl,-soname,{}", shim.file_name)]));
        }
        files.push(library(shim.file_name));
        files.extend(shim.links.iter().map(|link| (format!("lib64/{link}"), Entry::Link(shim.file_name))));
    }

    // NVTX needs no library, but programs from before its third version link one.
    let mut compiler = tool("CC", "cc");
    compiler.args(["-shared", "-fPIC", "-D__WL_NVTX=", "-x", "c", "/dev/null", "-o", NVTX]);
    for header in ["nvToolsExtCuda.h", "nvToolsExtCudaRt.h"] {
        compiler.arg("-include").arg(headers.join(header));
    }
    compiler.arg(format!("-Wl,-soname,{NVTX},--disable-new-dtags,-rpath,$ORIGIN,--no-as-needed"));
    run(compiler.args(["-L.", "-lwarploom_core"]));
    files.extend([library(NVTX), ("lib64/libnvToolsExt.so".into(), Entry::Link(NVTX))]);

    let list = |symbols: &[warploom_api::Symbol]| -> String {
        symbols.iter().map(|symbol| format!("SYMBOL({})\n", symbol.name)).collect()
    };
    let (driver, runtime) = (list(warploom_api::DRIVER_SYMBOLS), list(warploom_api::RUNTIME_SYMBOLS));
    fs::write(out.join("symbols.h"), driver + &runtime).unwrap();
    fs::write(out.join("runtime.h"), runtime).unwrap();
    files.push(("libexec/symbols.h".into(), Entry::Data(out.join("symbols.h"))));
    files.push(("libexec/loader.c".into(), Entry::Data(tools.join("loader.c"))));
    run(tool("CC", "cc")
        .args(["-c", "-fPIC", "-w", "-I.", "-DSYMBOLS=<runtime.h>"])
        .arg(tools.join("loader.c")));
    archive("libcudart_static.a", &["loader.o"]);
    files.push(("lib64/libcudart_static.a".into(), Entry::Located(out.join("libcudart_static.a"))));

    let mut compiler = tool("CC", "cc");
    compiler.arg("-I").arg(headers).arg(tools.join("devices.c")).args([
        "-o",
        "devices",
        "-L.",
        "-lcudart_static",
    ]);
    run(compiler.args(["-ldl", "-Wl,--disable-new-dtags,-rpath,$ORIGIN/../lib64"]));
    files.push(("libexec/devices".into(), Entry::Program(out.join("devices"))));

    files
}
