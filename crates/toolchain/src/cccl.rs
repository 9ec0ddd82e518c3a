//! Thrust, CUB and libcu++, which are NVIDIA's package.
//!
//! The toolkit's `include/thrust` and its siblings are links into that package, and lead nowhere until a compiler
//! first misses one of their headers. A file that needs what release 3 has dropped is built with release 2.

use warploom_packages::{CCCL, OLDER_CCCL};

use crate::{Error, Result, Toolchain};

const FOLDERS: [&str; 4] = ["thrust", "cub", "cuda", "nv"];

impl Toolchain {
    /// Takes a step that reads a source file, again if another CCCL would answer its complaints.
    pub(crate) fn with_cccl<T>(&self, step: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let data_folder = self.toolkit.data_folder();
        let was_installed = CCCL.find(data_folder).is_some();
        let mut result = step(self);
        if !was_installed && complains(&result, misses_header) {
            CCCL.install(data_folder)?;
            result = step(self);
        }
        let older_standard = complains(&result, refuses_standard);
        if !older_standard && !complains(&result, |line| misses_header(line) || misses_name(line)) {
            return result;
        }
        let mut other = self.clone();
        match OLDER_CCCL.install(data_folder) {
            Ok(package) => {
                other.options.includes.push(("-isystem", format!("{}/include", package.display())))
            }
            Err(error) if older_standard => return Err(error.into()),
            Err(_) => return result,
        }
        other.options.macros.push("-DCCCL_IGNORE_DEPRECATED_CPP_DIALECT".into());
        step(&other).or_else(|error| if older_standard { Err(error) } else { result })
    }

    /// The same for a C++ file. CCCL takes any file in which `__NVCC__` is defined for CUDA, and then fails.
    pub(crate) fn with_cccl_on_host<T>(&self, step: impl Fn(&Self) -> Result<T>) -> Result<T> {
        self.with_cccl(|toolchain| {
            let result = step(toolchain);
            if !complains(&result, is_inside_cccl) {
                return result;
            }
            let mut plain = toolchain.clone();
            plain.options.macros.push("-U__NVCC__".into());
            step(&plain)
        })
    }
}

fn complains<T>(result: &Result<T>, is_about: impl Fn(&str) -> bool) -> bool {
    matches!(result, Err(Error::Program(messages)) if messages.lines().any(is_about))
}

/// clang's message, or gcc's in any language.
fn misses_header(line: &str) -> bool {
    let in_folder = |name: &str| name.split_once('/').is_some_and(|(folder, _)| FOLDERS.contains(&folder));
    let clang = line.split_once("fatal error: '").is_some_and(|(_, rest)| in_folder(rest));
    clang || line.rsplit(": ").nth(1).is_some_and(|name| line.split(": ").count() > 3 && in_folder(name))
}

fn is_inside_cccl(line: &str) -> bool {
    let place = line.split_once(": ").map_or("", |(place, _)| place);
    FOLDERS.iter().any(|folder| place.contains(&format!("/include/{folder}/")))
}

fn refuses_standard(line: &str) -> bool {
    line.contains("error") && line.contains("requires at least C++")
}

fn misses_name(line: &str) -> bool {
    let clang = |space| line.contains("error: no ") && line.contains(&format!(" in namespace '{space}"));
    let gcc = |space| line.contains("error: ") && line.contains(&format!("‘{space}’"));
    // gcc names no base class that it misses.
    ["thrust", "cub"].into_iter().any(|space| clang(space) || gcc(space)) || line.contains("ary_function<")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_missing_header_of_cccl_from_others() {
        assert!(misses_header("a.cu:1:10: fatal error: 'cuda/std/array' file not found"));
        assert!(misses_header("a.cpp:1:10: schwerwiegender Fehler: thrust/sort.h: Datei nicht gefunden"));
        assert!(!misses_header("a.cu:1:10: fatal error: 'my/cub/x.h' file not found"));
        assert!(!misses_header("cuda/a.cu:1:10: error: expected ';'"));
        assert!(!misses_header("a.cpp:1:10: fatal error: cuda_gl.h: No such file or directory"));
    }
}
