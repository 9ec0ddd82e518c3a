//! The flags that say how a program runs. Each only sets a variable, which the program's runtime reads.

use std::env;
use std::num::NonZeroU64;

use warploom_model::{GPUS, Gpu, KnownRegisters};
use warploom_toolchain::Error;

use crate::Result;

struct Setting {
    flag: &'static str,
    variable: &'static str,
    takes: Takes,
    help: &'static str,
}

enum Takes {
    /// A switch, which sets its variable to 1.
    Nothing,
    OneOf(&'static [&'static str]),
    /// What the help calls the value, and a test whose error says what was expected.
    Value(&'static str, fn(&str) -> std::result::Result<(), String>),
}

impl Takes {
    fn check(&self, value: &str) -> std::result::Result<(), String> {
        match self {
            Self::OneOf(choices) if !choices.contains(&value) => {
                Err(format!("one of {}", choices.join(", ")))
            }
            Self::Value(_, check) => check(value),
            _ => Ok(()),
        }
    }
}

pub const DEVICE: &str = "WARPLOOM_DEVICE";
pub const ENGINE: &str = "WARPLOOM_ENGINE";
pub const MODEL: &str = "WARPLOOM_MODEL";

const SETTINGS: &[Setting] = &[
    Setting {
        flag: "--device",
        variable: DEVICE,
        takes: Takes::OneOf(&["auto", "cpu", "gpu"]),
        help: "Where kernels run",
    },
    Setting {
        flag: "--engine",
        variable: ENGINE,
        takes: Takes::OneOf(&["auto", "interpreter", "compiled"]),
        help: "How the CPU runs them",
    },
    Setting {
        flag: "--explain",
        variable: "WARPLOOM_EXPLAIN",
        takes: Takes::Nothing,
        help: "Say which engine runs each kernel, and why",
    },
    Setting {
        flag: "--time-limit",
        variable: "WARPLOOM_TIME_LIMIT",
        takes: Takes::Value("SECONDS", |text| match text.parse::<f64>() {
            Ok(seconds) if seconds > 0.0 && seconds.is_finite() => Ok(()),
            _ => Err("a number of seconds above 0".into()),
        }),
        help: "End the program if a kernel runs for longer",
    },
    Setting {
        flag: "--model",
        variable: MODEL,
        takes: Takes::Value("GPU", |name| if name == "auto" { Ok(()) } else { Gpu::named(name).map(drop) }),
        help: "The GPU that the CPU stands for, from `warploom devices`",
    },
    Setting {
        flag: "--registers",
        variable: "WARPLOOM_REGISTERS",
        takes: Takes::Value("[KERNEL=]N,...", |text| Ok(text.parse::<KnownRegisters>().map(drop)?)),
        help: "Registers a thread, in place of the estimate",
    },
    Setting {
        flag: "--sample",
        variable: "WARPLOOM_SAMPLE",
        takes: Takes::Value("BLOCKS", |text| {
            text.parse::<NonZeroU64>().map(drop).or(Err("a count from 1".into()))
        }),
        help: "For `profile`: watch only so many blocks of each launch",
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
            let Some(Setting { flag, variable, takes, .. }) =
                SETTINGS.iter().find(|setting| setting.flag == name)
            else {
                rest.push(argument.to_owned());
                continue;
            };
            let value = match (takes, attached) {
                (Takes::Nothing, None) => "1",
                (Takes::Nothing, Some(_)) => return Err(Error::Usage(format!("`{flag}` takes no value"))),
                _ => attached.or_else(|| arguments.next()).unwrap_or_default(),
            };
            takes
                .check(value)
                .map_err(|expected| Error::Usage(format!("`{flag}` takes {expected}, not `{value}`")))?;
            chosen.push((*variable, value.to_owned()));
        }
        Ok((Self(chosen), rest))
    }

    /// What the program will find in `variable`.
    pub fn value(&self, variable: &str) -> Option<String> {
        let chosen = self.0.iter().rfind(|(name, _)| *name == variable);
        chosen.map(|(_, value)| value.clone()).or_else(|| env::var(variable).ok())
    }

    pub fn variables(&self) -> impl Iterator<Item = (&'static str, String)> {
        self.0.iter().cloned()
    }
}

pub fn flags() -> impl Iterator<Item = &'static str> {
    SETTINGS.iter().map(|setting| setting.flag)
}

/// The values that `flag` takes, if they can be listed.
pub fn choices(flag: &str) -> Option<Vec<&'static str>> {
    match SETTINGS.iter().find(|setting| setting.flag == flag)? {
        Setting { takes: Takes::OneOf(choices), .. } => Some(choices.to_vec()),
        Setting { variable: MODEL, .. } => Some(GPUS.iter().map(|gpu| gpu.name).collect()),
        _ => None,
    }
}

pub fn help() -> String {
    let row = |Setting { flag, variable, takes, help }: &Setting| {
        let value = match takes {
            Takes::Nothing => String::new(),
            Takes::OneOf(choices) => choices.join("|"),
            Takes::Value(name, _) => name.to_string(),
        };
        format!("  {:<36} {help} ({variable})\n", format!("{flag} {value}"))
    };
    SETTINGS.iter().map(row).collect()
}
