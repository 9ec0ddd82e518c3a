//! What build systems look for in a CUDA toolkit, besides the headers and libraries that do the work.

use std::fs;
use std::path::Path;

use crate::Entry;

/// NVIDIA's libraries that builds name whether or not they use them. Each that we lack is an empty archive: such
/// a build then configures and links, and only code that needs the library fails, by its header or function.
const OFTEN_NAMED: &str = "cublas cublasLt cufft cufftw curand cusparse cusolver culibos cudnn nccl nvjpeg \
    nvidia-ml nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps";

const VERSION: &str = "{\"cuda\": {\"name\": \"warploom\", \"version\": \"13.0.88\"}}\n";
const LIBDEVICE: &str = include_str!("../../nvvm/libdevice.txt");

pub fn complete(files: &mut Vec<(String, Entry)>, out: &Path) {
    let text = |name: &str, text: &str| {
        fs::write(out.join(name), text).unwrap();
        Entry::Data(out.join(name))
    };
    let empty_archive = || text("empty.a", "!<arch>\n");

    // Linkers search `stubs` last. It is not `lib64` itself, because CMake gives programs no rpath to a folder
    // that the linker searches unasked.
    let libraries = files.iter().filter_map(|(path, _)| path.strip_prefix("lib64/"));
    let libraries: Vec<_> = libraries.map(str::to_owned).collect();
    for name in &libraries {
        files.push((format!("lib64/stubs/{name}"), Entry::Link(format!("../{name}").leak())));
    }
    for name in OFTEN_NAMED.split_whitespace().flat_map(|name| [name.to_owned(), format!("{name}_static")]) {
        if !libraries.iter().any(|library| library.starts_with(&format!("lib{name}."))) {
            files.push((format!("lib64/stubs/lib{name}.a"), empty_archive()));
        }
    }
    files.extend([
        // Builds look for these by hand, and not in `stubs`.
        ("lib64/libnvJitLink.a".into(), empty_archive()),
        ("nvvm/lib64".into(), Entry::Link("../lib64")),
        ("nvvm/libdevice/libdevice.10.bc".into(), text("libdevice.txt", LIBDEVICE)),
        ("version.json".into(), text("version.json", VERSION)),
    ]);
}
