//! Prints a function, leaving out the instructions that nothing needs.

use std::fmt::{Display, Formatter, Result, Write};

use super::{Element, Function, Kind, Node, Reg, Ty};

impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match (self.lanes, self.element) {
            (Some(lanes), _) => write!(f, "<{lanes} x {}>", self.scalar()),
            (None, Element::Int(bits)) => write!(f, "i{bits}"),
            (None, Element::Float(16)) => f.write_str("half"),
            (None, Element::Float(32)) => f.write_str("float"),
            (None, Element::Float(_)) => f.write_str("double"),
            (None, Element::Pointer) => f.write_str("ptr"),
            (None, Element::Void) => f.write_str("void"),
        }
    }
}

impl Ty {
    /// How the type is spelled in an intrinsic's name.
    pub(super) fn suffix(self) -> String {
        let lanes = self.lanes.map_or(String::new(), |lanes| format!("v{lanes}"));
        match self.element {
            Element::Int(bits) => format!("{lanes}i{bits}"),
            Element::Float(bits) => format!("{lanes}f{bits}"),
            Element::Pointer | Element::Void => format!("{lanes}p0"),
        }
    }
}

impl Function {
    /// The whole module. `header` is the function's definition up to its opening brace.
    pub fn print(&self, header: &str) -> String {
        let mut text = String::new();
        self.write(&mut text, header).expect("writing to a string cannot fail");
        text
    }

    fn write(&self, out: &mut String, header: &str) -> Result {
        let live = self.live();
        writeln!(out, "{header} {{")?;
        for (label, block) in self.blocks.iter().enumerate() {
            writeln!(out, "b{label}:")?;
            for &reg in block.body.iter().chain(&block.terminator).filter(|reg| live[reg.0 as usize]) {
                self.write_instruction(out, reg)?;
            }
        }
        writeln!(out, "}}")?;
        self.declarations.iter().try_for_each(|declaration| writeln!(out, "{declaration}"))?;
        writeln!(out, "!0 = !{{!\"branch_weights\", i32 100, i32 1}}\n!1 = !{{i32 1}}")
    }

    fn live(&self) -> Vec<bool> {
        let mut live: Vec<bool> = self.nodes.iter().map(|node| node.has_effect).collect();
        let mut pending: Vec<usize> = (0..live.len()).filter(|&index| live[index]).collect();
        while let Some(index) = pending.pop() {
            let mut need = |reg: &Reg| {
                if !std::mem::replace(&mut live[reg.0 as usize], true) {
                    pending.push(reg.0 as usize);
                }
            };
            match &self.nodes[index].kind {
                Kind::Instruction { args, .. } => args.iter().for_each(need),
                Kind::Phi(incoming) => incoming.iter().for_each(|(reg, _)| need(reg)),
                Kind::Constant(_) | Kind::Argument(_) => {}
            }
        }
        live
    }

    fn write_instruction(&self, out: &mut String, reg: Reg) -> Result {
        let node = self.node(reg);
        out.push_str("  ");
        if node.ty != Ty::VOID {
            write!(out, "%r{} = ", reg.0)?;
        }
        match &node.kind {
            Kind::Instruction { text, args } => {
                let mut letters = text.chars();
                while let Some(letter) = letters.next() {
                    if !matches!(letter, '$' | '#') {
                        out.push(letter);
                        continue;
                    }
                    let arg = args[letters.next().and_then(|digit| digit.to_digit(10)).unwrap_or(0) as usize];
                    if letter == '$' {
                        write!(out, "{} ", self.ty(arg))?;
                    }
                    self.write_operand(out, arg)?;
                }
            }
            Kind::Phi(incoming) => {
                write!(out, "phi {}", node.ty)?;
                for (index, &(reg, label)) in incoming.iter().enumerate() {
                    out.push_str(if index == 0 { " [" } else { ", [" });
                    self.write_operand(out, reg)?;
                    write!(out, ", %b{label}]")?;
                }
            }
            Kind::Constant(_) | Kind::Argument(_) => {}
        }
        writeln!(out)
    }

    fn write_operand(&self, out: &mut String, reg: Reg) -> Result {
        let Node { ty, kind, .. } = self.node(reg);
        match kind {
            Kind::Argument(name) => write!(out, "%{name}"),
            Kind::Instruction { .. } | Kind::Phi(_) => write!(out, "%r{}", reg.0),
            Kind::Constant(elements) if ty.lanes.is_none() => write!(out, "{}", elements[0]),
            Kind::Constant(elements) => match self.known(reg) {
                Some(bits) => write!(out, "splat ({} {bits})", ty.scalar()),
                None => {
                    let each: Vec<String> =
                        elements.iter().map(|bits| format!("{} {bits}", ty.scalar())).collect();
                    write!(out, "<{}>", each.join(", "))
                }
            },
        }
    }
}
