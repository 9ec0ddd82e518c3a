//! Each parser on damaged examples and on noise. The seed is fixed; `PROPTEST_CASES` asks for a longer run.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use warploom_fuzz::{COMMAND_LINE, Choices, FAT_BINARY, INSTRUCTION, IR, PTX, Parser, garble, vocabulary};

fn holds<S: Strategy>(cases: u32, inputs: S, check: impl Fn(S::Value)) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let config =
        Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        check(input);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

fn withstands_damage(parser: &Parser) {
    let examples = (parser.examples)();
    for example in &examples {
        assert!(parser.check(example), "{}", String::from_utf8_lossy(example));
    }
    let vocabulary = vocabulary(examples.iter().map(Vec::as_slice));
    let garbled = (any::<Index>(), vec(any::<u8>(), 0..12)).prop_map(|(which, choices)| {
        garble(&examples[which.index(examples.len())], &vocabulary, &mut Choices(&choices))
    });
    holds(2000, garbled.prop_map(|text| String::from_utf8_lossy(&text).into_owned()), |text| {
        parser.check(text.as_bytes());
    });
    let overwritten = (any::<Index>(), vec(any::<(Index, u8)>(), 1..4), any::<Option<Index>>());
    holds(1000, overwritten, |(which, changes, cut)| {
        let mut bytes = which.get(&examples).clone();
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        parser.check(&bytes[..cut.map_or(bytes.len(), |cut| cut.index(bytes.len()))]);
    });
}

#[test]
fn ptx() {
    withstands_damage(&PTX);
}

#[test]
fn instructions() {
    let examples = (INSTRUCTION.examples)();
    let taken = examples.iter().filter(|example| INSTRUCTION.check(example)).count();
    assert!(taken * 10 > examples.len() * 8, "only {taken} of {} undamaged rows are taken", examples.len());
    holds(5000, vec(any::<u8>(), 2..14), |choices| _ = INSTRUCTION.check(&choices));
}

#[test]
fn fat_binaries() {
    withstands_damage(&FAT_BINARY);
}

#[test]
fn command_lines() {
    withstands_damage(&COMMAND_LINE);
}

#[test]
fn ir_text() {
    withstands_damage(&IR);
}
