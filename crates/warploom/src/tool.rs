//! Runs a program with a tool attached to its CPU device, and collects what the tool wrote.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use warploom_cache::Cache;
use warploom_toolchain::Error;

use crate::{Result, print};

/// The endings of files that hold a program.
const SOURCES: &str = "cu cuh c cc cpp cxx c++ C h hh hpp ptx py";

/// Gives what a verb's arguments ask to run, or `None` if they asked for help and have had it.
pub type Start = fn(&[String]) -> Result<Option<Command>>;

/// A finished run.
pub struct Outcome {
    pub status: ExitStatus,
    /// What the tool wrote in each process that used CUDA.
    pub outputs: Vec<String>,
}

/// The values of a verb's own flags, each of which names a file.
pub struct Files(Vec<(&'static str, PathBuf)>);

impl Files {
    /// Takes `flags` out of `arguments`, and gives the rest.
    pub fn extract(arguments: &[String], flags: &[&'static str]) -> Result<(Self, Vec<String>)> {
        let (mut files, mut rest) = (Vec::new(), Vec::new());
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            let (name, attached) = argument.split_once('=').map_or((argument, None), |(a, b)| (a, Some(b)));
            if let Some(&flag) = flags.iter().find(|&&flag| flag == name) {
                let file = attached.or_else(|| arguments.next()).filter(|file| !["", "--"].contains(file));
                files
                    .push((flag, file.ok_or_else(|| Error::Usage(format!("`{flag}` takes a file")))?.into()));
            } else {
                rest.push(argument.to_owned());
                if argument == "--" {
                    rest.extend(arguments.by_ref().map(str::to_owned));
                }
            }
        }
        Ok((Self(files), rest))
    }

    /// Refuses, before a long run, a report that would destroy something.
    pub fn check_outputs(&self, flags: &[&str], other_arguments: &[String]) -> Result {
        // A stream loses nothing to a second report. Other folders under `/dev` hold ordinary files.
        let is_stream = |path: &Path| {
            let folder = path.parent().and_then(Path::to_str);
            path == Path::new("-") || matches!(folder, Some("/dev" | "/dev/fd")) || path.starts_with("/proc")
        };
        for (flag, path) in self.0.iter().filter(|(flag, path)| flags.contains(flag) && !is_stream(path)) {
            let is_same = |other: &Path| identity(other) == identity(path);
            let is_source = path.extension().is_some_and(|end| SOURCES.split(' ').any(|it| it == end));
            let mut targets = other_arguments.iter().take_while(|argument| *argument != "--");
            let what = match self.0.iter().find(|(other, file)| other != flag && is_same(file)) {
                Some((other, _)) => format!("also the file of `{other}`"),
                None if path.is_file() && (is_source || targets.any(|target| is_same(target.as_ref()))) => {
                    format!("an input\n  help: name the report first, as in `{flag} FILE program.cu`")
                }
                None if path.is_dir() => "a folder".to_owned(),
                None => continue,
            };
            return Err(Error::Usage(format!(
                "`{flag}` would overwrite {}, which is {what}",
                path.display()
            )));
        }
        Ok(())
    }

    pub fn of(&self, flag: &str) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(move |(name, _)| *name == flag).map(|(_, file)| file.as_path())
    }

    /// Writes `text` to each file that `flag` names, and makes its folder. `-` is standard output.
    pub fn write(&self, flag: &str, text: impl Fn() -> String) -> Result {
        self.of(flag).try_for_each(|path| match path.parent() {
            _ if path == Path::new("-") => print(&text()),
            folder => (folder.map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::write(path, text()))
                .map_err(cannot("write", path)),
        })
    }
}

/// What the names of one file share, whether or not it exists yet.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

pub fn cannot(verb: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |source| Error::File { verb, path: path.to_owned(), source }
}

/// Watches every process of the command that `start` makes of `arguments`, if it makes one.
pub fn run(tool: &str, start: Start, arguments: &[String]) -> Result<Option<Outcome>> {
    let Some(mut program) = start(&[&["--device=cpu".to_owned()], arguments].concat())? else {
        return Ok(None);
    };
    if program.get_envs().any(|(_, value)| value.is_some_and(|value| value == "gpu" || value == "compiled")) {
        return Err(Error::Usage(format!("`{tool}` watches the interpreter, so it runs only there")));
    }
    let folder = Cache::open()?.scratch()?;
    program.env("WARPLOOM_TOOL", tool).env("WARPLOOM_TOOL_OUTPUT", folder.as_os_str());
    let status = warploom_os::run_in_foreground(program.env("WARPLOOM_ENGINE", "interpreter"));
    let status = status.map_err(cannot("run", program.get_program().as_ref()))?;
    let entries = fs::read_dir(&*folder).map_err(cannot("read", &folder))?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    files.sort();
    let read = |file: &PathBuf| fs::read_to_string(file).map_err(cannot("read", file));
    Ok(Some(Outcome { status, outputs: files.iter().map(read).collect::<Result<_>>()? }))
}

/// The program's end, as a shell would report it.
pub fn code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}
