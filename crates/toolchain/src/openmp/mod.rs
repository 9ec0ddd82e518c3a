//! OpenMP in `.cu` files, on gcc's library.
//!
//! An object of nvcc's needs only `libgomp`, and makefiles link that. clang calls LLVM's library instead, so each
//! object takes in the functions that it calls from `over_gomp.c`, as private ones.

use std::path::PathBuf;

use crate::dependencies::Files;
use crate::{Result, Toolchain, write};

const SOURCE: &str = include_str!("over_gomp.c");

impl Toolchain {
    pub(crate) fn uses_openmp(&self) -> bool {
        self.options.host_flags.iter().any(|flag| flag == "-fopenmp")
    }

    /// The bitcode of `over_gomp.c`.
    pub(crate) fn openmp_adapter(&self) -> Result<PathBuf> {
        self.cached(&self.key("openmp", SOURCE), |bitcode| {
            let source = bitcode.with_extension("c");
            write(&source, SOURCE)?;
            let mut command = self.clang.command();
            command.args(["-c", "-emit-llvm", "-O1", "-fPIC", "-isystem"]).arg(self.openmp_headers());
            self.run(command.arg(source).arg("-o").arg(bitcode)).map(|()| Files::new())
        })
    }

    /// The folder with an `omp.h` that describes gcc's library. clang cannot read gcc's own.
    pub(crate) fn openmp_headers(&self) -> PathBuf {
        self.toolkit.headers().join("warploom/openmp")
    }
}
