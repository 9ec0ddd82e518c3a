//! A `libnvvm` that passes every call on to NVIDIA's, which Numba needs to take its LLVM IR to PTX.
//!
//! Numba looks for the library, and for libdevice, only in a toolkit. NVIDIA's are a Python package: the one in the
//! running Python's environment if it has one, and else one that is installed on first use. The toolkit's libdevice
//! is a placeholder, which is exchanged when it comes back as a module.

use std::ffi::{CStr, c_void};
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::{fs, mem};

use api::*;
use warploom_os::{Library, loaded_files};
use warploom_packages::NVVM;

/// A closure that calls NVIDIA's function of this name with these arguments.
macro_rules! forward {
    ($name:ident $($argument:ident)*) => {
        |$($argument),*| -> Result<()> {
            let name = CStr::from_bytes_with_nul(concat!(stringify!($name), "\0").as_bytes()).unwrap_or_default();
            // SAFETY: the arguments have the types of the declaration, which are NVIDIA's.
            let function: extern "C" fn($(forward!(@any $argument)),*) -> nvvmResult = unsafe { mem::transmute(function(name)?) };
            match function($($argument),*) {
                NVVM_SUCCESS => Ok(()),
                other => Err(other.because("")),
            }
        }
    };
    (@any $argument:ident) => { _ };
}

warploom_library::declarations!();

const PLACEHOLDER: &[u8] = include_bytes!("../libdevice.txt");

/// The package of CUDA 13 and that of CUDA 12: each one's folder, and its library in there.
const LAYOUTS: [(&str, &str); 2] =
    [(NVVM.contents, "lib/libnvvm.so.4"), ("nvidia/cuda_nvcc", "nvvm/lib64/libnvvm.so")];

struct Nvvm {
    library: Library,
    libdevice: Vec<u8>,
}

fn nvidias() -> Result<&'static Nvvm> {
    static NVIDIAS: LazyLock<Result<Nvvm, String>> = LazyLock::new(open);
    NVIDIAS.as_ref().map_err(|why| NVVM_ERROR_PROGRAM_CREATION_FAILURE.because(why.clone()).aloud())
}

fn open() -> Result<Nvvm, String> {
    let files = loaded_files();
    let (package, library) = in_python(&files).map_or_else(|| installed(&files), Ok)?;
    let libdevice = package.join("nvvm/libdevice/libdevice.10.bc");
    Ok(Nvvm {
        // SAFETY: it is the user's own package, or one that was checked against its hash.
        library: unsafe { Library::open(&package.join(library)) }.map_err(|error| error.to_string())?,
        libdevice: fs::read(&libdevice)
            .map_err(|error| format!("cannot read {}: {error}", libdevice.display()))?,
    })
}

/// Looks in the folders from which this process has loaded Python extensions.
fn in_python(files: &[PathBuf]) -> Option<(PathBuf, &'static str)> {
    let holds_packages =
        |folder: &&Path| folder.ends_with("site-packages") || folder.ends_with("dist-packages");
    let folders = files.iter().filter_map(|file| file.ancestors().find(holds_packages));
    let mut candidates =
        folders.flat_map(|folder| LAYOUTS.map(|(package, library)| (folder.join(package), library)));
    candidates.find(|(package, library)| package.join(library).exists())
}

fn installed(files: &[PathBuf]) -> Result<(PathBuf, &'static str), String> {
    let own = files.iter().find(|file| file.ends_with("libwarploom_nvvm.so"));
    let data_folder = own.and_then(|file| file.ancestors().nth(3)).ok_or("cannot find the toolkit")?;
    Ok((NVVM.install(data_folder).map_err(|error| error.to_string())?, LAYOUTS[0].1))
}

fn function(name: &CStr) -> Result<NonNull<c_void>> {
    let missing =
        || Error::unsupported(format_args!("{}, with this release of libnvvm,", name.to_string_lossy()));
    nvidias()?.library.symbol(name).ok_or_else(missing)
}

fn with_libdevice(module: In<u8>, size: usize, add: impl FnOnce(In<u8>, usize) -> Result<()>) -> Result<()> {
    let module =
        if module.slice(size)? == PLACEHOLDER { &nvidias()?.libdevice } else { module.slice(size)? };
    add(module.into(), module.len())
}

fn error_name(result: nvvmResult) -> Result<In<'static, u8>> {
    Ok(result.name().unwrap_or(c"NVVM_ERROR unknown").into())
}
