//! Has clang read UTF-8 copies of sources and headers that were saved as UTF-16, which no compiler takes.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::front_end::internal;
use crate::{Error, Result, Toolchain, read, write};

/// How clang and gcc complain of such a file.
const SIGNS: [&str; 3] = ["byte order mark detected", "\\377", "<ff>"];

/// The file that a message of clang's refuses for being UTF-16.
pub fn refused_file(message: &str) -> Option<&Path> {
    let (_, rest) = message.lines().find_map(|line| line.split_once("byte order mark detected in '"))?;
    Some(rest.rsplit_once('\'').map_or(rest, |(name, _)| name).as_ref())
}

/// Makes clang read `copy` wherever it would read `original`.
pub fn remap(command: &mut Command, original: &Path, copy: &Path) {
    // clang cuts the pair at its first semicolon, and knows a file by its identity and not by its name.
    let link = copy.with_file_name(format!("{}.link", copy.file_name().unwrap_or_default().display()));
    let is_linked = || {
        _ = std::fs::remove_file(&link);
        original.canonicalize().and_then(|real| symlink(real, &link)).is_ok()
    };
    let name = if original.to_string_lossy().contains(';') && is_linked() { &link } else { original };
    internal(command, "-remap-file", [name.as_os_str(), copy.as_os_str()].join(OsStr::new(";")));
}

impl Toolchain {
    /// Runs a compiler on the user's files. If one is UTF-16, clang takes the command over.
    pub(crate) fn run_on_sources(&self, command: &mut Command) -> Result<()> {
        let refusal = match self.run(command) {
            Err(Error::Program(messages)) if SIGNS.iter().any(|sign| messages.contains(sign)) => messages,
            other => return other,
        };
        let (work, mut clang, mut copied) = (self.scratch()?, self.clang.command(), Vec::new());
        clang.args(command.get_args()).args(self.wrapper_flags());
        loop {
            let result = self.run(&mut clang);
            let Err(Error::Program(messages)) = &result else { return result };
            let Some(file) = refused_file(messages).filter(|file| !copied.iter().any(|it| it == file)) else {
                return if copied.is_empty() { Err(Error::Program(refusal)) } else { result };
            };
            let copy = work.join(copied.len().to_string());
            write(&copy, warploom_text::as_compiled(read(file)?))?;
            remap(&mut clang, file, &copy);
            copied.push(file.to_owned());
        }
    }
}
