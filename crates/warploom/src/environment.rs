//! `warploom env`, and the variables that put the toolkit in effect.

use std::env;
use std::path::Path;

use warploom_toolchain::Error;

use crate::settings::Settings;
use crate::{Result, help, print, toolkit};

enum Effect {
    Is,
    StartsWith,
}

/// Each variable, and the path within the toolkit that it gets.
const VARIABLES: &[(&str, Effect, &str)] = &[
    ("PATH", Effect::StartsWith, "bin"),
    ("LD_LIBRARY_PATH", Effect::StartsWith, "lib64"),
    // For makefiles that call the host compiler with the paths of a toolkit that is not there.
    ("CPATH", Effect::StartsWith, "include"),
    ("LIBRARY_PATH", Effect::StartsWith, "lib64/stubs"),
    // So that what they link runs by itself.
    ("LD_RUN_PATH", Effect::StartsWith, "lib64"),
    ("CUDA_HOME", Effect::Is, ""),
    ("CUDA_PATH", Effect::Is, ""),
    ("CUDA_LIBRARY_PATH", Effect::Is, ""),
    ("CUDACXX", Effect::Is, "bin/nvcc"),
];

/// How one variable is set, in each syntax. The first is the default.
type Syntax = (&'static str, fn(&str, &str) -> String);
pub const SYNTAXES: &[Syntax] = &[
    ("sh", |name, value| format!("export {name}='{}'\n", value.replace('\'', r"'\''"))),
    ("fish", |name, value| {
        format!("set -gx {name} '{}';\n", value.replace('\\', r"\\").replace('\'', r"\'"))
    }),
    ("plain", |name, value| format!("{name}={value}\n")),
];

pub fn main(arguments: &[String]) -> Result {
    let (settings, rest) = Settings::extract(arguments)?;
    let wanted = match rest.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => SYNTAXES[0].0,
        ["-h" | "--help"] => return print(&help()),
        [syntax] => syntax,
        [.., other] => return Err(Error::Usage(format!("`env` takes no `{other}`"))),
    };
    let (_, assignment) = (SYNTAXES.iter().find(|(name, _)| *name == wanted))
        .ok_or_else(|| Error::Usage(format!("`env` writes sh, fish or plain, not `{wanted}`")))?;
    toolkit::offer_cccl()?;
    print(&variables(&settings)?.iter().map(|(name, value)| assignment(name, value)).collect::<String>())
}

/// The toolkit's variables, and then those of `settings`.
pub fn variables(settings: &Settings) -> Result<Vec<(&'static str, String)>> {
    let toolkit = toolkit::with_commands()?;
    let root = toolkit.root().to_str().filter(|root| !root.contains([':', ';', '\n'])).ok_or_else(|| {
        Error::Usage(format!(
            "the toolkit's folder {} cannot be part of a search path\n  \
             help: set WARPLOOM_DATA_DIR to a folder with a plainer name",
            toolkit.root().display()
        ))
    })?;
    let values = VARIABLES.iter().map(|(name, effect, part)| {
        let ours = if part.is_empty() { root.to_owned() } else { format!("{root}/{part}") };
        let others = env::var_os(name).filter(|_| matches!(effect, Effect::StartsWith)).unwrap_or_default();
        (*name, put_first(&ours, &others.to_string_lossy()))
    });
    Ok(values.chain(settings.variables()).collect())
}

/// An empty list adds no entry, which would stand for the working folder.
fn put_first(folder: &str, list: &str) -> String {
    let others = list.split(':').filter(|other| !list.is_empty() && Path::new(other) != Path::new(folder));
    [folder].into_iter().chain(others).collect::<Vec<_>>().join(":")
}
