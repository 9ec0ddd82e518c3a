//! Makes a failing kernel small, by putting simpler nodes in the place of each for as long as it still fails.

use crate::case::Case;
use crate::generate::Specimen;
use crate::tree::Node;

/// `fails` must say no to a case that is not valid PTX, since a node may be taken from the register that it uses.
pub fn run(mut specimen: Specimen, mut fails: impl FnMut(&Case) -> bool) -> Case {
    loop {
        let (before, mut index) = (size(&specimen.tree), 0);
        while let Some(node) = specimen.tree.all().get(index) {
            let with = |node: Node| {
                let mut smaller = specimen.clone();
                *smaller.tree.nth_mut(index) = node;
                smaller
            };
            match replacements(node).into_iter().map(with).find(|smaller| fails(&smaller.case())) {
                Some(smaller) => specimen = smaller,
                None => index += 1,
            }
        }
        if size(&specimen.tree) == before {
            let case = specimen.case();
            return Some(tidy(&case)).filter(fails).unwrap_or(case);
        }
    }
}

fn size(node: &Node) -> usize {
    node.all().iter().map(|it| it.code.split(';').filter(|line| !line.is_empty()).count()).sum()
}

/// The simplest node of its class, and then the nearest ones below it.
fn replacements(node: &Node) -> Vec<Node> {
    fn nearest(parent: &Node, like: &Node, found: &mut Vec<Node>) {
        for child in &parent.children {
            if child.class == like.class { found.push(child.clone()) } else { nearest(child, like, found) }
        }
    }
    let Some((code, operand)) = node.class.simplest else { return Vec::new() };
    let mut found =
        vec![Node { class: node.class, code: code.into(), operand: operand.into(), children: vec![] }];
    nearest(node, node, &mut found);
    found.retain(|it| size(it) < size(node));
    found
}

/// Drops the arithmetic whose result no other instruction names.
fn tidy(case: &Case) -> Case {
    let mut lines: Vec<&str> = case.code.lines().collect();
    let between_names = |character: char| !character.is_alphanumeric() && character != '%';
    let is_dead = |line: &str, lines: &[&str]| {
        let Some((opcode, operands)) = line.trim().split_once(' ') else { return false };
        let result = operands.split(',').next().unwrap_or_default();
        let names =
            |other: &&&str| !other.contains(".reg") && other.split(between_names).any(|it| it == result);
        ["mov.u", "mad.lo", "mul.lo", "cvt", "setp", "ld.param"].iter().any(|pure| opcode.starts_with(pure))
            && lines.iter().filter(names).count() == 1
    };
    while let Some(dead) = lines.iter().rposition(|line| is_dead(line, &lines)) {
        lines.remove(dead);
    }
    Case { setting: case.setting.clone(), code: lines.join("\n") + "\n" }
}
