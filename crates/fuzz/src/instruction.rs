//! Instructions that are nearly right: rows of the conformance table, which has every opcode, with damage.

use std::sync::LazyLock;

use crate::garble::{Choices, garble, tokens, vocabulary};

pub static ROWS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let table = include_str!("../../../conformance/instructions/table.inc").replace("\n ", " ");
    let rows = table.lines().filter(|row| row.starts_with(|it: char| it.is_lowercase() || it == '<'));
    rows.map(|row| row.split(" ~ ").next().unwrap_or(row).to_owned()).collect()
});

/// What [`in_a_kernel`] declares, and more of what can stand as an operand.
const OPERANDS: &str = "%p1 %b1 %h1 %r1 %l1 %q1 %v %tid %laneid %clock64 data frame tile table k f top";

static VOCABULARY: LazyLock<Vec<&[u8]>> = LazyLock::new(|| {
    static TEXT: LazyLock<String> = LazyLock::new(|| {
        let rows = ROWS.concat().replace(['<', '>'], "");
        // A choice among modifiers has no dots of its own.
        format!("{OPERANDS} {rows} {}", rows.replace(',', "."))
    });
    let mut all = vocabulary([TEXT.as_bytes()]);
    all.retain(|token| !token[0].is_ascii_uppercase());
    all
});

pub fn choose(choices: &mut Choices) -> String {
    let mut row = ROWS[choices.below(ROWS.len())].clone();
    while let Some((before, (all, after))) =
        row.split_once('<').and_then(|(a, b)| Some((a, b.split_once('>')?)))
    {
        row = [before, choices.among(&all.split(',').collect::<Vec<_>>()), after].concat();
    }
    let code: Vec<String> = row.split(';').map(with_registers).collect();
    String::from_utf8_lossy(&garble(code.join(";").as_bytes(), &VOCABULARY, choices)).into_owned()
}

/// Puts a register of the right width for each of the table's capital letters.
fn with_registers(instruction: &str) -> String {
    let tokens: Vec<&str> = tokens(instruction.as_bytes()).into_iter().flat_map(str::from_utf8).collect();
    let types: Vec<char> = tokens.iter().filter_map(|it| register(it.strip_prefix('.')?)).collect();
    let operand = |&token: &&str| {
        let (name, ty) = token.split_once('_').unwrap_or((token, ""));
        let mut letters = name.chars();
        let usual = match letters.next() {
            Some('A'..='C') => types.last(),
            Some('D'..='F') => types.first(),
            Some('P' | 'Q') => Some(&'p'),
            Some('M' | 'N') => Some(&'r'),
            Some('G' | 'S' | 'L' | 'T' | 'W' | 'I' | 'U') => Some(&'l'),
            _ => return token.to_owned(),
        };
        let kind = register(ty).or(usual.copied()).unwrap_or('r');
        match letters.as_str().parse::<usize>() {
            Ok(count) => format!("{{{}}}", vec![format!("%{kind}1"); count].join(", ")),
            Err(_) if name.len() == 1 => format!("%{kind}1"),
            Err(_) => token.to_owned(),
        }
    };
    tokens.iter().map(operand).collect()
}

fn register(ty: &str) -> Option<char> {
    match ty.trim_start_matches(['b', 'u', 's', 'f', 't']) {
        "pred" => Some('p'),
        "8" | "16" => Some('h'),
        "32" | "16x2" => Some('r'),
        "64" => Some('l'),
        "128" => Some('q'),
        _ => None,
    }
}

/// Its registers hold values from memory, so that nothing folds, and are stored, so that nothing is dead.
pub fn in_a_kernel(code: &str) -> String {
    format!(
        ".version 8.0 .target sm_80 .address_size 64
        .const .u32 table[4]; .shared .b8 tile[64]; .func f() {{ ret; }}
        .entry k(.param .u64 data) {{
            .reg .pred %p1; .reg .b8 %b1; .reg .b16 %h1; .reg .b32 %r1, t; .reg .b64 %l1, wide; .reg .b128 %q1;
            .reg .v2 .b32 %v; .local .b8 frame[16];
            ld.param.u64 %l1, [data]; ld.u32 %r1, [%l1]; ld.u16 %h1, [%l1]; setp.eq.u32 %p1, %r1, 0;
            top: {code};
            st.u64 [%l1], %l1; st.u32 [%l1], %r1; @%p1 st.u16 [%l1], %h1;
        }}"
    )
}
