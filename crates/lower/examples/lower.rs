//! Prints the IR of every kernel in the PTX files named, and says which kernels are refused.
//!
//! `cargo run -p warploom-lower --example lower -- kernel.ptx`

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use std::process::ExitCode;

use warploom_lower::Program;

/// Whether every kernel was lowered.
fn lower(path: &str) -> Result<bool, Box<dyn Error>> {
    let program = Program::parse(&String::from_utf8_lossy(&std::fs::read(path)?))?;
    let (mut out, mut all) = (BufWriter::new(stdout()), true);
    for signature in program.kernels() {
        match program.kernel(&signature.name) {
            Ok(kernel) => {
                writeln!(out, "{kernel}")?;
                kernel.verify()?;
            }
            Err(error) => {
                eprintln!("{path}: {}: {error}", signature.name);
                all = false;
            }
        }
    }
    Ok(all)
}

fn main() -> ExitCode {
    let mut all = true;
    for path in std::env::args().skip(1) {
        all &= lower(&path).inspect_err(|error| eprintln!("{path}: {error}")).unwrap_or(false);
    }
    ExitCode::from(u8::from(!all))
}
