//! Checks that the conformance cases which run instructions against a GPU's answers leave none out.

use std::collections::BTreeSet;

use super::{Opcode, table};

const RECORDED: &str = concat!(
    include_str!("../../../../conformance/instructions/table.inc"),
    include_str!("../../../../conformance/instructions/waiting.inc"),
    include_str!("../../../../conformance/texture/surface_formats.cu"),
);

/// Each way to choose among the `<x,y>` of a word.
fn alternatives(word: &str) -> Vec<String> {
    let Some((start, (choices, rest))) =
        word.split_once('<').and_then(|(start, it)| Some((start, it.split_once('>')?)))
    else {
        return vec![word.to_owned()];
    };
    let ends = alternatives(rest);
    choices
        .split(',')
        .flat_map(|choice| ends.iter().map(move |end| format!("{start}{choice}{end}")))
        .collect()
}

#[test]
fn every_opcode_and_modifier_has_a_recorded_answer() {
    let key = |row: &super::Row| std::ptr::from_ref(row).addr();
    let mut covered = BTreeSet::new();
    let statements = RECORDED.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(';'));
    for statement in statements.flat_map(alternatives) {
        for opcode in statement.split([' ', '"']).filter_map(|word| Opcode::find(word).ok()) {
            let has = |name: &&str| name.split('.').all(|word| word == opcode.name || opcode.has(word));
            let names =
                opcode.row.names.split(' ').filter(|name| name.split('.').next() == Some(opcode.name));
            let words = names.filter(has).chain(opcode.modifiers.iter().copied());
            covered.extend(words.map(|word| (key(opcode.row), word.to_owned())));
        }
    }
    let mut missing = Vec::new();
    for row in table::rows() {
        let words =
            [row.names].into_iter().chain(row.modifiers.iter().copied()).flat_map(|list| list.split(' '));
        let left_out = words.filter(|&word| !covered.contains(&(key(row), word.to_owned())));
        missing.extend(left_out.map(|word| format!("{}: {word}", row.names)));
    }
    assert!(missing.is_empty(), "add rows to conformance/instructions/table.inc for {missing:#?}");
}
