//! `ptxas`. Its "cubin" holds the PTX that it was given, which our driver takes on any device.

use warploom_toolchain::Error;

use crate::{Result, print};

const VERSION: &str = "ptxas: warploom PTX assembler\nCuda compilation tools, release 13.0, V13.0.88\n";

/// The flags whose value may be the next word. All but the output only tune machine code.
const WITH_VALUE: &str = "arch gpu-name O opt-level m machine maxrregcount e entry dlcm def-load-cache dscm \
    def-store-cache fmad maxntid minnctapersm regUsageLevel register-usage-level Ofc Ofast-compile split-compile";

pub fn main(arguments: &[String]) -> Result {
    let (mut inputs, mut output) = (Vec::new(), "elf.o");
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let (name, attached) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let mut value = || {
            attached.or_else(|| words.next()).ok_or_else(|| Error::Usage(format!("`{word}` needs a value")))
        };
        match name.trim_start_matches('-') {
            _ if !word.starts_with('-') => inputs.push(word),
            "V" | "version" => return print(VERSION),
            "o" | "output-file" => output = value()?,
            name if WITH_VALUE.split_whitespace().any(|known| known == name) => _ = value()?,
            _ => {}
        }
    }
    let [input] = inputs[..] else {
        return Err(Error::Usage(format!("ptxas takes one file of PTX, not {}", inputs.len())));
    };
    warploom_toolchain::assemble(input.as_ref(), output.as_ref())
}
