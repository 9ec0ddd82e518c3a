//! A kernel as the rules that made it, which is the form in which it shrinks.

use crate::grammar::Class;

/// Marks the place of each child in a node's code.
pub const HOLE: char = '\0';

#[derive(Clone, Debug)]
pub struct Node {
    pub class: &'static Class,
    /// Instructions, with `;` between them.
    pub code: String,
    /// The register or the constant that holds its value.
    pub operand: String,
    pub children: Vec<Node>,
}

impl Node {
    pub fn print(&self, out: &mut String) {
        let mut children = self.children.iter();
        for instruction in self.code.split(';') {
            let mut parts = instruction.trim().split(HOLE);
            let mut line = parts.next().unwrap_or_default().to_owned();
            for (after, child) in parts.zip(&mut children) {
                child.print(out);
                line.extend([&child.operand, after]);
            }
            let opens_function = line.contains(".entry") || line.starts_with(".func");
            match line.as_str() {
                "" => {}
                _ if opens_function || line.ends_with(':') || line.len() == 1 => out.extend([&line, "\n"]),
                _ => out.extend(["    ", &line, ";\n"]),
            }
        }
    }

    /// This node and all below it, parents first.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::all)).collect()
    }

    /// The node that comes `index`th in [`Node::all`].
    pub fn nth_mut(&mut self, mut index: usize) -> &mut Self {
        if index == 0 {
            return self;
        }
        for child in &mut self.children {
            match child.all().len() {
                size if index <= size => return child.nth_mut(index - 1),
                size => index -= size,
            }
        }
        panic!("the tree has too few nodes")
    }
}
