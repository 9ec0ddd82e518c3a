//! Reads `kernels.grammar`, whose rules are pieces of PTX with holes in them.
//!
//! ```text
//! [index word]                                    a symbol, and its class
//! 5: <add|sub>.u32 $d, #position, #offset         a rule, with its weight
//! if deep                                         conditions for the rules that follow
//! 1 !floats size=4: and.b32 $r1, #word(-data), 7  and for one rule
//!    add.u32 $d, $r1, ^counter                    an indented line goes on
//! ```
//!
//! | Text | Becomes |
//! |---|---|
//! | `<a\|b>` | One of the choices. |
//! | `^name` | One of the values of a fact. The rule applies only where the fact holds. |
//! | `~` | A number that no other use of a rule has. |
//! | `$d` | The register for the rule's value. A rule without it is an operand as it stands. |
//! | `$p1`, `$h1`, `$r1`, `$l1` | A new register: a predicate, or of 16, 32 or 64 bits. |
//! | `#symbol(a=1 +b=2 -c)` | A hole, inside which fact `a` is 1, `b` has one more value, and `c` does not hold. |
//!
//! A hole's code comes just before the instruction that it stands in.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a symbol stands for. The shrinker replaces a node only by another of its class.
#[derive(Debug, PartialEq, Eq)]
pub struct Class {
    name: &'static str,
    /// The kind of register that holds its value, if it has one.
    pub register: Option<char>,
    /// The code and the operand that can always stand in. Without them the node must stay.
    pub simplest: Option<(&'static str, &'static str)>,
}

/// Register 0 of each kind is kept for these.
const CLASSES: &[Class] = &[
    Class { name: "statement", register: None, simplest: Some(("", "")) },
    Class { name: "word", register: Some('r'), simplest: Some(("", "1")) },
    Class { name: "slot", register: Some('r'), simplest: Some(("", "%g")) },
    Class { name: "pred", register: Some('p'), simplest: Some(("setp.eq.u32 %p0, 0, 0", "%p0")) },
    Class { name: "half", register: Some('h'), simplest: Some(("mov.u16 %h0, 1", "%h0")) },
    Class { name: "long", register: Some('l'), simplest: Some(("mov.u64 %l0, 1", "%l0")) },
    Class { name: "float", register: Some('r'), simplest: Some(("mov.u32 %r0, 0", "%r0")) },
    Class { name: "double", register: Some('l'), simplest: Some(("mov.u64 %l0, 1", "%l0")) },
    Class { name: "part", register: None, simplest: None },
    Class { name: "operand", register: Some('r'), simplest: None },
    Class { name: "address", register: Some('l'), simplest: None },
];

pub struct Symbol {
    pub class: &'static Class,
    pub rules: Vec<Rule>,
}

pub struct Rule {
    pub weight: u32,
    /// Each is `name`, `!name` or `name=value`.
    pub conditions: Vec<&'static str>,
    /// Instructions, with `;` between them.
    pub text: String,
}

pub static GRAMMAR: LazyLock<HashMap<&str, Symbol>> = LazyLock::new(|| read(include_str!("kernels.grammar")));

fn read(text: &'static str) -> HashMap<&'static str, Symbol> {
    text.split("\n[").skip(1).map(symbol).collect()
}

fn symbol(section: &'static str) -> (&'static str, Symbol) {
    let (header, lines) = section.split_once("]\n").expect("a header ends in `]`");
    let (name, class) = header.split_once(' ').expect("a symbol has a class");
    let class = CLASSES.iter().find(|it| it.name == class).expect("the class is known");
    let (mut rules, mut common) = (Vec::<Rule>::new(), "");
    for line in lines.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        if let Some(conditions) = line.strip_prefix("if ") {
            common = conditions;
        } else if let Some(rule) = rules.last_mut().filter(|_| line.starts_with(' ')) {
            rule.text = format!("{};{line}", rule.text);
        } else {
            let (head, text) = line.split_once(':').expect("a rule has a weight");
            let mut words = head.split(' ').chain(common.split_whitespace());
            let weight = words.next().and_then(|word| word.parse().ok()).expect("a weight is a number");
            rules.push(Rule { weight, conditions: words.collect(), text: text.trim().to_owned() });
        }
        let Some(rule) = rules.last_mut().filter(|_| !line.starts_with("if ")) else { continue };
        rule.conditions.extend(line.split('^').skip(1).map(leading_name));
    }
    (name, Symbol { class, rules })
}

/// The name of a fact ends at the first character that is no letter.
pub fn leading_name(text: &str) -> &str {
    &text[..text.find(|next: char| !next.is_ascii_alphabetic()).unwrap_or(text.len())]
}
