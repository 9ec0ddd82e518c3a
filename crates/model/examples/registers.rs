//! Measures the register estimate against NVIDIA's assembler, which must be on the `PATH`.
//!
//! `cargo run -p warploom-model --example registers -- kernels.ptx ...`

use std::error::Error;
use std::process::Command;

use warploom_lower::Program;
use warploom_model::{Gpu, estimate_registers};

/// Each kernel's name and registers, from the assembler's log.
fn assemble(path: &str) -> Result<Vec<(String, u32)>, Box<dyn Error>> {
    let output = Command::new("ptxas").args(["-v", "-arch=sm_90", "-o", "/dev/null", path]).output()?;
    let kernel = |log: &str| {
        let registers = log.split_once("Used ")?.1.split(' ').next()?.parse().ok()?;
        Some((log.split('\'').next()?.to_owned(), registers))
    };
    Ok(String::from_utf8_lossy(&output.stderr).split("entry function '").skip(1).filter_map(kernel).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let model = &Gpu::USUAL.model;
    let (mut errors, mut same_occupancy) = (Vec::new(), 0);
    for path in std::env::args().skip(1) {
        let Ok(program) = Program::parse(&std::fs::read_to_string(&path)?) else { continue };
        for (name, theirs) in assemble(&path)? {
            let Ok(kernel) = program.kernel(&name) else { continue };
            let ours = estimate_registers(&kernel, model);
            println!("{ours:>4} {theirs:>4}  {name}");
            errors.push(100 * ours.abs_diff(theirs) / theirs);
            same_occupancy += usize::from(
                model.occupancy(256, ours, 0).blocks() == model.occupancy(256, theirs, 0).blocks(),
            );
        }
    }
    errors.sort_unstable();
    let (count, at) =
        (errors.len(), |percent: usize| errors.get(errors.len() * percent / 100).ok_or("no kernels"));
    println!("{count} kernels: half are within {}%, and nine in ten within {}%", at(50)?, at(90)?);
    println!("{same_occupancy} have the same occupancy in blocks of 256");
    Ok(())
}
