//! Links a program or a shared library.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::device_link::unlinked_units;
use crate::front_end::as_operand;
use crate::options::{Input, Runtime};
use crate::process::on_path;
use crate::{Error, Result, Toolchain};

/// Flags with which clang's objects need clang's own libraries or plugins. gcc's sanitizer libraries serve both
/// compilers, and unlike clang's they are always installed.
const NEED_CLANG: [&str; 3] = ["-flto", "-fprofile", "--coverage"];

impl Toolchain {
    /// Links `inputs`, in which objects stand for the sources.
    pub(crate) fn link(&self, inputs: &[Input], output: &Path) -> Result<()> {
        self.check_portable(inputs)?;
        let work = self.scratch()?;
        let mut command = self.link_command(inputs);
        let units = unlinked_units(&self.static_inputs(inputs))?;
        if !units.is_empty() && !self.options.no_device_link {
            let object = work.join("device_link.o");
            self.device_link(&units, &object)?;
            command.arg(object);
        }
        if self.options.portable {
            command.arg(self.portable_runtime(&work)?).args(["-static-libstdc++", "-static-libgcc"]);
        } else {
            command.args(self.runtime_flags());
        }
        // Like nvcc, this gives programs the system libraries that they forget to ask for.
        self.run(command.args(["-Wl,--end-group", "-lm", "-lrt", "-lpthread", "-ldl", "-o"]).arg(output))
    }

    /// A portable program holds only the runtime and the driver.
    fn check_portable(&self, inputs: &[Input]) -> Result<()> {
        let is_in_toolkit = |name: &str| {
            let name = name.trim_end_matches("_static");
            !["cuda", "cudart"].contains(&name)
                && self.toolkit.libraries().join(format!("lib{name}.so")).exists()
        };
        inputs.iter().try_for_each(|input| match input {
            Input::Library(name) if self.options.portable && is_in_toolkit(name) => {
                Err(Error::Usage(format!(
                    "`--portable` cannot take `-l{name}` into the program\n  \
                     help: link without it, and copy the toolkit's lib64 folder to where the program is"
                )))
            }
            _ => Ok(()),
        })
    }

    /// An object that holds all of our runtime and driver, so that the program needs no toolkit.
    fn portable_runtime(&self, work: &Path) -> Result<PathBuf> {
        let (source, object) = (self.toolkit.root().join("libexec/loader.c"), work.join("portable.o"));
        let mut command = self.clang.command();
        command
            .args(["-c", "-fPIC", "-w", "-DPORTABLE", "-DSYMBOLS=\"symbols.h\"", "-I"])
            .arg(self.toolkit.libraries());
        self.run(command.arg(source).arg("-o").arg(&object)).map(|()| object)
    }

    /// The linker with the user's inputs, in a group that the caller ends. As with nvcc, their order is free.
    fn link_command(&self, inputs: &[Input]) -> Command {
        // CMake links whole projects with the program that it sees here, and those were compiled by gcc.
        let needs_clang = |flag: &String| NEED_CLANG.iter().any(|start| flag.starts_with(start));
        let gcc = || on_path("g++".as_ref()).filter(|_| !self.options.host_flags.iter().any(needs_clang));
        let (mut command, flags) = match self.chosen_host_compiler().or_else(gcc) {
            Some(compiler) => (Command::new(compiler), self.options.host_flags.clone()),
            None => {
                let mut clang = self.clang.command();
                clang.args(["--driver-mode=g++", "-w", "-Qunused-arguments", "-lstdc++"]);
                let for_gomp =
                    |flag: &String| if flag == "-fopenmp" { "-fopenmp=libgomp".into() } else { flag.clone() };
                (clang, self.host_flags_for_clang().iter().map(for_gomp).collect())
            }
        };
        command.args(self.options.shared.then_some("-shared")).args(flags).args(self.search_path());
        for folder in std::iter::once(&self.toolkit.libraries()).chain(&self.options.library_folders) {
            command.arg([OsStr::new("-L"), folder.as_os_str()].join(OsStr::new("")));
        }
        // The stand-ins for libraries that we lack must come after any real ones.
        let mut last_folders =
            env::var_os("LIBRARY_PATH").filter(|list| !list.is_empty()).into_iter().collect::<Vec<_>>();
        last_folders.push(self.toolkit.libraries().join("stubs").into());
        command.env("LIBRARY_PATH", last_folders.join(OsStr::new(":")));
        // Makefiles name these out of habit. A second copy of the runtime would only get in the way.
        let is_supplied = |name: &str| match name {
            "cudart" | "cudart_static" => self.options.runtime != Runtime::None,
            "cuda" => self.options.portable,
            _ => false,
        };
        let inputs =
            inputs.iter().filter(|input| !matches!(input, Input::Library(name) if is_supplied(name)));
        command.arg("-Wl,--start-group").args(inputs.map(|input| match input {
            Input::File(file) => as_operand(file).into(),
            Input::Library(name) => OsString::from(format!("-l{name}")),
            Input::LinkerFlag(flag) => flag.into(),
        }));
        command
    }

    fn runtime_flags(&self) -> &'static [&'static str] {
        match self.options.runtime {
            // The archive could find the core library itself, but this way `ldd` shows it.
            Runtime::Static => &["-lcudart_static", "-Wl,--no-as-needed,-lwarploom_core,--as-needed"],
            Runtime::Shared => &["-Wl,--as-needed", "-lcudart"],
            Runtime::None => &["-Wl,--as-needed"],
        }
    }

    /// The program looks for our libraries beside itself, and then in the toolkit. It does so before the user's
    /// own rpath and `LD_LIBRARY_PATH`, where NVIDIA's libraries of the same names may be.
    fn search_path(&self) -> [OsString; 5] {
        let [first, linker, rpath] =
            ["-Wl,--disable-new-dtags,-rpath,$ORIGIN", "-Xlinker", "-rpath"].map(OsString::from);
        [first, linker.clone(), rpath, linker, self.toolkit.libraries().into()]
    }

    /// The objects and static libraries among `inputs`, as far as they are the user's own.
    pub(crate) fn static_inputs(&self, inputs: &[Input]) -> Vec<PathBuf> {
        let find = |name: &str| {
            let names = [format!("lib{name}.so"), format!("lib{name}.a")];
            let folders = self.options.library_folders.iter();
            folders.flat_map(|folder| names.iter().map(|name| folder.join(name))).find(|path| path.is_file())
        };
        let files = inputs.iter().filter_map(|input| match input {
            Input::File(file) => Some(file.clone()),
            Input::Library(name) => find(name),
            Input::LinkerFlag(_) => None,
        });
        let is_shared = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".so") || name.contains(".so.")
        };
        files.filter(|file| !is_shared(file)).collect()
    }
}
