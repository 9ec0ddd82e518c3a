//! The `warploom` command.

#![forbid(unsafe_code)]

mod cc;
mod check;
mod completions;
mod devices;
mod environment;
mod exec;
mod profile;
mod run;
mod settings;
mod stand_ins;
mod tool;
mod toolkit;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;

use warploom_toolchain::Error;

type Result<T = ()> = std::result::Result<T, Error>;
type Main = fn(&[String]) -> Result;

struct Subcommand {
    name: &'static str,
    arguments: &'static str,
    summary: &'static str,
    run: Main,
}

const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand {
        name: "run",
        arguments: "TARGET... [flags] [-- ARGS]",
        summary: "Build source files, if they have changed, and run them; or run an executable",
        run: run::main,
    },
    Subcommand {
        name: "cc",
        arguments: "NVCC-ARGS...",
        summary: "Compile and link, with nvcc's command line",
        run: cc::main,
    },
    Subcommand {
        name: "check",
        arguments: "[--json FILE] [--sarif FILE] [--suppress FILE] TARGET... [flags] [-- ARGS]",
        summary: "Run like `run`, and name the program's bugs by line",
        run: check::main,
    },
    Subcommand {
        name: "profile",
        arguments: "[--json FILE] [--html FILE] TARGET... [flags] [-- ARGS]",
        summary: "Run as `run` does, count what a GPU would do for each line, and say what makes kernels slow",
        run: profile::main,
    },
    Subcommand {
        name: "devices",
        arguments: "[--model GPU] [--json [FILE]]",
        summary: "List the devices and the models of GPUs, with their properties",
        run: devices::main,
    },
    Subcommand {
        name: "exec",
        arguments: "[--check | --profile] [flags] -- COMMAND...",
        summary: "Run any command (make, cmake, python) with warploom as its CUDA toolkit and driver",
        run: exec::main,
    },
    Subcommand {
        name: "env",
        arguments: "[sh | fish | plain] [flags]",
        summary: "Print the variables that `exec` sets, for a shell or a CI job",
        run: environment::main,
    },
    Subcommand {
        name: "completions",
        arguments: "bash | zsh | fish",
        summary: "Print the script with which that shell completes this command",
        run: completions::main,
    },
];

fn main() -> ExitCode {
    match dispatch() {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Error::Program(messages)) => eprint!("{messages}"),
        Err(error) => eprintln!("warploom: error: {error}"),
    }
    ExitCode::FAILURE
}

fn dispatch() -> Result {
    let text = |argument: std::ffi::OsString| {
        argument.into_string().map_err(|bytes| Error::Usage(format!("the argument {bytes:?} is not UTF-8")))
    };
    let arguments = env::args_os().skip(1).map(text).collect::<Result<Vec<_>>>()?;
    if let Some(main) = env::current_exe().ok().and_then(|program| stand_ins::named(&program)) {
        return main(&arguments);
    }
    let Some((name, arguments)) = arguments.split_first() else {
        return Err(Error::Usage(format!("no command given\n\n{}", help().trim_end())));
    };
    match (name.as_str(), SUBCOMMANDS.iter().find(|subcommand| subcommand.name == name)) {
        (_, Some(subcommand)) => (subcommand.run)(arguments),
        ("help" | "-h" | "--help", _) => print(&help()),
        ("-V" | "--version", _) => print(concat!("warploom ", env!("CARGO_PKG_VERSION"), "\n")),
        _ => Err(Error::Usage(format!("unknown command `{name}`\n\n{}", help().trim_end()))),
    }
}

fn help() -> String {
    let mut text = format!("{}.\n\nUsage:\n", env!("CARGO_PKG_DESCRIPTION"));
    for Subcommand { name, arguments, summary, .. } in SUBCOMMANDS {
        text += &format!("  {}\n      {summary}\n", format!("warploom {name} {arguments}").trim_end());
    }
    format!(
        "{text}\nFlags of all but `cc` (`run`, `check` and `profile` also take those in `warploom cc --help`):\n{}",
        settings::help()
    )
}

/// Writes to standard output. A reader that has left, as `head` does, is no error.
fn print(text: &str) -> Result {
    match io::stdout().write_all(text.as_bytes()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::File { verb: "write", path: "standard output".into(), source })
        }
        _ => Ok(()),
    }
}
