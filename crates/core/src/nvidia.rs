//! NVIDIA's `libcuda.so.1`, as a driver table.

#![allow(non_snake_case)]

use std::ffi::{CStr, CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fmt, fs, mem};

use warploom_api::*;
use warploom_os::Library;

use crate::fit;

const FILE_NAME: &str = "libcuda.so.1";

/// Where containers, WSL2, NixOS and NVIDIA's installer put libraries without telling the loader.
const OTHER_FOLDERS: [&str; 4] =
    ["/usr/local/nvidia/lib64", "/usr/lib/wsl/lib", "/run/opengl-driver/lib", "/usr/local/cuda/lib64"];

static LIBRARY: OnceLock<Library> = OnceLock::new();

/// Why there is no GPU to use.
pub enum Absence {
    NoDriver,
    NoDevice,
    Broken(PathBuf, String),
}

impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver => write!(f, "NVIDIA's driver ({FILE_NAME}) is not installed"),
            Self::NoDevice => write!(f, "NVIDIA's driver finds no GPU"),
            Self::Broken(path, why) => write!(f, "NVIDIA's driver {} fails: {why}", path.display()),
        }
    }
}

/// Opens and initialises the first real driver. Asking the loader for it by name would give our own shim.
pub fn open() -> Result<(), Absence> {
    let mut absence = Absence::NoDriver;
    for (path, library) in libraries(FILE_NAME) {
        let Some(init) = library.symbol(c"cuInit") else { continue };
        // SAFETY: this is `cuInit`'s signature.
        let status =
            unsafe { mem::transmute::<*mut c_void, extern "C" fn(u32) -> CUresult>(init.as_ptr()) }(0);
        absence = match status {
            CUDA_SUCCESS => return LIBRARY.set(library).or(Ok(())),
            CUDA_ERROR_STUB_LIBRARY => continue,
            CUDA_ERROR_NO_DEVICE => Absence::NoDevice,
            _ => Absence::Broken(path, format!("{status:?}")),
        };
        // A driver that has tried to start may have left threads behind.
        mem::forget(library);
    }
    Err(absence)
}

/// Opens each file of this name that is not one of our shims.
pub fn libraries(name: &str) -> impl Iterator<Item = (PathBuf, Library)> {
    candidates(name).filter(|path| path.is_file()).filter_map(|path| {
        // The loader's cache also lists the libraries of other processors, so a failure means nothing.
        // SAFETY: the loader would run this file for any CUDA program.
        let library = unsafe { Library::open(&path) }.ok()?;
        library.symbol(c"warploom_cuInit").is_none().then_some((path, library))
    })
}

/// In the loader's order: `LD_LIBRARY_PATH`, then its cache.
fn candidates(name: &str) -> impl Iterator<Item = PathBuf> {
    let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let searched: Vec<PathBuf> =
        env::split_paths(&search_path).filter(|folder| !folder.as_os_str().is_empty()).collect();
    let in_folder = move |folder: PathBuf| folder.join(name);
    let cached = cached_paths(&fs::read("/etc/ld.so.cache").unwrap_or_default(), name);
    searched.into_iter().map(in_folder).chain(cached).chain(OTHER_FOLDERS.map(PathBuf::from).map(in_folder))
}

/// Every version of the cache's format keeps its paths as C strings.
fn cached_paths(cache: &[u8], name: &str) -> Vec<PathBuf> {
    let strings = cache.split(|&byte| byte == 0).filter(|text| text.ends_with(name.as_bytes()));
    strings
        .map(|text| Path::new(OsStr::from_bytes(text)))
        .filter(|path| path.is_absolute())
        .map(Path::to_owned)
        .collect()
}

/// The addresses of a function's legacy and per-thread forms, by any of its names that this driver has.
#[cold]
fn addresses(function: &str) -> Option<[usize; 2]> {
    let library = LIBRARY.get()?;
    let address = |per_thread| {
        let mut names =
            DRIVER_SYMBOLS.iter().filter(|row| row.function == function && row.per_thread == per_thread);
        names
            .find_map(|row| library.symbol(&CString::new(row.name).ok()?))
            .map(|address| address.addr().get())
    };
    let legacy = address(false)?;
    Some([legacy, address(true).unwrap_or(legacy)])
}

#[inline(never)]
fn address(known: &OnceLock<Option<[usize; 2]>>, function: &str) -> Result<*const ()> {
    match known.get_or_init(|| addresses(function)) {
        Some(forms) => Ok(forms[usize::from(per_thread_default())] as *const ()),
        None => Err(CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER
            .because(format!("NVIDIA's driver lacks {function}"))
            .aloud()),
    }
}

macro_rules! calls {
    ($($function:ident($($parameter:ident: $type:ty),*) -> $result:ty;)*) => {
        DriverTable {$(
            $function: Some(|$($parameter),*| {
                type Function = extern "C" fn($($type),*) -> CUresult;
                static KNOWN: OnceLock<Option<[usize; 2]>> = OnceLock::new();
                let address = address(&KNOWN, stringify!($function))?;
                // SAFETY: the declarations give NVIDIA's signature for each name, and the library stays open.
                let call = unsafe { mem::transmute::<*const (), Function>(address) };
                call($($parameter),*).check()
            }),
        )*}
    };
}

static UNCHANGED: DriverTable = with_driver_functions!(calls);

/// NVIDIA's functions, but that they get only the PTX of our fat binaries.
pub static TABLE: DriverTable = driver_table! {
    cuModuleLoadData => load_with_log,
    cuModuleLoadFatBinary => load_with_log,
    cuModuleLoad => |module, path| match ptx_in_file(path) {
        Some(ptx) => load_with_log(module, In::from(ptx.as_c_str()).cast()),
        None => UNCHANGED.cuModuleLoad(module, path),
    },
    cuModuleLoadDataEx => |module, image, count, options, values| {
        with_image(image, |image| UNCHANGED.cuModuleLoadDataEx(module, image, count, options, values))
    },
    cuLibraryLoadData => |library, image, jit, jit_values, jit_count, options, values, count| {
        match ptx_in(image) {
            // The options could promise that the text outlives the call.
            Some(ptx) => {
                let text = In::from(ptx.as_c_str()).cast();
                UNCHANGED.cuLibraryLoadData(library, text, jit, jit_values, jit_count, Out::NULL, Out::NULL, 0)
            }
            None => {
                UNCHANGED.cuLibraryLoadData(library, image, jit, jit_values, jit_count, options, values, count)
            }
        }
    };
    ..UNCHANGED
};

fn ptx_in(image: In<c_void>) -> Option<CString> {
    let container = warploom_runtime::container_at(image)?;
    let device = fetch(|device| UNCHANGED.cuCtxGetDevice(device)).unwrap_or(0);
    CString::new(fit::ptx_alone(container, fit::capability(&UNCHANGED, device).ok()?)?).ok()
}

fn ptx_in_file(path: In<u8>) -> Option<CString> {
    let bytes = fs::read(OsStr::from_bytes(path.string().ok()?.to_bytes())).ok()?;
    warploom_fatbin::entries(&bytes).ok()?;
    ptx_in(In::from(bytes.as_slice()).cast())
}

fn with_image(image: In<c_void>, load: impl FnOnce(In<c_void>) -> Result<()>) -> Result<()> {
    match ptx_in(image) {
        Some(ptx) => load(In::from(ptx.as_c_str()).cast()),
        None => load(image),
    }
}

/// Keeps what the driver's compiler says as the reason for a failure.
fn load_with_log(module: Out<CUmodule>, image: In<c_void>) -> Result<()> {
    let mut log = [0_u8; 2048];
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values = [log.as_mut_ptr() as usize, log.len() - 1];
    let (options, values) = (Out::from(options.as_mut_slice()), Out::from(values.as_mut_slice()).cast());
    with_image(image, |image| UNCHANGED.cuModuleLoadDataEx(module, image, 2, options, values)).map_err(
        |error| {
            let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
            if log.is_empty() { error } else { error.code().because(log.trim_end().to_owned()) }
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_driver_in_the_loaders_cache() {
        let cache = b"glibc-ld.so.cache1.1\0\x03\0libcuda.so.1\0/opt/lib/libcuda.so.1\0/lib/libcudart.so.1\0";
        assert_eq!(cached_paths(cache, FILE_NAME), [Path::new("/opt/lib/libcuda.so.1")]);
    }
}
