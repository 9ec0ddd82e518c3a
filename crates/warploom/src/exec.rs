//! `warploom exec`: runs any command with warploom as its CUDA toolkit and driver.

use std::path::Path;
use std::process::Command;

use warploom_toolchain::Error;

use crate::settings::Settings;
use crate::{Result, check, environment, help, print, profile, run, toolkit};

pub fn main(arguments: &[String]) -> Result {
    let own = arguments.split(|argument| argument == "--").next().unwrap_or_default();
    let Some(tool) = own.iter().position(|flag| flag == "--check" || flag == "--profile") else {
        return command(arguments)?.map_or(Ok(()), run::become_program);
    };
    let watch = if arguments[tool] == "--check" { check::watch } else { profile::watch };
    watch(&[&arguments[..tool], &arguments[tool + 1..]].concat(), command)
}

/// What `[flags] -- COMMAND...` asks to run, or `None` if it asked for help and has had it.
fn command(arguments: &[String]) -> Result<Option<Command>> {
    let mut parts = arguments.splitn(2, |argument| argument == "--");
    let (settings, rest) = Settings::extract(parts.next().unwrap_or_default())?;
    let usage = |problem: &str| {
        Error::Usage(format!("{problem}\n  help: the command goes after `--`, as in `warploom exec -- make`"))
    };
    match (rest.first().map(String::as_str), parts.next()) {
        (Some("-h" | "--help"), _) => print(&help()).map(|()| None),
        (Some(other), _) => Err(usage(&format!("unexpected `{other}`"))),
        (None, Some([program, arguments @ ..])) => {
            if runs_host_compiler(program) {
                toolkit::offer_cccl()?;
            }
            let mut command = Command::new(program);
            command.args(arguments).envs(environment::variables(&settings)?);
            Ok(Some(command))
        }
        (None, _) => Err(usage("nothing to run")),
    }
}

fn runs_host_compiler(program: &str) -> bool {
    let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    name.ends_with("make") || name.contains("++") || ["ninja", "meson", "mpicxx"].contains(&&*name)
}
