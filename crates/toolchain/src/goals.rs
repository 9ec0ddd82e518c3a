//! Carries out a command line: which steps each goal takes, and where their results go.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use crate::dependencies::{self, Files};
use crate::device_link::unlinked_units;
use crate::front_end::{Side, as_operand};
use crate::options::{Goal, Input, Language};
use crate::process::each;
use crate::{Error, Result, Toolchain, assemble, cannot, read, write};

impl Toolchain {
    /// Does what nvcc would, short of running the program or printing an answer.
    pub fn build(&self) -> Result<()> {
        let options = &self.options;
        if options.verbose {
            let (top, headers, libraries) =
                (self.toolkit.root(), self.toolkit.headers(), self.toolkit.libraries());
            eprintln!("#$ TOP={}", top.display());
            eprintln!("#$ INCLUDES=\"-I{}\"\n#$ LIBRARIES=\"-L{}\"", headers.display(), libraries.display());
            // CMake takes its default architecture from such a line.
            eprintln!("#$ : device code is built with -arch compute_{}", options.architecture());
        }
        if options.dry_run {
            return Ok(());
        }
        if let (Goal::Container(extension), Some(ptx)) = (options.goal, options.ptx_to_assemble()) {
            return assemble(ptx, &options.output_or(&named_after(ptx, extension)));
        }
        self.check_files()?;
        match options.goal {
            Goal::Link | Goal::Run => self.with_objects(|inputs| self.link(inputs, &options.program())),
            Goal::DeviceLink => self.with_objects(|inputs| {
                let units = unlinked_units(&self.static_inputs(inputs))?;
                self.device_link(&units, &options.output_or("a_dlink.o".as_ref()))
            }),
            Goal::Archive => {
                self.with_objects(|inputs| self.archive(inputs, &options.output_or("a.a".as_ref())))
            }
            Goal::Object => {
                self.each_source("o", |source, language, object| self.compile(source, language, object))
            }
            Goal::Ptx => self.each_source("ptx", |source, _, output| {
                let (code, files) = self.with_cccl(|it| it.compile_device_side(source))?;
                write(output, code.ptx).map(|()| files)
            }),
            Goal::Container(extension) => self.each_source(extension, |source, _, output| {
                let (code, files) = self.with_cccl(|it| it.compile_device_side(source))?;
                write(output, code.container(&[])).map(|()| files)
            }),
            Goal::Preprocess => self.with_cccl(Self::preprocess),
            Goal::Dependencies => self.with_cccl(Self::write_dependencies),
            Goal::Answer(_) | Goal::Help => Ok(()),
        }
    }

    /// Gives the linked program from the cache, compiling only the sources whose text or headers have changed.
    pub fn cached_program(&self) -> Result<PathBuf> {
        self.check_files()?;
        let options = &self.options;
        let setting = (env::current_dir().ok(), options.without_inputs());
        let objects = each(&options.sources(), |_, &(source, language)| {
            self.cached(&self.key("object", (&setting, source)), |object| {
                self.compile(source, language, object)
            })
        })?;
        // An object's name is the hash of its contents.
        let inputs = self.inputs_with(objects);
        let program =
            self.cached(&self.key("program", (&setting, &inputs, &options.library_folders)), |program| {
                self.link(&inputs, program)?;
                let files = self.static_inputs(&options.inputs).into_iter();
                Ok(files.filter(|file| options.language_of(file).is_none()).collect())
            })?;
        if let Some(output) = &options.output {
            // The old file may be running, and then cannot be written.
            _ = output.is_file().then(|| fs::remove_file(output));
            fs::copy(&program, output).map_err(cannot("write", output))?;
        }
        Ok(program)
    }

    fn check_files(&self) -> Result<()> {
        let options = &self.options;
        let output = options.output.as_ref().and_then(|output| output.canonicalize().ok());
        for file in options.files() {
            let name = file.display();
            let real =
                file.canonicalize().map_err(|error| match warploom_text::look_alike(&name.to_string()) {
                    Some(help) => Error::Usage(format!("there is no file {name}\n  help: {help}")),
                    None => cannot("read", file)(error),
                })?;
            if real.is_dir() {
                return Err(Error::Usage(format!("{name} is a folder, not a source file")));
            } else if !options.can_build(file) {
                let help = "sources end in .cu, .cpp or .c; `-x cu` takes any file as CUDA";
                return Err(Error::Usage(format!("do not know what to do with {name}\n  help: {help}")));
            } else if output.as_ref() == Some(&real) {
                return Err(Error::Usage(format!("the output would overwrite the input {name}")));
            }
        }
        let links_libraries = options.goal == Goal::DeviceLink && !options.inputs.is_empty();
        if options.files().next().is_none() && !links_libraries {
            return Err(Error::Usage("no input files".into()));
        }
        Ok(())
    }

    /// Makes one output, and perhaps a dependency file, from each source.
    fn each_source(
        &self,
        extension: &str,
        step: impl Fn(&Path, Language, &Path) -> Result<Files> + Sync,
    ) -> Result<()> {
        let sources = self.options.sources();
        if sources.is_empty() {
            return Err(Error::Usage("no source files to compile".into()));
        } else if sources.len() > 1 && self.options.output.is_some() {
            return Err(Error::Usage(
                "`-o` names one file, but each of several sources would make one".into(),
            ));
        }
        let done = each(&sources, |_, &(source, language)| {
            let output = self.options.output_or(&named_after(source, extension));
            let files = step(source, language, &output)?;
            self.write_rule_while_compiling(&output, source, &files)
        });
        done.map(drop)
    }

    /// Compiles the sources to temporary objects, for `step` to combine with the other inputs.
    fn with_objects(&self, step: impl FnOnce(&[Input]) -> Result<()>) -> Result<()> {
        let work = self.scratch()?;
        let objects = each(&self.options.sources(), |index, &(source, language)| {
            let object = work.join(named_after(source, &format!("{index}.o")));
            let files = self.compile(source, language, &object)?;
            self.write_rule_while_compiling(&self.options.program(), source, &files).map(|()| object)
        })?;
        step(&self.inputs_with(objects))
    }

    /// The command line's inputs, with `objects` in the places of the sources.
    fn inputs_with(&self, objects: Vec<PathBuf>) -> Vec<Input> {
        let mut objects = objects.into_iter();
        let replaced = self.options.inputs.iter().filter_map(|input| match input {
            Input::File(file) if self.options.language_of(file).is_some() => objects.next().map(Input::File),
            other => Some(other.clone()),
        });
        replaced.collect()
    }

    fn archive(&self, inputs: &[Input], library: &Path) -> Result<()> {
        _ = fs::remove_file(library);
        let members = inputs.iter().filter_map(|input| match input {
            Input::File(file) => Some(as_operand(file)),
            _ => None,
        });
        self.run(
            Command::new(self.options.archiver.as_deref().unwrap_or("ar".as_ref()))
                .arg("qcs")
                .arg(as_operand(library))
                .args(members),
        )
    }

    /// A command that reads `source` in its language.
    fn reader(&self, source: &Path, language: Language, side: Side) -> Command {
        match language {
            Language::Cuda => self.preprocess_command(source, side),
            _ => self.host_command(source, language),
        }
    }

    fn write_rule_while_compiling(&self, target: &Path, source: &Path, files: &Files) -> Result<()> {
        let style = &self.options.make_rule;
        if !style.while_compiling {
            return Ok(());
        }
        let file = style.file.clone().unwrap_or_else(|| target.with_extension("d"));
        write(&file, self.make_rule(target, source, files))
    }

    fn preprocess(&self) -> Result<()> {
        let (work, mut all) = (self.scratch()?, Vec::new());
        let text = work.join("text");
        for (source, language) in self.options.sources() {
            self.run_on_sources(self.reader(source, language, Side::Device).args(["-E", "-o"]).arg(&text))?;
            all.extend(read(&text)?);
        }
        write_or_print(self.options.output.as_ref(), &all)
    }

    fn write_dependencies(&self) -> Result<()> {
        let (options, work) = (&self.options, self.scratch()?);
        let (list, mut rules) = (work.join("list.d"), Vec::new());
        for (source, language) in options.sources() {
            let mut files = Files::new();
            for side in [Side::Host, Side::Device] {
                let mut command = self.reader(source, language, side);
                self.run_on_sources(
                    command.args(dependencies::list_flags(&list)).args(["-E", "-o"]).arg(work.join("text")),
                )?;
                files.extend(dependencies::read_list(&list)?);
            }
            rules.extend(self.make_rule(
                &options.output_folder.join(named_after(source, "o")),
                source,
                &files,
            ));
        }
        write_or_print(options.make_rule.file.as_ref().or(options.output.as_ref()), &rules)
    }
}

fn write_or_print(file: Option<&PathBuf>, text: &[u8]) -> Result<()> {
    match file.filter(|file| *file != Path::new("-")) {
        Some(file) => write(file, text),
        None => io::stdout().write_all(text).map_err(cannot("write", "standard output".as_ref())),
    }
}

fn named_after(source: &Path, extension: &str) -> PathBuf {
    Path::new(source.file_name().unwrap_or_default()).with_extension(extension)
}
