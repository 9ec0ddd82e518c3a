//! `warploom cc`: nvcc's command line.

use std::path::Path;
use std::process::Command;

use warploom_toolchain::{Goal, Options, Toolchain};

use crate::{Result, print, run, toolkit};

pub fn main(arguments: &[String]) -> Result {
    let options = Options::parse(arguments)?;
    let mut program = Command::new(Path::new(".").join(options.program()));
    program.args(&options.run_arguments);
    match options.goal {
        Goal::Answer(text) => print(text),
        Goal::Help => print(&Options::help()),
        goal => {
            Toolchain::new(options, toolkit::unpacked()?)?.build()?;
            if goal == Goal::Run { run::become_program(program) } else { Ok(()) }
        }
    }
}
