//! nvcc's command line, read into a value.

mod table;
mod words;

use std::collections::VecDeque;
use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, Result, read_text};
use table::{FLAGS, Flag, Takes};

/// The compute capabilities that we build for. The headers need the first, and the CPU device is the last.
const ARCHITECTURES: (u32, u32) = (70, 80);
/// Response files may name others; a chain of this length is a cycle.
const MOST_RESPONSE_FILES: usize = 256;

/// What a command line asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    #[default]
    Link,
    /// Link, and then run the program.
    Run,
    Object,
    Archive,
    DeviceLink,
    Ptx,
    /// A fat binary, which is also what we give for a cubin: the extension of its file.
    Container(&'static str),
    Preprocess,
    Dependencies,
    /// Text for standard output, which needs no compiler.
    Answer(&'static str),
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Cuda,
    Cxx,
    C,
}

/// What goes to the linker, whose order counts.
#[derive(Clone, Debug)]
pub(crate) enum Input {
    File(PathBuf),
    Library(String),
    LinkerFlag(String),
}

impl Input {
    /// Another toolkit's runtime or driver, given by its path, stands for ours.
    fn named(path: PathBuf) -> Self {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_prefix("lib")?.split('.').next());
        match name.filter(|_| is_linker_input(&path)) {
            Some(name @ ("cuda" | "cudart" | "cudart_static" | "cudadevrt")) => Self::Library(name.into()),
            _ => Self::File(path),
        }
    }
}

/// Which CUDA runtime library a program is linked with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Runtime {
    #[default]
    Static,
    Shared,
    None,
}

/// The device's liberties with floating point.
#[derive(Clone, Debug, Default)]
pub(crate) struct Floats {
    pub flush_to_zero: bool,
    pub approximate_division: bool,
    pub approximate_square_root: bool,
    pub no_contraction: bool,
}

/// How to write a dependency file for make.
#[derive(Clone, Debug, Default)]
pub(crate) struct MakeRule {
    pub while_compiling: bool,
    pub without_system_headers: bool,
    pub phony_targets: bool,
    pub file: Option<PathBuf>,
    pub target: Option<String>,
}

/// A command line of nvcc's.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub goal: Goal,
    /// Do not print warnings.
    pub quiet: bool,
    /// The arguments of the program, for [`Goal::Run`].
    pub run_arguments: Vec<String>,
    pub(crate) inputs: Vec<Input>,
    pub(crate) language: Option<Language>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) output_folder: PathBuf,
    /// `-D` and `-U` flags, each as one word.
    pub(crate) macros: Vec<String>,
    /// `-I`, `-isystem` and `-include` flags, each with its value.
    pub(crate) includes: Vec<(&'static str, String)>,
    pub(crate) standard: Option<String>,
    /// For the front end, on `.cu` files.
    pub(crate) clang_flags: Vec<String>,
    pub(crate) host_flags: Vec<String>,
    pub(crate) host_compiler: Option<PathBuf>,
    pub(crate) archiver: Option<PathBuf>,
    pub(crate) library_folders: Vec<PathBuf>,
    pub(crate) runtime: Runtime,
    pub(crate) shared: bool,
    pub(crate) portable: bool,
    pub(crate) relocatable: bool,
    pub(crate) no_device_link: bool,
    pub(crate) floats: Floats,
    pub(crate) make_rule: MakeRule,
    pub(crate) keep: bool,
    pub(crate) keep_folder: PathBuf,
    pub(crate) verbose: bool,
    pub(crate) dry_run: bool,
    architectures: Vec<u32>,
    forward_unknown: bool,
    response_files: Vec<String>,
}

impl Options {
    /// Reads `arguments`, between those in `NVCC_PREPEND_FLAGS` and `NVCC_APPEND_FLAGS`.
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let variable = |name| words::split(&env::var(name).unwrap_or_default());
        let all = [variable("NVCC_PREPEND_FLAGS"), arguments.to_vec(), variable("NVCC_APPEND_FLAGS")];
        Self::parse_alone(all.concat())
    }

    /// Reads `arguments` and nothing else.
    pub fn parse_alone(arguments: Vec<String>) -> Result<Self> {
        let mut rest = VecDeque::from(arguments);
        let mut options = Self::default();
        let (mut unknown, mut response_files) = (None, 0);
        while let Some(word) = rest.pop_front() {
            if let Some(file) = word.strip_prefix('@') {
                options.response_files.push(file.to_owned());
            } else if !word.starts_with('-') {
                options.inputs.push(Input::named(word.into()));
            } else if let Some((flag, attached)) = table::find(&word) {
                let applied = options.apply(flag, attached, &mut rest);
                applied.map_err(|why| Error::Usage(format!("`{word}` {why}")))?;
            } else {
                options.host_flag(&word);
                unknown.get_or_insert(word);
            }
            while let Some(file) = options.response_files.pop() {
                response_files += 1;
                if response_files > MOST_RESPONSE_FILES {
                    return Err(Error::Usage(format!("the options file {file} includes itself")));
                }
                words::split(&read_text(file.as_ref())?)
                    .into_iter()
                    .rev()
                    .for_each(|word| rest.push_front(word));
            }
        }
        match unknown.filter(|_| !options.forward_unknown) {
            Some(flag) => Err(Error::Usage(format!(
                "unknown flag `{flag}`\n  help: a flag for the host compiler goes after `-Xcompiler`; \
                 `warploom cc --help` lists ours"
            ))),
            None => Ok(options),
        }
    }

    fn apply(
        &mut self,
        flag: &Flag,
        attached: Option<&str>,
        rest: &mut VecDeque<String>,
    ) -> Result<(), String> {
        let mut value = || attached.map(str::to_owned).or_else(|| rest.pop_front()).ok_or("needs a value");
        match flag.takes {
            Takes::Nothing(_) if attached.is_some() => return Err("takes no value".into()),
            Takes::Nothing(set) => set(self),
            Takes::Value(set) => set(self, value()?),
            Takes::List(add) => words::list(&value()?).into_iter().for_each(|item| add(self, item)),
            Takes::Checked(set) => set(self, &value()?)?,
            Takes::Truth(set) => match value()?.as_str() {
                "true" | "1" => set(self, true),
                "false" | "0" => set(self, false),
                other => return Err(format!("takes true or false, not `{other}`")),
            },
        }
        Ok(())
    }

    /// Takes a flag meant for the host compiler. nvcc has that one preprocess device code too.
    fn host_flag(&mut self, flag: &str) {
        let after = |prefix| flag.strip_prefix(prefix).filter(|value| !value.is_empty()).map(str::to_owned);
        if after("-D").or(after("-U")).is_some() {
            self.macros.push(flag.into());
        } else if let Some(folder) = after("-I") {
            self.includes.push(("-I", folder));
        } else if let Some(standard) = after("-std=").filter(|standard| standard.contains("++")) {
            self.standard = Some(standard);
        } else if let "-MD" | "-MMD" = flag {
            self.make_rule.while_compiling = true;
            self.make_rule.without_system_headers = flag == "-MMD";
        } else if flag == "-MP" {
            self.make_rule.phony_targets = true;
        } else if after("-Wl,").or(after("-l")).or(after("-L")).is_some() {
            self.inputs.push(Input::LinkerFlag(flag.into()));
        } else {
            self.shared |= flag == "-shared";
            self.host_flags.push(flag.into());
        }
    }

    /// Each name of each flag that has an effect.
    pub fn flags() -> impl Iterator<Item = &'static str> {
        FLAGS.iter().filter(|flag| !flag.help.is_empty()).flat_map(|flag| flag.names.split(' '))
    }

    /// The text of `--help`.
    pub fn help() -> String {
        let rows = FLAGS.iter().filter(|flag| !flag.help.is_empty()).map(|flag| {
            let value = if matches!(flag.takes, Takes::Nothing(_)) { "" } else { " X" };
            format!("  {:<38} {}\n", format!("{}{value}", flag.names.replace(' ', ", ")), flag.help)
        });
        let ignored = FLAGS.iter().filter(|flag| flag.help.is_empty()).flat_map(|flag| flag.names.split(' '));
        let ignored: Vec<_> = ignored.collect();
        let ignored: Vec<_> = ignored.chunks(4).map(|row| row.join(" ")).collect();
        format!(
            "Usage: warploom cc [flags] FILE...\n\n{}\nAccepted, with no effect:\n  {}\n",
            rows.collect::<String>(),
            ignored.join("\n  ")
        )
    }

    /// The compute capability to build for: the highest one asked for, within what we support.
    pub(crate) fn architecture(&self) -> u32 {
        let (lowest, highest) = ARCHITECTURES;
        self.architectures.iter().max().map_or(highest, |&asked| asked.clamp(lowest, highest))
    }

    /// Builds for a device of compute capability `device`, if what was asked for is too new for it.
    pub fn limit_architecture(&mut self, device: u32) {
        self.architectures = vec![self.architecture().min(device)];
    }

    /// What decides how each input is built.
    pub(crate) fn without_inputs(&self) -> Self {
        Self { inputs: Vec::new(), library_folders: Vec::new(), quiet: false, verbose: false, ..self.clone() }
    }

    /// The files on the command line.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().filter_map(|input| match input {
            Input::File(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Whether `file` is something to compile or to link, going by its name.
    pub fn can_build(&self, file: &Path) -> bool {
        self.language_of(file).is_some() || is_linker_input(file)
    }

    /// The one input, if that is PTX to be made a "cubin".
    pub(crate) fn ptx_to_assemble(&self) -> Option<&Path> {
        let is_alone = matches!(self.goal, Goal::Container(_)) && self.files().count() == 1;
        self.files().find(|file| is_alone && file.extension().is_some_and(|end| end == "ptx"))
    }

    pub(crate) fn sources(&self) -> Vec<(&Path, Language)> {
        self.files().filter_map(|file| Some((file, self.language_of(file)?))).collect()
    }

    pub(crate) fn language_of(&self, file: &Path) -> Option<Language> {
        let by_name = || match file.extension()?.to_str()? {
            "cu" => Some(Language::Cuda),
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Language::Cxx),
            "c" => Some(Language::C),
            _ => None,
        };
        self.language.or_else(by_name).filter(|_| !is_linker_input(file))
    }

    /// The file that [`Goal::Link`] writes.
    pub fn program(&self) -> PathBuf {
        self.output_or("a.out".as_ref())
    }

    pub(crate) fn output_or(&self, usual: &Path) -> PathBuf {
        self.output.clone().unwrap_or_else(|| self.output_folder.join(usual))
    }
}

fn is_linker_input(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    [".o", ".obj", ".a", ".lib", ".so"].iter().any(|ending| name.ends_with(ending)) || name.contains(".so.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options> {
        Options::parse(&words::split(line))
    }

    #[test]
    fn a_value_may_follow_a_space_an_equals_sign_or_a_single_letter() {
        let options =
            parse("-Ia,b -I c --include-path=d -DX=1 -D 'F(a,b)=a' -O2 -lm -lineinfo -t4 k.cu").unwrap();
        assert_eq!(options.includes.iter().map(|(_, folder)| folder.as_str()).collect::<String>(), "abcd");
        assert_eq!(options.macros, ["-DX=1", "-DF(a,b)=a"]);
        assert_eq!(options.host_flags, ["-O2"]);
        assert_eq!(format!("{:?}", options.inputs), r#"[Library("m"), File("k.cu")]"#);
    }

    #[test]
    fn every_architecture_is_accepted_and_brought_into_range() {
        for (line, architecture) in [
            ("", 80),
            ("-arch=sm_35", 70),
            ("-arch sm_75", 75),
            ("-arch=sm_90a", 80),
            ("-arch=native", 80),
            (
                "-gencode arch=compute_52,code=sm_52 -gencode=arch=compute_75,code=\\\"sm_75,compute_75\\\"",
                75,
            ),
            ("--generate-code=arch=compute_75,code=[compute_75,sm_75]", 75),
        ] {
            assert_eq!(parse(line).unwrap().architecture(), architecture, "{line}");
        }
    }

    #[test]
    fn host_flags_are_sorted_by_who_needs_them() {
        let options =
            parse(r#"-Xcompiler ',"-g",-DA' -Xcompiler '-fPIC -Wl,-rpath,x' -Xcompiler=-Wall"#).unwrap();
        assert_eq!(options.host_flags, ["-g", "-fPIC", "-Wall"]);
        assert_eq!(options.macros, ["-DA"]);
        assert_eq!(format!("{:?}", options.inputs), r#"[LinkerFlag("-Wl,-rpath,x")]"#);
    }

    #[test]
    fn a_bad_flag_is_named() {
        for (line, message) in [
            ("-fopenmp", "unknown flag `-fopenmp`"),
            ("-o", "`-o` needs a value"),
            ("-rdc=yes", "`-rdc=yes` takes true or false, not `yes`"),
            ("-arch=volta", "`-arch=volta` takes an architecture such as sm_80, not `volta`"),
        ] {
            assert!(parse(line).unwrap_err().to_string().starts_with(message), "{line}");
        }
        assert_eq!(parse("-fopenmp -forward-unknown-to-host-compiler").unwrap().host_flags, ["-fopenmp"]);
    }

    #[test]
    fn response_files_are_read_in_place_and_may_not_loop() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("flags");
        std::fs::write(&file, "-DB \"-DC=a b\"\n").unwrap();
        let line = format!("-DA --options-file {} -DD", file.display());
        assert_eq!(parse(&line).unwrap().macros, ["-DA", "-DB", "-DC=a b", "-DD"]);
        std::fs::write(&file, &line).unwrap();
        assert!(parse(&line).unwrap_err().to_string().ends_with("includes itself"));
    }
}
