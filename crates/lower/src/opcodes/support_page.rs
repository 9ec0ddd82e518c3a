//! Keeps the list of instructions in `docs/support.md` true to the table.

use std::fmt::Write;

use super::table::{FAMILIES, LACKING};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/support.md");

fn instructions() -> String {
    let code = |list: &str, dot: &str| {
        list.split(' ').map(|word| format!("`{dot}{word}`")).collect::<Vec<_>>().join(" ")
    };
    let mut text = String::new();
    for (title, rows) in FAMILIES {
        write!(text, "\n| {title} | Modifiers |\n|---|---|\n").unwrap();
        for row in *rows {
            let modifiers: Vec<_> = row.modifiers.iter().map(|list| code(list, ".")).collect();
            writeln!(text, "| {} | {} |", code(row.names, ""), modifiers.join(" ")).unwrap();
        }
    }
    text + &format!("\nRefused: {}.\n\n", code(LACKING, ""))
}

#[test]
fn the_page_lists_what_the_table_has() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (before, rest) = page.split_once("-->\n").unwrap();
    let (_, after) = rest.split_once("<!--").unwrap();
    expect_test::expect_file![PAGE].assert_eq(&format!("{before}-->\n{}<!--{after}", instructions()));
}
