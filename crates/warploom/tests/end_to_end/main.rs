//! Tests that use the command as a user would. All run on the CPU device.

mod bad_input;
mod building;
mod cache;
mod checking;
mod clients;
mod conformance;
mod faults;
mod libraries;
mod limits;
mod numerical;
mod packages;
mod packaging;
mod profiling;
mod programs;
mod promises;
mod running;
mod saved_files;
mod toolkit;

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(180);

/// Prints `1 2 3 4`, or other numbers if `STEP` is defined.
const COUNT: &str = r#"#include <cstdio>
#ifndef STEP
#define STEP 1
#endif
__global__ void count(int *out) { out[threadIdx.x] = STEP * (threadIdx.x + 1); }
int main() {
    int host[4], *device;
    cudaMalloc(&device, sizeof host);
    count<<<1, 4>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", host[0], host[1], host[2], host[3]);
}
"#;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The `.cu` files in a folder of the repository.
fn sources_in(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut sources: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "cu")).collect();
    sources.sort();
    assert!(!sources.is_empty(), "{folder} has no sources");
    sources
}

/// A folder to work in.
struct Project(tempfile::TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A command in the folder, with the tests' own cache and none of the developer's settings.
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env_remove("LD_LIBRARY_PATH").env("WARPLOOM_DEVICE", "cpu");
        command.env_remove("WARPLOOM_ENGINE").env_remove("WARPLOOM_EXPLAIN");
        command.env("WARPLOOM_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    /// `warploom` with these arguments, which spaces separate.
    fn warploom(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_warploom"));
        command.args(arguments.split_whitespace());
        command
    }

    /// A program that was built in the folder.
    fn program(&self, name: &str) -> Command {
        self.command(self.path(name))
    }
}

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

trait Finish {
    /// Runs the command to its end, or kills it if it seems to hang.
    fn finish(&mut self) -> Outcome;

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn succeeds(&mut self) -> String {
        let Outcome { status, stdout, stderr } = self.finish();
        assert_eq!(status, Some(0), "{stdout}{stderr}");
        stdout
    }

    /// The standard error of a command that must fail in an orderly way.
    #[track_caller]
    fn fails(&mut self) -> String {
        let Outcome { status, stdout, stderr } = self.finish();
        assert_eq!(status, Some(1), "{stdout}{stderr}");
        stderr
    }
}

impl Finish for Command {
    fn finish(&mut self) -> Outcome {
        let mut child =
            self.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        let readers = pipes.map(|mut pipe| {
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                pipe.read_to_end(&mut bytes).unwrap();
                sender.send(String::from_utf8_lossy(&bytes).into_owned())
            });
            receiver
        });
        let [stdout, stderr] = readers.map(|receiver| {
            receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| {
                child.kill().unwrap();
                format!("no answer in {PATIENCE:?}")
            })
        });
        Outcome { status: child.wait().unwrap().code(), stdout, stderr }
    }
}
