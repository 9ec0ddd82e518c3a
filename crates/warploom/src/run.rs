//! `warploom run`: builds a program if it must, and becomes that program.

use std::env;
use std::io::{self, IsTerminal};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use warploom_toolchain::{Error, Goal, Options, Toolchain, Toolkit};

use crate::settings::{self, Settings};
use crate::{Result, devices, help, print, toolkit};

pub fn main(arguments: &[String]) -> Result {
    command(arguments)?.map_or(Ok(()), become_program)
}

/// What `TARGET... [flags] [-- ARGS]` asks to run, or `None` if it asked for help and has had it.
pub fn command(arguments: &[String]) -> Result<Option<Command>> {
    let mut parts = arguments.splitn(2, |argument| argument == "--");
    let (settings, flags) = Settings::extract(parts.next().unwrap_or_default())?;
    let options = Options::parse(&flags)?;
    match options.goal {
        Goal::Link | Goal::Run => {}
        Goal::Help => return print(&help()).map(|()| None),
        _ => {
            return Err(Error::Usage(
                "`run` only builds whole programs; `warploom cc` makes other outputs".into(),
            ));
        }
    }
    let mut program = program(options, &settings)?;
    program.args(parts.next().unwrap_or_default());
    Ok(Some(program))
}

/// The command that starts the target, which is built first if it is source.
fn program(mut options: Options, settings: &Settings) -> Result<Command> {
    let toolkit = toolkit::unpacked()?;
    let no_target =
        || Error::Usage("nothing to run\n  help: name a source file, as in `warploom run add.cu`".into());
    let target = Path::new(".").join(options.files().next().ok_or_else(no_target)?);
    let mut program = if is_executable(&target) && !options.can_build(&target) {
        if let Some(extra) = options.files().nth(1) {
            let help = "the program's arguments go after `--`";
            return Err(Error::Usage(format!("unexpected `{}`\n  help: {help}", extra.display())));
        }
        with_our_libraries(&target, &toolkit)
    } else {
        // Both streams are the program's own, so warnings are only for a person at a terminal.
        options.quiet |= !io::stderr().is_terminal();
        if settings.value(settings::DEVICE).as_deref() != Some("cpu")
            && let Some(architecture) = devices::gpu_architecture(&toolkit)
        {
            options.limit_architecture(architecture);
        }
        let arguments = std::mem::take(&mut options.run_arguments);
        let mut program = Command::new(Toolchain::new(options, toolkit)?.cached_program()?);
        program.arg0(target.with_extension("")).args(arguments);
        program
    };
    program.envs(settings.variables());
    Ok(program)
}

fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// A program from another toolchain asks the loader for NVIDIA's libraries, and must get ours.
fn with_our_libraries(executable: &Path, toolkit: &Toolkit) -> Command {
    let mut folders = toolkit.libraries().into_os_string();
    if let Some(others) = env::var_os("LD_LIBRARY_PATH").filter(|others| !others.is_empty()) {
        folders.extend([":".as_ref(), others.as_os_str()]);
    }
    let mut program = Command::new(executable);
    program.env("LD_LIBRARY_PATH", folders);
    program
}

/// Replaces this process, so that the exit status, the signals and the streams are all the program's.
pub fn become_program(mut program: Command) -> Result {
    let source = program.exec();
    Err(Error::File { verb: "run", path: program.get_program().into(), source })
}
