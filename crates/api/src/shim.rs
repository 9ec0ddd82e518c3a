//! The libraries with NVIDIA's names. Each symbol in them is one jump into the core library.
//!
//! They exist because CUDA 12 and 13 give one name different signatures, and because programs import the
//! runtime's names with symbol versions, which rustc cannot give. A jump leaves the caller's return address.

use crate::{DRIVER_SYMBOLS, RUNTIME_SYMBOLS, Symbol};

/// The text of one library, which is linked against the core library.
pub struct Shim {
    /// Also the soname of a shared library.
    pub file_name: &'static str,
    /// Symbolic links that should lead to the file.
    pub links: &'static [&'static str],
    /// C that needs no header.
    pub source: String,
    pub version_script: Option<String>,
    pub is_static: bool,
}

const PRELUDE: &str = r#"#if defined(__x86_64__)
#define JUMP(target) "jmp " target "@PLT"
#elif defined(__aarch64__)
#define JUMP(target) "b " target
#else
#error "warploom has no shim for this processor"
#endif
#define SHIM(name, target) \
  __asm__(".pushsection .text\n.p2align 2\n.globl " name "\n.type " name ", %function\n" name ":\n" \
          JUMP("warploom_" target) "\n.size " name ", . - " name "\n.popsection");
"#;

/// The driver, and the runtimes of CUDA 13 and 12.
pub fn shims() -> Vec<Shim> {
    let shared_runtime = |file_name, links, source| {
        let version_script =
            Some(format!("{file_name} {{ global: cuda*; __cuda*; __warploom*; local: *; }};\n"));
        Shim { file_name, links, source, version_script, is_static: false }
    };
    let unversioned = |file_name, links, symbols, is_static| Shim {
        file_name,
        links,
        source: source(symbols, |symbol| symbol.name),
        version_script: None,
        is_static,
    };
    vec![
        unversioned("libcuda.so.1", &["libcuda.so"], DRIVER_SYMBOLS, false),
        shared_runtime("libcudart.so.13", &["libcudart.so"], source(RUNTIME_SYMBOLS, |symbol| symbol.name)),
        shared_runtime("libcudart.so.12", &[], source(RUNTIME_SYMBOLS, meaning_in_cuda_12)),
    ]
}

fn source(symbols: &[Symbol], target: fn(&Symbol) -> &'static str) -> String {
    jumps(symbols.iter().map(|symbol| (symbol.name, target(symbol))))
}

/// C that makes the first name of each pair a jump to the private form of the second.
pub fn jumps<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let jumps = pairs.map(|(name, target)| format!("SHIM({name:?}, {target:?})\n"));
    PRELUDE.to_owned() + &jumps.collect::<String>()
}

fn meaning_in_cuda_12(symbol: &Symbol) -> &'static str {
    let older =
        |other: &&Symbol| other.name.contains("_v12") && other.name.replace("_v12", "") == symbol.name;
    RUNTIME_SYMBOLS.iter().find(older).map_or(symbol.name, |older| older.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_gives_a_name_its_own_signature() {
        let shims = shims();
        let has = |file, line| shims.iter().any(|shim| shim.file_name == file && shim.source.contains(line));
        assert!(has("libcudart.so.13", r#"SHIM("cudaMemAdvise", "cudaMemAdvise")"#));
        assert!(has("libcudart.so.12", r#"SHIM("cudaMemAdvise", "cudaMemAdvise_v12")"#));
        assert!(has(
            "libcudart.so.12",
            r#"SHIM("cudaMemPrefetchAsync_ptsz", "cudaMemPrefetchAsync_v12_ptsz")"#
        ));
    }
}
