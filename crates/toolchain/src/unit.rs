//! Compiles one source file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use warploom_fatbin::Kind;

use crate::dependencies::{self, Files};
use crate::device_code::{DeviceCode, demangled};
use crate::front_end::{COMPILER_MACROS, Side, Translation, as_operand, internal};
use crate::options::Language;
use crate::process::{both, on_path};
use crate::{Error, Result, Toolchain, edits, write};

impl Toolchain {
    /// Compiles `source` to `object`, and gives the files that it read.
    pub(crate) fn compile(&self, source: &Path, language: Language, object: &Path) -> Result<Files> {
        let step = |toolchain: &Self| toolchain.compile_once(source, language, object);
        if language == Language::Cuda { self.with_cccl(step) } else { self.with_cccl_on_host(step) }
    }

    fn compile_once(&self, source: &Path, language: Language, object: &Path) -> Result<Files> {
        let work = self.scratch()?;
        if language == Language::Cuda {
            return self.compile_cuda(source, object, &work);
        }
        let list = work.join("list.d");
        let mut command = self.host_command(source, language);
        self.run_on_sources(command.args(dependencies::list_flags(&list)).args(["-c", "-o"]).arg(object))?;
        dependencies::read_list(&list)
    }

    fn compile_cuda(&self, source: &Path, object: &Path, work: &Path) -> Result<Files> {
        let id = self.unit_id(source);
        let device_side = || -> Result<_> {
            let device = self.translate(source, Side::Device, &id, work)?;
            let container = device.ir.as_ref().map(|ir| self.container(source, ir, &id, work));
            Ok((device, container))
        };
        let (device, host) = both(device_side, || self.translate(source, Side::Host, &id, work));
        let ((device, container), host) = (device?, host?);
        let messages = merged(&[&device, &host]);
        let (Some(container), Some(device_ir), Some(host_ir)) = (container, &device.ir, &host.ir) else {
            return Err(Error::Program(messages));
        };
        self.warn(&messages);

        let host_ir = match self.options.relocatable {
            true => edits::host(host_ir, &container?, Some(&id)),
            false => edits::host(&edits::define_on_host(host_ir, device_ir), &container?, None),
        };
        self.keep(source, "host.ll", &host_ir)?;
        let edited = work.join("host.ll");
        write(&edited, host_ir)?;
        let mut command = self.clang.command();
        command.args(["-c", "-w", "-Qunused-arguments"]).args(self.host_flags_for_clang());
        if self.uses_openmp() {
            internal(&mut command, "-mlink-builtin-bitcode", self.openmp_adapter()?);
        }
        self.run(command.arg(edited).arg("-o").arg(object))?;
        Ok(&device.files | &host.files)
    }

    /// The fat binary that the object embeds.
    fn container(&self, source: &Path, ir: &str, id: &str, work: &Path) -> Result<Vec<u8>> {
        let ir = self.edited_device_side(source, ir);
        if self.options.relocatable {
            let unit = [id.as_bytes(), &self.bitcode(&ir, work)?].concat();
            return Ok(warploom_fatbin::write(self.options.architecture(), &[(Kind::RELOCATABLE, &unit)]));
        }
        let code = self.finish(&ir, work)?;
        self.keep(source, "device.ll", &ir)?;
        self.keep(source, "ptx", &code.ptx)?;
        code.check_resolved(&source.display().to_string())?;
        Ok(code.container(&[]))
    }

    pub(crate) fn edited_device_side(&self, source: &Path, ir: &str) -> String {
        let ir = edits::device(ir);
        if self.options.relocatable {
            return ir;
        }
        for variable in edits::extern_variables(&ir) {
            self.warn(&format!(
                "{}: warning: without `-rdc=true`, this file gets its own copy of the extern variable `{}`\n",
                source.display(),
                demangled(variable.name)
            ));
        }
        edits::define_on_device(&ir)
    }

    /// Compiles only the device side of `source`.
    pub(crate) fn compile_device_side(&self, source: &Path) -> Result<(DeviceCode, Files)> {
        let work = self.scratch()?;
        let device = self.translate(source, Side::Device, &self.unit_id(source), &work)?;
        let messages = merged(&[&device]);
        let Some(ir) = device.ir else { return Err(Error::Program(messages)) };
        self.warn(&messages);
        Ok((self.finish(&self.edited_device_side(source, &self.without_host(ir)), &work)?, device.files))
    }

    /// Readies device IR that no host side will register. Relocatable code keeps its `static` names to itself.
    pub(crate) fn without_host(&self, ir: String) -> String {
        if self.options.relocatable { ir } else { edits::open_static_variables(&ir) }
    }

    /// Tells this translation unit's `static` names from those of the others in a program.
    pub(crate) fn unit_id(&self, source: &Path) -> String {
        let mut hasher = DefaultHasher::new();
        (source.canonicalize().ok(), &self.options.macros, &self.options.output).hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    fn keep(&self, source: &Path, extension: &str, text: &str) -> Result<()> {
        let name = Path::new(source.file_name().unwrap_or_default()).with_extension(extension);
        if self.options.keep { write(&self.options.keep_folder.join(name), text) } else { Ok(()) }
    }

    /// A command that reads a C or C++ file, once the caller has said to what end.
    pub(crate) fn host_command(&self, source: &Path, language: Language) -> Command {
        // Such files were written for gcc, which nvcc hands them to.
        let compiler = self.chosen_host_compiler().or_else(|| on_path("g++".as_ref()));
        let mut command = compiler.map_or_else(|| self.clang.command(), Command::new);
        command.args(["-x", if language == Language::C { "c" } else { "c++" }, "-g1"]);
        if language != Language::C {
            command.arg(format!("-std={}", self.options.standard.as_deref().unwrap_or("gnu++17")));
        }
        command.args(COMPILER_MACROS.split_whitespace()).args(self.preprocessor_flags());
        command
            .args(self.options.shared.then_some("-fPIC"))
            .args(&self.options.host_flags)
            .arg(as_operand(source));
        command
    }

    /// What `-ccbin` names, which may be the compiler's folder.
    pub(crate) fn chosen_host_compiler(&self) -> Option<PathBuf> {
        self.options
            .host_compiler
            .as_ref()
            .map(|path| if path.is_dir() { path.join("g++") } else { path.clone() })
    }
}

/// Both sides parse all of a file, so most of what they say is the same.
fn merged(sides: &[&Translation]) -> String {
    let mut seen: Vec<&str> = Vec::new();
    let headline = |drawn: &str| drawn.lines().find(|line| !line.starts_with("In file")).map(str::to_owned);
    for diagnostic in sides.iter().flat_map(|side| &side.diagnostics) {
        if !seen.iter().any(|other| headline(other) == headline(diagnostic)) {
            seen.push(diagnostic);
        }
    }
    seen.concat()
}
