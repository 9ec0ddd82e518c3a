//! Makes the user's flags for the host compiler, which were written for gcc, into flags for clang.

use std::path::PathBuf;
use std::process::Command;

use crate::Toolchain;

/// Flags that clang is known to take. Any other costs one quick run of clang to find out.
const FAMILIAR: [&str; 7] = ["-O", "-g", "-fPI", "-fpi", "-pthread", "-fopenmp", "-shared"];

impl Toolchain {
    /// The flags for the host side of a `.cu` file and for linking with clang, but for those about warnings.
    pub(crate) fn host_flags_for_clang(&self) -> &[String] {
        self.host_flags_for_clang.get_or_init(|| {
            let mut flags = self.options.host_flags.clone();
            flags.retain(|flag| {
                !["-W", "-pedantic", "-fdiagnostics"].iter().any(|start| flag.starts_with(start))
            });
            self.drop_unknown(&mut flags);
            // nvcc's host compiler fuses only where the processor can, and clang's CUDA mode would go further.
            flags.insert(0, "-ffp-contract=on".into());
            flags.extend(self.options.shared.then(|| "-fPIC".into()));
            flags
        })
    }

    /// Flags that only gcc knows tune its optimiser or its messages, so a program means the same without them.
    fn drop_unknown(&self, flags: &mut Vec<String>) {
        if flags.iter().all(|flag| FAMILIAR.iter().any(|start| flag.starts_with(start))) {
            return;
        }
        let mut probe = self.clang.command();
        let Ok(answer) = self.attempt(probe.args(["-###", "-c", "-x", "c++", "/dev/null"]).args(&*flags))
        else {
            return;
        };
        let unknown = answer.messages.lines().filter(|line| line.contains("unknown argument"));
        for flag in unknown.filter_map(|line| line.split('\'').nth(1)) {
            self.warn(&format!(
                "warploom: warning: clang has no `{flag}`, so .cu files are compiled without it\n"
            ));
            flags.retain(|other| other != flag);
        }
    }

    /// The include paths and macros that `-ccbin mpicxx` would add, if it were the one to read `.cu` files.
    pub(crate) fn wrapper_flags(&self) -> &[String] {
        self.wrapper_flags.get_or_init(|| {
            let is_mpi = |compiler: &PathBuf| {
                compiler.file_name().is_some_and(|name| name.to_string_lossy().starts_with("mpi"))
            };
            let shown = self
                .chosen_host_compiler()
                .filter(is_mpi)
                .and_then(|mpi| Command::new(mpi).arg("-show").output().ok());
            let shown =
                String::from_utf8_lossy(&shown.map(|output| output.stdout).unwrap_or_default()).into_owned();
            shown
                .split_whitespace()
                .filter(|flag| flag.starts_with("-I") || flag.starts_with("-D"))
                .map(str::to_owned)
                .collect()
        })
    }
}
