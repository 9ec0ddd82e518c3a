//! Takes one side of a `.cu` file to LLVM IR that no pass has touched.
//!
//! A file that clang accepts is compiled once, as it is, over a precompiled `cuda_runtime.h`. Otherwise the
//! rules in [`dialect`](crate::dialect) answer clang's complaints, and clang reads the fixed text in place
//! of the user's, until it is content or no rule has more to offer.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::dependencies::{self, Files};
use crate::diagnostics::{self, Diagnostic};
use crate::dialect::Sources;
use crate::{Result, Toolchain, edits, read_text, utf16, write};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
}

/// What the front end made of one side.
pub struct Translation {
    /// `None` if there were errors.
    pub ir: Option<String>,
    /// Drawn for the user, with the user's own text and columns.
    pub diagnostics: Vec<String>,
    pub files: Files,
}

/// Each round answers every complaint so far, so only errors that hide others need another.
const MOST_ROUNDS: usize = 12;

/// What nvcc defines, in C and C++ files too.
pub const COMPILER_MACROS: &str = "-D__NVCC__ -D__WARPLOOM__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 \
    -D__CUDACC_VER_BUILD__=88 -D__CUDA_API_VER_MAJOR__=13 -D__CUDA_API_VER_MINOR__=0";

/// The SDK version selects the launch sequence, and must be one that the oldest clang knows. nvcc keeps a
/// path that falls off a function's end, and programs pun types freely. With C++20's modules on, clang 19 takes
/// a precompiled function's host and device overloads for one. CCCL declares variadic device functions.
const CUDA_FLAGS: &str = "-x cuda -nocudainc -nocudalib --cuda-path=/nonexistent --cuda-feature=+ptx80 \
    --no-offload-new-driver -Xclang -target-sdk-version=12.0 -D__CUDACC__ -fno-strict-return \
    -fno-strict-aliasing -ftemplate-depth=2048 -gline-tables-only -Qunused-arguments -fno-crash-diagnostics \
    -Xclang -fno-cxx-modules -Xclang -fcuda-allow-variadic-functions";

/// A store through a null pointer must fault, and not vanish. Nor may a call vanish because an argument is
/// uninitialised: lanes with nothing to give pass such values to shuffles. Nor may a loop that never ends.
const DEVICE_FLAGS: &str = "--cuda-device-only -O3 -fno-delete-null-pointer-checks -fno-finite-loops -Xclang -no-enable-noundef-analysis";

pub const UNTOUCHED_IR: &str = "-S -emit-llvm -Xclang -disable-llvm-passes";

/// `-Wno-everything`, unlike `-w`, also admits what is an error by default, such as narrowing in braces.
/// The warnings that come back are those that nearly always mean a bug. `nvcc-compat` is for a rule.
const WARNINGS: &str = "-Wno-everything -Wnvcc-compat -Wreturn-type -Wno-error=return-type \
    -Wno-error=return-mismatch -Wformat -Wno-format-security -Wuninitialized -Warray-bounds -Wdivision-by-zero \
    -Wreturn-stack-address -Wshift-count-overflow -Winteger-overflow -Wsizeof-array-argument \
    -Wsizeof-pointer-memaccess -Wunsequenced -Wunused-comparison -W#warnings -W#pragma-messages";

impl Toolchain {
    pub(crate) fn translate(
        &self,
        source: &Path,
        side: Side,
        unit_id: &str,
        work: &Path,
    ) -> Result<Translation> {
        let file = |extension: &str| work.join(format!("{side:?}.{extension}"));
        let (ir, list, placeholder) = (file("ll"), file("d"), file("fatbin"));
        write(&placeholder, edits::PLACEHOLDER)?;
        let prelude = self.precompiled_prelude(side)?;
        let parse = |sources: &mut Sources, more: &[&str]| -> Result<_> {
            let mut command = self.cuda_command(side);
            command.args(self.preprocessor_flags()).args(self.warning_flags(side)).args(more);
            command.args(&self.options.clang_flags);
            command.args(diagnostics::FLAGS.split_whitespace()).args(dependencies::list_flags(&list));
            // The driver of clang 19 would drop the id, when it compiles only one side.
            command.args(UNTOUCHED_IR.split(' ')).args([
                "-fuse-cuid=none",
                "-Xclang",
                &format!("-cuid={unit_id}"),
            ]);
            internal(&mut command, "-include-pch", &prelude);
            if side == Side::Host {
                internal(&mut command, "-fcuda-include-gpubinary", &placeholder);
            }
            for (index, (original, text)) in sources.fixed().enumerate() {
                let fixed = file(&format!("fixed{index}"));
                write(&fixed, text)?;
                utf16::remap(&mut command, original, &fixed);
            }
            let finished = self.attempt(command.arg("-o").arg(&ir).arg(as_operand(source)))?;
            Ok((finished.success, Diagnostic::parse(&finished.messages, sources)))
        };

        let mut sources = Sources::new(source, |file| !self.is_system_file(file))?;
        let (mut success, mut found) = parse(&mut sources, &[])?;
        for _ in 1..MOST_ROUNDS {
            if !sources.answer(&found) {
                break;
            }
            (success, found) = parse(&mut sources, &[])?;
        }
        if !success
            && sources.may_be_in_unused_templates(&found)
            && let (true, warnings) = parse(&mut sources, &["-fdelayed-template-parsing"])?
        {
            (success, found) = (true, warnings);
        }
        let diagnostics = diagnostics::draw(&found, &sources);
        if !success {
            return Ok(Translation { ir: None, diagnostics, files: Files::new() });
        }
        Ok(Translation { ir: Some(read_text(&ir)?), diagnostics, files: dependencies::read_list(&list)? })
    }

    /// A command that preprocesses one side of `source`, once the caller has said to what end.
    pub(crate) fn preprocess_command(&self, source: &Path, side: Side) -> Command {
        let mut command = self.cuda_command(side);
        command.arg("-include").arg(self.toolkit.headers().join("cuda_runtime.h"));
        command.args(self.preprocessor_flags()).arg("-w").arg(as_operand(source));
        command
    }

    /// `cuda_runtime.h`, which every `.cu` file starts with, parsed once for all files with the same flags.
    fn precompiled_prelude(&self, side: Side) -> Result<PathBuf> {
        let mut command = self.cuda_command(side);
        // Only reserved names and these can configure the system's headers or ours.
        let configures =
            |flag: &&String| ["_", "CUDA", "NDEBUG"].iter().any(|start| flag[2..].starts_with(start));
        command.args(self.options.macros.iter().filter(configures));
        command.arg("-isystem").arg(self.toolkit.headers()).args([
            "-Wno-everything",
            "-fpch-instantiate-templates",
            "-S",
            "-Xclang",
            "-emit-pch",
        ]);
        command.arg(self.toolkit.headers().join("warploom/prelude.h"));
        self.cached(&self.key("prelude", &command), |prelude| {
            let list = prelude.with_extension("d");
            self.run(command.args(dependencies::list_flags(&list)).arg("-o").arg(prelude))?;
            dependencies::read_list(&list)
        })
    }

    /// clang, with all the flags that a precompiled header must share with its users.
    fn cuda_command(&self, side: Side) -> Command {
        let (options, mut command) = (&self.options, self.clang.command());
        let architecture = options.architecture();
        command.args(CUDA_FLAGS.split_whitespace()).args(COMPILER_MACROS.split_whitespace());
        command.args(self.wrapper_flags()).arg("-isystem").arg(self.openmp_headers());
        command.arg("-isystem").arg(self.toolkit.headers().join("warploom/system"));
        command.arg(format!("--cuda-gpu-arch=sm_{architecture}"));
        command.arg(format!("-D__CUDA_ARCH_LIST__={architecture}0"));
        command.arg(format!("-std={}", options.standard.as_deref().unwrap_or("gnu++17")));
        if options.relocatable {
            command.args(["-fgpu-rdc", "-D__CUDACC_RDC__"]);
        }
        match side {
            // binutils 2.40 takes the wrong file from clang's DWARF 5 for a function in a header. Host code
            // that checks a kernel counts on `int` wrapping, which g++ spoils less often than clang.
            Side::Host => command
                .args(["--cuda-host-only", "-fdebug-default-version=4", "-fwrapv"])
                .args(self.host_flags_for_clang()),
            Side::Device => command
                .args(DEVICE_FLAGS.split(' '))
                .args(self.uses_openmp().then_some("-D_OPENMP=201511"))
                .args(options.floats.flush_to_zero.then_some("-fgpu-flush-denormals-to-zero"))
                .args(options.floats.no_contraction.then_some("-ffp-contract=off")),
        };
        command
    }

    /// clang does not warn of the same things as nvcc and gcc, so no warning is ever made an error.
    fn warning_flags(&self, side: Side) -> impl Iterator<Item = &str> {
        let asked = self.options.host_flags.iter().map(String::as_str).filter(move |flag| {
            (flag.starts_with("-Wno-") || side == Side::Host && *flag == "-Wall") && !flag.contains("error")
        });
        WARNINGS.split_whitespace().chain(asked)
    }

    /// The user's macros and include paths, and then our headers.
    pub(crate) fn preprocessor_flags(&self) -> Vec<OsString> {
        let mut flags: Vec<OsString> = self.options.macros.iter().map(OsString::from).collect();
        for (flag, value) in &self.options.includes {
            // Makefiles name NVIDIA's toolkit out of habit. Its headers must not hide ours.
            let is_toolkit = Path::new(value).join("cuda_runtime_api.h").exists();
            flags.extend([if is_toolkit { "-idirafter" } else { flag }.into(), value.into()]);
        }
        flags.extend(["-isystem".into(), self.toolkit.headers().into()]);
        flags
    }
}

/// Passes a flag with its value to the compiler proper, past clang's driver.
pub fn internal(command: &mut Command, flag: &str, value: impl Into<OsString>) {
    command.args(["-Xclang", flag, "-Xclang"]).arg(value.into());
}

/// A path that a compiler cannot take for a flag or a response file.
pub fn as_operand(path: &Path) -> PathBuf {
    if path.to_string_lossy().starts_with(['-', '@']) { Path::new(".").join(path) } else { path.to_owned() }
}
