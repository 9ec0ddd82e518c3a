//! What must hold of each parser, whatever it is given: a result or an error that names its place, and never a
//! panic, a stack overflow, a hang or a huge allocation.
//!
//! The property tests hand each [`Parser`] its examples after `garble` has damaged them, and `scripts/fuzz` lets
//! libFuzzer search on from there. This crate is no part of what is installed.
#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod allocator;
mod garble;
mod instruction;
#[allow(unsafe_code)]
mod libfuzzer;

pub use garble::{Choices, garble, vocabulary};
use warploom_fatbin::{self as fatbin, Kind};
use warploom_ir::Kernel;
use warploom_lower::{ErrorKind, Program};
use warploom_toolchain::Options;

/// No input of a few kilobytes needs a larger allocation.
const MOST_BYTES: usize = 160 << 20;

pub struct Parser {
    pub name: &'static str,
    /// Inputs that it takes.
    pub examples: fn() -> Vec<Vec<u8>>,
    /// Says whether it takes an input, and panics if it breaks a promise.
    takes: fn(&[u8]) -> bool,
}

impl Parser {
    /// Says whether the parser takes `input`, and panics if it breaks a promise.
    pub fn check(&self, input: &[u8]) -> bool {
        let (taken, largest) = allocator::largest_during(|| (self.takes)(input));
        assert!(largest <= MOST_BYTES, "{} bytes of input ask for {largest} of memory", input.len());
        taken
    }
}

pub const PTX: Parser = Parser {
    name: "ptx",
    examples: || {
        texts(&[
            include_str!("every_construct.ptx"),
            include_str!("../../driver/tests/driver/kernels.ptx"),
            include_str!("../../lower/src/device_runtime.ptx"),
        ])
    },
    takes: |input| lowers(&String::from_utf8_lossy(input)),
};

/// Its input is the choices that pick an instruction and damage it, since few texts get as far as an expansion.
pub const INSTRUCTION: Parser = Parser {
    name: "instruction",
    examples: || (0..instruction::ROWS.len() as u16).map(|row| row.to_le_bytes().into()).collect(),
    takes: |input| {
        let code = instruction::choose(&mut Choices(input));
        let outcome = std::panic::catch_unwind(|| lowers(&instruction::in_a_kernel(&code)));
        outcome.unwrap_or_else(|_| panic!("the instruction is: {code}"))
    },
};

pub const FAT_BINARY: Parser = Parser { name: "fatbin", examples: containers, takes: unpacks };

pub const COMMAND_LINE: Parser = Parser { name: "nvcc", examples: command_lines, takes: reads_flags };

pub const IR: Parser = Parser {
    name: "ir",
    examples: || {
        let program = Program::parse(include_str!("every_construct.ptx")).expect("the example is valid");
        let lowered = program.kernel("all").expect("the example is valid").to_string();
        texts(&[
            &lowered,
            include_str!("../../vectoriser/tests/files/reduction.ir"),
            include_str!("../../vectoriser/tests/files/recursion.ir"),
            include_str!("../../vectoriser/tests/files/shuffle.ir"),
        ])
    },
    takes: reads_ir,
};

pub const PARSERS: [&Parser; 5] = [&PTX, &INSTRUCTION, &FAT_BINARY, &COMMAND_LINE, &IR];

fn texts(all: &[&str]) -> Vec<Vec<u8>> {
    all.iter().map(|&text| text.into()).collect()
}

/// Whatever is lowered is well formed, so that no engine need doubt it.
fn lowers(text: &str) -> bool {
    let lower = |program: Program| {
        let addresses = vec![1 << 40; program.globals().len()];
        for global in program.globals() {
            assert!(global.relocated(&addresses).len() as u64 <= global.size, "`{}` overflows", global.name);
        }
        program.kernels().iter().try_for_each(|signature| {
            program.kernel(&signature.name).map(|kernel| assert_eq!(kernel.verify(), Ok(())))
        })
    };
    let outcome = Program::parse(text).and_then(lower);
    if let Err(error) = &outcome {
        assert!(error.message.contains("PTX line ") || error.kind == ErrorKind::TooNew, "no place: {error}");
    }
    outcome.is_ok()
}

fn containers() -> Vec<Vec<u8>> {
    const PLAIN: &[u8] = b".version 8.0\n.target sm_80\n.entry k() { ret; ret; ret; ret; ret; }\n";
    // A zstd frame with a block that is stored and one that repeats a byte, and the fields that announce it.
    const FRAME: &[u8] = b"\x28\xb5\x2f\xfd\x00\x00\x20\x00\x00ret;\x43\x00\x00 ";
    let mut zstd = fatbin::write(75, &[(Kind::PTX, FRAME)]);
    for (offset, byte) in [(16, FRAME.len() as u8), (41, 0x80), (56, 12)] {
        zstd[fatbin::HEADER_SIZE + offset] = byte;
    }
    vec![zstd, fatbin::write(80, &[(Kind::PTX, PLAIN), (Kind::BITCODE, PLAIN), (Kind::ROLLED_PTX, PLAIN)])]
}

fn unpacks(input: &[u8]) -> bool {
    let entries = fatbin::entries(input);
    let contents = entries.and_then(|all| all.iter().try_for_each(|entry| entry.contents().map(drop)));
    if let Err(fatbin::Error::Damaged(at) | fatbin::Error::Compression(at)) = contents {
        assert!(at <= input.len(), "byte {at} is not in the input");
    }
    _ = fatbin::rolled_ptx(input);
    fatbin::ptx(input, 80).is_ok() && contents.is_ok()
}

/// Arguments, one on each line.
fn command_lines() -> Vec<Vec<u8>> {
    let lines = [
        "-O3 -arch=sm_75 -Ia,b -I c -DX=1 -D F(a,b)=a -std=c++17 -lm -L. k.cu main.cpp -o program",
        "-gencode arch=compute_52,code=sm_52 --generate-code=arch=compute_75,code=[compute_75,sm_75] -dc k.cu",
        "-Xcompiler ,\"-g\",-DA -Xlinker=-rpath,x -rdc=true -x cu -cudart shared -MD -MF k.d --use_fast_math k.c",
    ];
    lines.map(|line| line.replace(' ', "\n").into()).into()
}

fn reads_flags(input: &[u8]) -> bool {
    // An options file can then only be in the current folder.
    let text = String::from_utf8_lossy(input).replace('/', "_");
    match Options::parse(&text.lines().map(String::from).collect::<Vec<_>>()) {
        Ok(options) => {
            options.files().for_each(|file| _ = options.can_build(file));
            _ = options.program();
            true
        }
        Err(error) => {
            let message = error.to_string();
            assert!(message.contains('`') || message.starts_with("cannot read"), "no place: {message}");
            false
        }
    }
}

/// What parses prints as text that parses to the same.
fn reads_ir(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let kernel = match text.parse::<Kernel>() {
        Ok(kernel) => kernel,
        Err(error) => {
            assert!(error.line <= text.lines().count(), "no such line: {error}");
            return false;
        }
    };
    if kernel.verify().is_err() {
        return false;
    }
    let printed = kernel.to_string();
    assert_eq!(printed.parse::<Kernel>().map(|again| again.to_string()), Ok(printed));
    true
}
