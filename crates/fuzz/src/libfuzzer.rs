//! The functions that libFuzzer calls, for the parser that `FUZZED_PARSER` names.

use std::ffi::{c_char, c_int};
use std::sync::LazyLock;
use std::{env, fs, slice};

use crate::{PARSERS, Parser, vocabulary};

static PARSER: LazyLock<&Parser> = LazyLock::new(|| {
    let name = env::var("FUZZED_PARSER").unwrap_or_default();
    PARSERS.into_iter().find(|parser| parser.name == name).expect("FUZZED_PARSER names a parser")
});

/// Writes the examples into the folder `corpus`, and their tokens into the file `dictionary`.
#[unsafe(no_mangle)]
extern "C" fn LLVMFuzzerInitialize(_: *mut c_int, _: *mut *mut *mut c_char) -> c_int {
    let (examples, help) = ((PARSER.examples)(), warploom_toolchain::Options::help());
    for (index, example) in examples.iter().enumerate() {
        fs::write(format!("corpus/example-{index}"), example).expect("the corpus can be written");
    }
    let mut words = vocabulary(examples.iter().map(Vec::as_slice));
    if PARSER.name == crate::COMMAND_LINE.name {
        words.extend(help.split([' ', ',', '\n']).filter(|word| word.starts_with('-')).map(str::as_bytes));
    }
    let escaped =
        |word: &&[u8]| word.iter().take(40).map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    let lines: Vec<String> = words.iter().map(|word| format!("\"{}\"\n", escaped(word))).collect();
    fs::write("dictionary", lines.concat()).expect("the dictionary can be written");
    0
}

/// A panic cannot leave this function, and so aborts, which is how libFuzzer hears of it.
#[unsafe(no_mangle)]
unsafe extern "C" fn LLVMFuzzerTestOneInput(bytes: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer passes that many bytes.
    PARSER.check(if length == 0 { &[] } else { unsafe { slice::from_raw_parts(bytes, length) } });
    0
}
