//! Running other programs, one at a time or side by side.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::PoisonError;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, panic, thread};

use crate::{Error, Result, Toolchain, cannot};

/// What a program that ran to its end had to say.
pub struct Finished {
    pub success: bool,
    pub messages: String,
}

impl Toolchain {
    /// Runs a command whose messages the caller will judge. A command that is killed is an error.
    pub(crate) fn attempt(&self, command: &mut Command) -> Result<Finished> {
        if self.options.verbose {
            let words = std::iter::once(command.get_program()).chain(command.get_args());
            eprintln!("#$ {}", words.map(quoted).collect::<Vec<_>>().join(" "));
        }
        let program = PathBuf::from(command.get_program());
        command.stdin(Stdio::null()).stdout(Stdio::inherit());
        let output = command.output().map_err(cannot("run", &program))?;
        let mut messages = String::from_utf8_lossy(&output.stderr).into_owned();
        if output.status.code().is_none() || !output.status.success() && messages.is_empty() {
            messages += &format!("warploom: error: {} ended with {}\n", program.display(), output.status);
            return Err(Error::Program(messages));
        }
        Ok(Finished { success: output.status.success(), messages })
    }

    /// Runs a command whose messages are for the user as they are.
    pub(crate) fn run(&self, command: &mut Command) -> Result<()> {
        let Finished { success, messages } = self.attempt(command)?;
        if success {
            self.warn(&messages)
        } else {
            return Err(Error::Program(messages));
        }
        Ok(())
    }

    pub(crate) fn warn(&self, messages: &str) {
        match &self.log {
            _ if self.options.quiet => {}
            Some(log) => log.lock().unwrap_or_else(PoisonError::into_inner).push_str(messages),
            None => eprint!("{messages}"),
        }
    }
}

/// A word as `-v` shows it. CMake finds the link line by a quoted `-L`.
pub fn quoted(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    if word.starts_with("-L") || word.contains(' ') { format!("\"{word}\"") } else { word.into() }
}

/// The first program of this name on `PATH`.
pub fn on_path(name: &Path) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(|path| path.is_file())
}

/// Does both at once.
pub fn both<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (first.join().unwrap_or_else(|cause| panic::resume_unwind(cause)), second)
    })
}

/// Works through `items` on as many threads as there are cores. The earliest item's error wins.
pub fn each<T: Sync, R: Send>(items: &[T], work: impl Fn(usize, &T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.map_while(|index| Some((index, work(index, items.get(index)?)))).collect::<Vec<_>>()
    };
    let threads = if items.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.min(items.len())).map(|_| scope.spawn(worker)).collect();
        let mut results = worker();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
