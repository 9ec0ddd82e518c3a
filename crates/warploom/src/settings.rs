//! The flags that say how a program runs. Each only sets a variable, which the program's runtime reads.

use std::env;
use std::process::Command;

use warploom_toolchain::Error;

use crate::Result;

struct Setting {
    flag: &'static str,
    variable: &'static str,
    /// Empty for a switch, which sets its variable to 1.
    choices: &'static [&'static str],
    help: &'static str,
}

pub const DEVICE: &str = "WARPLOOM_DEVICE";

const SETTINGS: &[Setting] = &[
    Setting {
        flag: "--device",
        variable: DEVICE,
        choices: &["auto", "cpu", "gpu"],
        help: "Where kernels run",
    },
    Setting {
        flag: "--engine",
        variable: "WARPLOOM_ENGINE",
        choices: &["auto", "interpreter", "compiled"],
        help: "How the CPU runs them",
    },
    Setting {
        flag: "--explain",
        variable: "WARPLOOM_EXPLAIN",
        choices: &[],
        help: "Say which engine runs each kernel, and why",
    },
];

/// The variables that a command line sets.
pub struct Settings(Vec<(&'static str, String)>);

impl Settings {
    /// Takes our flags out of `arguments`, and gives the rest.
    pub fn extract(arguments: &[String]) -> Result<(Self, Vec<String>)> {
        let (mut chosen, mut rest) = (Vec::new(), Vec::new());
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            let (name, attached) =
                argument.split_once('=').map_or((argument, None), |(name, value)| (name, Some(value)));
            let Some(Setting { flag, variable, choices, .. }) =
                SETTINGS.iter().find(|setting| setting.flag == name)
            else {
                rest.push(argument.to_owned());
                continue;
            };
            let value = match (choices, attached) {
                ([], None) => "1",
                ([], Some(_)) => return Err(Error::Usage(format!("`{flag}` takes no value"))),
                _ => attached.or_else(|| arguments.next()).unwrap_or_default(),
            };
            if !choices.is_empty() && !choices.contains(&value) {
                return Err(Error::Usage(format!(
                    "`{flag}` takes one of {}, not `{value}`",
                    choices.join(", ")
                )));
            }
            chosen.push((*variable, value.to_owned()));
        }
        Ok((Self(chosen), rest))
    }

    /// What the program will find in `variable`.
    pub fn value(&self, variable: &str) -> Option<String> {
        let chosen = self.0.iter().rfind(|(name, _)| *name == variable);
        chosen.map(|(_, value)| value.clone()).or_else(|| env::var(variable).ok())
    }

    pub fn apply(&self, program: &mut Command) {
        program.envs(self.0.iter().cloned());
    }
}

pub fn help() -> String {
    let row = |Setting { flag, variable, choices, help }: &Setting| {
        format!("  {:<36} {help} ({variable})\n", format!("{flag} {}", choices.join("|")))
    };
    SETTINGS.iter().map(row).collect()
}
