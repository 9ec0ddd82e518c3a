//! Makes a kernel from a seed: picks its launch and its features, and then expands the grammar.
//!
//! Each kernel gets only a few of the features, so that those meet each other often and the kernel stays small.

use std::collections::HashMap;

use fastrand::Rng;
use warploom_engine::Dim3;

use crate::case::{Case, INPUT_BYTES, MOST_THREADS, PLANE_BYTES, Setting};
use crate::grammar::{GRAMMAR, Rule, leading_name};
use crate::tree::{HOLE, Node};

/// What kernels may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repertoire {
    Integers,
    /// Also the floating-point operations whose results PTX defines to the bit.
    Exact,
    /// Also what only our own engines must agree on: approximations, division by zero, barriers that some skip.
    Everything,
}

#[rustfmt::skip]
const BLOCKS: &[Dim3] = &[
    [32, 1, 1], [64, 1, 1], [128, 1, 1], [256, 1, 1], [1024, 1, 1], [96, 1, 1], [75, 1, 1], [5, 1, 1], [1, 1, 1],
    [16, 16, 1], [32, 4, 1], [8, 8, 1], [16, 6, 1], [10, 7, 1], [64, 2, 1], [48, 2, 1], [1, 40, 1], [2, 16, 1],
    [4, 4, 4], [3, 5, 2], [8, 4, 3], [16, 2, 2],
];

/// Each feature, with the percentage of kernels that have it.
const FEATURES: &[(&str, u32)] = &[
    ("barriers", 40),
    ("warps", 25),
    ("shared", 35),
    ("cells", 40),
    ("local", 15),
    ("atomics", 35),
    ("calls", 10),
    ("collective", 50),
    ("exits", 30),
    ("gotos", 15),
    ("longs", 25),
    ("floats", 25),
];

/// A generated kernel, which can still shrink.
#[derive(Clone)]
pub struct Specimen {
    pub setting: Setting,
    pub(crate) tree: Node,
    registers: usize,
}

impl Specimen {
    pub fn new(seed: u64, repertoire: Repertoire) -> Self {
        let mut random = Rng::with_seed(seed);
        let setting = setting(&mut random, repertoire);
        let scope = opening_scope(&mut random, seed, &setting, repertoire);
        let mut generator = Generator { budget: random.usize(15..80), random, registers: 1, uses: 0 };
        Self { setting, tree: generator.expand("module", &scope), registers: generator.registers }
    }

    pub fn case(&self) -> Case {
        let mut code = String::new();
        self.tree.print(&mut code);
        Case { setting: self.setting.clone(), code: code.replace("$count", &format!("<{}>", self.registers)) }
    }
}

fn setting(random: &mut Rng, repertoire: Repertoire) -> Setting {
    let block = match random.u32(..5) {
        0 => [random.u32(1..70), random.u32(1..5), random.u32(1..3)],
        _ => BLOCKS[random.usize(..BLOCKS.len())],
    };
    let mut grid = [random.u32(1..7), random.u32(1..3), 1 + random.u32(..5) / 4];
    let threads = |grid: Dim3| grid.iter().chain(&block).product::<u32>();
    while threads(grid) > MOST_THREADS {
        grid = [grid[0].div_ceil(2), grid[1].div_ceil(grid[2]), 1].map(|length| length.min(grid[0]));
    }
    let most = if random.bool() { threads(grid) } else { block[0] * grid[0] };
    let edge = if random.bool() { 0u32 } else { 1 << 31 };
    Setting {
        grid,
        block,
        arguments: [random.u32(1..=most + 2), edge.wrapping_sub(random.u32(1..70)), random.u32(..10)],
        huge: random.u32(..12) == 0 && repertoire == Repertoire::Everything,
        streaming: random.u32(..8) == 0,
    }
}

fn opening_scope(random: &mut Rng, seed: u64, setting: &Setting, repertoire: Repertoire) -> Scope {
    let (mut scope, threads) = (Scope::default(), setting.threads_per_block());
    let drawn: Vec<&str> =
        FEATURES.iter().filter(|(_, percent)| random.u32(..100) < *percent).map(|(name, _)| *name).collect();
    let has = |name| drawn.contains(&name);
    drawn
        .iter()
        .chain(&["entry", "converged", "varying", "data", "started"])
        .for_each(|name| scope.change(name));
    for (name, holds) in [
        ("shared", has("shared") || has("barriers") && random.bool()),
        ("bins", has("barriers") && has("atomics") && threads >= 16),
        ("collective", has("collective") && has("calls") && (has("barriers") || has("warps"))),
        ("exits", has("exits") && !has("warps")),
        ("floats", has("floats") && repertoire >= Repertoire::Exact),
        ("loose", repertoire == Repertoire::Everything),
        ("whole", threads.is_multiple_of(32)),
        ("huge", setting.huge),
    ] {
        scope.change(&format!("{}{name}", if holds { "" } else { "-" }));
    }
    let constants = format!(
        "kernel=k{seed} T={threads} tileBytes={} PLANE={PLANE_BYTES} INPUT={INPUT_BYTES}",
        4 * threads
    );
    constants.split(' ').for_each(|constant| scope.change(constant));
    scope
}

/// What holds at a hole.
#[derive(Clone, Default)]
struct Scope {
    facts: HashMap<String, Vec<String>>,
    /// How many instructions the hole's value passes through on its way to a statement.
    depth: u32,
    /// How many branches and loops are around it.
    nesting: u32,
    /// Whether `deep` has been ruled out.
    shallow: bool,
}

impl Scope {
    fn change(&mut self, change: &str) {
        let (name, value) = change.split_once('=').unwrap_or((change, ""));
        match name.split_at(1) {
            ("-", "deep") => self.shallow = true,
            ("-", name) => _ = self.facts.remove(name),
            ("+", name) => self.facts.entry(name.into()).or_default().push(value.into()),
            _ => _ = self.facts.insert(name.into(), vec![value.into()]),
        }
    }

    fn satisfies(&self, condition: &str) -> bool {
        match (condition.strip_prefix('!'), condition.split_once('=')) {
            (Some(name), _) => !self.facts.contains_key(name),
            (_, Some((name, value))) => self.facts.get(name).is_some_and(|values| values == &[value]),
            _ => self.facts.contains_key(condition),
        }
    }
}

struct Generator {
    random: Rng,
    /// How many more rules may be used before only the short ones are.
    budget: usize,
    registers: usize,
    uses: usize,
}

impl Generator {
    fn expand(&mut self, name: &str, scope: &Scope) -> Node {
        let symbol = GRAMMAR.get(name).unwrap_or_else(|| panic!("the grammar has no `{name}`"));
        let (class, mut scope) = (symbol.class, scope.clone());
        scope.nesting += u32::from(matches!(name, "branch" | "loop" | "collective"));
        let room = match class.register {
            Some(_) => self.random.u32(..4) > scope.depth + u32::from(self.budget == 0),
            None => self.budget > 0 && scope.nesting < 3,
        };
        let rule = self.choose(&symbol.rules, &scope, room && !scope.shallow);
        let text = self.fill(&rule.unwrap_or_else(|| panic!("no rule for `{name}` applies")).text, &scope);

        let (code, operand) = match class.register {
            Some(kind) if text.contains("$d") => {
                let register = self.register(kind);
                scope.depth += 1;
                (text.replace("$d", &register), register)
            }
            Some(_) if !text.starts_with('#') => (String::new(), text),
            _ => (text, String::new()),
        };
        let mut node = self.expand_holes(Node { class, code, operand, children: Vec::new() }, &scope);
        // A rule that is only a hole stands for what fills it.
        if node.code == HOLE.to_string() {
            return node.children.remove(0);
        }
        self.budget = self.budget.saturating_sub(usize::from(scope.satisfies("charged")));
        node
    }

    fn choose<'a>(&mut self, rules: &'a [Rule], scope: &Scope, deep: bool) -> Option<&'a Rule> {
        let holds = |condition: &&str| if *condition == "deep" { deep } else { scope.satisfies(condition) };
        let applicable = rules.iter().filter(|rule| rule.conditions.iter().all(holds));
        let weighted = applicable.flat_map(|rule| std::iter::repeat_n(rule, rule.weight as usize));
        self.random.choice(weighted.collect::<Vec<_>>())
    }

    /// Settles all of a rule's text but its holes and `$d`.
    fn fill(&mut self, text: &str, scope: &Scope) -> String {
        self.uses += 1;
        let mut text = text.replace('~', &self.uses.to_string());
        while let Some((before, rest)) = text.split_once('<') {
            let (choices, after) = rest.split_once('>').expect("a choice ends in `>`");
            let choice = self.random.choice(choices.split('|').collect::<Vec<_>>());
            text = [before, choice.unwrap_or_default(), after].concat();
        }
        let mut picked = HashMap::new();
        while let Some((before, rest)) = text.split_once('^') {
            let name = leading_name(rest);
            let value =
                picked.entry(name.to_owned()).or_insert_with(|| self.random.choice(&scope.facts[name]));
            text = [before, value.map_or("", String::as_str), &rest[name.len()..]].concat();
        }
        for (kind, number) in "phrl".chars().flat_map(|kind| (1..=9).map(move |number| (kind, number))) {
            let temporary = format!("${kind}{number}");
            if text.contains(&temporary) {
                text = text.replace(&temporary, &self.register(kind));
            }
        }
        text
    }

    fn expand_holes(&mut self, mut node: Node, scope: &Scope) -> Node {
        while let Some((before, rest)) = node.code.split_once('#') {
            let length =
                rest.find(|next: char| !next.is_ascii_lowercase() && next != '_').unwrap_or(rest.len());
            let (name, rest) = rest.split_at(length);
            let (changes, after) =
                rest.strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or(("", rest));
            let mut inner = scope.clone();
            changes.split_whitespace().for_each(|change| inner.change(change));
            node.children.push(self.expand(name, &inner));
            node.code = format!("{before}{HOLE}{after}");
        }
        node
    }

    fn register(&mut self, kind: char) -> String {
        self.registers += 1;
        format!("%{kind}{}", self.registers - 1)
    }
}
