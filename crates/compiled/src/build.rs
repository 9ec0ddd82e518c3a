//! Turns a kernel into a shared object in the cache.

use std::fmt::Display;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use warploom_cache::{Cache, Key};
use warploom_clang::Clang;
use warploom_ir::Kernel;
use warploom_vectoriser::{Vectorised, vectorise};

use crate::isa::{self, Isa};
use crate::{Assumptions, Failure, broken};

/// The vectoriser recurses as deep as a kernel's control flow nests.
const STACK_BYTES: usize = 64 << 20;

/// The code is vectorised already, and may not be contracted or reassociated.
pub const FLAGS: &[&str] = &[
    "-x",
    "ir",
    "-O2",
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-ffp-contract=off",
    "-fPIC",
    "-shared",
    "-nostdlib",
    "-Wno-override-module",
    "-fno-crash-diagnostics",
    // Its scheduler pulls apart the registers that were put side by side, and is slow on long blocks.
    "-mllvm",
    "-enable-misched=false",
];

/// What a processor without fused multiply-add or half conversions calls.
pub const LIBRARIES: &[&str] = &["-Wl,--as-needed", "-lm", "-lgcc"];

/// A kernel's LLVM text, and where its shared object belongs.
pub struct Source {
    pub vectorised: Vectorised,
    isa: &'static Isa,
    cache: Cache,
    key: Key,
    hint: Key,
}

impl Source {
    pub fn new(kernel: &Kernel, assumptions: Assumptions) -> Result<Self, Failure> {
        let (isa, cache) = (isa::chosen().map_err(broken)?, Cache::open().map_err(broken)?);
        let vectorised = std::thread::scope(|scope| {
            let work = || vectorise(kernel, &assumptions.specialisation(), &isa.target, &mut dump);
            let thread = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .map_err(|error| broken(format_args!("there is no room for a thread: {error}")))?;
            let joined =
                thread.join().map_err(|_| broken("the vectoriser failed, which is a bug in warploom"));
            joined?.map_err(Failure::Kernel)
        })?;
        dump("llvm", &vectorised.llvm);
        let key = Key::new("kernel").with(isa.name).with(&vectorised.llvm);
        Ok(Self { vectorised, isa, cache, key, hint: hint(kernel, assumptions, isa) })
    }

    /// Spares vectorising a kernel that has never been built.
    pub fn if_built(kernel: &Kernel, assumptions: Assumptions) -> Option<Self> {
        Cache::open().ok()?.get(&hint(kernel, assumptions, isa::chosen().ok()?))?;
        Self::new(kernel, assumptions).ok()
    }

    pub fn find(&self) -> Option<PathBuf> {
        self.cache.get(&self.key)
    }

    pub fn build(&self) -> Result<PathBuf, Failure> {
        let library =
            self.cache.get_or_create(&self.key, |library| self.run_clang(library)).map_err(broken)?;
        self.cache
            .get_or_create(&self.hint, |path| {
                Ok::<_, AnyError>(fs::write(path, library.as_os_str().as_bytes())?)
            })
            .map_err(broken)?;
        Ok(library)
    }

    fn run_clang(&self, library: &Path) -> Result<(), AnyError> {
        let (clang, text) = (Clang::find()?, library.with_extension("ll"));
        fs::write(&text, &self.vectorised.llvm)
            .map_err(|error| format!("cannot write {}: {error}", text.display()))?;
        clang.run(
            clang
                .command()
                .envs(library.parent().map(|work| ("TMPDIR", work)))
                .args(FLAGS)
                .args(self.isa.flags)
                .arg(&text)
                .args(LIBRARIES)
                .arg("-o")
                .arg(library),
        )?;
        Ok(())
    }
}

type AnyError = Box<dyn std::error::Error>;

/// An entry that says a kernel has probably been built. The code itself is found by its whole text.
fn hint(kernel: &Kernel, assumptions: Assumptions, isa: &Isa) -> Key {
    let mut hasher = DefaultHasher::new();
    (kernel, assumptions, isa.name).hash(&mut hasher);
    Key::new("built").with(hasher.finish().to_le_bytes())
}

/// Shows a stage on standard error if `WARPLOOM_DUMP` lists it.
pub fn dump(stage: &str, text: &dyn Display) {
    let wanted = std::env::var("WARPLOOM_DUMP").unwrap_or_default();
    if wanted.split(',').any(|each| each == stage || each == "all") {
        warploom_os::write_stderr(format!("; after {stage}\n{text}\n").as_bytes());
    }
}
